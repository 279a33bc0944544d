"""The commands `connect`, `disconnect`, `uninstall` and `doctor`."""

import re
from itertools import groupby
from typing import Annotated

import typer
from typer import Argument, Option

from pitfall import launchers
from pitfall.cli import screen
from pitfall.cli.invocation import Invocation, harness_named
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Cell, counted
from pitfall.harnesses import connecting, installable
from pitfall.harnesses.connecting import Outcome, Standing
from pitfall.harnesses.doctor.checks import examine
from pitfall.harnesses.doctor.findings import Finding

_NAMES = ", ".join(harness.name for harness in installable())
_MAX_LINES = 40  # of one file's difference; the DSH plugin is a whole program
_STATES = {"ok": GOOD, "note": DIM, "warn": WARY, "fail": f"{STRONG} {BAD}"}

DryRun = Annotated[bool, Option("--dry-run", help="Only show what would change.")]


def connect(
    run: Invocation,
    harness: Annotated[
        str | None, Argument(help=f"One of {_NAMES}; else those found are offered.")
    ] = None,
    dry_run: DryRun = False,
    approve: Annotated[
        bool, Option("--approve", help="Let pitfall_remember run without a prompt.")
    ] = False,
    commands: Annotated[
        bool, Option("--commands", help="Run a command for every event, and need no MCP server.")
    ] = False,
) -> None:
    """Register the hook and the tools with a harness."""
    if harness is None:
        _offer(run, dry_run, commands)
        return
    name = harness_named(run, harness)
    outcome = connecting.connect(name, run.root, dry_run, commands)
    if approve:
        approval = connecting.approve(name, dry_run)
        files = tuple(dict.fromkeys((*outcome.files, *approval.files)))
        outcome = outcome._replace(
            changed=bool(files), files=files, diff=outcome.diff + approval.diff
        )
    if not run.answered(outcome):
        _show(outcome, "connect", dry_run)
        _offer_approval(run, name, dry_run)


def _offer_approval(run: Invocation, name: str, dry_run: bool) -> None:
    approval = connecting.approve(name, dry_run=True)
    if dry_run or not approval.changed:
        return
    screen.say(
        f"{approval.title} will prompt you whenever the agent saves a fix with pitfall_remember."
    )
    if not run.is_interactive:
        screen.hint(f"`pitfall connect {name} --approve` lets that one tool run unasked.")
    elif typer.confirm("Let that one tool run unasked?", default=False):
        connecting.approve(name)


def disconnect(
    run: Invocation,
    harness: Annotated[str, Argument(help=f"One of {_NAMES}.")],
    dry_run: DryRun = False,
) -> None:
    """Take out exactly what connect put in."""
    outcome = connecting.disconnect(harness_named(run, harness), dry_run)
    if not run.answered(outcome):
        _show(outcome, "disconnect", dry_run)


def uninstall(run: Invocation) -> None:
    """Remove all connections and launchers. The store stays."""
    outcomes = connecting.disconnect_all()
    had = {"launcher": launchers.remove_launcher(), "autostart entry": launchers.autostart_is_on()}
    launchers.set_autostart(run.root, False)
    removed = [name for name, was_there in had.items() if was_there]
    if not run.answered({"harnesses": outcomes, "removed": removed, "store": run.root}):
        for outcome in outcomes:
            if outcome.problem:
                screen.warn(outcome.problem)
            elif outcome.changed:
                _show(outcome, "disconnect", dry_run=False)
        for name in removed:
            screen.say((f"Removed the {name}.", GOOD))
        if not removed and not any(x.changed or x.problem for x in outcomes):
            screen.say("Nothing was connected.")
        screen.hint(f"The store stays, in {run.root}.")
    if any(outcome.problem for outcome in outcomes):
        raise typer.Exit(1)


