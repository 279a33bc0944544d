"""Masks secrets and leaves ordinary text as it is.

They are found by their shape, the name beside them, the command that takes them, and their
randomness. That is a guess, so captured text also loses all but the start of each opaque token.
Every pattern either never gives back what it matched or looks a bounded way ahead, so time is
linear in the input. A pattern is compiled only when a cheap test says that it could match.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

from pitfall.records.secrets import by_command, by_name, by_randomness, by_shape
from pitfall.records.secrets.looks import MASK
from pitfall.records.text import well_formed
from pitfall.records.untrusted import without_escapes

__all__ = [
    "MASK",
    "captured",
    "has_opaque_token",
    "mask",
    "masked",
    "opaque_tokens_in",
    "secrets_in",
    "shortened",
]

_SHORTEST = 7
_KEPT = 7  # characters of an opaque token
_MAX_PASSES = 4
_IDS = ("id", "session", "origin", "project", "path", "version")  # fields that the store fills in
_LOCATORS = (
    "selector",
    "locator",
    "element",
    "label",
    "field",
)  # how a browser tool names an input


def mask(text: str, found: set[str] | None = None) -> str:
    """`text` itself if it holds no secret; else without them and its colours. Adds to `found`."""
    if len(text) < _SHORTEST:
        return text
    plain = hidden = _without_colours(text)
    for _ in range(_MAX_PASSES):  # taking one secret out may bring a name and a value together
        before = hidden
        for finder in (by_shape, by_name, by_command, by_randomness):
            hidden = _hide(hidden, finder.spans(hidden), found)
        if hidden == before:
            break
    return text if hidden == plain else hidden


def masked(value: Any) -> Any:
    """A record or JSON data with every text in it fit to be written."""
    return _masked(value, "", None, mask)


def captured(value: Any) -> Any:
    """Like `masked`, and each long opaque token, such as a hash, is cut to seven characters."""
    return _masked(value, "", None, _mask_and_cut)


def secrets_in(value: Any) -> set[str]:
    """The texts that `masked` would take out."""
    found: set[str] = set()
    _masked(value, "", found, mask)
    return found


def opaque_tokens_in(value: Any) -> set[str]:
    """The tokens that `captured` would cut. Those that it would mask are in `secrets_in`."""
    tokens: set[str] = set()
    _masked(masked(value), "", tokens, _mask_and_cut)
    return tokens


def has_opaque_token(text: str) -> bool:
    """A quick test of whether `opaque_tokens_in` could find any."""
    return any(by_randomness.opaque_spans(_without_colours(text)))


def shortened(token: str) -> str:
    """What `captured` leaves of an opaque token."""
    return f"{token[:_KEPT]}…"


def _mask_and_cut(text: str, tokens: set[str] | None) -> str:
    """`text` masked and with its opaque tokens cut, which are added to `tokens`."""
    for _ in range(_MAX_PASSES):  # what is left of a token may read as a secret, or join another
        text = mask(text)
        plain = _without_colours(text)
        cut = _hide(plain, by_randomness.opaque_spans(plain), tokens, _KEPT)
        if cut == plain:
            break
        text = cut
    return text


def _masked(value: Any, label: str, found: set[str] | None, clean: Callable[..., str]) -> Any:
    """`label` is read with the value, since `hunter2` is a secret only after `password`."""
    if isinstance(value, str):
        text = well_formed(value)
        is_id = label.lower().endswith(("id", "session", "agent")) and " " not in text
        text = text if is_id else clean(text, found)  # an id is random, but not for that a secret
        return _hide(text, by_name.spans_under(label, text), found) if label and text else text
    if hasattr(value, "_fields"):
        fields = zip(value._fields, value, strict=True)
        return type(value)(*(x if k in _IDS else _masked(x, "", found, clean) for k, x in fields))
    if isinstance(value, tuple | list):
        return type(value)(
            _masked(item, before if _is_option(before) else label, found, clean)
            for before, item in pairwise(["", *value])
        )
    if isinstance(value, Mapping) and value:
        name = next((value[key] for key in ("name", "Name", "key", "Key") if key in value), "")
        labels = {"value": name, "Value": name}
        if any("passw" in str(value.get(key, "")).lower() for key in _LOCATORS):
            labels = {"value": "password", "text": "password"}
        return {k: _masked(x, str(labels.get(k, k)), found, clean) for k, x in value.items()}
    return value


def _is_option(word: object) -> bool:
    return isinstance(word, str) and word.startswith("--") and "=" not in word


def _without_colours(text: str) -> str:
    if "\\u001b[" in text:  # output that was quoted as JSON
        text = re.sub(r"\\u001b\[[0-9;]{0,30}+[mK]", "", text)
    return without_escapes(text).replace("\x1b(B", "").replace("\x1b", "")


def _hide(
    text: str, spans: Iterable[tuple[int, int]], found: set[str] | None, keep: int = 0
) -> str:
    """Replaces each span by the mask, or with `keep` by that many of its characters and `…`."""
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept.append(text[position : start + keep])
        position = max(position, end)
        if found is not None and text[start:end] != MASK:
            found.add(text[start:end])
    return ("…" if keep else MASK).join([*kept, text[position:]])
