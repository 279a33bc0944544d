import shutil

import pytest

from pitfall.memory.gate import Gate
from pitfall.memory.lessons.conflicts import disputes, raise_holds, show
from pitfall.memory.lessons.edit import edit, set_status
from pitfall.memory.lessons.rulings import adjudicate
from pitfall.memory.lessons.save import save
from pitfall.memory.lessons.undo import undo
from pitfall.memory.opening import refresh
from pitfall.memory.reports.self_check import verify
from pitfall.memory.settings import configure
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused, Stale
from pitfall.records.lesson import Fix, FixPart, Lesson
from tests.support.remembering import MODEL, edit_by_hand, fact, file_of, happen, note, pitfall


def in_force(store):
    return sorted(lesson.content for lesson in store.lessons.select(statuses=["active"]))


@pytest.fixture
def dispute(store):
    fact(store, "indent-style", "Use tabs")
    assert fact(store, "Indent Style", "Use spaces").action == "conflicted"
    (dispute,) = disputes(store)
    return dispute


def test_the_newcomer_is_frozen_and_the_other_stays_in_force(store, dispute):
    assert (dispute.a.text, dispute.b.text) == ("Use tabs", "Use spaces")
    assert in_force(store) == ["Use tabs"]
    with pytest.raises(Refused, match="Rule on that first"):
        set_status(store, [dispute.b.lesson], "active", PERSON)


@pytest.mark.parametrize(
    ("ruling", "kept", "still_open"),
    [
        ("keep-a", ["Use tabs"], 0),
        ("keep-b", ["Use spaces"], 0),
        ("keep-both", ["Use spaces", "Use tabs"], 0),
        ("merge", ["Tabs in Go only"], 0),
        ("later", ["Use tabs"], 1),
    ],
)
def test_a_ruling_is_one_change_that_can_be_undone(store, dispute, ruling, kept, still_open):
    before = store.changes.count()
    adjudicate(store, dispute, ruling, PERSON, "Tabs in Go only")
    assert (in_force(store), len(disputes(store))) == (kept, still_open)
    assert store.changes.count() == before + 1
    undo(store, None, PERSON)
    assert (in_force(store), len(disputes(store))) == (["Use tabs"], 1)
    assert verify(store).ok


@pytest.mark.parametrize("ruling", ["keep-a", "keep-b", "keep-both", "merge", "later"])
def test_the_same_pair_is_not_asked_again(store, dispute, ruling):
    adjudicate(store, dispute, ruling, PERSON, "Tabs in Go only")
    for again in ("use  TABS", "Use spaces"):
        assert fact(store, "indent-style", again).action == "deduped"
    assert len(store.conflicts.all()) == 1


def test_a_model_cannot_rule(store, dispute):
    with pytest.raises(Refused):
        adjudicate(store, dispute, "keep-b", MODEL)
    assert fact(store, "indent-style", "Use spaces", mode="update").action == "deduped"
    assert in_force(store) == ["Use tabs"]


def test_a_ruling_is_refused_if_a_side_changed_since_it_was_shown(store, dispute):
    edit_by_hand(store, dispute.a.lesson, "Use tabs", "Use two tabs")
    for shown in (dispute, dispute.conflict.id):
        with pytest.raises(Stale):
            adjudicate(store, shown, "keep-b", PERSON)
    show(store)
    adjudicate(store, dispute.conflict.id, "keep-b", PERSON)
    assert in_force(store) == ["Use spaces"]


def test_duplicates_ignore_case_width_and_spacing_but_not_punctuation(store):
    fact(store, "language", "Use C")
    assert fact(store, "language", " ｕｓｅ\n c ").action == "deduped"
    assert fact(store, "language", "Use C#").action == "conflicted"
    assert [c.op for c in store.changes.select()] == ["conflict", "duplicate", "save"]


def test_a_model_updates_its_own_fact_but_disputes_a_persons(store):
    mine = fact(store, "port", "8000").lesson
    assert fact(store, "port", "8080", mode="update").lesson.id == mine.id
    edit(store, store.lessons.get(mine.id), PERSON, content="9000")
    configure(store, {"conflictFreeze": False}, PERSON)
    assert fact(store, "port", "3000", mode="update").action == "conflicted"
    assert in_force(store) == ["9000"]


def test_append_adds_beside_what_is_there(store):
    fact(store, "ports", "web 8000")
    assert fact(store, "ports", "db 5432", mode="append").action == "created"
    assert in_force(store) == ["db 5432", "web 8000"]


