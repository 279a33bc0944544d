from datetime import date
from pathlib import Path

import pytest

from pitfall.harnesses.connecting import connect
from pitfall.store.disk import heartbeat
from pitfall.ui import labels
from pitfall.ui.widgets.charts import Columns, Ranking
from tests.support.remembering import happen, note
from tests.ui.person import pitfall


@pytest.fixture
def person(store, registered, open_app):
    stubborn, heeded = pitfall(store, "pytest", registered), pitfall(store, "ruff", registered)
    note(store, "Prices are in cents", category="money")
    happen(store, stubborn, "s0")
    for session in ("s1", "s2"):
        told = (stubborn.id, heeded.id)
        happen(store, None, session, kind="briefing", project=registered, size=800, told=told)
    happen(store, stubborn, "s2")
    connect("dsh", store.root)
    person = open_app()
    person.tab("usage")
    return person


def test_questions_and_stops_show_as_they_come(person, store):
    lesson = pitfall(store, "make")
    for kind in ("asked", "asked", "answered", "stop", "stop", "false_stop"):
        happen(store, lesson, kind=kind, size=200 * (kind == "asked"))
    person.until(lambda: "1 falsely" in person.reads())
    page = person.reads()
    assert "Questions answered\n1\nOf 2 put to the agent" in page
    assert "Calls stopped by the guard\n2\n" in page
    assert "Estimated: briefings 400, questions 100" in page


def test_a_briefing_that_nothing_followed_earns_no_credit(person):
    page = person.reads()
    assert "%" not in page
    assert "Told fixes used and passed\n0\n" in page
    assert "Calls lost\n2\n" in page
    assert (
        person.find("`pytest` is not found")
        .accessibleDescription()
        .endswith("1 of 2 briefed sessions")
    )
    person.click("`pytest` is not found")
    assert person.selected() == ["`pytest` is not found"]


def test_a_projects_cost_leads_to_its_lessons(person):
    person.click("shop")
    assert (person.rows(), person.rows("Cost")) == (["`pytest` is not found"], ["2 calls"])


def test_a_day_shows_its_values_and_leads_to_its_lessons(person):
    person.click("7 days")
    chart, today = person.find("Failures by day", Columns), labels.day(date.today())
    assert len(chart.bars) == 7
    person.point(chart, today)
    assert "Repeats: 1\nNew pitfalls: 1" in chart.accessibleDescription()
    person.point(chart, today, click=True)
    assert person.rows() == ["`pytest` is not found"]


@pytest.mark.parametrize(
    ("chart", "bar"), [("Lessons by category", "money"), ("Lessons by project", "Global")]
)
def test_the_distribution_leads_to_its_lessons(person, chart, bar):
    person.point(person.find(chart, Ranking), bar, click=True)
    assert person.rows() == ["Prices are in cents"]


def test_a_limit_is_edited_in_place_and_an_update_leaves_the_typing_alone(person, store):
    person.type("Bytes for global facts", "2048")
    note(store, "Another")
    person.until(lambda: "4 of 10,000" in person.reads())
    person.press("Return")
    assert "userMaxBytes: 2048" in Path(person.root, "config.yaml").read_text()
    assert "0 of 2,048" in person.reads()


def test_a_connected_harness_waits_for_its_first_event(person):
    assert "Waiting for a first event" in person.reads()
    heartbeat.beat(person.root, "dsh", "event")
    person.until(lambda: "Last heard just now" in person.reads())


def test_a_lesson_s_timeline_has_its_questions_and_stops(store, open_app):
    lesson = pitfall(store)
    for kind in ("asked", "answered", "stop", "false_stop"):
        happen(store, lesson, kind=kind)
    person = open_app()
    person.window.context.lesson_wanted.emit(lesson.id)
    person.settle()
    words = {"Agent was asked", "Agent answered", "Call stopped", "Stopped call then passed"}
    assert words <= set(person.reads().split("\n"))
