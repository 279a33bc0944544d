"""Finding and erasing what the store should not hold: secrets, surplus, or a text in evidence."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pitfall.memory.lessons import surplus
from pitfall.records.change import Actor
from pitfall.records.errors import Refused, Unreadable
from pitfall.records.lesson import Lesson
from pitfall.records.secrets import MASK, has_opaque_token, looks, masked, secrets_in
from pitfall.store import erasing
from pitfall.store.disk import atomic, documents, history, traces
from pitfall.store.disk.documents import Document
from pitfall.store.index.file_index import is_document
from pitfall.store.store import Store

_SHORTEST_TEXT = 4
_SHORTEST_ALONE = 8  # a shorter secret is erased only beside its name


class Leaks(NamedTuple):
    secrets: int  # how many different ones
    paths: list[str]


class Mention(NamedTuple):
    path: str
    id: str
    command: str
    line: str  # the first that holds the text


class _File(NamedTuple):
    path: str
    text: str
    content: Document | str  # its record as it was written, where it holds one

    def secrets(self) -> set[str]:
        if not documents.may_hold_secret(self.text):
            return set()
        comments = re.findall(r"(?m)^ *+#.*", self.text) if self.content != self.text else []
        return secrets_in([self.content, *comments])


def find_secrets(store: Store) -> Leaks:
    """The secrets that an earlier release let in or a person typed, and that release's surplus."""
    found = _secrets_by_path(store)
    paths = sorted(
        found, key=lambda path: (not found[path], path.startswith(("history/", "cache/")))
    )
    return Leaks(len(set().union(*found.values())), paths)


def erase_secrets(store: Store, actor: Actor) -> Leaks:
    """Erases what `find_secrets` finds, also where a secret stands alone. Returns what changed.

    A crash leaves the audit log whole, and the rest for the next run.
    """
    _require_person(actor)
    store.scan()
    found = _secrets_by_path(store)
    secrets = set().union(*found.values())
    if not found:
        return Leaks(0, [])
    alone = [x for x in secrets if len(x) >= _SHORTEST_ALONE and not looks.is_wordy(x)]
    alone.sort(key=len, reverse=True)

    def without_them(text: str) -> str:
        for secret in alone:
            text = text.replace(secret, MASK)
        return text

    def cleaned(value: Any) -> Any:
        # Masked first, while a secret of several parts still has its shape.
        return masked(traces.with_texts(masked(value), without_them))

    def cleaned_row(path: str, row: Any) -> Any:
        if _has_no_names(path):
            return traces.with_texts(row, cleaned)
        return surplus.evidence_without(cleaned(row)) if _is_evidence(path) else cleaned(row)

    with store.locked():
        changed = surplus.files(store.root)
        for path in changed:
            atomic.remove(f"{store.root}/{path}")
        files = _files(store, lambda path, text: path in found or without_them(text) != text)
        contents = {x.path: _lean(cleaned(x.content)) for x in files}
        changed += _replace(store, contents, actor)
        for path in traces.paths(store.root, traces.KEPT + traces.CACHED):
            if path in found or alone:
                changed += [path] * bool(
                    traces.rewrite(store.root, path, partial(cleaned_row, path))
                )
    return Leaks(len(secrets), changed)


def search_evidence(store: Store, text: str) -> list[Mention]:
    """The rows of evidence that hold `text` in any letter case, oldest first."""
    wanted, found = _pattern(text), []
    for path in traces.paths(store.root):
        for row in traces.rows(store.root, path):
            if hit := next(filter(None, map(wanted.search, traces.texts_in(row))), None):
                start = max(hit.string.rfind("\n", 0, hit.start()) + 1, hit.start() - 80)
                line = hit.string[start : hit.end() + 80].partition("\n")[0]
                named = row if isinstance(row, dict) else {}
                key, command = (str(named.get(name, "")) for name in ("id", "command"))
                found.append(Mention(path, key, command, line))
    return found


def erase_from_evidence(store: Store, text: str, actor: Actor) -> int:
    """Masks what `search_evidence` finds, and returns in how many rows. The rest of each stays."""
    _require_person(actor)
    if len(text.strip()) < _SHORTEST_TEXT:
        raise Refused(
            "Give at least {least} characters of the text to erase.",
            least=_SHORTEST_TEXT,
        )
    wanted = _pattern(text)
    with store.locked():
        erasing.erase_scratch(store.root)
        if rows := erasing.mask_in_evidence(store.root, wanted):
            store.commit("erase", actor)
        return rows


