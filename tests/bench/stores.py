"""Builds a large store quickly, in the real format: `python -m tests.bench.stores FOLDER`.

Only the fsyncs and the index are left out, so the first reader builds the index.
"""

import argparse
import os
import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pitfall.learn.remedies import worded
from pitfall.memory.projects import project_at
from pitfall.records import times
from pitfall.records.change import Change, FileChange
from pitfall.records.ids import digest, sha256
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Example, Fix, FixPart, Lesson
from pitfall.store.disk import audit, documents, ndjson
from pitfall.store.store import Store

MAX_IN_A_PROJECT = 500
ENVIRONMENT = "linux/bash"
DAYS = 80
FAILURES_A_SESSION = 20
WORDS = """
    api auth billing build cache cart checkout client config cron database device docker email
    export fixture gateway image import index invoice ledger lint locale logging metrics migration
    model order parser payment pipeline proxy queue refund report router schema search server
    session shipping socket stock storage template tenant token unit vendor webhook worker
""".split()  # noqa: SIM905
# The root cause, then the command, its output and the fix, each with a place for a name.
TRAPS = [
    ("missing-dependency", "python -m {0}", "ModuleNotFoundError: No module named '{0}'",
     "pip install {0}"),
    ("runtime-resolution", "{0} --check", "bash: {0}: command not found", "uv run {0} --check"),
    ("missing-dependency", "node {0}.js", "Error: Cannot find module '{0}'", "npm install {0}"),
    ("permissions", "./{0}.sh", "bash: ./{0}.sh: Permission denied", "bash {0}.sh"),
]  # fmt: skip


class Built(NamedTuple):
    root: str
    folders: list[str]  # each project's checkout, fullest first
    lessons: list[Lesson]


def build(folder, lessons=10_000, observations=100_000, per_project=MAX_IN_A_PROJECT, seed=1):
    """The store is `folder`/store, and its projects are in `folder`/projects."""
    chance, root = random.Random(seed), Path(folder, "store").absolute()
    start = datetime.now(UTC) - timedelta(days=DAYS)
    checkouts = [root.parent / "projects" / f"app{n}" for n in range(-(-lessons // per_project))]
    for checkout in checkouts:
        (checkout / ".git").mkdir(parents=True)
    with Store(str(root)) as store, store.locked():
        projects, writer = [project_at(store, str(c)) for c in checkouts], store.writer_name
    made = [
        _lesson(chance, n, projects[n // per_project].id, start + timedelta(seconds=n))
        for n in range(lessons)
    ]
    for number, checkout in enumerate(checkouts):  # so that few of the installs are held
        own = made[number * per_project :][:per_project]
        names = (x.fixes[0].steps[0].split()[-1] for x in own[2:] if x.fixes)
        (checkout / "requirements.txt").write_text("\n".join(names))
    _write_documents(root, writer, [*projects, *made], times.stamp(start))
    _write_logs(root, writer, _happenings(chance, made, observations, start))
    for index in (root / "cache").glob("index-*"):
        index.unlink()
    return Built(str(root), list(map(str, checkouts)), made)


def _sentence(chance, length):
    return " ".join(chance.choices(WORDS, k=length)).capitalize() + "."


def _lesson(chance, number, project, created):
    key, name = digest("lesson", str(number)), f"{chance.choice(WORDS)}_{number}"
    lesson = Lesson(id=key, project=project, created=times.stamp(created), author="model")
    if number % 10 == 8:
        return lesson._replace(
            kind="fact", source="remember", topic=name, content=_sentence(chance, 12)
        )
    if number % 10 == 9:
        content = f"{_sentence(chance, 40)} 部署之前先运行数据库迁移。"
        return lesson._replace(source="retain", title=_sentence(chance, 5), content=content)
    cause, *texts = chance.choice(TRAPS)
    command, symptom, fix = (text.format(name) for text in texts)
    return lesson._replace(
        kind="pitfall",
        author="hook",
        source="capture",
        status=chance.choices(["active", "resolved", "muted"], [90, 8, 2])[0],
        title=f"`{command}` fails",
        root_cause=cause,
        symptom=symptom,
        signatures=(digest("signature", name),),
        fixes=(_proven(name, command, fix),) if number % 4 else (),
        tell_after=1,
        example=Example(command=command, output=f"{_sentence(chance, 30)}\n{symptom}", exit_code=1),
    )


def _proven(name, command, step):
    fix = Fix(digest("fix", name), command=command, steps=(step,), key=step, job=command)
    fix = fix._replace(standing="proven", reason="rule", parts=(FixPart("first", step),))
    return fix._replace(text=worded(fix))


def _write_documents(root, writer, records, time):
    changes, long_ago = [], times.parse(time).timestamp()
    for record in records:
        path, data = documents.path_of(record), documents.render(record)
        for target in (root / path, root / "history" / sha256(data)):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
        os.utime(root / path, (long_ago, long_ago))
        op, who = ("capture", record.author) if isinstance(record, Lesson) else ("project", "hook")
        touched = (FileChange(path, record.id, "", sha256(data)),)
        changes.append(Change(digest(path), 0, time, op, who, about=record.id, files=touched))
    audit.append(str(root), writer, changes)


def _happenings(chance, lessons, observations, start):
    """Entries with their evidence: sessions in which a few pitfalls recur often, most rarely."""
    pitfalls = defaultdict(list)
    for lesson in lessons:
        if lesson.kind == "pitfall":
            pitfalls[lesson.project].append(lesson)
    projects, sessions = list(pitfalls), -(-observations // FAILURES_A_SESSION)
    for number in range(sessions):
        project, session = projects[number % len(projects)], digest("session", str(number))
        moment = start + timedelta(days=1 + (DAYS - 2) * number / sessions)
        base = Entry(session, "start", times.stamp(moment), session, project, "dsh")
        base, known = base._replace(environment=ENVIRONMENT), pitfalls[project]
        yield base, None
        told = tuple(lesson.id for lesson in known[:8])
        yield base._replace(id=digest(session), kind="briefing", size=900, told=told), None
        for call in range(min(FAILURES_A_SESSION, observations - number * FAILURES_A_SESSION)):
            lesson = known[int(len(known) * chance.random() ** 3)]
            key, time = (
                digest(session, str(call)),
                times.stamp(moment + timedelta(seconds=call + 1)),
            )
            failure = base._replace(id=key, kind="failure", time=time, target=digest(key))
            if call % 2:
                yield failure, Evidence(key, "bash", "pytest -q", "1 failed, 40 passed", 1)
                continue
            failure = failure._replace(lesson=lesson.id, signature=lesson.signatures[0])
            yield failure, Evidence(key, *lesson.example[:4], lesson.symptom)
            if lesson.fixes and call % 4:
                fix = lesson.fixes[0].id
                yield failure._replace(id=digest(key), kind="fix_worked", fix=fix), None


def _write_logs(root, writer, happenings):
    logs = defaultdict(list)
    for entry, evidence in happenings:
        name = f"{entry.time[:10]}.{writer}.ndjson"
        logs[root / "journal" / name].append(ndjson.sparse(entry))
        if evidence:
            logs[root / "evidence" / name].append(ndjson.sparse(evidence))
    for path, rows in logs.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(ndjson.encode(rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--lessons", type=int, default=10_000)
    parser.add_argument("--observations", type=int, default=100_000)
    print(build(**vars(parser.parse_args())).root)
