"""The guard: what arms it, what it stops, and what it lets through."""

import os
import time
from pathlib import Path

import pytest

from pitfall import tools
from pitfall.memory.exchange.agents_md import promote
from pitfall.memory.guard import rules
from pitfall.memory.lessons import edit
from pitfall.memory.projects import register
from pitfall.memory.team.sharing import share
from pitfall.records.change import HOOK, PERSON
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL

TOO_LARGE = "File content (41000 tokens) exceeds maximum allowed tokens (25000)."


def before(agent, command, **fields):
    return agent.send("before", tool="bash", arguments={"command": command}, **fields)


@pytest.fixture
def armed(session):
    session().learn_pytest()
    session().lack("pytest tests/b.py")


@pytest.fixture
def forbid(store, project):
    def forbid(command, scope=None):
        scope = scope or register(store, project, PERSON).id
        return rules.add_rule(store, scope, command, "Use pnpm.", PERSON)

    return forbid


def test_what_has_failed_in_one_session_stops_nothing(session):
    session().learn_pytest()
    assert before(session(), "pytest tests/a.py") == ""


def test_what_has_failed_in_two_sessions_stops_one_call_with_its_line(session, armed):
    agent = session()
    reason = before(agent, "pytest -x tests/c.py")

    assert reason.startswith("Pitfall Memory: nothing ran.")
    assert "use `uv run pytest`, not `pytest`." in reason
    assert "tests/c.py" not in reason
    assert before(agent, "pytest -x tests/c.py") == ""
    assert before(session(), "pytest") != ""


def test_a_job_that_names_its_own_place_is_not_stopped(session, shop):
    (shop / "web").mkdir()
    said = "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory"
    for _ in range(2):
        agent = session()
        agent.run("npm install", said, 254)
        agent.run("cd web && npm install")
    for command in ("npm install -g typescript", "npm install ./web"):
        assert before(session(), command) == ""
    assert "run `npm install` in `web/`" in before(session(), "npm install")


def test_a_call_whose_start_was_not_announced_is_not_slow(session, store):
    agent = session()
    for path in Path(store.root, "cache", "sessions").iterdir():
        os.utime(path, (time.time() - 11,) * 2)
    agent.learn_pytest()
    assert before(session(), "pytest") == ""


def test_a_call_that_uses_the_fix_is_not_stopped(session):
    for _ in range(2):
        agent = session()
        agent.run("python report.py", "ModuleNotFoundError: No module named 'shop'", 1)
        agent.run("PYTHONPATH=src python report.py")
    commands = ("python report.py", "PYTHONPATH=src python report.py")
    assert [bool(before(session(), command)) for command in commands] == [True, False]


def test_a_hit_arms_it_for_the_rest_of_that_session(session):
    session().learn_pytest()
    agent = session()
    agent.lack("pytest")
    assert before(agent, "pytest -x") != ""


def test_a_fact_arms_it_for_that_form_alone(session):
    for _ in range(2):
        session().run("frob build", "frob: error: no workspace profile is selected", 1)
    commands = ("frob build", "frob build --profile dev", "frob test")
    assert [bool(before(session(), command)) for command in commands] == [True, False, False]


def test_a_slow_failure_arms_it_at_once(session, store):
    agent = session()
    before(agent, "pytest tests/a.py")
    (started,) = Path(store.root, "cache", "sessions").glob("*.started")
    os.utime(started, (time.time() - 11,) * 2)
    agent.learn_pytest()

    assert "uv run pytest" in before(session(), "pytest tests/b.py")


@pytest.mark.parametrize(
    "command",
    [
        "cd tests && pytest",
        "CI=1 pytest -q",
        "(cd . && pytest)",
        "n=$(pytest --co)",
        "ls; pytest | tail",
        "timeout 60 pytest",
        "nohup pytest -x > log 2>&1 &",
    ],
)
def test_it_sees_through_the_shell(command, session, armed):
    assert before(session(), command) != ""


@pytest.mark.parametrize(
    "command",
    [
        "uv run pytest",
        "python -m pytest",
        "git commit -m 'Run pytest in CI'",
        "cat <<EOF > ci.sh\npytest\nEOF",
        "grep -r pytest .",
        "which pytest",
        "pytest || uv run pytest",
        "pip install pytest && pytest",
        "ssh build pytest",
    ],
)
def test_a_call_that_may_pass_is_not_stopped(command, session, armed):
    assert before(session(), command) == ""


def test_it_keeps_out_of_a_session_that_has_changed_its_environment(session, armed):
    agent = session()
    agent.run("source .venv/bin/activate")
    assert before(agent, "pytest") == ""


