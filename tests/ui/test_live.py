"""The open window while other processes write."""

import shutil
import sqlite3
import threading
from datetime import date, timedelta
from pathlib import Path

from pitfall.memory.lessons import edit
from pitfall.memory.settings import configure
from pitfall.records import times
from pitfall.records.change import PERSON
from pitfall.records.lesson import Fix
from pitfall.ui import alerts
from tests.support.command_line import session
from tests.support.remembering import edit_by_hand, fact, file_of, happen, note
from tests.ui.person import hook, pitfall

FAILS = ("pytest", "bash: pytest: command not found", 127)
RECOVERS = ("uv run pytest", "3 passed", 0)


def after_a_later_alert(person, store):
    """What was raised before a conflict made now, which shows that nothing else is on its way."""
    fact(store, "sentinel", "one")
    conflict = fact(store, "sentinel", "two").conflict
    person.until(lambda: any(alert.conflict == conflict.id for alert in person.alerts))
    assert not person.alerts[-1].lessons
    return person.alerts[:-1]


def test_the_real_hook_s_failure_appears_and_its_repeat_is_notified(open_app, store, shop):
    person = open_app()
    hook(store.root, shop, "first", FAILS, RECOVERS)
    person.until(lambda: person.rows() and "uv run" in person.reads())
    title = person.rows()[0]
    assert "pytest" in title
    assert after_a_later_alert(person, store) == []

    person.tab("audit")
    hook(store.root, shop, "second", FAILS)
    person.until(lambda: len(person.alerts) == 2)
    assert person.alerts[1].title == "shop · A pitfall repeated (2 times)"
    assert person.alerts[1].text.startswith(f"{title}\nFix: ")
    assert "uv run" in person.alerts[1].text
    person.application.tray.messageClicked.emit()
    person.settle()
    assert person.selected() == [title]
    assert "Got past it" not in person.reads()  # that was in the first session
    person.click("Open the session")
    assert person.table.current.id == "second"


def test_a_resolved_pitfall_that_comes_back_is_notified(open_app, store, shop):
    hook(store.root, shop, "first", FAILS)
    person = open_app()
    person.press("R")
    hook(store.root, shop, "second", FAILS)
    person.until(lambda: person.alerts)
    assert person.alerts[0].title == "shop · A resolved pitfall came back"
    assert person.alerts[0].text.endswith("No fix is known yet.")
    assert "Re-offended" in person.reads()


def test_old_events_are_not_notified_at_launch(open_app, store):
    lesson = pitfall(store)
    happen(store, lesson), happen(store, lesson)
    fact(store, "indent", "tabs"), fact(store, "indent", "spaces")
    assert after_a_later_alert(open_app(), store) == []


def test_a_lesson_is_notified_once_a_day_even_across_restarts(open_app, store):
    lesson = pitfall(store)
    happen(store, lesson)
    person = open_app()
    happen(store, lesson)
    person.until(lambda: person.alerts)
    person = open_app()
    happen(store, lesson, "s2")
    assert after_a_later_alert(person, store) == []


def test_a_stuck_agent_is_notified_once_and_can_be_followed(open_app, store, shop):
    person = open_app()
    failing = ("python check.py", "AssertionError: totals differ", 1)
    session(shop, "loop", *[failing] * 4)
    person.until(lambda: person.alerts)
    session(shop, "loop", failing)
    (alert,) = after_a_later_alert(person, store)
    assert alert.title == "shop · An agent is stuck: the same failure 4 times"
    assert alert.text == "python check.py\nAssertionError: totals differ"

    person.application.open_alert(alert)
    person.until(lambda: person.reads().count("totals differ") == 5)
    assert "Stuck" in person.reads().split("\n")
    hook(store.root, shop, "loop", ("python check.py", "ok", 0))
    person.until(lambda: person.reads().split("\n").count("python check.py") == 6)
    assert {"Stuck", "Running", "Passed"} & {*person.reads().split("\n")} == {"Running", "Passed"}


def test_a_failure_that_needs_a_person_is_notified_at_its_first_hit(open_app, store, shop):
    configure(store, {"notifyOfRepeats": "daily"}, PERSON)
    person = open_app()
    session(shop, "s1", ("git push", "git@host: Permission denied (publickey).", 128))
    person.until(lambda: person.alerts)
    assert person.alerts[0].title == "shop · An agent needs you"
    person.application.open_alert(person.alerts[0])
    person.until(lambda: "git push" in person.reads() and person.window.bar.value == "summaries")


def test_a_silenced_lesson_or_project_is_still_told_but_not_notified(open_app, store, registered):
    quiet, elsewhere = pitfall(store), pitfall(store, "ruff", registered)
    person = open_app()
    person.select(quiet.title)
    person.press("Q", "Ctrl+,")
    person.click("Projects")
    person.find("Notify me of shop").click()
    person.click("Save")
    for lesson in (quiet, elsewhere) * 2:
        happen(store, lesson)
    assert after_a_later_alert(person, store) == []
    assert person.on_disk(quiet).status == "active"
    person.select(quiet.title)
    person.click("Notify me again")
    happen(store, quiet)
    person.until(lambda: person.alerts[-1].lesson == quiet.id)


