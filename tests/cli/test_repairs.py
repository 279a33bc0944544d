"""`pitfall repairs` and `pitfall session`."""

import pytest

from tests.memory.repairs.sessions import NO_WOMBAT, NPX_WOMBAT, sessions

RUN = "# Shop\n\nRun `wombat check` first.\n"


@pytest.fixture
def repair(pitfall, store, shop):
    (shop / "AGENTS.md").write_text(RUN)
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT)
    (row,) = pitfall.json("repairs")
    return row


def test_an_empty_store_says_so(pitfall):
    assert pitfall.json("repairs") == pitfall.json("session", "--list") == []
    assert "Nothing to fix" in pitfall("repairs")
    assert pitfall.run("session").is_refusal(1, "No session has been recorded")


def test_a_row_keeps_its_contract(pitfall, repair, shop):
    assert repair["lessons"] == [row["id"] for row in pitfall.json("list")]
    assert (repair["where"], repair["lost_calls"], type(repair["lost_seconds"])) == (
        "repository",
        2,
        int,
    )
    assert (repair["source"]["file"], repair["source"]["line"]) == (str(shop / "AGENTS.md"), 3)
    assert repair["change"] in pitfall("repairs")
    assert pitfall("repairs", "show", repair["id"][:8]) == repair["task"] + "\n"


def test_a_line_is_previewed_corrected_and_restored(pitfall, repair, shop):
    file, key = shop / "AGENTS.md", repair["id"][:8]
    assert "+Run `npx wombat check` first." in pitfall("repairs", "apply", key, "--dry-run")
    assert file.read_text() == RUN
    pitfall("repairs", "apply", key)
    assert file.read_text() == RUN.replace("wombat", "npx wombat")
    pitfall("repairs", "done", key)
    pitfall("repairs", "revert", key)
    assert file.read_text() == RUN


def test_done_is_watched_and_can_be_undone(pitfall, repair, store, shop):
    assert pitfall.json("repairs", "done", repair["id"])["lessons"] == repair["lessons"]
    sessions(store, shop, names="cd")
    outcome = "Not hit in 2 sessions since; before, in 2 of 2"
    assert [row["text"] for row in pitfall.json("repairs", "watches")] == [outcome]
    assert outcome in pitfall("repairs")
    assert outcome in pitfall("summary", "week")
    pitfall("undo")
    assert [row["id"] for row in pitfall.json("summary", "week")["repairs"]] == [repair["id"]]


def test_wrong_requests_say_what_to_do(pitfall, repair):
    assert pitfall.run("repairs", "done").is_refusal(2, "needs the id")
    assert pitfall.run("repairs", "done", repair["id"], "--dry-run").is_refusal(2, "only with")
    assert pitfall.run("repairs", "show", "zz").is_refusal(1, "`pitfall repairs` lists them")
    assert pitfall.run("repairs", "revert", "../x").is_refusal(1, "does not name one repair")
    assert pitfall.run("session", "zz").is_refusal(1, "--list")


def test_a_session_is_printed_and_sessions_are_listed(pitfall, repair):
    latest = pitfall.json("session")
    assert (latest["id"], latest["is_running"]) == ("shop-b", False)
    assert all({"time", "kind", "text"} <= set(event) for event in latest["events"])
    assert "Pitfall Memory: seen before." in pitfall("session")
    assert "seen before" not in pitfall("session", "shop-a")
    assert [row["id"] for row in pitfall.json("session", "--list")] == ["shop-b", "shop-a"]
    assert "and 1 more" in pitfall("session", "--list", "--limit", 1)
