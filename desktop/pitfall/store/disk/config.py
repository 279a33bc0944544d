"""config.yaml: the store's format, and the settings that the user changed.

A copy of the settings last in force lives outside the store, for when the file cannot be read.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pitfall.locations import state_folder
from pitfall.records.errors import NewerFormat, Refused, Unreadable
from pitfall.records.ids import digest
from pitfall.store.disk import atomic, yaml_text
from pitfall.store.disk.settings import SETTINGS, setting_named

FORMAT = 1
NAME = "config.yaml"
INITIAL = f"format: {FORMAT}\n"
_MAX_BYTES = 64 * 1024
_OFF_IN_DOUBT = ("enabled", "capture")  # nobody writes these lines to leave them on


class Config(NamedTuple):
    values: dict[str, Any]
    problems: list[Unreadable]


def read(root: str) -> Config:
    """While the file has a problem, what it does not plainly say stays as it last was."""
    try:
        stated, problems = _stated(_load(root)[1])
    except Unreadable as problem:
        stated, problems = _salvaged(root, problem)
    defaults = {name: setting.default for name, setting in SETTINGS.items()}
    values = defaults | (_last_in_force(root) if problems else {}) | stated
    _keep_in_force(root, values)
    return Config(values, problems)


def write(root: str, changes: Mapping[str, Any]) -> None:
    """Sets checked values, line by line, so that the user's comments and other keys stay."""
    text, written = _load(root)
    lines = (text or INITIAL).rstrip("\n").split("\n")
    for key in reversed(written):
        if _declared_name(key) in changes:
            end = key.line
            while end < len(lines) and lines[end].startswith((" ", "- ", "]")):
                end += 1
            del lines[key.line - 1 : end]
    for name, value in changes.items():
        if value != SETTINGS[name].default:
            lines.append(yaml_text.dump({name: value}).rstrip("\n"))
    text = "\n".join(lines) + "\n"
    if len(text.encode()) > _MAX_BYTES:
        raise Refused("{name} holds at most 64 KB. Give a shorter value.", name=NAME)
    kept = {key for key in written if _declared_name(key) not in changes}
    kept |= {name for name, value in changes.items() if value != SETTINGS[name].default}
    if not kept <= yaml_text.load(NAME, text).keys():
        raise Unreadable(NAME, 1, "each setting needs a line of its own, and no `---` may follow")
    atomic.replace(os.path.realpath(os.path.join(root, NAME)), text.encode())
    _keep_in_force(root, _last_in_force(root) | dict(changes))


def _stated(written: dict[Any, Any]) -> tuple[dict[str, Any], list[Unreadable]]:
    values, problems = {}, []
    for key, value in written.items():
        try:
            if key.lower() != "format" and not getattr(value, "is_null", False):
                setting = setting_named(key)
                values[setting.name] = setting.checked(value)
        except Refused as error:
            problems.append(Unreadable(NAME, key.line, str(error)))
            if _declared_name(key) in _OFF_IN_DOUBT:
                values[_declared_name(key)] = False
    return values, problems


def _salvaged(root: str, problem: Unreadable) -> tuple[dict[str, Any], list[Unreadable]]:
    """What a file that does not parse says line by line, except that it switches nothing on."""
    data = atomic.read(os.path.join(root, NAME), _MAX_BYTES) or b""
    text = data.replace(b"\0", b"").decode("ascii", "ignore")  # which reads UTF-16 too
    values: dict[str, Any] = {}
    broken = []
    for item in re.finditer(r"(?m)^[^#\n].*(?:\n[ \]-].*)*", text):
        line = text.count("\n", 0, item.start()) + 1
        try:
            values |= _not_switching_on(yaml_text.load(NAME, item[0], line))
        except Unreadable as own:
            broken.append(own)
            pairs = re.findall(r"(?m)^\s*+([\w-]++)[ \t]*+[:=][ \t]*+([^\s#]++)", item[0])
            switches = (pair for pair in pairs if pair[1].lower() in ("false", "no", "off"))
            values |= _not_switching_on({yaml_text.Scalar(key): x for key, x in switches})
    # YAML often notices a bad line only at the next.
    is_near = broken and "YAML" in problem.cause and broken[0].line < problem.line
    return values, [broken[0] if is_near else problem]


def _not_switching_on(written: dict[Any, Any]) -> dict[str, Any]:
    return {name: x for name, x in _stated(written)[0].items() if x is not True or name == "quiet"}


def _declared_name(key: str) -> str:
    try:
        return setting_named(key).name
    except Refused:
        return ""


def _load(root: str) -> tuple[str, dict[Any, Any]]:
    data = atomic.read(os.path.join(root, NAME), _MAX_BYTES + 1) or b""
    if data in (b"", INITIAL.encode()):
        return data.decode(), {}
    # Before parsing, since a later format may hold YAML that this release refuses.
    declared = re.search(rb"(?im)^\W{0,4}format\W{1,6}(\d{1,9})", data)
    if declared and int(declared[1]) > FORMAT:
        raise NewerFormat(
            "The store {root} has format {declared}, and this release reads format {format}."
            " Upgrade Pitfall Memory; the store was left untouched.",
            root=root,
            declared=int(declared[1]),
            format=FORMAT,
        )
    if len(data) > _MAX_BYTES:
        raise Unreadable(NAME, 1, "it is larger than 64 KB")

    text = yaml_text.decode(NAME, data)
    yaml_text.refuse_unfinished_merge(NAME, text)
    return text, yaml_text.load(NAME, text)


def _last_in_force(root: str) -> dict[str, Any]:
    """The settings that differed from their default when the file was last read or written."""
    try:
        kept = json.loads(atomic.read(_copy_path(root)) or b"{}")
        return {name: SETTINGS[name].checked(kept[name]) for name in SETTINGS if name in kept}
    except (OSError, ValueError, TypeError, Refused):
        return {}


def _keep_in_force(root: str, values: dict[str, Any]) -> None:
    changed = {name: x for name, x in values.items() if x != SETTINGS[name].default}
    if changed != _last_in_force(root):
        with suppress(OSError):  # a home that cannot be written must not stop the hook
            if changed:
                atomic.replace(_copy_path(root), json.dumps(changed).encode())
            else:
                atomic.remove(_copy_path(root))


def _copy_path(root: str) -> str:
    return os.path.join(state_folder(), f"settings-{digest(os.path.realpath(root))}.json")
