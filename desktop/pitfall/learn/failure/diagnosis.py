"""Did a call fail, which of its jobs, why, and is that a pitfall?"""

from typing import Literal, NamedTuple

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job
from pitfall.learn.command.outline import joined, launcher, opening
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import file_name, is_path, mentions
from pitfall.learn.failure.culprit import culprit, objects_to_call
from pitfall.learn.failure.error_line import (
    Complaint,
    Nature,
    Weight,
    file_of,
    find_complaint,
    nature_of,
)
from pitfall.learn.failure.error_words import (
    has_failed,
    is_cut_off,
    may_have_failed,
    passed_jobs,
    shows_success,
)
from pitfall.learn.failure.output_lines import is_from_the_shell, spoken_lines
from pitfall.learn.failure.rules import Match, Rule, Rulebook, Words
from pitfall.learn.failure.signature import message_signature, rule_signature, work_signature
from pitfall.records.call import Call
from pitfall.records.untrusted import harmless, without_escapes

# "pitfall" and "suspect" are traps: a rule is sure of the first, and the second must be confirmed.
# "work" is a fault of the code being edited, and "ordinary" any other failure of everyday work.
Verdict = Literal["pitfall", "suspect", "work", "ordinary"]

MAX_SYMPTOM = 240
_MAX_KEY = 120
_LAST_LINES, _FEW_LINES = 4, 15
_CANNOT_START_EXITS = (126, 127, 9009)
_KILLED_EXITS = (None, 143, -1)
_TIMEOUT_EXIT, _INTERRUPT_EXIT = 124, 130
_ANSWERING = ("probe", "search")  # they say no with exit code 1


class Diagnosis(NamedTuple):
    verdict: Verdict
    symptom: str = ""
    signature: str = ""
    job: Job = Job("")
    rule: Rule | None = None
    key: str = ""
    timed_out: bool = False
    at_launch: bool = False  # the call itself was refused, so its job never got under way
    nature: Nature = "unclear"  # how the complaint is worded
    is_sure: bool = False  # neither the symptom nor the job is a guess
    file: str = ""  # the project file that a "work" complaint is about, as it was printed

    @property
    def in_own_code(self) -> bool:
        """It came from inline code or a scratch script, which the agent has only just written."""
        job = self.job
        has_run = not self.at_launch or self.timed_out or self.nature == "guess"
        return bool(job.body or job.is_scratch) and job.activity in ("run", "test") and has_run

    @property
    def never_ran(self) -> bool:
        """So neither the code nor what the job was aimed at can be the cause."""
        return self.at_launch and not self.timed_out


def diagnose(call: Call, parsed: ParsedCall, rulebook: Rulebook) -> Diagnosis | None:
    """None if the call did not fail."""
    if not may_have_failed(call, parsed, rulebook.own_needles):
        return None
    words = rulebook.words
    if call.cancelled or call.exit_code == _INTERRUPT_EXIT or _ends_with(call, "stopped", words):
        return Diagnosis("ordinary", "Stopped or refused by the user")
    timed_out = _ran_out_of_time(call, parsed, words)
    failed = timed_out or has_failed(call)
    lines = spoken_lines(parsed, call.output, failed, words)
    if call.exit_code == 0 and not failed and parsed.is_shell:
        lines = _behind_success(call, parsed, lines)
    if timed_out or (call.exit_code and not lines):
        lines.append("timed out" if timed_out else f"exit code {call.exit_code} and no message")
    complaint = find_complaint(lines, parsed, words)
    match = next(rulebook.matches(parsed, lines), None)
    if timed_out:
        complaint = Complaint(lines[-1], "trap", Weight.LABELLED)
    if not (failed or _betrays_failure(complaint, match, lines, parsed)):
        return None
    failure = _by_wording(complaint, call, parsed, words)
    if match:
        failure = _by_rule(match, failure, call, parsed, words)
    if not failed and failure.verdict == "ordinary":
        return None
    was_refused = timed_out or call.exit_code in _CANNOT_START_EXITS or not parsed.is_shell
    return failure._replace(
        symptom=harmless(failure.symptom, MAX_SYMPTOM),
        timed_out=timed_out,
        at_launch=failure.at_launch or was_refused,
    )


