"""The self-check."""

import os
from contextlib import suppress
from typing import NamedTuple

from pitfall.memory import rulebook
from pitfall.records.errors import Busy, Unusable
from pitfall.store import verifying
from pitfall.store.disk import atomic
from pitfall.store.store import Store
from pitfall.store.verifying import Flaw


class Verdict(NamedTuple):
    records: int
    flaws: list[Flaw]

    @property
    def ok(self) -> bool:
        return not self.flaws


def verify(store: Store) -> Verdict:
    """Finds gaps, altered records, lost versions, and files that disagree or do not parse."""
    verdict = _check(store)
    if any(flaw.kind == "file" for flaw in verdict.flaws):
        # Perhaps a writer was at work; only with the lock held is a disagreement certain.
        with suppress(Busy, Unusable), store.locked():
            return _check(store)
    return verdict


def skipped_files(store: Store) -> list[Flaw]:
    """Those that do not parse, the user's rules included. Far quicker than `verify`."""
    problems = store.problems()
    if atomic.names_in(os.path.join(store.root, "rules")):
        problems += rulebook.problems(store.root)
    return [Flaw("unreadable", p.path, p.line, p.cause) for p in problems]


def _check(store: Store) -> Verdict:
    records, flaws, heads = verifying.check_logs(store.root)
    store.reindex()
    problems = store.problems()
    unreadable = {problem.path for problem in problems}
    flaws += [Flaw("unreadable", p.path, p.line, p.cause) for p in problems]
    flaws += [f for f in verifying.disagreeing_files(store.root, heads) if f.path not in unreadable]
    return Verdict(records, flaws)
