"""Ids and hashes."""

import hashlib
import os


def new_id() -> str:
    return os.urandom(8).hex()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(*parts: str) -> str:
    """A 64-bit id that is the same for the same parts."""
    return sha256("\0".join(parts).encode("utf-8", "replace"))[:16]


def session_id(raw: str) -> str:
    """A harness's session id where it is fit for a file name, else its digest."""
    plain = raw.isascii() and raw.replace("-", "").replace("_", "").isalnum() and len(raw) <= 80
    return raw if plain or not raw else digest(raw)