def as_suspect(
    call: Call, parsed: ParsedCall, failure: Diagnosis | None, words: Words
) -> Diagnosis:
    """The failure as a trap with a signature, for a person who says that it is one."""
    if failure and failure.verdict != "ordinary":
        return failure
    complaint = find_complaint(spoken_lines(parsed, call.output, True, words), parsed, words)
    failure = _by_wording(complaint, call, parsed, words)
    return failure._replace(verdict="suspect", symptom=harmless(failure.symptom, MAX_SYMPTOM))


def worded_by_rule(text: str, failure: Diagnosis) -> str:
    """A rule's title or advice, filled in."""
    program = _as_name(_program(failure.job, failure.key))
    return text.replace("{program}", program).replace("{key}", failure.key)


def under_rule(failure: Diagnosis, rule: Rule) -> Diagnosis:
    """For a failure whose cure shows which rule it belongs to."""
    signature = rule_signature(rule.group, "", failure.job)
    return failure._replace(verdict=rule.verdict, rule=rule, key="", signature=signature)


def _ends_with(call: Call, kind: Literal["stopped", "timeout"], words: Words) -> bool:
    """True if a failed call's output starts or ends with the harness's words of that kind."""
    return has_failed(call) and words.find(kind, f"{call.output[:300]}\n{call.output[-300:]}")


def _ran_out_of_time(call: Call, parsed: ParsedCall, words: Words) -> bool:
    is_limited = any(job.launcher[0] in ("timeout", "gtimeout") for job in parsed.jobs)
    if call.timed_out or not parsed.is_shell or (is_limited and not call.is_error):
        return call.timed_out  # a limit that the agent set is one that it expects to reach
    if call.exit_code == _TIMEOUT_EXIT:
        return True
    # With an exit code of its own it ended by itself, and the words are those of a test.
    is_said = call.exit_code in _KILLED_EXITS and _ends_with(call, "timeout", words)
    return is_said or (is_cut_off(call.output) and (has_failed(call) or not parsed.only_looks))


def _behind_success(call: Call, parsed: ParsedCall, lines: list[str]) -> list[str]:
    """If the work is known to have passed, only the shell can still have a complaint."""
    passed = zip(parsed.jobs, passed_jobs(call, parsed, None), strict=True)
    work = [known for job, known in passed if job.activity not in programs.IDLE]
    if work and all(work) and (len(lines) > _LAST_LINES or shows_success(call.output)):
        return [line for line in lines if is_from_the_shell(parsed, line)]
    return lines


def _betrays_failure(
    complaint: Complaint, match: Match | None, lines: list[str], parsed: ParsedCall
) -> bool:
    """With no exit code to go by. A program that went on talking for long was only grumbling."""
    if match:
        return True
    if not parsed.is_shell:
        return not parsed.only_looks or len(lines) <= _LAST_LINES
    if complaint.nature == "code" or complaint.weight >= Weight.RAISED:
        return complaint.weight != Weight.WORDED
    is_last = any(complaint.line.endswith(line.strip()) for line in lines[-_LAST_LINES:])
    if complaint.weight == Weight.LABELLED:
        return is_last or len(lines) <= _FEW_LINES
    return complaint.weight == Weight.SIGNED and complaint.nature in ("lack", "trap") and is_last


def _by_wording(complaint: Complaint, call: Call, parsed: ParsedCall, words: Words) -> Diagnosis:
    line, nature, weight = complaint
    job, is_sure = culprit(call, parsed, line, "", words)
    if words.find("absent", line) and any(mentions(line, word) for word in job.operands):
        nature = "guess"
    verdict = _verdict(complaint._replace(nature=nature), job, call, parsed)
    file = file_of(line, without_escapes(call.output), words) if verdict == "work" else ""
    signature = work_signature(line, file) if verdict == "work" else message_signature(line, job)
    failure = Diagnosis(verdict, line, signature, job, nature=nature, file=file)
    return failure._replace(
        is_sure=is_sure and weight >= Weight.SIGNED,
        at_launch=verdict != "work" and weight < Weight.RAISED and objects_to_call(job, line),
    )


