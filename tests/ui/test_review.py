import pytest
from pitfall.records.standing import standing_of
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest

from tests.support.command_line import NOT_FOUND, hit_and_fix, session
from tests.support.remembering import fact, pitfall
from tests.ui.person import LEFT, PLAIN


@pytest.fixture
def person(store, shop, open_app):
    missing = ("python sync.py", "ModuleNotFoundError: No module named 'psycopg2'", 1)
    session(shop, "s1", missing, ("uv run python sync.py", "done", 0))
    session(shop, "s2", ("tree", "bash: tree: command not found", 127))
    session(shop, "s3", ("pytest", NOT_FOUND, 127))
    hit_and_fix(shop, "s4")
    return open_app()


def stored(person, word):
    (found,) = (x for x in person.all_on_disk() if word in x.title)
    return found


def test_the_queue_is_the_first_view_and_keys_empty_it(person):
    assert person.find("To review").isChecked()
    assert "pytest" in person.selected()[0]
    assert person.marked() == ["uv run"]
    assert "The same job passed after this one change" in person.reads()
    person.press("Y")
    assert standing_of(stored(person, "pytest")) == "written"
    person.press("X")
    assert "It has no fix that could be wrong." in person.reads()
    person.press("N", "1")
    assert stored(person, "tree").status == "muted"
    assert stored(person, "psycopg2").fixes[-1].text == "run `uv run python sync.py`"
    assert "Nothing to review" in person.reads()
    person.press("Ctrl+Z", "X")
    assert stored(person, "psycopg2").fixes[-1].state == "wrong"


def test_space_scrolls_the_page(person):
    bar = person.find("The selected lesson").verticalScrollBar()
    person.press("Space")
    assert bar.value() > 0
    person.press("Shift+Space")
    assert bar.value() == 0


def test_undo_returns_to_the_lesson(person):
    first = person.selected()
    person.press("N", "Ctrl+Z")
    assert person.selected() == first


def test_keys_that_outrun_the_store_each_take_the_next_lesson(person):
    for _ in range(3):
        QTest.keySequence(person.table, QKeySequence("N"))
    person.settle()
    assert {lesson.status for lesson in person.all_on_disk()} == {"muted"}


def test_writing_previews_the_told_line_and_keeps_the_titles_code(person):
    title = person.selected()[0]
    person.press("W")
    person.type("Advice", "go through <b>uv</b>")
    assert f"{title}: go through <b>uv</b>." in person.reads()
    person.press("Return")
    assert stored(person, "pytest").content == "go through <b>uv</b>"
    assert len(person.rows()) == 2
    person.click("Active")
    person.select(title)
    assert title.replace("`", "") in person.reads().splitlines()


def test_a_ruling_on_many_rows_is_one_undo(person):
    person.press("Ctrl+A", "U")
    assert "1 needs a look of its own" in person.reads()
    assert len(person.rows()) == 1
    person.press("Ctrl+Z")
    assert len(person.rows()) == 3


@pytest.mark.parametrize(("option", "left"), [("Proven", 2), ("No fix", 1), ("Promoted", 0)])
def test_filtering_by_standing(person, option, left):
    person.choose("Standing", option)
    assert len(person.rows()) == left


@pytest.mark.parametrize("query", ["timeout", "超时"])
def test_search_finds_a_cause_by_its_common_name_and_says_so(store, open_app, query):
    pitfall(store, "make", root_cause="time-limit"), pitfall(store, "ruff")
    person = open_app()
    person.type("Search lessons", query)
    assert person.rows() == ["`make` is not found"]
    assert "Root cause matches: Time limit" in person.table.model().index(0, 0).data()


def test_a_line_of_the_briefing_opens_its_lesson(person, store, registered):
    fact(store, "indent", "Four spaces", project=registered)
    person.press("Ctrl+B")
    lines = person.find("The briefing's lines")
    place = lines.cursorRect(lines.document().find("Four spaces", QTextCursor())).center()
    QTest.mouseClick(lines.viewport(), LEFT, PLAIN, place)
    person.settle()
    assert person.selected() == ["indent"]
    person.press("Ctrl+B")
    person.find("The briefing's lines").setFocus()
    person.press("Down", "Return")
    assert "pytest" in person.selected()[0]


def test_the_same_lesson_elsewhere_is_offered_as_one(store, shop, tmp_path, open_app):
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    for folder in (shop, tmp_path / "blog"):
        session(folder, folder.name, ("tree", "bash: tree: command not found", 127))
    person = open_app()
    assert "The same lesson is in shop." in person.reads()
    person.click("Make it one for this machine")
    assert (person.rows(1), person.rows(4)) == (["Global"], ["2"])


def test_other_failures_are_grouped_and_searched(store, shop, open_app):
    calls = [(f"python check{n}.py", f"AssertionError: {n} totals differ", 1) for n in range(3)]
    session(shop, "s1", *calls, ("python lint.py", "AssertionError: bad name", 1))
    person = open_app()
    person.click("Other failures")
    assert person.rows(2) == ["1", "3"]
    person.type("Search lessons", "check0")
    assert person.rows() == ["AssertionError: 0 totals differ"]
