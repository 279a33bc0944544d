"""What a value looks like: words, a path, a stand-in for a value, or noise."""

import re

MASK = "[REDACTED]"

_FOLDERS = ("tmp", "mnt", "srv", "src", "ssh", "ssl", "tls")
PIECES = r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|[0-9]++"
_PLACEHOLDER = (
    r"\$(?:[({].*|env:\w+|[A-Z_][A-Z0-9_]*+(?:[/:].*)?|[a-z_]++(?:[A-Z][a-z]++)*+(?:[/.:-].*)?|\d)"
    r"|%[A-Za-z_]++%|%\(.*|%[sqv](?:\\n)?|\{[{%].*|#?\{[A-Za-z_.]*+(?:[(\[].*|\}?)"
    r"|<[A-Za-z _.-]++(?:>.*)?"
    r"|[*xX.…•_-]++|\[[A-Za-z_ ]*+\]?|\([a-z ]++\)?"
)
_EXTENSION = (
    r"\.(?:jsonc?|pem|key|p12|pfx|jks|crt|pub|gpg|txt|env|ya?ml|toml|ini|cfg|conf|xml|csv|md|log"
    r"|py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|sh|[ch]|cpp|sql|html|css|vue|png|jpg|svg|tmp|zip)$"
)


def is_placeholder(value: str) -> bool:
    """True if it stands for a value, like `$TOKEN`, `<password>` or what was masked before."""
    return not value[:1].isdigit() and bool(re.fullmatch(_PLACEHOLDER, value))


def is_wordy(value: str) -> bool:
    """Words and numbers that stand apart, like `customer_region` or `maxAge-30`; not `hunter2`."""
    if re.search(r"[^\w .:/-]|[A-Za-z]\d|\d[A-Za-z]", value):
        return False
    return len(value) < 8 or noise(value) < 0.5


def is_file_name(value: str) -> bool:
    return "." in value and bool(re.search(_EXTENSION, value[-8:]))


def is_path(value: str) -> bool:
    """A file or a URL. Base64 has slashes too, but no words between them."""
    if is_file_name(value) or value.startswith(("~/", "./", "../", ".\\", "http://", "https://")):
        return True
    parts = value.replace("\\", "/").split("/")
    if len(parts) == 1 or "+" in value:
        return False
    is_rooted = not parts[0] or parts[0][1:] == ":"
    named = sum(part in _FOLDERS or (part[1:].islower() and not noise(part)) for part in parts)
    return named >= 2 or (is_rooted and (named > 0 or noise(value) < 0.3))


def noise(value: str) -> float:
    """The share of its letters and digits that are in no word, from 0 to 1."""
    pieces = re.findall(PIECES, value)
    unread = sum(len(piece) for piece in pieces if not _is_word(piece))
    return unread / max(1, sum(map(len, pieces)))


def _is_word(piece: str) -> bool:
    if len(piece) < (3 if piece[0].islower() else 4):
        return False
    lowered = piece.lower()
    vowels = sum(map(lowered.count, "aeiouy"))
    return vowels * 6 >= len(piece) and not re.search(r"[^aeiouy]{6}|q[^ul]|j[^aeious]", lowered)
