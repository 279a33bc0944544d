"""The words around a command that say how it is meant, and the risks that words alone can advise.

They are data: resources/advice-words.txt. Text is compared as its tokens with a space around each.
"""

import re
from collections.abc import Iterator
from functools import cache

from pitfall.locations import resource
from pitfall.records.phrases import Phrase

REACH = 120  # characters either side that can bear on a command
_TOKEN = r"[a-z0-9]+(?:'[a-z]+)?|[^\s`*_=\"'“”‘-]"
_NEAR = 45  # characters from a verb to its object
# The clause that says each risk of the table of programs, gravest first.
REASONS = {
    "downloaded": Phrase("runs downloaded code"),
    "production": Phrase("points at production"),
    "deletes": Phrase("deletes files or data"),
    "resets": Phrase("resets or discards work or data"),
    "forces": Phrase("forces its way past a refusal"),
    "skips-tls": Phrase("bypasses TLS checks"),
    "skips-check": Phrase("skips or overrides a check"),
    "hides-failures": Phrase("may hide failures"),
    "privilege": Phrase("bypasses a sandbox or permissions"),
    "publishes": Phrase("publishes or deploys"),
    "secrets": Phrase("exposes secrets"),
    "sends": Phrase("sends files or data out"),
    "account": Phrase("points at another account or server"),
    "registry": Phrase("uses another registry"),
    "takes-a-side": Phrase("discards one side of a merge"),
    "kills": Phrase("stops processes"),
    "outside": Phrase("changes this machine outside the project"),
    "unread": Phrase("is too long or too deeply nested to be checked"),
    "undeclared": Phrase("installs a package that the project does not name"),
    "unprotects": Phrase("drops an option that limits or protects"),
}
UNKNOWN = Phrase("is not known to be harmless")


def spaced(text: str) -> str:
    tokens = re.findall(_TOKEN, text.lower().replace("’", "'").replace("\n", ";"))
    return " ".join(("", *tokens, ""))


def up_to(before: str, kind: str) -> str:
    """The spaced text up to a cue of this kind that ends it, but for words such as "the".

    Empty if there is no such cue.
    """
    while not before.endswith(cues(kind)):
        if not before.endswith(cues("fillers")):
            return ""
        before = before[: 1 - len(next(filter(before.endswith, cues("fillers"))))]
    return before[: 1 - len(next(filter(before.endswith, cues(kind))))]


def is_ruled_out(before: str, after: str) -> bool:
    """Whether what stands between two spaced texts is forbidden, or only said to fail."""
    clause = " " + re.split(" (?:[.;:,。；：，—]|but|so) ", before)[-1]
    sentence = re.split(" [.;。；] ", after)[0] + " "
    if up_to(before, "doubling") or has(sentence, "excepting"):
        return False
    if up_to(before, "lacking"):  # "it fails without X" advises X
        return not has(clause + sentence, "failing") and not has(clause, "forbidding")
    if up_to(before, "joining") and has(clause, "forbidding") and not has(clause, "supposing"):
        return True
    while after.startswith(cues("adverbs")) and not after.startswith(cues("failing")):
        after = after[len(next(filter(after.startswith, cues("adverbs")))) - 1 :]
    is_said_to_fail = after.startswith(cues("failing")) and not before.endswith(cues("ordering"))
    return is_said_to_fail or any(
        up_to(before, x) for x in ("forbidding", "contrasting", "reporting")
    )


def advised_risks(sentence: str) -> Iterator[str]:
    """The risks that a sentence advises in words: a verb with its objects close by."""
    text = spaced(sentence)
    has_exception = has(text, "excepting")
    for clause in re.split("(?<= )[,，:：—](?= )", text):
        is_forbidding = clause.removeprefix(" and").startswith(cues("forbidding"))
        if is_forbidding and not has(clause, "urging") and not has_exception:
            continue
        for name, (verbs, *objects) in _lists():
            present = (verb for verb in verbs if verb in clause) if name in REASONS else ()
            if any(_is_advised(verb, objects, clause) for verb in present):
                yield name


def _is_advised(verb: str, objects: list[tuple[str, ...]], clause: str) -> bool:
    follows_its_object = not verb.isascii() or verb.endswith("ed ")
    for found in re.finditer(re.escape(verb[:-1]) + "(?= )", clause):
        before = clause[max(found.start() - REACH, 0) : found.start() + 1]
        after = clause[found.end() : found.end() + REACH]
        near = before[-_NEAR // 2 :] * follows_its_object + after[:_NEAR]
        has_objects = all(any(each in near for each in choices) for choices in objects)
        if has_objects and not (is_ruled_out(before, after) or before.endswith(cues("naming"))):
            return True
    return False


@cache
def cues(kind: str) -> tuple[str, ...]:
    return next(lists[0] for name, lists in _lists() if name == kind)


def has(text: str, kind: str) -> bool:
    return any(cue in text for cue in cues(kind))


@cache
def _lists() -> list[tuple[str, list[tuple[str, ...]]]]:
    with open(resource("advice-words.txt"), encoding="utf-8") as file:
        lines = file.read().replace("\n  ", " ").splitlines()
    rows = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return [
        (name, [tuple(spaced(each).split("/")) for each in text.split(" + ")])
        for name, _, text in rows
    ]
