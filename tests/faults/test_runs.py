"""The record of runs when it ages, is damaged, and is synced."""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from pitfall.learn.record import Record
from pitfall.memory.lessons.forget import forget
from pitfall.memory.lessons.leaks import erase_from_evidence, find_secrets
from pitfall.memory.live import dispatch
from pitfall.memory.opening import open_store
from pitfall.records.change import PERSON
from pitfall.records.ids import new_id
from pitfall.store.disk import evidence, runs
from tests.faults.checks import assert_whole
from tests.faults.mutations import spoil_file
from tests.faults.processes import call, not_found, start
from tests.faults.test_fuzzing import chances
from tests.faults.test_merged_copies import commit, git, pull
from tests.support.remembering import files_holding, happen

COMMAND = "uv run --group zanzibar pytest"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture(autouse=True)
def with_a_remote(shop):
    (shop / ".git" / "config").write_text('[remote "origin"]\nurl = https://example.com/dev/shop')


def work(root, shop, command=COMMAND):
    """A session in which the command passes. Returns its briefing."""
    begun = start(shop, new_id())
    passed = call(shop, command, "3 passed", session=begun["session"])
    briefing, *_ = [
        dispatch.handle(str(root), x) for x in (begun, passed, begun | {"event": "end"})
    ]
    return briefing


def passes(root, opening="uv run"):
    (project,) = runs.projects(str(root))
    return len(Record(runs.latest(str(root), project)).starting(opening))


def test_runs_expire_with_the_evidence(store):
    for day in ("2026-01-01", "2026-03-01", "2026-03-02"):
        time = f"{day}T10:00:00.000Z"
        runs.append(store.root, "shop", {"id": day[2:], "time": time, "runs": [["make"]]})
    happen(store)
    (log,) = Path(store.root, "journal").iterdir()
    log.rename(log.with_name(f"2026-03-02{log.name[10:]}"))
    evidence.expire(store.root, date(2026, 3, 3), 30)
    assert [json.loads(x)["time"][:10] for x in runs.latest(store.root, "shop") if x] == [
        "2026-03-01",
        "2026-03-02",
    ]


@pytest.mark.parametrize(
    "torn", [b'{"id":"0123","runs":[["uv run', b"\0" * 300, b'{"id":"\xe4\xb8']
)
def test_a_torn_line_costs_only_itself(root, shop, torn):
    work(root, shop)
    (log,) = root.glob("runs/*/*")
    with log.open("ab") as file:
        file.write(torn)
    work(root, shop)
    assert (passes(root), COMMAND in work(root, shop)) == (2, True)
    assert_whole(root)


def test_strays_in_the_folder_are_ignored(root, shop):
    work(root, shop), work(root, shop)
    (log,) = root.glob("runs/*/*")
    log.with_name("2999-01-01.folder.ndjson").mkdir()
    log.with_name("notes.txt").write_text("mine")
    shutil.copy(log, log.with_name(f"{log.stem} (conflicted copy).ndjson"))
    assert passes(root) == 2
    (root / "runs" / ".DS_Store").write_bytes(b"\0")
    assert COMMAND in work(root, shop)
    with open_store(root) as store:
        forget(store, [x for x in store.lessons.select() if x.category == "recipe"], PERSON)
        assert files_holding(store, "zanzibar") == []


def test_a_spoiled_record_stops_nothing(root, shop):
    for session in ("a", "b"):
        for event in (not_found(shop, session=session), call(shop, "npx jest", session=session)):
            dispatch.handle(str(root), event)
        work(root, shop), work(root, shop, "uv sync && make build && uv run pytest")
    (log,) = root.glob("runs/*/*")
    sound = log.read_bytes()
    for chance in chances(40):
        log.write_bytes(spoil_file(chance, sound))
        assert "Past observations" in work(root, shop)
        with open_store(root) as store:
            find_secrets(store), erase_from_evidence(store, "jest", PERSON)
    assert_whole(root)


@pytest.fixture
def laptop(root, shop, tmp_path):
    work(root, shop)
    git(root, "init")
    commit(root)
    git(tmp_path, "clone", root, "laptop")
    return tmp_path / "laptop"


@needs_git
def test_the_runs_of_two_machines_add_up(root, laptop, shop):
    work(root, shop), work(laptop, shop), work(laptop, shop)
    for copy, other in ((root, laptop), (laptop, root)):
        pull(copy, other)
        assert passes(copy) == 4
    assert assert_whole(root) == assert_whole(laptop)
    assert f"`{COMMAND}`. (passed in 4 sessions)" in work(root, shop)


@needs_git
def test_what_one_machine_forgets_leaves_the_runs_of_the_other(root, laptop, shop):
    work(root, shop)
    pull(laptop, root)
    work(root, shop), work(root, shop, "cargo test")
    with open_store(laptop) as store:
        forget(store, [x for x in store.lessons.select() if x.category == "recipe"], PERSON)
    pull(root, laptop)
    with open_store(root) as store:
        assert [x for x in files_holding(store, "zanzibar") if x.endswith(".ndjson")] == []
    assert (passes(root), passes(root, "cargo test")) == (0, 1)
