"""One settings file of a harness, and a change to it that can be shown, made and taken back."""

import codecs
import difflib
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from pitfall.records.errors import Refused, Stale, Unreadable, line_of
from pitfall.records.phrases import Phrase
from pitfall.store.disk import atomic

SERVER = "pitfall"


class SettingsFile(ABC):
    """Edits are text to text, with plain line ends and no BOM. A missing file is empty text."""

    is_ours = False  # all of it, so it needs no backup

    def __init__(self, path: str) -> None:
        self.path = path

    @abstractmethod
    def added(self, text: str) -> str:
        """With our entries as they should be. Raises Unreadable if the text does not parse."""

    @abstractmethod
    def removed(self, text: str) -> str:
        """Without our entries."""

    def approved(self, text: str) -> str:
        """With `pitfall_remember` allowed to run unasked, if this file is the place for that."""
        return text

    def hook_commands(self, text: str) -> list[list[str]]:
        """What the harness would run as our hook."""
        return []

    def has_server(self, text: str) -> bool:
        """Whether it registers our MCP server."""
        return False

    def has_served_hooks(self, text: str) -> bool:
        """Whether any of its hooks calls our MCP server."""
        return False

    def is_usable(self, text: str) -> bool:
        """Whether the harness starts with a file of this text."""
        return True

    def text(self) -> str:
        return _decode(self.path, _read(self.path))

    def name_taken(self) -> Refused:
        return Refused(
            "{path} has another MCP server called {server!r}. Rename it first.",
            path=self.path,
            server=SERVER,
        )


class Edit(NamedTuple):
    """`None` means that there is no file."""

    path: str
    before: bytes | None
    after: bytes | None
    backup: str = ""  # where `before` is kept

    def diff(self) -> str:
        old, new = (_decode(self.path, data).splitlines() for data in (self.before, self.after))
        source = os.devnull if self.before is None else self.path
        target = os.devnull if self.after is None else self.path
        # No context lines: a neighbouring setting may be a credential.
        lines = difflib.unified_diff(old, new, source, target, lineterm="", n=0)
        return "".join(f"{line}\n" for line in lines)

    def apply(self) -> None:
        if _read(self.path) != self.before:
            raise Stale("{path} changed just now. Run the command again.", path=self.path)
        try:
            if self.before is not None and not os.access(self.path, os.W_OK):
                raise PermissionError(0, Phrase("it is read-only"))
            if self.backup:
                _write(self.backup, self.before)
            _write(self.path, self.after)
        except OSError as error:
            cause = "Cannot write {path}: {reason}. Make it writable and try again."
            raise Refused(cause, path=self.path, reason=error.strerror) from error

    def revert(self) -> None:
        _write(self.path, self.before)


def connection(file: SettingsFile) -> Edit:
    before = _read(file.path)
    return _edit(file, before, _encode(file.added(_decode(file.path, before)), before))


def approval(file: SettingsFile) -> Edit:
    before = _read(file.path)
    text = _decode(file.path, before)
    if (approved := file.approved(text)) == text:
        return Edit(file.path, before, before)
    return _edit(file, before, _encode(approved, before))


def disconnection(file: SettingsFile) -> Edit:
    before = _read(file.path)
    text = _decode(file.path, before)
    remaining = file.removed(text)
    if remaining == text:
        return Edit(file.path, before, before)
    if _only_we_changed(file, before):
        original = None if file.is_ours else _read(_backup(file))
        if original is None or file.is_usable(_decode(file.path, original)):
            return Edit(file.path, before, original)
    return _edit(file, before, _encode(remaining, before))


def _edit(file: SettingsFile, before: bytes | None, after: bytes) -> Edit:
    if before is None or _only_we_changed(file, before):
        return Edit(file.path, before, after)
    return Edit(file.path, before, after, _backup(file))


def _backup(file: SettingsFile) -> str:
    return f"{file.path}.pitfall-backup"


def _only_we_changed(file: SettingsFile, current: bytes | None) -> bool:
    """Whether the backup, or the lack of one, is still the file as it would be without us."""
    if file.is_ours:
        return True
    backup, text = _read(_backup(file)), _decode(file.path, current)
    if file.removed(text) == text or (backup is None and os.path.islink(file.path)):
        return False
    try:
        original = _decode(file.path, backup)
        if file.removed(original) != original:
            return False
        expected = _encode(file.removed(file.added(original)), backup)
    except (Unreadable, Refused):
        return False
    return expected == _encode(file.removed(text), current)


def _read(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Refused(
            "Cannot read {path}: {reason}. Make it a readable file.",
            path=path,
            reason=error.strerror,
        ) from error


def _is_crlf(data: bytes) -> bool:
    return 0 < data.count(b"\r\n") == data.count(b"\n")


def _decode(path: str, data: bytes | None) -> str:
    data = data or b""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Unreadable(path, line_of(error), "the file is not saved as UTF-8") from error
    return text.replace("\r\n", "\n") if _is_crlf(data) else text


def _encode(text: str, like: bytes | None) -> bytes:
    like = like or b""
    mark = codecs.BOM_UTF8 if like.startswith(codecs.BOM_UTF8) else b""
    return mark + (text.replace("\n", "\r\n") if _is_crlf(like) else text).encode()


def _write(path: str, data: bytes | None) -> None:
    """Atomic. A new file is its owner's alone."""
    target = Path(path).resolve()
    if data is None:
        target.unlink(missing_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    atomic.replace_users_file(path, data)
