import sys

import pytest
from PySide6.QtCore import QEvent, QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton

from pitfall.memory.projects import register
from pitfall.ui import alerts, language
from pitfall.ui.language import tr
from tests.ui.person import Person


def pytest_collection_modifyitems(items):
    for item in items:  # what the offscreen platform says of raising or sizing a window
        item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", extend=True))


@pytest.fixture
def open_app(qapp, qtbot, store, monkeypatch):
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(alerts, "_CALM_MS", 300)
    opened, interval = [], sys.getswitchinterval()

    def close():
        for person in opened:
            person.application.close()
        opened.clear()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open_app(root=store.root, view="Active"):
        """Closes the one that is open, and goes to that view of Lessons."""
        close()
        opened.append(Person(qtbot, root))
        buttons = opened[0].window.findChildren(QAbstractButton)
        next(x for x in buttons if x.accessibleName() == tr(view)).click()
        opened[0].settle()
        return opened[0]

    yield open_app
    close()
    language.use("en")
    sys.setswitchinterval(interval)


@pytest.fixture
def registered(store, project):
    return register(store, project).id


@pytest.fixture
def opened_files(qapp):
    """Stands in for the system's editor."""

    class Editor(QObject):
        @Slot(QUrl)
        def take(self, url):
            paths.append(url.toLocalFile())

    paths, editor = [], Editor()
    QDesktopServices.setUrlHandler("file", editor, "take")
    yield paths
    QDesktopServices.unsetUrlHandler("file")
