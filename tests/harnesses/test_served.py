"""Claude Code's and Codex's per-call events as calls of the MCP server, and what it misses."""

import json
import os
import time

import pytest

from pitfall import hook
from pitfall.harnesses import adapter
from pitfall.harnesses.connecting import connect, disconnect
from pitfall.harnesses.doctor.checks import broken_links, examine
from pitfall.harnesses.launching import server_command
from pitfall.harnesses.setups import setup_of
from pitfall.hook import events
from pitfall.memory.guard.rules import add_rule
from pitfall.memory.opening import refresh
from pitfall.records.change import PERSON
from pitfall.records.lesson import GLOBAL
from tests.support.agents import FAILS, FIX, RECOVERS
from tests.support.captures import CAPTURES, MISSING_MODULE, payload, write_claude_log
from tests.support.serving import client_of, hook_call, install_program

pytestmark = pytest.mark.skipif(os.name == "nt", reason="its programs are shell scripts")
RECOVERY = [(FAILS, 1, MISSING_MODULE), (RECOVERS, 0, "total 3")]
PER_CALL = [
    (name, file.stem)
    for name in ("claude-code", "codex")
    for file in sorted((CAPTURES / name).glob("*.json"))
    if json.loads(file.read_bytes()).get("hook_event_name") in adapter(name).served
]


