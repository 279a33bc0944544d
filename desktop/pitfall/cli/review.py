"""The command `review`: the lessons that need a person, and rulings on them."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from pitfall.cli import lessons, screen
from pitfall.cli.invocation import Invocation, text_or_input
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, counted, short
from pitfall.cli.team import offer_to_update
from pitfall.memory.lessons.episode import KeptCall, pair_of
from pitfall.memory.lessons.lesson_list import Row
from pitfall.memory.lessons.review import Case, ReviewRuling
from pitfall.memory.lessons.review_queue import WHY_IT_WAITS, Reason
from pitfall.records.change import Change
from pitfall.records.errors import NotFound, Refused, Stale
from pitfall.records.text import clip

_KEYS: dict[str, ReviewRuling] = {
    "y": "right", "g": "use-guess", "u": "use-call", "w": "write", "x": "wrong-fix",
    "n": "not-a-pitfall", "l": "not-now",
}  # fmt: skip
_PROMPT = (
    "y looks right · g use the guess · 1-9 use that call · w write it · x wrong fix"
    " · n not a pitfall · l not now · s skip · z undo · q quit"
)
_OUTCOMES = {
    "right": "Confirmed {}.",
    "use-guess": "Made the guess the fix of {}.",
    "use-call": "Made the call the fix of {}.",
    "write": "Wrote the advice of {}.",
    "wrong-fix": "Rejected the fix of {}.",
    "not-a-pitfall": "Muted {}.",
    "not-now": "Put off {} until it recurs.",
}


def review(
    run: Invocation,
    ruling: Annotated[
        ReviewRuling | None, Argument(metavar="[RULING]", help=f"One of {', '.join(_OUTCOMES)}.")
    ] = None,
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="The lessons.")] = None,
    call: Annotated[
        int | None, Option(min=1, metavar="N", help="For use-call: the call's number.")
    ] = None,
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="For write: the advice; - reads it.")
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Also the pitfalls that need nobody and were never ruled on.")
    ] = False,
) -> None:
    """Go through the lessons that need you, or rule on some."""
    if (ruling == "write") != (text is not None):
        run.fail("write needs --text, and nothing else takes it")
    if ruling and not ids:
        run.fail(f"{ruling} needs a lesson's id")
    if call and (ruling != "use-call" or len(ids or ()) != 1):
        run.fail("--call goes with use-call and one lesson")
    if ruling:
        return _rule_on(run, ruling, ids or [], call, text_or_input(text or ""))
    only = run.named_project
    waiting = run.memory.cases_to_review(only and only.id, everything)
    run.warn_of_skipped_files()
    if run.wants_json:
        run.answered([_as_json(run, *each) for each in waiting])
    elif not waiting:
        screen.say("Nothing to review.")
    elif run.is_interactive:
        _go_through(run, [(reason, row.lesson.id) for reason, row, _ in waiting])
    else:
        for number, each in enumerate(waiting, 1):
            _show(run, *each, f"{number} of {len(waiting)}")
        screen.hint(f"\nRule with `pitfall review {'|'.join(_OUTCOMES)} ID`.")
    return None


def _rule_on(
    run: Invocation, ruling: ReviewRuling, ids: list[str], number: int | None, text: str
) -> None:
    found = run.lessons(ids)
    call = _numbered(run.memory.story(found[0]).case, number) if number else None
    change, ruled = run.memory.review(found, ruling, text=text, call=call)
    skipped = [lesson.id for lesson in found if lesson.id not in ruled]
    if not run.answered({"ruling": ruling, "ids": ruled, "skipped": skipped, "change": change.id}):
        outcome = _OUTCOMES[ruling].format(counted(len(ruled), "lesson"))
        screen.say((outcome, GOOD), (f" `pitfall undo {short(change.id)}` reverts.", DIM))
        if skipped:
            screen.say((f"Left, to be ruled on one by one: {' '.join(map(short, skipped))}", WARY))
    offer_to_update(run, ruled)


def _numbered(case: Case, number: int) -> KeptCall:
    if call := case.episode and case.episode.numbered(number):
        return call
    raise NotFound(f"No call has the number {number}. `pitfall review` shows the numbers.")


def _go_through(run: Invocation, waiting: list[tuple[Reason, str]]) -> None:
    done: list[tuple[int, Change]] = []
    at = 0
    while at < len(waiting):
        reason, lesson_id = waiting[at]
        story = run.memory.story(run.memory.lesson(lesson_id))  # as it is now, after any undo
        _show(run, reason, story.row, story.case, f"{at + 1} of {len(waiting)}")
        screen.hint(_PROMPT)
        try:
            while (key := typer.getchar().lower()) not in (*_KEYS, *"123456789szq", ""):
                pass
            if key in ("q", ""):
                break
            if key == "z" and done:
                run.memory.undo(done[-1][1].id)
                at = done.pop()[0]
            elif key == "s":
                at += 1
            elif key != "z" and (change := _take(run, story.case, key)):
                done.append((at, change))
                at += 1
        except (Refused, NotFound, Stale) as error:
            screen.say((str(error), BAD))
        except EOFError:
            break
    screen.say((f"\nReviewed {len(done)} of {len(waiting)}.", GOOD))


def _take(run: Invocation, case: Case, key: str) -> Change | None:
    """Makes the ruling that a key stands for. None if the person thought better of it."""
    ruling, text = _KEYS.get(key, "use-call"), ""
    if ruling == "write":
        text = typer.prompt("What should the model do", default="", show_default=False)
        if not text.strip():
            return None
        screen.fields([("Told", run.memory.line_with(case.lesson, text))], indent=2)
        if not typer.confirm("Save it?", default=True):
            return None
    call = _numbered(case, int(key)) if key.isdigit() else None
    change = run.memory.review([case.lesson], ruling, text=text, call=call).change
    screen.say((_OUTCOMES[ruling].format(short(case.lesson.id)), GOOD))
    offer_to_update(run, [case.lesson.id])
    return change


def _show(run: Invocation, reason: Reason, row: Row, case: Case, place: str) -> None:
    lesson, tally, episode = case.lesson, case.lesson.tally, case.episode
    project = run.project_names.get(lesson.project, lesson.project)
    hits = f"{counted(tally.occurrences, 'hit')} in {counted(tally.sessions, 'session')}"
    screen.say(("\n" + clip(row.title, 200), STRONG))
    screen.hint(f"{place}; {short(lesson.id)}, {project}, {hits}")
    screen.fields(
        [
            ("Why", f"{WHY_IT_WAITS[reason]} {lessons.why(case.told)}"),
            ("Told", case.told.line or ("nothing", DIM)),
            ("With the guess" if case.told.line else "If right", case.if_guessed),
            ("Risk", (case.risk and f"It {case.risk}.", WARY)),
            ("When", screen.local(episode.failure.time) if episode else ""),
            ("Failed", (episode.failure.text if episode else "", CODE)),
            ("Symptom", (episode.failure.output if episode else lesson.symptom, BAD)),
            ("Then", lessons.timeline(episode.calls, episode.cure) if episode else ""),
        ],
        indent=2,
    )


def _as_json(run: Invocation, reason: Reason, row: Row, case: Case) -> dict[str, Any]:
    episode = case.episode
    failed, worked = pair_of(case.lesson, case.fix, episode)
    calls = (
        [lessons.call_as_json(x, episode) for x in (episode.failure, *episode.calls)]
        if episode
        else []
    )
    return lessons.as_json(run, row) | {
        "reason": reason,
        "why": lessons.why(case.told),
        "told": case.told.line or None,
        "told_if_guessed": case.if_guessed or None,
        "told_if_right": case.if_right or None,
        "risk": case.risk or None,
        "failed": failed or None,
        "worked": worked or None,
        "episode": calls,
    }
