"""list, search, show and brief."""

from typing import Annotated, Any, Literal

from typer import Argument, Option

from pitfall.cli import lessons, screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Cell, counted, short
from pitfall.memory.gate import Told
from pitfall.memory.gate.fixes import Judged
from pitfall.memory.gate.wording import REASONS
from pitfall.memory.lessons.story import Run, Support
from pitfall.memory.root_causes import root_cause_label
from pitfall.records.lesson import GLOBAL, Kind, Lesson

StatusOption = Annotated[
    Literal["active", "resolved", "muted", "pending", "superseded", "archived", "all"],
    Option(
        metavar="S",
        case_sensitive=False,
        help="active, resolved, muted, pending, superseded, archived or all.",
    ),
]
KindOption = Annotated[Kind | None, Option(case_sensitive=False, help="Only this kind.")]
AllOption = Annotated[bool, Option("--all", help="Every project.")]

_AUTHORS = {
    "team": "a teammate",
    "person": "a person",
    "model": "the model",
    "hook": "Pitfall Memory",
}
_KINDS = ("pitfall", "fact", "note")


def list_(
    run: Invocation,
    status: StatusOption = "active",
    kind: KindOption = None,
    everywhere: AllOption = False,
) -> None:
    """List this project's lessons and the global ones."""
    projects, statuses, kinds = _choices(run, everywhere, status, kind)
    found = run.memory.select(projects, statuses, kinds)
    found.sort(key=lambda x: (x.tally.occurrences, x.tally.last_seen or x.created), reverse=True)
    found.sort(key=lambda x: _KINDS.index(x.kind))
    run.warn_of_skipped_files()
    if run.answered(lessons.rows(run, found)):
        return
    if found:
        lessons.listing(run, found)
    elif total := run.memory.count():
        what = f"{'' if status == 'all' else status} {kind or 'lesson'}s".strip()
        screen.say(f"No {what}{'' if everywhere else f' for {run.project.name}'}.")
        screen.hint(f"The store has {counted(total, 'lesson')}: `pitfall list --all --status all`.")
    else:
        screen.say("Nothing is remembered yet.")
        screen.hint("`pitfall connect` starts the learning; `pitfall mine` reads past sessions.")
    if waiting := len(run.memory.disputes()):
        note = (
            f"\nWaiting for your ruling: {counted(waiting, 'conflict')}. See `pitfall conflicts`."
        )
        screen.say((note, WARY))


def search(
    run: Invocation,
    query: Annotated[list[str], Argument(help="Words, parts of identifiers, or an id.")],
    status: StatusOption = "active",
    kind: KindOption = None,
    everywhere: AllOption = False,
    limit: Annotated[int, Option(min=1, max=10_000, metavar="N", help="The most hits.")] = 20,
) -> None:
    """Search the lessons, best match first."""
    projects, statuses, kinds = _choices(run, everywhere, status, kind)
    found = run.memory.search(" ".join(query), projects, statuses, kinds, limit)
    run.warn_of_skipped_files()
    if run.answered(lessons.rows(run, found)):
        return
    if found:
        lessons.listing(run, found)
    else:
        screen.say("Nothing matches.")
        if projects or statuses:
            screen.hint("`--all --status all` searches every project and status.")


