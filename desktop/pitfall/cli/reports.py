"""summary, usage and export."""

import os
import sys
from collections.abc import Mapping
from typing import Annotated

from typer import Argument, Option

from pitfall.cli import lessons, repairs, screen
from pitfall.cli.invocation import Invocation, plain
from pitfall.cli.screen import BAD, DIM, GOOD, STRONG, WARY, Cell, bar, counted, short
from pitfall.memory.exchange.exporting import write_anywhere
from pitfall.memory.periods import Period
from pitfall.memory.reports.costs import Cost
from pitfall.memory.reports.summaries import Comparison, Line, Summary
from pitfall.memory.reports.summary_text import markdown
from pitfall.memory.reports.usage import Scope, Usage, Week, estimated_tokens
from pitfall.memory.root_causes import root_cause_label
from pitfall.records.errors import NotFound
from pitfall.records.text import clip
from pitfall.store.disk.settings import language

_MAX_LINES = 20
_MAX_DAYS = 14
_MAX_EFFECTS = 10
_NEARLY_FULL = 0.9
_ONE_AGO = {("day", "yesterday"), ("day", "last"), ("week", "last")}


def summary(
    run: Invocation,
    period: Annotated[Period, Argument()] = "day",
    which: Annotated[
        str | None,
        Argument(help="A session's id, 2026-01-31, yesterday, 2026-W05 or last; else the latest."),
    ] = None,
    ago: Annotated[
        int | None, Option(min=0, max=2000, metavar="N", help="That many periods back.")
    ] = None,
) -> None:
    """Summarise a session, a day or a week, in every project."""
    only = run.named_project
    project = only.id if only else None
    if which and ago is not None:
        run.fail("name a period or give --ago, not both")
    if (period, which) in _ONE_AGO:
        ago = 1
    if period == "session" and which:
        begun = [x.key for x in run.memory.summaries(period) if x.key.startswith(which)]
        which = begun[0] if len(begun) == 1 else which
    summed, before = run.memory.summary(period, which if ago is None else ago, project)
    if period == "session" and not summed.since:
        raise NotFound(f"No session has the id {summed.key!r}. Leave it out for the latest.")
    rows = lessons.rows(run, [line.lesson for line in summed.lines])
    figures = ("period", "key", "failures", "sessions", "new", "repeats", "reoffended")
    data = {name: getattr(summed, name) for name in figures} | {
        "days": dict(summed.days),
        "root_causes": dict(summed.root_causes),
        "lessons": [
            row
            | {"times": line.times, "new": line.is_new, "reoffended": line.reoffended}
            | {"in_period": {"lost_calls": line.lost_calls, "lost_seconds": line.lost_seconds}}
            for row, line in zip(rows, summed.lines, strict=True)
        ],
        "lost_calls": summed.lost_calls,
        "lost_seconds": summed.lost_seconds,
        "project_costs": summed.project_costs,
        "repairs": list(map(repairs.row, summed.repairs)),
        "watches": list(map(repairs.watch_row, summed.watches)),
        "promotable": [lesson.id for lesson in summed.promotable],
        "week_before": plain(before),
        "text": markdown(summed, language(run.memory.settings)),
    }
    if not run.answered(data):
        _show_summary(summed, before, f" in {only.name}" if only else "")


def usage(
    run: Invocation,
    days: Annotated[int, Option(min=1, max=3650, metavar="N", help="How far back.")] = 30,
) -> None:
    """Show what repeats and briefings cost, and what is stored."""
    only = run.named_project
    used = run.memory.usage(only.id if only else None, days)
    effects = [
        {"id": x.id, "title": x.headline, "briefed": briefed, "hit_anyway": hit}
        for x, briefed, hit in used.effects
    ]
    totals = ("tokens", "tokens_by_kind", "lost_calls", "lost_seconds")
    added = {"effects": effects} | {name: getattr(used, name) for name in totals}
    if not run.answered(plain(used._replace(effects=[])) | added):
        _show_effect(used, days)
        _show_storage(used)


def export(
    run: Invocation,
    file: Annotated[
        str | None, Argument(help="Where to write; JSON if it ends in .json. Else to the output.")
    ] = None,
) -> None:
    """Write every project's lessons as Markdown or JSON."""
    only = [run.project.id] if run.named_project else None
    is_json = run.wants_json or (file or "").lower().endswith(".json")
    text = run.memory.export(only, is_json)
    run.warn_of_skipped_files()
    if file and file != "-":
        path = os.path.abspath(os.path.expanduser(file))
        write_anywhere(path, text.encode())
        if not run.answered({"path": path}):
            screen.say(("Wrote ", GOOD), f"{file} ({_size(len(text.encode()))}).")
    elif sys.stdout.isatty():
        screen.verbatim(text.rstrip())
    else:
        sys.stdout.buffer.write(text.encode())  # a document: UTF-8, whatever the console speaks


def _show_summary(summed: Summary, before: Comparison | None, where: str) -> None:
    screen.say((f"{summed.period.capitalize()} {summed.key}{where}", STRONG))
    sessions = "" if summed.period == "session" else f" in {counted(summed.sessions, 'session')}"
    screen.say(_counts(summed, sessions) if summed.failures else "No failure was recorded.")
    if before:
        when = "By this time the week before" if before.partial else "The week before"
        screen.hint(f"{when}, {_counts(before) if before.failures else 'no failure was recorded.'}")
    if summed.repairs:
        screen.title("To fix for good")
        repairs.listing(summed.repairs, {x.id: x.name for x in summed.project_costs})
    repairs.watch_listing(summed.watches)
    if summed.period == "week" and summed.failures:
        _chart("Failures by day", dict(summed.days))
    _chart("Root causes", {root_cause_label(key, "en"): n for key, n in summed.root_causes})
    if summed.lines:
        screen.title("Pitfalls")
        screen.table(map(_summary_line, summed.lines[:_MAX_LINES]), indent=2)
    if left_out := len(summed.lines[_MAX_LINES:]):
        screen.hint(f"  and {left_out} more")
    if summed.period == "week" and summed.promotable:
        screen.title("Rules worth promoting, with `pitfall promote ID`")
        rules: list[list[Cell]]
        rules = [[(short(x.id), DIM), x.line + x.counts] for x in summed.promotable]
        screen.table(rules, indent=2)


