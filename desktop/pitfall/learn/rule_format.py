"""Checks a rule as it was written in YAML, and says plainly what is wrong with it."""

import re
from collections.abc import Mapping
from typing import Any

from pitfall.learn import remedies
from pitfall.learn.failure.rules import FLAGS, Rule
from pitfall.records.errors import Refused

_KEYS = (
    "id", "verdict", "class", "root_cause", "severity", "environmental", "priority", "tools",
    "needles", "pattern", "also", "unless", "command", "key", "group", "title", "advice",
    "remedies", "tell", "tell_after", "misplaced", "repair", "needs_person", "examples",
)  # fmt: skip
_MAX_PATTERN = 2000
_MIN_NEEDLE = 2
# A repeated group that is itself one repeated thing, such as `(\w+\s*)+`, can take for ever.
_NESTED_REPEAT = re.compile(
    r"\((?:\?:|\?P<\w+>)?(?:\\?[^()\\\[]|\[[^\]]{1,60}\])[+*](?:\\?[^()\\][*?])?\)[+*](?!\+)"
)


def read_rule(written: object, personal: bool) -> Rule:
    """Raises `Refused`."""
    if not isinstance(written, dict):
        raise Refused("a rule is a mapping with at least `id`, `needles` and `title`")
    if unknown := [str(name) for name in written if name not in _KEYS]:
        raise Refused(
            "`{unknown}` is not a key of a rule; use {names}",
            unknown=unknown[0],
            names=", ".join(_KEYS),
        )
    if not (name := _text(written, "id")):
        raise Refused("a rule needs an `id`")
    verdict: Any = _choice(written, "verdict", ("pitfall", "suspect", "ordinary"))
    needles = [needle.lower() for needle in _texts(written, "needles", [])]
    if not needles or min(map(len, needles)) < _MIN_NEEDLE:
        raise Refused("`needles` must list texts, of two characters or more, that the output holds")
    title = _wording(written, "title")
    if not title["en"] and verdict != "ordinary":
        raise Refused("a rule needs a `title`")
    # Whoever writes a rule of their own wants its words told.
    tells = ("advice", "title", "nothing") if personal else ("nothing", "title", "advice")
    tell: Any = _choice(written, "tell", tells)
    return Rule(
        id=name,
        verdict=verdict,
        category=_text(written, "class") or "command",
        root_cause=_text(written, "root_cause") or "unknown",
        severity=int(_choice(written, "severity", ("2", "1", "3"))),
        environmental=_choice(written, "environmental", ("false", "true")) == "true",
        priority=_whole_number(written, "priority"),
        tools=[tool.lower() for tool in _texts(written, "tools", ["shell"])],
        needles=needles,
        pattern=_text(written, "pattern") or "|".join(map(re.escape, needles)),
        also=_text(written, "also"),
        unless=_text(written, "unless"),
        command=_text(written, "command"),
        key=_choice(written, "key", ("", "program", "file")),
        group=_text(written, "group") or name,
        title=title,
        advice=_wording(written, "advice"),
        personal=personal,
        remedies=_remedies(written),
        tell=tell,
        tell_after=max(1, _whole_number(written, "tell_after")),
        misplaced=_choice(written, "misplaced", ("false", "true")) == "true",
        repair=_repair(written),
        needs_person=_choice(written, "needs_person", ("false", "true")) == "true",
    )


def check_patterns(rule: Rule) -> None:
    """Compiles them, which is slow: for users' rules and for tests. Raises `Refused`."""
    patterns = [(name, getattr(rule, name)) for name in ("pattern", "also", "unless", "command")]
    for name, pattern in (*patterns, *(("remedies", text) for text in rule.remedies.values())):
        if len(pattern) > _MAX_PATTERN:
            raise Refused(
                "`{name}` is longer than {most:,} characters; split the rule",
                name=name,
                most=_MAX_PATTERN,
            )
        if _NESTED_REPEAT.search(pattern):
            raise Refused(
                "`{name}` repeats a repetition, which can hang; bound one of them", name=name
            )
        try:
            re.compile(pattern, FLAGS)
        except (re.error, OverflowError, RecursionError) as error:
            raise Refused(
                "`{name}` is not a regular expression ({error})", name=name, error=error
            ) from None


def _remedies(written: Mapping[str, Any]) -> dict[str, str]:
    """Each is a kind, which a pattern for the change may follow."""
    found = dict(text.partition(" ")[::2] for text in _texts(written, "remedies", []))
    if unknown := [kind for kind in found if kind not in remedies.rule_words()]:
        raise Refused(
            "{unknown!r} is no kind of remedy; use {names}",
            unknown=unknown[0][:40],
            names=", ".join(remedies.rule_words()),
        )
    return found


def _repair(written: Mapping[str, Any]) -> dict[str, Any]:
    repair = written.get("repair")
    if repair is None:
        return {}
    is_shaped = isinstance(repair, dict) and set(repair) <= {"where", "change", "verify"}
    if not (is_shaped and _wording(repair, "change")["en"]):
        raise Refused("`repair` needs a `change`, and may have `where` and `verify`")
    return {
        "where": _choice(repair, "where", ("repository", "machine", "harness")),
        "change": _wording(repair, "change"),
        "verify": _wording(repair, "verify"),
    }


def _text(written: Mapping[str, Any], name: str) -> str:
    value = written.get(name)
    if isinstance(value, dict | list):
        raise Refused("`{name}` must be one piece of text; put it in quotes", name=name)
    return "" if value is None else str(value)


def _texts(written: Mapping[str, Any], name: str, default: list[str]) -> list[str]:
    value = written.get(name) or default
    values = value if isinstance(value, list) else [value]
    return [_text({name: item}, name) for item in values]


def _choice(written: Mapping[str, Any], name: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    value = _text(written, name).lower() or choices[0]
    if value not in choices:
        allowed = " or ".join(sorted(filter(None, choices)))
        raise Refused(
            "`{name}` must be {allowed}, not {value!r}",
            name=name,
            allowed=allowed,
            value=value[:40],
        )
    return value


def _whole_number(written: Mapping[str, Any], name: str) -> int:
    try:
        return int(_text(written, name) or 0)
    except ValueError:
        raise Refused("`{name}` must be a whole number", name=name) from None


def _wording(written: Mapping[str, Any], name: str) -> dict[str, str]:
    """Plain text, or text in only one language, serves for both."""
    value = written.get(name)
    texts = value if isinstance(value, dict) else {"en": _text(written, name)}
    english, chinese = _text(texts, "en"), _text(texts, "zh")
    return {"en": english or chinese, "zh": chinese or english}
