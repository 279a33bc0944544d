"""Local days and ISO weeks, by the keys that name their summaries."""

from datetime import date, timedelta
from typing import Literal

from pitfall.records import times
from pitfall.records.errors import Refused

Period = Literal["session", "day", "week"]


def week_of(day: date) -> str:
    """A day's ISO week, such as 2026-W53. Around New Year its year is not the calendar's."""
    year, week, _ = day.isocalendar()
    return f"{year}-W{week:02}"


def key_of(period: Period, day: date) -> str:
    return week_of(day) if period == "week" else day.isoformat()


def first_day(period: Period, key: str) -> date:
    """The first day of the period that `key` names. Any of its days also names a week."""
    try:
        day = date.fromisoformat(key.strip().upper())
        if not 1970 < day.year < 9999:
            raise ValueError
    except ValueError:
        example = "2026-W05" if period == "week" else "2026-01-31"
        raise Refused(
            "{key!r} is not a {period}. Write it like {example}.",
            key=key[:40],
            period=period,
            example=example,
        ) from None
    return day - timedelta(days=day.weekday()) if period == "week" else day


def bounds(period: Period, first: date) -> tuple[str, str]:
    """The period's first moment, and the next one's."""
    length = timedelta(days=7 if period == "week" else 1)
    return times.start_of(first), times.start_of(first + length)
