"""Records to and from mappings, by the types that their fields declare."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pitfall.records import times
from pitfall.records.errors import Unreadable
from pitfall.records.phrases import Phrase
from pitfall.store.disk.yaml_text import typed

Record = TypeVar("Record")

_TIMES = ("created", "ruled", "reviewed")
_RANGES = {"severity": (1, 3), "importance": (0, 1)}
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def to_mapping(record: Any, *, always: tuple[str, ...] = (), never: tuple[str, ...] = ()) -> Any:
    """Plain data, without the fields that have their default."""
    if isinstance(record, tuple) and not hasattr(record, "_fields"):
        return [to_mapping(item) for item in record]
    if not hasattr(record, "_fields"):
        return record
    mapping = {}
    for name, value in record._asdict().items():
        if name == "extra":
            mapping.update(value)
        elif name in always or (name not in never and value != record._field_defaults[name]):
            mapping[name] = to_mapping(value)
    return mapping


def from_mapping(
    kind: type[Record], loaded: Mapping[Any, Any], path: str, never: tuple[str, ...] = ()
) -> Record:
    """A record from what `yaml_text.load` gave. Names match in any case; unknown ones are kept."""
    values: dict[str, Any] = {"extra": {}}
    declared = kind.__annotations__
    for key, value in loaded.items():
        name = key.lower().replace("-", "_").replace(" ", "_")
        if name not in declared or name in never or name == "extra":
            values["extra"][str(key)] = typed(value)
        elif not getattr(value, "is_null", False):
            try:
                values[name] = _convert(name, declared[name], value, path)
            except ValueError as error:
                raise Unreadable(
                    path, key.line, "`{name}` must be {wanted}", name=key, wanted=error.args[0]
                ) from None
    return kind(**values)


def _convert(name: str, declared: Any, value: Any, path: str) -> Any:
    """Raises ValueError with what was expected."""
    if declared is str and name not in _TIMES and isinstance(value, str):
        return str(value)
    origin, arguments = _taken_apart(declared)
    if origin in (UnionType, Union):
        return _convert(name, arguments[0], value, path)
    if origin is tuple:
        items = value if isinstance(value, list) else [value]
        return tuple(_convert(name, arguments[0], item, path) for item in items)
    if hasattr(declared, "_fields"):
        if not isinstance(value, dict):
            raise ValueError(Phrase("lines of the form `name: value`"))
        return from_mapping(declared, value, path)
    if not isinstance(value, str):
        raise ValueError(Phrase("one value; put text that starts with [ or { in quotes"))
    word = value.strip().lower()
    if origin is Literal:
        if word not in arguments:
            raise ValueError(Phrase("one of {names}", names=", ".join(arguments)))
        return word
    if declared is bool:
        if word not in _TRUTHS:
            raise ValueError(Phrase("true or false"))
        return _TRUTHS[word]
    return _time(value.strip().upper()) if name in _TIMES else _number(name, declared, word)


@cache
def _taken_apart(declared: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(declared), get_args(declared)


def _time(text: str) -> str:
    with suppress(ValueError, OverflowError):
        # Outside these years, a system cannot tell the local time.
        if not text or 1970 <= times.parse(text).year < 9999:
            return text and times.stamp(times.parse(text))
    raise ValueError(Phrase("a date such as 2026-01-31 or 2026-01-31T09:30:00Z"))


def _number(name: str, declared: Any, text: str) -> Any:
    least, most = _RANGES.get(name, (-(2**63), 2**63 - 1))
    try:
        if least <= (number := declared(text)) <= most:
            return number
    except ValueError:
        pass
    wanted = Phrase("a whole number" if declared is int else "a number")
    if name in _RANGES:
        wanted = Phrase("{number} from {least} to {most}", number=wanted, least=least, most=most)
    raise ValueError(wanted)
