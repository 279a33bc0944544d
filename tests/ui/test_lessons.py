from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from pitfall.memory.briefing import render
from pitfall.memory.gate import Gate
from pitfall.memory.lessons import edit
from pitfall.memory.team.sharing import share
from pitfall.records.change import PERSON
from tests.support.remembering import fact, file_of, files_holding, happen, note
from tests.ui.person import LEFT, PLAIN, hook, pitfall

PYTEST, RUFF, MAKE = (f"`{name}` is not found" for name in ("pytest", "ruff", "make"))


@pytest.fixture
def lessons(store, registered):
    made = {
        "pytest": pitfall(store, "pytest", registered),
        "ruff": pitfall(store, "ruff", registered),
        "make": pitfall(store, "make", root_cause="build-setup"),
        "indent": fact(store, "indent", "缩进使用四个空格", project=registered).lesson,
    }
    for name in ("ruff", "ruff", "ruff", "make", "pytest", "pytest"):
        happen(store, made[name])
    happen(store, made["pytest"], kind="fix_worked", fix=made["pytest"].fixes[0].id)
    return made


@pytest.fixture
def person(lessons, open_app):
    return open_app()


def test_the_list_is_newest_first_and_counts_each_status(person, qtmodeltester):
    assert person.rows() == [PYTEST, MAKE, RUFF, "indent"]
    assert [person.find(name).count for name in ("Resolved", "Muted", "All")] == ["0", "0", "4"]
    qtmodeltester.check(person.table.model())


def test_search_narrows_as_you_type_in_either_language(person):
    person.press("Ctrl+F", "R", "U", "F")
    assert person.rows() == [RUFF]
    person.type("Search lessons", "空格")
    assert person.rows() == ["indent"]
    person.type("Search lessons", '"nothing* (like it')
    assert "No lessons match" in person.reads()
    person.click("Show all lessons")
    assert len(person.rows()) == 4


@pytest.mark.parametrize(
    ("name", "option", "left"),
    [
        ("Project", "Global", [MAKE]),
        ("Project", "shop", [PYTEST, RUFF, "indent"]),
        ("Kind", "Fact", ["indent"]),
        ("Root cause", "Build set-up", [MAKE]),
    ],
)
def test_filters(person, name, option, left):
    person.choose(name, option)
    assert person.rows() == left


def test_a_click_on_a_heading_sorts_by_it(person):
    header = person.table.horizontalHeader()
    cost = QPoint(header.sectionViewportPosition(4) + 20, 10)
    for expected in ([RUFF, PYTEST, MAKE, "indent"], ["indent", MAKE, PYTEST, RUFF]):
        QTest.mouseClick(header.viewport(), LEFT, PLAIN, cost)
        person.settle()
        assert person.rows() == expected


def test_grouping_puts_the_costliest_root_cause_first(person, qtmodeltester):
    person.click("Group")
    assert person.rows() == [
        *("Program not found or wrong one chosen", PYTEST, RUFF),
        *("Build set-up", MAKE, "Facts and notes", "indent"),
    ]
    qtmodeltester.check(person.table.model())


def test_the_page_shows_symptom_commands_record_evidence_and_the_told_line(person):
    page = person.reads()
    assert "bash: pytest: command not found" in page
    assert "Worked 1 of 1 times" in page
    assert person.marked() == []  # no episode shows that this fix followed that failure
    person.click("Copy the line")
    assert QApplication.clipboard().text() == f"{PYTEST}: run `uv run pytest`."
    person.click("Output")
    assert person.reads().count("command not found") == page.count("command not found") + 1


def test_resolve_mute_and_reactivate_by_click(person, lessons):
    person.click("Resolve")
    assert person.on_disk(lessons["pytest"]).status == "resolved"
    assert person.selected() == [MAKE]
    person.click("Mute")
    assert person.on_disk(lessons["make"]).status == "muted"
    person.click("Muted")
    assert person.rows() == [MAKE]
    person.click("Re-activate")
    assert person.on_disk(lessons["make"]).status == "active"


def test_keys_act_on_several_rows_and_one_undo_takes_it_back(person, lessons):
    person.select(PYTEST, RUFF)
    person.press("M")
    assert person.rows() == [MAKE, "indent"]
    person.click("Undo")
    assert {lesson.status for lesson in person.all_on_disk()} == {"active"}
    person.press("Ctrl+A", "R")
    assert {lesson.status for lesson in person.all_on_disk()} == {"resolved"}
    person.press("Ctrl+Z")
    assert len(person.rows()) == 4


def test_an_action_skips_the_rows_that_it_does_not_suit(person, lessons, store, registered):
    frozen = fact(store, "indent", "Tabs", project=registered).lesson
    person.click("All")
    person.until(lambda: len(person.rows()) == 5)
    person.select(PYTEST)
    person.press("Ctrl+A", "M")
    assert "Muted 4 lessons" in person.reads()
    assert person.on_disk(frozen).status == "pending"


def test_wrong_fix(person, lessons):
    assert person.find("Wrong fix", QAbstractButton)
    person.menu("Wrong fix")
    assert person.on_disk(lessons["pytest"]).fixes[0].state == "wrong"
    assert "Marked wrong" in person.reads()


def test_merging_keeps_the_chosen_lesson_and_adds_up_the_counts(person, lessons):
    person.select(PYTEST, RUFF)
    person.click("Merge")
    person.find("The lesson to keep").setFocus()
    person.press("Down")
    person.click("Merge")
    assert person.on_disk(lessons["ruff"]).merged_into == lessons["pytest"].id
    assert person.rows("Hits") == ["5", "1", "–"]


