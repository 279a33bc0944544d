"""The commands that change lessons. Each reports the lessons as they are afterwards."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from pitfall.cli import lessons, screen
from pitfall.cli.invocation import Ids, Invocation, Yes, text_or_input
from pitfall.cli.screen import GOOD, WARY, counted, short
from pitfall.cli.team import offer_to_update
from pitfall.memory.lessons.save import Mode
from pitfall.records.errors import NotFound
from pitfall.records.lesson import GLOBAL, Kind, Lesson, Status

Id = Annotated[str, Argument(help="A lesson's id, or its beginning.")]
Reason = Annotated[str, Option(metavar="TEXT", help="Why, for the audit log.", show_default=False)]
Global = Annotated[bool, Option("--global", help="For every project.")]
Topic = Annotated[str | None, Option(metavar="TEXT", help="A fact's topic, like indent-style.")]
Title = Annotated[str | None, Option(metavar="TEXT", help="A pitfall's title.")]
Symptom = Annotated[str | None, Option(metavar="TEXT", help="How a pitfall shows itself.")]

_SAVED = {"created": "Saved", "updated": "Updated", "deduped": "Already known"}


def save(
    run: Invocation,
    text: Annotated[str, Argument(help="The note, the fact, or a pitfall's advice; - reads it.")],
    topic: Topic = None,
    title: Title = None,
    symptom: Symptom = None,
    summary: Annotated[bool, Option("--summary", help="As the project's summary.")] = False,
    mode: Annotated[Mode, Option(help="If the topic exists: ask, replace or add.")] = "new",
    everywhere: Global = False,
    reason: Reason = "",
) -> None:
    """Save a note; with --topic a fact; with --title a pitfall."""
    is_pitfall = bool(title or symptom)
    if bool(topic) + is_pitfall + summary > 1:
        run.fail("Choose one of --topic (a fact), --title (a pitfall) and --summary")
    kind: Kind = "pitfall" if is_pitfall else "fact" if topic else "note"
    lesson = Lesson(
        kind=kind,
        source="summary" if summary else "save",
        content=text_or_input(text),
        topic=topic or "",
        title=title or symptom or "",
        symptom=symptom or "",
        severity=3 if is_pitfall else 2,
        importance=run.memory.settings["defaultImportance"],
        project=GLOBAL if everywhere else run.memory.register(run.project).id,
    )
    action, saved, conflict = run.memory.save(lesson, mode, reason)
    outcome = {"action": action, "conflict": conflict and conflict.id}
    if run.answered(lessons.rows(run, [saved])[0] | outcome):
        return
    if conflict:
        screen.say(("Held: ", WARY), f"{saved.headline} already says something else.")
        screen.hint(
            f"`pitfall conflicts` shows both; `pitfall adjudicate {short(conflict.id)} keep-b`"
            " puts yours in force."
        )
    else:
        status = "" if saved.status == "active" else f", but {saved.status}"
        screen.say((f"{_SAVED[action]}{status}: ", GOOD), *lessons.named(saved))


def edit(
    run: Invocation,
    id: Id,
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="The new text or advice; - reads it.")
    ] = None,
    topic: Topic = None,
    title: Title = None,
    symptom: Symptom = None,
    importance: Annotated[float | None, Option(min=0, max=1, help="Weighs in search.")] = None,
    everywhere: Global = False,
    reason: Reason = "",
) -> None:
    """Change a lesson, or make it global."""
    lesson = run.memory.lesson(id)
    given: dict[str, Any] = {"topic": topic, "title": title, "symptom": symptom}
    given |= {"importance": importance, "content": text and text_or_input(text).strip()}
    fields = {name: value for name, value in given.items() if value is not None}
    if not fields and not everywhere:
        run.fail(f"Say what to change, or edit the file {lessons.path_of(run, lesson)}")
    if fields:
        run.memory.edit(lesson, reason, **fields)
    if everywhere:
        run.memory.make_global([run.memory.lesson(lesson.id)])
    _report(run, "Edited" if fields else "Made global", lesson)


def resolve(run: Invocation, ids: Ids, reason: Reason = "") -> None:
    """Mark lessons as resolved. One that comes back is active again."""
    _set_status(run, ids, "resolved", reason)


def mute(run: Invocation, ids: Ids, reason: Reason = "") -> None:
    """Stop telling lessons, even if they come back."""
    _set_status(run, ids, "muted", reason)


def activate(run: Invocation, ids: Ids, reason: Reason = "") -> None:
    """Tell lessons again."""
    _set_status(run, ids, "active", reason)


def wrong_fix(
    run: Invocation,
    id: Id,
    fix: Annotated[str | None, Argument(help="The fix's id, if not the one being told.")] = None,
    reason: Reason = "",
) -> None:
    """Mark a fix as wrong: it is never told or learned again."""
    lesson = run.memory.lesson(id)
    told = run.memory.rows([lesson])[0].told.fix
    if not (fix_id := fix or (told and told.id)):
        raise NotFound(
            f"No fix of {short(lesson.id)} is being told. `pitfall show` lists them all."
        )
    run.memory.mark_fix_wrong(lesson, fix_id, reason)
    _report(run, "Marked the fix as wrong; the symptom stays", lesson)


def merge(
    run: Invocation,
    keep: Annotated[str, Argument(help="The lesson that stays.")],
    others: Annotated[list[str], Argument(help="Its duplicates.")],
) -> None:
    """Merge duplicates into one lesson, with their counts and fixes."""
    survivor, *merged = map(run.memory.lesson, [keep, *others])
    run.memory.merge(survivor, merged)
    _report(run, "Merged into", survivor)


def forget(run: Invocation, ids: Ids, yes: Yes = False) -> None:
    """Erase lessons everywhere in the store. This cannot be undone."""
    doomed = list({x.id: x for x in (run.memory.to_forget(key) for key in ids)}.values())
    if run.is_interactive and not yes:
        lessons.listing(run, doomed)
        typer.confirm("\nErase for good?", abort=True)
    run.memory.forget(doomed)
    if not run.answered({"forgotten": [lesson.id for lesson in doomed]}):
        screen.say((f"Forgot {counted(len(doomed), 'lesson')}.", GOOD))


def _set_status(run: Invocation, ids: list[str], status: Status, reason: str) -> None:
    before = run.lessons(ids)
    run.memory.set_status(before, status, reason)
    after = run.memory.lessons(lesson.id for lesson in before)
    if not run.answered(lessons.rows(run, after)):
        for old, new in zip(before, after, strict=True):
            state = "Already" if old.version == new.version else "Now"
            screen.say((f"{state} {status}: ", GOOD), *lessons.named(new))
    offer_to_update(run, [lesson.id for lesson in after])


def _report(run: Invocation, done: str, lesson: Lesson) -> None:
    lesson = run.memory.lesson(lesson.id)
    if not run.answered(lessons.rows(run, [lesson])[0]):
        screen.say((f"{done}: ", GOOD), *lessons.named(lesson))
    offer_to_update(run, [lesson.id])