def lessons_holding(store: Store, text: str) -> list[str]:
    """The ids of the lessons that hold `text`, which only `forget` erases."""
    wanted = _pattern(text)
    return [x.id for x in store.lessons.select() if any(map(wanted.search, traces.texts_in(x)))]


def _pattern(text: str) -> re.Pattern[str]:
    if not text.strip():
        raise Refused("The text is blank. Say what to look for.")
    return re.compile(re.escape(text), re.IGNORECASE)


def _require_person(actor: Actor) -> None:
    if actor.who != "person":
        raise Refused("Only a person can erase text from the store.")


def _secrets_by_path(store: Store) -> dict[str, set[str]]:
    """The secrets in each file that has any. A file with only surplus has an empty set."""
    found: dict[str, set[str]] = {path: set() for path in surplus.files(store.root)}
    for file in _files(store, _may_hold_either):
        if (secrets := file.secrets()) or _lean(file.content) != file.content:
            found[file.path] = secrets
    for path in traces.paths(store.root, traces.KEPT + traces.CACHED):
        rows = traces.rows(store.root, path)
        each = set(traces.texts_in(rows)) if _has_no_names(path) else [rows]
        secrets = set().union(*map(secrets_in, each))
        if secrets or (_is_evidence(path) and any(surplus.evidence_without(x) != x for x in rows)):
            found[path] = secrets
    return found


def _has_no_names(path: str) -> bool:
    """True for a file of forms and folders, where no text is the name of the one beside it."""
    return path.startswith("runs/") or path.endswith(".checkouts")


def _is_evidence(path: str) -> bool:
    return path.startswith("evidence/")


def _lean(content: Document | str) -> Document | str:
    return surplus.lesson_without(content) if isinstance(content, Lesson) else content


def _may_hold_either(_: str, text: str) -> bool:
    """A quick test of a whole file for secrets and opaque tokens."""
    return documents.may_hold_secret(text) or has_opaque_token(text)


def _files(store: Store, is_wanted: Callable[[str, str], bool]) -> Iterator[_File]:
    """The records, versions and summaries that are wanted for their path and text."""
    changes = store.changes.select()
    filed_as = {f"history/{file.after}": file.path for change in changes for file in change.files}
    hand_edited = {change.about for change in changes if change.op == "hand-edit"}
    for path in traces.paths(store.root, ("lessons", "conflicts", "history", "summaries")):
        is_record = is_document(path)
        if not (is_record or path.startswith(("history/", "summaries/"))):
            continue
        data = atomic.read(f"{store.root}/{path}") or b""
        text = data.decode("utf-8-sig", "replace")
        if not is_wanted(path, text):
            continue
        content: Document | str = text
        if is_record or path in filed_as:
            with suppress(Unreadable):
                content = documents.parse_as_written(filed_as.get(path, path), data)
        if isinstance(content, Lesson):
            content = content._replace(hand_edited=content.id in hand_edited)
        # A record's file that does not parse is reported, and never overwritten.
        if not (is_record and isinstance(content, str)):
            yield _File(path, text, content)


def _replace(store: Store, contents: dict[str, Any], actor: Actor) -> list[str]:
    """Writes these files. The log first names each version's stand-in, so it always verifies."""
    copies = {
        path: x.encode() if isinstance(x, str) else documents.render(x)
        for path, x in contents.items()
        if not is_document(path)
    }
    versions = (path for path in copies if path.startswith("history/"))
    marks = [history.stand_in(path.removeprefix("history/"), copies[path]) for path in versions]
    records = [x for path, x in contents.items() if path not in copies]
    # Summaries quote lessons, and are written again when they are asked for.
    erasing.erase_summaries(store.root, {record.id for record in records})
    store.commit("erase", actor, records, tombstones=marks)
    for path, data in copies.items():
        if os.path.exists(f"{store.root}/{path}"):
            atomic.replace(f"{store.root}/{path}", data)
    return list(contents)
