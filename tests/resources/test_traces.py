"""Recorded sessions, replayed through the live code and compared with their labels."""

import json
from pathlib import Path

import pytest

from pitfall.trials.replay import replay

TRACES = Path(__file__).parent.parent / "fixtures" / "traces"


def by_call(rows):
    return {(row["session"], row["seq"]): row for row in rows}


def replayed(name):
    """Its calls, their labels, and what was learned from them."""
    files = [TRACES / f"{name}{suffix}.ndjson" for suffix in ("", ".labels")]
    calls, labels = (by_call(map(json.loads, file.read_bytes().splitlines())) for file in files)
    return calls, labels, by_call(replay(files[0]).rows)


# With the fewest failures whose fix is told. Most in the first two have a rule's advice instead.
@pytest.mark.parametrize(
    ("name", "fewest"),
    [
        ("powershell", 7),
        ("harness-tools", 4),
        ("several-tries", 6),
        ("other-stacks", 28),
        ("mixed-habits", 6),
    ],
)
def test_a_trace_teaches_what_its_labels_say(name, fewest):
    calls, labels, learned = replayed(name)
    pitfalls = {call: label for call, label in labels.items() if label["pitfall"]}
    unlabelled_failures = {
        call for call, row in calls.items() if row["exit_code"] or row["is_error"]
    } - labels.keys()
    found = learned.keys() & pitfalls.keys()
    fixed = {call for call in found if learned[call]["fixed_by"]}
    right = {
        call for call in fixed if {*learned[call]["fixed_by"]} <= {*pitfalls[call]["fixed_by"]}
    }

    assert learned.keys() - pitfalls.keys() - unlabelled_failures == set()
    assert len(found) >= 0.75 * len(pitfalls)
    assert len(right) >= max(0.9 * len(fixed), fewest)


def test_little_of_ordinary_work_becomes_a_lesson():
    calls, _, learned = replayed("ordinary-work")

    assert len(learned) <= 0.1 * len(calls)
