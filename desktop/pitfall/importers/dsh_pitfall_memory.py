"""dsh-pitfall-memory: lessons.json, and the observations that its counts came from.

That plugin files unrelated failures, and several projects, under one lesson with stock advice. So
each failure is diagnosed afresh, and a lesson is split by project and by cause.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pitfall.importers import files
from pitfall.importers.places import Places, lower_cased
from pitfall.memory import rulebook
from pitfall.memory.capture.drafts import attempt_of, draft
from pitfall.memory.exchange.import_batch import Arrival, ImportBatch, identified
from pitfall.records.errors import Refused
from pitfall.records.ids import digest, session_id
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import GLOBAL, Example, Lesson
from pitfall.records.secrets import captured, masked
from pitfall.store.disk.settings import language

NAME = "dsh-pitfall-memory"
PATTERNS = tuple(
    f"{above}lessons.json" for above in ("", f".{NAME}/", f"*/.{NAME}/", f"profiles/*/.{NAME}/")
)

_SCHEMA = "dsh-pitfall-memory/lessons.v1"
_STATUSES = ("active", "resolved", "muted")
_EXIT_CODE = re.compile(r"\[exit code: (-?\d{1,10})\]")
_ROOT_CAUSES = {
    "sandbox": "sandbox-boundary",
    "runtime": "runtime-resolution",
    "encoding": "cjk-encoding",
    "network": "network-credentials",
    "git": "git-identity",
    "tooling": "tool-contract",
    "command": "command-execution",
}


class _Failure(NamedTuple):
    time: str
    folder: str = ""
    session: str = ""
    example: Example | None = None
    times: int = 1


def wrote(file: Path) -> bool:
    try:
        with file.open("rb") as opened:
            beginning = opened.read(80)
    except OSError:
        beginning = b""
    return file.name == "lessons.json" or f'"{NAME}'.encode() in beginning


def read(file: Path, _: list[Path], places: Places, incoming: ImportBatch) -> None:
    document = files.read_json(file)
    if not isinstance(document, dict) or document.get("schema", _SCHEMA) != _SCHEMA:
        raise Refused(
            "{file} is not a {schema} file, which is the kind that can be imported.",
            file=file,
            schema=_SCHEMA,
        )
    if not isinstance(document.get("lessons"), list):
        raise Refused("{file} has no list of `lessons`. Name the plugin's lessons.json.", file=file)
    observed = _observations(file.parent, incoming)
    folders = {f for row in files.items(document, "lessons", dict) for f in _folders(row)}
    projects = {folder: _project(folder, folders, places, incoming) for folder in sorted(folders)}
    undated = files.time(document.get("updatedAt"), files.modified(file))
    for number, row in enumerate(document["lessons"], 1):
        where = f"{file}, lesson {number}"
        if not (
            isinstance(row, dict) and files.text(row, "signature") and files.text(row, "title")
        ):
            incoming.skip(where, "It has no signature or no title.")
        elif row.get("source") == "seed":
            incoming.skip(where, "It is a starter lesson, and Pitfall Memory has its own.")
        else:
            failures = _failures(row, observed.get(row["signature"], []), undated)
            incoming.arrivals += _arrivals(where, row, failures, projects, places)


def _folders(row: files.Row) -> list[str]:
    folders = [folder for folder in files.items(row, "projects", str) if folder.isprintable()]
    return ["*"] if "*" in folders else list(dict.fromkeys(filter(None, folders))) or [""]


def _project(folder: str, folders: set[str], places: Places, incoming: ImportBatch) -> str:
    if folder == "*" or not (folder or places.chosen):
        return GLOBAL
    found = places.spelled(folder, lower_cased) if folder else places.chosen
    has_moved = folders <= {folder, "*", ""} or places.namesakes([folder], lower_cased)
    if places.chosen and has_moved and not places.is_here(found):
        found = places.chosen
    return incoming.into(found or places.at(folder))


def _observations(folder: Path, incoming: ImportBatch) -> dict[str, list[_Failure]]:
    found: dict[str, list[_Failure]] = {}
    for path in filter(Path.is_file, (folder / f"observations.ndjson{n}" for n in (".1", ""))):
        for _, row in files.json_rows(path, files.read_bytes(path), incoming):
            if time := files.time(row.get("at")):
                session = session_id(files.text(row, "sessionId"))
                failure = _Failure(time, files.text(row, "project"), session, _example(row))
                found.setdefault(files.text(row, "signature"), []).append(failure)
    return found


def _example(row: files.Row) -> Example:
    output = files.text(row, "symptom").replace(" ⏎ ", "\n").replace("[stderr]\n", "")
    code = _EXIT_CODE.search(output)
    example: Example = captured(
        Example(
            tool=files.text(row, "tool").lower() or "bash",
            command=files.text(row, "command"),
            output=_EXIT_CODE.sub("", output).strip(),
            exit_code=int(code[1]) if code else None,
            is_error=not code,
        )
    )
    return example


def _failures(row: files.Row, observed: list[_Failure], undated: str) -> list[_Failure]:
    """A lesson's observed failures, then those it only counts, shared among its projects."""
    folders = _folders(row)
    total = int(files.number(row, "occurrences", 1, 1, 10**9))
    failures = [x if x.folder in folders else x._replace(folder=folders[-1]) for x in observed]
    failures = failures[-total:]
    first = files.time(row.get("firstSeen"), undated)
    last = files.time(row.get("lastSeen"), first)
    examples = files.items(row, "examples", dict)
    is_captured = row.get("source", "auto") == "auto"
    example = _example(examples[0] if examples else row) if examples or is_captured else None
    unseen = [folder for folder in folders if folder not in {x.folder for x in failures}]
    rest = total - len(failures)
    for place, folder in enumerate(sharing := unseen or folders[-1:]):
        share = len(range(place, rest, len(sharing)))
        if not observed and share > 1:
            failures.append(_Failure(last, folder, "", example))
            share -= 1
        if share or unseen:
            failures.append(_Failure(first, folder, "", example, share))
    return failures


