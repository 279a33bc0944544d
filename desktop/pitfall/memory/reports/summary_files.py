"""summaries/: Markdown copies of the summaries, for reading without the app."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from pitfall.memory.hook_store import LOCK_WAIT
from pitfall.memory.periods import Period, bounds, first_day, week_of
from pitfall.records.errors import Busy, Unusable
from pitfall.records.times import local_day
from pitfall.store.disk import atomic
from pitfall.store.disk.settings import language
from pitfall.store.queries import figures
from pitfall.store.store import Store

_PREFIXES = {"session": "session", "day": "daily", "week": "weekly"}
_FAILURES_IN_A_HURRY = 5000


def write(store: Store, period: Period, key: str | None = None, wait: float = 5.0) -> str:
    """Writes one summary of all projects afresh, and returns its path."""
    # Every briefing imports this module, and most have nothing to write.
    from pitfall.memory.reports.summaries import summarise
    from pitfall.memory.reports.summary_text import markdown

    with store.locked(wait):  # or a lesson that is being forgotten could be written back
        summary = summarise(store, period, key)
        path = os.path.join(store.root, "summaries", f"{_PREFIXES[period]}-{summary.key}.md")
        atomic.replace(path, markdown(summary, language(store.settings)).encode(), durable=False)
    return path


def write_session(store: Store, session: str) -> None:
    """At a session's end: its summary, if it had a failure, and that day's."""
    if store.settings["summaries"]:
        for last in store.entries.select(kind="failure", session=session, limit=1):
            with suppress(Busy, Unusable):
                write(store, "session", session, LOCK_WAIT)
                write(store, "day", str(local_day(last.time)), LOCK_WAIT)


def catch_up(store: Store, budget: float | None = None) -> None:
    """Writes what is due since the last call. After the day's first, that is mostly nothing.

    What does not fit into `budget` seconds is the oldest, and is written when it is asked for.
    """
    if not store.settings["summaries"]:
        return
    marker, today = os.path.join(store.root, "cache", "summarised"), date.today()
    last_day, position = _last_time(marker, today)
    most = -1 if budget is None else _FAILURES_IN_A_HURRY
    position, recent = figures.failures_after(store.index, position, most)
    if last_day == today and all(day == str(today) for day, _ in recent):
        return
    deadline = None if budget is None else time.monotonic() + budget
    with suppress(Busy, Unusable, OSError):
        for period, key in _due(store, recent, last_day, today):
            write(store, period, key, 5.0 if budget is None else LOCK_WAIT)
            if deadline and time.monotonic() > deadline:
                break
        atomic.replace(marker, f"{today} {position}".encode(), durable=False)


def prune(store: Store) -> None:
    """Removes the copies that were written more than `evidenceDays` ago."""
    folder, ours = os.path.join(store.root, "summaries"), tuple(f"{x}-" for x in _PREFIXES.values())
    oldest_kept = time.time() - store.settings["evidenceDays"] * 24 * 3600
    for name in atomic.names_in(folder):
        path = os.path.join(folder, name)
        if name.startswith(ours) and os.path.getmtime(path) < oldest_kept:
            atomic.remove(path)


def _last_time(marker: str, today: date) -> tuple[date, int]:
    try:
        day, position = (atomic.read(marker) or b"").decode().split()
        return date.fromisoformat(day), int(position)
    except (ValueError, OSError):
        return date.fromordinal(today.toordinal() - 1), 0


def _due(
    store: Store, recent: list[tuple[str, str]], last_day: date, today: date
) -> Iterable[tuple[Period, str]]:
    days = sorted({day for day, _ in recent}, reverse=True)
    weeks = {week_of(date.fromisoformat(day)) for day in days}
    # The week that was still running last time may have had all its failures before then.
    since, until = bounds("week", first_day("week", str(last_day)))
    if store.entries.select(kind="failure", since=since, until=until, limit=1):
        weeks.add(week_of(last_day))
    finished = sorted((week for week in weeks if week < week_of(today)), reverse=True)
    yield from (("week", week) for week in finished[:1])
    yield from (("day", day) for day in days)
    yield from (("week", week) for week in finished[1:])
    yield from (("session", key) for key in dict.fromkeys(s for _, s in recent) if key)