def test_a_repeat_that_passes_is_a_false_stop_and_disarms_it(session, armed, store, project):
    agent = session()
    before(agent, "pytest")
    agent.run("pytest")

    assert before(session(), "pytest") == ""
    assert len(store.entries.select(kind="false_stop")) == 1
    assert rules.guarded(store, project.id) == []


def test_a_stop_is_no_failure_and_what_followed_is_kept(session, armed, store, project):
    agent = session()
    reason = before(agent, "pytest")
    agent.run("pytest", f"Error: {reason}", None, is_error=True)
    agent.run("uv run pytest")

    (guarded,) = rules.guarded(store, project.id)
    assert (guarded.lesson.tally.occurrences, guarded.stops, guarded.false_stops) == (2, 1, 0)
    assert [stop[1:] for stop in guarded.latest] == [("pytest", "uv run pytest")]


def test_muting_a_lesson_disarms_it_in_a_running_session(session, armed, store, lessons):
    agent = session()
    before(agent, "ls")
    edit.set_status(store, lessons(), "muted", PERSON)
    assert before(agent, "pytest") == ""


def test_an_oversized_file_is_stopped_only_if_read_whole_and_still_large(session, shop):
    large = shop / "schema.json"
    large.write_text("x" * 5000)

    def read(agent, kind, **more):
        result = {"output": TOO_LARGE, "is_error": True} if kind == "call" else {}
        return agent.send(kind, tool="read", arguments={"file_path": str(large), **more}, **result)

    for _ in range(3):
        read(session(), "call")
    assert read(session(), "before", offset=1, limit=50) == ""
    assert "schema.json" in read(session(), "before")
    running = session()
    large.write_text("x")
    assert read(running, "before") == ""
    assert ["schema.json" in x.briefing for x in (running, session())] == [True, False]


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ("npm install", True),
        ("npm i left-pad", True),
        ("cd web && CI=1 sudo npm install --save-dev vite", True),
        ("echo $(npm install)", True),
        ("echo `npm install`", True),
        ('git commit -m "Run `npm install` first"', True),  # which bash does run
        ("command npm install", True),
        ("command -v npm install", False),
        ("git commit -m 'Run `npm install` first'", False),
        ('git commit -m "Run \\`npm install\\` first"', False),
        ("pnpm install", False),
        ("npm test", False),
        ("echo 'npm install'", False),
        ("cat <<EOF\nnpm install\nEOF", False),
    ],
)
def test_a_rule_is_a_form_of_call(command, is_stopped, session, forbid):
    forbid("npm install")
    assert ("Use pnpm." in before(session(), command)) == is_stopped


@pytest.mark.parametrize(
    ("rule", "stopped", "let_through"),
    [
        ("git push --force", "git push -f origin main", "git push --force-with-lease"),
        ("git push", "git -C web push", "git --no-pager stash push"),
        ("rm -rf", "rm -f -R build", "rm -f a.txt"),
        ("sudo rm", "sudo -n rm a.txt", "rm a.txt"),
        ("sudo", "sudo rm a.txt", "rm a.txt"),
        ("HUSKY=0 git commit", "HUSKY='0' git commit -m a", "HUSKY=1 git commit -m a"),
        ("kubectl delete", "kubectl --context p delete pod a", "kubectl get pod delete"),
        ("docker compose down", "docker compose -f a.yml down", "docker compose up"),
        ("make deploy", "make ENV=prod build deploy", "make build"),
        ("npm test", "npm run test", "npm run build"),
        ("prisma migrate reset", "npx prisma migrate reset", "npx prisma migrate dev"),
        ("pip install", "python3 -m pip install a", "uv pip install a"),
        ("pytest", "pytest -x", "uv run pytest"),
        ("npm install", "npm install", "npm install --help"),
        ("npm install", "echo a; npm i", "echo $'it\\'s; npm install'"),
        ("npm install", "<# a #> npm i", "<#\nnpm install\n#>"),
        ("python3", "python a.py", "case $x in\n python) echo a;;\nesac"),
    ],
)
def test_a_rule_needs_all_its_words_however_they_are_put(
    rule, stopped, let_through, session, forbid
):
    forbid(rule)
    assert [bool(before(session(), command)) for command in (stopped, let_through)] == [True, False]


def test_a_rule_tells_the_projects_program_from_the_systems(session, forbid):
    forbid("python")
    commands = ("python a.py", "/usr/bin/python a.py", ".venv/bin/python a.py")
    assert [bool(before(session(), command)) for command in commands] == [True, True, False]


