"""The failures that never became lessons: grouped by what they said, and searched."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from pitfall.memory.search.query_words import word_of
from pitfall.records.call import runs_commands
from pitfall.records.journal import Entry, Evidence
from pitfall.records.text import clip, normalise
from pitfall.records.untrusted import visible
from pitfall.store.index import tokens
from pitfall.store.store import Store

_VARYING = r"(?<!\S)[^\s/\\]*+[/\\]\S*|\b[0-9a-f]{7,}\b|\d+"
_MAX_COMPARED = 200
_BATCH = 5000
_Record = TypeVar("_Record", bound=NamedTuple)


class Failure(NamedTuple):
    entry: Entry
    evidence: Evidence
    said: str  # the line of its output that says most; may be empty
    likeness: str  # equal for failures that differ only in paths and numbers
    searched: str

    @property
    def summary(self) -> str:
        return normalise(f"{self.call[:_MAX_COMPARED]} {self.said}")

    @property
    def call(self) -> str:
        """The command, or a tool's name and the values that it was given."""
        tool, command = self.evidence.tool, self.evidence.command
        if runs_commands(tool):
            return command
        try:
            return " ".join([tool, *map(str, dict(json.loads(command)).values())])
        except (ValueError, TypeError):
            return f"{tool} {command}"


class Failures:
    """Kept between searches, so that each failure's evidence is read once."""

    def __init__(self) -> None:
        self._known: dict[str, Failure] = {}
        self._erasures: list[str] = []

    def update(self, store: Store, project: str | None = None, most: int | None = None) -> None:
        """Takes in every failure whose evidence is still kept, or the latest `most`."""
        entries = store.entries.select(kind="failure", project=project, unlinked=True, limit=most)
        texts: dict[str, str] = {}
        entries = [x if x.id in self._known else _sharing(x, texts) for x in entries]
        erasures = [
            x.id for op in ("erase", "forget") for x in store.changes.select(op=op, limit=1)
        ]
        if erasures != self._erasures:  # what was erased from the files must not live on here
            self._known, self._erasures = {}, erasures
        known, new = self._known, [entry for entry in entries if entry.id not in self._known]
        for batch in (new[start : start + _BATCH] for start in range(0, len(new), _BATCH)):
            kept = store.evidence(batch)
            known |= {x.id: _failure(x, kept[x.id], texts) for x in batch if x.id in kept}
        self._known = {x.id: known[x.id] for x in reversed(entries) if x.id in known}

    def groups(self, query: str, project: str = "", in_output: bool = True) -> list[list[Failure]]:
        """The failures with every word of `query`, grouped by likeness, the latest first."""
        words = list(map(word_of, tokens.terms(query))) or normalise(query).split()
        return _grouped(
            one
            for one in self._known.values()
            if project in ("", one.entry.project)
            and all(word in (one.searched if in_output else one.summary) for word in words)
        )


def _failure(entry: Entry, evidence: Evidence, texts: dict[str, str]) -> Failure:
    line = evidence.symptom or evidence.output.strip().rpartition("\n")[2]
    said = clip(visible(re.sub(r"</?tool_use_error>", "", line)), _MAX_COMPARED)
    likeness = re.sub(_VARYING, "", said or evidence.command[:_MAX_COMPARED])
    searched = normalise(f"{evidence.tool} {evidence.command} {said} {evidence.output}")
    return _sharing(Failure(entry, _sharing(evidence, texts), said, likeness, searched), texts)


def _sharing(record: _Record, texts: dict[str, str]) -> _Record:
    """The record with repeated texts kept once. `sys.intern` would keep erased ones alive."""
    return record._make(texts.setdefault(x, x) if isinstance(x, str) else x for x in record)


def _grouped(failures: Iterable[Failure]) -> list[list[Failure]]:
    groups: dict[tuple[str, str], list[Failure]] = {}
    for one in failures:
        groups.setdefault((one.entry.project, one.likeness), []).append(one)
    return list(groups.values())
