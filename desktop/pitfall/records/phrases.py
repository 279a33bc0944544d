"""Wording. An English template is its own id in resources/translations/<language>.po."""

from __future__ import annotations

from functools import cache
from gettext import GNUTranslations
from typing import Any

from pitfall.locations import resource


class Phrase(str):
    """English text that keeps its template and values, so that a door can translate it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Phrase:
        if isinstance(template, Phrase):
            values, template = template.values | values, template.template
        phrase = super().__new__(cls, template.format(**values) if values else template)
        phrase.template, phrase.values = template, values
        return phrase


def translate(text: str, language: str, /, **values: object) -> str:
    """Takes a Phrase, or a template and its values. Values that are Phrases are translated too."""
    if isinstance(text, Phrase):
        values, text = text.values | values, text.template
    if text and language != "en":
        text = _catalogue(language).gettext(text)
        values |= {k: translate(v, language) for k, v in values.items() if isinstance(v, Phrase)}
    return text.format(**values) if values else text


def as_data(value: object) -> Any:
    """A Phrase in a form that a cache can keep as JSON."""
    if isinstance(value, Phrase):
        return [value.template, {name: as_data(x) for name, x in value.values.items()}]
    return value if isinstance(value, int | float) else str(value)


def from_data(data: Any) -> Any:
    if isinstance(data, list):
        return Phrase(data[0], **{name: from_data(x) for name, x in data[1].items()})
    return data


@cache
def _catalogue(language: str) -> GNUTranslations:
    with open(resource("translations", f"{language}.mo"), "rb") as file:
        return GNUTranslations(file)