def show(run: Invocation, id: Annotated[str, Argument(help="An id, or its beginning.")]) -> None:
    """Show one lesson, with its fixes and their record."""
    run.warn_of_skipped_files()
    story = run.memory.story(run.memory.lesson(id))
    lesson, told, fixes, episode = story.row.lesson, story.row.told, story.fixes, story.case.episode
    row, tally, example = lessons.as_json(run, story.row), lesson.tally, lesson.example
    is_pitfall = lesson.kind == "pitfall"
    details: dict[str, Any] = {
        "root_cause": told.root_cause if is_pitfall else None,
        "command": example.command if example else None,
        "sessions": tally.sessions,
        "first_seen": tally.first_seen or None,
        "told": (told.line and told.line + told.counts) or None,
        "reason": lessons.why(told),
        "claims": [
            {"form": str(each.claim), "folder": each.claim.folder}
            | {"for": list(map(_run, each.failures)), "against": list(map(_run, each.passes))}
            for each in told.support
        ],
        "episode": [lessons.call_as_json(x, episode) for x in episode.calls] if episode else [],
        "fixes": [
            {"id": fix.id, "text": fix.text, "command": fix.command}
            | {"state": "held" if reason == "held" else fix.state}
            | {"standing": standing, "reason": reason}
            | score._asdict()
            for fix, standing, reason, score, _ in fixes
        ],
    }
    if run.answered(row | details):
        return
    marks = [lesson.status, *["re-offended"] * lesson.reoffended, *["promoted"] * row["promoted"]]
    screen.say((story.row.title, STRONG))
    screen.hint(f"{lesson.kind} in {row['project']}; {', '.join(marks)}; {lesson.id}\n")
    saved = f"by {_AUTHORS[row['author']]}, {screen.local(lesson.created or lesson.updated)}"
    screen.fields(
        [
            ("Symptom", (lesson.symptom, BAD)),
            ("Failed", (example.command if example else "", CODE)),
            *((f"Fix {short(each.fix.id)}", _fix(each, told)) for each in fixes),
            ("Advice" if is_pitfall else "Text", lesson.content or lesson.advice),
            ("Context", lesson.context),
            (
                "Standing",
                f"{told.standing}. {lessons.why(told)}" if is_pitfall or not told.line else "",
            ),
            ("Model is told", (details["told"] or "nothing") if is_pitfall else ""),
            *(("Claim", _claim(support)) for support in told.support),
            ("Cost", lessons.cost(tally.lost_calls, tally.lost_seconds)),
            (
                "Episode",
                lessons.timeline((episode.failure, *episode.calls), episode.cure)
                if episode and episode.calls
                else "",
            ),
            ("Root cause", root_cause_label(told.root_cause) if is_pitfall else ""),
            ("Category", lesson.category),
            ("Seen", _seen(lesson)),
            ("Replaced by", lesson.replaced_by),
            ("Saved", saved + "; edited by hand" * lesson.hand_edited),
            ("File", (row["path"], CODE)),
        ]
    )


def brief(run: Invocation) -> None:
    """Print the briefing that a session would get here."""

    briefing = run.memory.briefing(run.project, run.place)
    run.warn_of_skipped_files()
    if run.answered({"text": briefing.text, "bytes": briefing.size, "lessons": briefing.told}):
        return
    if briefing.text:
        screen.verbatim(briefing.text)
    else:
        screen.warn("A session here would get no briefing.")


def _choices(
    run: Invocation, everywhere: bool, status: str, kind: str | None
) -> tuple[list[str] | None, list[str] | None, list[str] | None]:
    projects = None if everywhere else [run.project.id, GLOBAL]
    return projects, None if status == "all" else [status], [kind] if kind else None


def _fix(judged: Judged, told: Told) -> Cell:
    fix, standing, reason, (worked, failed), hold = judged
    if reason == "held":
        verdict = (f"held until you approve it: it {hold}", WARY)
    elif reason == "wrong":
        verdict = ("marked wrong, and never told", BAD)
    elif standing == "unconfirmed":
        verdict = (f"not told. {REASONS.get(reason, '')}", DIM)
    else:
        record = f"worked {worked} of {counted(worked + failed, 'time')}" if worked + failed else ""
        verdict = (record, GOOD if told.fix and told.fix.id == fix.id else DIM)
    return [*lessons.fix_with_commands(fix), (verdict[0] and f"\n{verdict[0]}", verdict[1])]


def _run(run: Run) -> dict[str, Any]:
    form = " ".join((*run.variables, run.opening, *(x for x in run.marks.split() if x[0] == "-")))
    return {"time": run.time, "session": run.session, "form": form, "folder": run.folder}


def _claim(support: Support) -> Cell:
    claim, failures, passes, *_ = support
    where = "" if claim.folder is None else f" in {claim.folder or 'the root'}"

    def runs(found: list[Run], verb: str) -> str:
        sessions = counted(len({run.session for run in found}), "session")
        return (
            f"{verb} {counted(len(found), 'time')} in {sessions}, last {screen.ago(found[-1].time)}"
        )

    against = runs(passes, "passed") if passes else "it has not passed unaided"
    return [
        (str(claim), CODE),
        f" fails{where}",
        (f"\nfor: {runs(failures, 'failed')}\nagainst: {against}", DIM),
    ]


def _seen(lesson: Lesson) -> str:
    tally = lesson.tally
    if not tally.occurrences:
        return ""
    sessions = f" in {counted(tally.sessions, 'session')}" if tally.sessions else ""
    where = f" ({', '.join(tally.environments)})" if tally.environments else ""
    first, last = screen.ago(tally.first_seen), screen.ago(tally.last_seen)
    when = last if first == last else f"first {first}, last {last}"
    return f"{counted(tally.occurrences, 'time')}{sessions}{where}; {when}"
