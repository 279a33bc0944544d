"""Lists of lessons: which ones a query lets through, and the full row of those that are shown."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from pitfall.memory.briefing.promoted import all_promoted, promoted_ids
from pitfall.memory.checkout import shared_folder
from pitfall.memory.gate import Gate, Told
from pitfall.records.lesson import GLOBAL, RECIPE, Lesson
from pitfall.store.queries.listing import Listed as Listed
from pitfall.store.queries.listing import Span as Span

_BATCH = 100


class Row(NamedTuple):
    """A lesson with what the gate makes of it now, and where its project's files have it."""

    lesson: Lesson
    told: Told
    is_promoted: bool
    is_shared: bool

    @property
    def title(self) -> str:
        return title_of(self.lesson, self.told)


class Filter(NamedTuple):
    """An empty field lets everything through."""

    project: str = ""
    kind: str = ""
    cause: str = ""
    mark: str = ""  # a standing, or "promoted", "shared", "reoffended" or "unreviewed"
    category: str | None = None
    ids: frozenset[str] | None = None


def title_of(lesson: Lesson, told: Told) -> str:
    """The gate's words, in its language, for what the hook worded; else the author's own."""
    if told.author != "hook":
        return lesson.headline
    return (told.advice if lesson.source == RECIPE else told.title) or lesson.headline


def rows_of(gate: Gate, lessons: Iterable[Lesson]) -> Iterator[Row]:
    """Builds each row when it is asked for."""
    in_files: dict[str, tuple[set[str], set[str]]] = {}  # by project
    for lesson in lessons:
        if lesson.project not in in_files:
            in_files[lesson.project] = _in_files(gate, lesson)
        key, (promoted, shared) = lesson.public_id, in_files[lesson.project]
        yield Row(lesson, gate.tell(lesson), key in promoted, lesson.from_team or key in shared)


def _in_files(gate: Gate, lesson: Lesson) -> tuple[set[str], set[str]]:
    """The ids that its project has promoted, and those that it has shared."""
    top = gate.place_of(lesson).top
    shared = {each.id for each in shared_folder.read(top).lessons.values()} if top else set()
    if lesson.project == GLOBAL:
        return all_promoted(gate.store), shared
    return promoted_ids(top) if top else set(), shared


def narrowed(gate: Gate, listed: list[Listed], wanted: Filter) -> list[Listed]:
    """Those of `listed` that pass the filter. Only a mark that the index lacks needs the gate."""
    project, kind, cause, mark, category, ids = wanted
    found = [
        each
        for each in listed
        if (ids is None or each.id in ids)
        and project in ("", each.project)
        and kind in ("", each.kind)
        and cause in ("", each.root_cause)
        and category in (None, each.category)
        and (mark != "reoffended" or each.reoffended)
        and (mark != "unreviewed" or (each.kind == "pitfall" and not each.reviewed))
    ]
    if mark in ("", "reoffended", "unreviewed"):
        return found
    marked = {row.lesson.id for row in each_row(gate, found) if _has(row, mark)}
    return [each for each in found if each.id in marked]


def _has(row: Row, mark: str) -> bool:
    marks = {"promoted": row.is_promoted, "shared": row.is_shared}
    return marks.get(mark, row.told.standing == mark)


def each_row(gate: Gate, listed: list[Listed]) -> Iterator[Row]:
    """Reads the lessons a batch at a time, so that thousands of them never fill the memory."""
    batches = (listed[start : start + _BATCH] for start in range(0, len(listed), _BATCH))
    read = (gate.store.lessons.many(each.id for each in batch) for batch in batches)
    return rows_of(gate, chain.from_iterable(read))
