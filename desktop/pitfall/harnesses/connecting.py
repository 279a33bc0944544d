"""Connecting a harness to the memory, and taking exactly that out again."""

import os
import shutil
from typing import NamedTuple

from pitfall.harnesses import installable
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.launching import require_lasting_place
from pitfall.harnesses.settings.file import Edit, approval, connection, disconnection
from pitfall.harnesses.setups import setup_of
from pitfall.harnesses.setups.dsh import replacing_advice
from pitfall.locations import store_root
from pitfall.records.errors import PitfallError
from pitfall.records.phrases import Phrase


class Standing(NamedTuple):
    name: str
    title: str
    found: bool  # its program or its home folder is on this machine
    connected: bool
    home: str
    problem: str = ""  # why its settings could not be read


class Outcome(NamedTuple):
    name: str
    title: str
    changed: bool = False  # in a dry run, whether it would
    files: tuple[str, ...] = ()
    backups: tuple[str, ...] = ()
    diff: str = ""
    notes: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()  # where older plugins keep what `pitfall import` can read
    problem: str = ""


def survey() -> list[Standing]:
    """Whether each harness is on this machine, and connected."""
    return [standing(harness) for harness in installable()]


def standing(harness: Installed) -> Standing:
    found = os.path.isdir(harness.home()) or shutil.which(harness.program) is not None
    result = Standing(harness.name, harness.title, found, False, harness.home())
    try:
        return result._replace(connected=bool(setup_of(harness.name).commands()))
    except PitfallError as error:
        return result._replace(problem=str(error))


def connect(name: str, root: str, dry_run: bool = False, commands: bool = False) -> Outcome:
    """Registers the hook and the tools. With `commands`, no event goes to the MCP server."""
    setup = setup_of(name)
    harness = setup.harness
    require_lasting_place()
    setup.require_fit()
    files = setup.files(root, served=not commands and setup.should_be_served())
    outcome = _carry_out(harness, list(map(connection, files)), dry_run)
    if outcome.changed:
        outcome = outcome._replace(notes=setup.after_connecting)
    if older := setup.older_plugins():
        advice = replacing_advice(older, harness.home())
        note = Phrase("Still mounted: {names}. {advice}", names=", ".join(older), advice=advice)
        outcome = outcome._replace(notes=(*outcome.notes, note), imports=(harness.home(),))
    return outcome


def approve(name: str, dry_run: bool = False) -> Outcome:
    """Lets the agent answer a question without a prompt. Only for a person who asked for it."""
    setup = setup_of(name)
    return _carry_out(setup.harness, list(map(approval, setup.files(store_root()))), dry_run)


def disconnect(name: str, dry_run: bool = False) -> Outcome:
    """Takes our entries out of the harness's settings."""
    setup = setup_of(name)
    harness = setup.harness
    edits = [disconnection(file) for file in reversed(setup.files(store_root()))]
    outcome = _carry_out(harness, edits, dry_run)
    restart = Phrase("Restart {title} if it is running.", title=harness.title)
    return outcome._replace(notes=(restart,)) if outcome.changed else outcome


def disconnect_all(dry_run: bool = False) -> list[Outcome]:
    outcomes = []
    for harness in installable():
        try:
            outcomes.append(disconnect(harness.name, dry_run))
        except PitfallError as error:
            outcomes.append(Outcome(harness.name, harness.title, problem=str(error)))
    return outcomes


def _carry_out(harness: Installed, planned: list[Edit], dry_run: bool) -> Outcome:
    edits = [edit for edit in planned if edit.before != edit.after]
    if not dry_run:
        _apply_all_or_none(edits)
    return Outcome(
        harness.name,
        harness.title,
        changed=bool(edits),
        files=tuple(edit.path for edit in edits),
        backups=tuple(edit.backup for edit in edits if edit.backup),
        diff="".join(edit.diff() for edit in edits),
    )


def _apply_all_or_none(edits: list[Edit]) -> None:
    for done, edit in enumerate(edits):
        try:
            edit.apply()
        except PitfallError:
            for earlier in reversed(edits[:done]):
                earlier.revert()
            raise
