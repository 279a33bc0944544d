"""Lessons as the command line reports them: JSON rows, and lines of a list."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Cell, Span
from pitfall.memory.gate import Told
from pitfall.memory.gate.wording import REASONS
from pitfall.memory.lessons.episode import KeptCall, KeptEpisode
from pitfall.memory.lessons.lesson_list import Row
from pitfall.memory.repairs.wording import cost_text
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.text import clip

_MAX_CHARACTERS = 200


def rows(run: Invocation, lessons: Iterable[Lesson]) -> list[dict[str, Any]]:
    return [as_json(run, row) for row in run.memory.rows(lessons)]


def as_json(run: Invocation, row: Row) -> dict[str, Any]:
    lesson, told = row.lesson, row.told
    return {
        "id": lesson.id,
        "kind": lesson.kind,
        "title": lesson.headline,
        "content": lesson.content,
        "status": lesson.status,
        "project": run.project_names.get(lesson.project, lesson.project),
        "project_id": lesson.project,
        "occurrences": lesson.tally.occurrences,
        "symptom": lesson.symptom,
        "fix": told.advice if told.fix else None,
        "standing": told.standing,
        "category": lesson.category,
        "lost_calls": lesson.tally.lost_calls,
        "lost_seconds": lesson.tally.lost_seconds,
        "topic": lesson.topic,
        "author": "team" if lesson.from_team else lesson.author,
        "promoted": row.is_promoted,
        "last_seen": lesson.tally.last_seen or None,
        "path": path_of(run, lesson),
    }


def call_as_json(call: KeptCall, episode: KeptEpisode) -> dict[str, Any]:
    fields = ("tool", "command", "output", "folder", "time", "failed")
    marks = {"in_fix": call in episode.cure, "number": call.number or None}
    return {name: getattr(call, name) for name in fields} | marks


def path_of(run: Invocation, lesson: Lesson) -> str:
    return os.path.normpath(os.path.join(run.root, lesson.path))


def cost(calls: int, seconds: int) -> str:
    return cost_text(calls, seconds) if calls else ""


def listing(run: Invocation, lessons: Sequence[Lesson], indent: int = 0) -> None:
    """A column is left out if all are active, of this project, or without hits."""
    names, here = run.project_names, run.project.id
    columns: dict[str, list[Cell]] = {
        "ID": [(screen.short(x.id), DIM) for x in lessons],
        "KIND": [x.kind for x in lessons],
        "STATUS": [(x.status, "" if x.status == "active" else WARY) for x in lessons],
        "PROJECT": [clip(names.get(x.project, x.project), 20) for x in lessons],
        "HITS": [f"{x.tally.occurrences or '':>4}" for x in lessons],
        "COST": [cost(x.tally.lost_calls, x.tally.lost_seconds) for x in lessons],
        "LESSON": list(map(_gist, run.memory.rows(lessons))),
    }
    telling = {
        "STATUS": any(x.status != "active" for x in lessons),
        "PROJECT": any(x.project != here for x in lessons),
        "HITS": any(x.tally.occurrences for x in lessons),
        "COST": any(x.tally.lost_calls for x in lessons),
    }
    shown = {name: cells for name, cells in columns.items() if telling.get(name, True)}
    screen.table(zip(*shown.values(), strict=True), list(shown), indent)


def named(lesson: Lesson) -> list[Span]:
    return [clip(lesson.headline, 100), (f" ({screen.short(lesson.id)})", DIM)]


def fix_with_commands(fix: Fix) -> list[Span]:
    return [fix.text, *((f"\n$ {ran}", CODE) for ran in (*fix.steps, fix.command) if ran)]


def timeline(calls: Iterable[KeptCall], cure: Sequence[KeptCall] = ()) -> list[Span]:
    """A line for each call, marked as failed or with the number that makes it the fix."""
    spans: list[Span] = []
    for call in calls:
        mark = "✗" if call.failed else str(call.number or "·")
        style = BAD if call.failed else GOOD if call in cure else DIM
        spans += [("\n" * bool(spans) + f"{mark} ", style), (call.text, CODE)]
        spans.append((f"  It {call.risk}." if call.number and call.risk else "", WARY))
    return spans


def why(told: Told) -> str:
    """Why a lesson is told as it is, with the reason for anything that waits."""
    held = (f" Something in it waits for you: it {hold.reason}." for hold in told.holds)
    return REASONS.get(told.reason, "") + "".join(dict.fromkeys(held))


def _gist(row: Row) -> list[Span]:
    lesson, told = row.lesson, row.told
    if lesson.kind != "pitfall":
        label = lesson.topic or lesson.title or ("summary" if lesson.source == "summary" else "")
        held = ("\nit waits for your approval" * bool(told.holds), WARY)
        return [
            (label and f"{clip(label, 60)}: ", STRONG),
            clip(lesson.content, _MAX_CHARACTERS),
            held,
        ]
    spans: list[Span] = [(clip(row.title, _MAX_CHARACTERS), STRONG)]
    if remedy := told.has_remedy and told.advice:
        spans += [("\nfix: ", GOOD), clip(remedy, _MAX_CHARACTERS)]
    elif told.holds:
        spans.append(("\na risky fix waits for your approval", WARY))
    return spans
