from datetime import date, timedelta
from pathlib import Path

import pytest
from PySide6.QtWidgets import QTextEdit

from pitfall.memory.periods import first_day
from pitfall.records import times
from pitfall.ui.widgets.charts import Ranking
from tests.support.command_line import hit_and_fix
from tests.support.remembering import happen
from tests.ui.person import pitfall

LONG_AGO = date.today() - timedelta(days=20)


@pytest.fixture
def person(store, registered, open_app):
    often = pitfall(store, "pytest", registered)
    happen(store, pitfall(store, "old", registered), "s0", times.start_of(LONG_AGO))
    happen(store, often, "s1"), happen(store, often, "s2")
    happen(store, pitfall(store, "make", registered, root_cause="build-setup"), "s2")
    person = open_app()
    person.tab("summaries")
    return person


def test_sessions_days_and_weeks_can_be_browsed(person, qtmodeltester):
    for period, count in (("Weeks", 2), ("Sessions", 3), ("Days", 2)):
        person.click(period)
        assert len(person.rows()) == count
    assert "`pytest` is not found" in person.reads()
    person.select(person.rows()[1])
    assert "`old` is not found" in person.reads()
    assert "`pytest` is not found" not in person.reads()
    qtmodeltester.check(person.table.model())


def test_the_ranking_shows_values_and_leads_to_its_lessons(person):
    chart = person.find("Root causes", Ranking)
    assert [bar.values for bar in chart.bars] == [(2,), (1,)]
    person.point(chart, "Build set-up")
    assert chart.accessibleDescription() == "Build set-up\nFailures: 1"
    person.point(chart, "Build set-up", click=True)
    assert person.rows() == ["`make` is not found"]
    person.click("This week: Build set-up")
    assert len(person.rows()) == 3


def test_a_chart_works_by_keyboard(person):
    person.find("Root causes", Ranking).setFocus()
    person.press("Down", "Return")
    assert person.rows() == ["`make` is not found"]


def test_a_pitfall_links_to_its_lesson(person):
    person.click("`pytest` is not found")
    assert person.selected() == ["`pytest` is not found"]


def test_regenerate_writes_the_file(person):
    person.click("Days")
    person.click("Regenerate")
    written = Path(person.root, "summaries", f"daily-{date.today()}.md")
    assert "pytest" in written.read_text(encoding="utf-8")


def test_promotion_shows_the_change_before_it_is_made(person, shop):
    agents = shop / "AGENTS.md"
    agents.write_text("# Shop\n")
    person.click("Promote to AGENTS.md")
    (added,) = (line for line in person.reads().split("\n") if line.startswith("+ - "))
    assert agents.read_text() == "# Shop\n"
    person.click("Write to AGENTS.md")
    assert "uv run pytest" in added
    assert added.removeprefix("+ ") in agents.read_text()
    assert "Promote to AGENTS.md" not in person.reads()


def test_a_week_is_filtered_by_project_and_set_against_the_week_before(person, store, registered):
    monday = first_day("week", str(LONG_AGO))
    for project in (registered, registered, "elsewhere"):
        happen(store, None, time=times.start_of(monday - timedelta(days=3)), project=project)
    happen(store, pitfall(store, "yarn", "elsewhere"), "s9")
    person.until(lambda: "`yarn` is not found" in person.reads())
    assert "up to the same day and hour" in person.reads()
    person.choose("Project", "shop")
    assert "`yarn` is not found" not in person.reads()
    assert "Regenerate" not in person.reads()
    person.select(person.rows()[1])
    assert "Failures\n1\nDown from 2\nNew pitfalls\n1\nUp from 0" in person.reads()
    person.click("Sessions")
    assert len(person.rows()) == 3


def test_a_week_leads_with_its_costliest_pitfalls_and_lists_only_its_own_hits(person, store):
    (make,) = (x for x in store.lessons.select() if "make" in x.title)
    happen(store, make, "s2", kind="cost", times=6, size=240)
    for _ in range(9):
        happen(store, make, "s0", times.start_of(LONG_AGO))
    person.until(lambda: "7 calls  ·  4 min" in person.reads())
    texts = [text.toPlainText() for text in person.visible(QTextEdit)]
    assert texts[::2] == ["make is not found", "pytest is not found"]
    assert all(text.startswith("What to do: ") for text in texts[1::2])
    person.click("Show all 2 in Lessons")
    assert person.cells("Cost") == ["7 calls\n4 min", "2 calls"]
    person.press("Alt+Left")
    person.click("Show repair")
    assert person.selected() == ["`pytest` is not found"]
    assert person.table.accessibleName() == "To fix"


def test_a_session_shows_what_it_was_told_and_links_lead_there_and_back(open_app, shop):
    hit_and_fix(shop, "first"), hit_and_fix(shop, "second")
    person = open_app()
    person.click("Open the session")
    assert (person.table.current.id, person.table.current.is_running) == ("second", True)
    page = person.reads()
    for part in ("Briefed", "Past observations", "Hit a pitfall", "Given a hint", "Got past it"):
        assert part in page
    person.click("Show lesson")
    assert "pytest" in person.selected()[0]
    person.click("Back")
    assert person.table.current.id == "second"
    person.click("Back")
    assert person.find("Active").isChecked()
    assert "Back" not in person.reads().split("\n")


def test_a_long_running_session_opens_at_its_end(open_app, store, registered):
    for _ in range(70):
        happen(store, None, "long", project=registered)
    person = open_app()
    (running,) = (x for x in person.application.tray.menu.actions() if "Running" in x.text())
    assert running.text().startswith("Running: shop")
    running.trigger()
    person.settle()
    bar = person.find("The session's timeline").verticalScrollBar()
    assert bar.value() == bar.maximum() > 0
    person.click("Show 10 earlier events")
    assert person.reads().split("\n").count("Failed") == 70
