"""A connected harness that does not work, as the app tells of it."""

import os
import time

import pytest
from PySide6.QtCore import Qt

from pitfall.harnesses.connecting import connect
from pitfall.store.disk import heartbeat
from tests.support.captures import write_claude_log
from tests.support.serving import install_program

pytestmark = pytest.mark.skipif(os.name == "nt", reason="its programs are shell scripts")


@pytest.fixture(autouse=True)
def programs(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    install_program(home, "claude", "9.9.9")


def test_codex_needs_attention_while_its_hooks_are_not_trusted(open_app, home):
    (home / ".codex").mkdir()
    person = open_app()
    person.click("Connect Codex")
    assert [alert.title for alert in person.alerts] == ["Codex needs attention"]

    person = open_app()
    assert (person.alerts, "Needs attention" in person.reads()) == ([], True)
    warning = person.find("Codex needs attention")
    assert "/hooks" in warning.toolTip()
    person.click("Disconnect Codex")
    assert not warning.isVisible()


def test_a_silent_harness_is_told_of_with_its_version_until_it_is_heard(
    open_app, store, home, qapp
):
    connect("claude-code", store.root)
    os.utime(home / ".claude" / "settings.json", (0, 0))
    write_claude_log(home, "unheard", home, ["Go"], start=time.time())
    person = open_app()
    (alert,), warning = person.alerts, person.find("Claude Code needs attention")
    assert "Claude Code 9.9.9" in alert.text
    assert "pitfall connect claude-code" in alert.text
    person.application.open_alert(alert)
    person.settle()
    assert "Capture has stopped" in person.reads()
    person.click("Close")

    heartbeat.beat(store.root, "claude-code", "event")
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    person.settle()
    assert not warning.isVisible()
