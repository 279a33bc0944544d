"""Sessions that go through the live hook, with a clock that the test sets."""

from datetime import UTC, datetime, timedelta

from pitfall.memory.live import dispatch
from pitfall.memory.opening import refresh
from pitfall.records import times

GLOB = ("grep -rn total --include=*.py .", "(eval):1: no matches found: --include=*.py", 1)
QUOTED = ("grep -rn total --include='*.py' .", "a.py:1", 0)
NO_SCRIPT = ("npm run typecheck", 'npm error Missing script: "typecheck"', 1)
NO_WOMBAT = ("wombat check", "bash: line 1: wombat: command not found", 127)
NPX_WOMBAT = ("npx wombat check", "ok", 0)


def repository(parent, name):
    (parent / name / ".git").mkdir(parents=True)
    return parent / name


class Agent:
    """A session that has started. Each event comes `pace` seconds after the one before it."""

    def __init__(self, store, folder, name, minutes_ago=0, pace=0):
        self.store, self.where = store, {"session": name, "cwd": str(folder), "harness": "generic"}
        self.behind, self.pace = timedelta(minutes=minutes_ago), timedelta(seconds=pace)
        self.briefing = self.send("start")

    def send(self, event, **fields):
        self.behind -= self.pace
        time = times.stamp(datetime.now(UTC) - self.behind)
        return dispatch.handle(
            self.store.root, {"event": event, "time": time} | self.where | fields
        )

    def run(self, *calls):
        """Each is a command with its output and exit code, or the fields of another tool's call."""
        said = [self.send("call", **_fields(call)) for call in calls]
        self.store.reindex()
        return said

    def announce(self, command):
        return self.send("before", tool="bash", arguments={"command": command})

    def end(self):
        self.send("end")
        refresh(self.store)


def sessions(store, folder, *calls, names="ab"):
    """The same calls in each session, which then ends."""
    for name in names:
        agent = Agent(store, folder, f"{folder.name}-{name}")
        agent.run(*calls)
        agent.end()


def _fields(call):
    if isinstance(call, dict):
        return call
    command, output, code = call
    return {"tool": "bash", "arguments": {"command": command}, "output": output, "exit_code": code}
