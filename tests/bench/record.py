"""Gives a benchmark's store a year of runs, in the project that the hook is timed in."""

import json
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path

from pitfall.memory.live import dispatch
from pitfall.records import times
from pitfall.records.ids import digest
from pitfall.store.disk import ndjson
from pitfall.store.store import Store

CALLS_A_SESSION = 60
CALLS = [
    ("git status --short && git diff --stat", ""),
    ("grep -rn --include='*.py' total src | head -20", ""),
    ("uv run pytest tests/test_cart.py -q 2>&1 | tail -8", "4 passed in 0.3s"),
    ("sed -n 1,80p src/shop/cart.py", ""),
    ("cd web && pnpm install --frozen-lockfile && pnpm run typecheck", ""),
    ("ls -la src tests", ""),
    ("git add -A && git commit -m 'Mend the cart' && git log --oneline -3", ""),
    ("uv run ruff check src; echo $?", "All checks passed!\n0"),
]


def add_runs(built, calls):
    """Returns the megabytes that they take."""
    folder, logs = Path(built.root, "runs", built.lessons[0].project), defaultdict(list)
    start, step = datetime.now(UTC) - timedelta(days=366), timedelta(days=365) / calls
    for number, row in zip(range(calls), cycle(_rows(built.folders[0]))):
        time, session = times.stamp(start + step * number), digest(str(number // CALLS_A_SESSION))
        logs[time[:10]].append(row | {"id": f"{number:08x}", "time": time, "session": session})
    folder.mkdir(parents=True)
    with Store(built.root) as store:
        for day, rows in logs.items():
            (folder / f"{day}.{store.writer_name}.ndjson").write_bytes(ndjson.encode(rows))
    return sum(path.stat().st_size for path in folder.iterdir()) / 1e6


def _rows(checkout):
    """The rows that the real hook writes for CALLS."""
    with tempfile.TemporaryDirectory() as root:
        for command, output in CALLS:
            call = {"tool": "bash", "arguments": {"command": command}, "output": output}
            dispatch.handle(root, {"event": "call", "session": "s", "cwd": checkout, **call})
        (log,) = Path(root, "runs").glob("*/*")
        return list(map(json.loads, log.read_bytes().splitlines()))