def test_a_refusal_shows_in_the_window_with_its_remedy(person):
    person.select(PYTEST, "indent")
    person.press("D")
    assert "A fact cannot be merged into a pitfall" in person.reads()
    person.click("Dismiss")
    assert "cannot be merged" not in person.reads()


def test_make_global(person, lessons):
    person.menu("Make global")
    assert person.on_disk(lessons["pytest"]).project == "global"


def test_forget_asks_and_then_erases(person, lessons, store):
    person.select(RUFF)
    person.press("Del", "Return")
    assert person.front is person.window
    assert person.on_disk(lessons["ruff"])
    person.menu("Forget")
    person.click("Forget")
    assert files_holding(store, "uv run ruff") == []
    assert RUFF not in person.rows()


def test_open_the_file(person, lessons, store, opened_files):
    person.menu("Open the file")
    assert list(map(Path, opened_files)) == [file_of(store, lessons["pytest"])]


def test_add(person, registered):
    person.press("Ctrl+N")
    person.click("Fact")
    person.click("Save")
    assert "The text is blank" in person.reads()
    person.type("Topic", "quotes")
    person.type("Text", "Use double quotes")
    person.press("Ctrl+Return")
    (added,) = (lesson for lesson in person.all_on_disk() if lesson.topic == "quotes")
    assert (added.kind, added.content, added.project) == ("fact", "Use double quotes", registered)
    assert person.selected() == ["quotes"]


def test_edit(person, lessons):
    person.press("E")
    person.type("Text", "Always go through uv")
    person.type("Tags", "python, uv")
    person.choose("Severity", "High")
    person.click("Save")
    edited = person.on_disk(lessons["pytest"])
    assert (edited.content, edited.tags) == ("Always go through uv", ("python", "uv"))
    assert (edited.severity, edited.author) == (3, "person")


def test_editing_starts_from_what_is_told_and_leaves_it_learned_if_untouched(person, lessons):
    person.press("E")
    assert person.find("Text").toPlainText() == "run `uv run pytest`"
    person.click("Save")
    assert person.on_disk(lessons["pytest"]).author == "hook"


def test_j_and_k_move_over_headings_and_change_nothing(person, store):
    person.click("Group")
    changes = store.changes.count()
    for key, title in zip("JJKKK", (RUFF, MAKE, RUFF, PYTEST, PYTEST), strict=True):
        QTest.keyClicks(person.table, key.lower())
        assert person.selected() == [title]
    assert store.changes.count() == changes


def test_a_row_has_its_cost_and_says_who_wrote_it(person, store, lessons, shop):
    happen(store, lessons["pytest"], kind="cost", times=5, size=300)
    note(store, "Found in a log", source="mined"), note(store, "Mine", PERSON)
    share(store, [store.lessons.get(lessons["ruff"].id)], PERSON, str(shop))
    person.until(lambda: len(person.rows()) == 6)
    assert person.cells("Cost")[0] == "7 calls\n5 min"
    badges = {cell.split("\n")[0]: cell.split("\n")[1:-1] for cell in person.cells()}
    assert badges["Found in a log"] == ["From a past session"]
    assert (badges["Mine"], badges["indent"]) == (["By you"], ["By an agent"])
    assert "Shared" in badges[RUFF]


def test_only_the_rows_that_are_painted_pass_the_gate(store, open_app, monkeypatch):
    for number in range(40):
        note(store, f"Note number {number}")
    told, tell = set(), Gate.tell
    monkeypatch.setattr(Gate, "tell", lambda gate, x: told.add(x.id) or tell(gate, x))
    person = open_app()
    assert 5 < len(told) < 20
    person.press("Ctrl+End")
    assert 15 < len(told) < 40


def test_escape_does_not_throw_typed_text_away_unasked(person, lessons):
    person.click("Edit")
    person.type("Text", "Half a thought")
    person.press("Esc")
    person.click("Cancel")
    assert person.find("Text").toPlainText() == "Half a thought"
    person.press("Esc")
    person.click("Discard")
    assert person.front is person.window
    assert person.on_disk(lessons["pytest"]).content == ""


def test_an_edit_of_a_lesson_that_changed_meanwhile_asks(person, lessons, store):
    person.click("Edit")
    person.type("Text", "Mine")
    edit.edit(store, lessons["pytest"], PERSON, title="Their title", content="Theirs")
    person.click("Save")
    assert "+ Text: Theirs" in person.reads()
    assert person.on_disk(lessons["pytest"]).content == "Theirs"
    person.click("Save mine")
    saved = person.on_disk(lessons["pytest"])
    assert (saved.title, saved.content) == ("Their title", "Mine")


def test_the_preview_is_the_exact_briefing(person, store, project):
    person.click("Briefing")
    told = render.render(Gate(store, project))
    assert told.text in person.reads()
    assert f"{len(told.text.encode()):,} of 6,000 bytes" in person.reads()


def test_an_ordinary_failure_can_be_made_a_lesson(store, shop, open_app, qtmodeltester):
    hook(store.root, shop, "s1", ("python check.py", "AssertionError: totals differ", 1))
    person = open_app()
    assert "No lessons yet" in person.reads()
    person.click("Other failures")
    assert "python check.py" in person.reads()
    qtmodeltester.check(person.table.model())
    person.click("Make lesson")
    (made,) = person.all_on_disk()
    assert "totals differ" in made.symptom
    assert person.selected() == [made.headline]


def test_user_text_is_never_markup(store, open_app):
    text = "wrap <b>x</b> in List<int> & <img src='a.png'> ![a](b.png) __init__.py `date`"
    note(store, text, title=text, category="<i>&amp;")
    person = open_app()
    assert person.rows() == [text]
    assert text in person.reads()
    assert "&lt;img" in person.table.model().index(0, 0).data(3)
    person.press("Del")
    assert text in person.reads()