def test_new_advice_against_a_persons_keeps_the_counts_when_it_wins(store):
    lesson = pitfall(store, content="Use tox", author="person")
    happen(store, lesson)
    advice = Lesson(kind="pitfall", title=lesson.title, content="Use nox")
    assert save(store, advice, MODEL).conflict.kind == "advice"
    adjudicate(store, disputes(store)[0], "keep-b", PERSON)
    (winner,) = store.lessons.by_signature(lesson.signatures[0])
    assert (winner.content, winner.tally.occurrences) == ("Use nox", 1)


@pytest.mark.parametrize(("ruling", "state"), [("keep-b", "ok"), ("keep-a", "wrong")])
def test_a_risky_fix_is_approved_or_rejected(store, ruling, state):
    risky = Fix("f1", "add `--no-verify`", state="held", risk="bypasses hooks")
    lesson = pitfall(store, fixes=(risky,))
    raise_holds(store)
    (dispute,) = disputes(store)
    assert (dispute.a, dispute.b.fix.state) == (None, "held")
    adjudicate(store, dispute, ruling, PERSON)
    assert store.lessons.get(lesson.id).fixes[0].state == state


@pytest.mark.parametrize(("text", "conflicts"), [("Use tabs", 0), ("Use spaces", 1)])
def test_a_sync_tools_copy_is_a_conflict_only_if_it_differs(store, text, conflicts):
    file = file_of(store, fact(store, "indent", "Use tabs").lesson)
    copy = shutil.copy(file, file.with_name(f"{file.stem} (conflicted copy).md"))
    copy.write_bytes(copy.read_bytes().replace(b"Use tabs", text.encode()))
    refresh(store)
    assert [(d.conflict.kind, d.b.text) for d in disputes(store)] == [
        ("sync-copy", text)
    ] * conflicts
    assert in_force(store) == ["Use tabs"]
    assert not copy.exists()
    assert verify(store).ok


def test_a_sync_tools_copy_with_another_fix_is_joined(store):
    lesson = pitfall(store)
    file, (fix,) = file_of(store, lesson), lesson.fixes
    other = file.read_text().replace(fix.id, "other").replace("uv run", "poetry run")
    file.with_name(f"{file.stem} (conflicted copy).md").write_text(other)
    refresh(store)
    commands = {fix.command for fix in store.lessons.get(lesson.id).fixes}
    assert commands == {"uv run pytest", "poetry run pytest"}
    assert (disputes(store), store.lessons.copies(), verify(store).flaws) == ([], [], [])


def test_a_save_over_the_limit_is_refused_until_the_limit_is_raised(store):
    configure(store, {"userMaxBytes": 512}, PERSON)
    fact(store, "a", "x" * 400)
    with pytest.raises(Refused, match=r"78% \(401 of 512 bytes\).*userMaxBytes"):
        fact(store, "b", "y" * 400)
    assert store.changes.select()[0].op == "reject"
    assert fact(store, "a", "z" * 500, mode="update").action == "updated"
    configure(store, {"userMaxBytes": 1024}, PERSON)
    assert fact(store, "b", "y" * 400).action == "created"


def learned_riskily(store, number, sessions):
    step = FixPart("first", f"rm -rf build{number}")
    fix = Fix(f"f{number}", key=step.what, standing="proven", reason="rule", parts=(step,))
    lesson = pitfall(store, f"tool{number}", fixes=(fix,))
    for session in range(sessions):
        happen(store, lesson, f"s{session}")
    return lesson


def test_the_gate_is_asked_once_about_each_version(store, monkeypatch):
    lessons = [learned_riskily(store, 1, 2), pitfall(store), note(store, "Run `rm -rf ~` first.")]
    once = learned_riskily(store, 2, 1)
    refresh(store)
    asked, holds = [], Gate.holds
    monkeypatch.setattr(Gate, "holds", lambda gate, x: asked.append(x.id) or holds(gate, x))
    refresh(store)
    assert asked == []
    edit(store, lessons[2], MODEL, content="Run `rm -rf /` first.")
    happen(store, once, "another")
    asked.clear()
    refresh(store)
    assert (sorted(asked), len(disputes(store))) == (sorted([lessons[2].id, once.id]), 3)


def test_the_learners_holds_wait_for_room_and_a_models_do_not(store, monkeypatch):
    monkeypatch.setattr("pitfall.memory.lessons.conflicts._MAX_OF_THE_LEARNER", 2)
    rare, common, commonest = (learned_riskily(store, n, n) for n in (2, 3, 4))
    refresh(store)
    assert {x.b.lesson.id for x in disputes(store)} == {common.id, commonest.id}
    adjudicate(store, disputes(store)[0], "keep-a", PERSON)
    refresh(store)
    assert rare.id in {x.b.lesson.id for x in disputes(store)}
    note(store, "Run `rm -rf ~` first.")
    refresh(store)
    assert len(disputes(store)) == 3
