"""The memory as one document: Markdown to read, or JSON that `pitfall import` takes back."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pitfall.memory.gate import Gate, Told
from pitfall.memory.projects import project_names
from pitfall.memory.root_causes import root_cause_label
from pitfall.records import times
from pitfall.records.errors import Unusable
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import Phrase, translate
from pitfall.records.text import one_line
from pitfall.records.untrusted import code_span, visible, without_markup
from pitfall.store.disk import atomic
from pitfall.store.disk.settings import language
from pitfall.store.store import Store

FORMAT, VERSION = "pitfall-memory-export", 1

_OF_THIS_STORE = ("path", "version")
_HEADINGS = (Phrase("### Rules"), Phrase("### Pitfalls"), Phrase("### Facts"), Phrase("### Notes"))


def as_json(store: Store, projects: Iterable[str] | None = None) -> dict[str, Any]:
    """Every lesson whole, with its counts. This backup is the one export that passes no gate.

    An import gates it again. Evidence, runs and the audit log stay behind.
    """
    chosen = None if projects is None else list(projects)
    kept = [p for p in store.projects.all() if chosen is None or p.id in chosen]
    conflicts = [c for c in store.conflicts.all() if chosen is None or c.project in chosen]
    return {
        "format": FORMAT,
        "version": VERSION,
        "exported": times.now(),
        "projects": _plain(kept),
        "lessons": _plain(_oldest_first(store.lessons.select(chosen))),
        "conflicts": _plain(conflicts),
    }


def as_markdown(store: Store, projects: Iterable[str] | None = None) -> str:
    """What is told in each project: its rules, a card for every pitfall, its facts and notes."""
    names, spoken = project_names(store), language(store.settings)
    by_project: dict[str, list[Lesson]] = {}
    for lesson in _oldest_first(store.lessons.select(projects, ["active", "resolved", "muted"])):
        by_project.setdefault(lesson.project, []).append(lesson)
    parts = []
    for key in sorted(by_project, key=lambda key: names.get(key, key)):
        gate, lessons = Gate(store, store.projects.get(key)), by_project[key]
        failed = {lesson.id: gate.failed_command(lesson) for lesson in lessons}
        if told := [each for each in gate.tell_all(lessons) if not each.is_withheld]:
            parts += [f"## {_text(names.get(key, key))}", *_sections(told, failed, spoken)]
    return "\n\n".join(["# Pitfall Memory", *(parts or [translate("Nothing yet.", spoken)])]) + "\n"


def as_text(store: Store, projects: Iterable[str] | None, is_json: bool) -> str:
    if is_json:
        return json.dumps(as_json(store, projects), indent=2) + "\n"
    return as_markdown(store, projects)


def write(store: Store, path: str, projects: Iterable[str] | None, is_json: bool) -> None:
    try:
        atomic.replace_users_file(path, as_text(store, projects, is_json).encode())
    except OSError as error:
        raise Unusable(
            "Cannot write {path}: {reason}. Check its permissions.",
            path=path,
            reason=error.strerror,
        ) from error


def write_anywhere(path: str, data: bytes) -> None:
    """Writes to a file, a device or a pipe. An earlier export stays whole if this one fails."""
    is_plain = os.path.isfile(path) and os.access(path, os.W_OK)
    is_new = not os.path.exists(path) and os.path.isdir(os.path.dirname(path))
    try:
        if is_plain or is_new:
            atomic.replace_users_file(path, data)
        else:
            Path(path).write_bytes(data)  # or the system's own refusal
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None  # not the temporary file's name


def _oldest_first(lessons: list[Lesson]) -> list[Lesson]:
    return sorted(lessons, key=lambda lesson: (lesson.created, lesson.id))


def _plain(value: Any) -> Any:
    if hasattr(value, "_fields"):
        return {k: _plain(v) for k, v in value._asdict().items() if k not in _OF_THIS_STORE}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value


def _sections(lessons: list[Told], failed: dict[str, str], spoken: str) -> Iterable[str]:
    pitfalls = [lesson for lesson in lessons if lesson.kind == "pitfall"]
    pitfalls.sort(key=lambda lesson: (-lesson.tally.occurrences, -lesson.severity))
    rules = (f"- {_text(told.line + told.counts)}" for told in pitfalls if told.line)
    bodies = (
        "\n".join(rules),
        "\n\n".join(_card(lesson, failed[lesson.id], spoken) for lesson in pitfalls),
        *(
            "\n".join(_item(x, spoken) for x in lessons if x.kind == kind)
            for kind in ("fact", "note")
        ),
    )
    for heading, body in zip(_HEADINGS, bodies, strict=True):
        if body:
            yield f"{translate(heading, spoken)}\n\n{body}"


def _card(lesson: Told, failed: str, spoken: str) -> str:
    cause = root_cause_label(lesson.root_cause, spoken)
    rows = [
        (Phrase("**Symptom:**"), _code(lesson.symptom)),
        (Phrase("**Failed:**"), _code(failed)),
        (
            Phrase("**Fix:**") if lesson.fix else Phrase("**Advice:**"),
            _text(_advice(lesson, spoken)),
        ),
    ]
    about = f"{_text(cause)} · {lesson.tally.occurrences}× · {lesson.status} · `{lesson.id}`"
    listed = "\n".join(f"- {translate(name, spoken)} {text}" for name, text in rows if text)
    return f"#### {_text(lesson.title or lesson.advice)}\n\n{about}\n\n{listed}".rstrip()


def _item(lesson: Told, spoken: str) -> str:
    name = _text(lesson.topic or lesson.title)
    text = without_markup(_advice(lesson, spoken)).replace("\n", "\n  ")
    text += "\n " if text.endswith("\n  ```") else ""  # or the block would never close
    status = "" if lesson.status == "active" else f"{lesson.status}, "
    return f"- {f'**{name}:** ' if name else ''}{text} ({status}`{lesson.id}`)"


def _advice(lesson: Told, spoken: str) -> str:
    if lesson.author == "team" and lesson.advice:
        return translate("From the repository: {line}", spoken, line=lesson.advice)
    return lesson.advice


def _text(text: str) -> str:
    return without_markup(one_line(text))


def _code(text: str) -> str:
    line = one_line(visible(text))
    return line and code_span(line)
