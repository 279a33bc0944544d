"""The store as the hook opens it, and how long the hook waits for anything, in seconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from pitfall.store.store import Store

LOCK_WAIT = 0.2
INDEXING_BUDGET = 0.6
DRAINING_BUDGET = 0.6

_idle: dict[tuple[int, str], Store] = {}


@contextmanager
def opened(root: str, keep: bool) -> Iterator[Store]:
    """With `keep` it stays open for this thread's next event, which halves that event's cost."""
    key = (get_ident(), root)
    store = _idle.pop(key, None) or Store(root, for_hook=True)
    try:
        store.index.database.back_to_disk()
        store.index.begin_event()
        yield store
    except BaseException:
        store.close()
        raise
    if keep:
        _idle[key] = store
    else:
        store.close()
