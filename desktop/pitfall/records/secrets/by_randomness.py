"""Long runs of noise: keys with no name or known form, and the wider set of opaque tokens."""

import re
from collections.abc import Iterator

from pitfall.records.secrets.looks import PIECES, is_path, noise

_SHORTEST = 20
_SHORTEST_OPAQUE = 16
_SHORTEST_IN_ONE_CASE = 28
_MIN_KINDS = 12
_LOOKED_AT = 200
_SIGNS = str.maketrans(dict.fromkeys("/\\._-=:@'\"", " "))
_PUBLIC = (
    r"(?:sha\d{1,3}|toolu|call|req|resp|msg|chatcmpl|ses|session|rs|fc|dpl|prj|pk)[_-]|---"
    r"|_{1,2}[ZR]|[A-Z]{1,5}_kw|n?01[0-9A-Z]{24}$"  # a linker's symbol, GitHub's ids, a ULID
)
_PUBLIC_AFTER = (
    r"(?:(?:\b|_|(?-i:(?=I)))ids?|session|sha\d{0,3}|md5|\bh1|hash|digest|checksum|integrity|etag"
    r"|nonce|cursor|fingerprint|base64|public.?key|ssh-\w+|nistp\d+)"
    r"[\\\"']{0,2}[:=, ] ?[\\\"']{0,2}$"
)
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_NUMBER_OR_DATE = r"[\dTZ]++(?:e\d{0,3})?"
# The group of each is a token without its prefix, such as `acme_live_`, `0x` or `%3A`.
_BASE64 = r"-*+(?:(?:[a-z]{2,12}+\d{0,3}+|[A-Z][a-z]{2,12}+)[_-])*+([A-Za-z0-9+/_-]++)"
_RUN = r"(?:%[0-9A-F]{2}|0x)?+([A-Za-z0-9]*+)"


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the random keys are. A hash, an id and a part of a path are none."""
    for word in re.finditer(r"[A-Za-z0-9+/_.~\\-]{20,}+", text) if _may_hold_noise(text) else ():
        is_url = word[0].startswith("//") and text.endswith(("http:", "https:"), 0, word.start())
        for run in re.finditer(r"[\w-]{20,}+" if is_url else r"[\w+/-]{20,}+", word[0]):
            if not _is_random(run[0][:_LOOKED_AT]):
                continue
            start, end = (word.start() + place for place in run.span())
            is_file = not is_url and len(word[0]) < 2 * _LOOKED_AT and is_path(word[0])
            before = text[max(0, start - _SHORTEST) : start]
            if not (is_file or re.match(_PUBLIC, run[0]) or re.search(_PUBLIC_AFTER, before, re.I)):
                yield start, end


def opaque_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the long tokens are that no one can read, be they keys, hashes or ids."""
    for word in re.finditer(r"[A-Za-z0-9+/_%-]{16,}+", text) if _may_hold_noise(text) else ():
        yield from (uuid.span() for uuid in re.compile(_UUID).finditer(text, *word.span()))
        for run in re.compile(_RUN).finditer(text, *word.span()):
            if _is_opaque(run[1][:_LOOKED_AT]):
                yield run.span(1)
        parts = r"[A-Za-z0-9_-]{20,}+" if is_path(word[0][:_LOOKED_AT]) else r"[^%]{20,}+"
        for part in re.compile(parts).finditer(text, *word.span()):
            token = re.compile(_BASE64).match(text, *part.span())
            if token and _is_base64(token[1][:_LOOKED_AT]):
                yield token.span(1)


def _may_hold_noise(text: str) -> bool:
    """A test that needs no pattern. False if even the long words are made of short, plain ones."""
    return not all(
        len(part) < _SHORTEST_OPAQUE and part.isalpha() and (part.islower() or part.istitle())
        for word in text.split()
        if len(word) >= _SHORTEST_OPAQUE
        for part in word.translate(_SIGNS).split()
    )


def _is_opaque(run: str) -> bool:
    """Whether these letters and digits are no word, identifier, number or date."""
    if len(run) < _SHORTEST_OPAQUE or len(set(run)) < 4 or re.fullmatch(_NUMBER_OR_DATE, run):
        return False
    if not run.lower().strip("0123456789abcdef"):
        return len(run) > _SHORTEST_OPAQUE  # sixteen make a memory address or an id of the store
    if run.isalpha() and run[1:].islower() and sum(map(run.count, "jkqvxz")) * 9 < len(run):
        return False  # words written as one, which have few of the rare letters
    name, is_one_case = run.rstrip("0123456789"), run.islower() or run.isupper()
    return (
        (len(re.findall(PIECES, run)) * 2.7 > len(run) and noise(run) > 0.4)
        or (len(name) >= _SHORTEST and noise(name) > 0.6)
        or (len(run) >= _SHORTEST and is_one_case and len(re.findall(r"\d++", run)) > 2)
    )


def _is_base64(run: str) -> bool:
    is_mixed = len(run) >= _SHORTEST and len(re.findall("[a-z][A-Z]", run)) > 1
    return is_mixed and _is_random(run) and _is_jumbled(run)


def _is_random(run: str) -> bool:
    """True if the run is random as a whole or in its longest part, as after a service's prefix."""
    longest = max(re.split("[_/+-]", run), key=len)
    if len(set(run)) < _MIN_KINDS or not longest.lower().strip("0123456789abcdefx"):
        return False
    if longest.islower() or longest.isupper():
        if len(longest) < _SHORTEST_IN_ONE_CASE:
            return False
        return len(re.findall(r"\d++", longest)) > 2 and noise(longest) > 0.5
    return _is_jumbled(run) or (len(longest) >= _SHORTEST and _is_jumbled(longest))


def _is_jumbled(text: str) -> bool:
    """Small letters give way to capitals or digits far more often than in any name."""
    turns = len(re.findall(r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]", text))
    return turns * 7 >= len(text) and noise(text) > 0.55
