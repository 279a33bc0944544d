"""Notifications that need no tray: through the session bus on Linux, and AppleScript on macOS."""

import html
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from pitfall.locations import resource

if sys.platform == "linux":
    import jeepney
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

Handler = Callable[[], None]
Buttons = Mapping[str, Handler]  # by label

_SERVICE = "org.freedesktop.Notifications"
_PATH = "/org/freedesktop/Notifications"
_LAST_SIGNALS = ("ActionInvoked", "NotificationClosed")
_ANSWER_SECONDS = 3
_CLICKABLE_SECONDS = 3600
# The words are arguments, so that none is ever read as AppleScript.
_SCRIPT = "on run argv\ndisplay notification (item 3 of argv) with title (item 2 of argv)\nend run"


def notify(
    title: str, text: str, clicked: Handler, failed: Handler, buttons: Buttons | None = None
) -> bool:
    """Starts to show one. False if this desktop has no such way, and the tray must do it.

    `clicked` or `failed` or a button's handler may be called later, on another thread. Only Linux
    shows buttons.
    """
    if is_unbundled_on_macos():
        threading.Thread(target=_run_script, args=(title, text, failed), daemon=True).start()
        return True
    if sys.platform == "linux" and os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        actions = {"default": clicked, **(buttons or {})}
        threading.Thread(target=_converse, args=(title, text, actions, failed), daemon=True).start()
        return True
    return False


def is_unbundled_on_macos() -> bool:
    """macOS shows the tray's notifications only for an app bundle, which plain Python is not."""
    return sys.platform == "darwin" and not getattr(sys, "frozen", False)


def _run_script(title: str, text: str, failed: Handler) -> None:
    command = ["osascript", "-e", _SCRIPT, "pitfall-memory", title, text]  # options end at a word
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=_ANSWER_SECONDS)
    except (OSError, ValueError, subprocess.SubprocessError):
        failed()


if sys.platform == "linux":

    def _converse(title: str, text: str, actions: Buttons, failed: Handler) -> None:
        rule = jeepney.MatchRule(type="signal", interface=_SERVICE, path=_PATH)
        try:
            with open_dbus_connection() as bus, bus.filter(rule, bufsize=64) as signals:
                number = _send(bus, rule, title, text, actions)
                with suppress(OSError):
                    while (
                        signal := bus.recv_until_filtered(signals, timeout=_CLICKABLE_SECONDS)
                    ).body:
                        # Other signals may come first, such as GNOME's ActivationToken.
                        name = signal.header.fields.get(jeepney.HeaderFields.member)
                        if name in _LAST_SIGNALS and signal.body[0] == number:
                            return actions[signal.body[1]]() if signal.body[1] in actions else None
        except (OSError, ValueError, RuntimeError, jeepney.DBusErrorResponse):
            failed()
        return None

    def _send(bus: Any, rule: Any, title: str, text: str, actions: Buttons) -> int:
        icon, body = resource("icons", "pitfall.svg"), html.escape(text, quote=False)
        hints = {"desktop-entry": ("s", "pitfall-memory")}
        labelled = [word for key in actions for word in (key, key * (key != "default"))]
        arguments = ("Pitfall Memory", 0, icon, title, body, labelled, hints, -1)
        server = jeepney.DBusAddress(_PATH, _SERVICE, _SERVICE)
        call = jeepney.new_method_call(server, "Notify", "susssasa{sv}i", arguments)
        bus.send_and_get_reply(jeepney.message_bus.AddMatch(rule), timeout=_ANSWER_SECONDS)
        return int(unwrap_msg(bus.send_and_get_reply(call, timeout=_ANSWER_SECONDS))[0])
