"""history/: each version of a file, and each reason, under its SHA-256."""

import os

from pitfall.records.ids import digest, sha256
from pitfall.store.disk import atomic


def _path(root: str, version: str) -> str:
    # A version read from a damaged log must not lead out of the folder.
    is_hash = version.isascii() and version.isalnum() and len(version) <= 64
    return os.path.join(root, "history", version if is_hash else "-")


def keep(root: str, data: bytes, version: str = "") -> str:
    """Keeps `data` under its hash, or under `version` if it is that file with secrets masked."""
    version = version or sha256(data)
    if read(root, version) != data:
        atomic.replace(_path(root, version), data)
    return version


def stand_in(version: str, data: bytes) -> str:
    """The mark by which the audit log allows `data`, which has no secrets, to stand for it."""
    return digest(version, sha256(data))


def read(root: str, version: str) -> bytes | None:
    return atomic.read(_path(root, version))


def erase(root: str, version: str) -> None:
    atomic.remove(_path(root, version))
