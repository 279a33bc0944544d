"""Removes every trace of what a `forget` or `erase` took out. Safe to run again after a crash."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any

from pitfall.records.change import Change
from pitfall.records.errors import Unreadable
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.sameness import topic_key
from pitfall.records.secrets import MASK
from pitfall.records.text import one_line
from pitfall.store.disk import atomic, documents, evidence, history, runs, traces
from pitfall.store.index.scopes import LOGS, Index
from pitfall.store.queries.audit import Changes
from pitfall.store.queries.journal import Entries

_ARGUMENT = (
    r"(?<![\w-])(?P<name>[\w.-]{1,80}+=|--?\w[\w-]{0,80}+ (?!-))?"
    r"""(?P<value>"[^"\n]{1,500}+"|'[^'\n]{1,500}+'|[^\s"'`;,()-][^\s"'`;,()]*+)"""
)
_SHORTEST = 4
_QUOTED = 60  # characters by which a told text is recognised
_RARE = 8  # a word this long is taken to mean nothing else


def erase(index: Index, forgetting: Change) -> None:
    """Completes a `forget` or an `erase` whose files are written."""
    if forgetting.op == "forget":
        _erase_files(index, _ids(forgetting), forgetting.about, None)
    index.database.scrub()


def from_elsewhere(index: Index, writer: str) -> list[Change]:
    """What was forgotten in another copy of the store, and may have left traces in this one."""
    sql = (
        "SELECT id FROM changes WHERE op IN ('forget', 'erase') AND writer != ?"
        " AND 'erased/' || id NOT IN indexed"
    )
    return [Changes(index).get(key) for (key,) in index.rows(sql, [writer], [LOGS])]


def erase_after_sync(index: Index, forgettings: list[Change]) -> None:
    """Erases what other copies forgot, except what exists again or has happened since."""
    present = {key for (key,) in index.rows("SELECT id FROM files")}
    for forgetting in forgettings:
        if forgetting.op == "forget":
            _erase_files(index, _ids(forgetting) - present, forgetting.about, forgetting.time)
            _erase_marked_runs(index.root, forgetting)
    index.database.scrub()
    for forgetting in forgettings:
        index.mark(f"erased/{forgetting.id}")


def run_marks(lesson: Lesson) -> list[str]:
    """Tombstones by which another copy of the store finds the runs of the lesson's remedies.

    The sync that brings it the `forget` also takes away the lesson's text.
    """
    return sorted(digest(lesson.project, "run", text) for text in _commands_of(lesson))


def erase_scratch(root: str) -> None:
    """Removes the running sessions' files, which hold commands and output under no lesson's id."""
    shutil.rmtree(os.path.join(root, "cache", "sessions"), ignore_errors=True)


def mask_in_evidence(
    root: str, unwanted: re.Pattern[str], is_spared: Callable[[Any], bool] = lambda _: False
) -> int:
    """Masks each match in the rows that are not spared, and returns how many rows had one."""

    def cleaned(row: Any) -> Any:
        new = traces.with_texts(row, lambda text: unwanted.sub(MASK, text))
        return row if new == row or is_spared(row) else new

    return sum(traces.rewrite(root, path, cleaned) for path in traces.paths(root))


def _ids(forgetting: Change) -> set[str]:
    """The ids of what was forgotten. A lesson that had no file left is among the tombstones."""
    deleted = {file.id for file in forgetting.files if not file.after}
    return {*deleted, forgetting.about, *forgetting.tombstones} - {""}


def _erase_files(index: Index, ids: set[str], whole_project: str, until: str | None) -> None:
    versions = [lesson for key in ids for lesson in _versions(index, key)]
    entries = _entries_of(index, ids, whole_project, until)
    evidence.erase(index.root, {entry.id for entry in entries})
    evidence.unsay(index.root, {text for lesson in versions for text in _told_words(lesson)})
    _erase_runs(index.root, versions, entries, whole_project, until)
    if entries:
        erase_scratch(index.root)
        _erase_fix_values(index, ids, whole_project)
    erase_summaries(index.root, ids)
    _erase_history(index, ids)  # last, since a second run after a crash reads the fixes from it


def _told_words(lesson: Lesson) -> set[str]:
    """How its words begin where they are quoted under another lesson's id, or under none."""
    texts = (topic_key(lesson.topic), lesson.content, *(fix.text for fix in lesson.fixes))
    return {one_line(text)[:_QUOTED] for text in texts if len(text) >= _RARE}


def _erase_runs(
    root: str, versions: list[Lesson], entries: list[Entry], whole_project: str, until: str | None
) -> None:
    """Erases the calls that failed with the lessons' causes, and those that ran their remedies."""
    texts: dict[str, set[str]] = defaultdict(set, {whole_project: set()})
    for entry in (entry for entry in entries if entry.kind == "failure"):
        texts[entry.project].add(entry.id[:8])
    for lesson in versions:
        for key in runs.projects(root) if lesson.project == GLOBAL else [lesson.project]:
            texts[key].update(map(digest, lesson.signatures))
            texts[key].update(_commands_of(lesson))
    for key in texts.keys() & runs.projects(root):
        runs.erase(root, key, {""} if key == whole_project else texts[key], until)


def _commands_of(lesson: Lesson) -> set[str]:
    texts = [text for fix in lesson.fixes for text in (fix.command, *fix.steps)]
    texts += [part.what for fix in lesson.fixes for part in fix.parts if part.kind != "folder"]
    pieces = (piece.strip() for text in texts for piece in text.split("…"))
    return {piece for piece in pieces if len(piece) >= _RARE}


def _erase_marked_runs(root: str, forgetting: Change) -> None:
    """Erases the runs that start with a command that is among the tombstones."""
    marks = set(forgetting.tombstones)
    for key in runs.projects(root):
        rows = (
            row for path in traces.paths(root, [f"runs/{key}"]) for row in traces.rows(root, path)
        )
        texts = {text for row in rows for text in traces.texts_in(row)}
        starts = {x for text in texts for x in accumulate(text.split(), "{} {}".format)}
        found = [x for x in starts if any(digest(k, "run", x) in marks for k in (key, GLOBAL))]
        if found:
            runs.erase(root, key, found, forgetting.time)


def _erase_fix_values(index: Index, ids: set[str], whole_project: str) -> None:
    """Masks the values that the lessons' fixes added, in the other calls of their sessions."""
    entries = Entries(index)
    met = [x for key in ids for x in entries.select(lesson=key) if x.project != whole_project]
    sessions = {entry.session for entry in met}
    values = {
        value
        for key in {entry.lesson for entry in met}
        for lesson in _versions(index, key)
        for value in _fix_values(lesson)
    }

    def is_of_another_session(row: Any) -> bool:
        if not isinstance(row, dict):
            return False
        if "runs" in row:
            return str(row.get("session", "")) not in sessions
        entry = entries.get(str(row.get("id")))
        return entry is not None and entry.session not in sessions

    if values:
        longest_first = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        unwanted = re.compile(rf"(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])")
        mask_in_evidence(index.root, unwanted, is_of_another_session)


def _versions(index: Index, key: str) -> Iterator[Lesson]:
    for change in Changes(index).select(about=key):
        for file in change.files:
            data = history.read(index.root, file.after) if file.id == key else None
            with suppress(Unreadable):
                if data and isinstance(x := documents.parse_as_written(file.path, data), Lesson):
                    yield x


def _fix_values(lesson: Lesson) -> set[str]:
    """What its fixes added to the failed command. A plain word counts only with its name."""
    failed = lesson.example.command if lesson.example else ""
    values = set()
    for text in traces.texts_in(lesson.fixes):
        for found in re.finditer(_ARGUMENT, text):
            value = found["value"].strip("\"'")
            if not value.replace("-", "").isalpha() or (found["name"] and len(value) >= _RARE):
                values.add(value)
            elif found["name"]:
                values.add(found[0])
    return {x for x in values - {MASK} if len(x) >= _SHORTEST and x not in failed}


def _erase_history(index: Index, ids: set[str]) -> None:
    changes = Changes(index)
    for key in ids:
        for change in changes.select(about=key):
            versions = [v for file in change.files if file.id in ids for v in file[2:]]
            for version in filter(None, (change.reason, *versions)):
                history.erase(index.root, version)


def _entries_of(index: Index, ids: set[str], whole_project: str, until: str | None) -> list[Entry]:
    """The lessons' failures, with their hints, questions and stops, and the briefings of them."""
    entries = Entries(index)
    found = [entry for key in ids for entry in entries.select(lesson=key)]
    for project, signature in {(entry.project, entry.signature) for entry in found}:
        if signature:
            found += entries.select(
                project=project, signature=signature, until=until, unlinked=True
            )
    found += entries.select(project=whole_project, until=until)
    return found + entries.that_told(ids)


def erase_summaries(root: str, ids: set[str]) -> None:
    """Removes the summaries that name these lessons. They are written again when asked for."""
    folder = os.path.join(root, "summaries")
    for name in atomic.names_in(folder):
        data = atomic.read(os.path.join(folder, name)) or b""
        if any(key.encode() in data for key in ids):
            atomic.remove(os.path.join(folder, name))
