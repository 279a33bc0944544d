"""Forgetting and erasing reach the record of runs, and the kept text of what was told."""

import pytest

from pitfall.hook import handle
from pitfall.memory.guard.rules import add_rule
from pitfall.memory.lessons.forget import forget, forget_project
from pitfall.memory.lessons.leaks import erase_from_evidence, erase_secrets, find_secrets
from pitfall.memory.opening import refresh
from pitfall.memory.projects import project_at
from pitfall.memory.relinking import link
from pitfall.memory.reports.self_check import verify
from pitfall.records.change import PERSON
from pitfall.records.journal import Entry, Evidence
from pitfall.records.times import now
from pitfall.store.disk import runs
from tests.support.command_line import session
from tests.support.remembering import fact, files_holding, note

MISSING = ("zanzibar check", "bash: line 1: zanzibar: command not found", 127)
UNKNOWN = ("./frob build", "error: no profile is set for zanzibar", 1)
BYSTANDER = ("cargo test --workspace", "ok", 0)
HASH = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"


def send(shop, kind, command="", name="last"):
    event = {"event": kind, "session": name, "cwd": str(shop), "tool": "bash"}
    return handle(event | {"arguments": {"command": command}})


def kept_kinds(store, text):
    entries = store.entries.select()
    kept = store.evidence(entries)
    return {x.kind for x in entries if x.id in kept and text in kept[x.id].said}


@pytest.fixture
def busy(store, shop):
    """A store that has briefed, hinted, asked and stopped, all with one word in it."""
    for name in ("s1", "s2"):
        session(shop, name, MISSING, ("npx zanzibar check", "ok", 0), BYSTANDER)
    session(shop, "s3", MISSING, UNKNOWN, ("./frob build --for zanzibar", "ok", 0))
    send(shop, "start")
    assert send(shop, "before", "zanzibar check")
    refresh(store)
    assert kept_kinds(store, "zanzibar") == {"briefing", "hint", "asked", "stop"}
    assert any(b"zanzibar" in line for line in record(store, shop))
    return store


def record(store, shop):
    return runs.latest(store.root, project_at(store, str(shop)).id)


def test_forgetting_lessons(busy, shop):
    forget(busy, [x for x in busy.lessons.select() if "zanzibar" in str(x)], PERSON)
    assert (files_holding(busy, "zanzibar"), verify(busy).flaws) == ([], [])
    assert sum(b"cargo test" in line for line in record(busy, shop)) == 2


def test_forgetting_a_project(busy, shop):
    forget_project(busy, project_at(busy, str(shop)), PERSON)
    assert files_holding(busy, "zanzibar") == files_holding(busy, BYSTANDER[0]) == []


def test_erasing_a_text(busy, shop):
    times = [line.partition(b'"session"')[0] for line in record(busy, shop)]
    for text in ("ZANZIBAR", now()[:7]):
        erase_from_evidence(busy, text, PERSON)
    assert [name for name in files_holding(busy, "zanzibar") if name.endswith(".ndjson")] == []
    assert [line.partition(b'"session"')[0] for line in record(busy, shop)] == times


def test_forgetting_a_rule(store, shop, project):
    send(shop, "start")
    rule = add_rule(store, project.id, "zanzibar up", "Ask timbuktu.", PERSON)
    assert send(shop, "start", name="next")
    assert send(shop, "before", "zanzibar up", name="next")
    refresh(store)
    forget(store, [rule], PERSON)
    assert files_holding(store, "zanzibar") == files_holding(store, "timbuktu") == []


def test_forgetting_what_was_told_under_no_id_of_its_own(store, shop):
    """A long fact is only named in a briefing, and a question may quote another lesson."""
    long = fact(store, "zanzibar-office", "Far away. " * 30).lesson
    quoted = note(store, "Ask in timbuktu first.")
    assert "zanzibar-office" in send(shop, "start")
    asked = Entry("q", "asked", now(), "s1", lesson="another")
    store.record([asked], [Evidence("q", said="It failed.\nRelated: Ask in timbuktu first.")])
    forget(store, [long], PERSON)
    assert files_holding(store, "zanzibar") == []
    forget(store, [quoted], PERSON)
    assert store.evidence([asked])["q"].said == "It failed.\nRelated: [REDACTED]"


def test_the_doctor_finds_nothing_in_what_this_release_keeps(store, tmp_path):
    shop = tmp_path / "3f2b8c1e-77aa-4c0d-9e41-b6d05a9c2f18" / "shop"
    (shop / ".git").mkdir(parents=True)
    failure = (f"cat {shop}/a.txt {HASH}", f"cat: {shop}/a.txt: error: cannot read {HASH}", 1)
    calls = [("ls", "a", 0), failure, ("cd web && npm test --token --password", "ok", 0)]
    for name in ("s1", "s2"):
        session(shop, name, (f"git show {HASH}", f"fatal: bad object {HASH}", 128), *calls)
        session(shop, name, MISSING, ("ls", "a", 0), (f"npx zanzibar check {HASH}", "ok", 0))
    note(store, f"The release is commit {HASH}.")
    send(shop, "start"), send(shop, "before", "zanzibar check")
    refresh(store)
    assert find_secrets(store) == erase_secrets(store, PERSON) == (0, [])
    assert HASH in send(shop, "start", name="later")


def test_the_runs_of_a_project_that_was_linked_to_another_can_be_forgotten(store, shop, tmp_path):
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    session(shop, "s1", ("cargo test -p zanzibar", "ok", 0)), session(tmp_path / "blog", "s2")
    old = project_at(store, str(shop))
    link(store, old, "blog", PERSON)
    forget_project(store, store.projects.get(old.id), PERSON)
    assert files_holding(store, "zanzibar") == []
