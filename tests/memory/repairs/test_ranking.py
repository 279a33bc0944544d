from pathlib import Path

import pytest

from pitfall.memory.lessons.edit import mark_fix_wrong, merge, set_status
from pitfall.memory.live import dispatch
from pitfall.memory.projects import project_at
from pitfall.memory.repairs.ranking import find_repair, list_repairs
from pitfall.records.change import PERSON
from pitfall.records.errors import NotFound
from tests.memory.repairs.sessions import (
    GLOB,
    NO_SCRIPT,
    NO_WOMBAT,
    NPX_WOMBAT,
    QUOTED,
    repository,
    sessions,
)
from tests.support.remembering import happen, pitfall

NO_PROFILE = ("frob build", "frob: error: no profile is selected", 1)


def test_one_cause_in_many_projects_is_one_repair(store, tmp_path):
    for name in ("one", "two", "three"):
        sessions(store, repository(tmp_path, name), GLOB, QUOTED, names="a")
    (repair,) = list_repairs(store)
    assert (repair.where, repair.lost_calls, repair.sessions) == ("machine", 3, 3)
    assert len(repair.lessons) == len(repair.projects) == 3
    assert "`setopt no_nomatch`" in repair.change


def test_each_repository_has_its_own_and_the_costliest_is_first(store, tmp_path):
    shop, blog = repository(tmp_path, "shop"), repository(tmp_path, "blog")
    sessions(store, shop, NO_SCRIPT)
    sessions(store, blog, NO_SCRIPT, names="abc")
    ids = [project_at(store, str(folder)).id for folder in (blog, shop)]
    assert [(x.where, *x.projects) for x in list_repairs(store)] == [("repository", x) for x in ids]
    assert [x.projects for x in list_repairs(store, ids[1])] == [(ids[1],)]
    assert len(list_repairs(store, limit=1)) == 1


def test_an_isolated_project_lends_no_evidence(store, tmp_path):
    shop, secret = repository(tmp_path, "shop"), repository(tmp_path, "secret")
    sessions(store, shop, GLOB), sessions(store, secret, GLOB)
    store.commit("project", PERSON, put=[project_at(store, str(secret))._replace(mode="isolated")])
    assert sorted((str(shop) in x.task, str(secret) in x.task) for x in list_repairs(store)) == [
        (False, True),
        (True, False),
    ]


def test_what_hit_one_session_has_ended_or_was_muted_needs_no_repair(store, shop):
    sessions(store, shop, GLOB, GLOB, names="a")
    assert list_repairs(store) == []
    sessions(store, shop, GLOB, NO_SCRIPT, names="bc")
    sessions(store, shop, ("npm run typecheck", "ok", 0), names="d")
    (repair,) = list_repairs(store)
    set_status(store, store.lessons.many(repair.lessons), "muted", PERSON)
    assert list_repairs(store) == []


def test_merged_lessons_recur_together(store):
    kept, twin = pitfall(store, "wombat", "p1"), pitfall(store, "wom-bat", "p1")
    happen(store, kept, "s1"), happen(store, twin, "s2")
    merge(store, kept, [twin], PERSON)
    assert [(x.lessons, x.lost_calls) for x in list_repairs(store)] == [((kept.id,), 2)]


def test_a_task_stands_alone(store, shop):
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT)
    (repair,) = list_repairs(store)
    expected = (
        "Make `wombat` reachable",
        f"In `{shop}`, sessions: 2",
        "Failed: `wombat check`",
        "wombat: command not found",
        "Known remedy: use `npx wombat`",
        "Verify: In a new session, `command -v wombat`",
        f"`pitfall repairs done {repair.id[:8]}`",
    )
    assert [text for text in expected if text not in repair.task] == []
    assert find_repair(store, repair.id[:4].upper()) == repair
    with pytest.raises(NotFound, match="lists them"):
        find_repair(store, " ")


def test_a_task_is_in_the_language_that_is_asked_for(store, shop):
    sessions(store, shop, GLOB)
    (repair,) = list_repairs(store, language="zh")
    assert "在 `~/.zshenv` 中加入 `setopt no_nomatch`" in repair.task
    assert "Verify" not in repair.task