def _arrivals(
    where: str, row: files.Row, failures: list[_Failure], projects: dict[str, str], places: Places
) -> Iterator[Arrival]:
    is_manual = row.get("source") == "manual"
    groups: dict[tuple[str, tuple[str, ...]], list[tuple[_Failure, Lesson | None]]] = {}
    for failure in sorted(failures, key=lambda failure: failure.time):
        fresh = failure.example and _diagnosed(failure.example, places)
        cause = fresh.signatures[:1] if fresh and not is_manual else ()
        groups.setdefault((projects[failure.folder], cause), []).append((failure, fresh))
    for (project, cause), group in groups.items():
        lesson = _lesson(row, *group[-1])._replace(project=project, created=group[0][0].time)
        lesson = identified(lesson, NAME, row["signature"], *cause)
        entries: list[Entry] = []
        evidence = []
        for (time, folder, session, example, times), _ in group:
            # Two failures can share a millisecond, so a repeat of a time is numbered.
            repeat = sum(entry.time == time for entry in entries[-9:])
            key = digest(NAME, project, *masked((row["signature"], folder)), time, str(repeat))
            entries += [Entry(key, "failure", time, session, harness="dsh", times=times)] * (
                times > 0
            )
            if example and session:
                evidence.append(Evidence(key, *example[:4], symptom=lesson.symptom))
        yield Arrival(where, lesson, entries, evidence)


def _diagnosed(example: Example, places: Places) -> Lesson | None:
    """The lesson that the failure would make today. None if it is ordinary work."""
    failed = attempt_of(example, rulebook.load(places.store.root))
    if failed.failure is None or failed.failure.verdict in ("ordinary", "work"):
        return None
    return draft(failed, failed.failure, language(places.store.settings))


def _lesson(row: files.Row, latest: _Failure, fresh: Lesson | None) -> Lesson:
    category = files.text(row, "category")
    status: Any = row.get("status") if row.get("status") in _STATUSES else "active"
    as_written = Lesson(
        kind="pitfall",
        author="hook",
        source="capture",
        title=files.text(row, "title"),
        symptom=_example(row).output,
        category=category,
        root_cause=_ROOT_CAUSES.get(category, "unknown"),
        severity=int(files.number(row, "severity", 2, 1, 3)),
        example=latest.example,
    )
    if row.get("source") == "manual":
        return as_written._replace(
            status=status,
            author="model",
            source="remember",
            content=files.text(row, "advice"),
            signatures=fresh.signatures if fresh else (),
        )
    if fresh:
        return fresh._replace(status=status, context=as_written.title)
    return as_written._replace(status="archived" if status == "active" else status)
