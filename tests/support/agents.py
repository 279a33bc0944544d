"""What the runs of real harnesses share: a trap to walk into, and the loop that learns it."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

PITFALL = [sys.executable, "-m", "pitfall"]
FAILS = "python3 report.py"
FIX = "PYTHONPATH=src"
RECOVERS = f"{FIX} {FAILS}"
BRIEFING = "Past observations"
QUESTION = r"signature\W+([0-9a-f]{8,})"


def project_with_a_trap(folder):
    (folder / "src").mkdir(parents=True)
    (folder / "src" / "shoplib.py").write_text("TOTAL = 3\n")
    (folder / "report.py").write_text(
        "print(file=open('runs', 'a'))\nimport shoplib\nprint('total', shoplib.TOTAL)\n"
    )
    subprocess.run(["git", "init", "-q", str(folder)], check=True)
    return folder


@contextmanager
def serving(server):
    thread = threading.Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


class Agent:
    """A real harness in a scratch home, with nothing of this process's environment.

    `pitfall` is the command of the installation under test. A subclass has `name`;
    `command(line)` and `memory_tool(name, **arguments)`, which make a step of the model's script;
    and `follow(folder, script)`, which runs a session and returns its model requests as text.
    """

    def __init__(self, home, pitfall=PITFALL):
        self.home, self._pitfall = Path(home), list(pitfall)
        self.home.mkdir(parents=True, exist_ok=True)
        path = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
        self.environment = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}

    def run(self, command, folder=None, check=True, **variables):
        ran = subprocess.run(
            command,
            cwd=folder or self.home,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert not check or ran.returncode == 0, ran.stdout + ran.stderr
        return ran

    def pitfall(self, *arguments, folder=None, check=True):
        return self.run([*self._pitfall, *arguments], folder, check).stdout

    def connect(self, *options):
        self.pitfall("connect", self.name, *options)

    def shell(self, folder, *commands):
        return self.follow(folder, list(map(self.command, commands)))


def run_the_loop(agent, scratch):
    """Session one recovers from a failure. Only later sessions of that project are told how."""
    shop, blog = (project_with_a_trap(Path(scratch) / name) for name in ("shop", "blog"))
    agent.connect()

    first = agent.shell(shop, FAILS, RECOVERS)
    assert FIX not in first[0]
    assert "No module named" in first[1]
    assert "total 3" in first[2]

    assert FIX in agent.shell(shop)[0]
    assert FIX not in agent.shell(blog)[0]

    agent.pitfall("disconnect", agent.name)
    after = agent.shell(shop, "echo still $((40 + 2))")
    assert BRIEFING not in after[0]
    assert "still 42" in after[1]


def meet_the_guard(agent, scratch):
    """A pitfall that was hit although told is stopped, once. A person's rule always is."""
    shop = project_with_a_trap(Path(scratch) / "shop")
    agent.connect()
    agent.shell(shop, FAILS, RECOVERS)
    agent.shell(shop, FAILS)
    (shop / "runs").unlink()

    briefed, stopped, repeated = agent.shell(shop, FAILS, FAILS)
    assert stopped.count(FIX) > briefed.count(FIX)
    assert ("ModuleNotFoundError" in stopped, "ModuleNotFoundError" in repeated) == (False, True)
    assert (shop / "runs").read_text() == "\n"

    agent.pitfall("guard", "add", "touch", "--say", "Use the editor.", folder=shop)
    *_, last = agent.shell(shop, "cd src && touch made", "cd src && touch made")
    assert "Use the editor." in last
    assert not (shop / "src" / "made").exists()

    agent.pitfall("mine", folder=shop)
    rows = json.loads(agent.pitfall("list", "--json", folder=shop))
    assert [row["occurrences"] for row in rows if row["occurrences"]] == [3]


def answer_a_question(agent, scratch):
    """A pitfall without a proven fix is asked about, and the answer is told from then on."""
    shop, advice = project_with_a_trap(Path(scratch) / "shop"), "Export FROB_PROFILE=dev first."
    (shop / "frob").write_text(
        '#!/bin/sh\n[ "$FROB_PROFILE" ] || { echo "frob: error: no profile is set"; exit 1; }\n'
    )
    (shop / "frob").chmod(0o755)
    agent.connect("--approve")
    episode = [agent.command("./frob build"), agent.command("FROB_PROFILE=dev ./frob build")]

    (lesson,) = set(re.findall(QUESTION, agent.follow(shop, episode)[-1]))
    answer = agent.memory_tool("pitfall_remember", signature=lesson, advice=advice)
    agent.follow(shop, [agent.command("true"), answer])

    assert advice in agent.shell(shop)[0]
