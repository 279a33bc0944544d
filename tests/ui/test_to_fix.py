from datetime import date, timedelta

import pytest
from PySide6.QtWidgets import QApplication

from pitfall.memory.checkout.shared_folder import FOLDER
from pitfall.memory.settings import configure
from pitfall.records import times
from pitfall.records.change import PERSON
from tests.support.command_line import hit_and_fix, session
from tests.support.remembering import happen
from tests.ui.person import pitfall

INSTRUCTIONS = "# Shop\n\nBefore a commit, run `pytest`.\n"
GLOB = ("grep -rn total --include=*.py .", "(eval):1: no matches found: --include=*.py", 1)


@pytest.fixture
def person(shop, tmp_path, open_app):
    (shop / "AGENTS.md").write_text(INSTRUCTIONS)
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    for name in ("s1", "s2", "s3"):
        hit_and_fix(shop, name)
    session(shop, "s4", GLOB), session(tmp_path / "blog", "s5", GLOB)
    return open_app(view="To fix")


def test_the_window_opens_on_repairs_by_place_and_a_key_copies_the_task(person, qtmodeltester):
    assert person.rows()[:2] == ["In a repository", "`pytest` is not on the PATH"]
    assert person.cells()[3].split("\n")[1] == "2 projects"
    assert person.rows("Cost so far")[1::2] == ["3 calls", "2 calls"]
    person.press("C")
    task = QApplication.clipboard().text()
    assert ("AGENTS.md" in task, "uv run pytest" in task) == (True, True)
    person.click("Show the task")
    assert task in person.reads()
    qtmodeltester.check(person.table.model())
    person.choose("Project", "shop")
    assert len(person.rows()) == 2


def test_an_instruction_is_corrected_after_a_preview_and_can_be_restored(person, shop):
    agents = shop / "AGENTS.md"
    for undo in (lambda: person.press("Ctrl+Z"), lambda: person.click(person.find("Undo"))):
        person.press("E")
        assert "+ Before a commit, run `uv run pytest`." in person.reads()
        assert agents.read_text() == INSTRUCTIONS
        person.click("Correct it")
        assert "`uv run pytest`" in agents.read_text()
        assert "has been corrected" in person.reads()
        undo()
        assert agents.read_text() == INSTRUCTIONS


def test_what_is_marked_as_repaired_is_watched_until_it_comes_back(person, shop):
    person.click("Mark as repaired")
    session(shop, "later", ("ls", "a.py", 0))
    person.until(lambda: "Not hit in the one session since" in person.cells()[-1])
    assert person.rows()[-2] == "Repaired, and watched"
    hit_and_fix(shop, "again")
    person.until(lambda: "Came back" in person.cells()[1])
    person.select(person.rows()[1])
    assert "Came back in 1 of 2 sessions since" in person.reads()


def test_only_the_costliest_show_until_all_are_asked_for(store, registered, open_app):
    for number in range(10):
        lesson = pitfall(store, f"tool{number}", registered)
        happen(store, lesson, "s1"), happen(store, lesson, "s2")
    person = open_app(view="To fix")
    assert len(person.rows()) == 1 + 8
    person.click("Show 2 smaller ones")
    assert len(person.rows()) == 1 + 10


def test_one_click_leads_to_last_weeks_costliest(store, registered, open_app):
    lesson, before = pitfall(store, project=registered), date.today() - timedelta(days=7)
    happen(store, lesson, "s1", times.start_of(before)), happen(store, lesson, "s2")
    person = open_app(view="To fix")
    person.click("Last week's costliest")
    assert person.selected() == ["Last week"]
    assert "What to do: " in person.reads()


def test_with_nothing_to_fix_it_leads_to_the_lessons(store, open_app):
    pitfall(store)
    person = open_app(view="To fix")
    person.click("Show what has been learned")
    assert person.rows() == ["`pytest` is not found"]


def test_what_works_is_one_card_to_correct_promote_and_share(store, shop, open_app):
    for name in ("s1", "s2"):
        session(shop, name, ("cd web && npm run build", "ok", 0), ("uv run pytest", "3 passed", 0))
    person = open_app(view="What works")
    assert "Build with npm run build in web/." in person.reads()
    person.click("Correct: Test with `uv run pytest`.")
    person.type("Text", "Test with `uv run pytest -x`.")
    person.click("Save")
    person.click("Promote to AGENTS.md")
    person.click("Write to AGENTS.md")
    text = (shop / "AGENTS.md").read_text("utf-8")
    assert ("- Build with" in text, "- Test with `uv run pytest -x`." in text) == (True, True)
    person.click("Share with the team")
    person.click("Share")
    assert len(list((shop / FOLDER).iterdir())) == 2


def test_in_chinese_what_was_learned_in_english_is_in_one_language(person, store):
    configure(store, {"language": "zh"}, PERSON)
    person.until(lambda: "待修复" in person.reads() and person.rows())
    for view in ("待修复", "待审阅", "可行做法"):
        person.click(view)
        shown = person.reads() + "".join(person.cells())
        assert [x for x in ("is not on the PATH", "Test with", "use `") if x in shown] == []
