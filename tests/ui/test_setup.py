import gc
import shutil
import threading
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QLineEdit, QProgressBar
from shiboken6 import isValid

from pitfall import launchers
from pitfall.harnesses.connecting import survey
from pitfall.ui.setup.tasks import Progress
from tests.support.past_session import write_past_session

OLDER = Path(__file__).parents[1] / "fixtures" / "older-plugins"


def connected():
    return [standing.name for standing in survey() if standing.connected]


def test_an_empty_app_explains_itself_on_every_tab(open_app):
    person = open_app()
    assert "Hit each pitfall only once" in person.reads()
    said = {"summaries": "No summaries yet", "conflicts": "No conflicts"}
    said |= {"usage": "No session has been briefed yet", "audit": "No changes yet"}
    for tab, text in said.items():
        person.tab(tab)
        assert text in person.reads()


def test_a_harness_that_is_found_can_be_connected_and_disconnected(home, open_app):
    (home / ".claude").mkdir()
    person = open_app()
    person.click("Connect Claude Code")
    assert connected() == ["claude-code"]
    assert "Claude Code is connected" in person.reads()
    person.click("Disconnect Claude Code")
    assert connected() == []


def test_the_first_run_offers_a_menu_entry_and_starting_at_login(open_app):
    person = open_app()
    person.click("Add to menu")
    person.click("Start at login")
    assert (launchers.lacks_launcher(), launchers.autostart_is_on()) == (False, True)
    assert "Keep it at hand" not in person.reads()


def test_connecting_to_a_store_that_is_not_the_usual_one_is_pointed_out(open_app, tmp_path):
    assert "not your usual store" in open_app(str(tmp_path / "other")).reads()


def test_learning_from_past_sessions_and_undoing_it(home, shop, open_app):
    write_past_session(home, shop, "old")
    person = open_app()
    assert "1 session log to read" in person.reads()
    person.click("Learn")
    assert "Done." in person.reads()
    assert any("uv run" in fix.text for lesson in person.all_on_disk() for fix in lesson.fixes)
    person.click("Undo")
    assert [x for x in person.all_on_disk() if x.kind == "pitfall"] == []


def test_long_work_shows_progress_and_can_be_cancelled(home, shop, open_app, monkeypatch):
    for number in range(3):
        write_past_session(home, shop, f"old-{number}")
    report, is_held = Progress.report, threading.Event()

    def report_and_hold(progress, done, total):
        report(progress, done, total)
        is_held.set()
        progress.cancelled.wait(30)

    monkeypatch.setattr(Progress, "report", report_and_hold)
    person = open_app()
    person.settle = lambda: None
    person.click("Learn")
    person.until(lambda: is_held.is_set() and person.visible(QProgressBar)[0].maximum() > 0)
    del person.settle
    person.click("Cancel")
    assert "Stopped." in person.reads()
    person.click("Close")
    person.click("Connect and import")
    assert "to read" in person.reads()


def test_an_older_plugin_s_store_is_found_and_imported(home, open_app):
    shutil.copytree(OLDER / "dsh-pitfall-memory", home / ".dsh")
    person = open_app()
    person.click("Import")
    assert "Done." in person.reads()
    person.click("Close")
    assert 0 < len(person.rows()) <= len(person.all_on_disk())


def test_importing_a_folder_that_holds_nothing_says_what_to_choose(open_app, tmp_path):
    person = open_app()
    person.click("Folder…")
    assert isinstance(person.front, QFileDialog)
    person.front.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path))
    person.front.accept()
    person.settle()
    assert "holds no store" in person.reads()


def test_the_demo_opens_on_a_scratch_store_with_something_in_every_tab(open_app):
    person = open_app()
    person.click("Run the demo")
    (demo,) = person.application.context.demos
    for name in ("lessons", "summaries", "conflicts", "audit"):
        tab = demo.show_tab(name)
        person.until(lambda tab=tab: tab.main_widget.rows)
    assert person.all_on_disk() == []
    scratch = Path(demo.context.root)
    demo.close()
    assert not scratch.exists()


def test_no_qt_object_is_left_for_the_collector_which_may_run_on_a_worker_s_thread(open_app):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        person = open_app()
        person.click("Run the demo")
        person.application.context.demos[0].close()
        person.settle()
        person.press("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+N", "Esc", "Ctrl+,", "Esc")
        person = open_app()
        gc.collect()
        alive = [type(x) for x in gc.garbage if isinstance(x, QObject) and isValid(x)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert alive == []


def test_doctor_names_the_broken_link_and_its_remedy(open_app):
    person = open_app()
    person.click("Doctor")
    assert "No harness is connected" in person.reads()
    assert "pitfall connect" in person.reads()
    person.click("Connect…")
    assert "Connect your agent" in person.reads()
