"""Every test gets a scratch home and store, so that none can reach a real client's files."""

import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

MOVES_A_HOME = (
    "DSH_HOME DSH_PROFILE DSH_PROFILE_DIR CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME"
    " COPILOT_HOME QWEN_HOME QWEN_RUNTIME_DIR PI_CODING_AGENT_DIR"
    " XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME DBUS_SESSION_BUS_ADDRESS"
    " GIT_CONFIG_GLOBAL"
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in MOVES_A_HOME.split():
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("APPDATA", str(home / "AppData" / "Roaming"))
    monkeypatch.setenv("PITFALL_HOME", str(home / ".pitfall"))
    return home


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """On a busy machine the hook leaves work for its next event, which no test should hang on."""
    monkeypatch.setattr("pitfall.memory.hook_store.DRAINING_BUDGET", 60)


@pytest.fixture
def store(home):
    from pitfall.store.store import Store

    with Store(str(home / ".pitfall")) as store:
        yield store


@pytest.fixture
def shop(tmp_path):
    """A project's folder."""
    folder = tmp_path / "shop"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest.fixture
def project(store, shop):
    from pitfall.memory.projects import project_at

    return project_at(store, str(shop))
