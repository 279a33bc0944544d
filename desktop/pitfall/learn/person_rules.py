"""A person's rule for the guard: a program, perhaps its subcommand, and some of its words."""

from itertools import pairwise

from pitfall.learn.command import places, programs
from pitfall.learn.command.job import Job, is_assignment, is_option
from pitfall.learn.command.parsed_call import ParsedCall, parse_command


def is_rule(command: str) -> bool:
    """True for one simple command."""
    jobs = parse_command(command).jobs
    return len(jobs) == 1 and bool(jobs[0].typed) and jobs[0].name != "cd"


def breaks(parsed: ParsedCall, rule: str) -> Job | None:
    """The first job that the rule forbids. Quoted text and heredocs are not jobs."""
    return next(iter(jobs_against(parsed, rule)), None)


def jobs_against(parsed: ParsedCall, rule: str) -> list[Job]:
    """Every job that the rule forbids, since they may act in different folders."""
    if not (parsed.is_shell and is_rule(rule)):
        return []
    forbidden = parse_command(rule).jobs[0]
    return [job for job in (*parsed.jobs, *parsed.inner) if _is_of(job, forbidden)]


def _is_of(job: Job, rule: Job) -> bool:
    layers = (*job.wrappers, job)
    for at, layer in enumerate(layers):
        if _program(layer) != _program(rule) or not _has_words(layer, rule):
            continue
        around = layers[:at]
        only_looks = layer.safety == "read-only" or "--help" in layer.options
        # A bare program is forbidden as a launcher: `pytest` leaves `uv run pytest` alone.
        is_launched = not (layer.is_own_script or all("passes" in x.traits for x in around))
        return (
            (not only_looks or rule.activity in programs.IDLE)
            and not (is_launched and not rule.arguments and not rule.wrappers)
            and set(map(_program, rule.wrappers)) <= set(map(_program, around))
            and _variables(rule) <= _variables(job)
        )
    return False


def _program(job: Job) -> str:
    """The project's own `.venv/bin/python` is not the `python` of the system."""
    word = job.program.removeprefix("./")
    return word if "/" in word and not places.is_absolute(word) else job.name


def _variables(job: Job) -> set[str]:
    words = (word.replace("'", "").replace('"', "") for word in (*job.variables, *job.launcher))
    return set(filter(is_assignment, words))


def _options(job: Job) -> set[str]:
    usual = programs.program(job.name).usual
    single = [each for option in job.options for each in programs.single_options(option)]
    return {usual(each) for option in single for each in (option, option.partition("=")[0])}


def _has_words(job: Job, rule: Job) -> bool:
    """Only options and their values may come before the rule's subcommand."""
    usual = programs.program(job.name).usual
    wanted = rule.as_called.split()[1:]
    for before, word in pairwise(("", *job.arguments)):
        may_be_a_value = is_option(before) and "=" not in before and not before.startswith("--no-")
        if wanted[:1] == [usual(word)]:
            del wanted[0]
        elif not (is_option(word) or may_be_a_value or "goals" in job.traits):
            break
    has_verb = not wanted or job.verb == rule.verb  # `npm run test` is `npm test`
    has_code = rule.body in job.body
    has_operands = set(rule.operands) <= set(job.arguments)
    return has_verb and has_code and has_operands and _options(rule) <= _options(job)
