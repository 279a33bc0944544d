"""Writing files so that a crash leaves the old or the new."""

import errno
import os
import time
from contextlib import suppress

_BINARY = getattr(os, "O_BINARY", 0)
_REPLACE_TRIES = 20


def make_folder(path: str) -> None:
    """Like `os.makedirs`, but every folder that it makes is the owner's alone."""
    if not os.path.isdir(path):
        parent = os.path.dirname(path)
        if parent != path:
            make_folder(parent)
        os.makedirs(path, 0o700, exist_ok=True)


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def read(path: str, most: int = -1) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            return None
        raise


def read_text(path: str, most: int) -> str:
    """The text of a file's first `most` bytes, for searching. Empty if it cannot be read."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            return (read(path, most) or b"").decode("utf-8-sig", "replace")
    return ""


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)


def open_private(path: str, flags: int) -> int:
    make_folder(os.path.dirname(path))
    return os.open(path, flags | os.O_CREAT | _BINARY, 0o600)


def replace(path: str, data: bytes, *, durable: bool = True, mode: int | None = None) -> None:
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=open_private) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None:
            os.chmod(temporary, mode)
        _rename(temporary, path)
    except BaseException:
        remove(temporary)
        raise
    if durable:
        _sync_folder(folder)


def replace_users_file(path: str, data: bytes, mode_if_new: int | None = None) -> None:
    """Replaces a file outside the store. A link stays a link, and permissions stay."""
    target = os.path.realpath(path)
    mode = os.stat(target).st_mode & 0o7777 if os.path.exists(target) else mode_if_new
    replace(target, data, mode=mode)


def remove_temporaries(folder: str) -> None:
    """Removes the drafts that a crash in `replace` left. Nobody may be writing to the folder."""
    for name in names_in(folder):
        if name[0] == "." and name[13:] == ".tmp":
            remove(os.path.join(folder, name))


def append_lines(path: str, data: bytes, *, durable: bool = True) -> None:
    with open(path, "a+b", opener=open_private) as file:
        size = file.seek(0, os.SEEK_END)
        if size:
            file.seek(size - 1)
            if file.read(1) != b"\n":  # a crash tore the last line; keep ours apart from it
                data = b"\n" + data
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    if durable and not size:
        _sync_folder(os.path.dirname(path))


def _rename(source: str, target: str) -> None:
    # Windows refuses while a reader or a virus scanner has the target open.
    for _ in range(_REPLACE_TRIES if os.name == "nt" else 0):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.02)
    return os.replace(source, target)


def _sync_folder(folder: str) -> None:
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
