"""Every figure of docs/performance.md, from a fresh pip install: `python -m tests.bench`."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.bench import hook, patterns, record, stores
from tests.bench.report import Report
from tests.packaging.installing import CHECKOUT, Installation, copy_sources

SIZES = {100: 1_000, 10_000: 100_000}  # lessons, and their observations
RECORDED_CALLS, MAX_RECORD_MEGABYTES = (20_000, 200_000), 60
PARTS = ("hook", "store", "patterns")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--rounds", type=int, default=31, help="samples for each median")
    parser.add_argument("--frozen", metavar="PROGRAM", help="also time this frozen pitfall-hook")
    options = parser.parse_args()
    parts = [options.only] if options.only else PARTS
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["USERPROFILE"] = scratch
        installation = Installation(Path(scratch, "environment"))
        python = installation.install(copy_sources(Path(scratch, "sources"))).program("python")
        if parts != ["patterns"]:
            built = [stores.build(Path(scratch, str(n)), n, seen) for n, seen in SIZES.items()]
            measure_store(report, python, built)
        if "hook" in parts:
            hook.measure(report, python, built, options.rounds, options.frozen)
        if "patterns" in parts:
            patterns.measure(report, python, Path(scratch, "hostile"))
    sys.exit(report.conclusion())


def measure_store(report, python, built):
    """In a process of the installation. It leaves each store with its index."""
    outputs = (
        subprocess.check_output([python, "-I", CHECKOUT / "tests/bench/reading.py", each.root])
        for each in built
    )
    small, large = (list(map(float, output.split())) for output in outputs)
    names = {
        "rebuilding the index, s": 10,
        "opening the store, ms": None,
        "search, median query, ms": 20,
        "search, slowest query, ms": 20,
    }
    report.table("Store", "100 lessons", "10,000 lessons", "at most")
    sizes = list(map(record.add_runs, built, RECORDED_CALLS))
    cells = (f"{size:.1f}" for size in sizes)
    is_met = sizes[-1] <= MAX_RECORD_MEGABYTES
    report.row("20,000 and 200,000 calls' runs, MB", *cells, MAX_RECORD_MEGABYTES, met=is_met)
    for (name, most), few, many in zip(names.items(), small, large, strict=True):
        report.row(name, f"{few:.1f}", f"{many:.1f}", most or "", met=not most or many <= most)


main()
