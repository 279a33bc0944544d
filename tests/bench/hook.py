"""Times the hook as harnesses run it. Every sample is checked for having done its work."""

import json
import os
import subprocess
import time
from collections import defaultdict
from itertools import count
from pathlib import Path
from statistics import median

from pitfall.harnesses import adapter
from pitfall.memory.guard.rules import add_rule
from pitfall.records.change import PERSON
from pitfall.records.ids import digest
from pitfall.records.lesson import GLOBAL
from pitfall.store.disk import heartbeat
from pitfall.store.store import Store
from tests.support.captures import MISSING_MODULE, payload
from tests.support.serving import client_of, hook_call

BARE, SUCCESS, BRIEFING = "python -c pass", "successful call", "briefing"
REPEAT, NEW = "repeat of a known pitfall", "failure that writes a new lesson"
GUARD = "before an ordinary call"
MAX_RATIO = {GUARD: 3.5, SUCCESS: 3.5, BRIEFING: 6.5, REPEAT: 6.5, NEW: 8}
MAX_SERVED_RATIO = 0.3  # for all the events of one ordinary call
MAX_MEGABYTES = {SUCCESS: 20, NEW: 40}
MAX_CHILD_MILLISECONDS = {GUARD: 0.5, SUCCESS: 0.5, REPEAT: 10, NEW: 15}
MAX_GROWTH = 1.5
_OUTPUT = "".join(f"src/shop/module_{n}.py | {n} ++--\n" for n in range(40))
_HOOK_COMMAND = (
    "from pitfall.harnesses.launching import *; print(*hook_command('', '.'), sep='\\n')"
)
# A small parent, because a child's peak memory starts from its parent's.
_PEAK_MEMORY = (
    "import os, sys; usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2];"
    " print(usage.ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e6 / 1024), file=sys.stderr)"
)
_EARLIER_CALLS = 200
_numbers = count()


def measure(report, python, built, rounds, frozen):
    command = subprocess.check_output([python, "-I", "-c", _HOOK_COMMAND], text=True)
    installed = command.splitlines()[:-3]
    for store in built:
        _teach(installed, store)
        with Store(store.root) as opened:
            add_rule(opened, GLOBAL, "npm install", "Use pnpm.", PERSON)
    _whole_processes(report, "Whole process, pip install", python, installed, built, rounds)
    _long_lived_child(report, installed, built, rounds)
    _served(report, python, built, rounds)
    if frozen:
        _whole_processes(report, "Whole process, frozen", python, [frozen], built, rounds, False)
    for store in built:
        assert heartbeat.errors(store.root) == [], heartbeat.errors(store.root)


def _teach(hook, store):
    fixed = ("PYTHONPATH=src python report.py", "total 3", 0)
    for case, call in (_a_round()[3], (None, fixed)):
        _run([*hook, "claude-code", "--store", store.root], _claude(store, "taught", case, call))


def _a_round():
    """Each case with its command, output and exit code."""
    unmet = "lib" + digest(str(next(_numbers))).translate(str.maketrans("0123456789", "ghijklmnop"))
    return [
        (BRIEFING, None),
        (GUARD, ("git diff --stat", "", 0)),
        (SUCCESS, ("git diff --stat", _OUTPUT, 0)),
        (REPEAT, ("python report.py", MISSING_MODULE, 1)),
        (NEW, (f"python {unmet}.py", MISSING_MODULE.replace("shoplib", unmet), 1)),
    ]


def _claude(store, session, case, call):
    shared = {"session_id": session, "cwd": store.folders[0], "transcript_path": ""}
    if case == BRIEFING:
        return payload("claude-code", "session-start-startup", **shared)
    command, output, code = call
    shared |= {"tool_input": {"command": command}, "tool_use_id": f"toolu_{next(_numbers)}"}
    if case == GUARD:
        return payload("claude-code", "post-shell-ok", **shared) | {"hook_event_name": "PreToolUse"}
    if code:
        error = f"Exit code {code}\n{output}"
        return payload("claude-code", "post-shell-failed", **shared, error=error)
    return payload("claude-code", "post-shell-ok", **shared, tool_response={"stdout": output})


def _dsh(store, session, case, call):
    shared = {"session_id": session, "cwd": store.folders[0]}
    if case == BRIEFING:
        return {"event": "briefing", **shared}
    command, output, code = call
    text = f"{output}\n[exit code: {code}]" if code else output
    value = {"kind": "foreground", "exitCode": code, "stdout": {"text": output}}
    result = {"isError": False, "content": [{"type": "text", "text": text}], "value": value}
    shared |= {"tool": "bash", "call_id": f"call_{next(_numbers)}", "result": result}
    kind = "pre-tool" if case == GUARD else "post-tool"
    return {"event": kind, **shared, "arguments": {"command": command}}


def _run(command, event):
    return subprocess.run(
        command, input=json.dumps(event).encode(), capture_output=True, check=True
    )


def _ask(child, line):
    child.stdin.write(line)
    child.stdin.flush()
    return child.stdout.readline()


def _check(case, answer):
    assert case != BRIEFING or b"Pitfall Memory" in answer, answer
    assert case != GUARD or b"nothing ran" not in answer, answer
    assert case != REPEAT or b"PYTHONPATH" in answer, answer


def _pitfalls(built):
    for each in built:
        with Store(each.root) as store:
            yield store.lessons.count(kinds=["pitfall"])


def _medians(built, rounds, prepare):
    """In ms, by case and store. The stores take turns, so that a busy moment slows both alike."""
    samples, before = defaultdict(list), list(_pitfalls(built))
    for _ in range(rounds):
        for size, store in enumerate(built):
            session = f"session-{next(_numbers)}"
            for case, call in [(BARE, None), *_a_round()]:
                send = prepare(store, session, case, call)
                began = time.perf_counter()
                answer = send()
                samples[case, size].append((time.perf_counter() - began) * 1000)
                _check(case, answer)
    assert list(_pitfalls(built)) == [number + rounds for number in before]
    return {key: median(values) for key, values in samples.items()}


