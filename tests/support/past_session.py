"""A Claude Code log in which pytest is not found, and then run through uv."""

import json


def write_past_session(home, folder, name, said="Run the tests"):
    def call(number, command, output, is_error):
        key = f"{name}-{number}"
        use = {"type": "tool_use", "id": key, "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": key, "content": output}
        return [("assistant", [use]), ("user", [result | {"is_error": is_error}])]

    messages = [
        ("user", said),
        *call(1, "pytest", "Exit code 127\nbash: pytest: command not found", True),
        *call(2, "uv run pytest", "3 passed", False),
    ]
    rows = [
        {"type": role, "sessionId": name, "cwd": str(folder), "uuid": f"{name}-row-{number}"}
        | {"timestamp": f"2026-01-05T10:00:0{number}Z", "message": {"role": role, "content": parts}}
        for number, (role, parts) in enumerate(messages)
    ]
    log = home / ".claude" / "projects" / folder.name / f"{name}.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
