"""Gathers recurring pitfalls into causes: the lessons that one change would end."""

from typing import Literal, NamedTuple

from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.failure.rules import Rule
from pitfall.memory import rulebook
from pitfall.records.call import runs_commands
from pitfall.records.ids import digest
from pitfall.records.lesson import Lesson
from pitfall.store.queries import figures
from pitfall.store.store import Store

Where = Literal["repository", "machine", "harness"]

_LEAST_SESSIONS = 2
_MAX_SIGNATURES = 200
_OF_THE_HARNESS = ("sandbox-boundary", "restricted-token", "tool-contract")
# If two projects meet one of these with the same command, it lies in neither.
_OF_THE_PROGRAM = ("command-usage", "command-execution", "interactive-prompt")


class Cause(NamedTuple):
    id: str
    where: Where
    rule: Rule | None  # only if it declares a repair
    lessons: list[Lesson]  # the costliest first

    @property
    def lost_calls(self) -> int:
        return sum(lesson.tally.lost_calls for lesson in self.lessons)

    @property
    def lost_seconds(self) -> int:
        return sum(lesson.tally.lost_seconds for lesson in self.lessons)

    @property
    def sessions(self) -> int:
        return sum(lesson.tally.sessions for lesson in self.lessons)


def recurring_causes(store: Store, project: str | None = None) -> list[Cause]:
    """Those of active pitfalls that have hit two sessions or more, the costliest first."""
    ids = figures.costliest_recurring(store.index, project, _LEAST_SESSIONS, _MAX_SIGNATURES)
    modes = {each.id: each.mode for each in store.projects.all()}
    lessons = [x for x in store.lessons.many(ids) if modes.get(x.project) != "ignored"]
    lessons.sort(key=_by_cost)
    rules = {rule.id: rule for rule in rulebook.load(store.root).rules if rule.repair}
    projects: dict[tuple[str, str], set[str]] = {}
    for lesson in lessons:
        projects.setdefault(_failure(lesson), set()).add(lesson.project)
    causes: dict[str, Cause] = {}
    for lesson in lessons:
        rule = rules.get(lesson.rule)
        if rule and rule.tell != lesson.tell == "nothing" and lesson.tell_after:
            rule = None  # it happened outside the project, or on another machine
        where = rule.repair["where"] if rule else _where(lesson, projects[_failure(lesson)])
        is_apart = where == "repository" or modes.get(lesson.project) == "isolated"
        key = digest(where, lesson.project * is_apart, *_subject(lesson, rule))
        causes.setdefault(key, Cause(key, where, rule, [])).lessons.append(lesson)
    recurring = (cause for cause in causes.values() if cause.sessions >= _LEAST_SESSIONS)
    return sorted(recurring, key=lambda cause: (-cause.lost_calls, -cause.lost_seconds, cause.id))


def is_of_every_project(store: Store, lesson: Lesson) -> bool:
    """True if its cause lies in the machine or in a harness."""
    rule = rulebook.load(store.root).named(lesson.rule)
    where = rule.repair["where"] if rule and rule.repair else _where(lesson, {lesson.project})
    return bool(where != "repository")


def _by_cost(lesson: Lesson) -> tuple[int, int, str]:
    return -lesson.tally.lost_calls, -lesson.tally.lost_seconds, lesson.id


def _failure(lesson: Lesson) -> tuple[str, str]:
    job = lesson.example.job if lesson.example and not lesson.rule else ""
    return "".join(lesson.signatures[:1]), job


def _subject(lesson: Lesson, rule: Rule | None) -> list[str]:
    """A declared change that names nothing of its failure is the same for all of them."""
    change = rule.repair["change"]["en"] if rule else ""
    is_general = change and "{key}" not in change and "{program}" not in change
    return [change] if is_general else list(lesson.signatures[:1])


def _where(lesson: Lesson, projects: set[str]) -> Where:
    """For a pitfall with no declared repair. `projects` are those that have the same failure."""
    example = lesson.example
    if lesson.root_cause in _OF_THE_HARNESS or (example and not runs_commands(example.tool)):
        return "harness"
    if lesson.environmental or lesson.root_cause == "shell-dialect":
        return "machine"
    if len(projects) > 1 and lesson.root_cause in _OF_THE_PROGRAM and example and example.job:
        jobs = parse_command(example.job).jobs
        if not any(job.is_own_script or "/" in job.text for job in jobs):
            return "machine"
    return "repository"
