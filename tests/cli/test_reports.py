from datetime import date, datetime, timedelta

from pitfall.memory.periods import week_of
from pitfall.records import times
from tests.support.command_line import hit_and_fix, session
from tests.support.remembering import happen


def test_a_past_period_can_be_asked_for(pitfall, shop):
    today = date.today()
    assert pitfall.json("summary", "day", "yesterday")["key"] == str(today - timedelta(days=1))
    assert pitfall.json("summary", "--ago", 3)["key"] == str(today - timedelta(days=3))
    assert pitfall.json("summary", "week", "last")["key"] == week_of(today - timedelta(days=7))
    assert pitfall.json("summary", "week", "--ago", 2)["key"] == week_of(today - timedelta(days=14))
    hit_and_fix(shop, "s1"), hit_and_fix(shop, "s2")
    assert pitfall.json("summary", "session", "--ago", 1)["key"] == "s1"
    assert pitfall.run("summary", "session", "--ago", 2).is_refusal(1, "too far back")
    assert pitfall.run("summary", "week", "last", "--ago", 2).is_refusal(2, "not both")


def test_a_running_week_is_set_against_as_much_of_the_week_before(pitfall, store):
    monday = date.today() - timedelta(days=date.today().weekday())
    last_moment = datetime.combine(monday, datetime.min.time()) - timedelta(milliseconds=1)
    happen(store, time=times.start_of(monday - timedelta(days=7)))
    happen(store, time=times.stamp(last_moment))
    happen(store, time=times.stamp(last_moment - timedelta(days=7)))
    before = pitfall.json("summary", "week")["week_before"]
    assert (before["failures"], before["partial"]) == (1, True)
    assert "By this time the week before, 1 failure:" in pitfall("summary", "week")
    assert "The week before, 1 failure:" in pitfall("summary", "week", "last")
    assert pitfall.json("summary")["week_before"] is None


def test_usage_counts_what_the_live_hook_saw(pitfall, shop):
    hit_and_fix(shop, "learned"), hit_and_fix(shop, "hit again")
    session(shop, "heeded", ("uv run pytest", "3 passed", 0))
    session(shop, "never came near", ("ls", "README.md", 0))
    used = pitfall.json("usage")
    assert used["told_fixes"] == {"passed": 1, "failed": 0}
    assert [used["weeks"][-1][name] for name in ("sessions", "repeats", "lost_calls")] == [4, 1, 2]
    assert used["tokens"] == sum(used["tokens_by_kind"].values())
    assert used["tokens_by_kind"]["briefings"] > 0 < used["tokens_by_kind"]["tools"]
    assert "1 used before any hit and passed" in pitfall("usage")
