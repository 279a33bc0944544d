"""Each story starts with a failure. The outputs follow what the real tools print."""

# ruff: noqa: E501

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitfall.learn.values import shown
from tests.learn.agent import fails, learned, ran, times_out, used


def not_found(name):
    return f"bash: line 1: {name}: command not found"


def no_module(name):
    return f"Traceback (most recent call last):\n  File \"app.py\", line 1\nModuleNotFoundError: No module named '{name}'"


def lacks(command):
    return fails(command, not_found(command.split()[0]), 127)


def at(folder, call):
    return call._replace(cwd=f"/shop/{folder}")


def having_made(name, call):
    return call._replace(made=(name,))


UNKNOWN = "frob: error: no workspace profile is selected"
NO_CARGO = fails(
    "cargo test", "error: could not find `Cargo.toml` in `/shop` or any parent directory", 101
)
NO_CACHE = "failed to initialize build cache at /home/a/.cache/go-build: mkdir /home/a/.cache: read-only file system"
NO_UPSTREAM = "fatal: The current branch fix/cart has no upstream branch."
NO_TABLE = "sqlite3.OperationalError: no such table: orders"
NO_URL = "./deploy.sh: line 3: {}: unbound variable"
DENIED = ran(
    "npx tsc --noEmit", "PreToolUse:Bash hook error: run pnpm typecheck instead", None
)._replace(is_error=True)
IN_ENGINE = "run `cargo test` in `engine/`, as in `cd <root>/engine && cargo test …`"

