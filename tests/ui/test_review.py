import shlex
from pathlib import Path

import pytest
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pitfall.harnesses import installable, reviewing
from pitfall.harnesses.connecting import connect
from pitfall.memory.gate import Gate
from tests.support.command_line import NOT_FOUND, hit_and_fix, hit_and_fix_riskily, session
from tests.support.remembering import fact
from tests.ui.person import LEFT, PLAIN, pitfall

PYTEST = ("pytest", NOT_FOUND, 127)
MISSING = ("python sync.py", "ModuleNotFoundError: No module named 'psycopg2'", 1)


@pytest.fixture
def person(store, shop, open_app):
    """By cost: hit although told; recurs with no guess; recurs with a guess. One needs nobody."""
    hit_and_fix(shop, "s1")
    session(shop, "s2", PYTEST, PYTEST, PYTEST)
    for name in ("s3", "s4"):
        hit_and_fix_riskily(shop, name)
    session(shop, "s5", MISSING, MISSING), session(shop, "s6", MISSING)
    session(shop, "s7", ("tree", "bash: tree: command not found", 127))
    return open_app(view="To review")


def stored(person, word):
    (found,) = (x for x in person.all_on_disk() if word in x.symptom)
    return found


def told(store, person, word):
    return Gate(store).tell(store.lessons.get(stored(person, word).id))


def test_keys_empty_the_queue_and_the_rest_stays_reachable(person, store):
    assert (len(person.rows()), person.find("To review").count) == (3, "3")
    assert "although the agent was told" in person.reads()
    assert person.marked() == ["uv run"]
    assert {"Fails", "Passes", "It has never passed"} <= set(person.reads().split("\n"))
    person.press("Y")
    assert told(store, person, "pytest").standing == "written"
    person.press("X")
    assert "It has no fix that could be wrong." in person.reads()
    person.press("L", "N")
    assert (stored(person, "psycopg2").status, stored(person, "SSL").status) == ("active", "muted")
    assert "Nothing to review" in person.reads()
    person.press("Ctrl+Z", "1")
    assert "curl -k" in told(store, person, "SSL").line
    person.click("All unreviewed")
    assert person.rows() == ["`tree` is not on the PATH"]


def test_confirming_keeps_the_line_and_a_guess_shows_its_line_first(person, store):
    before = told(store, person, "SSL").line
    person.press("Ctrl+A", "Y")
    assert told(store, person, "SSL").line == before
    person.press("Ctrl+Z")
    person.select(person.rows()[2])
    person.press("G")
    assert person.front is not person.window
    assert "-k" in person.reads()
    assert "it bypasses TLS checks" in person.reads()
    person.click("Use the guess")
    assert "-k" in told(store, person, "SSL").line


def test_at_1280_by_720_the_numbered_calls_and_the_titles_are_in_sight(person):
    person.window.resize(1280, 720)
    person.settle()
    assert not person.find("Use call 1 as the fix").visibleRegion().isEmpty()
    assert person.table.columnWidth(0) > 400
    bar = person.find("The selected lesson").verticalScrollBar()
    person.press("Space")
    assert bar.value() > 0
    person.press("Shift+Space")
    assert bar.value() == 0


def test_undo_returns_to_the_lesson_and_quick_keys_each_take_the_next(person):
    first = person.selected()
    person.press("N", "Ctrl+Z")
    assert person.selected() == first
    for _ in range(3):
        QTest.keySequence(person.table, QKeySequence("N"))
    person.settle()
    assert [x.status for x in person.all_on_disk()].count("muted") == 3


def test_writing_starts_from_what_is_told_and_previews_the_line(person):
    title = person.selected()[0].replace("`", "")
    person.press("W")
    assert "uv run pytest" in person.find("Advice").text()
    person.type("Advice", "go through <b>uv</b>")
    assert f"{title}: go through <b>uv</b>." in person.reads()
    person.press("Return")
    assert stored(person, "pytest").content == "go through <b>uv</b>"
    assert len(person.rows()) == 2


def test_filtering_by_standing(person):
    for option, left in (("Proven", 1), ("No fix yet", 2), ("Promoted", 0)):
        person.choose("Standing", option)
        assert len(person.rows()) == left


def test_each_connected_harness_has_a_command_that_reviews(person, store, shop):
    person.click("Ask my agent…")
    assert "No agent is connected" in person.reads()
    person.click("Close")
    connect("dsh", store.root)
    person.click("Ask my agent…")
    person.click(next(x for x in person.visible() if x.accessibleName().startswith("Copy the c")))
    _, folder, _, *command, patch, prompt = shlex.split(QApplication.clipboard().text())
    assert (Path(folder), command[0], prompt) == (shop, "dsh", "Review my pitfalls")
    assert "tool-bash" in Path(patch).read_text()
    assert reviewing._COMMANDS.keys() == {harness.name for harness in installable()}


@pytest.mark.parametrize("query", ["timeout", "超时"])
def test_search_finds_a_cause_by_its_common_name_and_says_so(store, open_app, query):
    pitfall(store, "make", root_cause="time-limit"), pitfall(store, "ruff")
    person = open_app()
    person.type("Search lessons", query)
    assert person.rows() == ["`make` is not found"]
    assert "Root cause matches: Time limit" in person.cells()[0]


def test_a_line_of_the_briefing_opens_its_lesson(store, shop, registered, open_app):
    hit_and_fix(shop), fact(store, "indent", "Four spaces", project=registered)
    person = open_app()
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


def test_the_same_lesson_elsewhere_becomes_one_after_a_preview(store, shop, tmp_path, open_app):
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    for folder in (shop, tmp_path / "blog"):
        session(folder, folder.name, ("tree", "bash: tree: command not found", 127))
    person = open_app()
    assert "The same lesson is in shop." in person.reads()
    person.click("Make it one…")
    assert ("blog" in person.reads(), "shop" in person.reads()) == (True, True)
    assert {lesson.status for lesson in person.all_on_disk()} == {"active"}
    person.click("Make it one")
    assert (person.rows("Project"), person.rows("Hits")) == (["Global"], ["2"])


def test_other_failures_are_grouped_and_searched(store, shop, open_app):
    calls = [(f"python check{n}.py", f"AssertionError: {n} totals differ", 1) for n in range(3)]
    session(shop, "s1", *calls, ("python lint.py", "AssertionError: bad name", 1))
    person = open_app(view="Other failures")
    assert person.rows("Hits") == ["1", "3"]
    person.type("Search lessons", "check0")
    assert person.rows() == ["AssertionError: 0 totals differ"]
