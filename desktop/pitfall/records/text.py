"""Small operations on text that several layers share."""

import unicodedata


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, most: int) -> str:
    """The text on one line of at most `most` characters."""
    line = one_line(text)
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def head_and_tail(text: str, most: int) -> str:
    """A long output without its middle. Errors tend to come last, so the tail gets more."""
    if len(text) <= most:
        return text
    head = most // 3
    return f"{text[:head]}\n[...]\n{text[head - most :]}"


def normalise(text: str) -> str:
    """The form in which duplicates are equal. Punctuation stays: `Use C` is not `Use C#`."""
    return one_line(unicodedata.normalize("NFKC", text).casefold())


def well_formed(text: str) -> str:
    """The text without lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()
