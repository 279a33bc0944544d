"""Errors that a person or a model can act on. Each message names the cause and the remedy."""


class PitfallError(Exception):
    """Doors show the message as it is."""


class NotFound(PitfallError):
    """No record has that id."""


class Refused(PitfallError):
    """The request is invalid, over a limit, or not allowed for whoever made it."""


class Stale(PitfallError):
    """The record changed after it was read."""


class Busy(PitfallError):
    """Another process holds the store's lock."""


class Unreadable(PitfallError):
    """A file does not parse. It is reported, skipped and never overwritten."""

    def __init__(self, path: str, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}. Correct the file; it was left as it is.")
        self.path, self.line, self.cause = path, line, cause


class Unusable(PitfallError):
    """The store cannot be written: the disk is full, say, or read-only."""


class NewerFormat(PitfallError):
    """A later release wrote the store, so this one leaves it untouched."""


def line_of(error: UnicodeDecodeError) -> int:
    return error.object.count(b"\n", 0, error.start) + 1
