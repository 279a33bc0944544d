"""The list of sessions, a session's timeline, and who is stuck."""

import shutil
from pathlib import Path

import pytest

from pitfall.memory.gate import Gate
from pitfall.memory.lessons.answers import save_answer
from pitfall.memory.lessons.forget import forget
from pitfall.memory.reports.sessions import count_sessions, find_session, list_sessions
from pitfall.memory.reports.stuck import needs_person, stuck_sessions
from pitfall.memory.reports.timeline import timeline
from pitfall.records.change import PERSON
from pitfall.records.errors import NotFound, Refused
from tests.memory.repairs.sessions import NO_WOMBAT, NPX_WOMBAT, Agent, repository, sessions
from tests.support.remembering import MODEL

LOOK = ("git status", "clean", 0)
RED = ("pytest", "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s", 1)
GREEN = ("pytest", "1 passed in 0.1s", 0)
NO_PROFILE = ("frob build", "frob: error: no profile is selected", 1)


def events(store, session=None):
    return timeline(store, find_session(store, session))


def stuck(store):
    return stuck_sessions(store, store.entries.select(limit=5))


def test_a_session_runs_while_it_has_no_end_and_its_runs_go_on(store, shop):
    busy = Agent(store, shop, "busy", minutes_ago=120)
    Agent(store, shop, "abandoned", minutes_ago=60)
    busy.behind /= 60
    busy.run(LOOK)
    sessions(store, shop, NO_WOMBAT, LOOK, NPX_WOMBAT, RED, names="a")
    found = list_sessions(store)
    assert [(x.id, x.is_running) for x in found] == [
        ("busy", True),
        ("shop-a", False),
        ("abandoned", False),
    ]
    assert (found[1].harness, found[1].failures, found[1].hits, found[1].lost_calls) == (
        "generic",
        2,
        1,
        2,
    )
    assert [x for at in range(4) for x in list_sessions(store, limit=1, offset=at)] == found
    assert (count_sessions(store), find_session(store).id) == (3, "shop-a")


def test_a_resumed_session_runs_again(store, shop):
    sessions(store, shop, names="a")
    Agent(store, shop, "shop-a").run(RED)
    assert find_session(store).is_running


def test_sessions_are_found_by_project_and_by_the_start_of_an_id(store, shop, tmp_path):
    with pytest.raises(NotFound, match="No session has been recorded"):
        find_session(store)
    sessions(store, shop, names=["a", "ab"])
    sessions(store, repository(tmp_path, "blog"), names="a")
    project = find_session(store, "shop-a").project
    assert [x.id for x in list_sessions(store, project)] == ["shop-ab", "shop-a"]
    assert (find_session(store, "bl").id, count_sessions(store, project)) == ("blog-a", 2)
    with pytest.raises(Refused, match="Several"):
        find_session(store, "shop")
    with pytest.raises(NotFound):
        find_session(store, "%")


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_timeline_has_exactly_what_was_told_and_what_came_of_it(store, shop, has_ended):
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT, names="a")
    agent = Agent(store, shop, "later", pace=1)
    hint, _ = agent.run(NO_WOMBAT, NPX_WOMBAT)
    if has_ended:
        agent.end()
    found = events(store)[1:6]
    assert [(x.kind, x.text) for x in found] == [
        ("briefing", agent.briefing),
        ("failure", f"wombat check\n{NO_WOMBAT[1]}"),
        ("hint", hint),
        ("call", "npx wombat check"),
        ("used", "use `npx wombat`, not `wombat`"),
    ]
    assert len({x.lessons for x in found}) == len(found[0].lessons) == 1
    assert (found[3].evidence, found[3].is_cure) == (found[1].evidence, True)
    assert "used" not in [x.kind for x in events(store, "shop-a")]


def test_a_fix_that_was_heeded_at_once_shows_while_the_session_runs(store, shop):
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT, names="a")
    Agent(store, shop, "later", pace=1).run(NPX_WOMBAT)
    assert [x.kind for x in events(store)] == ["start", "briefing", "used"]


