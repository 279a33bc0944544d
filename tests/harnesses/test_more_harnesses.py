"""OpenCode, Copilot CLI, Qwen Code and pi, and the hosts that borrow Claude Code's hooks.

Each `events.jsonl` is what the hook was sent during the real session that the log beside it holds:
a failure and its fix, a stop by the guard, the tools' own errors, and a subagent.
"""

import codecs
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pitfall import hook
from pitfall.harnesses import adapter, named
from pitfall.harnesses.connecting import approve, connect, disconnect
from pitfall.harnesses.doctor.checks import examine
from pitfall.harnesses.launching import hook_command
from pitfall.harnesses.logs import Reading, logs_of
from pitfall.harnesses.past_sessions import mine, session_hits, unmined
from pitfall.harnesses.setups import setup_of
from pitfall.memory.capture.calls import STOPPED
from pitfall.memory.live import dispatch
from pitfall.records.errors import Refused
from pitfall.records.event import has_failed
from pitfall.store.disk import heartbeat
from tests.support.agents import BRIEFING, FAILS, FIX, RECOVERS
from tests.support.captures import CAPTURES, MISSING_MODULE, place_log

each_harness = pytest.mark.parametrize("name", ["opencode", "copilot", "qwen", "pi"])
each_plugin = pytest.mark.parametrize("name", ["opencode", "pi"])
each_host = pytest.mark.parametrize("host", ["opencode", "opencode2", "pi"])
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
HOST = Path(__file__).parents[1] / "support" / "plugin_host.mjs"
RECOVERY = [(FAILS, MISSING_MODULE, 1), (RECOVERS, "total 3", 0)]


def payloads(name, folder, file="events.jsonl"):
    captured = (CAPTURES / name / file).read_text(encoding="utf-8")
    moved = captured.replace("/home/dev/shop", json.dumps(str(folder))[1:-1])
    return list(map(json.loads, moved.splitlines()))


def heard(name, root, folder):
    return [event for sent in payloads(name, folder) for event in adapter(name).events(sent, root)]


def place_logs(home, name, folder):
    if name == "qwen":
        place_log(home, "qwen-subagent", folder)
    return place_log(home, name, folder)


def logged(name):
    items = (item for log in logs_of([named(name)]) for item in Reading(log).items())
    return calls_in(items)


def calls_in(events):
    return [event for event in events if event["event"] == "call"]


def running(command, calls):
    (call,) = (each for each in calls if each["arguments"].get("command") == command)
    return call


def answers(name, root, sent):
    data = sent if isinstance(sent, bytes) else json.dumps(sent).encode()
    ran = subprocess.run(hook_command(name, root), input=data, capture_output=True, check=True)
    return list(map(json.loads, ran.stdout.splitlines()))


def forbid(folder, command):
    adding = ["guard", "add", command, "--say", "Use the editor."]
    subprocess.run([sys.executable, "-m", "pitfall", *adding], cwd=folder, check=True)


@each_harness
@pytest.mark.parametrize("source", ["hook", "log"])
def test_calls_have_their_outcomes(name, source, store, home, shop):
    place_logs(home, name, shop)
    calls = logged(name) if source == "log" else calls_in(heard(name, store.root, shop))
    failed, passed = running(FAILS, calls), running(RECOVERS, calls)
    assert (failed["exit_code"], passed["exit_code"]) == (1, 0)
    assert failed["output"].startswith("Traceback")
    assert failed["output"].rstrip().endswith("No module named 'shoplib'")
    assert passed["output"].strip() == "total 3"
    files = [x for x in calls if "file_path" in x["arguments"]]
    assert [(x["tool"], Path(x["arguments"]["file_path"]).name, has_failed(x)) for x in files] == [
        ("read", "nope", True),
        ("read", "report.py", False),
        ("edit", "a.txt", False),
        ("edit", "a.txt", True),
    ]
    assert "retain" in [call["tool"] for call in calls]
    if name != "copilot":  # it has no time limit
        assert running("tail -f /dev/null", calls)["timed_out"]


@pytest.mark.parametrize("name", ["opencode", "copilot", "qwen"])
def test_a_subagent_s_call_belongs_to_its_parent_s_session(name, store, shop):
    calls = calls_in(heard(name, store.root, shop))
    main, sub = running(FAILS, calls), running("ls nope", calls)
    assert (sub["session"], bool(sub["agent"]), main["agent"]) == (main["session"], True, "")


