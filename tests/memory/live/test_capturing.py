import json
import subprocess
import sys
from pathlib import Path

import pytest

from pitfall.memory import projects
from pitfall.memory.capture.past import make_lesson
from pitfall.memory.lessons import conflicts, edit, forget, rulings, save
from pitfall.memory.opening import open_store
from pitfall.records.change import PERSON, Actor
from pitfall.records.errors import NotFound
from pitfall.records.lesson import GLOBAL, Example, Lesson, Score
from pitfall.store.disk import heartbeat, inbox, lock

UNKNOWN = "frob: error: no workspace profile is selected"


@pytest.fixture(autouse=True)
def no_event_is_skipped(store):
    yield
    assert heartbeat.errors(store.root) == []


def test_a_pitfall_and_its_fix_become_one_lesson(session, lessons):
    session().learn_pytest()
    session().learn_pytest()

    (lesson,) = lessons()
    (fix,) = lesson.fixes
    assert (lesson.title, fix.text) == (
        "`pytest` is not on the PATH",
        "use `uv run pytest`, not `pytest`",
    )
    assert (lesson.tally.occurrences, lesson.tally.sessions) == (2, 2)
    assert lesson.tally.scores == {fix.id: Score(worked=2)}


def test_ordinary_work_is_evidence_but_no_lesson(session, lessons, store):
    session().run("pytest", "E   assert 1 == 2\n1 failed", 1)

    (entry,) = store.entries.select(kind="failure")
    assert lessons() == []
    assert store.evidence([entry])[entry.id].command == "pytest"


def test_a_person_can_make_a_lesson_of_ordinary_work(session, store):
    session().run("cat build/report.txt", "cat: build/report.txt: No such file or directory", 1)
    (entry,) = store.entries.select(kind="failure")

    lesson = make_lesson(store, entry.id, PERSON)

    assert (lesson.tally.occurrences, lesson.example.command) == (1, "cat build/report.txt")
    assert make_lesson(store, entry.id, PERSON).id == lesson.id
    with pytest.raises(NotFound):
        make_lesson(store, "absent", PERSON)


def test_an_unknown_failure_becomes_a_lesson_when_it_is_overcome(session, lessons):
    agent = session()
    agent.run("frob build", UNKNOWN, 1)
    assert lessons() == []

    agent.run("FROB_PROFILE=dev frob build")

    (lesson,) = lessons()
    assert (lesson.tally.occurrences, lesson.fixes[0].text) == (
        1,
        "prefix `frob build` with `FROB_PROFILE=dev`",
    )


def test_an_unknown_failure_becomes_a_lesson_when_it_recurs(session, lessons):
    session().run("frob build", UNKNOWN, 1)
    session().run("frob test", UNKNOWN, 1)

    assert [lesson.tally.sessions for lesson in lessons()] == [2]
    assert f"can fail with `{UNKNOWN}`. (hit in 2 sessions)" in session().briefing


def test_a_typo_or_a_module_yet_to_be_written_leaves_no_lesson(session, lessons):
    agent = session()
    agent.lack("gti status")
    agent.run("git status")
    agent.run("pytest", "E   ModuleNotFoundError: No module named 'rates'", 2)
    agent.edit("src/rates.py")
    agent.run("pytest")

    assert lessons() == []


def test_a_failure_that_an_edit_mended_does_not_count_towards_recurrence(session, lessons):
    for _ in range(3):
        agent = session()
        agent.run("./report", "report: error: totals must be sorted", 1)
        agent.edit("src/totals.py")
        agent.run("./report")

    assert lessons() == []


def test_two_messages_that_one_change_overcomes_share_a_line(session):
    for module, setting in (("cart", "PYTHONPATH=src"), ("stock", "export PYTHONPATH='src' &&")):
        agent = session()
        agent.run("python app.py", f"ModuleNotFoundError: No module named '{module}'", 1)
        agent.run(f"{setting} python app.py")

    assert session().pitfalls.count("PYTHONPATH") == 1


