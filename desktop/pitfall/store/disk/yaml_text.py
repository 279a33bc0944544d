"""YAML as people edit it.

Scalars stay text and know their line, so `id: 12e4` and `topic: no` mean what they say and an
error can point at its place.

PyYAML is imported inside the functions here, and nowhere else in the store: a hook process that
only reads takes everything from the index and the cache, and does not pay for loading it.
"""

import io
from functools import cache
from typing import Any

from pitfall.records.errors import Unreadable, line_of

_DEEPEST = 20
_GIT_MARKERS = ("<<<<<<< ", ">>>>>>> ")


class Scalar(str):
    line = 1
    bare = False

    @property
    def is_null(self) -> bool:
        return self.bare and self.lower() in ("", "~", "null")


def dump(value: Any, *, inline: bool = False) -> str:
    stream = io.StringIO()
    options = {"allow_unicode": True, "sort_keys": False, "width": 1 << 20}
    dumper = _dumper_class()(stream, default_flow_style=inline, **options)
    dumper.open()
    dumper.represent(value)
    dumper.close()
    return stream.getvalue()


@cache
def _dumper_class() -> Any:
    """PyYAML's dumper, made to write times bare and text of several lines as a block."""
    import yaml

    class Dumper(yaml.CSafeDumper):
        yaml_implicit_resolvers = {  # noqa: RUF012 (PyYAML's own attribute)
            first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith("timestamp")]
            for first, resolvers in yaml.CSafeDumper.yaml_implicit_resolvers.items()
        }

    Dumper.add_representer(
        str,
        lambda dumper, text: dumper.represent_scalar(
            "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
        ),
    )
    return Dumper


def decode(path: str, data: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise Unreadable(path, line_of(error), "it is not UTF-8 text; save it as UTF-8") from None


def refuse_unfinished_merge(path: str, text: str) -> None:
    if all(f"\n{marker}" in f"\n{text}" for marker in _GIT_MARKERS):
        line = f"\n{text}".partition(f"\n{_GIT_MARKERS[0]}")[0].count("\n") + 1
        raise Unreadable(path, line, "it holds the markers of an unfinished git merge")


def parse(path: str, text: str, first_line: int = 1) -> Any:
    """`text` as dicts, lists and Scalars."""
    import yaml

    try:
        return _build(path, text, first_line)
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise Unreadable(
            path, line, "it is not valid YAML ({problem})", problem=error.problem
        ) from None
    except yaml.YAMLError:
        raise Unreadable(path, first_line, "it holds a control character") from None


def load(path: str, text: str, first_line: int = 1) -> dict[Scalar, Any]:
    """The mapping in `text`."""
    document = parse(path, text, first_line)
    if isinstance(document, dict):
        return document
    if document is None or (isinstance(document, Scalar) and document.is_null):
        return {}
    raise Unreadable(path, first_line, "expected lines of the form `name: value`")


def typed(value: Any) -> Any:
    """A loaded value as plain JSON data, for keys whose type nobody declared."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if value.is_null:
        return None
    if value.bare and value in ("true", "false"):
        return bool(value == "true")
    for number in (int, float) if value.bare and value[-1].isdigit() else ():
        try:
            if str(number(value)) == value:
                return number(value)
        except ValueError:
            continue
    return str(value)


def _build(path: str, text: str, first_line: int) -> Any:
    import yaml

    # From events, because PyYAML's composer recurses in C and crashes on deep nesting.
    open_lists: list[list[Any]] = [[]]
    for event in iter(yaml.CBaseLoader(text).get_event, None):
        if isinstance(event, yaml.ScalarEvent):
            scalar = Scalar(event.value)
            scalar.line, scalar.bare = first_line + _line(event), not event.style
            open_lists[-1].append(scalar)
        elif isinstance(event, yaml.AliasEvent):
            raise Unreadable(
                path, first_line + _line(event), "a value that starts with * needs quotes"
            )
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_lists) > _DEEPEST:
                raise Unreadable(path, first_line + _line(event), "it is nested too deeply")
            open_lists.append([])
        elif isinstance(event, yaml.CollectionEndEvent):
            items: Any = open_lists.pop()
            if isinstance(event, yaml.MappingEndEvent):
                if not all(isinstance(key, Scalar) for key in items[::2]):
                    raise Unreadable(path, first_line + _line(event), "a name must be plain text")
                items = _mapping(items[::2], items[1::2])
            open_lists[-1].append(items)
    return next(iter(open_lists[0]), None)


def _mapping(keys: list[Scalar], values: list[Any]) -> dict[Scalar, Any]:
    """A list that is given twice, as after git's union merge, keeps the items of both."""
    mapping = dict(zip(keys, values, strict=True))
    if len(mapping) < len(keys):
        mapping = {}
        for key, value in zip(keys, values, strict=True):
            earlier = mapping.get(key)
            are_lists = isinstance(earlier, list) and isinstance(value, list)
            mapping[key] = earlier + value if are_lists else value
    return mapping


def _line(event: Any) -> int:
    return event.start_mark.line if event.start_mark else 0
