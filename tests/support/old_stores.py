"""The stores that earlier releases wrote."""

import json
import shutil
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"


def copied(fixture, home):
    """With new file times, or its summaries would expire as the checkout ages."""
    return Path(shutil.copytree(fixture / "store", home / ".pitfall", copy_function=shutil.copy))


def rows_in(fixture, folder):
    logs = (fixture / "store" / folder).iterdir()
    return [json.loads(line) for log in logs for line in log.read_bytes().splitlines()]


def holds(found, expected):
    """A later release may add keys."""
    if isinstance(expected, dict):
        return all(holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected
