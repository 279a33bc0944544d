"""Times are UTC text with milliseconds, such as 2026-01-31T09:30:00.000Z, so they sort as text."""

from datetime import UTC, date, datetime, time


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return stamp(datetime.now(UTC))


def from_epoch(seconds: float) -> str:
    return stamp(datetime.fromtimestamp(seconds, UTC))


def parse(text: str) -> datetime:
    """Any ISO 8601 time; one without a zone is UTC."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def read(value: object) -> str:
    """Another program's time: ISO 8601, or seconds or milliseconds since 1970.

    Empty if it is none, or if no clock that was set shows it, as with a count of uptime.
    """
    try:
        if isinstance(value, int | float):
            found = from_epoch(value / 1000 if value > 1e11 else value)
        else:
            found = stamp(parse(str(value)))
    except (ValueError, OverflowError, OSError):
        return ""
    return found if "1972" <= found < "3000" else ""


def local_day(text: str) -> date:
    return parse(text).astimezone().date()


def start_of(day: date) -> str:
    """The local midnight that begins `day`."""
    return stamp(datetime.combine(day, time()))
