"""Our own JSON export."""

import re
from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pitfall.importers import files
from pitfall.importers.places import Places
from pitfall.memory.exchange.exporting import FORMAT, VERSION
from pitfall.memory.exchange.import_batch import Arrival, ImportBatch
from pitfall.records import times
from pitfall.records.conflict import Conflict
from pitfall.records.errors import Refused
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.project import Project

NAME = "export"

Record = TypeVar("Record", Lesson, Project, Conflict)

_ID = re.compile(r"[a-z0-9_-]{1,80}")  # ids become file names
_MAX_SESSIONS = 1000
_MAX_COUNT = 10**9


def read(file: Path, _: list[Path], places: Places, incoming: ImportBatch) -> None:
    document = files.read_json(file)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refused(
            "{file} is not a JSON export. Write one with `pitfall export FILE.json`.", file=file
        )
    if document.get("version") != VERSION:
        raise Refused(
            "The `version` of {file} is not the number {version}. If a later release wrote it,"
            " upgrade Pitfall Memory.",
            file=file,
            version=VERSION,
        )
    exported = [project for _where, project in _records(Project, file, document, incoming)]
    homes = _homes(exported, places)
    conflicts: dict[str, list[Conflict]] = {}
    for _where, conflict in _records(Conflict, file, document, incoming):
        conflicts.setdefault(conflict.b.lesson, []).append(conflict)
    for where, lesson in _records(Lesson, file, document, incoming):
        if lesson.from_team:
            incoming.skip(where, "It comes with its repository, once that is trusted.")
            continue
        project = lesson.project
        if project != GLOBAL:
            unlisted = places.chosen or Project(name=project, id=project)
            project = incoming.into(homes.get(project, unlisted))
        # Who edited a file is in the audit log, which stays behind; the protection should not.
        author = "person" if lesson.personal else lesson.author
        lesson = lesson._replace(project=project, author=author, path="", version="")
        # A survivor's counts include those of the lessons merged into it.
        counted = lesson.merged_into or places.store.entries.select(lesson=lesson.id, limit=1)
        entries = [] if counted else list(_history(lesson))
        incoming.arrivals.append(Arrival(where, lesson, entries, (), conflicts.get(lesson.id, ())))


def _homes(exported: list[Project], places: Places) -> dict[str, Project]:
    """The chosen project takes its namesake, the only one, or the only one that is not here."""
    homes, chosen = {project.id: _home(project, places) for project in exported}, places.chosen
    if chosen is None:
        return homes
    taken = [x.id for x in exported if len(exported) == 1 or x.name == chosen.name]
    away = [key for key, home in homes.items() if not places.is_here(home)]
    if not taken and len(away) == 1 and all(x.id != chosen.id for x in homes.values()):
        taken = away
    return homes | dict.fromkeys(taken, chosen)


def _home(project: Project, places: Places) -> Project:
    remotes = {alias.remote for alias in project.aliases} - {""}
    known = places.store.projects
    clones = (p for p in known.all() if any(alias.remote in remotes for alias in p.aliases))
    # Without `extra`: whether a repository is trusted is not for a file to say.
    return known.get(project.id) or next(clones, project._replace(extra={}))


def _records(
    kind: type[Record], file: Path, document: files.Row, incoming: ImportBatch
) -> Iterator[tuple[str, Record]]:
    name = kind.__name__.lower()
    rows = document.get(f"{name}s", [])
    if not isinstance(rows, list):
        raise Refused("In {file}, `{name}s` must be a list. Export it again.", file=file, name=name)
    for number, row in enumerate(rows, 1):
        where = f"{file}, {name} {number}"
        try:
            record = _typed(kind, row, name)
            if not (_ID.fullmatch(record.id) and _ID.fullmatch(getattr(record, "project", GLOBAL))):
                raise ValueError("id")
        except ValueError as error:
            incoming.skip(
                where, Phrase("Its `{error}` is not as an export writes it.", error=error)
            )
        else:
            yield where, record


def _typed(declared: Any, value: Any, name: str) -> Any:
    """JSON as the type that a record declares. Raises ValueError with the field's name."""
    origin, arguments = get_origin(declared), get_args(declared)
    if origin in (UnionType, Union):
        return None if value is None else _typed(arguments[0], value, name)
    if hasattr(declared, "_fields") and isinstance(value, dict):
        fields = declared.__annotations__
        return declared(**{k: _typed(fields[k], v, k) for k, v in value.items() if k in fields})
    if origin is tuple and isinstance(value, list):
        return tuple(_typed(arguments[0], item, name) for item in value)
    if origin is Mapping and isinstance(value, dict):
        return {key: _typed(arguments[1], item, name) for key, item in value.items()}
    if declared in (Any, type(value)) or (declared is float and type(value) is int):
        return value
    if declared is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if origin is Literal and value in arguments:
        return value
    raise ValueError(name)


def _history(lesson: Lesson) -> Iterator[Entry]:
    """Journal entries that add up to the exported tally."""
    tally = lesson.tally
    last = files.time(tally.last_seen) or files.time(lesson.created)
    first = files.time(tally.first_seen, last)

    def entry(kind: Any, time: str, count: int, detail: str = "", **more: Any) -> Iterator[Entry]:
        if time and count > 0:
            key = digest(NAME, lesson.id, kind, detail)
            yield Entry(key, kind, time, times=min(count, _MAX_COUNT), **more)

    sessions, environments = min(tally.sessions, _MAX_SESSIONS), tally.environments or ("",)
    count = min(tally.occurrences, max(sessions, len(environments), 2))
    for n in range(count):
        yield from entry(
            "failure",
            last if n == count - 1 else first,
            1 if n else tally.occurrences - count + 1,
            str(n),
            session=f"imported-{n % sessions + 1}" if sessions > 0 else "",
            environment=environments[n % len(environments)],
        )
    for fix, score in tally.scores.items():
        worked = files.time(tally.last_used, last)
        # Which came last decides whether the fix is told.
        gap = timedelta(milliseconds=1 if fix in tally.failing else -1)
        failed = worked and times.stamp(times.parse(worked) + gap)
        yield from entry("fix_worked", worked, score.worked, fix, fix=fix)
        yield from entry("fix_failed", failed, score.failed, fix, fix=fix)
    yield from entry("unaided", files.time(tally.last_unaided), 1)
    yield from entry("reoffence", last, tally.reoffences)
    further = min(max(0, tally.lost_calls - tally.occurrences), _MAX_COUNT)
    seconds = min(max(0, tally.lost_seconds), _MAX_COUNT)
    if last and (further or seconds):
        yield Entry(digest(NAME, lesson.id, "cost"), "cost", last, times=further, size=seconds)
