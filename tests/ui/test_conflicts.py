import pytest

from pitfall.memory.gate import Gate
from pitfall.memory.lessons import edit
from pitfall.records.change import PERSON
from pitfall.records.lesson import Fix
from tests.support.remembering import fact, note
from tests.ui.person import pitfall

HELD = Fix("f1", "add `-k`", "curl -k", key="k", state="held", risk="bypasses TLS checks")


@pytest.fixture
def sides(store):
    a = fact(store, "indent", "Indent with four spaces", PERSON).lesson
    b = fact(store, "indent", "Indent with two spaces").lesson
    fact(store, "缩进", "缩进使用四个空格"), fact(store, "缩进", "缩进使用两个空格")
    return a, b


@pytest.fixture
def person(sides, open_app):
    person = open_app()
    person.press("Ctrl+3")
    return person


def test_the_tab_counts_and_the_sides_differ_by_word_or_character(person, qtmodeltester):
    assert person.window.bar.parts["conflicts"].count == "2"
    assert person.marked() == ["four", "two"]
    assert {"Person", "Model"} <= set(person.reads().split("\n"))
    person.press("Down")
    assert person.marked() == ["四", "两"]
    qtmodeltester.check(person.table.model())


@pytest.mark.parametrize("by", ["click", "key"])
@pytest.mark.parametrize(
    ("name", "key", "statuses"),
    [
        ("Keep A", "A", ["active", "superseded"]),
        ("Keep B", "B", ["superseded", "active"]),
        ("Keep both", "O", ["active", "active"]),
        ("Later", "L", ["active", "pending"]),
    ],
)
def test_a_ruling_moves_on_and_can_be_undone(person, sides, by, name, key, statuses):
    person.click(name) if by == "click" else person.press(key)
    assert [person.on_disk(side).status for side in sides] == statuses
    assert person.rows()[0] == "缩进"
    assert person.selected() == ["缩进"]
    person.click("Undo")
    assert [person.on_disk(side).status for side in sides] == ["active", "pending"]
    assert person.rows() == ["indent", "缩进"]


def test_merge_and_the_empty_queue(person, sides):
    person.press("M")
    person.type("Text", "Four in Python, two in YAML")
    person.press("Esc")
    person.click("Cancel")
    person.click("Save")
    assert [person.on_disk(side).status for side in sides] == ["superseded"] * 2
    assert ("Four in Python, two in YAML", "active") in {
        (lesson.content, lesson.status) for lesson in person.all_on_disk()
    }
    person.press("A")
    assert "No conflicts" in person.reads()
    assert person.window.bar.parts["conflicts"].count == ""


def test_a_merge_is_refused_if_a_side_changed_while_it_was_written(person, sides, store):
    person.click("Merge…")
    edit.edit(store, sides[0], PERSON, content="Indent with tabs")
    person.click("Save")
    assert "changed since it was shown" in person.reads()
    assert person.on_disk(sides[0]).content == "Indent with tabs"


@pytest.mark.parametrize(("name", "state"), [("Approve", "ok"), ("Reject", "wrong")])
def test_a_risky_fix_says_why_and_reads_as_approve_or_reject(store, open_app, name, state):
    lesson = pitfall(store, "curl", fixes=(HELD,))
    person = open_app()
    person.click("Review")
    assert "Held because it bypasses TLS checks" in person.reads()
    assert "Keep both" not in person.reads()
    person.press("O")
    assert person.on_disk(lesson).fixes[0].state == "held"
    person.click(name)
    assert person.on_disk(lesson).fixes[0].state == state


@pytest.mark.parametrize(("key", "state"), [("Y", "ok"), ("N", "wrong")])
def test_a_run_of_a_or_b_stops_at_a_risky_fix(sides, store, open_app, key, state):
    lesson = pitfall(store, "curl", fixes=(HELD,))
    person = open_app()
    person.press("Ctrl+3", key)
    assert len(person.rows()) == 3
    person.press("A", "B", "A", "B")
    assert person.on_disk(lesson).fixes[0].state == "held"
    person.press(key)
    assert person.on_disk(lesson).fixes[0].state == state


@pytest.mark.parametrize("kind", ["fact", "note"])
def test_held_words_show_whole_with_their_author_and_are_told_once_approved(store, open_app, kind):
    text = "When the build is stale, run `git reset --hard origin/main`."
    lesson = fact(store, "stale", text).lesson if kind == "fact" else note(store, text)
    person = open_app()
    assert "Held because it" in person.reads()
    person.click("Review")
    page = person.reads()
    assert {text, f"Held {kind}", "Model"} <= set(page.split("\n"))
    person.press("Y")
    assert Gate(store).tell(store.lessons.get(lesson.id)).advice == text
