"""The table of programs is well formed, and each of its examples holds."""

import shlex
from pathlib import Path

import pytest

from pitfall.learn.command import programs
from pitfall.learn.command.parsed_call import parse_call
from pitfall.locations import resource
from pitfall.records.call import Call

FILES = sorted(Path(resource("programs")).glob("*.txt"))
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
EXAMPLES = [line[4:].rpartition(" -> ")[::2] for line in LINES if line.startswith("  > ")]
FACTS = programs.names("stack takes folder same inline brings package comes-with")
OTHER_TRAITS = programs.names(
    "own placed packages brings-only passes incidental shell windows executes moves in-place remote"
    " carries past-target contained goals text local container keeps-secrets forces-nothing"
    " regenerates previews locks keeps limits confines insists into-own-folder"
)
TRAITS = programs._DEEDS | programs._RATINGS | programs.RISKS | programs.PURPOSES | OTHER_TRAITS
MARKS = {f"<{mark}>" for mark in (*TRAITS, "1", "2", "verb", "code", "url", "variables")}


@pytest.mark.parametrize(("command", "expected"), EXAMPLES, ids=[x for x, _ in EXAMPLES])
def test_an_example_holds(command, expected):
    job = parse_call(Call("", "bash", {"command": command})).jobs[-1]
    activity, safety, *more = shlex.split(expected, posix=False)
    seen = {*job.findings, f'"{job.verb}"', f"for-{job.purpose}"}

    assert (job.activity, job.safety) == (activity, safety)
    assert set(more) - {"placed"} <= seen
    assert job.names_its_place == ("placed" in more)


def test_every_row_uses_only_words_and_patterns_that_have_a_meaning():
    for name in programs._sections():
        known = programs.program(name)
        assert set(known.facts) <= FACTS, name
        for row in known.rows:
            patterns = (*row.verb, *row.conditions)
            choices = [x for pattern in patterns for x in pattern.removeprefix("!").split("|")]
            assert row.traits, (name, row)
            assert row.traits <= TRAITS, (name, row)
            assert all(x and "*" not in x[1:-1] for x in choices), (name, row)
            assert all(x in MARKS for x in choices if x[0] == "<"), (name, row)
            # Only an option of one letter is matched with its case.
            assert all(x[2:] == x[2:].lower() for x in choices), (name, row)
