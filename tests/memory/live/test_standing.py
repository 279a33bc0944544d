"""What makes a line be told, and what makes it go."""

from pathlib import Path
from unittest.mock import ANY

import pytest

from pitfall.memory.lessons import conflicts
from pitfall.memory.lessons.episode import latest_episode
from pitfall.memory.lessons.forget import forget_project
from pitfall.memory.opening import open_store
from pitfall.records.change import PERSON
from pitfall.records.lesson import Score

UNKNOWN = "frob: error: no workspace profile is selected"
NO_MODULE = "go: cannot find main module; see 'go help modules'"
NO_TABLE = "sqlite3.OperationalError: no such table: orders"


def test_a_guess_is_told_once_it_has_cured_two_sessions(session, told):
    seen = []
    for _ in range(2):
        agent = session()
        for _ in range(2):
            agent.run("frob build", UNKNOWN, 1)
            agent.run("FROB_PROFILE=dev frob build")
        seen.append((told().standing, "FROB_PROFILE" in session().briefing))

    assert seen == [("unconfirmed", False), ("proven", True)]
    assert told().reason == "twice"


def test_passes_in_a_folder_are_the_remedy_whatever_follows_the_failure(session, shop):
    agent = session()
    for _ in range(3):
        agent.run("cd src && go test ./...")
    agent.run("go test ./...", NO_MODULE, 1)
    agent.run("git commit -m 'Give up'")

    assert "run `go test` in `src/`" in session().briefing


def test_a_run_keeps_its_form_and_no_value_or_output(session, store):
    session().run("FROB_USER=otter frobnicate --name=hunter2 notes/plan.md", "marzipan")

    (kept,) = (path.read_text() for path in Path(store.root, "runs").glob("*/*"))
    assert all(word in kept for word in ("frobnicate", "FROB_USER=", "--name"))
    assert not any(word in kept for word in ("otter", "hunter2", "plan.md", "marzipan"))


def test_a_program_that_has_passed_here_is_not_said_to_be_missing(session):
    agent = session()
    agent.run("tree src")
    agent.lack("tree")
    agent.lack("fd")

    assert [name in session().briefing for name in ("`tree`", "`fd`")] == [False, True]


def test_a_shell_left_in_a_folder_is_one_line_that_names_none(session, shop, lessons):
    for folder in ("web", "api"):
        (shop / folder).mkdir()
        said = f"fatal: pathspec '{folder}/a.js' did not match any files"
        agent = session()
        agent.run(f"git add {folder}/a.js", said, 128, cwd=str(shop / folder))
        agent.run(f"cd {shop} && git add {folder}/a.js", cwd=str(shop / folder))
    agent.run("sed -n 1p a.js", "sed: can't read a.js: No such file or directory", 2)
    agent.run("cd web && sed -n 1p a.js")

    assert [(x.rule, x.tally.occurrences, x.fixes) for x in lessons()] == [
        ("shell-left-elsewhere", 3, ())
    ]
    assert "`cd` to the absolute path" in session().briefing


def test_windows_paths_in_bash_are_told_without_a_folder(session):
    for folder in ("api", "web"):
        agent = session()
        said = f"bash: line 1: cd: D:codeshop{folder}: No such file or directory"
        agent.run(rf"cd D:\code\shop\{folder} && npm test", said, 1)
        agent.run(f"cd /d/code/shop/{folder} && npm test")

    (line,) = [line for line in session().pitfalls.splitlines() if line.startswith("- ")]
    assert ("forward slashes" in line, "web" in line, "api" in line) == (True, False, False)


@pytest.mark.parametrize("script", ["server.py", "template.py", "reprocess/main.py", "test_a.py"])
@pytest.mark.parametrize("is_made", [False, True])
def test_scratch_is_what_the_session_made(session, script, is_made):
    agent = session()
    if is_made:
        agent.run(f"cat > {script} <<'EOF'\nimport os\nEOF")
    agent.run(f"python {script}", "frob: error: give it a home; use --profile", 1)
    agent.run(f"python {script} --profile dev")

    assert ("--profile dev" in session().briefing) is not is_made


