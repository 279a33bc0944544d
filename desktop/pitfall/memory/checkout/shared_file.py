"""One shared lesson and its Markdown file. Nothing but these fields goes out or comes in."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pitfall.learn import remedies, safety
from pitfall.learn.remedies import key_of
from pitfall.records import times
from pitfall.records.errors import Unreadable
from pitfall.records.ids import digest
from pitfall.records.lesson import (
    NOTHING,
    RECIPE,
    SHARED,
    TEAM,
    Fix,
    FixPart,
    Kind,
    Lesson,
    team_origin,
)
from pitfall.records.project import Project
from pitfall.records.secrets import masked
from pitfall.records.text import clip, one_line
from pitfall.records.untrusted import visible
from pitfall.store.disk import documents, yaml_text
from pitfall.store.disk.mapping import from_mapping, to_mapping

MAX_BYTES = 16 * 1024
VERSION = "shared_version"  # a key of a copy's file: what it is a copy of
_IN_THE_BODY = ("title", "text")


class SharedFix(NamedTuple):
    job: str = ""
    folder: str = ""
    parts: tuple[FixPart, ...] = ()
    needs: tuple[str, ...] = ()
    extra: Mapping[str, Any] = NOTHING

    @property
    def text(self) -> str:
        return remedies.worded(Fix(parts=self.parts, job=self.job, folder=self.folder))


class Shared(NamedTuple):
    id: str = ""
    kind: Kind = "note"
    topic: str = ""
    category: str = ""  # only of a recipe
    forbids: str = ""
    symptom: str = ""
    rule: str = ""
    root_cause: str = ""
    severity: int = 2
    only_on: tuple[str, ...] = ()  # such as "windows/pwsh"
    signatures: tuple[str, ...] = ()
    fix: SharedFix | None = None  # only while `text` is its wording
    risk: str = ""  # why its fix was held where it was learned
    title: str = ""
    text: str = ""
    extra: Mapping[str, Any] = NOTHING

    @property
    def version(self) -> str:
        """A digest that changes with its meaning, and not with line ends or the order of keys."""
        return digest(render(self))

    @property
    def headline(self) -> str:
        return self.title or self.topic or clip(self.text or self.symptom, 100)

    @property
    def heading(self) -> str:
        """What a briefing may tell of it besides its text."""
        return ": ".join(filter(None, (self.topic, self.title or self.symptom)))


def as_lesson(shared: Shared, project: Project) -> Lesson:
    """A shared lesson as a Lesson. Its id is of our making, so no file can pose as one's own."""
    origin = team_origin(project.id, shared.id)
    copy = Lesson(
        id=digest(origin),
        kind=shared.kind,
        author="model",
        source=TEAM,
        origin=origin,
        project=project.id,
        created=times.now(),
        title=shared.title,
        content="" if shared.fix else shared.text,
        topic=shared.topic,
        category=shared.category,
        forbids=shared.forbids,
        symptom=shared.symptom,
        rule=shared.rule,
        root_cause=shared.root_cause,
        severity=shared.severity,
        environmental=bool(shared.only_on),
        only_on=shared.only_on,
        tell_after=int(bool(shared.rule)),
        signatures=shared.signatures if shared.kind == "pitfall" else (),
        extra={VERSION: shared.version} | ({"risk": shared.risk} if shared.risk else {}),
    )
    if not shared.fix:
        return copy
    job, folder, parts, needs, _ = shared.fix
    key = key_of(parts, folder)
    fix = Fix(digest(copy.id, key), shared.text, key=key, parts=parts, needs=needs)
    return copy._replace(
        fixes=(fix._replace(standing="proven", reason=SHARED, job=job, folder=folder),)
    )


def render(shared: Shared) -> str:
    front = to_mapping(shared, always=("id", "kind"), never=_IN_THE_BODY)
    # An empty heading keeps text that starts with one from being read as the title.
    heading = f"# {shared.title}".strip() if shared.title or shared.text[:1] == "#" else ""
    body = "\n\n".join(filter(None, (heading, shared.text)))
    return f"---\n{yaml_text.dump(front)}---\n\n{body}\n"


def parse(path: str, data: bytes) -> Shared:
    """The lesson in a shared file, which goes by its name if it has no `id`. Raises Unreadable."""
    if len(data) > MAX_BYTES:
        raise Unreadable(path, 1, "it is larger than 16 KB")
    text = yaml_text.decode(path, data)
    if "\0" in text:
        raise Unreadable(path, 1, "it is not UTF-8 text; save it as UTF-8")
    yaml_text.refuse_unfinished_merge(path, text)
    front, body = documents.split_front_matter(path, text)
    if not front and re.search(r"(?m)^---[ \t]*\n[\w-]+:", text):
        raise Unreadable(path, 1, "the front matter must come first")
    read = from_mapping(Shared, yaml_text.load(path, front, 2), path, _IN_THE_BODY)
    body = "\n".join(visible(line.expandtabs(4)).rstrip() for line in body.split("\n")).strip()
    heading, _, rest = body.partition("\n")
    title, body = (heading[1:], rest) if heading[:2].rstrip() == "#" else ("", body)
    key = read.id.strip().lower() or digest(re.split(r"[/\\]", path)[-1])
    category = RECIPE * (read.category == RECIPE and read.kind == "note")
    shared: Shared = masked(_cleaned(read._replace(id=key, title=title, category=category)))
    shared = shared._replace(text=masked(body.strip()))
    if not re.fullmatch(r"[a-z0-9_-]{1,80}", key):
        raise Unreadable(path, 2, "`id` may hold only letters, digits, - and _")
    if not shared.text:
        raise Unreadable(path, 1, "it has no text")
    if shared.fix and not all(map(is_inside, shared.fix.needs)):
        raise Unreadable(path, 2, "`needs` may name only files of the project")
    if shared.forbids and not (shared.kind == "pitfall" and safety.is_rule(shared.forbids)):
        raise Unreadable(path, 2, "`forbids` must be a pitfall's one short, simple command")
    # What a reviewer reads is what is told, so reworded text takes the place of the fix.
    is_its_fix = shared.fix and shared.kind == "pitfall" and shared.fix.text == shared.text
    return shared if is_its_fix and not shared.forbids else shared._replace(fix=None)


def is_inside(path: str) -> bool:
    return not re.search(r"^[/\\]|:|(?:^|[/\\])\.\.(?:$|[/\\])", path)


def _cleaned(value: Any) -> Any:
    """A record without unknown keys, and with each text on one line and all of it visible."""
    if hasattr(value, "_fields"):
        return type(value)(*map(_cleaned, value))._replace(extra=NOTHING)
    if isinstance(value, tuple):
        return tuple(map(_cleaned, value))
    return one_line(visible(value)) if isinstance(value, str) else value
