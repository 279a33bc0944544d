"""The app's entry in the system's menu, and starting it at login. Both are the user's own files."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pitfall.harnesses.launching import require_lasting_place
from pitfall.locations import resource
from pitfall.records.errors import Unusable

NAME = "Pitfall Memory"
DESKTOP_ID = "pitfall-memory"
BUNDLE_ID = "dev.pitfall-memory.app"
AT_LOGIN = "--hidden"

# The values arrive in the environment, so that no path is ever read as PowerShell.
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_PATH);"
    " $link.TargetPath = $env:LINK_PROGRAM; $link.Arguments = $env:LINK_ARGUMENTS; $link.Save()"
)


def install_launcher(root: str) -> str:
    """Adds the app to the system's menu, and returns the path of the entry."""
    require_lasting_place()
    path, command = _launcher_path(), _app_command(root)
    with _changing(path):
        if sys.platform == "darwin":
            _write_bundle(path, command)
        else:
            _write_entry(path, command)
    return str(path)


def remove_launcher() -> bool:
    """Takes the app out of the system's menu, and returns whether it was there."""
    return _remove(_launcher_path())


def lacks_launcher() -> bool:
    """Whether the system's menu has no entry, from us or from an installer."""
    return not (getattr(sys, "frozen", False) or _launcher_path().exists())


def set_autostart(root: str, on: bool) -> None:
    """Has the app start in the tray at login, or no longer."""
    path, command = _autostart_path(), [*_app_command(root), AT_LOGIN]
    if not on:
        _remove(path)
        return
    require_lasting_place()
    with _changing(path):
        if sys.platform == "darwin":
            job = {"Label": BUNDLE_ID, "ProgramArguments": command, "RunAtLoad": True}
            _write(path, plistlib.dumps({**job, "ProcessType": "Interactive"}))
        else:
            _write_entry(path, command)


def autostart_is_on() -> bool:
    return _autostart_path().exists()


def desktop_entry(command: list[str], icon: str) -> str:
    fields = {
        "Type": "Application",
        "Name": NAME,
        "Comment": "See and correct what your coding agents remember",
        "Comment[zh_CN]": "查看并修正编程智能体记住的内容",
        "Exec": " ".join(map(_exec_word, command)),
        "Icon": icon,
        "Terminal": "false",
        "Categories": "Development;",
        "Keywords": "agent;lessons;failures;",
        "StartupWMClass": NAME,
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    lines = (f"{key}={value.translate(escapes)}\n" for key, value in fields.items())
    return "[Desktop Entry]\n" + "".join(lines)


def _exec_word(word: str) -> str:
    if re.fullmatch(r"[\w./-]+", word):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _app_command(root: str) -> list[str]:
    """Names no version, so it outlives an upgrade."""
    folder, store = os.path.dirname(sys.executable), ["--store", os.path.abspath(root)]
    if getattr(sys, "frozen", False):
        suffix = ".exe" if sys.platform == "win32" else ""
        return [os.path.join(folder, f"pitfall-desktop{suffix}"), *store]
    python = os.path.join(folder, "pythonw.exe") if sys.platform == "win32" else sys.executable
    # -P keeps the folder that it starts in, the user's home, off the import path.
    return [python, "-P", "-c", "from pitfall.ui import main; main()", *store]


def _launcher_path() -> Path:
    if sys.platform == "win32":
        return _start_menu() / f"{NAME}.lnk"
    if sys.platform == "darwin":
        return Path.home() / "Applications" / f"{NAME} Launcher.app"
    return _xdg("XDG_DATA_HOME", ".local/share") / "applications" / f"{DESKTOP_ID}.desktop"


def _autostart_path() -> Path:
    if sys.platform == "win32":
        return _start_menu() / "Startup" / f"{NAME}.lnk"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{BUNDLE_ID}.plist"
    return _xdg("XDG_CONFIG_HOME", ".config") / "autostart" / f"{DESKTOP_ID}.desktop"


def _start_menu() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")


def _xdg(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def _write_entry(path: Path, command: list[str]) -> None:
    if sys.platform == "win32":
        path.parent.mkdir(parents=True, exist_ok=True)
        link = {
            "PATH": path,
            "PROGRAM": command[0],
            "ARGUMENTS": subprocess.list2cmdline(command[1:]),
        }
        subprocess.run(
            ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_SHORTCUT],
            env={**os.environ, **{f"LINK_{name}": str(value) for name, value in link.items()}},
            creationflags=subprocess.CREATE_NO_WINDOW,
            capture_output=True,
        )
        if not path.exists():
            raise Unusable(
                "PowerShell did not create {path}. Make that shortcut by hand.", path=path
            )
    else:
        _write(path, os.fsencode(desktop_entry(command, resource("icons", "pitfall.svg"))))


def _write_bundle(path: Path, command: list[str]) -> None:
    about = {
        "CFBundleName": NAME,
        "CFBundleIdentifier": f"{BUNDLE_ID}.launcher",
        "CFBundleExecutable": "launch",
        "CFBundlePackageType": "APPL",
        # A script names no architecture, so without this macOS asks for Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
    }
    script = path / "Contents" / "MacOS" / "launch"
    _write(path / "Contents" / "Info.plist", plistlib.dumps(about))
    _write(script, os.fsencode(f"#!/bin/sh\nexec {shlex.join(command)}\n"))
    script.chmod(0o755)


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _remove(path: Path) -> bool:
    existed = path.exists()
    with _changing(path):
        if path.is_dir():
            shutil.rmtree(path)
        elif existed:
            path.unlink()
    return existed


@contextmanager
def _changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise Unusable(
            "Cannot change {path}: {cause}. Check its folder's permissions.", path=path, cause=cause
        ) from error
