"""The hook as harnesses meet it: a process that answers validly and exits 0, whatever happens."""

import json
import os
import subprocess
import sys
import threading

import pytest

from pitfall import hook, tools
from pitfall.harnesses.launching import hook_command
from pitfall.memory.live import dispatch
from pitfall.memory.opening import refresh
from pitfall.store.disk import heartbeat
from tests.support.agents import FAILS, FIX, RECOVERS
from tests.support.captures import MISSING_MODULE, payload

HARNESSES = [
    "generic",
    "dsh",
    "claude-code",
    "codex",
    "gemini",
    "opencode",
    "copilot",
    "qwen",
    "pi",
]


@pytest.fixture
def root(home):
    return str(home / ".pitfall")


def lines(*events):
    return b"".join(json.dumps(event).encode() + b"\n" for event in events)


def run(command, data, **variables):
    ran = subprocess.run(command, input=data, capture_output=True, env=os.environ | variables)
    assert (ran.returncode, ran.stderr) == (0, b"")
    return [json.loads(line) for line in ran.stdout.splitlines()]


def call(folder, command=FAILS, output=MISSING_MODULE, code=1, session="s1"):
    event = {"event": "call", "session": session, "cwd": str(folder), "tool": "bash"}
    return event | {"arguments": {"command": command}, "output": output, "exit_code": code}


def start(folder, session="s2"):
    return {"event": "start", "session": session, "cwd": str(folder)}


def recovery(folder):
    return [call(folder), call(folder, RECOVERS, "total 3", 0)]


def occurrences(store):
    refresh(store)
    return [x.tally.occurrences for x in store.lessons.select() if x.source == "capture"]


def test_generic_answers_line_for_line(root, shop):
    data = lines(*recovery(shop), {"event": "new-fangled"}, {"request": "offer"}) + b"\n?\n"
    answers = run(hook_command("generic", root), data + lines(start(shop)).rstrip())
    assert len(answers) == 7
    assert answers[2:6] == [{"context": ""}] * 4
    assert FIX in answers[6]["context"]


def test_python_has_the_same_door(shop):
    for event in recovery(shop):
        hook.handle(event)
    assert FIX in hook.handle(start(shop))
    assert hook.handle(None) == hook.handle({"event": "call", "output": object()}) == ""


@pytest.mark.parametrize("harness", ["claude-code", "codex", "gemini"])
def test_each_harness_is_briefed_in_its_own_format(harness, root, shop):
    for event in recovery(shop):
        hook.handle(event)
    sent = payload(harness, "session-start-startup", cwd=str(shop))
    (answer,) = run(hook_command(harness, root), json.dumps(sent, indent=2).encode())
    assert list(answer) == ["hookSpecificOutput"]
    assert FIX in answer["hookSpecificOutput"]["additionalContext"]
    assert heartbeat.last(root, harness, "briefing")


def test_a_briefing_keeps_within_the_harness_s_limit(root, shop, home, store):
    for number in range(60):
        tools.call(store, "learn", {"memory": f"第{number}条" + "很长" * 100}, cwd=str(shop))
    (home / ".pitfall" / "config.yaml").write_text("format: 1\nmaxInjectBytes: 90000\n")
    sent = payload("codex", "session-start-startup", cwd=str(shop))
    (answer,) = run(hook_command("codex", root), lines(sent))
    told = answer["hookSpecificOutput"]["additionalContext"]
    assert 5000 < len(told.encode()) <= 10_000 < len(hook.handle(start(shop, "new")).encode())


def test_twenty_hooks_at_once_lose_no_count(root, shop, store):
    command = hook_command("generic", root)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    hooks = [subprocess.Popen(command, **pipes) for _ in range(20)]
    for number, each in enumerate(hooks):
        each.stdin.write(lines(call(shop, session=f"s{number % 4}") | {"call_id": number}))
        each.stdin.close()
    for each in hooks:
        with each:
            assert list(json.loads(each.stdout.read())) == ["context"]
        assert each.returncode == 0
    assert occurrences(store) == [20]


@pytest.mark.parametrize("harness", HARNESSES)
@pytest.mark.parametrize(
    "data",
    [b"", b"\xff\x00garbage", b"[1]", b"[" * 100_000, b'{"event": [], "hook_event_name": {}}'],
    ids=["empty", "garbage", "list", "deep", "wrong types"],
)
def test_nonsense_gets_an_empty_answer(harness, data, root):
    assert run(hook_command(harness, root), data) in ([], [{}], [{"context": ""}])