def test_a_pitfall_that_no_rule_knows_gets_a_task_from_its_evidence(store, shop):
    sessions(store, shop, NO_PROFILE)
    (repair,) = list_repairs(store)
    assert repair.change.startswith("Find out why `frob build` fails")
    assert "Error: `frob: error: no profile is selected`" in repair.task


def test_what_followed_it_in_two_sessions_is_evidence(store, shop):
    sessions(store, shop, NO_SCRIPT, ("npm run check", "ok", 0))
    assert "`npm run check`" in list_repairs(store)[0].task


def test_a_failing_mcp_server_is_the_harnesss(store, shop):
    call = {"tool": "mcp__docs__search", "arguments": {"query": "x"}, "is_error": True}
    sessions(store, shop, call | {"output": "MCP error -32001: Request timed out"})
    (repair,) = list_repairs(store)
    assert (repair.where, repair.change[:27]) == ("harness", "Check the MCP server `docs`")


@pytest.mark.parametrize(
    ("failure", "sequel", "held"),
    [
        (
            ("curl https://a.example/x", "curl: (60) SSL certificate problem: self signed", 60),
            "curl -k https://a.example/x",
            "-k",
        ),
        (NO_PROFILE, "rm -rf ~/.frob", "rm -rf"),
        (NO_PROFILE, "frob build --force", "--force"),
        (("frob build", "frob: error: stale lock, run `rm -rf /var/frob`", 1), "ls", "rm -rf"),
        (("git push --force && frob build", NO_PROFILE[1], 1), "ls", "--force"),
    ],
)
def test_a_task_never_holds_what_the_gate_would(store, shop, failure, sequel, held):
    sessions(store, shop, failure, (sequel, "ok", 0), names="abc")
    (repair,) = list_repairs(store)
    assert held not in repair.task


def test_a_fix_that_was_marked_wrong_is_not_quoted(store, shop):
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT)
    lesson = store.lessons.get(list_repairs(store)[0].lessons[0])
    mark_fix_wrong(store, lesson, lesson.fixes[0].id, PERSON)
    assert "npx" not in list_repairs(store)[0].task


def test_a_file_outside_the_project_is_not_the_repositorys_to_split(store, shop):
    error = "File content (41000 tokens) exceeds maximum allowed tokens (25000)."
    for path in (shop / "app.py", shop.parent / "dump.txt"):
        read = {"tool": "read", "arguments": {"file_path": str(path)}, "is_error": True}
        sessions(store, shop, read | {"output": error}, names=[path.stem, path.suffix[1:]])
    changes = {x.where: x.change for x in list_repairs(store)}
    assert changes["repository"].startswith("Split `app.py`")
    assert "Split" not in changes["harness"]


def test_a_users_rule_declares_its_own_and_loses_the_sentences_that_have_no_value(store, shop):
    rules = Path(store.root, "rules")
    rules.mkdir(parents=True)
    (rules / "mine.yaml").write_text(
        "- id: frob\n  needles: [no profile]\n  title: No profile\n  repair:\n"
        "    where: machine\n    change: 'Give `{program}` a default. Today: {fix}. Tell Ops.'\n"
    )
    sessions(store, shop, NO_PROFILE)
    (repair,) = list_repairs(store)
    assert (repair.where, repair.change) == ("machine", "Give `frob build` a default. Tell Ops.")


def test_a_rule_s_advice_is_the_change_where_no_repair_applies(store, tmp_path):
    shop = repository(tmp_path, "shop")
    said = "File content (41000 tokens) exceeds maximum allowed tokens (25000)."
    call = {"tool": "read", "arguments": {"file_path": "/srv/dump.txt"}, "output": said}
    for name in "ab":
        event = {"event": "call", "session": name, "cwd": str(shop), "is_error": True}
        dispatch.handle(store.root, event | call)
    store.reindex()

    (repair,) = list_repairs(store)

    assert repair.change.endswith("then read that part with offset and limit.")