@each_harness
@pytest.mark.parametrize("was_connected", [True, False])
def test_a_failure_counts_once_and_a_stop_never(name, was_connected, store, home, shop, project):
    for event in heard(name, store.root, shop) if was_connected else ():
        dispatch.handle(store.root, event | {"harness": name})
    place_logs(home, name, shop)
    report = mine(store)
    assert (report.sessions, report.skipped_rows, report.problems) == (1, 0, ())
    assert unmined(store) == {}
    (pitfall,) = (x for x in store.lessons.select() if "shoplib" in x.title)
    assert pitfall.tally.occurrences == 1
    failures = store.entries.select(kind="failure")
    assert len(failures) == sum(map(has_failed, logged(name))) - 1
    assert not any(STOPPED in x.output for x in store.evidence(failures).values())
    assert FIX in hook.handle({"event": "start", "session": "next", "cwd": str(shop)})
    assert session_hits(store, "search path", project)


@each_harness
def test_the_hook_answers_in_the_harness_s_format(name, store, shop):
    def context(answer):
        inner = answer.get("hookSpecificOutput", answer)
        return inner["context" if name in ("opencode", "pi") else "additionalContext"]

    for command, output, code in RECOVERY:
        call = {"event": "call", "session": "s", "cwd": str(shop), "tool": "bash"}
        hook.handle(call | {"arguments": {"command": command}, "output": output, "exit_code": code})
    forbid(shop, "touch")
    start, before, failure, *later = payloads(name, shop)
    for _resumed in range(2):
        assert FIX in context(*answers(name, store.root, start))
    assert answers(name, store.root, before) in ([], [{"context": ""}])
    assert FIX in context(*answers(name, store.root, failure))

    forbidden = next(sent for sent in later if "touch made" in json.dumps(sent))
    (stop,) = answers(name, store.root, forbidden)
    stop = stop.get("hookSpecificOutput", stop)
    assert stop.get("stop") is True or stop["permissionDecision"] == "deny"
    assert stop.get("context", stop.get("permissionDecisionReason")).startswith(STOPPED)


@each_harness
def test_the_agent_is_asked_only_once_it_has_the_tools(name, store):
    if name in ("copilot", "qwen"):
        assert not setup_of(name).has_tools("")
    connect(name, store.root)
    assert setup_of(name).has_tools("")
    assert approve(name).changed == (name == "qwen")


@each_harness
def test_the_doctor_follows_the_chain(name, store, shop):
    connect(name, store.root)
    answers(name, store.root, payloads(name, shop)[0])
    assert [(x.check, x.state) for x in examine(store.root) if x.subject == name] == [
        (check, "ok") for check in ("connected", "command", "last event", "last briefing")
    ]


@pytest.mark.parametrize("name", ["copilot", "qwen"])
def test_the_doctor_finds_hooks_switched_off(name, store, home):
    connect(name, store.root)
    settings = home / f".{name}" / "settings.json"
    present = json.loads(settings.read_bytes()) if settings.exists() else {}
    settings.write_text(json.dumps(present | {"disableAllHooks": True}))
    assert (name, "enabled", "fail") in [finding[:3] for finding in examine(store.root)]


@each_plugin
def test_another_plugin_of_our_name_is_left_alone(name, store):
    path = Path(*connect(name, store.root).files)
    path.write_text("// Mine\n")
    with pytest.raises(Refused, match="another plugin"):
        connect(name, store.root)
    assert not disconnect(name).changed


def session(host, folder, steps, change=("", "")):
    """What the model reads: its prompt, then each result."""
    (file,) = setup_of(host.rstrip("2")).files("")
    module = folder.parent / "plugin.mjs"
    module.write_text(file.text().replace(*change), encoding="utf-8")
    command = [shutil.which("node"), HOST, host, module, json.dumps(steps)]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


@needs_node
@each_host
def test_a_plugin_briefs_hints_and_stops(host, home, shop):
    connect(host.rstrip("2"), str(home / ".pitfall"))
    forbid(shop, "touch")
    assert FIX not in session(host, shop, RECOVERY)[0]
    prompt, hinted, stopped = session(host, shop, [RECOVERY[0], ("touch a", "", 0)])
    assert FIX in prompt.partition(BRIEFING)[2]
    assert FIX in hinted.partition(MISSING_MODULE)[2]
    assert stopped.startswith(STOPPED)


@needs_node
@each_host
@pytest.mark.parametrize("change", [("python", "gone"), ("import main", "import nothing")])
def test_a_plugin_whose_hook_is_broken_changes_nothing(host, change, home, shop):
    connect(host.rstrip("2"), str(home / ".pitfall"))
    forbid(shop, "touch")
    assert session(host, shop, [("touch a", "ran", 0)], change) == ["Prompt.", "ran"]


