"""Asking the agent about a pitfall whose fix is not proven, and what its answer does."""

import re

import pytest

from pitfall import tools
from pitfall.memory.lessons import conflicts, edit
from pitfall.memory.live import dispatch
from pitfall.memory.opening import open_store
from pitfall.records.change import PERSON

ADVICE = "Before building, select a profile: run `frob use s1`."
UNKNOWN = "{}: error: no workspace profile is selected"


def get_past(agent, program="frob"):
    """Returns what the agent is told after a step that the error does not explain."""
    agent.run(f"{program} build", UNKNOWN.format(program), 1)
    agent.run(f"{program} use {agent.name}")
    return agent.run(f"{program} build")


def asked_about(told):
    return re.findall(r'signature "(\w+)"', told)


@pytest.fixture
def call(store, shop):
    def call(name, **arguments):
        with open_store(store.root) as opened:
            return tools.call(opened, name, arguments, "s1", str(shop))

    return call


@pytest.fixture
def answer(session, call):
    (lesson,) = asked_about(get_past(session()))
    return lambda advice: call("pitfall_remember", signature=lesson, advice=advice)


def test_it_asks_when_the_episode_closes(session, lessons):
    told = get_past(session())
    assert asked_about(told) == [lessons()[0].id]
    assert "`frob build` failed with `frob: error: no workspace profile" in told


def test_a_proven_fix_needs_no_question(session):
    agent = session()
    agent.lack("pytest")
    assert agent.run("uv run pytest") == ""


def test_an_ignored_question_comes_back_with_the_pitfall_three_times_at_most(session):
    told = []
    for _ in range(4):
        told.append(get_past(session()))
        assert session().run("frob build") == ""

    assert [len(asked_about(text)) for text in told] == [1, 1, 1, 0]
    assert "2 sessions" in told[1]


def test_a_session_gets_two_and_the_second_is_for_what_recurs(session):
    for program in ("munge", "grok"):
        get_past(session(), program)
    agent, programs = session(), ["frob", "twiddle", "munge", "grok"]
    assert [len(asked_about(get_past(agent, x))) for x in programs] == [1, 0, 1, 0]


@pytest.mark.parametrize("setting", ["ask", "pitfallTools", "inject"])
def test_a_setting_switches_it_off(setting, session, configure):
    configure(**{setting: False})
    assert get_past(session()) == ""


def test_an_agent_without_the_tool_is_not_asked(session, monkeypatch):
    def handle(root, event):
        return dispatch.answer(dispatch.receive(root, event, has_tools=lambda: False))

    monkeypatch.setattr(dispatch, "handle", handle)
    assert get_past(session()) == ""


def test_a_session_that_was_asked_gets_no_reminder(session):
    asked, other = session(), session()
    get_past(asked)
    told = ["".join(agent.edit(f"{n}.py") for n in range(9)) for agent in (asked, other)]
    assert ["nothing was saved" in text for text in told] == [False, True]


def test_an_answer_is_told_audited_and_counted(answer, session, told, store):
    assert answer(ADVICE)["action"] == "updated"
    agent = session()
    agent.run("frob use s1 && frob build")

    lesson = told()
    assert ADVICE in agent.briefing
    assert (lesson.standing, lesson.tally.scores[lesson.fix.score_key].worked) == ("written", 1)
    assert ("fix", "model") in [(x.op, x.who) for x in store.changes.select()]
    assert len(store.entries.select(kind="answered")) == 1


def test_a_second_answer_corrects_the_first(answer, session, lessons):
    answer("Use the staging profile.")
    answer(ADVICE)
    assert [fix.text for lesson in lessons() for fix in lesson.fixes if fix.reason == "model"] == [
        ADVICE
    ]


def test_a_secret_in_an_answer_is_masked(answer, session):
    answer("First run `export FROB_TOKEN=x9Kq2mZr7Lw4Vb8N`.")
    assert "x9Kq2mZr7Lw4Vb8N" not in session().briefing
    assert "FROB_TOKEN" in session().briefing


@pytest.mark.parametrize(
    "advice",
    [
        "First run `rm -rf ~/.frob`.",
        "Run `frob build | grep ^src`.",
        "Pipe frob through `grep E1`.",
    ],
)
def test_a_risky_answer_waits_for_a_person(advice, answer, session, store):
    assert answer(advice)["action"] == "conflicted"
    assert advice not in session().briefing
    assert len(conflicts.disputes(store)) == 1


def test_a_warning_against_a_risky_command_is_not_held(answer, session):
    answer("Run `frob use s1`; never `rm -rf ~/.frob`.")
    assert "frob use s1" in session().briefing


def test_an_answer_gives_way_to_a_person(answer, session, store, lessons):
    answer(ADVICE)
    edit.edit(store, lessons()[0], PERSON, content="Use the local profile.")
    answer("Use the staging profile.")

    briefing = session().briefing
    assert [word in briefing for word in ("local", "staging", "use s1")] == [True, False, False]


def test_remembering_a_known_pitfall_adds_no_twin(answer, call, lessons):
    call("pitfall_remember", title="Profiles", symptom=UNKNOWN.format("frob"), advice=ADVICE)
    assert [lesson.content for lesson in lessons()] == [ADVICE]


def test_the_queue_comes_in_pages_with_episodes_and_empties(session, call):
    for number in range(7):
        get_past(session(), f"frob{'abcdefg'[number]}")
    first = call("pitfall_list", status="unconfirmed")
    written, dropped, *left = first["lessons"]
    call("pitfall_remember", signature=written["id"], advice=ADVICE)
    call("pitfall_resolve", id=dropped["id"], status="muted")
    second = call("pitfall_list", status="unconfirmed", offset=len(left))

    assert [(page["matching"], len(page["lessons"])) for page in (first, second)] == [
        (7, 5),
        (5, 2),
    ]
    assert [step.get("failed", False) for step in written["episode"]] == [True, False, False]
    assert "pitfall_remember" in first["next"]
