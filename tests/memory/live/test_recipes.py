"""What works here: the lines on how to set up, build, test and check."""

import re
import subprocess

import pytest

from pitfall import tools
from pitfall.memory.opening import open_store

PASSED = "Tests  4 passed (4)"
BROKEN = "src/old.ts(3,20): error TS2307: Cannot find module './Gone'."


def recipes(agent):
    told = agent.briefing.partition("What has worked here:\n")[2]
    return re.findall(r"(?m)^- (.*?)(?: \([^`]*\))? \[\w{8}\]$", told)


@pytest.fixture
def worktree(shop, tmp_path):
    def git(*words):
        settings = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
        subprocess.run(["git", *settings, *words], cwd=shop, check=True, capture_output=True)

    (shop / "web").mkdir()
    (shop / "web" / "package.json").write_text('{"devDependencies": {"vitest": "3"}}')
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(*words)

    def add(name):
        git("worktree", "add", "--detach", str(tmp_path / name))
        return tmp_path / name

    return add


def test_commands_are_taken_out_of_a_compound_call(session, worktree):
    session(worktree("first")).run(
        "export PATH=$HOME/tools/bin:$PATH\n"
        "cat > web/a.test.ts <<'EOF'\ntest('a', () => {})\nEOF\n"
        "pnpm install --frozen-lockfile && pnpm run codegen &&"
        " (cd web && pnpm vitest run a.test.ts 2>&1 | tail -5)",
        PASSED,
    )
    session(worktree("second")).run(
        "export PATH=$HOME/tools/bin:$PATH; cd web && pnpm vitest run b.test.ts", PASSED
    )

    assert recipes(session(worktree("third"))) == [
        "Start each shell with `export PATH=$HOME/tools/bin:$PATH`.",
        "To set up a new checkout, run `pnpm install --frozen-lockfile`, then `pnpm run codegen`.",
        "Test with `pnpm vitest run …` in `web/`.",
    ]


def test_set_up_is_not_told_where_it_was_done(session, worktree):
    first = worktree("first")
    session(first).run("pnpm install --frozen-lockfile && pnpm test", PASSED)

    assert [len(recipes(session(folder))) for folder in (first, worktree("second"))] == [0, 1]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("go test ./...", "ok  \tshop\t0.1s"),
        ("npm test", PASSED),
        ("make test-unit | head -1", ""),
        ("make deploy", ""),
        ("npm run db:reset", ""),
        ("/tmp/env/bin/pytest", "4 passed"),
    ],
)
def test_the_obvious_the_unproven_and_the_risky_are_no_recipe(session, command, output):
    for _ in range(3):
        session().run(command, output)

    assert recipes(session()) == []


def test_what_the_instruction_file_says_is_no_news(session, shop):
    session().run("uv run pytest", "4 passed")
    assert recipes(session()) == ["Test with `uv run pytest`."]

    (shop / "AGENTS.md").write_text("Run the tests with `uv run pytest`.\n")

    assert recipes(session()) == []


def test_a_line_outlives_a_failing_test_but_not_a_failing_command(session):
    session().run("uv run pytest", "4 passed")
    session().run("uv run pytest", "E   assert 1 == 2\n1 failed", 1)
    assert recipes(session()) == ["Test with `uv run pytest`."]

    session().lack("uv run pytest")

    assert recipes(session()) == []


def test_a_line_goes_with_its_script(session, shop):
    (script := shop / "run-tests.sh").touch()
    session().run("./run-tests.sh", "4 passed")
    assert recipes(session()) == ["Test with `./run-tests.sh`."]

    script.unlink()

    assert recipes(session()) == []


def test_another_way_takes_over_after_two_sessions(session):
    seen = []
    for command in ["poetry run pytest"] * 3 + ["uv run pytest"] * 2:
        session().run(command, "4 passed")
        seen += recipes(session())

    assert seen[-2:] == ["Test with `poetry run pytest`.", "Test with `uv run pytest`."]


def test_what_is_broken_is_told_until_it_passes(session):
    seen = []
    for output in (BROKEN, BROKEN, BROKEN, ""):
        session().run("pnpm typecheck", output, 2 * bool(output))
        seen.append(any("already fails in `src/old.ts`" in x for x in recipes(session())))

    assert seen == [False, False, True, False]