@pytest.fixture
def copilot_log(home, shop):
    """The captured rows, and where the running session's log is."""
    session_id = payloads("copilot", shop)[0]["sessionId"]
    log = home / ".copilot" / "session-state" / session_id / "events.jsonl"
    log.parent.mkdir(parents=True)
    return payloads("copilot", shop, "transcript.jsonl"), log


def write_rows(log, rows):
    log.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_copilot_s_long_command_ends_when_its_output_is_read(copilot_log, store, shop):
    rows, log = copilot_log
    reading = next(n for n, row in enumerate(rows) if row["data"].get("toolName") == "read_bash")
    (sent,) = (x for x in payloads("copilot", shop) if x.get("toolName") == "read_bash")
    write_rows(log, rows[: reading + 1])
    (event,) = adapter("copilot").events(sent, store.root)
    assert (event["arguments"]["command"], event["exit_code"]) == ("sleep 2; nosuch build", 127)

    write_rows(log, rows)
    (again,) = adapter("copilot").events(sent, store.root)
    assert not has_failed(again)

    note = "<command with shellId: 1 is still running after 30 seconds. Use stop_bash to stop it.>"
    sent |= {"toolName": "bash", "toolResult": {"textResultForLlm": f"hi\n{note}"}}
    assert list(adapter("copilot").events(sent, store.root)) == []


def test_copilot_s_events_are_told_by_their_fields(shop):
    copilot, sent = adapter("copilot"), payloads("copilot", shop)
    assert set(map(copilot.event_name, sent)) == dict(copilot.hooks).keys()
    assert copilot.event_name(sent[-1] | {"reason": "error", "error": "429"}) == "sessionEnd"


@pytest.mark.parametrize("success", [True, False])
def test_copilot_is_briefed_again_once_its_log_shows_a_compaction(
    success, copilot_log, store, shop
):
    def kinds(sent):
        return [event["event"] for event in adapter("copilot").events(sent, store.root)]

    start, _, failure, *_ = payloads("copilot", shop)
    kinds(start)
    row = {"type": "session.compaction_complete", "data": {"success": success}}
    write_rows(copilot_log[1], [row])
    assert [kinds(failure), kinds(failure)] == [["call"] + ["compact"] * success, ["call"]]


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("opencode", "The user has specified a rule which prevents you from using this tool call."),
        ("copilot", "Permission to run this tool was denied due to the following rules: `shell`"),
        ("qwen", "Qwen Code requires permission to use a tool, but that permission was declined."),
        ("pi", "Blocked by user"),
    ],
)
def test_what_the_user_refused_is_cancelled_and_what_a_hook_denied_failed(name, refusal, home):
    log = place_log(home, name)
    assert has_failed(running("touch made", logged(name)))
    stop = f"{STOPPED} The user does not allow `touch` here. Use the editor."
    if name == "opencode":
        change(log, "UPDATE part SET data = replace(data, ?, ?)", stop, refusal)
    else:
        said = log.read_text(encoding="utf-8").replace("Denied by preToolUse hook: ", "")
        log.write_text(said.replace(stop, refusal), encoding="utf-8")
    assert running("touch made", logged(name))["cancelled"]


def change(database, statement, *values):
    with closing(sqlite3.connect(database)) as opened, opened:
        opened.execute(statement, values)


def test_a_fork_s_copy_of_its_parent_is_not_mined(store, home):
    change(place_log(home, "opencode"), "UPDATE session SET time_created = time_updated + 1")
    log = place_log(home, "pi")
    header, *rows = map(json.loads, log.read_bytes().splitlines())
    write_rows(log, [header | {"timestamp": "2027-01-01T00:00:00.000Z"}, *rows])
    assert mine(store).calls == 0


def test_opencode_s_database_is_only_read_and_a_broken_one_is_named(store, home):
    database = place_log(home, "opencode")
    before = database.read_bytes()
    mine(store)
    assert database.read_bytes() == before

    change(database, "UPDATE session SET time_updated = time_updated + 1 WHERE parent_id IS NULL")
    assert unmined(store) == {"opencode": 1}
    database.write_text("not a database, " * 20)
    (problem,) = mine(store).problems
    assert "not a database" in problem


