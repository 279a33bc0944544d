import pytest

from pitfall.learn.command import programs
from pitfall.learn.command.parsed_call import MAX_COMMAND, parse_call
from pitfall.records.call import Call


def parsed(command):
    return parse_call(Call("", "bash", {"command": command}, cwd="/shop", root="/shop"))


def job(command):
    return parsed(command).jobs[-1]


@pytest.mark.parametrize(
    ("command", "name", "opening", "rest"),
    [
        ("A=1 uv run pytest -x tests", "pytest", "uv run pytest", "-x tests"),
        ("timeout 60 npm run build -- -w", "npm", "npm run build", "-- -w"),
        ("rtk proxy gh pr view 4", "gh", "rtk proxy gh pr view", "4"),
        ("pnpm vitest run a.test.ts", "vitest", "pnpm vitest run", "a.test.ts"),
        ("npm i vite", "npm", "npm i", "vite"),
        ("go -C api test ./...", "go", "go test", "./..."),
        ("go test -C api ./...", "go", "go test", "./..."),
        ("python3 -u tools/pack.py all", "pack", "python3 -u tools/pack.py", "all"),
        ("python3 -c 'print(1)' a", "python", "python3", "a"),
        ("depot ticket show 41", "depot", "depot ticket show", "41"),
    ],
)
def test_a_job_has_an_opening_and_a_rest(command, name, opening, rest):
    found = job(command)
    assert (found.name, found.opening) == (name, opening.split())
    assert found.rest == tuple(rest.split())


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("cd api && make", "api"),
        ("(cd api); make", ""),
        ("bash -c 'cd api'; make", ""),
        ("cd api && make -C lib", "api/lib"),
        ("uv run --directory api pytest", "api"),
    ],
)
def test_a_job_knows_its_folder(command, folder):
    assert job(command).folder == folder


def test_jobs_that_stand_in_for_one_another_share_a_purpose_and_a_stack():
    assert {(x.purpose, x.stack) for x in map(job, ("npm run lint", "npx eslint ."))} == {
        ("lint", "node")
    }
    assert job("rg a").purpose == job("grep a").purpose == "search"
    assert job("depot lint").purpose == job("depot lint").stack == ""


def test_a_long_command_has_all_its_jobs_but_a_short_text():
    long = parsed("echo a long line\n" * 400)
    assert len(long.jobs) == 400
    assert len(long.text) < MAX_COMMAND + 10


def test_what_runs_elsewhere_is_remote():
    commands = ("ssh host ls", "docker compose exec web ls", "echo ssh host")
    assert [parsed(command).is_remote for command in commands] == [True, True, False]


def test_other_tools_go_by_their_names():
    tools = ("mcp__files__edit_file", "grep", "todowrite", "webfetch")
    activities = [parse_call(Call("", tool, {})).jobs[0].activity for tool in tools]
    assert activities == ["write", "search", "nothing", "run"]


def test_an_activity_by_name():
    assert programs.activity_of("which", "") == "probe"
    assert programs.activity_of("go", "mod tidy") == "install"
    assert programs.activity_of("depot", "install") == "run"


@pytest.mark.parametrize("unit", ["ls;", "ls ", "$(ls a b)", "sh -c 'ls; ls';"])
def test_what_lies_past_the_limit_is_one_risky_job(unit):
    jobs = parse_call(Call("", "bash", {"command": f"ls {unit * 5000}; rm -r build"})).jobs
    assert len(jobs) < 610
    assert jobs[-1].safety == "risky"


def test_a_long_heredoc_does_not_count_towards_the_limit():
    command = "cat > a.py <<'EOF'\n" + "x = f(1); y = 2\n" * 20_000 + "EOF\npytest"
    assert parse_call(Call("", "bash", {"command": command})).jobs[-1].name == "pytest"