def test_what_is_broken_is_told_however_each_session_typed_it(session):
    commands = ["pnpm typecheck --pretty false", "timeout 60 pnpm typecheck", "pnpm typecheck"]
    for command in commands:
        session().run(command, BROKEN, 2)
    assert recipes(session())[0].startswith("`pnpm typecheck` already fails in `src/old.ts`")

    session().run(commands[0])

    assert not any("already fails" in line for line in recipes(session()))


def test_a_file_that_the_sessions_edited_is_not_already_broken(session):
    for _ in range(3):
        agent = session()
        agent.edit("src/old.ts")
        agent.run("pnpm typecheck", BROKEN, 2)

    assert recipes(session()) == []


def test_recall_answers_how_to_run_the_tests(session, store, shop):
    session().run("uv run pytest", "4 passed")

    with open_store(store.root) as opened:
        found = tools.call(opened, "recall", {"query": "how do I run the tests"}, "s9", str(shop))

    assert "Test with `uv run pytest`." in str(found)


def test_a_test_that_is_seen_to_fail_and_then_to_pass_in_one_call_has_passed(session):
    run = "uv run pytest tests/test_cart.py 2>&1 | tail -5"
    output = "FAILED tests/test_cart.py::test_total\n1 failed in 0.2s\n....\n4 passed in 0.1s"
    session().run(f"{run}\nsed -i s/a/b/ src/cart.py\n{run}", output)

    assert recipes(session()) == ["Test with `uv run pytest …`."]


def test_a_launcher_in_a_variable_is_told_as_what_it_holds(session):
    session().run('r="uv run --group test"; $r pytest', "4 passed")

    assert recipes(session()) == ["Test with `uv run --group test pytest`."]


@pytest.mark.parametrize("is_made", [True, False])
def test_a_temporary_environment_is_told_only_with_its_making(session, worktree, is_made):
    making = "python3 -m venv /tmp/cart-7-env && " * is_made
    session(worktree("first")).run(
        f"{making}/tmp/cart-7-env/bin/pip install -e . && /tmp/cart-7-env/bin/pytest", "4 passed"
    )

    steps = "`python3 -m venv /tmp/…env`, then `/tmp/…env/bin/pip install -e .`"
    told = [f"To set up a new checkout, run {steps}."]
    assert recipes(session(worktree("second"))) == told * is_made


@pytest.mark.parametrize("name", ["b", "B"])
def test_a_variable_that_only_its_own_call_had_is_never_told(session, name):
    session().run(f"{name}=$(dirname $0); ${name}/pytest", "4 passed")
    assert recipes(session()) == []

    session().run(f"{name}=.venv/bin; ${name}/pytest", "4 passed")
    assert recipes(session()) == ["Test with `.venv/bin/pytest`."]


@pytest.mark.parametrize(
    ("installed", "told"),
    [
        ("cram", ["Start each shell with `export PATH=$HOME/py/bin:$PATH`."]),
        ("-e .", []),
        ("-r requirements.txt", []),
        (".", []),
    ],
)
def test_an_environment_outside_is_told_unless_it_holds_a_checkout(
    session, worktree, installed, told
):
    session(worktree("first")).run(
        f"python3 -m venv ~/py && ~/py/bin/pip install {installed}\n"
        "export PATH=$HOME/py/bin:$PATH; make test | tail",
        "100% tests passed",
    )

    assert recipes(session(worktree("second"))) == told


@pytest.mark.parametrize(
    "warning",
    ["✖ 5 problems (0 errors, 5 warnings)", "src/a.c:3:11: warning: unused", "fail-fast: false"],
)
def test_a_warning_does_not_hide_that_the_tests_passed(session, warning):
    session().run("uv run pytest | tail; npm run lint | tail", f"4 passed\n{warning}")

    assert recipes(session()) == ["Test with `uv run pytest`."]


def test_one_package_s_build_is_not_told_as_the_project_s(session):
    for package in ("web", "web", "api"):
        session().run(f"pnpm --filter {package} build")
    session().lack("pnpm --filter web lint")

    assert recipes(session()) == ["Build with `pnpm --filter … build`."]
