"""Removes every trace of what a `forget` or `erase` took out. Safe to run again after a crash."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from pitfall.records.change import Change
from pitfall.records.errors import Unreadable
from pitfall.records.ids import digest
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.secrets import MASK
from pitfall.store.disk import atomic, documents, evidence, history, runs, traces
from pitfall.store.index.scopes import LOGS, Index
from pitfall.store.queries.audit import Changes
from pitfall.store.queries.journal import Entries

_ARGUMENT = (
    r"(?<![\w-])(?P<name>[\w.-]{1,80}+=|--?\w[\w-]{0,80}+ (?!-))?"
    r"""(?P<value>"[^"\n]{1,500}+"|'[^'\n]{1,500}+'|[^\s"'`;,()-][^\s"'`;,()]*+)"""
)
_SHORTEST = 4
_RARE = 8  # a word this long is taken to mean nothing else


def erase(index: Index, forgetting: Change) -> None:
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
    """Spares what exists again, and what has happened in its project since."""
    present = {key for (key,) in index.rows("SELECT id FROM files")}
    for forgetting in forgettings:
        if forgetting.op == "forget":
            _erase_files(index, _ids(forgetting) - present, forgetting.about, forgetting.time)
    index.database.scrub()
    for forgetting in forgettings:
        index.mark(f"erased/{forgetting.id}")


def erase_scratch(root: str) -> None:
    """These hold commands, output and folders too, under no lesson's name."""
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
    """A lesson that had no file left is named among the tombstones."""
    deleted = {file.id for file in forgetting.files if not file.after}
    return {*deleted, forgetting.about, *forgetting.tombstones} - {""}


def _erase_files(index: Index, ids: set[str], whole_project: str, until: str | None) -> None:
    # History goes last, since a second run after a crash reads the fixes from it.
    _erase_runs(index, ids, whole_project, until)
    if _erase_evidence(index, ids, whole_project, until):
        erase_scratch(index.root)
        _erase_fix_values(index, ids, whole_project)
    _erase_summaries(index.root, ids)
    _erase_history(index, ids)


def _erase_runs(index: Index, ids: set[str], whole_project: str, until: str | None) -> None:
    """The calls that failed with the lessons' causes, and those that ran their remedies."""
    texts: dict[str, set[str]] = {whole_project: {""}}
    for lesson in (lesson for key in ids for lesson in _versions(index, key)):
        said = [x for fix in lesson.fixes for x in (fix.command, *fix.steps)]
        said += [part.what for fix in lesson.fixes for part in fix.parts if part.kind != "folder"]
        pieces = [piece.strip() for text in said for piece in text.split("…")]
        for key in runs.projects(index.root) if lesson.project == GLOBAL else [lesson.project]:
            texts.setdefault(key, set()).update(map(digest, lesson.signatures))
            texts[key].update(piece for piece in pieces if len(piece) >= _RARE)
    for key in texts.keys() & runs.projects(index.root):
        runs.erase(index.root, key, texts[key], until)


def _erase_fix_values(index: Index, ids: set[str], whole_project: str) -> None:
    """Other calls of the lessons' sessions may have failed with a fix's value in them."""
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
        entry = entries.get(str(row.get("id"))) if isinstance(row, dict) else None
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


def _erase_evidence(index: Index, ids: set[str], whole_project: str, until: str | None) -> bool:
    """Returns whether anything had happened that evidence could tell of."""
    entries = Entries(index)
    found = [entry for key in ids for entry in entries.select(lesson=key)]
    for project, signature in {(entry.project, entry.signature) for entry in found}:
        if signature:
            found += entries.select(
                project=project, signature=signature, until=until, unlinked=True
            )
    found += entries.select(project=whole_project, until=until)
    found += [entry for key in ids for entry in entries.that_told(key)]
    evidence.erase(index.root, {entry.id for entry in found})
    return bool(found)


def _erase_summaries(root: str, ids: set[str]) -> None:
    """A summary names each lesson that it quotes, and is written again without them."""
    folder = os.path.join(root, "summaries")
    for name in atomic.names_in(folder):
        data = atomic.read(os.path.join(folder, name)) or b""
        if any(key.encode() in data for key in ids):
            atomic.remove(os.path.join(folder, name))
