"""Rules that a user keeps in the store."""

from pathlib import Path

import pytest

from pitfall.memory import rulebook

RULE = """\
- id: vpn
  needles: [ledger-gw]
  pattern: 'ledger-gw (?P<key>\\w+) is asleep'
  title: The {key} gateway sleeps
  advice: Run `wake {key}`.
"""
ASLEEP = "ledger-gw east is asleep"


@pytest.fixture
def write(store):
    def write(text, encoding="utf-8", name="mine.yaml"):
        path = Path(store.root, "rules", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))

    return write


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [(RULE, "utf-8", "a.yaml"), (RULE.replace("\n", "\r\n"), "utf-8-sig", "A.YML")],
    ids=["plain", "as Notepad saves it"],
)
def test_a_users_rule_counts_at_once(session, write, text, encoding, name):
    agent = session()
    agent.lack("rg")
    write(text, encoding, name)

    agent.run("./sync", ASLEEP, 1)

    assert "- The east gateway sleeps. Run `wake east`." in session().briefing


def test_a_users_rule_can_replace_a_shipped_one(session, write, lessons):
    write("id: command-not-found\nverdict: ordinary\nneedles: command not found\n")

    session().lack("rg")

    assert lessons() == []


def test_a_users_rule_sees_output_behind_exit_code_0(session, write, lessons):
    write(RULE)

    session().run("./sync | tail", ASLEEP, 0)

    assert [lesson.rule for lesson in lessons()] == ["vpn"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (RULE + "- id: b\n  needle: [xy]\n", 6, "`needle` is not a key"),
        (RULE + "- {id: b, title: t, needles: [xy], pattern: '(a+)+'}\n", 6, "can hang"),
        (
            RULE + "- {id: b, title: t, needles: [xy], pattern: '('}\n",
            6,
            "not a regular expression",
        ),
        ("- id: [", 2, "not valid YAML"),
    ],
)
def test_a_bad_rule_is_skipped_and_reported(session, write, store, lessons, text, line, cause):
    write(text)

    session().lack("rg")

    (problem,) = rulebook.problems(store.root)
    assert (problem.path, problem.line, cause in problem.cause) == ("rules/mine.yaml", line, True)
    assert len(lessons()) == 1


@pytest.mark.parametrize(
    ("priority", "command", "output"),
    [
        (0, "ssh box sync", ASLEEP),
        (-1, "pytest", f"E   RuntimeError: {ASLEEP}\n1 failed in 0.1s"),
        (6, "sync", f"`sync` rejected: blocked by policy, as {ASLEEP}"),
    ],
)
def test_a_users_rule_does_not_yield_where_a_shipped_one_would(
    session, write, priority, command, output
):
    write(f"{RULE}  priority: {priority}\n")

    session().run(command, output, 1)

    assert "The east gateway sleeps" in session().briefing