def test_broken_unicode_and_a_console_that_is_not_utf_8_lose_nothing(root, tmp_path, store):
    folder = tmp_path / "报表"
    broken = lines(call(folder, output=f"\ud83d RAW\n{MISSING_MODULE}")).replace(
        b"RAW", b"\xe9\xff"
    )
    script = [sys.executable, "-c", "from pitfall.hook import main; main()", "generic"]
    data = b"\xef\xbb\xbf" + broken + lines(start(folder))
    answers = run(script, data, PYTHONIOENCODING="cp437")
    assert "报表" in answers[1]["context"]
    assert occurrences(store) == [1]


def test_ten_megabytes_are_learned_from_and_seventeen_are_skipped(root, shop, store):
    big, huge = (call(shop, output="noise\n" * n + MISSING_MODULE) for n in (1_700_000, 2_500_000))
    answers = run(hook_command("generic", root), lines(big, huge, start(shop)))
    assert len(answers) == 3
    assert occurrences(store) == [1]
    assert "16 MB" in heartbeat.errors(root)[-1]["message"]


@pytest.mark.parametrize("trouble", ["a file", "of a later format", "locked"])
def test_an_unusable_store_does_no_harm(trouble, root, shop, home, store):
    def answers():
        return run(hook_command("generic", root), lines(start(shop), *recovery(shop)))

    if trouble == "locked":
        with store.locked():
            assert len(answers()) == 3
        assert occurrences(store) == [1]
        return
    root = str(home / "other")
    if trouble == "a file":
        (home / "other").write_text("mine")
    else:
        os.mkdir(root)
        (home / "other" / "config.yaml").write_text("format: 99\n")
    assert [list(answer) for answer in answers()] == [["context"]] * 3


def test_dsh_is_offered_the_tools_that_are_on_and_not_taken(root, home):
    def offer():
        (reply,) = run(hook_command("dsh", root), lines({"request": "offer", "id": 7}))
        assert reply["id"] == 7
        return len(reply["result"]["tools"]), reply["result"]["web"]

    assert offer() == (13, False)
    (home / ".pitfall" / "config.yaml").write_text("factTools: false\nwebApi: true\n")
    assert offer() == (11, True)
    (home / ".dsh").mkdir()
    (home / ".dsh" / "cordis.patch.yml").write_text("- insert: [{name: dsh-pitfall-memory}]\n")
    assert offer() == (6, False)


def test_an_unknown_harness_still_exits_0(root):
    ran = subprocess.run(hook_command("vim", root), input=b"{}", capture_output=True)
    assert (ran.returncode, ran.stdout) == (0, b"")
    assert b"usage" in ran.stderr


def test_a_process_gives_up_on_a_stuck_event_and_answers_the_next(root, shop):
    stuck = (
        "import time; from pitfall import hook; from pitfall.memory.live import dispatch as live;"
        "from pitfall.hook import events; events.DEADLINE = 0.5;"
        "live.answer = lambda got: 'next' if got.event['session'] else time.sleep(600);"
        "hook.main()"
    )
    answers = run([sys.executable, "-c", stuck, "generic"], lines(start(shop, ""), start(shop)))
    assert answers == [{"context": ""}, {"context": "next"}]


def test_a_process_with_no_time_at_all_loses_neither_a_failure_nor_its_fix(root, shop):
    starved = "from pitfall.hook import events, main; events.DEADLINE = 1e-9; main()"
    events = [
        call(shop, "pytest", "bash: pytest: command not found", 127),
        call(shop, "uv run pytest", "", 0),
    ]

    for event in events:
        ran = subprocess.run(
            [sys.executable, "-c", starved, "generic"], input=lines(event), capture_output=True
        )
        assert (ran.returncode, json.loads(ran.stdout), ran.stderr) == (0, {"context": ""}, b"")

    assert "uv run pytest" in hook.handle(start(shop, "next"))


def test_python_gives_up_too_and_notes_why(root, shop, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr("pitfall.hook.events.DEADLINE", 0.05)
    monkeypatch.setattr(dispatch, "answer", lambda *_: released.wait())
    assert hook.handle(start(shop)) == ""
    released.set()
    assert "Gave up" in heartbeat.errors(root)[0]["message"]


def test_a_successful_call_loads_nothing_heavy(root, shop):
    success = lines(call(shop, "ls", "a b", 0))
    run(hook_command("generic", root), lines(start(shop, "s1")) + success)
    python, *rest = hook_command("generic", root)
    ran = subprocess.run([python, "-X", "importtime", *rest], input=success, capture_output=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert "pitfall.hook" in loaded
    assert loaded.isdisjoint({"yaml", "sqlite3", "pitfall.store.store"})
