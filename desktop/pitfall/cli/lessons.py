"""Lessons as the command line reports them: JSON rows, and lines of a list."""

import os
from collections.abc import Sequence
from typing import Any

from pitfall import front
from pitfall.cli import screen
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Cell, Span
from pitfall.front import Store
from pitfall.records.journal import Evidence
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.text import clip

_MAX_CHARACTERS = 200


def rows(store: Store, lessons: Sequence[Lesson]) -> list[dict[str, Any]]:
    names, gate, promoted = front.project_names(store), front.Gate(store), front.all_promoted(store)
    return [
        {
            "id": lesson.id,
            "kind": lesson.kind,
            "title": lesson.headline,
            "content": lesson.content,
            "status": lesson.status,
            "project": names.get(lesson.project, lesson.project),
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
            "promoted": lesson.id in promoted,
            "last_seen": lesson.tally.last_seen or None,
            "path": path_of(store, lesson),
        }
        for lesson, told in zip(lessons, gate.tell_all(lessons), strict=True)
    ]


def path_of(store: Store, lesson: Lesson) -> str:
    return os.path.normpath(os.path.join(store.root, lesson.path))


def listing(store: Store, lessons: Sequence[Lesson], here: str, indent: int = 0) -> None:
    """A column is left out if all are active, of the project `here`, or without hits."""
    names = front.project_names(store)
    columns: dict[str, list[Cell]] = {
        "ID": [(screen.short(x.id), DIM) for x in lessons],
        "KIND": [x.kind for x in lessons],
        "STATUS": [(x.status, "" if x.status == "active" else WARY) for x in lessons],
        "PROJECT": [clip(names.get(x.project, x.project), 20) for x in lessons],
        "HITS": [f"{x.tally.occurrences or '':>4}" for x in lessons],
        "LESSON": list(map(_gist, lessons, front.Gate(store).tell_all(lessons))),
    }
    telling = {
        "STATUS": any(x.status != "active" for x in lessons),
        "PROJECT": any(x.project != here for x in lessons),
        "HITS": any(x.tally.occurrences for x in lessons),
    }
    shown = {name: cells for name, cells in columns.items() if telling.get(name, True)}
    screen.table(zip(*shown.values(), strict=True), list(shown), indent)


def named(lesson: Lesson) -> list[Span]:
    return [clip(lesson.headline, 100), (f" ({screen.short(lesson.id)})", DIM)]


def fix_with_commands(fix: Fix) -> list[Span]:
    return [fix.text, *((f"\n$ {ran}", CODE) for ran in (*fix.steps, fix.command) if ran)]


def timeline(evidence: Evidence) -> list[Span]:
    """A failure and the calls after it. A star marks those that made up the fix."""
    spans: list[Span] = [("✗ ", BAD), (clip(evidence.command, _MAX_CHARACTERS), CODE)]
    for call in evidence.episode:
        mark = (
            ("\n✗ ", BAD)
            if call.get("failed")
            else ("\n* ", GOOD)
            if call.get("in_fix")
            else ("\n· ", DIM)
        )
        tool = "" if front.runs_commands(str(call.get("tool"))) else f"{call.get('tool')} "
        spans += [mark, (clip(f"{tool}{call.get('command', '')}", _MAX_CHARACTERS), CODE)]
    return spans


def _gist(lesson: Lesson, told: front.Told) -> list[Span]:
    if lesson.kind != "pitfall":
        label = lesson.topic or lesson.title or ("summary" if lesson.source == "summary" else "")
        held = ("\nit waits for your approval" * bool(told.holds), WARY)
        return [
            (label and f"{clip(label, 60)}: ", STRONG),
            clip(lesson.content, _MAX_CHARACTERS),
            held,
        ]
    spans: list[Span] = [(clip(lesson.headline, _MAX_CHARACTERS), STRONG)]
    if remedy := told.has_remedy and told.advice:
        spans += [("\nfix: ", GOOD), clip(remedy, _MAX_CHARACTERS)]
    elif told.holds:
        spans.append(("\na risky fix waits for your approval", WARY))
    return spans
