"""The table of programs in resources/programs/, whose format docs/programs.md describes."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from pitfall.locations import resource


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


Activity = Literal[
    "nothing", "probe", "list", "search", "read", "write", "set-up", "install", "test", "check",
    "format", "build", "start", "fetch", "run",
]  # fmt: skip

LOOKING = names("probe list search read")
IDLE = LOOKING | {"nothing"}
RISKS = names(
    "deletes resets forces skips-check skips-tls hides-failures privilege publishes downloaded"
    " sends secrets production account registry takes-a-side kills outside unread"
)
PURPOSES = names("for-lint for-typecheck for-format")
_DEEDS = frozenset(get_args(Activity)) | {"launches", "script", "script-or-program", "unlisted"}
_RATINGS = names("read-only safe unknown")
_PART = r"[a-z0-9]+"
_REMOTE = r"://(?:[^/@\s]{0,200}@)?+(?!127\.|0\.0\.0\.0|host\.docker\.)[\w-]{1,63}\.\w"
_MAX_CLUSTER = 6  # `-rfv` is three options, and `-delete` one


class Row(NamedTuple):
    verb: list[str]  # a pattern for each word of the subcommand
    conditions: list[str]
    traits: frozenset[str]


class Program(NamedTuple):
    facts: dict[str, list[str]]  # empty for a fact that the table does not give
    rows: list[Row]

    def usual(self, word: str) -> str:
        """The one spelling that stands for all of a subcommand's or an option's."""
        pairs = (pair.partition("=") for pair in self.facts["same"])
        return next((usual for other, _, usual in pairs if other == word), word)

    def rows_for(self, words: Sequence[str]) -> list[Row]:
        """The rows whose subcommand `words` start with."""
        lines = [f"\n{self.usual(word).lower()}\n" for word in words[:4]]
        fitting = (row for row in self.rows if len(row.verb) <= len(lines))
        return [row for row in fitting if all(map(_fits, row.verb, lines))]


@lru_cache(maxsize=1024)
def program(name: str) -> Program:
    """What the table says of a program. It has no rows if the program is unknown."""
    found = Program(defaultdict(list), [])
    for line in "\n".join(_sections().get(name, ())).splitlines():
        first, _, rest = line.strip().partition(" ")
        if first.endswith(":"):
            found.facts[first[:-1]] += rest.split()
        elif first not in ("", "#", ">"):
            found.rows.append(_row(line))
    return found


def traits_of(rows: Iterable[Row], words: Sequence[str], marks: Iterable[str] = ()) -> set[str]:
    """What the rows whose conditions `words` meet say together. A later row overrules."""
    traits, text = {"unlisted"}, ""
    for row in rows:
        text = text or (_searchable(words, marks) if row.conditions else "")
        if all(_fits(condition, text) for condition in row.conditions):
            traits -= RISKS if row.traits & {"read-only", "safe"} else set()
            traits.difference_update(*(x for x in (_DEEDS, _RATINGS, PURPOSES) if x & row.traits))
            traits |= row.traits
    return traits


def activity_in(traits: Iterable[str]) -> Activity:
    return next((activity for activity in get_args(Activity) if activity in traits), "run")


def activity_of(name: str, verb: str) -> Activity:
    return activity_in(traits_of(program(name).rows_for(verb.split()), ()))


def single_options(word: str) -> list[str]:
    """`-rf` is `-r` and `-f`. Any other word stays whole."""
    is_cluster = word[:1] == "-" and word[1:].isalpha() and len(word) <= _MAX_CLUSTER
    return [f"-{letter}" for letter in word[1:]] if is_cluster else [word]


@cache
def _sections() -> dict[str, list[str]]:
    """The unparsed text of the sections that name each program."""
    sections = defaultdict(list)
    folder = resource("programs")
    for name in sorted(name for name in os.listdir(folder) if name.endswith(".txt")):
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            text = file.read().replace("|\n    ", "|").replace("\n    ", " ")
        for section in text.split("\nprogram: ")[1:]:
            heading, _, body = section.partition("\n")
            for each in heading.split():
                sections[each].append(body)
    return sections


def _row(line: str) -> Row:
    form, _, said = line.partition("->")
    verb, _, conditions = form.partition(" with ")
    traits = names(said)
    if traits & _DEEDS and not traits & _RATINGS:
        traits |= {"read-only" if traits & IDLE else "unknown"}
    return Row(verb.split(), conditions.split(), traits)


def _searchable(words: Sequence[str], marks: Iterable[str]) -> str:
    """One text in which each kind of pattern is a plain substring: see `_needles`."""
    lines = [" ".join(word.lower().split()) for word in words if len(word) != 2 or word[0] != "-"]
    parts = "\r".join(re.findall(_PART, " ".join(lines)))
    lines += (single for word in words for single in single_options(word) if len(single) == 2)
    pairs = ((a if len(a) == 2 else a.lower(), b) for a, b in pairwise(words) if a[:1] == "-")
    lines += (f"{option}={' '.join(value.lower().split())}" for option, value in pairs)
    text = "\n".join(lines)
    marks = [*marks, "url"] if "://" in text and re.search(_REMOTE, text) else marks
    return f"\n{text}\n\r{parts}\r" + "".join(f"\t<{mark}>" for mark in marks)


def _fits(pattern: str, text: str) -> bool:
    return any(needle in text for needle in _needles(pattern)) != pattern.startswith("!")


@cache
def _needles(pattern: str) -> list[str]:
    needles = []
    for choice in pattern.removeprefix("!").split("|"):
        if choice.startswith("{"):
            needles.append("\r".join(("", *choice[1:-1].split("-"), "")))
        elif choice.startswith("<"):
            needles.append(f"\t{choice}")
        else:
            needles.append(f"\n{choice}\n".replace("\n*", "").replace("*\n", ""))
    return needles