def test_a_script_is_told_after_two_cures_and_only_while_it_is_there(session, shop):
    script, seen = shop / "make_tables.py", []
    script.touch()
    for _ in range(2):
        agent = session()
        agent.run("python app.py", NO_TABLE, 1)
        agent.run("python make_tables.py")
        agent.run("python app.py")
        seen.append("make_tables.py" in session().briefing)
    assert seen == [False, True]

    script.unlink()

    agent = session()
    assert "make_tables.py" not in agent.briefing + agent.run("python app.py", NO_TABLE, 1)


def test_only_the_fix_applied_to_its_own_job_has_worked(session, told):
    session().learn_pytest()
    for command in ("uv run ruff check", "uv sync", "echo uv run pytest", "uv run pytest -q"):
        session().run(command)
    session().run("uv run pytest", "E   assert 1 == 2\n1 failed", 1)

    assert list(told().tally.scores.values()) == [Score(worked=3, failed=0)]


def test_a_fix_that_is_refused_goes_until_it_works_again(session, lessons):
    session().learn_pytest()
    session().lack("uv run pytest")
    assert "uv run pytest" not in session().briefing

    session().learn_pytest()

    assert "uv run pytest" in session().briefing


def test_a_way_round_a_denial_is_never_told(session, store):
    for _ in range(3):
        agent = session()
        agent.run("npx tsc", "PreToolUse:Bash hook error: not here", None, is_error=True)
        agent.run("./node_modules/.bin/tsc")

    assert ".bin/tsc" not in session().briefing
    with open_store(store.root) as opened:
        assert len(conflicts.disputes(opened)) == 1


def test_the_episode_is_kept_without_a_value_that_may_be_a_secret(session, store, lessons):
    agent = session()
    agent.run("./ship.sh", "./ship.sh: line 3: SHOP_HANDLE: unbound variable", 1)
    agent.run("cat ship.sh", "set -u")
    agent.run("SHOP_HANDLE=x7Kq2mZp ./ship.sh", "shipped as x7Kq2mZp")

    assert latest_episode(store, lessons()[0]).episode == [
        {
            "tool": "bash",
            "command": "SHOP_HANDLE=… ./ship.sh",
            "time": ANY,
            "in_fix": True,
            "proof": ANY,
        },
    ]
    files = filter(Path.is_file, Path(store.root).rglob("*"))
    assert [path for path in files if b"x7Kq2mZp" in path.read_bytes()] == []


def test_an_episode_that_is_open_at_the_end_of_its_session_is_kept(session, store, lessons):
    agent = session()
    agent.lack("pytest")
    agent.run("make docs")

    agent.send("end")

    assert [call["command"] for call in latest_episode(store, lessons()[0]).episode] == [
        "make docs"
    ]


def test_failing_tests_crowd_out_no_pitfall(session, configure):
    configure(maxFindingsPerSession=3)
    agent = session()
    for _ in range(4):
        agent.run("make test", "E   assert 1 == 2\n1 failed", 1)

    agent.learn_pytest()

    assert "uv run pytest" in session().briefing


def test_a_repository_entered_from_its_parent_has_the_lesson_and_both_are_told(
    session, tmp_path, shop, project, lessons
):
    agent = session(tmp_path)
    agent.run("cd shop && go test ./...", NO_MODULE, 1)
    agent.run("cd shop/src && go test ./...")

    assert [lesson.project for lesson in lessons()] == [project.id]
    assert "`cd <root>/src && go test …`" in session().briefing
    assert "`shop/`: Always run `go test` in `src/`, as in `cd <root>/shop/src" in (
        session(tmp_path).briefing
    )


def test_a_program_that_was_then_installed_is_not_said_to_be_missing(session):
    agent = session()
    agent.lack("jq . a.json")
    agent.run("sudo apt-get install -y jq")
    agent.run("jq . a.json")
    assert "jq" not in session().briefing


def test_what_a_container_lacks_is_not_said_of_this_machine(session):
    said = 'OCI runtime exec failed: exec: "curl": executable file not found in $PATH: unknown'
    for _ in range(2):
        session().run("docker compose exec app curl localhost", said, 126)
    assert "curl" not in session().briefing


def test_forgetting_a_project_takes_its_passing_calls_too(session, store, project):
    agent = session()
    agent.run("cd acme-merger && go test ./...")
    agent.lack("tree")
    forget_project(store, store.projects.get(project.id), PERSON)

    files = filter(Path.is_file, Path(store.root).rglob("*"))
    assert [file for file in files if b"acme-merger" in file.read_bytes()] == []
