"""This machine's random id. It lives outside the store, so that a copy never shares it."""

import os
import sys
from contextlib import suppress

from pitfall.locations import state_folder
from pitfall.records.ids import digest, new_id
from pitfall.store.disk import atomic, lock


def writer_name(root: str) -> str:
    """Names this machine's logs in a store. Two copies of a store differ even on one machine."""
    return digest(machine_id(), os.path.realpath(root))


def machine_id() -> str:
    path = os.path.join(state_folder(), "machine-id")
    with suppress(OSError):
        if not atomic.read(path):
            with lock.held(path + ".lock", wait=1):
                if not atomic.read(path):
                    atomic.replace(path, new_id().encode())
        return digest((atomic.read(path) or b"").hex())
    # A home that cannot be written must not stop the hook.
    host = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname().nodename
    return digest(host, path)
