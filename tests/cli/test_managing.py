"""Settings, projects, harnesses, reports, and what comes in and goes out."""

import gzip
import json
import shutil
import signal
from pathlib import Path

from pitfall import launchers
from pitfall.memory.exchange.mining import Miner
from tests.support.command_line import NOT_FOUND, hit_and_fix, spawn
from tests.support.past_session import write_past_session


def test_config(pitfall):
    assert pitfall("config", "max-lessons", "5") == "maxLessons is now 5\n"
    assert pitfall("config", "maxLessons") == "5\n"
    assert pitfall.json("config")["maxLessons"] == 5
    assert "Default: 12." in pitfall("config")
    assert pitfall.run("config", "maxLessons", "many").is_refusal(1, "a whole number from 0")
    assert pitfall.run("config", "nothing").is_refusal(1, "pitfall config")
    assert pitfall.json("config", "maxLessons", "--reset") == {"maxLessons": 12}
    assert pitfall("config", "captureTools", "Bash,pwsh") == "captureTools is now [Bash, pwsh]\n"


def test_project_modes_and_forgetting(pitfall, shop):
    assert pitfall.run("project", "forget", "--yes").is_refusal(1, "Nothing is known")
    pitfall("project", "ignored")
    hit_and_fix(shop)
    assert [(x["name"], x["mode"], x["lessons"]) for x in pitfall.json("project")] == [
        ("shop", "ignored", 0)
    ]
    pitfall("project", "normal")
    hit_and_fix(shop, "s2")
    assert pitfall.run("project", "forget").is_refusal(2, "2 lessons", "--yes")
    pitfall("project", "forget", "--yes", "--project", "shop")
    assert pitfall.json("list", "--all") == pitfall.json("project") == []


def test_connect_and_disconnect(pitfall, home, tmp_path):
    settings, elsewhere = home / ".claude" / "settings.json", tmp_path / "other store"
    settings.parent.mkdir()
    assert "pitfall connect claude-code" in pitfall("connect")
    assert "pitfall.hook" in pitfall("connect", "claude-code", "--dry-run")
    assert not settings.exists()
    assert "Connected Claude Code" in pitfall("connect", "claude-code", "--store", elsewhere)
    assert "other store" in settings.read_text(encoding="utf-8")
    assert not pitfall.json("--store", elsewhere, "connect", "claude-code")["changed"]
    assert [x["name"] for x in pitfall.json("connect") if x["connected"]] == ["claude-code"]
    assert pitfall.json("disconnect", "claude-code")["changed"]
    assert "not connected" in pitfall("disconnect", "claude-code")
    assert pitfall.run("connect", "cursor").is_refusal(2, "Choose one of")


def test_doctor_fails_until_something_is_connected(pitfall):
    ran = pitfall.run("doctor")
    assert (ran.code, "Run `pitfall connect`" in ran.out) == (1, True)
    pitfall("connect", "claude-code")
    assert pitfall.json("doctor")["ok"]


def test_uninstall_keeps_only_the_store(pitfall, store):
    pitfall("save", "stays")
    pitfall("connect", "gemini")
    launcher = Path(pitfall.json("desktop", "--install-launcher")["path"])
    launchers.set_autostart(store.root, True)
    assert launcher.exists()
    assert "Disconnected Gemini" in pitfall("uninstall")
    assert not any(x["connected"] for x in pitfall.json("connect"))
    assert (launcher.exists(), launchers.autostart_is_on()) == (False, False)
    assert len(pitfall.json("list")) == 1


def test_a_session_s_id_may_be_cut_short(pitfall, shop):
    hit_and_fix(shop, "4f1c-77aa")
    assert pitfall.json("summary", "session", "4f1c")["key"] == "4f1c-77aa"


def test_summary_and_usage(pitfall, shop, tmp_path):
    assert "No failure" in pitfall("summary")
    assert "No failure" in pitfall("usage")
    for name in ("s1", "s2"):
        hit_and_fix(shop, name)
    day = pitfall.json("summary")
    assert (day["failures"], day["new"], day["repeats"], day["sessions"]) == (2, 1, 1, 2)
    assert pitfall.json("summary", "session")["key"] == "s2"
    assert pitfall.json("summary", "session", "s1")["new"] == 1
    assert "Rules worth promoting" in pitfall("summary", "week")
    assert pitfall.json("summary", "--project", tmp_path)["failures"] == 0
    assert pitfall.run("summary", "day", "someday").is_refusal(1, "2026-01-31")
    (effect,) = pitfall.json("usage")["effects"]
    assert (effect["briefed"], effect["hit_anyway"]) == (1, 1)
    assert "tokens" in pitfall("usage", "--days", 7)


