import os
import shutil
import time
from datetime import date, timedelta
from pathlib import Path

import pytest

from pitfall.memory.lessons.edit import merge
from pitfall.memory.opening import open_store
from pitfall.memory.reports.summaries import available, summarise, week_before
from pitfall.memory.reports.summary_files import catch_up, write, write_session
from pitfall.memory.reports.summary_text import markdown
from pitfall.memory.settings import configure
from pitfall.records import times
from pitfall.records.change import PERSON
from pitfall.records.errors import NotFound, Refused
from tests.support.remembering import happen, pitfall


@pytest.fixture
def zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change a process's time zone")

    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield move_to
    monkeypatch.undo()
    time.tzset()


def days_ago(days):
    return date.today() - timedelta(days=days)


def written(store):
    folder = Path(store.root, "summaries")
    return {path.stem for path in folder.glob("*.md")}


def test_a_session_counts_what_was_captured_new_and_reoffended(store):
    old, new = pitfall(store, "pytest"), pitfall(store, "yarn", root_cause="missing-dependency")
    happen(store, old, "earlier", "2026-03-01T10:00:00.000Z")
    for lesson in (old, new, new, None):
        happen(store, lesson, "later")
    happen(store, old, "later", kind="reoffence")
    summary = summarise(store, "session")
    assert (summary.key, summary.failures) == ("later", 4)
    assert (summary.new, summary.repeats, summary.reoffended) == (1, 2, 1)
    assert summary.root_causes == [("missing-dependency", 2), ("runtime-resolution", 1)]


@pytest.mark.parametrize(
    ("name", "day", "week"),
    [("CST-8", "2025-12-29", "2026-W01"), ("PST8", "2025-12-28", "2025-W52")],
)
def test_days_are_local_and_weeks_are_iso(store, zone, name, day, week):
    zone(name)
    happen(store, pitfall(store), time="2025-12-28T20:00:00.000Z")
    assert [[h.key for h in available(store, p)] for p in ("day", "week")] == [[day], [week]]
    assert summarise(store, "day", day).failures == summarise(store, "week", week).failures == 1


def test_a_week_runs_across_new_year(store, zone):
    zone("UTC0")
    lesson = pitfall(store)
    for day in ("2020-12-27", "2020-12-28", "2021-01-03", "2021-01-04"):
        happen(store, lesson, day, f"{day}T12:00:00.000Z")
    summary = summarise(store, "week", "2021-01-01")
    assert (summary.key, [count for _, count in summary.days]) == (
        "2020-W53",
        [1, 0, 0, 0, 0, 0, 1],
    )
    text = Path(write(store, "week", "2020-W53")).read_text("utf-8")
    assert f"`pitfall promote {lesson.id}`" in text


def test_the_day_on_which_clocks_go_back_has_25_hours(store, zone):
    zone("EST5EDT,M3.2.0,M11.1.0")
    for moment in ("2025-11-02T04:10:00.000Z", "2025-11-03T04:50:00.000Z"):
        happen(store, time=moment)
    assert summarise(store, "day", "2025-11-02").days == [("2025-11-02", 2)]


def test_catching_up_covers_idle_days_and_sessions_that_never_ended(store):
    lesson = pitfall(store)
    catch_up(store)
    for days in (30, 10):
        happen(store, lesson, f"s{days}", times.start_of(days_ago(days)))
    catch_up(store, budget=60)
    weeks = {f"weekly-{days_ago(days):%G-W%V}" for days in (30, 10)}
    daily = {f"daily-{days_ago(days)}" for days in (30, 10)}
    assert written(store) == {"session-s30", "session-s10"} | weeks | daily


def test_a_week_is_written_once_it_has_rolled_over(store):
    last_week = days_ago(7)
    happen(store, pitfall(store), time=times.start_of(last_week))
    catch_up(store)
    marker = Path(store.root, "cache", "summarised")
    marker.write_text(marker.read_text().replace(str(date.today()), str(last_week)))
    shutil.rmtree(Path(store.root, "summaries"))
    catch_up(store)
    assert written(store) == {f"weekly-{last_week:%G-W%V}"}


def test_later_briefings_of_the_day_write_nothing(store):
    catch_up(store)
    happen(store, pitfall(store))
    catch_up(store)
    assert written(store) == set()
    write_session(store, "s1")
    assert written(store) == {"session-s1", f"daily-{date.today()}"}


def test_the_setting_switches_the_files_off(store):
    configure(store, {"summaries": False}, PERSON)
    happen(store, pitfall(store))
    catch_up(store)
    write_session(store, "s1")
    assert written(store) == set()


def test_merged_lessons_are_one_line(store):
    kept, other = pitfall(store, "pytest"), pitfall(store, "py.test")
    happen(store, other)
    happen(store, kept)
    merge(store, kept, [other], PERSON)
    assert [(x.lesson.id, x.times) for x in summarise(store, "day").lines] == [(kept.id, 2)]


def test_a_week_ranks_by_what_was_lost_in_it_and_a_day_by_hits(store):
    often, dear = pitfall(store, "pytest", "p1"), pitfall(store, "yarn", "p2")
    for lesson in (often, often, often, dear):
        happen(store, lesson)
    happen(store, dear, kind="cost", times=6, size=240)
    happen(store, None, kind="cost", times=0, size=9)  # of ordinary work
    happen(store, often, time=times.start_of(days_ago(7)))
    happen(store, often, time=times.start_of(days_ago(7)), kind="cost", times=50, size=5)
    week, day = summarise(store, "week"), summarise(store, "day")
    costs = [(x.lesson.id, x.lost_calls, x.lost_seconds) for x in week.lines]
    assert costs == [(dear.id, 7, 240), (often.id, 3, 0)]
    assert [x.lesson.id for x in day.lines] == [often.id, dear.id]
    assert week.project_costs == [("p2", "p2", 7, 240), ("p1", "p1", 3, 0)]
    assert week_before(store, week)[-2:] == (51, 5)
    text = markdown(week)
    assert "Lost to pitfalls: 10 calls, 4 min." in text
    assert "- p2: 7 calls, 4 min\n" in text


def test_only_the_first_lines_are_told_and_all_are_counted(store):
    for number in range(32):
        happen(store, pitfall(store, f"tool{number}"))
    summary = summarise(store, "day")
    assert [line.told is not None for line in summary.lines] == [True] * 30 + [False] * 2
    assert summary.root_causes == [("runtime-resolution", 32)]
    assert "- and 12 more" in markdown(summary)


def test_a_sessions_name_cannot_lead_out_of_the_folder(store):
    assert os.path.dirname(write(store, "session", "../../x")) == os.path.join(
        store.root, "summaries"
    )


def test_bad_requests_say_what_to_do(store):
    with pytest.raises(Refused, match="like 2026-W05"):
        summarise(store, "week", "2025-W53")
    with pytest.raises(NotFound, match="No session"):
        summarise(store, "session")


def test_old_copies_go_when_the_store_is_opened(store):
    happen(store, pitfall(store))
    old, new = (Path(write(store, period)) for period in ("session", "day"))
    own = old.with_name("my-notes.md")
    own.write_text("mine")
    for path in (old, own):
        os.utime(path, (path.stat().st_mtime - 91 * 24 * 3600,) * 2)
    open_store(store.root).close()
    assert set(old.parent.iterdir()) == {new, own}
