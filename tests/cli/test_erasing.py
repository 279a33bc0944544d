"""What should not be in the store is found, and goes."""

import json
from pathlib import Path

import pytest

from pitfall.cli.invocation import Invocation
from pitfall.memory.lessons.edit import edit
from pitfall.memory.lessons.forget import forget
from pitfall.memory.reports import summary_files
from pitfall.memory.reports.self_check import verify
from pitfall.records.change import PERSON
from pitfall.records.ids import new_id
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Example, Fix
from pitfall.records.times import now
from pitfall.store.disk import atomic
from tests.support.remembering import edit_by_hand, files_holding, happen, note
from tests.support.remembering import pitfall as learn
from tests.support.secret_shapes import SHORT

SECRET = f"%{SHORT}"


def fail(store, command, output="", session="s1"):
    entry = Entry(new_id(), "failure", now(), session)
    store.record([entry], [Evidence(entry.id, command=command, output=output)])
    return entry


def secrets_found(pitfall):
    findings = json.loads(pitfall.run("doctor", "--json").out)["findings"]
    return [finding for finding in findings if finding["check"] == "secrets"]


@pytest.fixture
def leaky(store, home, monkeypatch):
    """The lesson of a store that was written with no masking."""
    monkeypatch.setenv("PATH", str(home))
    with monkeypatch.context() as earlier:
        earlier.setattr("pitfall.records.secrets._hide", lambda text, *_: text)
        setting = f"DB_PASSWORD='{SECRET}'"
        fix = Fix(new_id(), f"prefix `{setting}`", f"{setting} psql", extra={"a": [{"b": setting}]})
        lesson = learn(store, "psql", fixes=(fix,), title=f"psql refuses {SECRET}")
        happen(store, lesson)
        edit(store, lesson, PERSON, reason=f"it needs {setting}", severity=3)
        fail(store, "env", f"login as {SECRET} failed")
        summary_files.write(store, "day")
    with next(Path(store.root, "evidence").iterdir()).open("a") as log:
        log.write(json.dumps({"id": "e", "episode": [{"command": setting}]}) + "\n")
        log.write('{"id":"torn","command":"' + setting)
    atomic.replace(f"{store.root}/runs/old/a.json", json.dumps({setting: 1}, indent=1).encode())
    atomic.replace(f"{store.root}/cache/index-earlier.sqlite", setting.encode())
    return store.lessons.get(lesson.id)


def test_the_doctor_finds_a_secret_and_erases_it_everywhere(pitfall, store, leaky):
    (finding,) = secrets_found(pitfall)
    assert "--erase-secrets" in finding["remedy"]
    assert SHORT not in str(finding)
    assert (
        leaky.path in json.loads(pitfall.run("doctor", "--erase-secrets", "--json").out)["erased"]
    )

    assert files_holding(store, SHORT) == files_holding(store, SHORT.lower()) == []
    assert secrets_found(pitfall) == []
    assert verify(store).flaws == []
    lesson = store.lessons.get(leaky.id)
    assert (lesson.fixes[0].text, lesson.personal) == ("prefix `DB_PASSWORD='[REDACTED]'`", True)
    assert "login as [REDACTED] failed" in pitfall("evidence", "login as")
    assert pitfall.run("undo", store.changes.select(op="erase")[0].id).is_refusal(1, "gone")


def test_a_masked_version_is_still_guarded_by_the_log(pitfall, store, leaky):
    pitfall.run("doctor", "--erase-secrets")
    version = Path(store.root, "history", leaky.version)
    version.write_text(version.read_text() + "more")
    assert [flaw.kind for flaw in verify(store).flaws] == ["history"]


@pytest.mark.parametrize("stop", ["/history/", "/evidence/", "/lessons/"])
def test_an_erasing_that_is_cut_short_can_be_run_again(pitfall, store, leaky, monkeypatch, stop):
    replace = atomic.replace

    def until_the_disk_is_full(path, *arguments, **options):
        if stop in path.replace("\\", "/") and Path(path).exists():
            raise OSError(28, "No space left on device")
        replace(path, *arguments, **options)

    with monkeypatch.context() as full:
        full.setattr(atomic, "replace", until_the_disk_is_full)
        assert pitfall.run("doctor", "--erase-secrets").is_refusal(1, "space")
    pitfall("audit", "--verify")
    pitfall.run("doctor", "--erase-secrets")
    assert files_holding(store, SHORT) == []
    pitfall("audit", "--verify")


@pytest.mark.parametrize("agrees", [True, False])
def test_on_a_terminal_the_doctor_offers_it(pitfall, store, leaky, monkeypatch, agrees):
    monkeypatch.setattr(Invocation, "is_interactive", True)
    monkeypatch.setattr("typer.confirm", lambda _: agrees)
    pitfall.run("doctor")
    assert bool(files_holding(store, SHORT)) != agrees


def test_a_secret_in_a_comment_is_found_and_the_log_verifies(pitfall, store, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    edit_by_hand(store, note(store, "Use the VPN"), "kind:", f"# API_TOKEN={SHORT}\nkind:")
    pitfall("audit", "--verify")
    pitfall.run("doctor", "--erase-secrets")
    assert files_holding(store, SHORT) == []
    pitfall("audit", "--verify")


def test_evidence_is_searched_and_erased_by_text(pitfall, store):
    entry = fail(store, "mail Ada.King@example.com", "first\nno box for ada.king@example.com\n")
    other = fail(store, "make", "no rule")
    lesson = note(store, "Write to ada.king@example.com")
    found = pitfall.json("evidence", "ADA.KING")
    assert ([row["id"] for row in found["rows"]], found["lessons"]) == ([entry.id], [lesson.id])

    assert f"pitfall forget {lesson.id[:8]}" in pitfall("evidence", "ada.king", "--erase")
    kept = store.evidence([entry, other])
    assert kept[entry.id].command == "mail [REDACTED]@example.com"
    assert kept[entry.id].output == "first\nno box for [REDACTED]@example.com\n"
    assert kept[other.id].output == "no rule"
    assert pitfall.run("evidence", "no", "--erase").is_refusal(1, "at least 4")
    pitfall("audit", "--verify")


@pytest.mark.parametrize(
    ("added", "value"),
    [
        ("TENANT=acme-7731", "acme-7731"),
        ("--tenant northwind", "northwind"),
        ("--as 'Ada King'", "Ada King"),
        ("TENANT=acme", "TENANT=acme"),
    ],
)
def test_forgetting_takes_a_fix_s_value_out_of_the_other_calls(store, added, value):
    fix = Fix(new_id(), f"add `{added}`", f"deploy site.yml {added}")
    lesson = learn(store, "deploy", fixes=(fix,), example=Example(command="deploy site.yml"))
    happen(store, lesson)
    near = fail(store, f"deploy site.yml {added} --fast", f"{value}: no option --fast")
    far = fail(store, f"echo {value}", session="s2")
    forget(store, [store.lessons.get(lesson.id)], PERSON)

    kept = store.evidence([near, far])
    assert value not in str(kept[near.id])
    assert kept[near.id].command.startswith("deploy site.yml ")
    assert kept[far.id].command == f"echo {value}"
