"""The desktop app. Importing this package does not import Qt; running it does."""

import gc
import os
import sys

from pitfall.locations import store_root

Folder = str | os.PathLike[str]


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def run(
    root: Folder | None = None, screenshot: Folder | None = None, *, hidden: bool = False
) -> int:
    """Opens the app, in the tray only if `hidden`; or saves a PNG per tab into `screenshot`."""
    from pitfall.records.errors import Refused

    if not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
        if screenshot is None:
            raise Refused("There is no display to open the app on. Use `pitfall list` instead.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"

    if screenshot is not None:
        from pitfall.ui.launch import save_screenshots

        return save_screenshots(store_root(root), os.fspath(screenshot))
    gc.disable()  # until the window shows: starting makes many objects and no garbage
    try:
        from pitfall.ui.launch import open_app

        return open_app(root, hidden)
    finally:
        gc.enable()


def main() -> None:
    import argparse

    from pitfall.records.errors import PitfallError

    parser = argparse.ArgumentParser(prog="pitfall-desktop", description="Opens Pitfall Memory.")
    parser.add_argument("--store", metavar="DIR", help="the store to show")
    parser.add_argument("--screenshot", metavar="DIR", help="save a PNG per tab there, and exit")
    parser.add_argument("--hidden", action="store_true", help="start in the tray, if there is one")
    options = parser.parse_args()
    try:
        sys.exit(run(options.store, options.screenshot, hidden=options.hidden))
    except PitfallError as error:
        sys.exit(str(error))
