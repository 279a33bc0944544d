"""Per-call events through the MCP server, in the real Claude Code and Codex. Opt-in."""

import json
import os
import re
import signal
import tomllib
from contextlib import suppress

import pytest
import tomlkit

from tests.support.agents import BRIEFING, FAILS, FIX, RECOVERS, project_with_a_trap
from tests.support.clis import ClaudeCode, Codex, CodexInCodeMode

pytestmark = pytest.mark.real_clis
HOOK_ERROR = r"hook error|not connected|no guard rule|hook (failed|timed out)"


@pytest.fixture(params=[ClaudeCode, Codex, CodexInCodeMode])
def agent(request, tmp_path, modules):
    agent = request.param(tmp_path / "home", modules)
    agent.connect()
    hooks = agent.home / (".codex/hooks.json" if agent.name == "codex" else ".claude/settings.json")
    assert "mcp_tool" in hooks.read_text()
    return agent


@pytest.fixture
def shop(tmp_path):
    return project_with_a_trap(tmp_path / "shop")


def change_server(agent, change):
    if agent.name == "codex":
        path, key, load, dump = ".codex/config.toml", "mcp_servers", tomllib.loads, tomlkit.dumps
    else:
        path, key, load, dump = ".claude.json", "mcpServers", json.loads, json.dumps
    settings = load((agent.home / path).read_text())
    change(settings[key]["pitfall"])
    agent.write(path, dump(settings))


def start_server_after(agent, line):
    def wrap(server):
        server["args"] = ["-c", f'{line}; exec "$@"', "sh", server["command"], *server["args"]]
        server["command"] = "sh"

    change_server(agent, wrap)


def signaller(agent):
    """Returns a function that signals the server which the next session starts."""
    start_server_after(agent, 'echo $$ > "$HOME/server.pid"')
    return lambda number: os.kill(int((agent.home / "server.pid").read_text()), number)


def finding(agent, check):
    findings = json.loads(agent.pitfall("doctor", "--json", check=False))["findings"]
    return next((x for x in findings if (x["subject"], x["check"]) == (agent.name, check)), None)


def occurrences(agent, shop):
    rows = json.loads(agent.pitfall("list", "--json", folder=shop))
    return [row["occurrences"] for row in rows if row["occurrences"]]


def assert_recovered(agent, shop, requests):
    """The calls ran, the model read of no trouble, and the fix was learned, once."""
    assert "total 3" in requests[-1]
    assert not re.search(HOOK_ERROR, requests[-1])
    assert FIX in agent.pitfall("brief", folder=shop)
    assert occurrences(agent, shop) == [1]


def test_a_session_that_is_heard_raises_no_alarm(agent, shop):
    unusual = ["grep nothing report.py", "true", "echo '${cwd} $& 美'", "seq 900000"]
    assert_recovered(agent, shop, agent.shell(shop, *unusual, FAILS, RECOVERS))
    assert finding(agent, "server") is finding(agent, "results") is None
    assert finding(agent, "last event")["state"] == "ok"
    assert "None in the last day" in agent.pitfall("doctor", check=False)


def test_a_failure_in_a_huge_call_is_learned_and_hinted(agent, shop):
    agent.shell(shop, FAILS, RECOVERS)
    before, after = agent.shell(shop, f"{FAILS} # {'x' * 100_000}")
    assert after.count(FIX) > before.count(FIX)


@pytest.mark.parametrize("trouble", ["gone", "off"])
def test_without_the_server_the_sweep_learns_and_the_person_is_told(agent, shop, trouble):
    if trouble == "gone":
        start_server_after(agent, "exit 1")
    elif agent.name == "codex":
        agent.trust += ("-c", "mcp_servers.pitfall.enabled=false")
    else:
        agent.options = ["--strict-mcp-config"]
    assert_recovered(agent, shop, agent.shell(shop, FAILS, RECOVERS))
    lapse = finding(agent, "server")
    assert (lapse["state"], "--commands" in lapse["remedy"]) == ("fail", True)
    assert re.search(r"\d+\.\d+\.\d+ .*: 2,", lapse["detail"])

    agent.connect("--commands")
    agent.pitfall("guard", "add", "touch", "--say", "Use the editor.", folder=shop)
    assert "Use the editor." in agent.shell(shop, "touch made")[-1]
    assert finding(agent, "server")["state"] == "note"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_server_that_dies_or_hangs_midway_loses_nothing(agent, shop, number):
    send = signaller(agent)
    script = list(map(agent.command, ["true", FAILS, RECOVERS]))
    script[1]["first"] = lambda: send(number)
    try:
        requests = agent.follow(shop, script)
    finally:
        if number == signal.SIGSTOP:
            with suppress(ProcessLookupError):
                send(signal.SIGCONT)
    assert_recovered(agent, shop, requests)
    is_restarted = agent.name == "claude-code" and number == signal.SIGKILL
    assert is_restarted or finding(agent, "server")["state"] == "fail"

    agent.shell(shop, "true")
    assert finding(agent, "server") is None


def test_a_server_that_starts_late_loses_nothing(agent, shop):
    start_server_after(agent, "sleep 8")
    assert_recovered(agent, shop, agent.shell(shop, FAILS, RECOVERS, "sleep 4"))


@pytest.mark.parametrize("agent", [ClaudeCode, Codex], indirect=True)
@pytest.mark.parametrize("has_server", [True, False])
def test_a_subagent_is_guarded_and_learned_from(agent, shop, has_server):
    agent.pitfall("guard", "add", "touch", "--say", "Use the editor.", folder=shop)
    if not has_server:
        start_server_after(agent, "exit 1")
    steps = list(map(agent.command, [FAILS, RECOVERS, "touch made"]))
    agent.follow(shop, agent.subagent(steps))
    assert (shop / "made").exists() != has_server
    assert bool(finding(agent, "server")) != has_server
    assert FIX in agent.pitfall("brief", folder=shop)
    agent.pitfall("mine", folder=shop)
    assert occurrences(agent, shop) == [1]


def test_the_model_can_neither_see_nor_call_the_hook_s_tool(agent, shop):
    forged = {"harness": agent.name, "hook_event_name": "SessionStart", "cwd": str(shop)}
    first, last = agent.follow(shop, [agent.memory_tool("hook", session_id="forged", **forged)])
    assert "pitfall__hook" not in first
    assert last.count(BRIEFING) == first.count(BRIEFING)
    assert re.search("No such tool|unsupported call", last)


def test_until_codex_trusts_the_served_hooks_the_lapse_is_told(tmp_path, modules, shop):
    agent = Codex(tmp_path / "home", modules)
    agent.trust = ()
    agent.connect("--commands")
    agent.accept_hooks()
    assert "pitfall connect codex" in finding(agent, "server")["remedy"]
    agent.connect()
    assert "2 of 8" in finding(agent, "trusted")["detail"]
    assert_recovered(agent, shop, agent.shell(shop, FAILS, RECOVERS))
    assert finding(agent, "server")["state"] == "fail"