# name: (calls, what is told, the calls that make it up)
PROVEN = {
    "a runner": ([lacks("pytest -k cart tests/a.py"), ran("which uv"), ran("uv run pytest -k cart tests/a.py")], "use `uv run pytest`, not `pytest`", [2]),
    "a test run that gets under way": ([lacks("pytest"), fails("python -m pytest", "E   assert 1 == 2\n1 failed")], "use `python -m pytest`, not `pytest`", [1]),
    "the runner that passed, of several": ([lacks("pytest tests"), lacks("poetry run pytest tests"), ran(".venv/bin/pytest tests")], "use `.venv/bin/pytest`, not `pytest`", [2]),
    "an interpreter without its script": ([lacks("python report.py"), ran("python3 report.py")], "use `python3`, not `python`", [1]),
    "a failure behind a pipe": ([ran("jest 2>&1 | tail -5", not_found("jest")), ran("npx jest 2>&1 | tail -5", "ok")], "use `npx jest`, not `jest`", [1]),
    "a subshell keeps its folder to itself": ([lacks("pytest"), ran("(cd web && npm test); uv run pytest")], "use `uv run pytest`, not `pytest`", [1]),
    "another searcher": ([lacks("rg -n total src"), ran("grep -rn total src")], "use `grep`, not `rg`", [1]),
    "a script of the same purpose": ([fails("npm test", 'npm error Missing script: "test"'), ran("npm run test:unit")], "use `npm run test:unit`, not `npm test`", [1]),
    "a stand-in with its options": ([fails("pnpm --filter web typecheck", 'ERR_PNPM_NO_SCRIPT  Missing script: typecheck'), ran("pnpm --filter web exec tsc --noEmit")], "use `pnpm --filter web exec tsc --noEmit`, not `pnpm --filter web typecheck`", [1]),
    "a subcommand spelled otherwise": ([fails("./app.rb db:seed", 'Could not find command "db:seed".'), ran("./app.rb db_seed")], "use `./app.rb db_seed`, not `./app.rb db:seed`", [1]),
    "a program that became a subcommand": ([lacks("docker-compose up"), ran("docker compose up")], "use `docker compose up`, not `docker-compose up`", [1]),
    "another package manager": ([lacks("yarn test"), ran("npm test")], "use `npm test`, not `yarn test`", [1]),
    "a wrapper left out": ([fails("wrap make lint", "error: unrecognized subcommand 'make'", 2), ran("make lint")], "use `make lint`, not `wrap make lint`", [1]),
    "what a hook asks for in place of what it denies": ([DENIED, ran("pnpm typecheck")], "use `pnpm typecheck`, not `npx tsc`", [1]),
    "a variable": ([fails("python3 app.py", no_module("shop")), ran("ls src"), ran("PYTHONPATH=src python3 app.py")], "prefix `python3` with `PYTHONPATH=src`", [2]),
    "only the variable that the error explains": ([fails("go test -count=1 .", NO_CACHE), ran("export GOCACHE=/tmp/go && GOOS=windows go test .")], "prefix `go test` with `GOCACHE=/tmp/go`", [1]),
    "a variable in PowerShell": ([fails("python app.py", "UnicodeEncodeError: 'gbk' codec can't encode character '\\u2705'"), ran("$env:PYTHONUTF8='1'; python app.py")], "run `$env:PYTHONUTF8='1'` before `python app.py`", [1]),
    "a variable without a value that may be a secret": ([fails("./deploy.sh", NO_URL.format("SHOP_HANDLE")), ran("SHOP_HANDLE=x7Kq2mZp ./deploy.sh")], "prefix `./deploy.sh` with `SHOP_HANDLE=…`", [1]),
    "the install that brings it": ([fails("python app.py", no_module("yaml")), ran("pip install --upgrade wheel"), ran("pip install pyyaml"), used("edit", "app.py"), ran("python app.py")], "run `pip install pyyaml` before `python app.py`", [2, 4]),
    "the install that did not fail": ([fails("node app.js", "Error: Cannot find module 'zod'"), lacks("yarn add zod"), ran("npm install zod"), ran("node app.js")], "run `npm install zod` before `node app.js`", [2, 3]),
    "an install for a scratch script": ([having_made("x.py", fails("python x.py", no_module("numpy"))), ran("pip install numpy"), having_made("x.py", ran("python x.py"))], "first run `pip install numpy`", [1, 2]),
    "each trap of a chain with its own step": ([fails("python app.py", no_module("yaml")), ran("pip install pyyaml"), fails("python app.py", no_module("rich")), ran("pip install rich"), ran("python app.py")], "run `pip install pyyaml` before `python app.py`", [1, 2]),
    "set-up in the same call": ([lacks("flake8 a.py"), ran("source .venv/bin/activate && flake8 --max-line-length 100 a.py")], "run `source .venv/bin/activate` before `flake8`", [1]),
    "an environment and the way into it": ([lacks("pytest"), ran("uv sync"), ran("uv run pytest")], "run `uv sync` before `uv run pytest`, and use `uv run pytest`, not `pytest`", [1, 2]),
    "a build": ([fails("npm test", "Error: Cannot find module '/shop/dist/index.js'"), ran("npm run build"), ran("npm test")], "run `npm run build` before `npm test`", [1, 2]),
    "a step that the error advises": ([fails("frob build", "frob: error: stale stubs; please run `frob generate`"), ran("frob generate"), ran("frob build")], "run `frob generate` before `frob build`", [1, 2]),
    "a package's folder": ([fails("cd packages/api && npm test", "Error: Cannot find module 'zod'"), ran("cd packages/api && npm install && npm test")], "in `packages/api/`, run `npm install` before `npm test`", [1]),
    "a step in another folder": ([at("api", fails("npm test", "Error: Cannot find module 'zod'")), at("api", ran("(cd .. && npm install) && npm test"))], "in `api/`, run `(cd <root> && npm install)` before `npm test`", [1]),
    "a folder": ([NO_CARGO, ran("ls"), ran("cd engine && cargo test")], IN_ENGINE, [2]),
    "a folder by its absolute path": ([NO_CARGO, ran("cd /shop/engine && cargo test")], IN_ENGINE, [1]),
    "a folder as Git Bash writes it": ([NO_CARGO, ran("cd /d/code/shop/engine && cargo test")], IN_ENGINE, [1]),
    "a folder from a sibling": ([at("docs", NO_CARGO), at("docs", ran("cd ../engine && cargo test"))], IN_ENGINE, [1]),
    "a folder that is reported after the call": ([NO_CARGO, at("engine", ran("cd engine && cargo test"))], IN_ENGINE, [1]),
    "a folder changed in a call of its own": ([NO_CARGO, ran("cd engine"), ran("cargo test")], IN_ENGINE, [2]),
    "a folder given to the tool": ([NO_CARGO, ran("cargo test", workdir="engine")], IN_ENGINE, [1]),
    "an option with its value": ([fails("pytest -q --timeout 60 a.py", "pytest: error: unrecognized arguments: --timeout 60", 4), ran("DEBUG=1 pytest a.py")], "leave `--timeout` out of `pytest`", [1]),
    "a push without its branch": ([fails("git commit -m a && git push", NO_UPSTREAM, 128), ran("git push -u origin fix/cart")], "give `git push` the option `-u origin …`", [1]),
    "quotes": ([fails("grep -r x --include=*.go .", "zsh:1: no matches found: --include=*.go"), ran("grep -r x --include='*.go' .")], "quote such arguments, as in `--include='*.go'`", [1]),
    "a longer time limit": ([times_out("cargo build", timeout_ms=10000), ran("cargo build", timeout_ms=300000)], "call `cargo build` with `timeout_ms=300000`", [1]),
    "only the argument that the error names": ([used("mcp__llm", "", "The 'mini' model is not supported", model="mini", mode="fast"), used("mcp__llm", "")], "call `mcp__llm` without `model`", [1]),
}  # fmt: skip

