"""Edits JSON, with or without comments, and leaves every other character where it was."""

import json
import re
from typing import Any, NamedTuple

Key = str | int

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.S)
_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.M)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: Key
    start: int  # of its key, if it has one
    value: int
    end: int


def _without_comments(text: str) -> str:
    """Of the same length, so that positions hold in both."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)


def loads(text: str) -> Any:
    return json.loads(_without_comments(text))


def _skip(plain: str, position: int) -> int:
    gap = _GAP.match(plain, position)
    return gap.end() if gap else position


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the object or array at `opening`, and where it closes."""
    members: list[_Member] = []
    position = _skip(plain, opening + 1)
    while plain[position] not in "]}":
        start, key = position, len(members)
        if plain[opening] == "{":
            key, position = _DECODER.raw_decode(plain, position)
            position = _skip(plain, position)
        end = _DECODER.raw_decode(plain, position)[1]
        members.append(_Member(key, start, position, end))
        position = _skip(plain, end)
    return members, position


def _find(plain: str, path: tuple[Key, ...]) -> _Member:
    start = _skip(plain, 0)
    member = _Member("", start, start, len(plain))
    for key in path:
        # Of repeated keys the last one counts, as it does for the harness.
        member = {each.key: each for each in _members(plain, member.value)[0]}[key]
    return member


def line_of(text: str, path: tuple[Key, ...]) -> int:
    return text.count("\n", 0, _find(_without_comments(text), path).value) + 1


def _layout(plain: str, value: object, depth: int) -> tuple[str, str]:
    """The value as this file would write it at that depth, and the file's unit of indentation."""
    unit = found[0] if (found := _INDENT.search(plain)) else "  "
    written = json.dumps(value, indent=unit, ensure_ascii=False)
    return written.replace("\n", "\n" + unit * depth), unit


def replace(text: str, path: tuple[Key, ...], value: object) -> str:
    plain = _without_comments(text)
    member = _find(plain, path)
    return text[: member.value] + _layout(plain, value, len(path))[0] + text[member.end :]


def append(text: str, path: tuple[Key, ...], key: str | None, value: object) -> str:
    """Adds a last member to the object at `path`, or with no key to the array there."""
    plain = _without_comments(text)
    members, closing = _members(plain, _find(plain, path).value)
    written, unit = _layout(plain, value, len(path) + 1)
    label = "" if key is None else f"{json.dumps(key)}: "
    addition = f"\n{unit * (len(path) + 1)}{label}{written}"
    place = len(text[:closing].rstrip())  # after any comment on the member before
    if not members and "\n" not in text[place:closing]:
        addition += f"\n{unit * len(path)}"
    text = text[:place] + addition + text[place:]
    return f"{text[: members[-1].end]},{text[members[-1].end :]}" if members else text


def remove(text: str, path: tuple[Key, ...]) -> str:
    plain = _without_comments(text)
    opening, member = _find(plain, path[:-1]).value, _find(plain, path)
    members, closing = _members(plain, opening)
    start = len(text[: member.start].rstrip())
    # A line comment before the member needs a line end, whatever follows.
    if plain[start - 1] != text[start - 1] and text[member.end :].lstrip(", \t")[:1] not in "\r\n":
        start = member.start
    if len(members) == 1:
        inside = text[opening + 1 : start] + text[member.end : closing]
        return text[: opening + 1] + (inside if inside.strip() else "") + text[closing:]
    if member == members[-1]:
        comma = plain.index(",", members[-2].end)
        return text[:comma] + text[comma + 1 : start] + text[member.end :]
    comma = plain.index(",", member.end)
    return text[:start] + text[member.end : comma] + text[comma + 1 :]
