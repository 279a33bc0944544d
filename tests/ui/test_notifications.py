"""Notifications with no tray, through a private session bus and a stand-in for its server."""

import shutil
import subprocess
import sys
import threading

import pytest

from tests.support.remembering import happen
from tests.ui.person import pitfall

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("dbus-daemon"), reason="needs dbus-daemon"
)
SERVICE = "org.freedesktop.Notifications"
BUS = """<busconfig><listen>unix:dir={}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def bus(qapp, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bus")
    (folder / "bus.conf").write_text(BUS.format(folder))
    command = ["dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield
        daemon.terminate()


def show_and_click(connection, shown):
    from jeepney import DBusAddress, HeaderFields, new_method_return, new_signal

    call = connection.receive(timeout=30)
    while call.header.fields.get(HeaderFields.member) != "Notify":
        call = connection.receive(timeout=30)
    shown.append(call.body[3:5])
    connection.send(new_method_return(call, "u", (7,)))
    source = DBusAddress("/org/freedesktop/Notifications", interface=SERVICE)
    connection.send(new_signal(source, "NotificationClosed", "uu", (6, 1)))
    connection.send(new_signal(source, "ActivationToken", "us", (7, "token")))  # as GNOME does
    connection.send(new_signal(source, "ActionInvoked", "us", (7, "default")))


def test_the_server_gets_escaped_text_and_a_click_opens_the_lesson(bus, open_app, store):
    from jeepney import message_bus
    from jeepney.io.blocking import open_dbus_connection

    lesson, shown = pitfall(store, title="List<int> & co"), []
    person = open_app()
    person.tab("audit")
    with open_dbus_connection() as connection:
        connection.send_and_get_reply(message_bus.RequestName(SERVICE))
        server = threading.Thread(target=show_and_click, args=(connection, shown))
        server.start()
        happen(store, lesson), happen(store, lesson)
        person.until(lambda: person.window.bar.value == "lessons")
        server.join()
    assert shown == [
        ("A pitfall repeated (2 times)", "List&lt;int&gt; &amp; co\nFix: run `uv run pytest`")
    ]
    assert person.selected() == ["List<int> & co"]


def test_with_no_server_either_the_window_says_it(bus, open_app, store):
    lesson = pitfall(store)
    person = open_app()
    happen(store, lesson), happen(store, lesson)
    person.until(lambda: "A pitfall repeated" in person.reads())
