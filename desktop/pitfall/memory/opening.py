"""Opening the store for a person or a tool: whatever happened meanwhile is taken in first."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from pitfall.locations import store_root
from pitfall.memory.capture.queue import drain_inbox
from pitfall.memory.capture.settling import settle_all
from pitfall.memory.lessons import save, syncing
from pitfall.memory.lessons.conflicts import raise_holds
from pitfall.memory.reports import summary_files
from pitfall.memory.team.updates import take_in_all
from pitfall.records.errors import Busy, Stale, Unusable
from pitfall.store.disk import evidence, inbox
from pitfall.store.index.file_index import is_document
from pitfall.store.store import Store
from pitfall.store.writing import marker_path

_CHECKED_ONE_BY_ONE = 100


def open_store(root: str | os.PathLike[str] | None = None) -> Store:
    store = Store(store_root(root))
    try:
        if os.path.exists(store.root) and not os.path.isdir(store.root):
            raise Unusable("The store {root} is a file. Name a folder instead.", root=store.root)
        refresh(store)
    except BaseException:
        store.close()
        raise
    return store


def refresh(store: Store) -> None:
    """Completes a cut-short change, audits hand edits and learns from waiting events.

    Takes the lock only if there is something to write. A locked or read-only store can still be
    read, so that is no error here.
    """
    with suppress(Busy, Unusable, Stale):
        if os.path.exists(marker_path(store.root)):
            with store.locked():
                pass
        store.scan()
        store.follow_forgettings()
        if inbox.waiting(store.root):
            with store.locked():
                drain_inbox(store)
        syncing.settle(store)
        tidy(store)
    take_in_all(store)
    _follow_up(store)


def refresh_paths(store: Store, paths: set[str]) -> None:
    """`refresh` for whoever watches the files and knows which changed. Quick in a large store."""
    documents = [path for path in paths if is_document(path)]
    is_folder = any(p.startswith("lessons") and p.count("/") < 2 for p in paths)
    is_sync = any(p.startswith("audit/") and store.writer_name not in p for p in paths)
    if is_folder or is_sync or ("inbox" in paths and inbox.waiting(store.root)):
        refresh(store)
        return
    with suppress(Busy, Unusable, Stale):
        store.index.update_paths(documents)
        store.reindex([])
        if documents and store.changes.unaudited(documents[:_CHECKED_ONE_BY_ONE], []):
            refresh(store)
        elif len(documents) > _CHECKED_ONE_BY_ONE:
            store.scan()
    if documents or any(path.partition("/")[0] == "journal" for path in paths):
        _follow_up(store)


def _follow_up(store: Store) -> None:
    """What follows from new runs and new words: recipes, and conflicts for what is held."""
    with suppress(Busy, Unusable, Stale):
        settle_all(store)
        raise_holds(store)


def tidy(store: Store) -> None:
    """Keeps the store within `maxLessonsStored` and `evidenceDays`."""
    save.archive_overflow(store)
    with suppress(OSError):
        evidence.expire(store.root, datetime.now(UTC).date(), store.settings["evidenceDays"])
        summary_files.prune(store)
