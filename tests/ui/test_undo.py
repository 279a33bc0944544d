"""Ctrl+Z, merging, and errors that have had their day."""

import pytest

from pitfall.memory.lessons import edit
from pitfall.records.change import PERSON
from pitfall.records.errors import Busy
from pitfall.records.lesson import GLOBAL
from tests.support.remembering import fact, happen, note
from tests.ui.person import pitfall

PYTEST = "`pytest` is not found"


@pytest.fixture
def lesson(store, registered):
    return pitfall(store, project=registered)


def in_force(person):
    return sorted(x.project for x in person.all_on_disk() if x.status == "active")


def test_the_toast_names_what_was_undone(store, open_app):
    fact(store, "indent", "Tabs"), fact(store, "indent", "Spaces")
    person = open_app()
    person.press("Ctrl+3", "A", "Ctrl+Z")
    assert "Undone: Kept A · indent" in person.reads()


def test_undo_stops_at_a_promotion(store, lesson, open_app):
    fact(store, "indent", "Tabs")
    loser = fact(store, "indent", "Spaces").lesson
    person = open_app()
    person.press("Ctrl+3", "A")
    person.window.context.lesson_wanted.emit(lesson.id)
    person.settle()
    person.menu("Promote to AGENTS.md")
    person.click("Write to AGENTS.md")
    person.press("Ctrl+Z", "Ctrl+Z")
    assert "“Written to AGENTS.md” cannot be undone here" in person.reads()
    assert person.on_disk(loser).status == "superseded"


def test_undo_stops_at_a_lesson_that_was_added(store, open_app):
    muted = note(store, "First")
    person = open_app()
    person.press("M", "Ctrl+N")
    person.click("Note")
    person.type("Text", "Second")
    person.click("Save")
    person.press("Ctrl+Z")
    assert "“Lesson added” cannot be undone here" in person.reads()
    assert person.on_disk(muted).status == "muted"


def test_an_undo_that_is_refused_does_not_pass_its_turn_to_an_earlier_step(store, open_app):
    first, second = note(store, "First"), note(store, "Second")
    person = open_app()
    for title in ("First", "Second"):
        person.select(title)
        person.press("M")
    edit.edit(store, store.lessons.get(second.id), PERSON, content="Changed")
    person.press("Ctrl+Z", "Ctrl+Z")
    assert "has overtaken this one" in person.reads()
    assert person.on_disk(first).status == "muted"


def test_what_audit_undid_is_no_longer_a_step(store, open_app):
    note(store, "First"), note(store, "Second")
    person = open_app()
    person.press("M", "M", "Ctrl+5", "U", "Ctrl+Z")
    assert in_force(person) == [GLOBAL] * 2


def test_saved_settings_can_be_undone(store, open_app):
    person = open_app()
    person.click("Settings")
    person.click("Quiet")
    person.click("Save")
    assert store.settings["quiet"]
    person.press("Ctrl+Z")
    assert not store.settings["quiet"]


def test_making_twins_global_is_undone_with_their_automatic_merge(store, open_app):
    for project in ("p1", "p2", "p3"):
        pitfall(store, project=project)
    person = open_app()
    for _ in range(2):
        person.table.setFocus()
        person.press("Ctrl+A", "Shift+G", "F5")
        person.until(lambda: in_force(person) == [GLOBAL])
        person.press("Ctrl+Z")
        assert in_force(person) == ["p1", "p2", "p3"]


def test_duplicates_are_told_apart_and_only_those_that_can_stay_are_offered(store, open_app):
    pitfall(store, project="p1", signatures=("a",))
    happen(store, pitfall(store, signatures=("b",)))
    pitfall(store, signatures=("c",)), pitfall(store, signatures=("d",))
    person = open_app()
    person.press("Ctrl+A", "D")
    box = person.find("The lesson to keep")
    names = [box.itemText(number) for number in range(box.count())]
    assert len(set(names)) == len(names) == 3
    assert "Global  ·  1 hit" in names[0]
    assert box.width() >= box.sizeHint().width()


def test_an_impossible_merge_is_refused_at_once_and_a_success_clears_the_error(store, open_app):
    pitfall(store, project="p1"), pitfall(store, project="p2")
    person = open_app()
    person.press("Ctrl+A", "D")
    assert person.front is person.window
    assert "They belong to different projects" in person.reads()
    person.press("M")
    assert "different projects" not in person.reads()


def test_a_failed_reading_shows_until_that_reading_succeeds(open_app):
    def locked(_):
        raise Busy("The store is busy.")

    person = open_app()
    context = person.application.context
    for key, work, shows in (("a", locked, True), ("b", str, True), ("a", str, False)):
        context.read(context, key, work, lambda _: None)
        person.settle()
        assert ("The store is busy." in person.reads()) == shows
