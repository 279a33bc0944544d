"""A line is no wider than the runs behind it, and goes when the record or the checkout objects."""

import os

from pitfall.memory.gate import Gate

NO_FLAG = "Error: unknown flag: --plain"
NO_RELEASE = "cut: error: the changelog has no section for this release"


def stopped(agent, command):
    return bool(agent.send("before", tool="bash", arguments={"command": command}))


def test_a_refused_option_is_about_its_subcommand(session, told):
    for _ in range(2):
        agent = session()
        agent.run("stock show 4 --plain")
        agent.run("stock list --plain", NO_FLAG, 1)

    (support,) = told().support
    assert (str(support.claim), len(support.failures)) == ("stock list --plain", 2)
    commands = ("stock list --plain -a", "stock list", "stock show 5 --plain")
    assert [stopped(session(), command) for command in commands] == [True, False, False]


def test_a_later_pass_of_the_form_ends_the_claim(session, told):
    for _ in range(2):
        session().run("stock list --plain", NO_FLAG, 1)
    assert told().line

    session().run("stock list --plain")

    assert (told().line, told().reason, len(told().support[0].passes)) == ("", "ended", 1)


def test_a_pass_that_the_output_does_not_show_ends_nothing(session, told):
    for _ in range(2):
        session().run("stock list --plain", NO_FLAG, 1)

    session().run("stock list --plain 2>/dev/null | head -1")

    assert told().line


def test_a_form_that_also_passes_can_fail_and_is_not_stopped(session, told):
    for _ in range(2):
        agent = session()
        agent.run("./tools/cut")
        agent.run("./tools/cut", NO_RELEASE, 1)

    assert "can fail with" in told().line
    assert not stopped(session(), "./tools/cut")


def test_one_failure_of_what_mostly_passes_is_a_mishap(session, told):
    for _ in range(3):
        session().run("jq .name package.json")
    session().lack("jq .name package.json")

    assert (told().line, told().reason) == ("", "mishap")


def test_a_script_of_the_same_name_says_nothing_of_the_program(session, told):
    for _ in range(2):
        session().lack("stock list")
    session().run("./stock list")

    assert stopped(session(), "stock list")


def test_a_program_that_has_come_onto_the_path_is_not_missing(session, told, tmp_path, monkeypatch):
    session().lack("stock list")
    assert told().line

    (program := tmp_path / "bin" / ("stock.exe" if os.name == "nt" else "stock")).parent.mkdir()
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)

    assert told().reason == "ended"


def test_a_fix_goes_with_the_lock_file_that_it_relies_on(session, shop):
    (shop / "pnpm-lock.yaml").touch()
    for _ in range(2):
        agent = session()
        agent.run("npm install", 'npm error Unsupported URL Type "workspace:": workspace:*', 1)
        agent.run("pnpm install")
    assert "pnpm install" in session().pitfalls

    (shop / "pnpm-lock.yaml").unlink()

    agent = session()
    assert ("npm" in agent.pitfalls, stopped(agent, "npm install")) == (False, False)


def test_a_cause_of_the_machine_in_two_projects_is_told_in_a_third(session, blog, tmp_path):
    (third := tmp_path / "wiki" / ".git").mkdir(parents=True)
    session().lack("gsed -i s/a/b/ a.txt")
    assert "gsed" not in session(third.parent).briefing

    session(blog).lack("gsed -n 1p b.txt")

    assert "`gsed` is not on the PATH" in session(third.parent).briefing


def test_cost_runs_from_the_failure_up_to_the_pass(session, store, lessons):
    agent, at = session(), "2026-03-01T10:00:{:02}.000Z".format
    agent.lack("pytest", time=at(0))
    agent.run("which pytest", time=at(10))
    agent.run("cat pyproject.toml", time=at(25))
    agent.run("uv run pytest", time=at(59))

    tally = Gate(store).tell(lessons()[0]).tally
    assert (tally.lost_calls, tally.lost_seconds) == (3, 25)


def test_what_recurs_only_in_other_commands_merely_can_fail(session):
    refusal = "error: the policy of this team refuses that request"
    session().run("frob close 7", refusal, 1)
    session().run("frob merge 8", refusal, 1)

    assert "`frob merge` can fail with" in session().briefing


def test_a_job_that_is_aimed_elsewhere_does_not_stand_in(session):
    agent = session()
    agent.run("pnpm --filter web build", "ERR_PNPM_NO_SCRIPT Missing script: build", 1)
    agent.run("pnpm build:app")

    assert "use `pnpm build:app`" not in session().briefing


def test_the_job_that_an_error_names_is_to_blame(session):
    for _ in range(2):
        output = "error: cannot pull with rebase: You have unstaged changes."
        session().run("git pull --rebase && git push", output, 128)

    assert [x for x in ("--autostash", "git push") if x in session().pitfalls] == ["--autostash"]


def test_a_program_that_only_the_hook_finds_is_still_missing(session, tmp_path, monkeypatch):
    session().lack("frob build")
    (tmp_path / "frob").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    agent = session()
    assert "frob" not in agent.briefing

    agent.lack("frob build")

    assert "`frob` is not on the PATH" in session().briefing
