"""What the runs of real harnesses share: a trap to walk into, and the loop that learns it."""

import os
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


def project_with_a_trap(folder):
    (folder / "src").mkdir(parents=True)
    (folder / "src" / "shoplib.py").write_text("TOTAL = 3\n")
    (folder / "report.py").write_text("import shoplib\nprint('total', shoplib.TOTAL)\n")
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

    `pitfall` is the command of the installation under test. A subclass has `name`, and
    `shell(folder, *commands)`, which runs a session and returns its model requests as text.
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

    def connect(self):
        self.pitfall("connect", self.name)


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
