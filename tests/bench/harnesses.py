"""What a hook adds to a call in the real Claude Code and Codex: `python -m tests.bench.harnesses`.

It installs them as the opt-in tests do, and Pitfall Memory with pip, over 10,000 lessons.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median

from pitfall.memory.guard.rules import add_rule
from pitfall.memory.opening import open_store
from pitfall.records.change import PERSON
from pitfall.records.lesson import GLOBAL
from pitfall.store.disk import heartbeat
from tests.bench import stores
from tests.bench.report import Report
from tests.packaging.installing import Installation, copy_sources
from tests.support import clis

# The options of `pitfall connect`, if it is run.
WAYS = {"no hook": None, "commands": ["--commands"], "MCP server": []}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.harnesses", description=__doc__)
    parser.add_argument("--calls", type=int, default=200, help="in each session")
    parser.add_argument("--rounds", type=int, default=3, help="sessions for each figure")
    options, report = parser.parse_args(), Report()
    with tempfile.TemporaryDirectory() as scratch:
        modules = clis.install(Path(scratch, "clis"))
        os.environ["HOME"] = scratch
        installation = Installation(Path(scratch, "environment"))
        pitfall = installation.install(copy_sources(Path(scratch, "sources"))).program("pitfall")
        built = stores.build(Path(scratch, "built"))
        subprocess.run(["git", "init", "-q", built.folders[0]], check=True)  # Codex wants one
        with open_store(built.root) as store:
            add_rule(store, GLOBAL, "touch", "Use the editor.", PERSON)
        for cli in (clis.ClaudeCode, clis.Codex):
            agents = {way: cli(Path(scratch, cli.name, way), modules) for way in WAYS}
            for way, agent in agents.items():
                if WAYS[way] is not None:
                    agent.run([pitfall, "connect", cli.name, "--store", built.root, *WAYS[way]])
            _compare(report, cli.name, agents, Path(built.folders[0]), options)
        assert heartbeat.errors(built.root) == [], heartbeat.errors(built.root)
    sys.exit(report.conclusion())


def _compare(report, title, agents, folder, options):
    """The ways take turns, so that a busy moment slows them alike."""
    steps, sessions = defaultdict(list), defaultdict(list)
    for _ in range(options.rounds):
        for way, agent in agents.items():
            began = time.perf_counter()
            steps[way] += _steps(agent, folder, options.calls, is_guarded=WAYS[way] is not None)
            sessions[way].append(time.perf_counter() - began)
    report.table(f"{title}, {options.calls} calls", "session", "median call", "added to a call")
    for way in agents:
        step = median(steps[way])
        added = step - median(steps["no hook"])
        report.row(way, f"{median(sessions[way]):.1f} s", f"{step:.1f} ms", f"{added:+.1f} ms")


def _steps(agent, folder, calls, is_guarded):
    """The milliseconds from each model request to the next. A last call checks the guard."""
    moments = []
    lines = [*(f"echo step $(({number} + 1))" for number in range(calls)), "touch made"]
    stamp = {"first": lambda: moments.append(time.perf_counter())}
    last = agent.follow(folder, [agent.command(line) | stamp for line in lines])[-1]
    assert f"step {calls}" in last
    assert (folder / "made").exists() != is_guarded
    (folder / "made").unlink(missing_ok=True)
    return [(after - before) * 1000 for before, after in pairwise(moments)]


main()