@pytest.mark.parametrize("source", ["hook", "log"])
def test_opencode_2_s_calls_have_their_outcomes(source, store, home, shop):
    place_log(home, "opencode", shop, "opencode/2.2.5/database.sql")
    sent = payloads("opencode", shop, "2.2.5/events.jsonl")
    events = (event for each in sent for event in adapter("opencode").events(each, store.root))
    calls = logged("opencode") if source == "log" else calls_in(events)
    failed, passed = running(FAILS, calls), running(RECOVERS, calls)
    assert (failed["exit_code"], passed["exit_code"], passed["output"]) == (1, 0, "total 3\n")
    assert failed["output"].endswith("No module named 'shoplib'\n")
    files = [(x["tool"], has_failed(x)) for x in calls if "file_path" in x["arguments"]]
    assert files == [("read", True), ("read", False), ("edit", False), ("edit", True)]
    assert running("tail -f /dev/null", calls)["timed_out"]
    assert not any(call.get("unread") for call in calls)


def test_a_database_of_both_versions_of_opencode_gives_each_session_once(
    store, home, project, shop
):
    with closing(sqlite3.connect(place_log(home, "opencode", shop))) as database:
        database.executescript((CAPTURES / "opencode/2.2.5/database.sql").read_text("utf-8"))
        columns = "id, parent_id, directory, title, time_created, time_updated"
        database.execute(f"INSERT INTO session_v2 SELECT {columns} FROM session")
        database.commit()
    report = mine(store)
    assert (report.sessions, report.skipped_rows, report.problems) == (2, 0, ())


@pytest.mark.parametrize(
    ("report", "output"),
    [
        ("Output: no\nError: (none)", "no"),
        (
            "Output (stdout and stderr combined): a\nError: b\nExecution Error: (none)",
            "a\nError: b",
        ),
        ("Output (stdout and stderr combined): (empty)\nExecution Error: ENOENT", "ENOENT"),
        ("Printed: no", "Command: make\nDirectory: (root)\nPrinted: no"),
    ],
)
def test_qwen_s_output_is_found_under_either_label_or_kept_whole(report, output, store, shop):
    said = f"Command: make\nDirectory: (root)\n{report}\nExit Code: 2\nSignal: (none)"
    (event,) = adapter("qwen").events(payloads("qwen", shop)[2] | {"error": said}, store.root)
    assert (event["output"], event["exit_code"]) == (output, 2)


def test_qwen_s_timeout_is_five_seconds_in_either_unit(store):
    (path,) = connect("qwen", store.root).files
    groups = json.loads(Path(path).read_bytes())["hooks"].values()
    assert {group["hooks"][0]["timeout"] for (group,) in groups} == {5000}


@pytest.mark.parametrize(
    ("variables", "shell"),
    [({}, "cmd"), ({"MSYSTEM": "MINGW64"}, "bash"), ({"COMSPEC": "C:/pwsh.exe"}, "pwsh")],
)
def test_on_windows_qwen_s_commands_are_of_the_shell_that_it_runs(variables, shell, monkeypatch):
    asked, qwen, pi = payloads("qwen", "")[1], adapter("qwen"), adapter("pi")
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr("os.environ", variables)
    assert (qwen.asked(asked)["tool"], qwen.shell(), pi.shell()) == (shell, shell, "bash")


# As Cursor's documentation has them. Cursor has not been run.
CURSOR = {"conversation_id": "c", "cursor_version": "3", "cwd": "", "user_email": "a@example.com"}
SHELL = {"tool_name": "Shell", "tool_input": {"command": "touch a"}, "tool_use_id": "1"}
CURSOR_EVENTS = {
    "sessionStart": {"session_id": "c"},
    "preToolUse": SHELL,
    "postToolUse": SHELL | {"tool_output": '{"exitCode": 1}'},
    "postToolUseFailure": SHELL | {"failure_type": "permission_denied"},
    "stop": {"status": "completed"},
}


def test_hosts_that_borrow_claude_code_s_hooks_get_no_answer_and_count_for_nothing(store, shop):
    forbid(shop, "touch")
    borrowed = payloads("copilot", shop, "as-claude-code.jsonl")
    for event, details in CURSOR_EVENTS.items():
        common = CURSOR | {"workspace_roots": [str(shop)]} | details
        borrowed += [common | {"hook_event_name": x} for x in (event, event[0].upper() + event[1:])]
    for sent in borrowed:
        assert answers("claude-code", store.root, codecs.BOM_UTF8 + json.dumps(sent).encode()) == []
    assert heartbeat.last(store.root, "claude-code", "event") is None
    assert store.entries.select() == []
