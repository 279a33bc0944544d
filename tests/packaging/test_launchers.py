import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pitfall import launchers
from pitfall.records.errors import Unusable

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="writes Linux and macOS entries")
AWKWARD = 'my "store" $HOME 100% \\ it\'s `é`'


@pytest.fixture
def linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")


def arguments_in(entry):
    """Reads Exec as the Desktop Entry specification has it: escapes, then quotes, then %."""
    (line,) = [x for x in entry.read_text("utf-8").splitlines() if x.startswith("Exec=")]
    words = shlex.split(line.removeprefix("Exec=").replace("\\\\", "\\"))
    return [word.replace("%%", "%").replace("\\$", "$").replace("\\`", "`") for word in words]


def test_the_menu_entry_opens_the_chosen_store(linux, tmp_path):
    entry = Path(launchers.install_launcher(str(tmp_path / AWKWARD)))
    command = arguments_in(entry)
    assert command[-2:] == ["--store", str(tmp_path / AWKWARD)]
    assert b"pitfall-desktop" in subprocess.check_output([*command, "--help"])
    assert Path(entry.read_text("utf-8").partition("Icon=")[2].splitlines()[0]).is_file()
    assert (launchers.remove_launcher(), entry.exists()) == (True, False)
    assert not launchers.remove_launcher()


@pytest.mark.skipif(not shutil.which("desktop-file-validate"), reason="needs desktop-file-utils")
def test_the_menu_entry_validates(linux, tmp_path):
    entry = launchers.install_launcher(str(tmp_path / AWKWARD))
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""


def test_start_at_login_is_switched_on_and_off(linux, home):
    launchers.set_autostart(str(home), on=True)
    assert launchers.autostart_is_on()
    assert arguments_in(home / ".config/autostart/pitfall-memory.desktop")[-1] == "--hidden"
    for _ in range(2):
        launchers.set_autostart(str(home), on=False)
        assert not launchers.autostart_is_on()


def test_a_folder_that_cannot_be_written_is_named(linux, home):
    (home / ".config").write_text("a file")
    with pytest.raises(Unusable, match="autostart"):
        launchers.set_autostart(str(home), on=True)


def test_macos_gets_a_bundle_and_a_launch_agent(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    contents = Path(launchers.install_launcher(str(home / AWKWARD)), "Contents")
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    program = about["CFBundleExecutable"]
    assert about["LSArchitecturePriority"][0] == "arm64"
    assert shlex.split((contents / "MacOS" / program).read_text("utf-8"))[-1] == str(home / AWKWARD)

    launchers.set_autostart(str(home), on=True)
    (agent,) = (home / "Library" / "LaunchAgents").iterdir()
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"][-2:] == [str(home), "--hidden"]
    assert (launchers.remove_launcher(), contents.exists()) == (True, False)
