"""review."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from pitfall import front
from pitfall.cli import lessons, screen
from pitfall.cli.invocation import Invocation, text_or_input
from pitfall.cli.read import why
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Span, counted, short
from pitfall.front import Call, Case, Episode, Listed, Ruling, Store
from pitfall.records.change import PERSON, Change
from pitfall.records.errors import NotFound, Refused, Stale
from pitfall.records.lesson import GLOBAL
from pitfall.records.text import clip

_KEYS: dict[str, Ruling] = {
    "y": "right", "g": "use-guess", "u": "use-call", "w": "write", "x": "wrong-fix",
    "n": "not-a-pitfall",
}  # fmt: skip
_PROMPT = (
    "y looks right · g use the guess · 1-9 use that call · w write it · x wrong fix"
    " · n not a pitfall · s skip · z undo · q quit"
)
_OUTCOMES = {
    "right": "Confirmed {}.",
    "use-guess": "Made the guess the fix of {}.",
    "use-call": "Made the call the fix of {}.",
    "write": "Wrote the advice of {}.",
    "wrong-fix": "Rejected the fix of {}.",
    "not-a-pitfall": "Muted {}.",
}
_MAX_CHARACTERS = 160


def review(
    run: Invocation,
    ruling: Annotated[
        Ruling | None, Argument(metavar="[RULING]", help=f"One of {', '.join(_OUTCOMES)}.")
    ] = None,
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="The lessons.")] = None,
    call: Annotated[
        int | None, Option(min=1, metavar="N", help="For use-call: the call's number.")
    ] = None,
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="For write: the advice; - reads it.")
    ] = None,
) -> None:
    """Go through the lessons that wait for your look, or rule on some."""
    if (ruling == "write") != (text is not None):
        run.fail("write needs --text, and nothing else takes it")
    if ruling and not ids:
        run.fail(f"{ruling} needs a lesson's id")
    if call and (ruling != "use-call" or len(ids or ()) != 1):
        run.fail("--call goes with use-call and one lesson")
    if ruling:
        return _rule_on(run, ruling, ids or [], call, text_or_input(text or ""))
    store, only = run.store, run.named_project
    waiting = [x for x in front.review_queue(store) if not only or x.project in (only.id, GLOBAL)]
    run.warn_of_skipped_files()
    if run.wants_json:
        run.answered([_row(store, row) for row in waiting])
    elif not waiting:
        screen.say("Nothing to review.")
    elif run.is_interactive:
        _go_through(store, waiting)
    else:
        for number, row in enumerate(waiting, 1):
            _show(store, row, f"{number} of {len(waiting)}")
        screen.hint(f"\nRule with `pitfall review {'|'.join(_OUTCOMES)} ID`.")
    return None


def _rule_on(
    run: Invocation, ruling: Ruling, ids: list[str], number: int | None, text: str
) -> None:
    found = run.lessons(ids)
    call = _numbered(front.case_of(front.Gate(run.store), found[0]), number) if number else None
    change, ruled = front.review(run.store, found, ruling, PERSON, text=text, call=call)
    skipped = [lesson.id for lesson in found if lesson.id not in ruled]
    for lesson in (x for x in found if ruling == "wrong-fix" and x.id in ruled):
        from pitfall.cli.team import offer_to_take_out

        offer_to_take_out(run, lesson)
    if run.answered({"ruling": ruling, "ids": ruled, "skipped": skipped, "change": change.id}):
        return
    outcome = _OUTCOMES[ruling].format(counted(len(ruled), "lesson"))
    screen.say((outcome, GOOD), (f" `pitfall undo {short(change.id)}` reverts.", DIM))
    if skipped:
        screen.say((f"Left, to be ruled on one by one: {' '.join(map(short, skipped))}", WARY))


def _numbered(case: Case, number: int) -> Call:
    if call := case.episode and case.episode.numbered(number):
        return call
    raise NotFound(f"No call has the number {number}. `pitfall review` shows the numbers.")


def _go_through(store: Store, waiting: list[Listed]) -> None:
    done: list[tuple[int, Change]] = []
    at = 0
    while at < len(waiting):
        case = _show(store, waiting[at], f"{at + 1} of {len(waiting)}")
        screen.hint(_PROMPT)
        try:
            while (key := typer.getchar().lower()) not in (*_KEYS, *"123456789szq", ""):
                pass
            if key in ("q", ""):
                break
            if key == "z" and done:
                front.undo(store, done[-1][1].id, PERSON)
                at = done.pop()[0]
            elif key == "s":
                at += 1
            elif key != "z" and (change := _take(store, case, key)):
                done.append((at, change))
                at += 1
        except (Refused, NotFound, Stale) as error:
            screen.say((str(error), BAD))
        except EOFError:
            break
    screen.say((f"\nReviewed {len(done)} of {len(waiting)}.", GOOD))


def _take(store: Store, case: Case, key: str) -> Change | None:
    """None if the person thought better of it."""
    ruling, text = _KEYS.get(key, "use-call"), ""
    if ruling == "write":
        text = typer.prompt("What should the model do", default="", show_default=False)
        if not text.strip():
            return None
        screen.fields(
            [("Told", front.Gate(store).tell(front.written(case.lesson, text)).line)], indent=2
        )
        if not typer.confirm("Save it?", default=True):
            return None
    call = _numbered(case, int(key)) if key.isdigit() else None
    change = front.review(store, [case.lesson], ruling, PERSON, text=text, call=call).change
    screen.say((_OUTCOMES[ruling].format(short(case.lesson.id)), GOOD))
    return change


def _show(store: Store, row: Listed, place: str) -> Case:
    case, reason = (
        front.case_of(front.Gate(store), store.lessons.get(row.id)),
        front.reason_for(row),
    )
    lesson, episode = case.lesson, case.episode
    failed, worked = front.pair_of(lesson, case.fix, episode)
    project = front.project_names(store).get(row.project, row.project)
    screen.say(("\n" + clip(lesson.headline, 200), STRONG))
    screen.hint(f"{place}; {short(row.id)}, {project}, {counted(row.occurrences, 'hit')}")
    screen.fields(
        [
            ("Why", f"{reason.text if reason else ''} {why(case.told)}"),
            ("Told", case.told.line or ("nothing", DIM)),
            ("With the guess" if case.told.line else "If right", case.if_guessed),
            ("Risk", (case.risk and f"It {case.risk}.", WARY)),
            ("Failed", (failed, CODE)),
            ("Symptom", (episode.failure.output if episode else lesson.symptom, BAD)),
            ("Worked", (worked, CODE)),
            ("Then", _timeline(episode) if episode else ""),
        ],
        indent=2,
    )
    return case


def _timeline(episode: Episode) -> list[Span]:
    spans: list[Span] = []
    for call in episode.calls:
        mark = "✗" if call.failed else str(call.number or "·")
        style = BAD if call.failed else GOOD if call in episode.cure else DIM
        command = call.gist if call.is_shell else f"{call.tool} {call.gist}"
        spans += [("\n" * bool(spans) + f"{mark} ", style), (clip(command, _MAX_CHARACTERS), CODE)]
        spans.append((f"  It {call.risk}." if call.number and call.risk else "", WARY))
    return spans


def _row(store: Store, row: Listed) -> dict[str, Any]:
    case, reason = (
        front.case_of(front.Gate(store), store.lessons.get(row.id)),
        front.reason_for(row),
    )
    episode = case.episode
    failed, worked = front.pair_of(case.lesson, case.fix, episode)
    fields = ("tool", "command", "output", "folder", "failed")
    return lessons.rows(store, [case.lesson])[0] | {
        "reason": reason and reason.key,
        "why": why(case.told),
        "told": case.told.line or None,
        "told_if_guessed": case.if_guessed or None,
        "told_if_right": case.if_right or None,
        "risk": case.risk or None,
        "failed": failed or None,
        "worked": worked or None,
        "episode": [
            {name: getattr(call, name) for name in fields}
            | {"in_fix": call in episode.cure, "number": call.number or None}
            for call in (episode.failure, *episode.calls)
        ]
        if episode
        else [],
    }
