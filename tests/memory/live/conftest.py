import itertools

import pytest

from pitfall.memory import settings
from pitfall.memory.gate import Gate
from pitfall.memory.live import dispatch
from pitfall.memory.opening import open_store
from pitfall.records.change import PERSON

NOT_FOUND = "bash: line 1: {}: command not found"


class Session:
    """Sends one session's events to the live code, and returns what the model would be told."""

    def __init__(self, root, folder, name, **shared):
        self.root, self.name = root, name
        self.shared = {"session": name, "cwd": str(folder), "harness": "generic", **shared}
        self.briefing = self.send("start")

    def send(self, kind, **fields):
        return dispatch.handle(self.root, {**self.shared, "event": kind, **fields})

    def run(self, command, output="", code=0, tool="bash", **fields):
        call = {"arguments": {"command": command}, "output": output, "exit_code": code}
        return self.send("call", tool=tool, **call, **fields)

    def lack(self, command, **fields):
        return self.run(command, NOT_FOUND.format(command.split()[0]), 127, **fields)

    def edit(self, path):
        return self.send("call", tool="edit", arguments={"file_path": path}, output="")

    def learn_pytest(self, runner="uv run"):
        self.lack("pytest tests/a.py")
        self.run(f"{runner} pytest tests/a.py")
        return self

    @property
    def pitfalls(self):
        """The briefing up to its recipes."""
        return self.briefing.partition("What has worked here:")[0]


@pytest.fixture(autouse=True)
def on_linux(monkeypatch):
    """The sessions here use bash, and a briefing depends on the system and its usual shell."""
    monkeypatch.setattr("pitfall.memory.environment.system", lambda: "linux")


@pytest.fixture
def session(store, shop):
    names = (f"s{number}" for number in itertools.count(1))
    return lambda folder=shop, **shared: Session(store.root, folder, next(names), **shared)


@pytest.fixture
def lessons(store):
    """Reads all but the recipes, oldest first."""

    def read():
        with open_store(store.root) as opened:
            found = (x for x in opened.lessons.select() if x.category != "recipe")
            return sorted(found, key=lambda lesson: lesson.created)

    return read


@pytest.fixture
def told(store, lessons):
    """The oldest lesson as the gate tells it."""
    return lambda: Gate(store).tell(lessons()[0])


@pytest.fixture
def configure(store):
    def write(**values):
        settings.configure(store, values, PERSON)

    return write


@pytest.fixture
def blog(tmp_path):
    """Another project's folder."""
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    return tmp_path / "blog"
