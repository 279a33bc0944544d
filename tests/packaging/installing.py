"""Installing this checkout somewhere else with pip, with no need of a network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
_SOURCES = ("desktop", "resources", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
_OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")


def copy_sources(folder):
    folder.mkdir(parents=True)
    for name in _SOURCES:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, folder / name, ignore=lambda *_: ["__pycache__"])
        else:
            shutil.copy(CHECKOUT / name, folder)
    return folder


def build_wheel(sources, folder):
    pip = [sys.executable, "-m", "pip", "wheel", *_OFFLINE]
    subprocess.run([*pip, "--wheel-dir", folder, sources], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


class Installation:
    """A new virtual environment that borrows this one's libraries, but not its Pitfall Memory."""

    def __init__(self, folder):
        venv.create(folder, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
        self.packages, self._programs = Path(paths["purelib"]), Path(paths["scripts"])
        # Python reads no .pth file in a folder that one names, so the editable install stays out.
        (self.packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def program(self, name):
        return shutil.which(name, path=self._programs)

    def pip(self, *arguments):
        subprocess.run([self.program("python"), "-m", "pip", *map(str, arguments)], check=True)

    def install(self, source):
        self.pip("install", *_OFFLINE, "--ignore-installed", "--root-user-action=ignore", source)
        return self
