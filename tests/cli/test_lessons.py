"""Looking at lessons and changing them."""

import json
from pathlib import Path

from pitfall.memory.live import dispatch
from tests.support import remembering
from tests.support.command_line import NOT_FOUND, hit_and_fix, session, spawn

ROW = {
    "id",
    "kind",
    "title",
    "content",
    "status",
    "project",
    "occurrences",
    "symptom",
    "fix",
    "path",
}


def captured(pitfall, shop):
    hit_and_fix(shop)
    return pitfall.json("list")[0]


def contents(pitfall, *arguments):
    return sorted(row["content"] for row in pitfall.json(*arguments))


def test_an_empty_store_says_how_to_begin(pitfall):
    assert "pitfall connect" in pitfall("list")
    assert pitfall.json("list") == pitfall.json("search", "x") == []


def test_list_search_and_show_agree(pitfall, shop):
    row = captured(pitfall, shop)
    assert row.keys() >= ROW
    assert (row["kind"], row["project"], row["occurrences"]) == ("pitfall", "shop", 1)
    assert "uv run" in row["fix"]
    assert row["id"] in Path(row["path"]).read_text(encoding="utf-8")
    assert pitfall.json("search", "command", "PYTE") == [row]
    shown = pitfall.json("show", row["id"][:6].upper())
    assert shown.items() >= row.items()
    assert [(fix["command"], fix["worked"]) for fix in shown["fixes"]] == [("uv run pytest", 1)]
    assert row["id"][:8] in pitfall("list")
    for part in ("command not found", "$ uv run pytest", "worked 1 of 1 time", row["path"]):
        assert part in pitfall("show", row["id"])


def test_brief_prints_exactly_what_a_session_gets(pitfall, store, shop):
    captured(pitfall, shop)
    printed = pitfall("brief")
    assert pitfall.json("brief")["text"] + "\n" == printed
    start = {"event": "start", "session": "s2", "cwd": str(shop)}
    assert dispatch.handle(store.root, start) + "\n" == printed


def test_filters(pitfall, tmp_path):
    (blog := tmp_path / "blog").mkdir()
    pitfall("save", "here")
    pitfall("save", "everywhere", "--global", "--topic", "t")
    pitfall("save", "there", "--project", blog)
    pitfall("mute", pitfall.json("save", "muted")["id"])
    assert contents(pitfall, "list") == ["everywhere", "here"]
    assert contents(pitfall, "list", "--all") == ["everywhere", "here", "there"]
    assert contents(pitfall, "list", "--status", "all") == ["everywhere", "here", "muted"]
    assert contents(pitfall, "list", "--status", "MUTED") == ["muted"]
    assert contents(pitfall, "list", "--kind", "fact") == ["everywhere"]
    assert contents(pitfall, "--project", "blog", "list") == ["everywhere", "there"]
    assert contents(pitfall, "search", "there") == []
    assert contents(pitfall, "search", "there", "--all") == ["there"]


def test_the_options_of_save_choose_the_kind(pitfall):
    kinds = {
        (): "note",
        ("--topic", "t"): "fact",
        ("--title", "t"): "pitfall",
        ("--summary",): "note",
    }
    for options, kind in kinds.items():
        saved = pitfall.json("save", f"text {options}", *options)
        assert (saved["kind"], saved["action"], saved["fix"]) == (kind, "created", None)
    assert pitfall("save", "TEXT ()").startswith("Already known")
    assert pitfall("save", "A shop.", "--summary").startswith("Updated")
    assert "A shop." in pitfall("brief")
    assert pitfall.run("save", "x", "--topic", "t", "--title", "t").is_refusal(2, "Choose one")
    assert pitfall.run("save", " ").is_refusal(1, "blank")


def test_text_from_standard_input_as_an_editor_saves_it(pitfall):
    assert spawn("save", "-", input="\ufeff第一行\r\ntwo\r\n".encode()).returncode == 0
    assert contents(pitfall, "list") == ["第一行\ntwo"]
    refused = spawn("save", "-", input="第一行".encode("utf-16"))
    assert (refused.returncode, b"UTF-8" in refused.stderr) == (1, True)


def test_edit_and_make_global(pitfall):
    key = pitfall.json("save", "Use tabs", "--topic", "indent")["id"]
    edited = pitfall.json("edit", key, "--text", "Use spaces", "--global")
    assert (edited["content"], edited["project"]) == ("Use spaces", "global")
    assert pitfall.run("edit", key).is_refusal(2, edited["path"])
    assert pitfall.run("edit", key, "--text", "").is_refusal(1, "blank")


def test_statuses(pitfall, shop):
    key = captured(pitfall, shop)["id"]
    for command, status in (("resolve", "resolved"), ("mute", "muted"), ("activate", "active")):
        assert pitfall(command, key, key).count(f"Now {status}") == 1
        assert [row["status"] for row in pitfall.json(command, key)] == [status]
        assert (key[:8] in pitfall("brief")) == (status == "active")
    assert pitfall.run("mute", key, "nope").is_refusal(1, "'nope'")
    assert pitfall.json("show", key)["status"] == "active"


def test_a_wrong_fix_is_not_learned_again(pitfall, shop):
    key = captured(pitfall, shop)["id"]
    pitfall("wrong-fix", key)
    hit_and_fix(shop, "s2")
    assert pitfall.json("show", key)["fix"] is None
    assert "marked wrong" in pitfall("show", key)
    assert pitfall.run("wrong-fix", key).is_refusal(1, "No fix")


def test_merging_adds_up_the_counts(pitfall, shop):
    session(
        shop, "s1", ("pytest", NOT_FOUND, 127), ("tox", NOT_FOUND.replace("pytest", "tox"), 127)
    )
    keep, other = (row["id"] for row in pitfall.json("list"))
    assert pitfall.json("merge", keep, other)["occurrences"] == 2
    assert [row["id"] for row in pitfall.json("list")] == [keep]


def test_promote(pitfall, shop):
    key, agents = captured(pitfall, shop)["id"], shop / "AGENTS.md"
    assert "+- " in pitfall("promote", key, "--dry-run")
    assert not agents.exists()
    assert pitfall.json("promote", key)["changed"]
    assert "uv run" in agents.read_text(encoding="utf-8")
    assert "uv run" not in pitfall("brief")
    assert pitfall("promote", key).startswith("Already in")


def test_forget(pitfall, store):
    key = pitfall.json("save", "The zebra crossing")["id"]
    assert pitfall.json("forget", key) == {"forgotten": [key]}
    assert remembering.files_holding(store, "zebra") == []
    assert "forgotten" in pitfall("audit", pitfall.json("audit")[0]["id"])


def test_a_broken_file_is_named_and_skipped(pitfall):
    broken = Path(pitfall.json("save", "broken")["path"])
    pitfall("save", "whole")
    broken.write_text("---\nstatus: [\n---\n")
    ran = pitfall.run("list", "--json")
    assert [row["content"] for row in json.loads(ran.out)] == ["whole"]
    assert (ran.code, f"{broken.name}, line " in ran.err) == (0, True)
