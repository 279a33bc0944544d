import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.failure.diagnosis import as_suspect, worded_by_rule
from tests.learn.failure.calls import diagnosed, fails, named, ran, refused, shipped_rules

names = st.from_regex(r"[a-z]{3,8}_[a-z]{3,8}", fullmatch=True)
numbers = st.integers(1, 99999)
hashes = st.from_regex(r"[0-9][0-9a-f]{11}", fullmatch=True)
varying = st.fixed_dictionaries({"folder": names, "file": names, "n": numbers, "hash": hashes})

COMPLAINTS = [
    "bash: line {n}: pytest: command not found",
    "  File \"/home/{folder}/{file}.py\", line {n}\nModuleNotFoundError: No module named 'yaml'",
    "frob: error: cannot lock /var/{folder}/{file}.db: held by process {n}",
    "2026-01-31T09:30:00Z error: worker {hash} lost its lease after {n} ms",
    "frob: {file} must be registered before it is built",
    "fatal: The current branch {folder}/{file} has no upstream branch.",
    "ERROR: Not on a numbered branch. Current branch: {folder}",
    "error: unable to open C:\\Users\\{folder}\\{file}.txt at 0x{hash}",
]


def only_ordinary_rules():
    return shipped_rules()._replace(
        rules=tuple(rule for rule in shipped_rules().rules if rule.verdict == "ordinary")
    )


@pytest.mark.parametrize("complaint", COMPLAINTS)
@settings(max_examples=20)
@given(first=varying, second=varying, specific_rules=st.booleans())
def test_a_signature_ignores_what_varies(complaint, first, second, specific_rules):
    rules = shipped_rules() if specific_rules else only_ordinary_rules()

    one, other = (
        diagnosed(fails(f"frob build {v['file']}", complaint.format(**v)), rules).signature
        for v in (first, second)
    )

    assert one == other != ""


@pytest.mark.parametrize("specific_rules", [True, False])
def test_a_signature_keeps_what_identifies_the_cause(specific_rules):
    rules = shipped_rules() if specific_rules else only_ordinary_rules()
    outputs = [f"bash: {name}: command not found" for name in ("rg", "fd", "pytest")]
    outputs += [f"ModuleNotFoundError: No module named '{name}'" for name in ("yaml", "numpy")]

    assert len({diagnosed(fails("./run", o), rules).signature for o in outputs}) == len(outputs)


@pytest.mark.parametrize(
    "call",
    [
        ran("cat build.log", "bash: pytest: command not found", None),
        ran("grep -rn Error src | head", "src/a.py:3:ModuleNotFoundError: No module named 'x'"),
        ran("npm run build 2>&1 | tail", "npm warn deprecated a@1: cannot find module\nbuilt"),
        ran("apt-get update && apt-get install -y jq", "debconf: apt-utils is not installed"),
        ran("make | tail", "ERROR: could not find sphinx\n" + "copied\n" * 9 + "Build succeeded"),
        ran("pytest | tail", "--- Captured stderr ---\nsh: 1: convert: not found\n=== slow ==="),
        ran("bun test | tail", "error: Database connection failed\n 12 pass\n 0 fail"),
        ran("git log --oneline | head", "4f2a9c1 Keep a scanner error from aborting the upload"),
        ran("go test ./... | tail", "/home/dev/.bashrc: line 1: frob: command not found\nok  shop"),
        ran("timeout 5 npm run dev; echo done", "ready", None),
    ],
    ids=named,
)
def test_alarming_text_is_no_failure(call):
    assert diagnosed(call) is None


@pytest.mark.parametrize(
    "call",
    [
        fails("which rg", ""),
        fails("rg --version", "bash: rg: command not found", 127),
        fails("python -c 'import yaml'", "ModuleNotFoundError: No module named 'yaml'"),
        fails("pytest", "sh: 1: pytest: not found")._replace(cancelled=True),
        fails("npm run dev", "listening\n^C", 130),
        fails("cat src/crat.py", "cat: src/crat.py: No such file or directory"),
        fails("git log -1 --format=%s && grep -r total src", "Add the cart page"),
        fails("ls docs 2>/dev/null", "", 2),
        fails("depot show T-41", 'Error: no ticket found matching "T-41"'),
        fails("gh pr checks 4", "lint\tfail\t4s\thttps://ci/1\nunit\tpending\t0\thttps://ci/2", 8),
        fails("gh pr create --fill", "pull request create failed: HTTP 503: Service Unavailable"),
        fails("git push", "fatal: unable to access 'https://a.example/': Connection reset by peer"),
        fails("git rebase main", "CONFLICT (content): in a.py\nerror: could not apply 4f2a9c1"),
        refused("read", "InputValidationError: Read failed:\nThe parameter `offset` is no number"),
        refused("edit", "String to replace not found in file.", file_path="a.py"),
    ],
    ids=named,
)
def test_everyday_failures_are_ordinary(call):
    assert diagnosed(call).verdict == "ordinary"