def _verdict(complaint: Complaint, job: Job, call: Call, parsed: ParsedCall) -> Verdict:
    line, nature, weight = complaint
    if nature in ("mismatch", "outcome", "guess") or not line:
        return "ordinary"
    is_thrown = weight == Weight.RAISED and (nature == "unclear" or job.body or job.is_scratch)
    if nature == "code" or (is_thrown and nature != "lack"):
        return "ordinary" if job.activity in programs.IDLE else "work"
    may_be_an_answer = call.exit_code == 1 and any(x.activity in _ANSWERING for x in parsed.jobs)
    is_plain_no = may_be_an_answer and weight < Weight.LABELLED and nature == "unclear"
    if weight < Weight.WORDED or is_plain_no or _is_probing(job, nature):
        return "ordinary"
    return "suspect"


def _is_probing(job: Job, nature: Nature) -> bool:
    """True if the job only asked whether something is there."""
    return job.activity == "probe" and job.verb in ("", "version") and nature in ("lack", "guess")


def _by_rule(
    match: Match, worded: Diagnosis, call: Call, parsed: ParsedCall, words: Words
) -> Diagnosis:
    """`worded` is what the output means without the rule."""
    rule, line = match.rule, match.line
    job, is_sure = culprit(call, parsed, line, match.subject, words)
    if words.find("trailers", line) and worded.is_sure:
        if worded.verdict == "suspect" and rule.priority < 0:
            return worded
        line = worded.symptom
    nature = nature_of(line, words)
    lacks_the_probe = match.key == job.name and programs.activity_of(job.name, "") == "probe"
    is_of_the_shell = rule.category in ("shell", "sandbox")
    if rule.verdict == "ordinary" or (
        _is_probing(job, nature) and not (lacks_the_probe or is_of_the_shell)
    ):
        return Diagnosis("ordinary", line, message_signature(line, job), job, nature=nature)
    at_launch = is_of_the_shell or objects_to_call(job, line)
    failure = Diagnosis("suspect", line, message_signature(line, job), job, nature=nature)
    failure = failure._replace(at_launch=at_launch, is_sure=is_sure)
    is_elsewhere = job.launcher[0] in ("ssh", "wsl") or (
        parsed.is_remote and rule.group == "missing"
    )
    if is_elsewhere and match.key not in job.launcher:
        return failure  # a rule's words are about this machine
    key = _key(match, job, parsed)
    program = _program(job, key) if "{program}" in rule.title["en"] else ""
    shown = joined(opening(job)) if rule.key == "program" and not match.key else key
    return failure._replace(
        verdict=rule.verdict,
        rule=rule,
        key=_as_name(shown),
        signature=rule_signature(rule.group, key, job, program),
    )


def _key(match: Match, job: Job, parsed: ParsedCall) -> str:
    rule = match.rule
    if match.key:
        # Some parsers name an option without its dashes.
        options = (option.partition("=")[0] for option in job.options)
        typed = (option for option in options if option.lstrip("-") == match.key)
        return next(typed, match.key) if rule.root_cause == "command-usage" else match.key
    if rule.key != "file":
        return job.title if rule.key else ""
    path = next(filter(is_path, job.operands), "")
    return f"{job.as_called} {path}".strip() if parsed.is_shell else file_name(path) or job.title


def _program(job: Job, key: str) -> str:
    """What lacks `key`: `git show` lacks an option, `git` a subcommand, and a proxy a program."""
    words = opening(job)
    start = 0 if key in launcher(job)[1:] else len(launcher(job)) - 1
    end = words.index(key, start + 1) if key in words[start + 1 :] else None
    names = (word for word in words[start:end] if word in job.verb.split() or word in job.launcher)
    return " ".join(map(file_name, names))


def _as_name(text: str) -> str:
    return harmless(text, _MAX_KEY).replace("`", "'")
