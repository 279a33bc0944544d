from datetime import date, timedelta

from pitfall.memory.lessons.edit import merge
from pitfall.memory.lessons.forget import forget
from pitfall.memory.projects import register
from pitfall.memory.reports.usage import usage
from pitfall.records import times
from pitfall.records.change import PERSON
from pitfall.records.lesson import Fix
from pitfall.store.disk import heartbeat
from tests.support.remembering import fact, happen, pitfall


def test_an_empty_store_has_figures_too(store):
    found = usage(store, days=7)
    assert [day[1:] for day in found.days] == [(0, 0, 0)] * 7
    assert (found.median_briefing, found.effects, found.heard) == (0, [], [])


def test_failures_are_split_into_ordinary_new_and_repeated(store):
    lesson = pitfall(store, project="p1")
    happen(store, lesson, time=times.start_of(date.today() - timedelta(days=1)))
    for one in (lesson, lesson, None, pitfall(store, "yarn", "p2")):
        happen(store, one)
    assert [day[1:] for day in usage(store, days=2).days] == [(1, 1, 0), (4, 1, 2)]
    assert [day[1:] for day in usage(store, "p2", days=2).days] == [(0, 0, 0), (1, 1, 0)]


def test_only_a_hit_after_the_briefing_counts_against_a_lesson(store):
    lesson, start = pitfall(store), times.start_of(date.today())
    happen(store, lesson, "before", start)
    for session, size in (("before", 400), ("after", 800), ("after", 800), ("obeyed", 1200)):
        happen(store, None, session, kind="briefing", size=size, told=(lesson.id,))
    happen(store, lesson, "after")
    happen(store, lesson, "after")
    found = usage(store)
    assert [(x.lesson.id, x.briefed, x.hit_anyway) for x in found.effects] == [(lesson.id, 3, 1)]
    assert [(cost.size, cost.tokens) for cost in found.briefed] == [
        (400, 100),
        (1600, 400),
        (1200, 300),
    ]
    assert found.median_briefing == 1200


def test_storage_is_set_against_its_limits(store, project):
    fact(store, "port", "8000", project=register(store, project).id)
    pitfall(store, category="cmd-not-found")
    heartbeat.beat(store.root, "dsh", "event")
    found = usage(store)
    assert [scope[1:] for scope in found.scopes] == [("global", 0, 10800), ("shop", 8, 10800)]
    assert (found.by_kind, found.in_force) == ({"fact": 1, "pitfall": 1}, 2)
    assert found.by_project == {"global": 1, project.id: 1}
    assert min(found.disk[name] for name in ("lessons", "audit", "history")) > 0
    assert [(x.harness, bool(x.event), x.briefing) for x in found.heard] == [("dsh", True, "")]


def at(minutes):
    """That long into yesterday."""
    midnight = times.parse(times.start_of(date.today() - timedelta(days=1)))
    return times.stamp(midnight + timedelta(minutes=minutes))


def use(store, lesson, session, minutes, kind="fix_worked", fix=""):
    happen(store, lesson, session, at(minutes), kind, fix=fix or lesson.fixes[0].score_key)


def test_cost_is_summed_by_pitfall_project_and_week_within_the_period(store):
    one, other = pitfall(store, project="p1"), pitfall(store, "ruff", "p2")
    happen(store, one, time=times.start_of(date.today() - timedelta(days=40)))
    for lesson, calls, seconds in ((one, 2, 30), (one, 0, 5), (other, 9, 100), (None, 0, 7)):
        happen(store, lesson), happen(store, lesson, kind="cost", times=calls, size=seconds)
    found = usage(store)
    assert found.pitfall_costs == [(other.id, other.title, 10, 100), (one.id, one.title, 4, 35)]
    assert [cost.id for cost in found.project_costs] == ["p2", "p1"]
    assert (found.lost_calls, found.lost_seconds) == found.weeks[-1][-2:] == (14, 135)
    assert (usage(store, "p1").lost_calls, usage(store, "p1", days=60).lost_calls) == (4, 5)


def test_a_merged_pitfall_costs_its_survivor_and_a_forgotten_one_nobody(store):
    kept, twin, gone = (pitfall(store, name) for name in ("pytest", "py.test", "yarn"))
    for lesson in (kept, twin, gone):
        happen(store, lesson)
    merge(store, kept, [twin], PERSON)
    forget(store, [gone], PERSON)
    assert usage(store).pitfall_costs == [(kept.id, kept.title, 2, 0)]


def test_tokens_count_all_that_was_told_and_the_tools_once_a_session(store):
    happen(store, None, "s1", kind="start"), happen(store, None, "s2", kind="start")
    for kind, size in (("briefing", 400), ("hint", 80), ("asked", 200), ("stop", 40)):
        happen(store, kind=kind, size=size)
    found = usage(store, tools_size=2000)
    expected = {"briefings": 100, "hints": 20, "questions": 50, "stops": 10, "tools": 1000}
    assert (found.tokens_by_kind, found.tokens) == (expected, 1180)


def test_a_told_fix_counts_only_if_it_was_used_after_the_briefing_and_before_a_hit(store):
    lesson = pitfall(store)
    for session in ("heeded", "hit first", "failed", "idle", "too early"):
        happen(store, None, session, at(1), "briefing", told=(lesson.id,))
    happen(store, lesson, "hit first", at(2))
    for session in ("heeded", "heeded", "hit first", "failed", "not briefed"):
        use(store, lesson, session, 3)
    use(store, lesson, "failed", 4, "fix_failed"), use(store, lesson, "too early", 0)
    assert usage(store).told_fixes == (1, 1)


def test_the_first_release_s_counts_are_left_out(store):
    old = Fix("f1", "run `uv run pytest`", key="uv", rejudged=True)
    lesson = pitfall(store, fixes=(old,))
    for session in ("s1", "s2", "s3"):
        happen(store, None, session, at(1), "briefing", told=(lesson.id,))
    happen(store, lesson, "first", at(0)), happen(store, lesson, "s2", at(2))
    use(store, lesson, "s1", 3, fix=old.id), use(store, lesson, "s2", 3, fix=old.id)
    use(store, lesson, "s3", 3, "fix_failed", old.id)
    assert usage(store).told_fixes == (0, 0)
    use(store, lesson, "s1", 4)
    assert usage(store).told_fixes == (1, 0)


def test_questions_and_stops_are_counted_and_no_answer_twice(store):
    answered, ignored = pitfall(store), pitfall(store, "ruff")
    for lesson in (answered, ignored):
        happen(store, lesson, kind="asked", size=200)
    for kind in ("answered", "answered", "stop", "false_stop"):
        happen(store, answered, kind=kind)
    happen(store, kind="stop", fix="a-rule")
    found = usage(store)
    assert (found.questions, found.stops, found.tokens) == ((2, 1, 400), (2, 1, 0), 100)
