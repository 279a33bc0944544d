"""What the settings are called on screen."""

from pitfall.records.phrases import Phrase
from pitfall.ui.language import tr

TITLES = {
    "enabled": Phrase("Hook on"),
    "capture": Phrase("Capture failures"),
    "captureTools": Phrase("Tools to capture"),
    "maxFindingsPerSession": Phrase("Failures per session"),
    "seed": Phrase("Starter lessons"),
    "summaries": Phrase("Summary files"),
    "conflictFreeze": Phrase("Hold contradictions"),
    "inject": Phrase("Briefings and hints"),
    "injectIntoSubagents": Phrase("Subagents"),
    "projectScoped": Phrase("Only this project"),
    "maxLessons": Phrase("Pitfalls in a briefing"),
    "maxInjectBytes": Phrase("Size of a briefing"),
    "minOccurrences": Phrase("Hits before briefing"),
    "injectionMaxChars": Phrase("Characters for notes"),
    "repeatWarn": Phrase("Warn of repeats"),
    "writeReminder": Phrase("Reminder to save"),
    "remindAfterToolWrites": Phrase("Edits before a reminder"),
    "ask": Phrase("Ask the agent"),
    "guard": Phrase("Guard"),
    "pitfallTools": Phrase("Pitfall tools"),
    "noteTools": Phrase("Note tools"),
    "factTools": Phrase("Fact tools"),
    "defaultImportance": Phrase("Default importance"),
    "searchLimit": Phrase("Search results"),
    "sessionRecall": Phrase("Search past sessions"),
    "sessionRecallLimit": Phrase("Results from past sessions"),
    "mineSessionLimit": Phrase("Sessions to mine"),
    "mineLessonLimit": Phrase("Notes from mining"),
    "webApi": Phrase("HTTP endpoints"),
    "maxLessonsStored": Phrase("Most lessons in force"),
    "projectMaxBytes": Phrase("Bytes for each project's facts"),
    "userMaxBytes": Phrase("Bytes for global facts"),
    "evidenceDays": Phrase("Days of evidence"),
    "verifyOnStart": Phrase("Self-check at start"),
    "debug": Phrase("Keep tracebacks"),
    "language": Phrase("Language"),
    "theme": Phrase("Theme"),
    "quiet": Phrase("Quiet"),
    "notifyOfRepeats": Phrase("Notify of repeats"),
    "silenced": Phrase("Silenced"),
}


def setting_title(name: str) -> str:
    return tr(TITLES.get(name, name))
