import os
import subprocess
import time

import pytest

from tests.support.command_line import NOT_FOUND, PITFALL, hit_and_fix, hit_and_fix_riskily, session


@pytest.fixture
def two_waiting(shop):
    """One was hit although told. The other recurs, and has only a risky guess."""
    for name in ("s1", "s2"):
        hit_and_fix(shop, name)
        hit_and_fix_riskily(shop, f"risky {name}")
    session(shop, "s3", ("pytest", NOT_FOUND, 127))


def test_the_queue_as_json_and_rulings_by_id(pitfall, two_waiting):
    safe, risky = pitfall.json("review")
    assert (safe["reason"], risky["reason"]) == ("hit-again", "unconfirmed")
    assert (safe["failed"], safe["worked"]) == ("pytest", "uv run pytest")
    assert [(x["number"], bool(x["time"])) for x in safe["episode"]] == [(None, True), (1, True)]
    assert "uv run pytest" in pitfall("review")
    ruled = pitfall.json("review", "use-guess", risky["id"])
    assert pitfall.json("show", risky["id"])["told"].startswith(risky["told_if_guessed"])
    pitfall("undo", ruled["change"])
    assert pitfall.run("review", "use-call", risky["id"], "--call", 7).is_refusal(1, "number 7")
    pitfall("review", "right", safe["id"], risky["id"])
    assert pitfall.json("show", risky["id"])["fix"] is None
    assert pitfall("review") == "Nothing to review.\n"


def test_not_now_lasts_until_it_recurs(pitfall, shop, two_waiting):
    ids = [row["id"] for row in pitfall.json("review")]
    assert "until it recurs" in pitfall("review", "not-now", *ids)
    assert pitfall.json("review") == []
    hit_and_fix_riskily(shop, "again")
    assert [row["id"] for row in pitfall.json("review")] == ids[1:]


def test_what_needs_nobody_is_listed_only_when_asked_for(pitfall, shop):
    hit_and_fix(shop)
    assert pitfall.json("review") == []
    assert [row["reason"] for row in pitfall.json("review", "--all")] == ["new"]


@pytest.mark.parametrize(
    "arguments", [["right"], ["write", "a"], ["right", "a", "--call", "1"], ["--text", "a"]]
)
def test_arguments_that_do_not_go_together(pitfall, arguments):
    assert pitfall.run("review", *arguments).code == 2


def test_on_a_terminal_one_key_rules_and_moves_on(pitfall, two_waiting):
    termios = pytest.importorskip("termios")
    assert len(pitfall.json("review")) == 2
    ours, theirs = os.openpty()
    process = subprocess.Popen([*PITFALL, "review"], stdin=theirs, stdout=theirs, stderr=theirs)
    for key in b"nzyl":
        shown = b""
        while b"quit" not in shown:
            shown += os.read(ours, 4096)
        while termios.tcgetattr(theirs)[3] & termios.ICANON:  # what comes sooner is thrown away
            time.sleep(0.01)
        os.write(ours, bytes([key]))
    assert process.wait(30) == 0
    os.close(ours), os.close(theirs)
    assert pitfall.json("review") == []
    assert [x["standing"] for x in pitfall.json("list", "--kind", "pitfall")] == [
        "written",
        "unconfirmed",
    ]