def test_an_export_comes_back_in(pitfall, shop, tmp_path):
    hit_and_fix(shop)
    pitfall("save", "先启动数据库")
    assert "先启动数据库" in spawn("export", PYTHONIOENCODING="ascii").stdout.decode()
    pitfall("export", file := tmp_path / "memory.json")
    assert json.loads(file.read_bytes())["lessons"] == pitfall.json("export")["lessons"]
    other = ("--store", tmp_path / "other")
    assert "Would import 3 lessons" in pitfall("import", file, "--dry-run", *other)
    assert pitfall.json("list", *other) == []
    assert "pitfall undo" in pitfall("import", file, *other)
    assert len(pitfall.json("list", *other)) == 3  # the pitfall, its recipe and the note
    assert pitfall.json("import", file, *other)["added"] == []
    assert "the batch" in pitfall("undo", *other)
    assert pitfall.json("list", *other) == []
    assert pitfall.run("import", tmp_path / "nothing").is_refusal(1, "Check the path")
    assert pitfall.run("export", tmp_path / "no" / "x.md").is_refusal(1, "x.md")


def test_an_import_that_can_place_nothing_fails_until_a_project_is_named(pitfall, shop, tmp_path):
    bank = tmp_path / "memories" / "--elsewhere--" / "bank.jsonl"
    bank.parent.mkdir(parents=True)
    bank.write_text('{"id": "m_1", "content": "Deploy on Mondays"}\n')
    assert pitfall.run("import", bank.parent).is_refusal(1, "--project")
    shutil.copytree(bank.parent, bank.parent.with_name("--other--"))
    ran = pitfall.run("import", tmp_path)
    assert (ran.code, ran.out.count("--project"), "skipped" in ran.err) == (1, 2, True)
    assert len(pitfall.json("import", bank.parent, "--project", shop)["added"]) == 1


def test_mine(pitfall, home, shop):
    for name in ("past-1", "past-2"):
        write_past_session(home, shop, name)
    printed = pitfall("mine")
    for part in ("Read 2 sessions", "1, of which 1 with a fix", "is told", "pitfall undo"):
        assert part in printed
    assert pitfall.json("mine")["unchanged"] == 2
    pitfall("undo")
    assert pitfall.json("list", "--kind", "pitfall") == []


def test_ctrl_c_stops_mining_and_the_next_run_goes_on(pitfall, home, shop, monkeypatch):
    for name in ("past-1", "past-2"):
        write_past_session(home, shop, name)
    learn = Miner.learn

    def learn_then_interrupt(*arguments):
        learn(*arguments)
        signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(Miner, "learn", learn_then_interrupt)
        ran = pitfall.run("mine")
    assert (ran.code, "Read 1 session" in ran.out, "Stopped early" in ran.err) == (130, True, True)
    assert pitfall.json("mine")["sessions"] == 1
    assert pitfall.json("list")[0]["occurrences"] == 2


def test_replay(pitfall, home, tmp_path):
    calls = [("pytest", NOT_FOUND, 127), ("uv run pytest", "3 passed", 0)]
    rows = [
        {"project": "p", "session": session, "seq": seq, "tool": "bash", "is_error": False}
        | {"arguments": {"command": command}, "output": output, "exit_code": code}
        for session in ("a", "b")
        for seq, (command, output, code) in enumerate(calls)
    ]
    trace = tmp_path / "trace.ndjson.gz"
    trace.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    first, second = map(json.loads, pitfall("replay", trace, "--json").splitlines())
    same = {"seq": 0, "lesson": first["lesson"], "fixed_by": [1]}
    assert first == same | {"session": "a", "forewarned": False}
    assert second == same | {"session": "b", "forewarned": True}
    assert "Replayed 4 calls in 2 sessions" in pitfall("replay", trace, "--no-rules")
    assert not (home / ".pitfall").exists()
    assert pitfall.run("replay", tmp_path / "nothing").is_refusal(1)


def test_tool(pitfall):
    assert len(pitfall.json("tool")) == 13
    key = json.loads(pitfall("tool", "learn", '{"memory": "Deploy on Mondays"}'))["id"]
    piped = spawn("tool", "recall", "-", input=b'\xef\xbb\xbf{"query": "deploy"}\r\n')
    assert json.loads(piped.stdout)["items"][0]["id"] == key
    assert pitfall.run("tool", "recall", "{query: x}").is_refusal(2, "not JSON")
    assert pitfall.run("tool", "recall", "[]").is_refusal(2, "JSON object")
    assert pitfall.run("tool", "recall").is_refusal(1, "needs `query`")
    refused = pitfall.run("tool", "pitfall_resolve", '{"id": "nope"}')
    assert (refused.code, json.loads(refused.out)["ok"]) == (1, False)