def _whole_processes(report, title, python, hook, built, rounds, has_limits=True):
    def prepare(store, session, case, call, parent=(), stream="stdout"):
        command, event = [python, "-c", "pass"], {}
        if case != BARE:
            command = [*hook, "claude-code", "--store", store.root]
            event = _claude(store, session, case, call)
        return lambda: getattr(_run([*parent, *command], event), stream)

    found = _medians(built, rounds, prepare)
    report.table(title, "100 lessons", "10,000 lessons", "growth", "memory", "at most")
    parent, session = [python, "-S", "-c", _PEAK_MEMORY], f"session-{next(_numbers)}"
    for case, call in [(BARE, None), *_a_round()]:
        peak = prepare(built[1], session, case, call, parent, "stderr")
        megabytes = 0 if os.name == "nt" else float(peak())
        ratios = [found[case, size] / found[BARE, size] for size in (0, 1)]
        cells = [f"{found[case, size]:.0f} ms, {ratios[size]:.1f}×" for size in (0, 1)]
        growth = found[case, 1] / found[case, 0]
        cells += [f"{growth - 1:+.0%}", f"{megabytes:.0f} MB" if megabytes else ""]
        if case == BARE or not has_limits:
            report.row(case, *cells, "")
            continue
        most, room = MAX_RATIO[case], MAX_MEGABYTES.get(case)
        met = max(ratios) <= most and growth <= MAX_GROWTH and megabytes <= (room or megabytes)
        report.row(case, *cells, f"{most}×" + (f", {room} MB" if room else ""), met=met)


def _long_lived_child(report, hook, built, rounds):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([*hook, "dsh", "--store", built[0].root], **pipes) as small,
        subprocess.Popen([*hook, "dsh", "--store", built[1].root], **pipes) as large,
    ):

        def prepare(store, session, case, call):
            if case == BARE:
                return bytes
            line = json.dumps(_dsh(store, session, case, call)).encode() + b"\n"
            return lambda: _ask(small if store is built[0] else large, line)

        found = _medians(built, rounds, prepare)
    report.table("DSH's child, round trip", "100 lessons", "10,000 lessons", "growth", "at most")
    for case, _ in _a_round():
        few, many, most = found[case, 0], found[case, 1], MAX_CHILD_MILLISECONDS.get(case)
        met = not most or (max(few, many) <= most and many / few <= MAX_GROWTH)
        cells = (f"{few:.2f} ms", f"{many:.2f} ms", f"{many / few - 1:+.0%}")
        report.row(f"{case} (DSH)", *cells, f"{most} ms" if most else "", met=met)


def _served(report, python, built, rounds):
    """Round trips to `pitfall mcp`, late in a session that a command has briefed."""
    run = [python, "-I", "-c"]
    report.table("MCP server, one ordinary call", "100 lessons", "10,000 lessons", "at most")
    for name in ("claude-code", "codex"):
        cells, ratios = [], []
        for store in built:
            session, spent, bare = f"session-{next(_numbers)}", [], []
            log = Path(store.root).with_name(f"{session}.jsonl")
            whose = {"session_id": session, "cwd": store.folders[0], "transcript_path": str(log)}
            hook = [*run, "from pitfall.hook import main; main()", name, "--store", store.root]
            _check(BRIEFING, _run(hook, payload(name, "session-start-startup", **whose)).stdout)
            server = [*run, "from pitfall.cli import main; main()", "mcp", "--store", store.root]
            with client_of(server) as client:
                for number in range(_EARLIER_CALLS + rounds):
                    calls = _ordinary_call(name, whose, log)
                    began = time.perf_counter()
                    answers = list(map(client.hook, calls))
                    ended = time.perf_counter()
                    assert not any(answers), answers
                    if number >= _EARLIER_CALLS:
                        _run([python, "-c", "pass"], {})
                        spent.append(ended - began)
                        bare.append(time.perf_counter() - ended)
                forbidden = whose | {"tool_input": {"command": "npm install"}}
                assert "deny" in client.hook(
                    hook_call(name, payload(name, "pre-shell", **forbidden))
                )
            assert heartbeat.marks(store.root, name, "unread") == []
            ratios.append(median(spent) / median(bare))
            cells.append(f"{median(spent) * 1000:.2f} ms, {ratios[-1]:.2f}×")
        title = f"before and after ({adapter(name).title})"
        report.row(title, *cells, f"{MAX_SERVED_RATIO}×", met=max(ratios) <= MAX_SERVED_RATIO)


def _ordinary_call(name, whose, log):
    """The calls of the hook's tool for one command that passes. Codex logs its exit code."""
    key, command = f"call_{next(_numbers)}", "git diff --stat"
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": key}
    response = _OUTPUT if name == "codex" else {"stdout": _OUTPUT}
    sent = [
        payload(name, "pre-shell", **whose, **call),
        payload(name, "post-shell-ok", **whose, **call, tool_response=response),
    ]
    if name == "codex":
        item = {"type": "CommandExecution", "id": key, "command": command, "exit_code": 0}
        done = {"type": "item_completed", "item": item | {"aggregated_output": _OUTPUT}}
        with log.open("a") as file:
            file.write(json.dumps({"type": "event_msg", "payload": done}) + "\n")
    else:
        batch = [call | {"tool_response": _OUTPUT}]
        sent.append(payload(name, "batch-edit-failed", **whose, tool_calls=batch))
    return [hook_call(name, each) for each in sent]
