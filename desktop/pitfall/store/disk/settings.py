"""Every setting, declared once. Validation, the docs' table and the app's dialog derive from it."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from pitfall.records.errors import Refused
from pitfall.records.phrases import Phrase

_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Setting(NamedTuple):
    """Its type is that of its default."""

    name: str
    default: bool | int | float | str | list[str]
    description: str
    least: float = 0
    most: float = 1_000_000
    choices: tuple[str, ...] = ()

    @property
    def expects(self) -> str:
        if isinstance(self.default, bool):
            return Phrase("true or false")
        if isinstance(self.default, list):
            return Phrase("a list of names")
        if isinstance(self.default, str):
            return Phrase("one of {names}", names=", ".join(self.choices))
        least, most = f"{self.least:,}", f"{self.most:,}"
        number = Phrase("a whole number" if isinstance(self.default, int) else "a number")
        return Phrase("{number} from {least} to {most}", number=number, least=least, most=most)

    def checked(self, value: object) -> Any:
        """`value`, typed or as a person would write it, in this setting's type."""
        try:
            return self._converted(value)
        except ValueError:
            raise Refused(
                "{name} must be {expects}, not {value!r}",
                name=self.name,
                expects=self.expects,
                value=str(value)[:60],
            ) from None

    def _converted(self, value: object) -> Any:
        text = str(value).strip().lower()
        if isinstance(self.default, list) and isinstance(value, str | list | tuple):
            names = value.strip("[] ").split(",") if isinstance(value, str) else value
            if all(isinstance(name, str) for name in names):
                return [name.strip("\"' ") for name in names if name.strip()]
        elif isinstance(self.default, bool):
            if text in _TRUE + _FALSE:
                return text in _TRUE
        elif isinstance(self.default, str):
            if text in self.choices:
                return text
        elif isinstance(self.default, int | float):
            number = type(self.default)(text)
            if self.least <= number <= self.most:
                return number
        raise ValueError


GROUPS = {
    "Learning": (
        Setting("enabled", True, "Switches the whole hook on or off."),
        Setting("capture", True, "Record failed tool calls and learn from them."),
        Setting("captureTools", [], "Capture only these tools. Empty means all."),
        Setting("maxFindingsPerSession", 200, "The most failures recorded in one session.", 1),
        Setting("seed", True, "Tell starter lessons where they apply."),
        Setting("summaries", True, "Write session, daily and weekly summaries."),
        Setting("conflictFreeze", True, "Hold a contradicting entry until a person rules."),
    ),
    "Briefing": (
        Setting("inject", True, "Brief each session, and hint after a known failure."),
        Setting("injectIntoSubagents", True, "Brief subagents too."),
        Setting("projectScoped", True, "Brief only this project's lessons and the global ones."),
        Setting("maxLessons", 12, "The most pitfalls listed after the rules.", 0, 200),
        Setting("maxInjectBytes", 6000, "The largest briefing, in bytes.", 400),
        Setting(
            "minOccurrences", 1, "Brief a captured pitfall once it has happened this often.", 1
        ),
        Setting("injectionMaxChars", 16000, "Room for summary and notes. 0 means on demand only."),
        Setting("repeatWarn", True, "Say so when a pitfall repeats within a session."),
        Setting("ask", True, "Ask the agent how to avoid a pitfall whose fix is not proven."),
        Setting("guard", True, "Stop a known-bad command before it runs."),
        Setting("writeReminder", True, "Remind the model to save what it learned."),
        Setting("remindAfterToolWrites", 3, "Remind after this many files were edited.", 1, 1000),
    ),
    "Tools": (
        Setting("pitfallTools", True, "Offer the five pitfall_* tools."),
        Setting("noteTools", True, "Offer retain, recall, reflect, memory_edit, learn and mining."),
        Setting("factTools", True, "Offer memory_save and memory_read."),
        Setting("defaultImportance", 0.7, "The importance of a new note.", 0, 1),
        Setting("searchLimit", 10, "How many hits recall returns unless asked otherwise.", 1, 50),
        Setting("sessionRecall", True, "Let recall search the logs of past sessions too."),
        Setting("sessionRecallLimit", 3, "The most hits from past sessions.", 0, 50),
        Setting("mineSessionLimit", 3, "How many sessions mine_sessions reads.", 1, 1000),
        Setting("mineLessonLimit", 10, "The most notes that mine_sessions stores.", 1, 1000),
        Setting("webApi", False, "Serve the HTTP endpoints from the DSH plugin."),
    ),
    "Storage": (
        Setting("maxLessonsStored", 10000, "Beyond this, old captured lessons are archived.", 20),
        Setting("projectMaxBytes", 10800, "Room for one project's facts, in bytes.", 512, 1048576),
        Setting("userMaxBytes", 10800, "Room for the user's facts, in bytes.", 512, 1048576),
        Setting("evidenceDays", 90, "Days to keep the commands and output of failures.", 1, 36500),
        Setting("verifyOnStart", True, "Check the audit log when the app starts."),
        Setting("debug", False, "Keep the traceback of each hook error."),
    ),
    "App": (
        Setting("language", "auto", "For the app and briefings.", choices=("auto", "en", "zh")),
        Setting("theme", "auto", "The app's colours.", choices=("auto", "light", "dark")),
        Setting("quiet", False, "Show no notifications."),
        Setting("notifyOfRepeats", "each", "At each, or once a day.", choices=("each", "daily")),
        Setting("silenced", [], "Ids of lessons and projects whose repeats are not notified."),
    ),
}
SETTINGS = {setting.name: setting for group in GROUPS.values() for setting in group}


def setting_named(name: str) -> Setting:
    """Letter case, hyphens and underscores do not matter."""
    wanted = name.lower().replace("_", "").replace("-", "")
    for setting in SETTINGS.values():
        if setting.name.lower() == wanted:
            return setting
    raise Refused("There is no setting {name!r}; `pitfall config` lists them", name=name[:60])


def language(settings: Mapping[str, Any]) -> str:
    """Either "en" or "zh"."""
    if settings["language"] != "auto":
        return str(settings["language"])
    chosen = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh" if chosen.startswith("zh") else "en"
