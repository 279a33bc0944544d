"""conflicts and adjudicate."""

from typing import Annotated, Any, Literal, cast

from typer import Argument, Option

from pitfall.cli import lessons, screen
from pitfall.cli.invocation import Invocation, text_or_input
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Cell, short
from pitfall.memory.lessons.conflicts import Dispute, Party
from pitfall.records.conflict import Ruling
from pitfall.records.lesson import GLOBAL
from pitfall.records.text import clip

_KINDS = {
    "topic": "two conclusions on one topic",
    "advice": "new advice against advice in force",
    "sync-copy": "two copies, changed apart",
    "risky-fix": "words that wait for your approval",
}
_RULINGS = "A is in force and B is held. A risky fix takes approve or reject."
_OF_A_FIX: dict[str, Ruling] = {"approve": "keep-b", "reject": "keep-a"}
_OUTCOMES = {
    "keep-a": "Kept A.",
    "keep-b": "Kept B.",
    "keep-both": "Kept both.",
    "merge": "Your text is in force.",
    "later": "Left for later.",
}
_OUTCOMES_OF_A_FIX = {
    "keep-a": "Rejected; it is never told.",
    "keep-b": "Approved.",
    "keep-both": "Approved.",
}


def conflicts(run: Invocation) -> None:
    """List what waits for your ruling, in every project."""
    only, names = run.named_project, run.project_names
    waiting = [
        dispute
        for dispute in run.memory.disputes(remember=True)
        if not only or dispute.conflict.project in (only.id, GLOBAL)
    ]
    run.warn_of_skipped_files()
    if run.answered([_row(run, dispute, names) for dispute in waiting]):
        return
    if not waiting:
        screen.say("Nothing waits for a ruling.")
    for number, dispute in enumerate(waiting):
        conflict = dispute.conflict
        where = f"{names.get(conflict.project, conflict.project)}, {screen.ago(conflict.created)}"
        screen.say(("\n" * bool(number) + clip(dispute.b.lesson.headline, 200), STRONG))
        screen.hint(f"{_KINDS[conflict.kind]}; {where}")
        screen.fields(_sides(dispute), indent=2)


def adjudicate(
    run: Invocation,
    id: Annotated[str, Argument(help="A conflict's id, or its beginning.")],
    word: Annotated[
        Literal[Ruling, "approve", "reject"], Argument(metavar="RULING", help=_RULINGS)
    ],
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="For merge: the text; - reads it.")
    ] = None,
) -> None:
    """Rule on a conflict."""
    ruling = _OF_A_FIX.get(word) or cast(Ruling, word)
    if (ruling == "merge") != (text is not None):
        run.fail("merge needs --text, and the other rulings take none")
    conflict = run.memory.conflict(id)
    if word in _OF_A_FIX and conflict.kind != "risky-fix":
        run.fail(f"{word} is for a risky fix; here, choose keep-a or keep-b")
    change = run.memory.adjudicate(conflict.id, ruling, text_or_input(text or ""))
    if not run.answered({"id": conflict.id, "ruling": ruling, "change": change.id}):
        outcomes = _OUTCOMES | (_OUTCOMES_OF_A_FIX if conflict.kind == "risky-fix" else {})
        screen.say((outcomes[ruling], GOOD), (f" `pitfall undo {short(change.id)}` reverts.", DIM))


def _row(run: Invocation, dispute: Dispute, names: dict[str, str]) -> dict[str, Any]:
    def side(party: Party | None) -> dict[str, Any] | None:
        if party is None:
            return None
        held = {"fix": party.fix.text, "risk": dispute.hold} if party.fix else {}
        return lessons.rows(run, [party.lesson])[0] | {"text": party.text} | held

    conflict = dispute.conflict
    return {
        "id": conflict.id,
        "kind": conflict.kind,
        "project": names.get(conflict.project, conflict.project),
        "created": conflict.created,
        "reason": dispute.hold or None,
        "a": side(dispute.a),
        "b": side(dispute.b),
    }


def _sides(dispute: Dispute) -> list[tuple[str, Cell]]:
    def said(party: Party) -> Cell:
        lesson = party.lesson
        author = "team" if lesson.from_team else "person" if lesson.personal else lesson.author
        return [party.text, (f"  ({author}, {screen.ago(lesson.created or lesson.updated)})", DIM)]

    command = f"pitfall adjudicate {short(dispute.conflict.id)}"
    if dispute.hold:
        fix = dispute.b.fix
        return [
            ("Symptom", (dispute.b.lesson.symptom, BAD)),
            ("Fix", lessons.fix_with_commands(fix)) if fix else ("Text", said(dispute.b)),
            ("Held", (f"It {dispute.hold}.", WARY)),
            ("Approve", (f"{command} approve", CODE)),
            ("Reject", (f"{command} reject", CODE)),
        ]
    return [
        ("A, in force", said(dispute.a) if dispute.a else ("It is gone.", DIM)),
        ("B, held", said(dispute.b)),
        ("Rule", [(f"{command} keep-b", CODE), ("\nor keep-a, keep-both, merge --text TEXT", DIM)]),
    ]
