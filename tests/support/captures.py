"""Payloads and logs captured from the real harnesses, and logs written in their formats."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from pitfall.records import times

CAPTURES = Path(__file__).parents[1] / "fixtures" / "harnesses"
MISSING_MODULE = (
    'Traceback (most recent call last):\n  File "report.py", line 1, in <module>\n'
    "ModuleNotFoundError: No module named 'shoplib'"
)
# By harness: the captured log, and where that harness would keep it.
LOGS = {
    "claude-code": ("claude-code/transcript.jsonl", ".claude/projects/-home-dev-shop/a.jsonl"),
    "codex": ("codex/transcript.jsonl", ".codex/sessions/2026/12/25/rollout-a.jsonl"),
    "codex-code-mode": ("codex/transcript-code-mode.jsonl", ".codex/sessions/rollout-b.jsonl"),
    "gemini": ("gemini/transcript.jsonl", ".gemini/tmp/shop/chats/session-a.jsonl"),
    "copilot": ("copilot/transcript.jsonl", ".copilot/session-state/a/events.jsonl"),
    "qwen": ("qwen/transcript.jsonl", ".qwen/projects/p/chats/a.jsonl"),
    "qwen-subagent": ("qwen/subagent.jsonl", ".qwen/projects/p/subagents/a/agent-b.jsonl"),
    "pi": ("pi/transcript.jsonl", ".pi/agent/sessions/p/a.jsonl"),
    "opencode": ("opencode/database.sql", ".local/share/opencode/opencode.db"),
    "dsh-v3": ("dsh/0.1.5rc1/session.v3.jsonl.zstd", ".dsh/sessions/p/a/session.v3.jsonl.zstd"),
    "dsh-v4": ("dsh/0.2.1rc2/session.v4.jsonl.zstd", ".dsh/sessions/p/b/session.v4.jsonl.zstd"),
}


def payload(harness, name, **changes):
    return json.loads((CAPTURES / harness / f"{name}.json").read_bytes()) | changes


def place_log(home, name, folder="/home/dev/shop", source=""):
    """`source` is another capture, for the same place."""
    source, target = CAPTURES / (source or LOGS[name][0]), home / LOGS[name][1]
    target.parent.mkdir(parents=True, exist_ok=True)
    moved = json.dumps(str(folder))[1:-1].encode()
    data = source.read_bytes().replace(b"/home/dev/shop", moved)
    if name == "opencode":
        target.unlink(missing_ok=True)
        with closing(sqlite3.connect(target)) as database:
            database.executescript(f"BEGIN; {data.decode()} COMMIT;")
            table = "session_v2" if b"session_v2" in data else "session"
            database.execute(f"UPDATE {table} SET directory = ?", [str(folder)])
            database.commit()
    else:
        target.write_bytes(data)
    if name == "gemini":
        (target.parents[1] / ".project_root").write_text(str(folder), encoding="utf-8")
    return target


def claude_rows(session, folder, steps, start=1_767_225_600):
    """A step is what the user said, or (command, exit code, output)."""
    for number, step in enumerate(steps):
        row = {
            "sessionId": session,
            "cwd": str(folder),
            "timestamp": times.from_epoch(start + number),
        }
        if isinstance(step, dict):
            yield row | step
        elif isinstance(step, str):
            yield row | {"type": "user", "message": {"content": step}}
        else:
            command, code, output = step
            use = {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash"}
            result = {"type": "tool_result", "tool_use_id": use["id"], "is_error": bool(code)}
            result["content"] = f"Exit code {code}\n{output}" if code else output
            use["input"] = {"command": command}
            yield row | {"type": "assistant", "message": {"content": [use]}}
            yield row | {"type": "user", "message": {"content": [result]}}


def write_claude_log(home, session, folder, steps, **when):
    log = home / ".claude" / "projects" / "p" / f"{session}.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w", encoding="utf-8", newline="\n") as file:
        for row in claude_rows(session, folder, steps, **when):
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
    return log