def test_the_tail_of_a_known_output_belongs_to_its_lesson(session, lessons):
    last = "fatal: no email was given and auto-detection is disabled"
    session().run("git commit -m a", f"Author identity unknown\n{last}", 128)

    session().run("git commit -m b 2>&1 | tail -1", last)

    assert [lesson.tally.occurrences for lesson in lessons()] == [2]


def test_one_agents_call_is_no_fix_for_anothers_failure(session, lessons):
    agent = session()
    agent.lack("pytest", agent="helper")
    agent.run("uv run pytest")

    assert lessons()[0].fixes == ()


def test_a_call_that_is_delivered_twice_counts_once(session, lessons):
    agent = session()
    told = [agent.lack("pytest", call_id="c1") for _ in range(2)]

    assert (lessons()[0].tally.occurrences, told) == (1, ["", ""])


def test_a_resolved_lesson_that_comes_back_has_reoffended(session, lessons, store):
    session().learn_pytest()
    edit.set_status(store, lessons(), "resolved", PERSON)
    assert "pytest" not in session().pitfalls

    assert "uv run pytest" in session().lack("pytest")

    (lesson,) = lessons()
    assert (lesson.status, lesson.reoffended, lesson.tally.reoffences) == ("active", True, 1)


def test_a_muted_lesson_counts_in_silence(session, lessons, store):
    session().learn_pytest()
    edit.set_status(store, lessons(), "muted", PERSON)
    agent = session()

    assert [agent.lack("pytest"), agent.lack("pytest")] == ["", ""]
    assert [(x.status, x.tally.occurrences) for x in lessons()] == [("muted", 3)]


def test_a_wrong_fix_is_neither_told_nor_learned_again(session, lessons, store):
    session().learn_pytest()
    (lesson,) = lessons()
    edit.mark_fix_wrong(store, lesson, lesson.fixes[0].id, PERSON)

    session().learn_pytest()

    briefing = session().briefing
    assert [fix.state for fix in lessons()[0].fixes] == ["wrong"]
    assert "`pytest` is not on the PATH" in briefing
    assert "uv run" not in briefing


def test_a_fix_that_keeps_failing_is_no_longer_told(session, lessons):
    session().learn_pytest()
    for _ in range(2):
        session().run("uv run pytest", "error: Failed to spawn: `pytest`", 2)

    assert list(lessons()[0].tally.scores.values()) == [Score(worked=1, failed=2)]
    assert "uv run" not in session().briefing


def test_a_risky_fix_is_held_until_a_person_approves_it(session, store):
    for _ in range(2):
        agent = session()
        agent.run("git commit -m x", "error: gpg failed to sign the data", 128)
        agent.run("git commit -m x --no-gpg-sign")
    assert "--no-gpg-sign" not in session().briefing

    with open_store(store.root) as opened:
        (dispute,) = conflicts.disputes(opened)
    rulings.adjudicate(store, dispute, "keep-b", PERSON)

    assert "--no-gpg-sign" in session().briefing


def test_an_ignored_project_leaves_nothing_and_is_told_nothing(session, store, project, lessons):
    projects.set_mode(store, project, "ignored", PERSON)

    agent = session().learn_pytest()

    assert (agent.briefing, lessons(), store.entries.select()) == ("", [], [])
    assert not any(agent.edit(name) for name in "abcd")
    assert not inbox.waiting(store.root)


def test_a_global_lesson_takes_no_fix_that_names_a_project(session, lessons, store):
    missing = "ModuleNotFoundError: No module named 'shop'"
    session().run("python app.py", missing, 1)
    edit.make_global(store, lessons(), PERSON)
    agent = session()

    agent.run("python app.py", missing, 1)
    agent.run("cd api && python app.py")

    assert [(x.project, x.tally.occurrences, x.fixes) for x in lessons()] == [(GLOBAL, 2, ())]


def test_what_was_forgotten_can_be_learned_anew(session, lessons, store):
    session().learn_pytest()
    forget.forget(store, lessons(), PERSON)

    session().lack("pytest")

    assert [(x.tally.occurrences, x.fixes) for x in lessons()] == [(1, ())]


