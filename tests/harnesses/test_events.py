"""What each harness's captured payloads mean."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitfall.harnesses import adapter, installable
from pitfall.hook.events import receive
from pitfall.memory.briefing.promoted import END, START, read_by_harness
from pitfall.records.event import has_failed
from tests.support.captures import CAPTURES, LOGS, payload, place_log


@pytest.fixture
def events(home):
    def events(harness, sent, **changes):
        sent = payload(harness, sent, **changes) if isinstance(sent, str) else sent
        return list(adapter(harness).events(sent, str(home / ".pitfall")))

    return events


@pytest.mark.parametrize(
    ("harness", "name", "expected"),
    [
        ("claude-code", "session-start-resume", {"event": "start"}),
        ("claude-code", "session-start-compact", {"event": "compact"}),
        ("claude-code", "subagent-start", {"event": "start", "agent": "a2239f051e6b76ba3"}),
        ("claude-code", "post-shell-ok", {"tool": "bash", "exit_code": 0, "output": "ok"}),
        ("claude-code", "post-shell-failed", {"exit_code": 3, "output": "out\nerr"}),
        ("claude-code", "post-shell-no-match", {"exit_code": None, "is_error": False}),
        ("claude-code", "post-shell-timeout-backgrounded", {"exit_code": None, "timed_out": True}),
        ("claude-code", "post-shell-timeout-killed", {"exit_code": 143, "timed_out": True}),
        ("claude-code", "post-read-failed", {"tool": "read", "is_error": True}),
        ("claude-code", "post-mcp-failed", {"tool": "recall", "output": "no match"}),
        ("claude-code", "batch-edit-failed", {"tool": "edit", "is_error": True}),
        ("claude-code", "prompt-background-failed", {"tool": "bash", "exit_code": 5}),
        ("claude-code", "stop-failure", {"event": "turn_end", "silent": True}),
        ("claude-code", "session-end", {"event": "end"}),
        ("codex", "session-start-compact", {"event": "compact"}),
        ("codex", "post-shell-ok", {"exit_code": None, "output": "ok\n"}),
        ("codex", "post-edit-ok", {"tool": "edit", "arguments": {"file_path": "app.py"}}),
        ("codex", "interrupt", {"event": "turn_end"}),
        ("gemini", "post-shell-ok", {"exit_code": 0, "output": "ok"}),
        ("gemini", "post-shell-failed", {"exit_code": 1, "is_error": False}),
        ("gemini", "post-shell-interrupted", {"cancelled": True}),
        ("gemini", "post-edit-failed", {"tool": "edit", "is_error": True, "silent": True}),
    ],
)
def test_a_payload_is_one_event(events, harness, name, expected):
    (event,) = events(harness, name)
    assert {key: event[key] for key in expected} == expected
    assert event["session"]
    assert event["cwd"].startswith("/home/dev/shop")


@pytest.mark.parametrize(
    ("harness", "name"),
    [("claude-code", "prompt"), ("gemini", "pre-compress")],
)
def test_some_payloads_mean_nothing(events, harness, name):
    assert events(harness, name) == []


@pytest.mark.parametrize(
    "theirs", [{"cursor_version": "3"}, {"tool_result": {"text_result_for_llm": "exit code 1"}}]
)
def test_another_host_s_call_is_not_taken_for_claude_code_s(events, theirs):
    assert events("claude-code", "post-shell-ok", **theirs) == []


@pytest.mark.parametrize(
    ("file", "reads_agents_file"),
    [("CLAUDE.md", False), ("code/CLAUDE.local.md", False), (".claude/CLAUDE.md", True)],
)
def test_claude_code_skips_agents_md_for_a_file_of_its_own_above(home, file, reads_agents_file):
    shop = home / "code" / "shop"
    for path in (home / file, shop / "AGENTS.md"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{START}\n- Use uv. <!-- abc -->\n{END}\n" * (path.parent == shop))
    sent = payload("claude-code", "session-start-startup", cwd=str(shop))
    (received,) = receive(adapter("claude-code"), str(home / ".pitfall"), sent)
    assert ("abc" in read_by_harness(str(shop), received.event["reads"])) == reads_agents_file


def test_gemini_s_wrapping_is_no_part_of_the_output(events):
    (event,) = events("gemini", "post-shell-failed")
    assert event["output"].startswith("Traceback")
    assert event["output"].endswith("No module named 'yamlx'")


@pytest.mark.parametrize(
    ("log", "name", "code"),
    [
        ("codex", "post-shell-failed", 1),
        ("codex", "post-shell-ok", 0),
        ("codex-code-mode", "post-shell-failed-code-mode", 3),
    ],
)
def test_codex_s_exit_code_comes_from_its_log(events, home, log, name, code):
    (event,) = events("codex", name, transcript_path=str(place_log(home, log)))
    assert event["exit_code"] == code


@pytest.mark.parametrize("harness", ["claude-code", "codex", "gemini"])
def test_the_sweep_finds_each_failure_that_reached_no_hook_once(events, home, harness):
    log = {"transcript_path": str(home / LOGS[harness][1]), "session_id": "s"}
    events(harness, "session-start-startup", **log)
    place_log(home, harness)
    failed = {"tool_use_id": "toolu_3_0"} if harness == "claude-code" else {}
    events(harness, "post-shell-failed", **log, **failed)
    *late, turn_end = events(harness, "stop", **log)
    (swept,) = filter(has_failed, late)
    assert (swept["tool"], swept["is_error"], swept["silent"]) == ("edit", True, True)
    assert [event["event"] for event in events(harness, "stop", **log)] == [turn_end["event"]]


def test_a_resumed_session_s_past_is_left_to_mining(events, home):
    log = {"transcript_path": str(place_log(home, "codex"))}
    events("codex", "session-start-resume", **log)
    assert [event["event"] for event in events("codex", "stop", **log)] == ["turn_end"]


@pytest.mark.parametrize("harness", ["claude-code", "codex", "gemini"])
def test_context_goes_only_where_it_does_no_harm(harness):
    answer = adapter(harness).answer
    started = answer(payload(harness, "session-start-startup"), "Mind")
    assert started == {
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Mind"}
    }
    assert not answer(payload(harness, "stop"), "Mind")
    assert not answer(payload(harness, "post-shell-failed"), "")


@pytest.mark.parametrize("version", ["0.1.5rc1", "0.2.1rc2"])
def test_dsh_s_results_are_read_by_value(events, version):
    lines = (CAPTURES / "dsh" / version / "plugin-events.jsonl").read_bytes().splitlines()
    found = [event for line in lines for event in events("dsh", json.loads(line))]
    calls = {event["call_id"]: event for event in found if event["event"] == "call"}
    assert (found[0]["event"], found[-1]["event"]) == ("start", "turn_end")
    assert [calls[f"call_{n}"]["exit_code"] for n in (1, 2, 5, 7)] == [0, 2, 1, None]
    assert calls["call_2"]["output"] == "building\nerror: no such target"
    assert calls["call_4"]["is_error"]
    assert "[sandbox: file access denied" in calls["call_5"]["output"]
    assert calls["call_7"]["timed_out"]


PROMOTED = "[still running after 9ms; moved to background job bash-7]\nThe command keeps running."


def dsh_shell(text, **result):
    result["content"] = [{"type": "text", "text": text}]
    return {"event": "post-tool", "session_id": "s", "tool": "bash", "result": result}


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (dsh_shell("[exit code: 2]", value={"kind": "foreground", "exitCode": 0}), 0),
        (dsh_shell("no\n[exit code: 2]\n(Omitted 9 bytes. Full output: x)"), 2),
        (dsh_shell("no\n[Command finished with exit code 2]", value="no"), 2),
        (dsh_shell(f"Listening\n{PROMOTED}", value={"kind": "promoted"}), None),
        (dsh_shell("started background job bash-1", value={"kind": "background"}), None),
    ],
)
def test_dsh_s_markers(events, sent, code):
    assert events("dsh", sent)[0]["exit_code"] == code


def test_a_dsh_job_s_outcome_is_its_command_s(events):
    events("dsh", dsh_shell(f"Listening\n{PROMOTED}") | {"arguments": {"command": "serve"}})
    read = {"tool": "job_output", "arguments": {"job_id": "bash-7"}}
    (event,) = events("dsh", dsh_shell("Crashed\n[status: completed, exit code: 4]") | read)
    assert (event["arguments"], event["exit_code"]) == ({"command": "serve"}, 4)


@pytest.mark.parametrize(
    "asked",
    [
        {"type": "custom_tool_call", "name": "apply_patch", "input": "--- a/x\n+++ b/x"},
        {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "apply_patch"}'},
    ],
)
def test_a_codex_patch_in_the_wrong_format_is_a_failure(asked):
    said = {"type": f"{asked['type']}_output", "output": "apply_patch verification failed: no"}
    rows = [{"type": "response_item", "payload": each | {"call_id": "c"}} for each in (asked, said)]
    (event,) = adapter("codex").read_log("log", rows)
    assert (event["tool"], event["is_error"], event["output"]) == ("edit", True, said["output"])


def test_a_dsh_subagent_belongs_to_its_parent_s_session(events):
    (event,) = events("dsh", dsh_shell("ok") | {"origin": "subagent", "parentSession": "p"})
    assert (event["session"], event["agent"]) == ("p", "s")


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        *((time, "2026-01-01T00:00:00.000Z") for time in (1767225600, 1767225600000, "2026-01-01")),
        *((time, None) for time in (5, True, 1e300, "0001-01-01", "9999-01-01", "soon")),
    ],
)
def test_a_time_that_no_clock_shows_counts_as_absent(events, sent, read):
    (event,) = events("generic", {"event": "start", "time": sent})
    assert event.get("time") == read


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


ROWS = {
    harness.name: [
        line
        for file in sorted((CAPTURES / harness.name).rglob("*.json*"))
        if file.suffix != ".zstd"
        for line in (
            file.read_bytes().splitlines() if file.suffix == ".jsonl" else [file.read_bytes()]
        )
    ]
    for harness in installable()
}


@pytest.mark.parametrize("harness", ROWS)
@given(data=st.data())
def test_a_field_of_another_type_raises_nothing(events, harness, data):
    row = json.loads(data.draw(st.sampled_from(ROWS[harness])))
    *parents, key = data.draw(st.sampled_from(list(places(row))))
    parent = row
    for step in parents:
        parent = parent[step]
    parent[key] = data.draw(st.sampled_from([None, True, -1.5, "", "\0", [], [[]], {}, {"a": 1}]))
    found = [*events(harness, row), *adapter(harness).read_log("log", [row])]
    assert all(isinstance(item.get("output", ""), str) for item in found)
