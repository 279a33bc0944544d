"""The pitfalls that have a line in a checkout, the costliest first."""

import math
from collections.abc import Iterable, Iterator

from pitfall.memory import environment
from pitfall.memory.gate import Gate, Told
from pitfall.memory.gate.told import age
from pitfall.memory.projects import projects_below
from pitfall.records import times
from pitfall.records.lesson import GLOBAL, Lesson, Tally
from pitfall.store.queries import for_hook

FIRST = 8  # pitfalls get room in a briefing before anything else
_SPARE_CANDIDATES = 15
_MAX_OF_MACHINE = 4
_HALF_LIFE = 15  # sessions
_SECONDS_OF_A_CALL = 30


def pitfalls_in(gate: Gate, harness: str = "", usual_shell: str = "") -> list[Told]:
    """The project's own and the global ones; then other projects', and the machine's."""
    store, project, settings = gate.store, gate.place.project, gate.store.settings
    lenders = [other.id for other in store.projects.all() if other.mode == "normal"]
    scope = [project.id, GLOBAL, *projects_below(store, project)]
    scope += [] if settings["projectScoped"] else lenders
    latest = next(iter(gate.place.session_starts), times.now())
    most = FIRST + settings["maxLessons"] + _SPARE_CANDIDATES
    own = store.lessons.many(for_hook.pitfalls(store.index, scope, latest, most))
    shells = environment.shells_of(store, project.id, harness, usual_shell)

    def tell(lessons: Iterable[Lesson]) -> list[Told]:
        told = (
            gate.tell(lesson)
            for lesson in lessons
            if environment.applies(lesson, shells)
            and environment.applies_to_harness(store, lesson, harness)
            and (
                lesson.author != "hook"
                or lesson.personal
                or max(lesson.tally.occurrences, 1) >= settings["minOccurrences"]
            )
        )
        return ranked(gate, (each for each in told if each.line))

    found = sorted(tell(own), key=lambda told: told.project not in (project.id, GLOBAL))
    known = {signature for lesson in own for signature in lesson.signatures}
    return found + tell(_of_the_machine(gate, lenders, known))


def _of_the_machine(gate: Gate, lenders: list[str], known: set[str]) -> Iterator[Lesson]:
    """Causes that two other projects have met, each as a lesson of this one with no fix."""
    store, here = gate.store, gate.place.project.id
    for ids in for_hook.machine_causes(store.index, lenders, _MAX_OF_MACHINE):
        first, *_ = lessons = store.lessons.many(ids)
        is_judged_here = store.lessons.by_signature(first.machine_cause, [here, GLOBAL])
        if (
            first.machine_cause in known
            or is_judged_here
            or not all(gate.tell(x).line for x in lessons)
        ):
            continue
        tally = Tally(
            occurrences=sum(x.tally.occurrences for x in lessons),
            sessions=sum(x.tally.sessions for x in lessons),
            last_seen=max(x.tally.last_seen for x in lessons),
            environments=tuple({where for x in lessons for where in x.tally.environments}),
        )
        example = first.example and first.example._replace(folder="")
        yield first._replace(
            project=here, fixes=(), content="", author="hook", tally=tally, example=example
        )


def ranked(gate: Gate, lines: Iterable[Told]) -> list[Told]:
    """By what each has cost, fading as sessions pass without it. A person's come first."""

    def weight(told: Told) -> tuple[bool, float, str]:
        tally, is_written = told.tally, told.author != "hook"
        avoided = sum(score.worked for score in tally.scores.values())
        cost = max(tally.lost_calls, 1) + avoided + tally.lost_seconds / _SECONDS_OF_A_CALL
        sessions_ago = 0 if is_written else age(tally, told.created, gate.place.session_starts)
        worth = (1 + told.severity) * (2 if told.advice else 1) * math.sqrt(cost)
        return told.author == "person", worth * 0.5 ** (sessions_ago / _HALF_LIFE), told.created

    return sorted(lines, key=weight, reverse=True)