def doctor(
    run: Invocation,
    erase_secrets: Annotated[
        bool, Option("--erase-secrets", help="First mask the secrets that the store holds.")
    ] = False,
) -> None:
    """Check each link from harness to briefing, and name the remedy."""
    erased = {"erased": _erase_secrets(run)} if erase_secrets else {}
    findings = examine(run.root, run.meta.get("project", "."))
    broken = sum(finding.state == "fail" for finding in findings)
    if not run.answered({"ok": not broken, "findings": findings, **erased}):
        titles = {harness.name: harness.title for harness in installable()}
        rows: list[list[Cell]] = []
        for subject, group in groupby(findings, lambda finding: finding.subject):
            heading = titles.get(subject, subject.capitalize())
            rows += [[(heading, STRONG), "", ""], *map(_finding, group)]
        screen.table(rows)
        verdict = f"{counted(broken, 'check')} failed." if broken else "No check failed."
        screen.say((f"\n{verdict}", BAD if broken else GOOD))
    has_secrets = any(finding.check == "secrets" for finding in findings)
    if has_secrets and run.is_interactive and typer.confirm("\nErase the secrets for good?"):
        _erase_secrets(run)
    if broken:
        raise typer.Exit(1)


def _erase_secrets(run: Invocation) -> list[str]:
    """Returns the files that changed."""
    secrets, paths = run.memory.erase_secrets()
    if paths and not run.wants_json:
        erased = counted(secrets, "secret") if secrets else "old output"
        screen.say((f"Erased {erased} from {counted(len(paths), 'file')}.", GOOD))
    if secrets and not run.wants_json:
        screen.hint("Change them too: git history, backups, exports and AGENTS.md keep theirs.\n")
    return paths


def _finding(finding: Finding) -> list[Cell]:
    remedy = (finding.remedy and f"\n{finding.remedy}", STRONG if finding.state == "fail" else DIM)
    return [f"  {finding.label}", (finding.state, _STATES[finding.state]), [finding.detail, remedy]]


def _offer(run: Invocation, dry_run: bool, commands: bool) -> None:
    standings = connecting.survey()
    if run.answered(standings):
        return
    screen.table([(x.title, STRONG), x.name, _state(x)] for x in standings)
    offered = [x for x in standings if x.found and not x.connected and not x.problem]
    if not any(x.found for x in standings):
        screen.hint("\nNone was found. `pitfall connect NAME` connects one all the same.")
    elif offered and not (run.is_interactive or dry_run):
        screen.hint(
            "\nConnect with " + " and ".join(f"`pitfall connect {x.name}`" for x in offered)
        )
    else:
        for standing in offered:
            screen.say()
            if dry_run or typer.confirm(f"Connect {standing.title}?", default=True):
                outcome = connecting.connect(standing.name, run.root, dry_run, commands)
                _show(outcome, "connect", dry_run)
                _offer_approval(run, standing.name, dry_run)


def _state(standing: Standing) -> Cell:
    if standing.problem:
        return standing.problem, BAD
    if standing.connected:
        return "connected", GOOD
    return ("found, not connected", WARY) if standing.found else ("not found", DIM)


def _show(outcome: Outcome, verb: str, dry_run: bool) -> None:
    if not outcome.changed:
        screen.say(f"{outcome.title} is {'already' if verb == 'connect' else 'not'} connected.")
    elif dry_run:
        screen.say((f"To {verb} {outcome.title}, this would change:", STRONG))
        for of_one_file in re.split(r"(?m)^(?=--- )", outcome.diff):
            lines = of_one_file.splitlines()
            screen.diff("\n".join(lines[:_MAX_LINES]))
            if left_out := len(lines[_MAX_LINES:]):
                screen.hint(f"  and {counted(left_out, 'more line')}; `--json` has them all")
    else:
        screen.say((f"{verb.capitalize()}ed {outcome.title}.", GOOD))
        changed = [("Changed", (path, CODE)) for path in outcome.files]
        screen.fields([*changed, *(("Backup", (path, CODE)) for path in outcome.backups)], indent=2)
    for note in outcome.notes if outcome.imports or not dry_run else ():
        screen.say(note)
