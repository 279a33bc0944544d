import json
import os
import subprocess
import time

import pytest

from pitfall.harnesses import adapter
from pitfall.harnesses.connecting import connect
from pitfall.harnesses.doctor.checks import broken_links, examine
from pitfall.harnesses.setups import setup_of
from pitfall.hook.events import receive
from pitfall.records import times
from pitfall.records.errors import Refused
from pitfall.store.disk import heartbeat
from tests.support.captures import CAPTURES, payload, place_log, write_claude_log


@pytest.fixture
def root(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))  # whatever harnesses this machine has stay out of it
    return str(home / ".pitfall")


def failures(root):
    found = {(f.subject, f.check): f for f in examine(root) if f.state == "fail"}
    assert all(finding.remedy for finding in found.values())
    return found


def start_a_session(shop):
    event = payload("claude-code", "session-start-startup", cwd=str(shop))
    command = setup_of("claude-code").commands()[0]
    subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True)


def backdate(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_with_nothing_connected_that_is_the_failure(root, home):
    (home / ".gemini").mkdir()
    states = {f.subject: f.state for f in examine(root) if f.check == "connected"}
    assert (states["gemini"], states["codex"], states["harnesses"]) == ("warn", "note", "fail")


def test_a_working_chain_is_checked_in_order(root, shop):
    connect("claude-code", root)
    start_a_session(shop)
    checks = [(f.check, f.state) for f in examine(root) if f.subject in ("claude-code", "store")]
    names = "connected, command, last event, last briefing, store, audit, hook errors"
    assert checks == [(name, "ok") for name in names.split(", ")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("python", "gone", "does not exist"), ("import main", "import nothing", "ImportError")],
)
def test_a_stale_command_is_found(root, home, old, new, cause):
    connect("claude-code", root)
    settings = home / ".claude" / "settings.json"
    settings.write_text(settings.read_text().replace(old, new))
    assert cause in failures(root)["claude-code", "command"].detail
    connect("claude-code", root)
    assert failures(root) == {}


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("place", ["versions/{}", "Caskroom/{}/claude", "npm/cli.js"])
def test_a_claude_code_that_our_hooks_would_harm_is_refused_and_named(root, home, place):
    def install(version):
        program = home / place.format(version)
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch(0o755)
        if "npm" in place:
            manifest = {"name": "@anthropic-ai/claude-code", "version": version}
            program.with_name("package.json").write_text(json.dumps(manifest))
        (home / "claude").unlink(missing_ok=True)
        (home / "claude").symlink_to(program)

    install("2.1.101")
    connect("claude-code", root)
    install("2.1.99")
    assert "permission rules" in failures(root)["claude-code", "settings"].detail
    with pytest.raises(Refused, match="Update it"):
        connect("claude-code", root)


def test_a_hook_that_writes_to_another_store_is_found(root, home):
    connect("gemini", str(home / "other"))
    assert "other" in failures(root)["gemini", "command"].detail


def test_a_missing_plugin_file_is_found(root, home):
    connect("dsh", root)
    (home / ".dsh" / "pitfall-memory.mjs").unlink()
    assert list(failures(root)) == [("dsh", "connected")]


def test_codex_s_hooks_need_trust_and_a_file_that_it_accepts(root, home):
    connect("codex", root)
    assert "/hooks" in failures(root)["codex", "trusted"].remedy
    hooks = home / ".codex" / "hooks.json"
    hooks.write_text(hooks.read_text().replace("{", '{"$schema": "x",', 1))
    assert "$schema" in failures(root)["codex", "trusted"].detail


def test_hooks_that_are_switched_off_and_broken_settings_are_found(root, home):
    connect("claude-code", root)
    settings = home / ".claude" / "settings.json"
    settings.write_text(settings.read_text().replace("{", '{"disableAllHooks": true,', 1))
    assert list(failures(root)) == [("claude-code", "enabled")]
    settings.write_text("{\n,")
    assert "line 2" in failures(root)["claude-code", "settings"].detail