def test_an_open_episode_shows_the_runs_so_far_and_ordinary_work_its_pass(store, shop):
    calls = (RED, ("make lint", "", 0), GREEN, NO_WOMBAT, LOOK, ("npm ci", "", 0))
    Agent(store, shop, "s", 5, pace=1).run(*calls)
    assert [(x.kind, x.command) for x in events(store) if x.command] == [
        ("failure", "pytest"),
        ("call", "pytest"),
        ("failure", "wombat check"),
        ("call", "npm ci"),
    ]


def test_a_stop_is_followed_by_what_ran_next_once(store, shop):
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT)
    for name, sequel, kind in (("heeds", NPX_WOMBAT, "call"), ("insists", NO_WOMBAT, "failure")):
        agent = Agent(store, shop, name, pace=1)
        reason = agent.announce("wombat check")
        agent.run(sequel)
        stop, after = (x for x in events(store, name) if x.command)
        assert (stop.kind, stop.text, stop.command) == ("stop", reason, "wombat check")
        assert (after.kind, after.command) == (kind, sequel[0])


def test_a_question_is_followed_by_its_answer(store, shop):
    _, question = Agent(store, shop, "s").run(NO_PROFILE, ("FROB=dev frob build", "built", 0))
    lesson = store.lessons.get(events(store)[-1].lessons[0])
    save_answer(Gate(store), lesson, "Select a profile first.", MODEL)
    said = [(x.kind, x.text) for x in events(store)[-2:]]
    assert said == [("question", question), ("answer", "Select a profile first.")]


def test_what_was_forgotten_or_has_expired_leaves_no_text_and_no_link(store, shop):
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT)
    forget(store, store.lessons.many(events(store)[1].lessons), PERSON)
    assert [x for x in events(store) if "wombat" in x.text or x.lessons] == []
    shutil.rmtree(Path(store.root, "evidence"))
    assert events(store, "shop-a")[1].text == "(Its text is no longer kept.)"


def test_a_session_is_stuck_from_its_fourth_try_until_a_pass(store, shop):
    agent = Agent(store, shop, "s", 10, pace=10)
    agent.run(RED, GREEN, RED, LOOK, RED, RED)
    assert stuck(store) == []
    agent.run(RED)
    (first,) = stuck(store)
    assert (first.session, first.times, first.command, first.lesson) == ("s", 4, "pytest", "")
    agent.run(("pytest", "FAILED tests/test_b.py::test_b - KeyError: 'x'\n1 failed in 0.1s", 1))
    assert [(x.first, x.times) for x in stuck(store)] == [(first.first, 5)]
    agent.run(GREEN)
    assert stuck(store) == []


@pytest.mark.parametrize(("pace", "is_stuck"), [(10, True), (0, False)])
def test_one_error_from_several_calls_counts_unless_they_came_at_once(store, shop, pace, is_stuck):
    agent = Agent(store, shop, "s", 10, pace)
    agent.run(*((f"wombat check {name}.py", *NO_WOMBAT[1:]) for name in "abcd"))
    assert bool(stuck(store)) == is_stuck
    agent.end()
    assert stuck(store) == []


def test_other_failures_or_other_work_between_mean_that_it_moves_on(store, shop):
    edit = {"tool": "edit", "arguments": {"file_path": "a.py"}, "is_error": True}
    edit["output"] = "String to replace not found in file."
    agent = Agent(store, shop, "s", 10, pace=10)
    agent.run(RED, RED, NO_WOMBAT, RED, RED)
    assert stuck(store) == []
    agent.run(edit, edit, LOOK, edit, edit)
    assert stuck(store) == []
    agent.run(edit, edit)
    assert [x.command for x in stuck(store)] == ["edit"]


def test_only_a_person_can_sign_in(store, shop, project):
    login = ("gh pr list", "To get started with GitHub CLI, please run:  gh auth login", 4)
    sessions(store, shop, login, NO_WOMBAT, names="a")
    lessons = store.lessons.select(kinds=["pitfall"])
    assert {x.rule: needs_person(store, x) for x in lessons} == {
        "not-signed-in": True,
        "command-not-found": False,
    }
