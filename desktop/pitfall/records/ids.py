"""Ids and hashes."""

import os
import sys

# Python's own SHA-256: hashlib loads OpenSSL, which costs each hook process 3 ms and 3 MB.
try:
    _sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:  # some distributions build Python without it
    from hashlib import sha256 as _sha256


def new_id() -> str:
    return os.urandom(8).hex()


def sha256(data: bytes) -> str:
    return str(_sha256(data).hexdigest())


def digest(*parts: str) -> str:
    """A 64-bit id that is the same for the same parts."""
    return sha256("\0".join(parts).encode("utf-8", "replace"))[:16]


def session_id(raw: str) -> str:
    """A harness's session id where it is fit for a file name, else its digest."""
    plain = raw.isascii() and raw.replace("-", "").replace("_", "").isalnum() and len(raw) <= 80
    return raw if plain or not raw else digest(raw)