def test_powershells_table_is_read_as_one_line():
    table = (
        "frob: \nLine |\n   2 |  frob x\n     |  ~~~~\n"
        "     | The thing cannot be\n     | found here."
    )

    assert diagnosed(fails("frob x", table)).symptom == "frob: The thing cannot be found here."


@pytest.mark.parametrize(
    ("command", "name", "folder", "variables"),
    [
        ("cd web && CI=1 npx jest -t 'a && b' | tail -5", "jest", "web", ("CI=1",)),
        ("timeout 60 uv run --with x python -m pytest", "pytest", "", ()),
        ('bash -lc "cd api; poetry run mypy ."', "mypy", "api", ()),
        (
            "Set-Location 'my app'; & .\\.venv\\Scripts\\python.exe tools\\sync.py",
            "sync",
            "my app",
            (),
        ),
        ("python3 - <<'EOF'\nimport os; rm -rf\nEOF", "python", "", ()),
    ],
)
def test_a_job_is_found_inside_its_wrappers(command, name, folder, variables):
    jobs = parse_call(ran(command)).jobs
    job = next(job for job in jobs if job.activity != "nothing")

    assert (job.name, job.folder, job.variables) == (name, folder, variables)


@pytest.mark.parametrize(
    ("call", "title", "symptom"),
    [
        (
            fails(
                "ssh ci 'frob build'", "Welcome to Ubuntu 24.04\n * Support: none\nfrob: no profile"
            ),
            "ssh",
            "frob: no profile",
        ),
        (
            fails("depot ticket show 41", "API: boards (legacy) are being retired."),
            "depot ticket show",
            "API: boards (legacy) are being retired.",
        ),
        (
            fails(
                "git add -A && git commit -m Fix && git push",
                "Subject lacks a ticket\nhusky - pre-commit script failed (code 1)",
            ),
            "git commit",
            "Subject lacks a ticket",
        ),
        (
            fails(
                "git add a.log && git commit -m Fix",
                "The following paths are ignored by one of your .gitignore files:\na.log",
            ),
            "git add",
            "The following paths are ignored by one of your .gitignore files:",
        ),
        (
            fails(
                "npm run pack",
                "✓ rejects an invalid name\nError: the licence expired\nnpm error code 1",
            ),
            "npm pack",
            "Error: the licence expired",
        ),
        (
            ran(
                'echo "== a"; depot sync | tail; echo "== b"; relay sync | tail',
                "== a\nerror: the vault is locked\n== b\nsynced",
            ),
            "depot sync",
            "error: the vault is locked",
        ),
        (
            ran(
                "git fetch && gh issue view 4 --comments 2>&1 | head",
                "GraphQL: Boards are being deprecated.",
            ),
            "gh issue view",
            "GraphQL: Boards are being deprecated.",
        ),
        (
            ran(
                "python a.py; .venv/bin/python -m pytest | tail",
                "bash: line 1: python: command not found\n3 passed",
            ),
            "a",
            "bash: line 1: python: command not found",
        ),
        (
            fails(
                "cargo package",
                "error: failed to verify manifest\n\nCaused by:\n  a version is required",
                101,
            ),
            "cargo package",
            "error: failed to verify manifest Caused by: a version is required",
        ),
        (fails("./scripts/plan.sh", "", 3), "plan", "exit code 3 and no message"),
    ],
    ids=named,
)
def test_a_trap_has_its_error_line_and_its_job(call, title, symptom):
    found = diagnosed(call)

    assert found.verdict in ("pitfall", "suspect")
    assert (found.job.title, found.symptom, found.is_sure) == (title, symptom, True)


@pytest.mark.parametrize(
    "call",
    [
        fails("depot sync && relay sync", "error: the vault is locked"),
        fails("depot sync", "".join(f"copying part {n} now\n" for n in range(30))),
    ],
    ids=named,
)
def test_a_guess_is_not_sure(call):
    assert not diagnosed(call).is_sure


