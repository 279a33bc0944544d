"""Sets up this checkout and runs it. Needs nothing but Python 3.11 or later.

python3 packaging/run.py                  opens the app
python3 packaging/run.py test [OPTION...] runs every check; options go to pytest
python3 packaging/run.py ARGUMENT...      runs `pitfall ARGUMENT...`
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import system_packages

CHECKOUT = Path(__file__).resolve().parent.parent
ENVIRONMENT = CHECKOUT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS = CHECKOUT / "packaging" / "pins.txt"
OLDEST_PYTHON = (3, 11)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"Pitfall Memory needs Python 3.11 or later, and this is {sys.version.split()[0]}."
        )
    if arguments[:1] == ["test"]:
        system_packages.ensure_qt()
        system_packages.offer_test_tools()
        install("test")
        return check(arguments[1:])
    if not arguments and not has_display():
        say("There is no display, so the app cannot open. Running `pitfall demo` instead.")
        arguments = ["demo"]
    arguments = arguments or ["desktop"]
    if "desktop" in arguments or ("demo" in arguments and has_display()):
        system_packages.ensure_qt()
    install("")
    command = [str(PROGRAMS / "pitfall"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def install(extra: str) -> None:
    """Does nothing when the environment already holds these pins, for this checkout."""
    receipt = ENVIRONMENT / f"installed-{extra or 'app'}"
    inputs = (PINS.read_bytes(), (CHECKOUT / "pyproject.toml").read_bytes(), bytes(CHECKOUT))
    wanted = hashlib.sha256(b"\0".join(inputs)).hexdigest()
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    if not PYTHON.exists() or subprocess.call([PYTHON, "-c", "import pip"]):
        create_environment()
    say(f"Installing the pinned dependencies into {ENVIRONMENT}. This happens once.")
    project = f".[{extra}]" if extra else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", PINS, "-e", project], cwd=CHECKOUT, stdout=sys.stderr):
        sys.exit("pip could not install the dependencies. Mend what it reports and run this again.")
    receipt.write_text(wanted)


def create_environment() -> None:
    if not importlib.util.find_spec("ensurepip"):  # Debian ships it apart from Python
        package = "python{}.{}-venv".format(*sys.version_info)
        if not system_packages.install([package], "Python's venv module is missing."):
            sys.exit(1)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT], stdout=sys.stderr):
        sys.exit(f"Cannot create {ENVIRONMENT}. Check that the checkout can be written to.")


def check(pytest_options: list[str]) -> int:
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports", "--no-logo"],
        ["pytest", *pytest_options],
    ]
    failed = []
    for program, *options in checks:
        name = " ".join([program, *options])
        say(f"== {name}")
        if subprocess.call([PROGRAMS / program, *options], cwd=CHECKOUT):
            failed.append(name)
    if failed:
        say(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)  # standard output is for `pitfall --json` and MCP


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
