"""The app's language. The English text is the key into resources/translations/<code>.json."""

import json
import re

from pitfall.locations import resource

_code = "en"
_translations: dict[str, str] = {}
_messages: dict[str, str] = {}
_LONGEST_MESSAGE = 1000


def use(code: str) -> None:
    global _code, _translations, _messages
    _code = code
    _translations, _messages = ({}, {}) if code == "en" else map(_load, (code, f"{code}-messages"))


def _load(name: str) -> dict[str, str]:
    with open(resource("translations", f"{name}.json"), encoding="utf-8") as file:
        return dict(json.load(file))


def current() -> str:
    return _code


def tr(text: str, /, **values: object) -> str:
    translated = _translations.get(text, text)
    return translated.format(**values) if values else translated


def counted(n: int, one: str, many: str, /, **values: object) -> str:
    """Chinese has no plural, so only `many` is translated."""
    return tr(one if n == 1 and _code == "en" else many, n=f"{n:,}", **values)


def reworded(message: str) -> str:
    """An error or finding, which the core has already filled in. `{}` stands for what varies."""
    if message in _messages or len(message) > _LONGEST_MESSAGE:
        return _messages.get(message, message)
    for template in sorted(_messages, key=len, reverse=True):
        if found := re.fullmatch("(.+?)".join(map(re.escape, template.split("{}"))), message):
            parts = (reworded(part) if " " in part else part for part in found.groups())
            return _messages[template].format(*parts)
    return message


def phrase(text: str) -> str:
    """Marks text in a table that is translated when it is shown."""
    return text
