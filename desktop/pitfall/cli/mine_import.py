"""mine and import: long work, with a progress bar, that Ctrl+C stops without losing anything."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event
from typing import Annotated

import typer
from typer import Argument, Option

from pitfall.cli import lessons, screen
from pitfall.cli.invocation import Invocation, harness_named
from pitfall.cli.screen import DIM, GOOD, WARY, counted
from pitfall.memory.exchange.importing import ImportReport
from pitfall.memory.exchange.mining import MiningReport
from pitfall.records.errors import Refused
from pitfall.records.text import clip

_MAX_SHOWN = 10
_INTERRUPTED = 130


def mine(
    run: Invocation,
    harness: Annotated[
        list[str] | None, Argument(metavar="[HARNESS]...", help="Only these harnesses' logs.")
    ] = None,
) -> None:
    """Learn from the past sessions on disk, of every project."""

    with _interruptible() as cancelled, screen.progress("Reading past sessions") as progress:
        report = run.memory.mine(
            project=run.named_project,
            current=run.project,
            harnesses=[harness_named(run, name) for name in harness or ()],
            progress=progress,
            cancelled=cancelled,
        )
    if not run.answered(report._asdict() | {"harnesses": dict(report.harnesses)}):
        _show_mined(run, report)
    _end(run, report.batch, report.cancelled)


def import_(
    run: Invocation,
    path: Annotated[str, Argument(help="A DSH home, an older plugin's store, or a JSON export.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would come over.")] = False,
) -> None:
    """Read an older plugin's store, or an export.

    What does not say where it belongs goes to --project.
    """

    with _interruptible() as cancelled, screen.progress("Importing") as progress:
        report = run.memory.import_from(
            path,
            project=run.named_project,
            dry_run=dry_run,
            progress=progress,
            cancelled=cancelled,
        )
    if not run.answered(report.as_json()):
        _show_imported(report)
    _end(run, report.batch, report.cancelled)
    if report.skipped and not (report.added or report.known):
        raise Refused("Everything was skipped, for the reasons listed.")


@contextmanager
def _interruptible() -> Iterator[Callable[[], bool]]:
    """The first Ctrl+C asks the work to stop; a second one interrupts it."""
    asked = Event()

    def ask(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, ask)
    try:
        yield asked.is_set
    finally:
        signal.signal(signal.SIGINT, before)


def _end(run: Invocation, batch: str, cancelled: bool) -> None:
    if batch and not run.wants_json:
        screen.hint(f"\n`pitfall undo {batch}` takes all of this back.")
    if cancelled:
        screen.warn("Stopped early. What was done is kept; run it again for the rest.")
        raise typer.Exit(_INTERRUPTED)


def _show_mined(run: Invocation, report: MiningReport) -> None:
    if not report.sessions:
        screen.say("No new session to read." if report.unchanged else "No past session was found.")
    else:
        where = ", ".join(f"{name} {count:,}" for name, count in report.harnesses)
        screen.say((f"Read {counted(report.sessions, 'session')}", GOOD), f" ({where}).")
        screen.fields(
            [
                ("Tool calls", f"{report.calls:,}"),
                ("New failures", f"{report.failures:,}"),
                ("Pitfalls", f"{report.pitfalls:,}, of which {report.fixes:,} with a fix"),
                ("Repeats", f"{report.repeats:,} of a pitfall that an earlier session had met"),
                ("Notes", f"{report.notes:,}"),
                (
                    "Skipped",
                    counted(report.skipped_rows, "unknown or torn row") * bool(report.skipped_rows),
                ),
            ],
            indent=2,
        )
    if report.lessons:
        screen.title("Most frequent")
        frequent = run.memory.lessons(report.lessons[:_MAX_SHOWN])
        lessons.listing(run, frequent, indent=2)
        screen.title(f"The next session in {report.project} is told")
        screen.say(report.briefing, indent=2)
    if report.pitfalls > report.fixes:
        screen.hint(
            f"\nNo fix is proven for {report.pitfalls - report.fixes:,}. Tell your agent"
            ' "Review my pitfalls", and it writes or drops each; or do it with `pitfall review`.'
        )
    _some("Not read", [[problem] for problem in report.problems])


def _show_imported(report: ImportReport) -> None:
    screen.table([(kind, DIM), path] for kind, path in report.sources)
    verb = "Would import" if report.dry_run else "Imported"
    known = f"; {report.known:,} already here" if report.known else ""
    screen.say((f"\n{verb} {counted(len(report.added), 'lesson')}", GOOD), f"{known}.")
    added = [
        [
            clip(report.projects.get(x.project, x.project), 20),
            x.kind,
            x.status,
            clip(x.headline, 80),
        ]
        for x in report.added
    ]
    if report.dry_run:
        screen.table(added, indent=2)
    else:
        _some("", added)
    if report.homeless:
        names = ", ".join(clip(name, 40) for name in sorted(report.homeless))
        screen.say((f"\nNo folder here belongs to {names}, so no session is told these.", WARY))
        screen.hint(
            "Import again with `--project DIR` to move the lessons there. For one of several,"
            " run `pitfall project link NAME` in its folder."
        )
    if report.conflicts:
        waiting = counted(report.conflicts, "conflict")
        screen.say((f"\nFor your ruling: {waiting}. See `pitfall conflicts`.", WARY))
    if report.skipped:
        screen.title("Skipped")
        screen.table([[[where, (f"\n  {why}", DIM)]] for where, why in report.skipped], indent=2)


def _some(heading: str, rows: Sequence[Sequence[str]]) -> None:
    if rows and heading:
        screen.title(heading)
    screen.table(rows[:_MAX_SHOWN], indent=2)
    if left_out := len(rows[_MAX_SHOWN:]):
        screen.hint(f"  and {left_out:,} more")
