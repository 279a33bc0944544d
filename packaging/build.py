"""Builds this system's installer into dist/: `python3 packaging/build.py`."""

import subprocess
import sys

import run
import system_packages

if __name__ == "__main__":
    system_packages.ensure_qt()
    run.install("freeze")
    sys.exit(subprocess.call([run.PYTHON, run.CHECKOUT / "packaging" / "installers.py"]))
