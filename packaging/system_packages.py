"""What Qt and the tests need from a Linux system, and installing it on Debian or Ubuntu."""

from __future__ import annotations

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Each library, and the Debian package that holds it.
QT = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
}
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
_TEST_PROGRAMS = {
    "git": "git",
    "desktop-file-validate": "desktop-file-utils",
    "dbus-daemon": "dbus",
}
_FONTS = Path("/usr/share/fonts")


def ensure_qt() -> None:
    """Exits where Qt's libraries are missing and stay so."""
    if sys.platform != "linux":
        return
    needed = dict(QT)
    needed.update(X11 if os.environ.get("DISPLAY") else {})
    needed.update(WAYLAND if os.environ.get("WAYLAND_DISPLAY") else {})
    missing = [library for library in needed if not _loads(library)]
    packages = [needed[library] for library in missing]
    if missing and not install(packages, f"Qt needs {', '.join(missing)}."):
        sys.exit(1)
    if _is_debian() and not any(_FONTS.rglob("*.[ot]t[fc]")):
        install(["fonts-dejavu-core"], "No font is installed.")


def offer_test_tools() -> None:
    if _is_debian():
        packages = [name for program, name in _TEST_PROGRAMS.items() if not shutil.which(program)]
        packages += [] if any(_FONTS.rglob("*CJK*")) else ["fonts-noto-cjk"]
        if packages:
            install(packages, f"Some tests need {', '.join(packages)}.")


def install(packages: list[str], why: str) -> bool:
    """Installs them if it may, and otherwise prints the command that does."""
    if not _is_debian():
        print(why, "Install that with your system's package manager.", file=sys.stderr)
        return False
    names = " ".join(packages)
    print(why, file=sys.stderr, flush=True)
    is_root = sys.platform == "linux" and os.geteuid() == 0
    if is_root or _may_use_sudo(names):
        sudo = [] if is_root else ["sudo"]
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        apt += ["-o", "DPkg::Lock::Timeout=300", "-o", "Acquire::Retries=3"]
        print(f"Installing {names}.", file=sys.stderr, flush=True)
        _quietly([*apt, "update"])  # one unreachable source need not stop the install
        if _quietly([*apt, "install", "-y", "--no-install-recommends", *packages]):
            return True
    print(f"To install it:\n  sudo apt-get update && sudo apt-get install {names}", file=sys.stderr)
    return False


def _may_use_sudo(names: str) -> bool:
    if not (shutil.which("sudo") and sys.stdin and sys.stdin.isatty()):
        return False
    print(f"Install {names} with sudo? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _quietly(command: list[str]) -> bool:
    return not subprocess.call(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _is_debian() -> bool:
    return sys.platform == "linux" and bool(shutil.which("apt-get"))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
