"""Conflicts, the audit log and undo."""

import json
from pathlib import Path

import pytest

from pitfall.records.lesson import Fix
from tests.support import remembering
from tests.support.command_line import hit_and_fix_riskily


@pytest.fixture
def conflict(pitfall):
    pitfall("save", "Use tabs", "--topic", "indent")
    assert "pitfall adjudicate" in pitfall("save", "Use spaces", "--topic", "indent")
    (row,) = pitfall.json("conflicts")
    return row


def in_force(pitfall):
    return sorted(row["content"] for row in pitfall.json("list"))


def test_a_conflict_shows_both_sides(pitfall, conflict):
    assert (conflict["a"]["text"], conflict["b"]["text"]) == ("Use tabs", "Use spaces")
    for part in ("A, in force  Use tabs", "Use spaces", f"adjudicate {conflict['id'][:8]}"):
        assert part in pitfall("conflicts")
    assert "1 conflict." in pitfall("list")


@pytest.mark.parametrize(
    ("ruling", "kept"),
    [
        (["keep-a"], ["Use tabs"]),
        (["keep-b"], ["Use spaces"]),
        (["keep-both"], ["Use spaces", "Use tabs"]),
        (["merge", "--text", "Tabs in Go"], ["Tabs in Go"]),
    ],
)
def test_a_ruling_and_its_undo(pitfall, conflict, ruling, kept):
    pitfall("adjudicate", conflict["id"][:8], *ruling)
    assert (in_force(pitfall), pitfall.json("conflicts")) == (kept, [])
    assert pitfall.run("adjudicate", conflict["id"], "keep-a").is_refusal(1, "settled already")
    assert pitfall("undo").startswith("Undid ruling: indent")
    assert (in_force(pitfall), len(pitfall.json("conflicts"))) == (["Use tabs"], 1)


def test_wrong_rulings(pitfall, conflict):
    for ruling in (["keep-c"], ["merge"], ["keep-a", "--text", "x"], []):
        assert pitfall.run("adjudicate", conflict["id"], *ruling).is_refusal(2)
    pitfall("edit", conflict["a"]["id"], "--text", "Use wide tabs")
    assert pitfall.run("adjudicate", conflict["id"], "keep-b").is_refusal(1, "changed since")
    pitfall("conflicts")
    pitfall("adjudicate", conflict["id"], "keep-b")


def test_a_risky_fix_is_told_only_once_approved(pitfall, shop):
    hit_and_fix_riskily(shop), hit_and_fix_riskily(shop, "s2")
    (row,) = pitfall.json("conflicts")
    assert (row["a"], row["b"]["risk"]) == (None, "bypasses TLS checks")
    assert "$ curl -k" in pitfall("conflicts")
    assert pitfall.json("list")[0]["fix"] is None
    assert pitfall("adjudicate", row["id"], "keep-b").startswith("Approved")
    assert "-k" in pitfall.json("list")[0]["fix"]


def test_the_log_its_details_undo_and_redo(pitfall):
    key = pitfall.json("save", "Use tabs")["id"]
    pitfall("edit", key, "--text", "Use spaces", "--reason", "the team voted")
    pitfall("save", "Something else")
    edit, save = pitfall.json("audit", key[:8])
    assert (edit["op"], edit["who"], edit["reason"]) == ("edit", "person", "the team voted")
    assert "  -Use tabs\n  +Use spaces" in pitfall("audit", edit["id"])
    assert "The newest 1 of 4" in pitfall("audit", "--limit", 1)
    assert pitfall.run("undo", save["id"]).is_refusal(1, "overtaken")
    undone = pitfall.json("undo", edit["id"])
    assert "Use tabs" in in_force(pitfall)
    pitfall("undo", undone["id"])
    assert "Use spaces" in in_force(pitfall)


def test_verify_fails_on_an_altered_record(pitfall, store):
    pitfall("save", "one")
    pitfall("save", "two")
    assert pitfall.json("audit", "--verify") == {"ok": True, "records": 3, "flaws": []}
    (log,) = Path(store.root, "audit").iterdir()
    log.write_bytes(log.read_bytes().replace(b'"person"', b'"model"', 1))
    ran = pitfall.run("audit", "--verify")
    assert (ran.code, f"{log.name}, line 1" in ran.out) == (1, True)
    ran = pitfall.run("audit", "--verify", "--json")
    assert (ran.code, json.loads(ran.out)["flaws"][0]["kind"]) == (1, "altered")


def test_approve_and_reject_are_for_risky_fixes_only(pitfall, shop):
    hit_and_fix_riskily(shop), hit_and_fix_riskily(shop, "s2")
    (row,) = pitfall.json("conflicts")
    assert pitfall("adjudicate", row["id"], "reject").startswith("Rejected")
    pitfall("undo")
    assert pitfall("adjudicate", row["id"], "approve").startswith("Approved")
    pitfall("save", "Use tabs", "--topic", "indent")
    pitfall("save", "Use spaces", "--topic", "indent")
    (row,) = pitfall.json("conflicts")
    assert pitfall.run("adjudicate", row["id"], "approve").is_refusal(2, "keep-a or keep-b")


def test_the_best_fix_is_listed_first(pitfall, store):
    fixes = (Fix("a1", "the worse way"), Fix("b2", "the better way"))
    lesson = remembering.pitfall(store, fixes=fixes)
    remembering.happen(store, lesson, kind="fix_worked", fix="b2")
    shown = pitfall("show", lesson.id)
    assert shown.index("the better way") < shown.index("the worse way")
