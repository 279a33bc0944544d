"""The kinds of remedy. Each other module here has one, as `REMEDY`, and is found by itself.

A fix is proven once the error explains it: by `Remedy.is_named`, or by a rule in resources/rules/
whose `remedies` has one of its `rule_words`. Otherwise it must work in two sessions.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module

from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.record import Run, run_of
from pitfall.learn.remedies.remedy import Remedy, code
from pitfall.learn.safety import Concern, IsDeclared
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import translate


@cache
def by_part_kind() -> dict[str, Remedy]:
    """Every remedy, under each `FixPart.kind` that it words."""
    files = map(os.path.splitext, os.listdir(__path__[0]))  # pkgutil would load half of `inspect`
    names = sorted(name for name, kind in files if kind == ".py" and name != "__init__")
    found = (getattr(import_module(f"{__name__}.{name}"), "REMEDY", None) for name in names)
    return {kind: remedy for remedy in found if remedy for kind in remedy.wordings}


def rule_words() -> list[str]:
    """The words that a rule's `remedies` may use."""
    return sorted({word for remedy in by_part_kind().values() for word in remedy.rule_words})


def has_parts(fix: Fix) -> bool:
    """True if it is worded from its parts. Someone's own words, and later kinds, are only text."""
    return bool(fix.parts) and all(part.kind in by_part_kind() for part in fix.parts)


def worded(fix: Fix, language: str = "en") -> str:
    """What to do, as a clause."""
    if not has_parts(fix):
        return fix.text
    clauses = (by_part_kind()[part.kind].words(part, fix, language) for part in fix.parts)
    text = translate(", and ", language).join(clauses)
    if not fix.folder:
        return text
    return translate("in {folder}, {text}", language, folder=code(f"{fix.folder}/"), text=text)


def key_of(parts: Sequence[FixPart], folder: str) -> str:
    """Equal for the same fix learned twice, whichever way the agent first failed."""
    said = [[part.kind, re.sub(r"""^\./| …$|['"]""", "", part.what)] for part in parts]
    return json.dumps(said + [["in", folder]] * bool(folder), ensure_ascii=False)


def concerns(fix: Fix, failed: str, is_declared: IsDeclared) -> list[Concern]:
    """What speaks against telling a fix that has parts. `failed` is the command that it mends."""
    return [
        concern
        for part in fix.parts
        for concern in by_part_kind()[part.kind].concerns(part, fix, failed, is_declared)
    ]


def changes_the_launch(fix: Fix) -> bool:
    return has_parts(fix) and all(
        by_part_kind()[part.kind].changes_the_launch for part in fix.parts
    )


def opening_of(fix: Fix) -> str:
    """What a run that follows the fix starts with. Empty if that is not known."""
    if has_parts(fix):
        return min((fix.job, *(x.what for x in fix.parts if x.kind == "use")), key=_length)
    return _advised(fix.command).opening


def was_used(fix: Fix, run: Run) -> bool:
    """True if the run followed the fix."""
    opening = opening_of(fix)
    if not (opening and run.starts_with(opening)) or fix.folder not in ("", run.folder):
        return False
    if has_parts(fix):
        return any(by_part_kind()[part.kind].was_used(part, run) for part in fix.parts)
    return set(_advised(fix.command).marks.split()) <= set(run.marks.split())


def brings(fix: Fix, word: str) -> bool:
    """True if following the fix puts that word into a command."""
    texts = [part.what for part in fix.parts if part.kind != "drop"] or [fix.command]
    return word in (each.partition("=")[0].removeprefix("./") for x in texts for each in x.split())


def _length(opening: str) -> float:
    return len(opening) or float("inf")


@cache
def _advised(command: str) -> Run:
    """The form of the last job that does something in a command."""
    jobs = parse_command(command).jobs
    working = [job for job in jobs if job.activity != "nothing" and not job.piped]
    return run_of(working[-1]) if working else Run("")
