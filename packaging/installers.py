"""Freezes the three programs, tries them, and wraps them as a .deb, a setup program or a .dmg."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import system_packages
from pitfall import __version__, launchers
from pitfall.locations import resource
from run import CHECKOUT

PACKAGE = "pitfall-memory"
BUILD, DIST, HERE = CHECKOUT / "build", CHECKOUT / "dist", CHECKOUT / "packaging"
FROZEN = DIST / PACKAGE
PROGRAMS = ("pitfall", "pitfall-hook", "pitfall-desktop")
ICON = resource("icons", "pitfall.svg")
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)


def main() -> None:
    draw_icons()
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN"]
    call(*freeze, "--workpath", BUILD, "--distpath", DIST, HERE / "pitfall.spec")
    try_programs()
    print({"win32": windows_setup, "darwin": disk_image}.get(sys.platform, debian_package)())


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def draw_icons() -> None:
    (BUILD / "icons").mkdir(parents=True, exist_ok=True)
    for size in ICON_SIZES:
        reader = QImageReader(ICON)
        reader.setScaledSize(QSize(size, size))
        if not reader.read().save(str(BUILD / "icons" / f"{size}.png")):
            sys.exit(f"Cannot draw {ICON}: {reader.errorString()}")


def try_programs() -> None:
    """The hook learns a pitfall, the command line lists it, and the app draws its tabs."""
    failure = (
        '{"event": "call", "session": "s", "cwd": ".", "tool": "bash", "exit_code": 127,'
        ' "arguments": {"command": "jest"}, "output": "bash: jest: command not found"}'
    )
    with tempfile.TemporaryDirectory() as home:
        scratch = {"HOME": home, "USERPROFILE": home, "PITFALL_HOME": f"{home}/store"}
        environment = {**os.environ, **scratch, "QT_QPA_PLATFORM": "offscreen"}

        def output(program: str, *arguments: str, given: str = "") -> bytes:
            command = [str(FROZEN / program), *arguments]
            return subprocess.check_output(command, input=given.encode(), cwd=home, env=environment)

        output("pitfall-hook", "generic", given=failure)
        output("pitfall-desktop", "--screenshot", "tabs")
        if b"jest" not in output("pitfall", "list") or not Path(home, "tabs/lessons.png").exists():
            sys.exit(f"The programs in {FROZEN} do not work.")


def debian_package() -> Path:
    tree = BUILD / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    os.umask(0o022)
    # No version in the path, since harnesses are connected to it.
    shutil.copytree(FROZEN, tree / "opt" / PACKAGE, symlinks=True)
    (tree / "usr/bin").mkdir(parents=True)
    for program in PROGRAMS:
        (tree / "usr/bin" / program).symlink_to(f"/opt/{PACKAGE}/{program}")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    kilobytes = sum(path.lstat().st_size for path in tree.rglob("*")) // 1024
    entry = launchers.desktop_entry(["pitfall-desktop"], icon=PACKAGE)
    contents = {
        "DEBIAN/control": _control(architecture, kilobytes).encode(),
        f"usr/share/applications/{launchers.DESKTOP_ID}.desktop": entry.encode(),
        f"usr/share/doc/{PACKAGE}/copyright": _licences(),
        f"usr/share/icons/hicolor/scalable/apps/{PACKAGE}.svg": Path(ICON).read_bytes(),
    }
    for size in ICON_SIZES:
        drawn = (BUILD / "icons" / f"{size}.png").read_bytes()
        contents[f"usr/share/icons/hicolor/{size}x{size}/apps/{PACKAGE}.png"] = drawn
    for name, data in contents.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(data)
    package = DIST / f"{PACKAGE}_{__version__}_{architecture}.deb"
    call("dpkg-deb", "--root-owner-group", "-Zzstd", "--build", tree, package)
    return package


def _control(architecture: str, kilobytes: int) -> str:
    libraries = {**system_packages.QT, **system_packages.X11, **system_packages.WAYLAND}
    needed = [f"libc6 (>= {platform.libc_ver()[1]})", "libstdc++6", "libzstd1", "zlib1g"]
    needed += libraries.values()
    return f"""\
Package: {PACKAGE}
Version: {__version__}
Architecture: {architecture}
Maintainer: The Pitfall Memory contributors
Installed-Size: {kilobytes}
Depends: {", ".join(needed)}
Suggests: fonts-noto-cjk
Section: devel
Priority: optional
Description: long-term failure memory for coding agents
 Watches an agent's tool calls, learns which failures are traps and what fixed
 them, and tells the next session. A desktop app shows and edits the memory.
 Run `pitfall uninstall` before removing this package, to disconnect the agents.
"""


def _licences() -> bytes:
    return (CHECKOUT / "LICENSE").read_bytes() + b"\n" + (HERE / "BUNDLED.txt").read_bytes()


def windows_setup() -> Path:
    (FROZEN / "LICENSE.txt").write_bytes(_licences())
    usual = os.path.expandvars(r"%ProgramFiles(x86)%\Inno Setup 6\ISCC.exe")
    name = f"{PACKAGE}-{__version__}-setup"
    options = [f"/DVersion={__version__}", f"/DFrozen={FROZEN}", f"/O{DIST}", f"/F{name}"]
    call(shutil.which("iscc") or usual, *options, HERE / "windows.iss")
    return DIST / f"{name}.exe"


def disk_image() -> Path:
    tree, app = BUILD / "dmg", f"{launchers.NAME}.app"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(DIST / app, tree / app, symlinks=True)
    (tree / "Applications").symlink_to("/Applications")
    (tree / "LICENSE.txt").write_bytes(_licences())
    image = DIST / f"{PACKAGE}-{__version__}-{platform.machine()}.dmg"
    call("hdiutil", "create", "-ov", "-volname", launchers.NAME, "-srcfolder", tree, image)
    return image


if __name__ == "__main__":
    main()
