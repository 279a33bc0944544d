"""A store that release 1.0 wrote, with every kind of record. Never regenerate or edit it."""

# ruff: noqa: E501

import json
from pathlib import Path

import pytest

from pitfall.hook import handle
from pitfall.memory.exchange.exporting import as_json
from pitfall.memory.gate import Gate
from pitfall.memory.lessons.conflicts import disputes
from pitfall.memory.lessons.rulings import adjudicate
from pitfall.memory.lessons.undo import undo
from pitfall.memory.opening import open_store
from pitfall.memory.projects import project_at, register
from pitfall.memory.reports.self_check import verify
from pitfall.memory.search.query import search
from pitfall.records.change import HOOK, PERSON
from pitfall.records.lesson import Example, Fix, Lesson
from tests.support.old_stores import FIXTURES, copied, holds, rows_in

FIXTURE = FIXTURES / "format-1"


@pytest.fixture
def store(home):
    with open_store(copied(FIXTURE, home)) as store:
        yield store


def test_every_record_reads_as_it_was_written(store):
    exported = as_json(store)
    found = {(k, x["id"]): x for k in ("projects", "lessons", "conflicts") for x in exported[k]}
    for line in (FIXTURE / "contents.ndjson").read_bytes().splitlines():
        expected = json.loads(line)
        record = found.pop((expected.pop("in"), expected["id"]))
        assert holds(record, expected), expected
    # The one addition: its `pip install pyyaml` names a package that no manifest here does.
    ((kind, key),) = found
    assert (kind, found[kind, key]["kind"]) == ("conflicts", "risky-fix")


def test_the_logs_are_whole(store):
    entries = store.entries.select()
    assert {entry.id for entry in entries} == {row["id"] for row in rows_in(FIXTURE, "journal")}
    assert store.evidence(entries).keys() == {row["id"] for row in rows_in(FIXTURE, "evidence")}
    assert verify(store) == (len(rows_in(FIXTURE, "audit")) + 1, [])  # and that one conflict


def test_opening_changes_no_file(store):
    for path in filter(Path.is_file, (FIXTURE / "store").rglob("*")):
        copy = store.root / path.relative_to(FIXTURE / "store")
        assert copy.read_bytes() == path.read_bytes()


def test_a_clone_of_its_project_is_briefed_and_hinted(store, shop):
    (shop / ".git" / "config").write_text('[remote "origin"]\nurl = https://example.com/acme/shop')
    session = {"session": "new", "cwd": str(shop)}
    assert "Use the VPN" in handle({"event": "start", **session})
    for command, output, hint in (
        ("pytest", "bash: pytest: command not found", "uv run pytest"),
        ("tools/migrate up", "migrate: no profile selected", "DEPOT_PROFILE=dev"),
    ):
        call = {"tool": "bash", "arguments": {"command": command}, "output": output}
        assert hint in handle({"event": "call", **session, **call, "exit_code": 127})
    assert store.settings["maxLessons"] == 8


def test_it_can_still_be_searched_judged_and_undone(store):
    assert [hit.lesson.content for hit in search(store, "中文")] == ["回答请用中文"]
    waiting = disputes(store)
    assert {d.conflict.kind for d in waiting} == {"topic", "advice", "sync-copy", "risky-fix"}
    for dispute in waiting:
        adjudicate(store, dispute.conflict.id, "keep-b", PERSON)
    undo(store, store.changes.select(op="mute")[0].id, PERSON)
    assert (disputes(store), store.lessons.select(statuses=["muted"])) == ([], [])
    assert verify(store).ok


def test_old_guesses_are_judged_again_and_their_counts_are_not_shown(store, shop):
    (shop / "requirements.txt").write_text("PyYAML\n")
    (project,) = (x for x in store.projects.all() if x.name == "shop")
    judged = {
        each.fix.command: ((each.standing, each.reason), each.score)
        for lesson in store.lessons.select()
        for each in Gate(store, project, str(shop)).fixes(lesson)
    }

    assert judged["uv run pytest -q"] == (("proven", "rule"), (0, 0))
    assert judged["python sync.py"] == (("proven", "rule"), (0, 0))
    assert judged["npm run build"][0][0] == "unconfirmed"  # a person marked it wrong


GUESSES = {
    "another job": ("git add a", "error: unknown option `cached'", '[["use", "git commit"]]', "git commit -m a"),
    "a folder for a program": ("frob", "bash: frob: command not found", '[["cd", "src"]]', "frob"),
    "more than the cure": ("python a.py", "ModuleNotFoundError: No module named 'a'", '[["set", "PYTHONPATH=src GOOS=js"]]', "PYTHONPATH=src GOOS=js python a.py"),
    "an edit": ("node a.mjs", "Error: boom", '[["edit", "a.mjs"]]', "node a.mjs"),
}  # fmt: skip


@pytest.mark.parametrize("name", GUESSES)
def test_a_wrong_guess_of_the_first_release_is_never_told(store, shop, name):
    command, output, key, retry = GUESSES[name]
    project = register(store, project_at(store, str(shop)))
    old = Lesson(
        "a", "pitfall", author="hook", source="capture", title="A trap", project=project.id
    )
    old = old._replace(example=Example("bash", command, output, 1))
    store.commit("capture", HOOK, put=[old._replace(fixes=(Fix("f", "a guess", retry, key=key),))])

    briefing = handle({"event": "start", "session": "new", "cwd": str(shop)})

    assert "A trap" not in briefing
    assert [(x.fix.text, x.reason) for x in Gate(store).fixes(store.lessons.get("a"))] == [
        ("a guess", "unproven")
    ]
