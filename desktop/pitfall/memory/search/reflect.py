"""What memory says on a question: by subject, without repeats, best-supported first."""

from math import log1p
from typing import NamedTuple

from pitfall.memory.gate import Gate, Told
from pitfall.memory.lessons.conflicts import disputed_ids
from pitfall.memory.root_causes import root_cause_label
from pitfall.memory.search.query import matching_ids
from pitfall.memory.search.recall import recall, text_of
from pitfall.records.lesson import Score
from pitfall.records.sameness import topic_key
from pitfall.records.text import normalise

_MAX_HITS = 20
_LEAST_RELEVANCE = 0.2  # BM25 gives next to nothing for a word that most lessons have
_CONTEXT_BONUS = 1.5


class Point(NamedTuple):
    lessons: tuple[Told, ...]  # all say the same; the best-supported comes first
    weight: float
    disputed: bool


class Theme(NamedTuple):
    heading: str
    points: list[Point]


def reflect(gate: Gate, query: str, context: str = "") -> list[Theme]:
    """The best hits for `query`, grouped by subject. Those that also match `context` weigh more."""
    store, hits = gate.store, recall(gate, query, _MAX_HITS)
    favoured = set(matching_ids(store, context))
    disputed = disputed_ids(store) | {x.id for x, _ in hits if x.advice and _has_a_rival_fix(x)}
    weights = {x.id: _support(x) * (_LEAST_RELEVANCE + score) for x, score in hits}
    weights |= {key: weights[key] * _CONTEXT_BONUS for key in favoured & weights.keys()}
    alike: dict[str, list[Told]] = {}
    for lesson, _ in sorted(hits, key=lambda hit: -weights[hit.told.id]):
        alike.setdefault(normalise(text_of(lesson)).rstrip(".。!！"), []).append(lesson)
    points = [
        Point(tuple(same), sum(weights[x.id] for x in same), any(x.id in disputed for x in same))
        for same in alike.values()
    ]
    themes: dict[str, list[Point]] = {}
    for point in sorted(points, key=lambda point: -point.weight):
        themes.setdefault(_heading(point.lessons), []).append(point)
    return [Theme(*theme) for theme in themes.items()]


def worded(themes: list[Theme]) -> str:
    return "\n\n".join(
        "\n".join([f"## {theme.heading}", *map(_line, theme.points)]) for theme in themes
    )


def _has_a_rival_fix(lesson: Told) -> bool:
    return any(hold.fix and hold.is_due for hold in lesson.holds)


def _support(lesson: Told) -> float:
    worked, failed = _fix_score(lesson)
    observed = log1p(lesson.tally.sessions) + log1p(max(0, worked - failed))
    return (
        0.5
        + lesson.importance
        + observed
        + (lesson.author == "person")
        - 0.5 * (lesson.source == "mined")
    )


def _fix_score(lesson: Told) -> Score:
    return lesson.tally.scores.get(lesson.fix.score_key, Score()) if lesson.fix else Score()


def _heading(lessons: tuple[Told, ...]) -> str:
    if lessons[0].kind == "pitfall":
        return f"Root cause: {root_cause_label(lessons[0].root_cause, 'en')}"
    topic = next((lesson.topic for lesson in lessons if lesson.topic), "")
    return f"Topic: {topic_key(topic)}" if topic else "Notes"


def _line(point: Point) -> str:
    lesson = point.lessons[0]
    worked, failed = _fix_score(lesson)
    grounds = {
        "written by the user": any(x.author == "person" for x in point.lessons),
        f"saved {len(point.lessons)} times": len(point.lessons) > 1,
        f"hit in {lesson.tally.sessions} sessions": lesson.tally.sessions > 1,
        f"fix worked {worked} of {worked + failed} times": worked + failed > 1,
        "mined from a past session": lesson.source == "mined",
    }
    support = "; ".join(text for text, holds in grounds.items() if holds)
    parts = (
        "- DISPUTED, awaiting the user's ruling:" if point.disputed else "-",
        text_of(lesson).replace("\n", "\n  "),
        support and f"({support})",
        f"[{', '.join(x.id for x in point.lessons)}]",
    )
    return " ".join(filter(None, parts))
