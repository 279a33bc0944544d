"""Errors that a person or a model can act on. Each message names the cause and the remedy."""

from pitfall.records.phrases import Phrase


class PitfallError(Exception):
    """Takes a template and its values. As text it is English, and a Phrase for the app."""

    def __init__(self, template: str, /, **values: object) -> None:
        self._message = Phrase(template, **values)
        super().__init__(self._message)

    def __str__(self) -> str:
        return self._message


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

    def __init__(self, path: str, line: int, cause: str, /, **values: object) -> None:
        self.path, self.line, self.cause = path, line, Phrase(cause, **values)
        message = Phrase("{path}, line {line}: {cause}. Correct the file; it was left as it is.")
        super().__init__(message, path=path, line=line, cause=self.cause)


class Unusable(PitfallError):
    """The store cannot be written: the disk is full, say, or read-only."""


class NewerFormat(PitfallError):
    """A later release wrote the store, so this one leaves it untouched."""


def line_of(error: UnicodeDecodeError) -> int:
    return error.object.count(b"\n", 0, error.start) + 1
