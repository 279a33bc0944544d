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


def local_day(text: str) -> date:
    return parse(text).astimezone().date()


def start_of(day: date) -> str:
    """The local midnight that begins `day`."""
    return stamp(datetime.combine(day, time()))