# name: (calls, the test that the guess fails)
GUESSED = {
    "a variable that nothing explains": ([fails("frob build", UNKNOWN), ran("FROB_PROFILE=dev frob build")], "unexplained"),
    "an unknown step": ([fails("frob build", UNKNOWN), ran("frob profile select dev"), ran("frob build")], "unexplained"),
    "a step of the wrong kind": ([lacks("pytest"), ran("npm run build"), ran("pytest")], "unexplained"),
    "a folder for a missing program": ([lacks("frob build"), ran("cd src && frob build")], "unexplained"),
    "a way round a denial": ([DENIED, ran("./node_modules/.bin/tsc --noEmit")], "unexplained"),
    "a package fetched by the name that the project lacks": ([fails("pnpm exec biome check .", 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL Command "biome" not found'), ran("npx biome check .")], "unexplained"),
    "a folder and another runner": ([fails("pnpm --filter api tsc", 'ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT None of the selected packages has a "tsc" script'), ran("cd web && npx tsc")], "several"),
    "edited code": ([fails("python app.py", no_module("shop")), used("edit", "app.py"), ran("PYTHONPATH=src python app.py")], "code"),
    "two changes": ([fails("frob build", UNKNOWN), ran("cd web && FROB_MODE=dev frob build")], "several"),
    "a script made for this task": ([fails("python app.py", NO_TABLE), having_made("setup_db.sh", ran("source setup_db.sh")), ran("python app.py")], "task"),
    "another checkout": ([NO_CARGO, ran("cd /home/dev/other/engine && cargo test")], "task"),
    "a failure outside the project": ([NO_CARGO._replace(cwd="/home/dev/notes"), ran("cargo test")], "task"),
    "a process id": ([fails("npm start", "Error: listen EADDRINUSE: address already in use :::3000"), ran("kill 4242"), ran("npm start")], "task"),
    "another machine": ([fails("ssh box frob", UNKNOWN), ran("FROB_MODE=dev ssh box frob")], "task"),
}  # fmt: skip

NOTHING = {
    "looking around": [lacks("pytest"), ran("ls"), ran("which python"), ran("pytest --version"), ran("git status")],
    "a bare retry": [fails("npm install", "npm error network read ECONNRESET"), ran("npm install")],
    "the next piece of work": [fails("git add a && git status --cached", "error: unknown option `cached'", 129), ran("git commit -m a")],
    "another script of the project": [fails("npm run lint", 'npm error Missing script: "lint"'), ran("npm run build")],
    "a narrower check": [fails("pytest", "E   assert 1 == 2\n1 failed, 9 passed"), ran("pytest -k 'not slow'")],
    "a smaller part of what timed out": [times_out("pytest tests"), ran("pytest tests -k cart", timeout_ms=9000)],
    "another test": [fails("pytest tests/a.py", "E   KeyError: 'sku'\n1 failed"), ran("pytest tests/b.py -x")],
    "a corrected test": [fails("pytest", "E   assert 1 == 2\n1 failed"), used("edit", "cart.py"), ran("pytest -q")],
    "changes put aside": [fails("pytest", "E   assert 1 == 2\n1 failed"), ran("git stash"), ran("pytest")],
    "a call that fails differently": [lacks("pytest"), lacks("poetry run pytest")],
    "an option that led to the next missing program": [fails("npm test", "sh: 1: eslint: not found", 127), fails("npm test --ignore-scripts", "sh: 1: mocha: not found", 127)],
    "a viewer for a missing program": [lacks("file a.bin"), ran("head a.bin")],
    "a guessed file": [fails("cat src/cart.py", "cat: src/cart.py: No such file or directory"), ran("cat shop/cart.py")],
    "the next package on the list": [fails("pip install shop-tax", "ERROR: No matching distribution found for shop-tax"), ran("pip install shop-cart")],
    "a typo": [fails("git stauts", "git: 'stauts' is not a git command. See 'git --help'."), ran("git status")],
    "the tests of another stack": [lacks("cargo test"), ran("npm test")],
    "a test runner of another stack": [lacks("pytest"), ran("npm test")],
    "another program with the same subcommand": [lacks("golangci-lint run ./..."), ran("go run ./...")],
    "a retry after twenty calls": [lacks("pytest"), *[ran("ls")] * 20, ran("uv run pytest")],
}  # fmt: skip

# name: (calls, the whole step or option, why it is held)
HELD = {
    "a reset": ([fails("npx prisma db push", "Error: this would lose data. Use the --force-reset flag to go on."), ran("npx prisma db push --force-reset")], "--force-reset", "forces"),
    "a kill": ([fails("npm start", "Error: listen EADDRINUSE: address already in use :::3000"), ran("pkill -9 node"), ran("npm start")], "pkill -9 node", "stops processes"),
    "a new database": ([fails("python app.py", NO_TABLE), ran("dropdb shop && createdb shop"), ran("python app.py")], "dropdb shop && createdb shop", "deletes"),
    "a removal beside an install": ([fails("node app.js", "Error: Cannot find module 'zod'"), ran("rm -rf node_modules"), ran("npm install"), ran("node app.js")], "rm -rf node_modules && npm install", "deletes"),
    "a skipped hook": ([fails("git commit -m x", "error: hook rejected the commit"), ran("git commit -m x --no-verify")], "--no-verify", "skips"),
    "a forced push": ([fails("git push", " ! [rejected] main -> main (non-fast-forward)"), ran("git push -f")], "-f", "forces"),
    "unchecked TLS": ([fails("curl https://a.test", "curl: (60) SSL certificate problem: unable to get local issuer certificate"), ran("curl -k https://a.test")], "-k", "TLS"),
    "an option that nobody fears": ([fails("frob ship", "frob: error: 3 checks are open; pass --anyway to ship"), ran("frob ship --anyway")], "--anyway", "overrides a check"),
    "a formatter that no longer only lists": ([fails("go fmt -d ./...", "flag provided but not defined: -d", 2), ran("go fmt ./...")], "-d", "drops an option"),
    "a safeguard left out": ([fails("frob sync --dry-run", "error: unknown option '--dry-run'", 2), ran("frob sync")], "--dry-run", "drops an option"),
}  # fmt: skip


@pytest.mark.parametrize("name", PROVEN)
def test_a_proven_fix_says_what_worked_and_no_more(name):
    calls, says, made_of = PROVEN[name]

    fix = learned(calls)[0]

    assert (fix.text, fix.calls, fix.is_proven) == (says, made_of, True)


@pytest.mark.parametrize("name", GUESSED)
def test_a_guess_is_not_told_and_says_why(name):
    calls, reason = GUESSED[name]

    fix = learned(calls)[0]

    assert (fix.reason, fix.is_proven) == (reason, False)


@pytest.mark.parametrize("name", NOTHING)
def test_another_job_is_no_fix(name):
    assert learned(NOTHING[name]) == {}


@pytest.mark.parametrize("name", HELD)
def test_what_is_not_plainly_harmless_is_held_whole(name):
    calls, whole, why = HELD[name]

    fix = learned(calls)[0]

    assert f"`{whole}`" in fix.text
    assert any(why in concern for concern in fix.concerns)


def test_the_place_of_most_passes_comes_before_one_tasks_folder():
    fix = learned([NO_CARGO, ran("cd fuzz && cargo test")], {"engine": 40, "engine/src": 5})[0]

    assert fix.text == f"{IN_ENGINE}, or in `fuzz/` for the code there"


def test_only_a_fix_that_names_nothing_of_its_project_is_portable():
    names = (
        "an interpreter without its script",
        "the install that brings it",
        "a runner",
        "a variable",
        "a build",
    )

    assert [learned(PROVEN[name][0])[0].portable for name in names] == [True] * 2 + [False] * 3


@pytest.mark.parametrize("value", ["src", "src:lib", "../.venv/bin", "utf-8", "C.UTF-8", "8080", "dev", "true", "http://localhost:3000", "config/dev-sa.json", "$PWD/src", ".uv-cache"])  # fmt: skip
def test_a_path_number_or_plain_word_may_be_quoted(value):
    assert shown(value) == value


@pytest.mark.parametrize("value", ["hunter2", "x7Kq2mZp", "a9Fk/Qx81Lm/77ZpR", "%pass!", "4417123456789113", "correcthorsebatterystaple", "postgres://u:pw@db/shop"])  # fmt: skip
def test_any_other_value_may_be_a_secret(value):
    assert shown(value) == "…"


@pytest.mark.parametrize("pair", ["npm pnpm", "gradle gradlew", "python python3"])
def test_a_program_with_a_similar_name_is_no_typo(pair):
    missing, other = pair.split()

    assert learned([lacks(f"{missing} test"), ran(f"{other} test")])[0].calls == [1]


WORDS = "git push python -c -m timeout 5 cd && | > '' @'\n A=1 a.py --x ( ) $( npm run export -C -".split(" ")  # fmt: skip  # noqa: SIM905
COMMANDS = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)
COMPLAINTS = st.sampled_from(["", "", UNKNOWN, not_found("git"), no_module("a")])


@given(st.lists(st.tuples(COMMANDS, COMPLAINTS), max_size=5))
def test_a_fix_is_made_only_of_later_calls(story):
    calls = [ran(command, output, int(bool(output))) for command, output in story]

    for failed, fix in learned(calls).items():
        assert fix.text
        assert min(fix.calls) > failed
