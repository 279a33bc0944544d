"""Recorded sessions, replayed through the live code and compared with their labels."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from pitfall.memory.replay import replay

LABELS = sorted((Path(__file__).parent.parent / "fixtures" / "traces").glob("*.labels.ndjson"))


def by_call(rows):
    return {(row["session"], row["seq"]): row for row in rows}


def read(path):
    return by_call(map(json.loads, path.read_bytes().splitlines()))


@pytest.mark.parametrize("file", LABELS, ids=lambda file: file.name.partition(".")[0])
def test_a_trace_teaches_what_its_labels_say(file):
    trace = file.with_name(file.name.replace(".labels", ""))
    calls, labels, learned = read(trace), read(file), by_call(replay(trace).rows)
    pitfalls = {call: label for call, label in labels.items() if label["pitfall"]}
    unlabelled_failures = {
        call for call, row in calls.items() if row["exit_code"] or row["is_error"]
    } - labels.keys()
    found = learned.keys() & pitfalls.keys()
    fixed = {call for call in found if learned[call]["fixed_by"]}
    right = {call for call in fixed if learned[call]["fixed_by"] == pitfalls[call]["fixed_by"]}
    sessions = defaultdict(list)
    for call in filter(found.__contains__, calls):
        sessions[learned[call]["lesson"]].append(call)
    repeats = [call for first, *rest in sessions.values() for call in rest if call[0] != first[0]]

    assert learned.keys() - pitfalls.keys() - unlabelled_failures == set()
    assert len(found) >= 0.8 * len(pitfalls)
    assert len(right) >= max(0.85 * len(fixed), 0.7 * len(pitfalls))
    assert sum(learned[call]["forewarned"] for call in repeats) >= 0.8 * len(repeats) > 0
