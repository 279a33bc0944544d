"""Removes every trace of what a `forget` deleted. Safe to run again after a crash."""

import os
import shutil

from pitfall.records.change import Change
from pitfall.store import evidence, files, history
from pitfall.store.changes import Changes
from pitfall.store.entries import Entries
from pitfall.store.index import Index


def erase(index: Index, forgetting: Change) -> None:
    ids = {file.id for file in forgetting.files if not file.after} | {forgetting.about}
    _erase_history(index, ids)
    if _erase_evidence(index, ids, forgetting.about):
        # Session scratch holds the same commands and output, under no lesson's name.
        shutil.rmtree(os.path.join(index.root, "cache", "sessions"), ignore_errors=True)
    _erase_summaries(index.root, ids)
    index.database.scrub()


def _erase_history(index: Index, ids: set[str]) -> None:
    changes = Changes(index)
    for key in ids:
        for change in changes.select(about=key):
            versions = [v for file in change.files if file.id in ids for v in file[2:]]
            for version in filter(None, (change.reason, *versions)):
                history.erase(index.root, version)


def _erase_evidence(index: Index, ids: set[str], whole_project: str) -> bool:
    """Returns whether anything had happened that evidence could tell of."""
    entries = Entries(index)
    found = [entry for key in ids for entry in entries.select(lesson=key)]
    for project, signature in {(entry.project, entry.signature) for entry in found}:
        if signature:
            found += entries.select(project=project, signature=signature, unlinked=True)
    found += entries.select(project=whole_project)
    evidence.erase(index.root, {entry.id for entry in found})
    return bool(found)


def _erase_summaries(root: str, ids: set[str]) -> None:
    """A summary names each lesson that it quotes, and is written again without them."""
    folder = os.path.join(root, "summaries")
    for name in files.names_in(folder):
        data = files.read(os.path.join(folder, name)) or b""
        if any(key.encode() in data for key in ids):
            files.remove(os.path.join(folder, name))
