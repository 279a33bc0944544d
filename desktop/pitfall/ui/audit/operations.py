"""What the audit log's operations are called, and their tones."""

from pitfall.records.phrases import Phrase
from pitfall.ui.language import tr

OPERATIONS = {
    "capture": (Phrase("Learned"), "accent"),
    "fix": (Phrase("Fix learned"), "good"),
    "save": (Phrase("Saved"), "accent"),
    "update": (Phrase("Updated"), "accent"),
    "edit": (Phrase("Edited"), "accent"),
    "hand-edit": (Phrase("Hand edit"), "warn"),
    "resolve": (Phrase("Resolved"), "good"),
    "mute": (Phrase("Muted"), "muted"),
    "activate": (Phrase("Re-activated"), "accent"),
    "reoffence": (Phrase("Came back"), "bad"),
    "wrong-fix": (Phrase("Wrong fix"), "bad"),
    "merge": (Phrase("Merged"), "accent"),
    "sync": (Phrase("Joined after a sync"), "accent"),
    "make-global": (Phrase("Made global"), "accent"),
    "promote": (Phrase("Promoted"), "good"),
    "demote": (Phrase("Demoted"), "muted"),
    "share": (Phrase("Shared"), "good"),
    "unshare": (Phrase("No longer shared"), "muted"),
    "trust": (Phrase("Trusted"), "good"),
    "distrust": (Phrase("No longer trusted"), "warn"),
    "pull": (Phrase("From the repository"), "accent"),
    "invalidate": (Phrase("Superseded"), "muted"),
    "archive": (Phrase("Archived"), "muted"),
    "retract": (Phrase("Retracted"), "muted"),
    "forget": (Phrase("Forgotten"), "bad"),
    "erase": (Phrase("Erased"), "bad"),
    "conflict": (Phrase("Conflict"), "warn"),
    "conflict-shown": (Phrase("Conflict shown"), "muted"),
    "review": (Phrase("Reviewed"), "good"),
    "put-off": (Phrase("Put off"), "muted"),
    "recipe": (Phrase("Recipe"), "accent"),
    "repair": (Phrase("Repaired"), "good"),
    "correct": (Phrase("Line corrected"), "good"),
    "uncorrect": (Phrase("Line restored"), "muted"),
    "ruling": (Phrase("Ruling"), "good"),
    "duplicate": (Phrase("Duplicate"), "muted"),
    "reject": (Phrase("Refused"), "bad"),
    "import": (Phrase("Imported"), "accent"),
    "mine": (Phrase("Mined"), "accent"),
    "project": (Phrase("Project"), "muted"),
    "config": (Phrase("Settings"), "muted"),
    "undo": (Phrase("Undone"), "warn"),
}


def operation(op: str) -> tuple[str, str]:
    name, tone = OPERATIONS.get(op, (op, "muted"))
    return tr(name), tone