@pytest.mark.parametrize(
    ("command", "output", "file"),
    [
        (
            "pnpm typecheck",
            "src/old.ts({n},8): error TS2307: Cannot find module './Old'.",
            "src/old.ts",
        ),
        (
            "go vet ./...",
            "# shop\ncache/map.go:{n}:13: possible misuse of a pointer",
            "cache/map.go",
        ),
        (
            "cargo clippy",
            "error: method `total` is never used\n  --> src/cart.rs:{n}:8",
            "src/cart.rs",
        ),
        (
            "npx eslint .",
            "/shop/src/a.js\n  {n}:5  error  Missing semicolon  semi",
            "/shop/src/a.js",
        ),
        (
            "pytest",
            "FAILED tests/test_a.py::test_sum - assert {n} == 2\n1 failed",
            "tests/test_a.py",
        ),
        (
            "go test",
            "--- FAIL: TestSum (0.{n}s)\n    sum_test.go:{n}: permission denied",
            "sum_test.go",
        ),
    ],
)
def test_work_is_known_by_its_complaint_and_its_file(command, output, file):
    first, moved = (diagnosed(fails(command, output.format(n=n))) for n in (7, 31))
    elsewhere = diagnosed(fails(command, output.format(n=7).replace(file, file.replace(".", "2."))))
    piped = diagnosed(ran(f"{command} 2>&1 | tail", output.format(n=7)))

    assert (first.verdict, first.file, first.is_sure) == ("work", file, True)
    assert first.signature == moved.signature == piped.signature != elsewhere.signature


def test_a_silent_crash_is_one_cause_whatever_ran():
    commands = ("node --version", "npm test", "python build.py")
    found = [diagnosed(fails(command, "", 3221225794, "pwsh")) for command in commands]

    assert {(each.verdict, each.signature) for each in found} == {
        ("suspect", "silent-crash:3221225794")
    }


def test_backticks_are_one_cause_and_no_missing_program():
    calls = [
        ran('gh pr comment 4 --body "Moved `total` out"', "zsh:1: command not found: total"),
        fails('rg "the ` sign" src', 'zsh:1: unmatched "'),
    ]

    assert [(x.signature, x.job.name) for x in map(diagnosed, calls)] == [
        ("backticks-run:", "gh"),
        ("backticks-run:", "rg"),
    ]


def test_a_hooks_refusal_is_known_by_its_reason():
    reason = (
        "PreToolUse:Bash hook error: [./guard.sh]: Use pnpm in this project, never npm (rule {})"
    )
    calls = (refused("bash", reason.format(n), command=x) for n, x in enumerate(("npm i", "npm t")))

    assert len({diagnosed(call).signature for call in calls}) == 1


@pytest.mark.parametrize(
    ("call", "title"),
    [
        (
            fails("rtk bun run test", "error: unrecognized subcommand 'bun'", 2),
            "`rtk` has no subcommand `bun`",
        ),
        (
            fails("git lfs pull", "git: 'lfs' is not a git command."),
            "`git` has no subcommand `lfs`",
        ),
        (
            fails("depot api list --raw", "Error: unknown flag: --raw"),
            "`depot api list` rejects the option `--raw`",
        ),
        (
            fails(
                "relay send build -P a.md",
                "error: unexpected argument '-P' found\n\nUsage: relay send [OPTIONS] <NAME>",
                2,
            ),
            "`relay send` rejects the option `-P`",
        ),
    ],
    ids=named,
)
def test_a_title_names_what_refused(call, title):
    found = diagnosed(call)

    assert worded_by_rule(found.rule.title["en"], found) == title


def test_what_another_machine_lacks_is_not_missing_here():
    output = "bash: line 1: bundle: command not found"
    here, there = (
        diagnosed(fails(x, output, 127)) for x in ("bundle install", "ssh ci 'bundle install'")
    )

    assert (there.verdict, there.rule) == ("suspect", None)
    assert here.signature != there.signature


def test_a_person_can_call_any_call_a_trap():
    call = ran("depot sync", "nothing was synced today")
    found = as_suspect(call, parse_call(call), None, shipped_rules().words)

    assert (found.verdict, found.symptom) == ("suspect", call.output)
    assert found.signature


@given(
    command=st.lists(
        st.sampled_from(["a", "git x", "echo $?", "|", "&&", ";", "`", '"', "$(", " "])
    ),
    output=st.lists(
        st.sampled_from(["error:", "\n", " ", "FAILED a.py", "zsh:1: ", "\x1b[0m", "x"])
    ),
    code=st.sampled_from([None, 0, 1, 124, 127]),
    tool=st.sampled_from(["bash", "pwsh", "read"]),
)
def test_any_call_can_be_diagnosed(command, output, code, tool):
    found = diagnosed(ran("".join(command), "".join(output), code, tool))

    assert found is not None or not code