@pytest.mark.parametrize(
    "known",
    [
        {
            "signatures": ("older:form",),
            "example": Example("bash", "rg x", "sh: 1: rg: not found", 127),
        },
        {"symptom": "bash: rg: command not found"},
    ],
    ids=["learned under other rules", "written down with its symptom"],
)
def test_a_lesson_is_found_without_its_signature(session, lessons, store, project, known):
    projects.register(store, project)
    written = Lesson(
        kind="pitfall", title="No ripgrep", content="Use git grep", project=project.id, **known
    )
    save.save(store, written, Actor("model"))

    assert "Use git grep" in session().lack("rg total")
    assert [lesson.tally.occurrences for lesson in lessons()] == [1]


@pytest.mark.parametrize(
    ("settings", "recorded"),
    [
        ({"enabled": False}, 0),
        ({"capture": False}, 0),
        ({"captureTools": ["edit"]}, 0),
        ({"captureTools": ["Bash"]}, 3),
        ({"maxFindingsPerSession": 2}, 2),
    ],
)
def test_settings_limit_what_is_captured(session, configure, store, settings, recorded):
    configure(**settings)
    agent = session()

    for program in ("fd", "rg", "jq"):
        agent.lack(program)

    assert len(store.entries.select(kind="failure")) == recorded


def test_the_memorys_own_tools_are_not_captured(session, store):
    session().send("call", tool="memory_save", arguments={}, output="Error: blank", is_error=True)

    assert store.entries.select(kind="failure") == []


def test_calls_wait_in_order_while_the_store_is_locked(session, lessons, store):
    session().learn_pytest()
    with lock.held(f"{store.root}/lock", 1):
        agent = session()
        hint = agent.lack("pytest")
        agent.lack("rg total")
        agent.run("grep -rn total")

    assert "uv run pytest" in agent.briefing
    assert "uv run pytest" in hint
    assert [(x.tally.occurrences, len(x.fixes)) for x in lessons()] == [(2, 1), (1, 1)]
    assert len(store.entries.select(kind="briefing", session=agent.name)) == 1


def test_damaged_scratch_costs_only_the_open_fix(session, lessons, store):
    agent = session()
    agent.lack("pytest")
    for path in Path(store.root, "cache", "sessions").iterdir():
        path.write_text('[{"open": 1}, 2]')

    agent.learn_pytest()

    assert [(x.tally.occurrences, len(x.fixes)) for x in lessons()] == [(2, 1)]


def test_the_end_of_a_session_leaves_a_summary_and_no_scratch(session, store):
    agent = session()
    agent.lack("pytest")

    agent.send("end")

    assert Path(store.root, "summaries", f"session-{agent.name}.md").exists()
    assert list(Path(store.root, "cache", "sessions").iterdir()) == []


def test_a_plain_success_loads_nothing_heavy(session, store, shop):
    agent = session().learn_pytest()
    call = {"event": "call", "tool": "bash", "arguments": {"command": "git diff"}, "exit_code": 0}
    code = (
        "import sys, json; before = set(sys.modules);"
        " from pitfall.memory.live.dispatch import handle;"
        " handle(sys.argv[1], json.loads(sys.argv[2])); print(*set(sys.modules) - before)"
    )
    command = [sys.executable, "-I", "-c", code, store.root, json.dumps(agent.shared | call)]

    loaded = subprocess.check_output(command, text=True).split()

    assert not {"sqlite3", "yaml", "pitfall.store.store"} & set(loaded)


@pytest.mark.parametrize("tool", ["ipython", "jupyter", "python", "execute_ipython_cell"])
def test_a_notebook_cell_that_fails_with_no_exit_code_is_noticed(session, lessons, tool):
    output = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'torch'"
    code = "import torch\nmodel = torch.load(path)\ntrain(model)"
    session().send("call", tool=tool, arguments={"code": code}, output=output)
    assert [lesson.title for lesson in lessons()] == ["Python cannot import `torch`"]