@pytest.mark.parametrize("owner", ["home", "shop"])
def test_our_hook_among_gemini_s_disabled_ones_is_found(root, shop, monkeypatch, request, owner):
    connect("gemini", root)
    monkeypatch.chdir(shop)
    (shop / ".gemini").mkdir()
    (shop / ".gemini" / "settings.json").write_text('{"ui": {}}')
    settings = request.getfixturevalue(owner) / ".gemini" / "settings.json"
    listed = settings.read_text().replace("{", '{"hooksConfig": {"disabled": ["theirs"]},', 1)
    settings.write_text(listed)
    assert failures(root) == {}
    settings.write_text(listed.replace("theirs", "pitfall-memory"))
    finding = failures(root)["gemini", "enabled"]
    assert "hooksConfig.disabled" in finding.detail
    assert str(settings) in finding.remedy


def test_sessions_that_sent_no_event_mean_that_capture_has_stopped(root, home, shop):
    backdate(place_log(home, "claude-code"), 7200)
    connect("claude-code", root)
    backdate(home / ".claude" / "settings.json", 3600)
    assert failures(root) == {}, "a session from before connecting is no sign"

    write_claude_log(home, "one", shop, ["Go"], start=time.time())
    assert "no event has arrived" in failures(root)["claude-code", "last event"].detail
    start_a_session(shop)
    assert failures(root) == {}

    backdate(home / ".pitfall" / "cache" / "heartbeat" / "claude-code.event", 120)
    assert "2 minutes ago" in failures(root)["claude-code", "last event"].detail


@pytest.mark.parametrize("step", ["An idle session's note", ("make", 0, "done")])
def test_a_session_that_goes_on_unheard_is_found_but_not_one_that_idles(root, home, shop, step):
    connect("claude-code", root)
    start_a_session(shop)
    for path in (".claude/settings.json", ".pitfall/cache/heartbeat/claude-code.event"):
        backdate(home / path, 3600)
    opening = {"type": "user", "message": {"content": "Go"}}
    opening["timestamp"] = times.from_epoch(time.time() - 3700)
    write_claude_log(home, "one", shop, [opening, step], start=time.time())
    assert bool(failures(root)) == isinstance(step, tuple)


def _renamed(value, names):
    if isinstance(value, dict):
        return {key + "2" * (key in names): _renamed(x, names) for key, x in value.items()}
    return value


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("claude-code", "stdout"),
        ("claude-code", "command"),
        ("gemini", "llmContent"),
        ("qwen", "llmContent"),
        ("copilot", "textResultForLlm"),
        ("opencode", "exit"),
        ("pi", "content"),
    ],
)
def test_results_in_a_new_shape_are_found_until_one_can_be_read(root, shop, name, field):
    if name in ("claude-code", "gemini"):
        passed = payload(name, "post-shell-ok", cwd=str(shop))
    else:
        lines = (CAPTURES / name / "events.jsonl").read_text("utf-8").splitlines()
        passed = json.loads(next(line for line in lines if "total 3" in line))
    connect(name, root)
    for _ in range(3):
        receive(adapter(name), root, _renamed(passed, [field]))
    (link,) = broken_links(root)
    assert (link.subject, link.check) == (name, "results")
    receive(adapter(name), root, passed)
    assert heartbeat.marks(root, name, "unread") == []


def test_the_store_s_troubles_are_named(root, home):
    connect("gemini", root)
    heartbeat.note_error(root, "gemini", "OSError: disk full")
    lesson = home / ".pitfall" / "lessons" / "global" / "0123456789abcdef.md"
    lesson.parent.mkdir(parents=True)
    lesson.write_text("---\nstatus: [\n---\n")
    (home / ".pitfall" / "config.yaml").write_text("format: 1\ninject: false\n")
    found = {f.check: f for f in examine(root) if f.subject == "store"}
    assert lesson.name in found["audit"].detail
    assert "disk full" in found["hook errors"].detail
    assert "inject true" in found["settings"].remedy


def test_a_store_that_is_a_file_fails(root, home):
    (home / ".pitfall").write_text("")
    assert "is a file" in failures(root)["store", "store"].detail