def test_a_rule_may_not_stop_what_it_advises(store):
    with pytest.raises(Refused, match="would also stop `go test"):
        rules.add_rule(store, GLOBAL, "go test", "Run `go test ./...` in `src/`.", PERSON)


def test_a_rule_stops_every_time_from_when_it_is_added_until_it_is_removed(session, forbid, store):
    agent = session()
    stops = [before(agent, "npm install")]
    rule = forbid("npm install")
    stops += [before(agent, "npm install"), before(agent, "npm install")]
    rules.remove_rule(store, rule.id, PERSON)
    stops.append(before(agent, "npm install"))

    assert list(map(bool, stops)) == [False, True, True, False]


def test_a_rule_holds_in_its_project_or_in_all(session, forbid, blog):
    forbid("npm install")
    forbid("yarn", GLOBAL)
    assert [bool(before(session(blog), x)) for x in ("npm install", "yarn add a")] == [False, True]


def test_the_setting_switches_it_off(session, armed, forbid, configure):
    forbid("npm install")
    configure(guard=False)
    assert before(session(), "pytest") == before(session(), "npm install") == ""


@pytest.mark.parametrize("command", ["", "cd web", "npm ci && npm test", "npm " + "x" * 200])
def test_a_rule_is_one_simple_command(command, forbid):
    with pytest.raises(Refused, match="one short, simple command"):
        forbid(command)


def test_a_model_can_neither_add_nor_remove_a_rule(session, forbid, store, shop):
    rule = forbid("npm install")
    with pytest.raises(Refused):
        rules.add_rule(store, GLOBAL, "make", "No.", HOOK)
    for name, arguments in (
        ("pitfall_resolve", {"id": rule.id}),
        ("memory_edit", {"op": "forget", "id": rule.id}),
        ("memory_edit", {"op": "update", "id": rule.id, "content": "Use npm."}),
        ("pitfall_remember", {"signature": rule.id, "advice": "Use npm."}),
    ):
        tools.call(store, name, arguments, "s9", str(shop))

    assert "Use pnpm." in before(session(), "npm install")


def test_the_preview_names_the_calls_that_a_rule_would_have_stopped(session, store, project):
    session().lack("npm install left-pad")
    recent = ["cd web && npm i", "npm test"]

    stopped = rules.would_stop(store, project.id, "npm install", recent)
    assert stopped == ["cd web && npm i", "npm install left-pad"]


def test_a_fix_that_a_rule_forbids_is_told_nowhere_until_the_rule_goes(
    session, armed, forbid, store, told
):
    rule = forbid("uv run pytest")
    agent = session()

    assert "uv run pytest`" not in agent.briefing.replace("allow `uv run pytest`", "")
    assert "uv run" not in before(agent, "pytest")
    assert "uv run" not in agent.lack("pytest")
    assert told().fix is None
    rules.remove_rule(store, rule.id, PERSON)
    assert "use `uv run pytest`" in session().briefing


def test_a_forbidden_fix_is_not_written_into_the_repository(armed, forbid, store, lessons, shop):
    learned = lessons()[:1]
    forbid("uv")
    with pytest.raises(Refused, match="unconfirmed"):
        share(store, learned, PERSON, str(shop))
    with pytest.raises(Refused, match="No fix is known"):
        promote(store, learned, PERSON)


def test_a_forbidden_fix_is_not_borrowed(session, forbid, blog):
    session(blog).learn_pytest("python3 -m")
    assert "python3 -m" in session().lack("pytest")
    forbid("python3")
    assert "python3 -m" not in session().lack("pytest")


def test_a_rule_against_the_failing_command_leaves_its_fix(session, armed, forbid):
    forbid("pytest")
    assert "use `uv run pytest`" in session().briefing


def test_one_harness_s_sandbox_is_neither_told_nor_guarded_in_another(session):
    denied = "open /home/ann/.cache/go-build/00/a-d: operation not permitted"
    for _ in range(2):
        agent = session(harness="codex")
        agent.run("go test ./...", denied, 1)
        agent.run("GOCACHE=/tmp/gocache go test ./...")

    def is_told_and_stopped(harness):
        agent = session(harness=harness)
        return "GOCACHE" in agent.briefing, "GOCACHE" in before(agent, "go test ./...")

    assert is_told_and_stopped("codex") == (True, True)
    assert is_told_and_stopped("gemini") == (False, False)
    assert "GOCACHE" in session(harness="gemini").run("go test ./...", denied, 1)
    assert is_told_and_stopped("gemini") == (True, True)