def _counts(summed: Summary | Comparison, sessions: str = "") -> str:
    return (
        f"{counted(summed.failures, 'failure')}{sessions}: {counted(summed.new, 'new pitfall')},"
        f" {counted(summed.repeats, 'repeat')}, {summed.reoffended} re-offended."
    )


def _summary_line(line: Line) -> list[Cell]:
    mark = ("re-offended", BAD) if line.reoffended else ("new", GOOD) if line.is_new else "known"
    cost, title = lessons.cost(line.lost_calls, line.lost_seconds), line.lesson.headline
    return [(short(line.lesson.id), DIM), f"{line.times:>3}", mark, cost, clip(title, 200)]


def _chart(name: str, counts: Mapping[str, int]) -> None:
    if counts:
        screen.title(name)
        most = max(counts.values())
        screen.table([[key, f"{n:>3}", bar(n, most)] for key, n in counts.items()], indent=2)


def _show_effect(used: Usage, days: int) -> None:
    screen.say((f"The last {counted(days, 'day')}", STRONG))
    active = [day for day in used.days if day.failures][-_MAX_DAYS:]
    if active:
        most = max(day.repeats for day in active)
        screen.table(
            (
                [day, f"{failures:>8}", f"{new:>12}", [f"{repeats:>7} ", bar(repeats, most)]]
                for day, failures, new, repeats in active
            ),
            ("DAY", "FAILURES", "NEW PITFALLS", "REPEATS"),
            indent=2,
        )
    else:
        screen.say("No failure was recorded.", indent=2)
    if active:
        _show_costs(used)
    _show_outcomes(used)
    if stubborn := [effect for effect in used.effects if effect.hit_anyway]:
        screen.title("Sessions that were briefed, and those that hit the pitfall anyway")
        screen.table(
            (
                [(short(x.id), DIM), f"{told:>7}", (f"{hit:>3}", WARY), x.headline]
                for x, told, hit in stubborn[:_MAX_EFFECTS]
            ),
            ("ID", "BRIEFED", "HIT", "PITFALL"),
            indent=2,
        )


def _show_costs(used: Usage) -> None:
    def lost(cost: Week | Cost) -> str:
        return lessons.cost(cost.lost_calls, cost.lost_seconds)

    screen.title("Lost to pitfalls")
    weeks = (x for x in used.weeks if x.sessions or x.lost_calls)
    rows = [[f"{x.first} to {x.last}", counted(x.sessions, "session"), lost(x)] for x in weeks]
    screen.table(rows, indent=2)
    if used.project_costs[1:]:
        screen.title("By project")
        screen.table([[x.name, lost(x)] for x in used.project_costs[:_MAX_EFFECTS]], indent=2)
    if costliest := used.pitfall_costs[:_MAX_EFFECTS]:
        screen.title("By pitfall")
        screen.table(([(short(x.id), DIM), lost(x), x.name] for x in costliest), indent=2)


def _show_outcomes(used: Usage) -> None:
    fixes, questions, stops = used.told_fixes, used.questions, used.stops
    median = estimated_tokens(used.median_briefing)
    each = (
        f"; {median:,} for a session's briefing (median of {len(used.briefed):,})" if median else ""
    )
    screen.title("What the agent was told")
    screen.fields(
        [
            (
                "Told fixes",
                f"{fixes.passed:,} used before any hit and passed, {fixes.failed:,} failed",
            ),
            ("Questions", f"{questions.answered:,} answered of {questions.asked:,} asked"),
            ("Guard", f"{counted(stops.stopped, 'call')} stopped, {stops.false:,} of them falsely"),
            ("Cost", f"about {used.tokens:,} tokens in all{each}"),
        ],
        indent=2,
    )


def _show_storage(used: Usage) -> None:
    def listed(counts: Mapping[str, int]) -> str:
        return ", ".join(f"{name or 'none'} {count:,}" for name, count in counts.items())

    def room(scope: Scope) -> tuple[str, Cell]:
        style = WARY if scope.used >= _NEARLY_FULL * scope.limit else ""
        share = f"{scope.used:,} of {scope.limit:,} bytes ({scope.used / scope.limit:.0%})"
        return f"Facts, {clip(scope.name, 20)}", (share, style)

    screen.title("Storage")
    by_project = (listed({used.names.get(key, key): n}) for key, n in used.by_project.items())
    screen.fields(
        [
            ("Lessons", f"{used.in_force:,} of at most {used.most_in_force:,}"),
            ("By kind", listed(used.by_kind)),
            ("By status", listed(used.by_status)),
            ("By category", listed(used.by_category)),
            ("By project", ", ".join(by_project)),
            *map(room, used.scopes),
            ("On disk", _size(sum(used.disk.values()))),
        ],
        indent=2,
    )
    if used.heard:
        screen.title("Last heard from")
        screen.fields([(x.harness, screen.ago(x.event) or "never") for x in used.heard], indent=2)


def _size(size: int) -> str:
    return f"{size / 1024**2:,.1f} MB" if size >= 1024**2 else f"{-(-size // 1024)} KB"
