"""The app's language. The English text is the key into resources/translations/<code>.json."""

import json

from pitfall.locations import resource

_code = "en"
_translations: dict[str, str] = {}


def use(code: str) -> None:
    global _code, _translations
    _code, _translations = code, {}
    if code != "en":
        with open(resource("translations", f"{code}.json"), encoding="utf-8") as file:
            _translations = json.load(file)


def current() -> str:
    return _code


def tr(text: str, /, **values: object) -> str:
    translated = _translations.get(text, text)
    return translated.format(**values) if values else translated


def counted(n: int, one: str, many: str, /, **values: object) -> str:
    """Chinese has no plural, so only `many` is translated."""
    return tr(one if n == 1 and _code == "en" else many, n=f"{n:,}", **values)


def phrase(text: str) -> str:
    """Marks text in a table that is translated when it is shown."""
    return text
