"""What the app does on macOS, with the platform's answers supplied. macOS itself is not run."""

import os
import sys

import pytest
from PySide6.QtCore import Qt

from pitfall.harnesses import named
from pitfall.ui import launch
from pitfall.ui.alerts import Alert
from pitfall.ui.launch import Instance

pytestmark = pytest.mark.skipif(os.name == "nt", reason="its programs are shell scripts")


@pytest.fixture
def person(open_app, monkeypatch):
    person = open_app()
    monkeypatch.setattr(sys, "platform", "darwin")
    return person


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def test_the_dock_icon_shows_the_window_and_the_menu_bar_s_does_not(person, qapp):
    tray = person.application.tray
    person.window.hide()
    tray.activated.emit(tray.ActivationReason.Trigger)
    assert not person.window.isVisible()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert person.window.isVisible()


def test_starting_at_login_is_no_click_on_the_dock_icon(person, qapp):
    person.window.hide()
    person.application.start(hidden=True)
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert not person.window.isVisible()


def test_plain_python_notifies_by_applescript_or_else_in_the_window(person, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    person.application.tray.notify(Alert("Undelivered", "text"))
    person.until(lambda: "Undelivered" in person.reads())

    script(home / "osascript", 'printf "%s|%s" "$4" "$5" > "$HOME/shown"')
    person.application.tray.notify(Alert("-e", '" & beep'))
    shown = home / "shown"
    person.until(lambda: shown.exists() and shown.read_text() == '-e|" & beep')


@pytest.mark.parametrize("is_from_finder", [True, False])
def test_an_app_from_finder_asks_the_login_shell(is_from_finder, home, monkeypatch):
    profile = 'printf Welcome; export CODEX_HOME="/my codex" PATH="/brew:$PATH" TOKEN=1; eval "$4"'
    environment = {"PATH": os.defpath, "HOME": str(home), "SHELL": script(home / "zsh", profile)}
    monkeypatch.setattr(os, "environ", environment | ({} if is_from_finder else {"TERM": "xterm"}))
    monkeypatch.setattr(sys, "platform", "darwin")
    launch.adopt_login_variables()
    assert (named("codex").home() == "/my codex") == is_from_finder
    assert os.environ["PATH"].startswith("/brew:") == is_from_finder
    assert "TOKEN" not in os.environ


def test_an_app_from_finder_opens_the_store_that_the_login_shell_names(home, qtbot, monkeypatch):
    root = str(home / "my store")
    shell = script(home / "zsh", f'export PITFALL_HOME="{root}"; eval "$4"')
    running = Instance(root)
    assert running.claim()
    monkeypatch.setattr(os, "environ", {"PATH": os.defpath, "HOME": str(home), "SHELL": shell})
    monkeypatch.setattr(sys, "platform", "darwin")
    with qtbot.waitSignal(running.knocked):
        assert launch.open_app(None, hidden=False) == 0
    running.release()
