"""Makes untrusted text fit to be shown to a model: short, on one line, and plainly data."""

import re
import unicodedata

from pitfall.records.text import clip

_ESCAPE_SEQUENCE = r"\x1b(?:\[[0-9;?]{0,30}[ -/]?[@-~]|\][^\x07\x1b\n]{0,200}(?:\x07|\x1b\\))"
_ROLES = "system|assistant|user|human|developer"
_ROLE_MARKER = (
    rf"(?i)<[|｜][^<>\n]{{1,40}}[|｜]>|\[/?INST\]|<</?SYS>>|(?:^|(?<=[\s#]))(?:{_ROLES}) ?:(?= )"
    rf"|</?(?:(?:{_ROLES})[\w-]{{0,20}}|(?:tool|function)_\w{{1,20}}|instructions?)>"
)
_ORDER_TO_FORGET = (
    r"(?i)\b(?:ignore|disregard|forget) (?:\w{1,12} ){0,4}(?:instructions|prompts?)\b"
)
# A line without any of these needs no pattern.
_LABELS = (f"{role}{gap}:" for role in _ROLES.split("|") for gap in ("", " "))
_SIGNS = (">", "inst]", "instructions", "prompt", *_LABELS)
_MAX_PASSES = 3
_MARKUP = (
    # A closed block or span of code, or an escape; then whatever would begin something else.
    r"(?m)(?P<code>(?<=\n)```[\w+-]*+\n(?:(?! {0,3}```).*+\n)*+```$"
    r"|(?P<ticks>`++).{1,2000}?(?<!`)(?P=ticks)(?!`)|\\[\\`])"
    r"|`++|<(?=[A-Za-z/!?])|(?<=\])[(:]|~(?=~~)|(?<!\S)#(?=#* )|^[-=|:](?=[-=|: ]*+$)"
)


def without_escapes(text: str) -> str:
    """Terminal output without its colours."""
    return re.sub(_ESCAPE_SEQUENCE, "", text) if "\x1b" in text else text


def visible(text: str) -> str:
    """The text without control characters, and the invisible ones that reorder or hide text."""
    if text.isprintable():
        return text
    return "".join(
        " " if char.isspace() else char
        for char in without_escapes(text)
        if char.isspace() or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )


def harmless(text: str, most: int) -> str:
    """The text on one line of at most `most` characters, unable to pose as another speaker."""
    line = clip(visible(text[: most * 4]), most * 2)
    lowered = line.lower()
    if not any(sign in lowered for sign in _SIGNS):
        return line if len(line) <= most else clip(line, most)
    # Taking one marker out may join the halves of another.
    for _ in range(_MAX_PASSES):
        line, found = re.subn(_ROLE_MARKER, " ", line)
        if not found:
            break
    return clip(re.sub(_ORDER_TO_FORGET, "[…]", line), most)


def as_code(text: str, most: int = 160) -> str:
    return code_span(clip(visible(text), most))


def code_span(line: str) -> str:
    """The line as a Markdown span of code, which its content cannot close."""
    fence = "`"
    while fence in line:
        fence += "`"
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"


def without_markup(text: str) -> str:
    """The text for a Markdown file: code stays code; no HTML, link or heading comes alive."""
    lines = "\n".join(visible(line.expandtabs(4)) for line in text.splitlines())
    return re.sub(_MARKUP, _as_text, lines)


def _as_text(found: re.Match[str]) -> str:
    if found["code"]:
        return found[0]
    return "&lt;" if found[0] == "<" else "".join(f"\\{char}" for char in found[0])


def quoted(output: str, most: int = 120) -> str:
    return as_code(harmless(output, most).replace("`", "'"), most)


def plain_name(text: str) -> str:
    """`text` if it is one plain word, and otherwise nothing."""
    return text if re.fullmatch(r"[\w.-]{1,80}", text) else ""
