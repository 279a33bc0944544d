"""The shipped rules and the user's own, read once and then kept as JSON in the store's cache."""

import os
from collections.abc import Iterator
from typing import Any

from pitfall.learn.failure.rules import Rulebook
from pitfall.locations import resource
from pitfall.records.errors import Refused, Unreadable
from pitfall.records.ids import digest
from pitfall.records.phrases import as_data, from_data
from pitfall.store.disk import atomic, json_cache

_loaded: dict[str, Rulebook] = {}


def load(root: str) -> Rulebook:
    kept = _kept(root)
    if kept["stamp"] not in _loaded:
        _loaded.clear()
        _loaded[kept["stamp"]] = Rulebook.of(kept["rules"], kept["words"], kept["stamp"])
    return _loaded[kept["stamp"]]


def problems(root: str) -> list[Unreadable]:
    """The user's rules that are being skipped."""
    return [Unreadable(name, line, from_data(why)) for name, line, why in _kept(root)["problems"]]


def _sources(root: str) -> list[str]:
    return [
        os.path.join(folder, name)
        for folder in (resource("rules"), os.path.join(root, "rules"))
        for name in atomic.names_in(folder)
        if name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")
    ]


def _kept(root: str) -> dict[str, Any]:
    rules, words = _sources(root), resource("error-words.yaml")

    def read() -> dict[str, Any]:
        return _read(root, rules) | {"words": read_resource(atomic.read(words) or b"")}

    kept: dict[str, Any] = json_cache.cached(root, "rules", [*rules, words], read)
    return kept


def _read(root: str, sources: list[str]) -> dict[str, Any]:
    """A user's rule takes the place of a shipped one with its id."""
    from pitfall.learn.rule_format import check_patterns, read_rule

    rules, skipped = {}, []
    for path in sources:
        personal = os.path.dirname(path) == os.path.join(root, "rules")
        name = f"rules/{os.path.basename(path)}"
        try:
            for line, written in _written(name, atomic.read(path) or b"", personal):
                try:
                    rule = read_rule(written, personal)
                    if personal:
                        check_patterns(rule)
                    rules[rule.id] = rule
                except Refused as error:
                    if not personal:
                        raise
                    skipped.append((name, line, as_data(str(error))))
        except Unreadable as error:
            skipped.append((name, error.line, as_data(error.cause)))
        except OSError as error:
            skipped.append((name, 1, error.strerror or "it cannot be read"))
    return {"rules": list(rules.values()), "problems": skipped, "stamp": digest(repr(rules))}


def _written(name: str, data: bytes, personal: bool) -> Iterator[tuple[int, object]]:
    """Each rule of a file with its line. A file may hold a list of rules, or just one."""
    from pitfall.store.disk import yaml_text

    if not personal:
        yield from ((1, written) for written in read_resource(data))
        return
    document = yaml_text.parse(name, yaml_text.decode(name, data))
    for written in document if isinstance(document, list) else filter(None, [document]):
        first = next(iter(written), None) if isinstance(written, dict) else written
        yield getattr(first, "line", 1), written


def read_resource(data: bytes) -> Any:
    """A YAML file that ships with the product."""
    import yaml

    return yaml.load(data, yaml.CSafeLoader)