@pytest.fixture
def root(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    install_program(home, "claude", "2.1.358")
    install_program(home, "codex", "0.177.3")
    return str(home / ".pitfall")


def server_finding(root, name="claude-code"):
    return next((x for x in examine(root) if (x.subject, x.check) == (name, "server")), None)


@pytest.mark.parametrize(("name", "capture"), PER_CALL)
def test_a_served_event_is_the_one_that_a_command_gets(name, capture, root):
    harness, sent = adapter(name), payload(name, capture)
    call = hook_call(name, sent)
    served = harness.payload_of(call["arguments"], call["_meta"])
    assert list(harness.events(served, root + "1")) == list(harness.events(sent, root + "2"))


@pytest.mark.parametrize(
    ("name", "version", "is_served"),
    [
        ("claude-code", "2.1.117", False),
        ("claude-code", "2.1.118", True),
        ("claude-code", "unknown", False),
        ("codex", "0.146.0", False),
        ("codex", "1.0.0", True),
    ],
)
def test_only_a_release_that_can_do_it_is_served(name, version, is_served, root, home):
    install_program(home, adapter(name).program, version)
    files = connect(name, root).files
    assert setup_of(name).is_served() == is_served
    assert not connect(name, root).changed
    disconnect(name)
    assert not any(map(os.path.exists, files))


def test_commands_go_on_working_and_the_doctor_says_how_to_do_without(root, home):
    connect("claude-code", root, commands=True)
    assert broken_links(root) == []
    assert server_finding(root)[2::2] == ("note", "Run `pitfall connect claude-code`.")
    connect("claude-code", root)
    assert server_finding(root) is None
    (home / "claude").unlink()
    assert not connect("claude-code", root).changed, "as from an app with another PATH"


@pytest.mark.parametrize("why", ["2.1.117", "switched off", "Cursor", "config.toml"])
def test_what_keeps_the_server_from_hearing_is_named_and_gets_commands(why, root, home):
    name = "codex" if why == "config.toml" else "claude-code"
    *_, servers = connect(name, root).files
    if why == "2.1.117":
        install_program(home, "claude", why)
    elif why == "switched off":
        off = {"projects": {str(home): {"disabledMcpServers": ["pitfall"]}}}
        state = home / ".claude.json"
        state.write_text(json.dumps(json.loads(state.read_bytes()) | off))
    elif why == "Cursor":
        (home / ".cursor").mkdir()
    else:
        with open(servers, "a") as config:
            config.write("enabled = false\n")
    found = server_finding(root, name)
    assert (found.state, why in found.detail) == ("warn" if why == "Cursor" else "fail", True)
    connect(name, root)
    assert not setup_of(name).is_served()


def test_the_server_learns_hints_and_stops_and_hides_the_tool(root, store, shop):
    def sent(capture, command, session="s1", **more):
        call = {"tool_input": {"command": command}, "tool_use_id": f"{session} {command}"}
        whose = {"session_id": session, "cwd": str(shop), "transcript_path": ""}
        return hook_call("claude-code", payload("claude-code", capture, **whose, **call, **more))

    add_rule(store, GLOBAL, "touch", "Use the editor.", PERSON)
    error = f"Exit code 1\n{'noise' * 400_000}\n{MISSING_MODULE}"
    with client_of(server_command(root)) as client:
        client.hook(sent("post-shell-failed", FAILS, error=error))
        client.hook(sent("post-shell-ok", RECOVERS))
        assert FIX in client.hook(sent("post-shell-failed", FAILS, "s2", error=error))
        assert client.hook(sent("pre-shell", "ls")) == ""
        forbidden = sent("pre-shell", "touch a")
        stop = json.loads(client.hook(forbidden))["hookSpecificOutput"]
        assert stop["permissionDecision"] == "deny"

        assert "hook" not in [x["name"] for x in client.ask("tools/list", {})["result"]["tools"]]
        for key in ("claudecode/toolUseId", "callId"):
            refusal = client.ask("tools/call", forbidden | {"_meta": {key: "1"}})["result"]
            assert "There is no tool" in refusal["content"][0]["text"]
        assert client.hook({"name": "hook", "arguments": {"harness": "vim"}}) == ""


@pytest.fixture
def turn(root, home, shop, monkeypatch):
    """Plays a turn in which only some calls are heard, and returns the answer to Stop."""
    # An alarm is for a process of our own, and a test's thread may not be the main one.
    monkeypatch.setattr(events, "in_own_process", lambda _, job: job())

    def turn(session, steps, heard):
        def send(capture, **more):
            whose = {"session_id": session, "cwd": str(shop), "transcript_path": str(log)}
            sent = payload("claude-code", capture, **whose, **more)
            return events.answer(adapter("claude-code"), root, sent, more=False)

        log = write_claude_log(home, session, shop, [])
        send("session-start-startup")
        for number in heard:
            command, code, output = steps[number]
            call = {"tool_input": {"command": command}, "tool_use_id": f"toolu_{number}"}
            send("pre-shell", **call)
            result = {"error": f"Exit code {code}\n{output}", "tool_response": {"stdout": output}}
            send("post-shell-failed" if code else "post-shell-ok", **call, **result)
        write_claude_log(home, session, shop, steps, start=time.time())
        return send("stop")

    return turn


@pytest.mark.parametrize("heard", [[], [0], [1]])
def test_the_sweep_recovers_the_fix_and_the_lapse_is_told(heard, turn, root, store, shop):
    connect("claude-code", root)
    assert f"not hear {2 - len(heard)} of" in turn("s1", RECOVERY, heard)["systemMessage"]
    assert FIX in hook.handle({"event": "start", "session": "next", "cwd": str(shop)})
    refresh(store)
    assert [x.tally.occurrences for x in store.lessons.select() if x.source == "capture"] == [1]
    (link,) = broken_links(root)
    assert "Claude Code 2.1.358" in link.detail

    assert turn("s2", RECOVERY[1:], [0]) is None
    assert broken_links(root) == []


@pytest.mark.parametrize(
    ("source", "unguarded"), [("unified_exec_startup", 1), ("user_shell", None)]
)
def test_a_command_that_the_person_typed_is_no_lapse(source, unguarded, root, home):
    codex, log = adapter("codex"), home / "rollout.jsonl"
    list(codex.events(payload("codex", "session-start-startup", transcript_path=str(log)), root))
    item = {
        "type": "CommandExecution",
        "id": "1",
        "command": "ls",
        "exit_code": 0,
        "source": source,
    }
    log.write_text(json.dumps({"payload": {"type": "item_completed", "item": item}}) + "\n")
    *_, turn_end = codex.events(payload("codex", "stop", transcript_path=str(log)), root)
    assert turn_end.get("unguarded") == unguarded


def test_a_pass_that_was_missed_is_no_fix_for_a_later_failure(turn, shop):
    assert turn("s1", RECOVERY[::-1], [1]) is None, "and only served hooks warn"
    assert FIX not in hook.handle({"event": "start", "session": "next", "cwd": str(shop)})
