import pytest

from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.failure.error_words import may_have_failed, passed_jobs
from tests.learn.failure.calls import diagnosed, fails, named, ran, refused


@pytest.mark.parametrize(
    ("call", "passed"),
    [
        (ran("make && pytest"), "make pytest"),
        (ran("make; pytest", "words"), "pytest"),
        (ran("make || pytest", "words"), ""),
        (ran("make && pytest | tail", "words"), "make tail"),
        (ran("(make && pytest) | tail", "words"), "tail"),
        (ran("make && pytest", "words", None), ""),
        (ran("make & pytest", "words"), "pytest"),
        (ran("if make; then pytest; fi", "words"), "fi"),
        (ran("set -e\nmake\npytest", "words"), "set make pytest"),
        (ran("set -o pipefail; pytest | tail", "words"), "pytest tail"),
        (ran("make; echo build=$?; ls", "build=0"), "make ls"),
        (ran("make; echo build=$?; ls", "build=2"), "ls"),
        (ran("make | tail; echo $?", "words\n0"), "tail echo"),
        (ran("make | tail; echo ${PIPESTATUS[0]}", "words\n0"), "make tail echo"),
        (ran("make && echo BUILT; ls", "BUILT"), "make ls"),
        (ran("make && echo BUILT; ls", "words"), "ls"),
        (ran("./gradlew check 2>&1 | tail -1", "See the report for details."), "tail"),
        (ran("./gradlew check 2>&1 | tail -1", "BUILD SUCCESSFUL in 4s"), "gradlew tail"),
        (ran("pytest | tail", "3 passed in 0.1s"), "pytest tail"),
        (ran("pytest | tail", "1 failed, 3 passed in 0.1s"), "tail"),
        (ran("cargo test | tail", "test result: ok. 10 passed; 0 failed"), "cargo tail"),
        (ran("go test ./... | head -1", "ok  \tshop\t0.1s"), "head"),
        (ran("pnpm build | tail; pnpm vitest run", " Tests  4 passed (4)", None), "vitest"),
        (ran("pytest | tail; npx jest | cat", "3 passed in 0.1s"), "cat"),
        (ran("npm ci 2>&1 | tail", "added 120 packages in 3s"), "npm tail"),
        (ran("pip install a", "Requirement already satisfied\nERROR: no b\n1\n2\n3", None), ""),
        (ran("npx tsc --noEmit 2>&1 | head", ""), "tsc head"),
        (ran("npx tsc --noEmit 2>&1 | grep cart | head", ""), "head"),
        (fails("make && pytest && ls", "bash: line 1: pytest: command not found", 127), "make"),
        (fails("make; pytest", "bash: line 1: pytest: command not found", 127), ""),
        (fails('make && git commit -m "Fix', 'zsh:1: unmatched "'), ""),
        (refused("bash", "Blocked: sleep 90 followed by: ls", command="make && sleep 90"), ""),
        (ran("make && pytest", "3 passed")._replace(cancelled=True), ""),
    ],
    ids=named,
)
def test_only_what_is_shown_to_have_passed_has_passed(call, passed):
    parsed, failure = parse_call(call), diagnosed(call)
    known = passed_jobs(call, parsed, failure and failure.job)

    assert [
        job.name for job, is_so in zip(parsed.jobs, known, strict=True) if is_so
    ] == passed.split()


@pytest.mark.parametrize(
    "call",
    [
        ran("npm test", "error: provoked on purpose\n3 passing"),
        ran("cargo test | tail", "test result: ok. 10 passed; 0 failed; 0 ignored"),
        ran("grep -rn raise src | head", "src/a.py:4: raise ValueError(name)"),
        ran("git status --short; git log -1 --oneline", " M a.py\n4f2a9c1 Fix an error"),
    ],
    ids=named,
)
def test_an_ordinary_pass_needs_no_diagnosis(call):
    assert not may_have_failed(call, parse_call(call))


def test_a_users_needle_is_an_alarm():
    call = ran("depot sync | tail", "The moon is down")

    assert [may_have_failed(call, parse_call(call), x) for x in ([], ["moon is"])] == [False, True]


def test_a_chain_of_any_length_can_be_read():
    call = ran("make && " * 1000 + "ls")

    assert passed_jobs(call, parse_call(call), None)[-1]
