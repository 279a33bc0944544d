"""One folder with the app, the command line and the hook. build.py runs it on every system."""

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from pitfall import __version__, launchers

HERE = Path(CONF["specpath"])
ICON = None if sys.platform == "linux" else str(HERE.parent / "build" / "icons" / "512.png")
DATA = [*collect_data_files("pitfall"), (str(HERE.parent / "resources"), "pitfall/resources")]
# Adapters, commands and tools are loaded by name.
MODULES = collect_submodules("pitfall")
UNUSED = "setuptools pkg_resources readline PIL mypy PySide6.QtNetwork zstandard.backend_cffi"
UNUSED_QT = "qgtk3 EglFS EglFs eglfs egldevice qvnc tuio linuxfb qtiff qwebp"
# On Linux, Qt takes its libraries from the user's system, to match its drivers and its desktop.
PYTHONS_LIBRARIES = "bz2 crypto expat ffi lzma mpdec sqlite3 ssl uuid"


def program(name, script, without=(), console=True):
    modules = [module for module in MODULES if not module.startswith(without)]
    analysis = Analysis(
        [str(HERE / "frozen" / script)],
        datas=DATA,
        hiddenimports=modules,
        module_collection_mode={"pitfall.learn.remedies": "pyz+py"},  # it lists its own folder
        excludes=[*UNUSED.split(), *without],
    )
    analysis.exclude_system_libraries([f"lib{name}.so*" for name in PYTHONS_LIBRARIES.split()])
    executable = EXE(
        PYZ(analysis.pure),
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=ICON,
        upx=False,
    )
    return [executable, list(filter(is_needed, analysis.binaries + analysis.datas))]


def is_needed(entry):
    name = os.path.basename(entry[0])
    if name.endswith(".qm"):
        return name == "qtbase_zh_CN.qm"
    return not any(part in entry[0] for part in UNUSED_QT.split())


folder = COLLECT(
    *program("pitfall", "cli_program.py"),
    # Without these, none of their start-up code runs on every tool call.
    *program("pitfall-hook", "hook_program.py", ("pitfall.ui", "pitfall.cli", "mcp", "PySide6")),
    *program("pitfall-desktop", "desktop_program.py", ("pitfall.cli", "mcp"), console=False),
    name="pitfall-memory",
    upx=False,
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{launchers.NAME}.app",
        icon=ICON,
        version=__version__,
        bundle_identifier=launchers.BUNDLE_ID,
        info_plist={"CFBundleExecutable": "pitfall-desktop", "LSBackgroundOnly": False},
    )
