"""A store that release 1.1.0 wrote, with each kind of record it added. Never regenerate it."""

import json
import re
import shutil
from pathlib import Path

import pytest

from pitfall.harnesses.doctor import store_checks
from pitfall.hook import handle
from pitfall.importers.run import import_path
from pitfall.memory.exchange.exporting import as_json
from pitfall.memory.gate import Gate
from pitfall.memory.guard.rules import guarded
from pitfall.memory.lessons.conflicts import disputes
from pitfall.memory.lessons.leaks import erase_secrets, find_secrets
from pitfall.memory.lessons.rulings import adjudicate
from pitfall.memory.opening import open_store
from pitfall.memory.reports.self_check import verify
from pitfall.records.change import PERSON
from tests.support.old_stores import FIXTURES, copied, holds, rows_in
from tests.support.remembering import files_holding

FIXTURE = FIXTURES / "1.1.0"
HASH = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"
UNSET = "Error: DATABASE_URL is not set"


@pytest.fixture(autouse=True)
def clone(shop, monkeypatch):
    monkeypatch.setattr("pitfall.memory.environment.system", lambda: "linux")
    shutil.copytree(FIXTURE / "repository", shop, dirs_exist_ok=True)
    (shop / ".git" / "config").write_text('[remote "origin"]\nurl = https://example.com/acme/shop')


@pytest.fixture
def root(home, shop):
    """The store before its first opening. Its waiting events happened in the clone."""
    root = copied(FIXTURE, home)
    for file in (root / "inbox").iterdir():
        event = json.loads(file.read_bytes())
        file.write_text(json.dumps(event | {"cwd": str(shop)} if "cwd" in event else event))
    return root


@pytest.fixture
def store(root):
    with open_store(root) as store:
        yield store


def send(shop, kind, command="", **fields):
    event = {"event": kind, "session": "new", "cwd": str(shop), "tool": "bash"}
    return handle(event | {"arguments": {"command": command}} | fields)


def test_every_record_reads_as_it_was_written(root):
    shutil.rmtree(root / "inbox")
    written = json.loads((FIXTURE / "export.json").read_bytes())
    with open_store(root) as store:
        found = as_json(store)
    for kind in ("projects", "lessons", "conflicts"):
        by_id = {record["id"]: record for record in found[kind]}
        for record in written[kind]:
            if example := record.get("example"):
                assert not example.pop("is_slow")  # which its files leave out
            assert holds(by_id[record["id"]], record), record
    assert len(found["lessons"]) == len(written["lessons"])


def test_opening_changes_no_file_and_the_logs_are_whole(store):
    for path in filter(Path.is_file, (FIXTURE / "store").rglob("*")):
        name = path.relative_to(FIXTURE / "store")
        if name.parts[0] not in ("inbox", "cache"):
            # The project gains this clone's folder, and an approved shared file's copy says so.
            added = rb"(?m)^(?:- \{folder: (?!/home/dev/)|approved: \S).*\n"
            assert re.sub(added, b"", (store.root / name).read_bytes()) == path.read_bytes()
    entries = store.entries.select()
    assert {entry.id for entry in entries} >= {row["id"] for row in rows_in(FIXTURE, "journal")}
    assert store.evidence(entries).keys() >= {row["id"] for row in rows_in(FIXTURE, "evidence")}
    assert (verify(store).flaws, store.changes.select(op="hand-edit")) == ([], [])


@pytest.mark.parametrize("is_opened_first", [False, True])
def test_it_goes_on_briefing_hinting_and_stopping(root, shop, is_opened_first):
    if is_opened_first:
        open_store(root).close()
    briefing = send(shop, "start")
    told = (
        "use `uv run pytest`",  # proven
        "the option `-k`",  # approved
        "export `FROB_PROFILE=dev`",  # answered
        "Open a pull request instead.",  # a guard rule
        "From the repository: indent: Indent with tabs.",
        "money: Prices are whole cents.",
    )
    assert [line for line in told if line not in briefing] == []
    untold = (".env.production", "--no-verify", "sudo", "Thursdays")  # the last is in AGENTS.md
    assert [word for word in untold if word in briefing] == []
    missing = "bash: line 1: pytest: command not found"
    assert "uv run pytest" in send(shop, "call", "pytest -x", output=missing, exit_code=127)
    assert "production" not in send(shop, "call", "npm test", output=UNSET, exit_code=1)
    assert "Open a pull request" in send(shop, "before", "git push --force")
    assert "CI applies it" in send(shop, "before", "terraform apply")


def test_what_it_called_proven_waits_in_conflicts_beside_what_it_held(store, shop):
    waiting = {dispute.b.text: dispute for dispute in disputes(store)}
    dangerous = waiting.pop("run `source .env.production` before `npm test`")
    assert dangerous.hold == "points at production"
    assert {x.hold for x in waiting.values()} == {
        "bypasses hooks",
        "bypasses a sandbox or permissions",
    }
    for dispute in waiting.values():
        adjudicate(store, dispute.conflict.id, "keep-a", PERSON)
    adjudicate(store, dangerous.conflict.id, "keep-b", PERSON)
    assert "source .env.production" in send(shop, "start")


def test_its_stop_is_counted_and_its_waiting_events_are_learned_from(store):
    (project,) = store.projects.all()
    stops = {each.command: each.latest for each in guarded(store, project.id)}
    assert [x[1:] for x in stops["git push --force"]] == [
        ("git push --force origin main", "git push origin topic")
    ]
    (lesson,) = store.lessons.by_signature("missing:tsc")
    assert "node_modules/.bin/tsc" in Gate(store).tell(lesson).advice
    assert store.entries.select(kind="start", session="s9")
    assert list(Path(store.root, "inbox").iterdir()) == []


def test_the_doctor_finds_and_erases_what_would_not_be_kept_today(store, shop):
    surplus = (HASH, "jane@roe", "cat notes.txt", "3 passed in", "12 passing")
    assert all(files_holding(store, text) for text in surplus)
    (finding,) = (x for x in store_checks.examine(store.root, str(shop)) if x.check == "secrets")
    assert "An earlier release kept" in finding.detail
    before = send(shop, "start").replace(HASH, "9f86d08…")

    erased = erase_secrets(store, PERSON).paths

    assert [text for text in surplus if files_holding(store, text)] == []
    assert "cache/sessions/ss8._.trail" in erased
    assert not list(Path(store.root, "cache").glob("passes/*"))
    assert (find_secrets(store), verify(store).flaws) == ((0, []), [])
    assert files_holding(store, "no profile is set for build 9f86d08…")
    assert files_holding(store, '"command":"uv run pytest -q","in_fix":true')
    assert send(shop, "start", session="later") == before


def test_its_export_is_gated_on_import(home, shop):
    with open_store() as store:
        report = import_path(store, FIXTURE / "export.json")
        assert report.conflicts == len(disputes(store)) == 4
        assert files_holding(store, HASH) == []
    briefing = send(shop, "start")
    assert "uv run pytest" in briefing
    assert [word for word in ("production", "`-k`", "sudo") if word in briefing] == []
    assert "Open a pull request" in send(shop, "before", "git push --force")
