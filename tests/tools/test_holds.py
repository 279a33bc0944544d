"""What becomes of a model's words that the gate holds."""

import pytest

from pitfall.hook import handle
from pitfall.memory.lessons.conflicts import disputes, show
from pitfall.memory.lessons.edit import edit, merge
from pitfall.memory.lessons.rulings import adjudicate
from pitfall.memory.lessons.undo import undo
from pitfall.memory.opening import refresh
from pitfall.records.change import PERSON
from pitfall.records.errors import Stale
from pitfall.records.ids import new_id
from tests.support import remembering
from tests.support.command_line import NOT_FOUND, hit_and_fix, session

RISKY = "Run `git reset --hard zanzibar` first."
WHY = "resets or discards work or data"
TRAP = {"title": "Tests hang", "symptom": "no output for minutes"}
FACT = {"topic": "set-up", "scope": "project"}


def captured(call):
    return call("pitfall_list")["lessons"][0]["id"]


WRITES = {
    "an answer": lambda call, text: call("pitfall_remember", signature=captured(call), advice=text),
    "a pitfall": lambda call, text: call("pitfall_remember", **TRAP, advice=text),
    "a captured pitfall, described": lambda call, text: call(
        "pitfall_remember", **TRAP, signature=captured(call), advice=text
    ),
    "a fact": lambda call, text: call("memory_save", **FACT, content=text),
    "notes": lambda call, text: call("retain", items=[{"content": "Fine."}, {"content": text}]),
    "a note": lambda call, text: call("learn", memory=text),
    "an edited note": lambda call, text: call(
        "memory_edit", op="update", id=call("learn", memory="Fine.")["id"], content=text
    ),
    "an edited pitfall": lambda call, text: call(
        "memory_edit", op="update", id=captured(call), content=text
    ),
}


@pytest.fixture
def briefing(shop):
    return lambda: handle({"event": "start", "session": new_id(), "cwd": str(shop)})


@pytest.fixture
def waiting(store):
    def waiting():
        refresh(store)
        return disputes(store)

    return waiting


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
@pytest.mark.parametrize("ruling", ["keep-a", "keep-b", "merge"])
def test_it_is_said_to_be_held_and_waits_in_conflicts(
    store, call, shop, briefing, waiting, write, ruling
):
    session(shop, "s1", ("pytest", NOT_FOUND, 127))
    result = write(call, RISKY)
    assert f"Held until the user approves it: it {WHY}." in str(result)
    assert result.get("action", "conflicted") == "conflicted"
    (dispute,) = waiting()
    assert (dispute.hold, dispute.b.text, "zanzibar" in briefing()) == (WHY, RISKY, False)

    adjudicate(store, dispute, ruling, PERSON, "Ask the user.")

    told = ["zanzibar" in briefing(), "Ask the user" in briefing()]
    assert (told, waiting()) == ([ruling == "keep-b", ruling == "merge"], [])


@pytest.mark.parametrize("name", ["an answer", "a pitfall", "a fact", "a note"])
def test_words_that_were_rejected_are_not_asked_about_again(store, call, shop, waiting, name):
    session(shop, "s1", ("pytest", NOT_FOUND, 127))
    WRITES[name](call, RISKY)
    adjudicate(store, waiting()[0], "keep-a", PERSON)
    assert "Held" not in str(WRITES[name](call, RISKY))
    assert waiting() == []


@pytest.mark.parametrize("name", ["an answer", "a pitfall", "a fact"])
def test_an_approval_is_of_those_exact_words(store, call, shop, briefing, waiting, name):
    session(shop, "s1", ("pytest", NOT_FOUND, 127))
    WRITES[name](call, RISKY)
    adjudicate(store, waiting()[0], "keep-b", PERSON)
    assert WRITES[name](call, RISKY.replace("zanzibar", "timbuktu"))["action"] == "conflicted"
    assert ["zanzibar" in briefing(), "timbuktu" in briefing()] == [True, False]


def test_an_approval_lapses_when_the_words_change(store, call, briefing, waiting):
    key = call("learn", memory=RISKY)["id"]
    adjudicate(store, waiting()[0], "keep-b", PERSON)
    lesson = store.lessons.get(key)
    store.commit("sync", remembering.MODEL, put=[lesson._replace(content=f"{RISKY} Twice.")])
    assert ("zanzibar" in briefing(), len(waiting())) == (False, 1)


