"""Calls that someone's hook denied or rewrote.

The logs in `guarded/` are from the real harnesses, cut down to their calls. A hook denied `npx tsc`
in its answer and `npx jest` by exiting 2, put `PYTHONPATH=src` before `python3 report.py`, and
turned `echo fine` into `echo broken; exit 3`.
"""

import json

import pytest

from pitfall.harnesses import adapter
from pitfall.harnesses.logs import Log, Reading
from tests.support.agents import RECOVERS
from tests.support.captures import CAPTURES, LOGS, payload

GUARDED = CAPTURES / "guarded"
DENIALS = {
    "claude-code-2.1.358.jsonl": "PreToolUse:Bash hook error: Use pnpm typecheck.",
    "claude-code-2.1.138.jsonl": "Use pnpm typecheck.",
    "codex-0.177.3.jsonl": "Command blocked by PreToolUse hook: Use pnpm typecheck",
    "codex-0.177.3-code-mode.jsonl": "Command blocked by PreToolUse hook: Use pnpm typecheck",
    "codex-0.146.0-code-mode.jsonl": (
        "Command blocked by PreToolUse hook: Use pnpm typecheck.. Command: npx tsc"
    ),
    "gemini-0.72.0.jsonl": "Tool execution blocked: Use pnpm typecheck.",
    "gemini-0.36.0.json": "Tool execution blocked: Use pnpm typecheck.",
    "dsh-0.2.1rc2.jsonl": "Use pnpm typecheck.",
}


def harness_of(name):
    return adapter(name.partition("-0.")[0].partition("-2.")[0])


def calls(name):
    items = Reading(Log(harness_of(name), str(GUARDED / name), 0, 0)).items()
    return [item for item in items if item["event"] == "call"]


def rows(name):
    return list(map(json.loads, (GUARDED / name).read_bytes().splitlines()))


def commands(events):
    return [event["arguments"].get("command") for event in events if event["event"] == "call"]


@pytest.mark.parametrize("log", DENIALS)
def test_a_denied_call_failed_with_the_hook_s_message(log):
    denied = calls(log)[:2]
    assert commands(denied) == ["npx tsc", "npx jest"]
    assert denied[0]["output"] == DENIALS[log]
    for call in denied:
        assert (call["is_error"], call["exit_code"]) == (True, None)
        assert not call.get("cancelled")


@pytest.mark.parametrize("log", [log for log in DENIALS if "0.146" not in log])
def test_a_rewritten_call_is_the_command_that_ran(log):
    ran = calls(log)[2:4]
    assert commands(ran) == [RECOVERS, "echo broken; exit 3"]
    assert [(x["exit_code"], x["output"].strip()) for x in ran] == [(0, "total 3"), (3, "broken")]


@pytest.mark.parametrize("log", [log for log in DENIALS if "claude" in log])
def test_what_the_user_or_their_rules_refused_stays_cancelled(log):
    by_rule, by_hook, not_granted = calls(log)[-3:]
    assert [x["cancelled"] for x in (by_rule, by_hook, not_granted)] == [True, False, True]


def test_a_rewritten_call_is_left_out_when_the_log_does_not_say_what_ran():
    silent = [row for row in rows("claude-code-2.1.358.jsonl") if row["type"] != "attachment"]
    found = commands(adapter("claude-code").read_log("log", silent))
    assert found[:3] == ["npx tsc", "npx jest", "echo plain; exit 4"]


def test_in_a_script_the_denied_command_is_the_one_that_did_not_run():
    *_, first, denied, _edit = calls("codex-0.177.3-code-mode.jsonl")
    assert commands([first, denied]) == ["echo one", "npx tsc"]
    assert (first["exit_code"], denied["is_error"]) == (0, True)


@pytest.mark.parametrize(
    ("script", "command"),
    [
        (r"""text(await tools.exec_command({cmd: "a \"b\"\n\u00e9"}))""", 'a "b"\né'),
        (r"text(await tools.exec_command({workdir: 'w', 'cmd': 'it\'s $A'}))", "it's $A"),
        ("text(await tools.shell_command({command: `a\nb`, timeout_ms: 9}))", "a\nb"),
        ("text(await tools.exec_command({cmd: `make ${target}`}))", None),
        ("text(await tools.exec_command({cmd: 'make ' + target}))", None),
        ("await tools.exec_command({cmd: 'a'}); text(await tools.exec_command({cmd: 'b'}))", None),
    ],
)
def test_a_script_s_command_is_taken_only_where_it_is_certain(script, command):
    asked = {"type": "custom_tool_call", "name": "exec", "input": script}
    said = 'Script completed\nOutput:\n{"exit_code": 2, "output": "no"}'
    both = (asked, {"type": "custom_tool_call_output", "output": said})
    found = list(adapter("codex").read_log("log", [{"payload": each} for each in both]))
    assert commands(found) == ([command] if command else [])
    assert found[0]["event"] == ("call" if command else "unread")


def test_claude_code_tells_of_a_denial_at_once(store):
    denied = {"tool_name": "Bash", "tool_input": {"command": "npx tsc"}, "tool_use_id": "1"}
    batch = [
        denied | {"tool_response": "PreToolUse:Bash hook error: No."},
        denied | {"tool_response": "Permission to use Bash has been denied.", "tool_use_id": "2"},
    ]
    sent = payload("claude-code", "batch-edit-failed", tool_calls=batch)
    (event,) = adapter("claude-code").events(sent, store.root)
    assert (event["call_id"], event["is_error"], event["cancelled"]) == ("1", True, False)


@pytest.mark.parametrize(
    "name", ["codex-0.177.3.jsonl", "codex-0.177.3-code-mode.jsonl", "gemini-0.72.0.jsonl"]
)
def test_a_denial_that_reached_no_hook_comes_once_and_before_the_next_call(store, home, name):
    harness = harness_of(name)
    log = home / LOGS[harness.name][1]

    def hear(what):
        sent = payload(harness.name, what, transcript_path=str(log))
        return commands(harness.events(sent, store.root))

    hear("session-start-startup")
    log.parent.mkdir(parents=True)
    log.write_bytes((GUARDED / name).read_bytes())
    first, second, *_, own = hear("post-shell-ok")
    assert (first, second) == ("npx tsc", "npx jest")
    assert hear("post-shell-ok") == [own]
    swept = hear("stop")
    assert {"echo broken; exit 3", "echo plain; exit 4"} <= set(swept)
    assert "npx jest" not in swept
