"""A recipe is a lesson like any other."""

import json
from pathlib import Path

import pytest

from pitfall.hook import handle
from pitfall.locations import store_root
from pitfall.memory.live import dispatch
from pitfall.records.ids import new_id
from tests.support.command_line import pitfall as pitfall
from tests.support.command_line import session
from tests.support.remembering import files_holding

COMMAND = "uv run --group zanzibar pytest"
LINE = f"Test with `{COMMAND}`."


def work(shop):
    session(shop, name := new_id(), (COMMAND, "3 passed", 0))
    handle({"event": "end", "session": name, "cwd": str(shop)})


def told(shop, store=None):
    return dispatch.handle(
        store_root(store), {"event": "start", "session": new_id(), "cwd": str(shop)}
    )


@pytest.fixture
def key(pitfall, shop):
    work(shop), work(shop)
    (row,) = pitfall.json("list")
    assert (row["category"], LINE in told(shop)) == ("recipe", True)
    return row["id"]


def test_an_edit_outlasts_further_runs(pitfall, shop, key):
    pitfall("edit", key, "--text", "Test with `./check.sh`.")
    work(shop)
    assert ["./check.sh" in told(shop), "zanzibar" in told(shop)] == [True, False]
    found = json.loads(pitfall("tool", "recall", '{"query": "how do I run the tests"}'))
    assert found["items"][0]["content"] == "Test with `./check.sh`."


def test_a_mute_outlasts_further_runs(pitfall, shop, key):
    pitfall("mute", key)
    work(shop)
    assert "zanzibar" not in told(shop)
    pitfall("undo")
    assert LINE in told(shop)


def test_it_is_shared_and_told_once(pitfall, shop, key, tmp_path):
    text = Path(pitfall.json("share", key)[0]["path"]).read_text("utf-8")
    assert text == f"---\nid: {key}\nkind: note\ncategory: recipe\n---\n\n{LINE}\n"
    mate = tmp_path / "mate"
    pitfall("trust"), pitfall("trust", "--store", mate)
    assert told(shop).count(LINE) == 1
    assert f"What has worked here:\n- From the repository: {LINE}" in told(shop, mate)


def test_it_is_promoted(pitfall, shop, key):
    pitfall("promote", key)
    assert f"- {LINE} <!-- {key} -->" in (shop / "AGENTS.md").read_text("utf-8")
    assert "zanzibar" not in told(shop)


def test_it_is_exported_and_imported(pitfall, shop, key, tmp_path):
    assert LINE in pitfall("export")
    pitfall("export", tmp_path / "all.json")
    for added in (1, 0):
        report = pitfall.json("import", tmp_path / "all.json", "--store", tmp_path / "other")
        assert (len(report["added"]), report["conflicts"]) == (added, 0)
    assert LINE in told(shop, tmp_path / "other")


def test_it_is_forgotten_with_its_runs_and_learned_only_from_new_ones(pitfall, store, shop, key):
    pitfall("forget", key, "--yes")
    assert ("zanzibar" in told(shop), files_holding(store, "zanzibar")) == (False, [])
    work(shop), work(shop)
    assert LINE in told(shop)


def test_it_stays_in_its_project(pitfall, key):
    assert pitfall.run("edit", key, "--global").is_refusal(1, "only in its project")


def test_two_projects_that_are_linked_have_it_once(pitfall, shop, key, tmp_path):
    (blog := tmp_path / "blog" / ".git").mkdir(parents=True)
    work(blog.parent), work(blog.parent)
    pitfall("project", "link", "shop", "--project", blog.parent)
    assert ([row["id"] for row in pitfall.json("list")], told(shop).count(LINE)) == ([key], 1)