def test_words_that_changed_after_they_were_shown_are_not_approved(store, call, waiting):
    call("memory_save", **FACT, content=RISKY)
    waiting()
    (shown,) = show(store)
    call("memory_save", **FACT, content=f"{RISKY}!", section="Then run `rm -rf ~`", mode="update")
    for either in (shown, shown.conflict.id):
        with pytest.raises(Stale):
            adjudicate(store, either, "keep-b", PERSON)
    assert "rm -rf ~" in waiting()[0].b.text


def test_a_model_may_correct_its_held_words(call, briefing, waiting):
    key = call("learn", memory=RISKY)["id"]
    assert (
        "Held" not in call("memory_edit", op="update", id=key, content="Commit first.")["message"]
    )
    assert ("Commit first." in briefing(), waiting()) == (True, [])


def test_one_undo_takes_back_a_save_that_was_held(store, call, waiting):
    call("learn", memory=RISKY)
    undo(store, None, PERSON)
    assert (store.lessons.select(), waiting()) == ([], [])


def test_a_held_answer_leaves_the_told_one_and_a_harmless_one_replaces_both(
    call, shop, briefing, waiting
):
    session(shop, "s1", ("pytest", NOT_FOUND, 127))
    for text in ("Test with tox.", RISKY):
        WRITES["an answer"](call, text)
    assert "Test with tox." in briefing()
    assert WRITES["an answer"](call, "Test with nox.")["action"] == "updated"
    assert (["tox" in briefing(), "nox" in briefing()], waiting()) == ([False, True], [])


AGAINST = {
    "an answer": WRITES["an answer"],
    "described": WRITES["a captured pitfall, described"],
    "memory_edit": WRITES["an edited pitfall"],
    "by its title": lambda call, text: call(
        "pitfall_remember", title="`pytest` is not on the PATH", symptom="it fails", advice=text
    ),
    "by its symptom": lambda call, text: call(
        "pitfall_remember", title="No pytest", symptom=NOT_FOUND, advice=text
    ),
    "for all projects": lambda call, text: call(
        "pitfall_remember", signature=captured(call), advice=text, scope="global"
    ),
}


@pytest.mark.parametrize("write", AGAINST.values(), ids=AGAINST)
@pytest.mark.parametrize("has_written_before", [False, True])
def test_advice_against_a_proven_fix_is_a_conflict(
    store, call, shop, briefing, waiting, write, has_written_before
):
    hit_and_fix(shop)
    if has_written_before:
        described = {"title": "`pytest` is not on the PATH", "symptom": NOT_FOUND}
        call("pitfall_remember", **described, advice="Always use `uv run pytest`.")
    assert "Held" in str(write(call, "Use `python -m pytest`."))
    assert ["use `uv run pytest`" in briefing(), "python -m" in briefing()] == [True, False]
    adjudicate(store, *waiting(), "keep-b", PERSON)
    assert ["use `uv run pytest`" in briefing(), "python -m" in briefing()] == [False, True]


def test_what_a_persons_rule_forbids_is_said_not_to_be_told(store, call):
    remembering.pitfall(store, fixes=(), example=None, author="person", forbids="npm ci")
    result = call("learn", memory="Run `npm ci` first.")
    assert result["message"] == "It is not told. A rule of the guard forbids its command."


def test_a_person_who_takes_a_lesson_over_approves_no_label_of_it(store, call, briefing):
    key = call("memory_save", topic=RISKY, content="Yes.", scope="project")["id"]
    refresh(store)
    edit(store, store.lessons.get(key), PERSON, content="Commit first.")
    assert ["Commit first." in briefing(), "zanzibar" in briefing()] == [True, False]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_merge_gives_a_models_words_no_authority(
    store, call, project, briefing, waiting, by_hand
):
    other = call("pitfall_remember", **TRAP, advice=RISKY)["id"]
    author = "hook" if by_hand else "person"
    kept = remembering.pitfall(store, project=project.id, fixes=(), author=author)
    if by_hand:
        remembering.edit_by_hand(store, kept, "is not found", "is missing")
    refresh(store)
    merge(store, store.lessons.get(kept.id), [store.lessons.get(other)], PERSON)
    assert ("zanzibar" in briefing(), [x.b.text for x in waiting()]) == (False, [RISKY])