def test_repeats_can_be_gathered_into_one_a_day(open_app, store):
    configure(store, {"notifyOfRepeats": "daily"}, PERSON)
    lessons, yesterday = [pitfall(store, x) for x in "ab"], date.today() - timedelta(days=1)
    for lesson in (*lessons, *lessons, lessons[1]):
        happen(store, lesson, time=times.start_of(yesterday))
    person = open_app()
    happen(store, lessons[0])
    (alert,) = after_a_later_alert(person, store)
    assert alert[:2] == ("2 pitfalls repeated", "3× `b` is not found\n2× `a` is not found")
    person.application.open_alert(alert)
    person.until(lambda: person.rows("Hits") == ["3", "2"])
    assert open_app().alerts == []


def test_a_held_fix_is_not_named(open_app, store, registered):
    held = Fix("f1", "add `-k`", key="k", state="held", risk="bypasses TLS checks")
    lesson = pitfall(store, "curl", registered, fixes=(held,), created="2020-01-01T00:00:00.000Z")
    person = open_app()
    happen(store, lesson), happen(store, lesson)
    person.until(lambda: person.alerts)
    assert person.alerts[0].text == "`curl` is not found\nNo fix is known yet."


def test_a_burst_gives_one_notification_that_leads_to_its_lessons(open_app, store, monkeypatch):
    monkeypatch.setattr(alerts, "_CALM_MS", 1500)
    lessons = [pitfall(store, name) for name in ("a", "b", "c", "quiet")]
    person = open_app()
    for lesson in lessons[:3] * 2:
        happen(store, lesson)
    person.until(lambda: person.alerts)
    assert [alert.title for alert in person.alerts] == ["3 pitfalls repeated"]
    person.application.tray.messageClicked.emit()
    person.settle()
    assert len(person.rows()) == 3


def test_muted_lessons_and_quiet_give_no_notification(open_app, store):
    muted, other = pitfall(store, status="muted"), pitfall(store, "ruff")
    configure(store, {"quiet": True}, PERSON)
    person = open_app()
    happen(store, other), happen(store, other)
    person.until(lambda: person.rows("Hits") == ["2"] and person.application.context.is_idle)
    person.until(lambda: not person.application.alerts._waiting)
    configure(store, {"quiet": False}, PERSON)
    happen(store, muted), happen(store, muted)
    assert after_a_later_alert(person, store) == []


def test_an_update_keeps_selection_scroll_position_and_typed_text(open_app, store):
    for number in range(30):
        note(store, f"Note number {number}")
    person = open_app()
    person.type("Search lessons", "note")
    person.table.verticalScrollBar().setValue(400)
    person.select("Note number 18", "Note number 16")
    person.find("Search lessons").setFocus()
    top = person.rows()[person.table.rowAt(0)]

    note(store, "Note that is new")
    person.until(lambda: len(person.rows()) == 31)
    assert person.selected() == ["Note number 18", "Note number 16"]
    assert person.rows()[person.table.rowAt(0)] == top
    assert person.find("Search lessons").text() == "note"
    assert person.find("Search lessons").hasFocus()


def test_an_update_keeps_the_page_s_scroll_position_and_open_output(open_app, store):
    lesson = pitfall(store)
    for _ in range(10):
        happen(store, lesson)
    person = open_app()
    person.click("Output")
    shown = person.reads().count(lesson.symptom)
    bar = person.find("The selected lesson").verticalScrollBar()
    bar.setValue(200)
    edit.edit(store, store.lessons.get(lesson.id), PERSON, category="tooling")
    person.until(lambda: "tooling" in person.reads())
    assert bar.value() == 200
    assert person.reads().count(lesson.symptom) == shown


def test_hand_edits_show_and_are_audited(open_app, store):
    lesson = note(store, "Use tabs")
    person = open_app()
    edit_by_hand(store, lesson, "tabs", "spaces")
    person.until(lambda: person.rows() == ["Use spaces"])
    assert store.changes.select(limit=1)[0].who == "file"
    file_of(store, lesson).unlink()
    person.until(lambda: person.rows() == [])


def test_it_carries_on_after_the_store_is_replaced(open_app, store, tmp_path):
    note(store, "From the backup")
    shutil.copytree(store.root, tmp_path / "backup")
    note(store, "Lost")
    person = open_app()
    shutil.move(store.root, tmp_path / "old")
    shutil.copytree(tmp_path / "backup", store.root, dirs_exist_ok=True)
    person.until(lambda: person.rows() == ["From the backup"])
    Path(store.root, "lessons", "global", "mine.md").write_text("Written afterwards")
    person.until(lambda: len(person.rows()) == 2)


def test_the_gui_thread_never_opens_the_index(open_app, store, monkeypatch):
    happen(store, pitfall(store))
    threads, connect = set(), sqlite3.connect

    def noting(*arguments, **options):
        threads.add(threading.current_thread())
        return connect(*arguments, **options)

    monkeypatch.setattr(sqlite3, "connect", noting)
    person = open_app()
    person.press("R", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5")
    assert threads
    assert threading.main_thread() not in threads
