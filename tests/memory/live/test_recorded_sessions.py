"""What the last session of each recording is told."""

import json
import re
from pathlib import Path

import pytest

from pitfall.memory.live import dispatch

SESSIONS = Path(__file__).parents[2] / "fixtures" / "sessions"
# For each line, a text that it holds.
LINES = {
    "ctest-no-tests": ["run `ctest` in `build/`", "Test with `ctest -R …` in `build/`"],
    "failed-command-told-as-fix": ["`npm run tests-only` fails with `nyc: not found`"],
    "folder-dropped": ["in `examples/tutorial/`, use `../../.venv/bin/python -m pytest`"],
    "next-traps-fix": [
        "`JOBQ_REDIS_URL` is not set: run `set -a; source .env.test; set +a` before",
        "Test with `uv run --extra test pytest`",
    ],
    "node-modules-missing": ["run `pnpm install` before", "--filter @shop/core build` before"],
    "one-cause-two-lessons": [
        "run `pnpm --filter @shop/core build` before `pnpm test`",
        "Test with `pnpm --filter @shop/api test`",
    ],
    "option-value-dropped": ["leave `--timeout -n` out", "Test with `.venv/bin/pytest …`"],
    "precommit-formatter": ["run `pnpm format` before `git commit`", "`fix: subject`"],
    "scratch-file-junk": [],
    "stale-fix-contradiction": [
        "use `uv run pytest`, not `uv run --extra test pytest`",
        "Test with `uv run pytest`",
    ],
    "stale-fix-script-gone": [
        "use `make up`, not `./scripts/services.sh up`",
        "Test with `uv run pytest`",
    ],
    "tail-hides-known-trap": [
        "`JOBQ_REDIS_URL` is not set: use `uv run --env-file .env.test",
        "Test with `uv run --env-file .env.test",
    ],
}


def answers(store, name):
    events = map(json.loads, (SESSIONS / f"{name}.ndjson").read_text("utf-8").splitlines())
    return [dispatch.handle(store.root, event) for event in events]


@pytest.mark.parametrize("name", LINES)
def test_the_briefing_has_these_lines_and_no_others(store, name):
    lines = re.findall(r"(?m)^- (.*) \[\w{8}\]$", answers(store, name)[-1])

    assert [sum(text in line for line in lines) for text in LINES[name]] == [1] * len(lines)


def test_a_known_trap_behind_tail_is_hinted(store):
    hints = [text for text in answers(store, "tail-hides-known-trap") if "seen before" in text]

    assert ["JOBQ_REDIS_URL" in hint for hint in hints] == [True]
