from pathlib import Path

import pytest

from pitfall.memory.lessons import edit
from pitfall.memory.settings import configure
from pitfall.records.change import PERSON
from tests.support.remembering import note
from tests.ui.person import pitfall


@pytest.fixture
def lesson(store):
    pitfall(store)
    made = note(store, "Use tabs")
    edit.edit(store, made, PERSON, content="Use spaces")
    return made


@pytest.fixture
def person(lesson, open_app):
    person = open_app()
    person.press("Ctrl+5")
    return person


def test_filters(person, qtmodeltester):
    assert person.rows(1) == ["Edited", "Saved", "Saved"]
    qtmodeltester.check(person.table.model())
    person.choose("Operation", "Saved")
    assert person.rows(2) == ["Model", "Hook"]
    person.choose("By", "Model")
    assert person.rows() == ["Use spaces"]
    person.type("Search changes", "pytest")
    person.click("Show all changes")
    person.type("Search changes", "pytest")
    assert person.rows() == ["`pytest` is not found"]
    person.choose("When", "On a day…")
    assert len(person.rows()) == 1
    person.find("Date").setFocus()
    person.press("Down")
    assert "No changes match" in person.reads()


def test_before_and_after_and_undo(person, lesson):
    assert "- Use tabs\n+ Use spaces" in person.reads()
    person.click("Undo this")
    assert person.on_disk(lesson).content == "Use tabs"
    assert person.rows(1)[0] == "Undone"
    assert "That was undone already" in person.reads()
    assert not person.find("Undo this").isEnabled()


def test_a_change_of_settings_can_be_undone(person, store):
    configure(store, {"maxLessons": 3}, PERSON)
    person.until(lambda: person.rows(1)[0] == "Settings")
    person.select(person.rows()[0])
    person.click("Undo this")
    assert store.settings["maxLessons"] == 12


def test_there_and_back_between_a_change_and_its_lesson(person):
    person.click("Show lesson")
    assert person.selected() == ["Use spaces"]
    person.menu("Show its changes")
    assert person.rows(1) == ["Edited", "Saved"]


def test_the_self_check_finds_an_altered_record(person):
    assert "Self-check passed: 3 records" in person.reads()
    (log,) = Path(person.root, "audit").iterdir()
    log.write_bytes(log.read_bytes().replace(b'"edit"', b'"mute"'))
    person.click("Check now")
    assert "the record was altered" in person.reads()


def test_a_rule_file_that_cannot_be_read_is_listed(person):
    Path(person.root, "rules").mkdir()
    Path(person.root, "rules", "mine.yaml").write_text("- [\n")
    person.until(lambda: "mine.yaml, line" in person.reads())


def test_a_file_that_cannot_be_read_is_pointed_out_from_any_tab(person, opened_files):
    person.tab("lessons")
    broken = Path(person.root, "lessons", "global", "broken.md")
    broken.write_text("---\nstatus: [\n---\nText\n")
    person.until(lambda: "1 bad file" in person.reads())
    person.click("1 bad file")
    assert "lessons/global/broken.md, line" in person.reads()
    person.click("Open the file")
    assert list(map(Path, opened_files)) == [broken]
    broken.write_text("Mended\n")
    person.until(lambda: "broken.md, line" not in person.reads())


def test_the_self_check_keeps_up_with_the_store(open_app, store):
    person = open_app()
    person.until(lambda: person.application.context.verdict)
    note(store, "While another tab shows")
    person.until(person.rows)
    person.tab("audit")
    assert "1 record is intact" in person.reads()
    note(store, "While this one shows")
    person.until(lambda: "2 records are intact" in person.reads())
