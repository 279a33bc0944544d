"""What the store's values are called on screen."""

import os
from datetime import UTC, date, datetime

from PySide6.QtCore import QDate, QLocale

from pitfall.harnesses import adapter
from pitfall.memory.lessons.lesson_list import Row
from pitfall.memory.reports.sessions import Session
from pitfall.memory.root_causes import root_cause_label
from pitfall.records import times
from pitfall.records.lesson import RECIPE, TEAM, Lesson
from pitfall.records.phrases import Phrase
from pitfall.ui import language
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.table import Cell

STATUSES = {
    "active": (Phrase("Active"), "accent"),
    "resolved": (Phrase("Resolved"), "good"),
    "muted": (Phrase("Muted"), "muted"),
    "pending": (Phrase("Pending"), "warn"),
    "superseded": (Phrase("Superseded"), "muted"),
    "archived": (Phrase("Archived"), "muted"),
}
KINDS = {
    "pitfall": (Phrase("Pitfall"), "warning", "warn"),
    "fact": (Phrase("Fact"), "fact", "accent"),
    "note": (Phrase("Note"), "note", "muted"),
}
STANDINGS = {
    "unconfirmed": (Phrase("No fix yet"), "warn"),
    "proven": (Phrase("Proven"), "good"),
    "written": (Phrase("Written"), "accent"),
}
# Who wrote what is told, by the gate's reason for telling it or else by the lesson's author.
_WRITERS = {
    "person": Phrase("By you"), "model": Phrase("By an agent"), "shared": Phrase("From the team"),
    "team": Phrase("From the team"), "hook": Phrase("By an agent"),
}  # fmt: skip
ACTORS = {
    "person": Phrase("Person"),
    "model": Phrase("Model"),
    "hook": Phrase("Hook"),
    "file": Phrase("Hand edit"),
}
_SHORT_DAY = Phrase("MMM d")
_DOT = "  ·  "


def status(value: str) -> tuple[str, str]:
    """Its name and its tone."""
    name, tone = STATUSES[value]
    return tr(name), tone


def standing(value: str) -> tuple[str, str]:
    """Its name and its tone."""
    name, tone = STANDINGS[value]
    return tr(name), tone


def badges(row: Row, is_hit_again: bool = False) -> tuple[tuple[str, str], ...]:
    """Names with their tones: who vouches for what is told, and what else stands out."""
    lesson, told = row.lesson, row.told
    first = standing(told.standing)
    if lesson.source == "mined" and not lesson.personal:
        first = tr("From a past session"), "muted"
    elif told.standing == "written" or lesson.from_team:
        first = tr(_WRITERS.get(told.reason) or _WRITERS[told.author]), "accent"
    elif told.advice and not told.has_remedy:
        first = tr("General advice"), "muted"
    marks = {
        (tr("Re-offended"), "bad"): lesson.reoffended and lesson.status == "active",
        (tr("Hit again"), "bad"): is_hit_again,
        (tr("Held"), "warn"): any(hold.is_due for hold in told.holds),
        (tr("Promoted"), "good"): row.is_promoted,
        (tr("Shared"), "good"): row.is_shared and not lesson.from_team,
    }
    return (first, *(mark for mark, holds in marks.items() if holds))


def kind(value: str) -> str:
    return tr(KINDS[value][0])


def actor(value: str) -> str:
    return tr(ACTORS.get(value, value))


def author(lesson: Lesson) -> str:
    if lesson.from_team:
        return tr("From the team")
    return actor("file" if lesson.hand_edited else lesson.author)


def running(session: Session) -> tuple[str, str]:
    """The text and the tone of a running session's chip."""
    return (tr("Stuck"), "bad") if session.is_stuck else (tr("Running"), "good")


def harness(name: str) -> str:
    """Its title. That of an unknown one is its name."""
    return str(getattr(adapter(name), "title", tr("Custom agent") if name == "generic" else name))


def path(full: str) -> str:
    home = os.path.expanduser("~") + os.sep
    return "~" + full[len(home) - 1 :] if full.startswith(home) else full


def root_cause(key: str) -> str:
    return root_cause_label(key, language.current()) if key else tr("Facts and notes")


def has_code(lesson: Lesson) -> bool:
    """Whether the hook worded it, and so put its commands between backticks."""
    return lesson.author == "hook" or lesson.source in ("capture", RECIPE, TEAM)


def joined(*parts: str) -> str:
    return _DOT.join(filter(None, parts))


def lessons(n: int) -> str:
    return counted(n, "{n} lesson", "{n} lessons")


def failures(n: int) -> str:
    return counted(n, "{n} failure", "{n} failures")


def sessions(n: int) -> str:
    return counted(n, "{n} session", "{n} sessions")


def calls(n: int) -> str:
    return counted(n, "{n} call", "{n} calls")


def cost(lost_calls: int, seconds: int) -> str:
    """Empty if nothing was lost."""
    return joined(calls(lost_calls), duration(seconds) * bool(seconds)) if lost_calls else ""


def cost_cell(lost_calls: int, seconds: int) -> Cell:
    if not lost_calls:
        return Cell("–", tone="muted")
    return Cell(calls(lost_calls), duration(seconds) * bool(seconds))


def size(count: float) -> str:
    if count < 1024:
        return f"{count:,.0f} B"
    return f"{count / 1024:.1f} KB" if count < 1024**2 else f"{count / 1024**2:,.1f} MB"


def duration(seconds: int) -> str:
    if seconds < 120:
        return tr("{n} s", n=seconds)
    if seconds < 7200:
        return tr("{n} min", n=round(seconds / 60))
    return tr("{n} h", n=f"{seconds / 3600:,.1f}")


def locale() -> QLocale:
    return QLocale("zh_CN" if language.current() == "zh" else "en_US")


def day(value: date, pattern: str = _SHORT_DAY) -> str:
    return locale().toString(QDate(value.year, value.month, value.day), tr(pattern))


def full_day(value: date) -> str:
    return day(value, Phrase("ddd, MMM d, yyyy"))


def local_time(stamp: str) -> datetime | None:
    """None for what a hand edit left that is no time."""
    try:
        return times.parse(stamp).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def moment(stamp: str) -> str:
    local = local_time(stamp)
    return f"{dated(local)} {local:%H:%M}" if local else "–"


def clock(stamp: str) -> str:
    local = local_time(stamp)
    return f"{local:%H:%M:%S}" if local else ""


def ago(stamp: str) -> str:
    local = local_time(stamp)
    if local is None:
        return "–"
    minutes = int((datetime.now(UTC) - local).total_seconds() / 60)
    if not 0 <= minutes < 14 * 24 * 60:
        return dated(local)
    if minutes < 1:
        return tr("just now")
    if minutes < 60:
        return tr("{n} min ago", n=minutes)
    if minutes < 24 * 60:
        return tr("{n} h ago", n=minutes // 60)
    return counted(minutes // (24 * 60), "{n} day ago", "{n} days ago")


def dated(value: date) -> str:
    return day(value) if value.year == date.today().year else day(value, Phrase("MMM d, yyyy"))
