"""The real command-line harnesses. Opt in with `pytest -m real_clis`."""

import json
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from pitfall.store.disk import heartbeat
from tests.support.agents import (
    BRIEFING,
    FAILS,
    FIX,
    RECOVERS,
    answer_a_question,
    meet_the_guard,
    project_with_a_trap,
    run_the_loop,
)
from tests.support.clis import ClaudeCode, Codex, CodexInCodeMode, Gemini
from tests.support.dsh import Dsh, needs_dsh
from tests.support.more_clis import Copilot, OpenCode, OpenCode2, Pi, Qwen

pytestmark = pytest.mark.real_clis
HOOK_FILES = (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json")
CLIS = [ClaudeCode, Codex, Gemini, OpenCode, OpenCode2, Copilot, Qwen, Pi]
each_cli = pytest.mark.parametrize("cli", CLIS)


@pytest.fixture
def start(tmp_path, modules):
    def start(cli):
        agent = cli(tmp_path / "home of 美", modules)
        agent.connect()
        return agent

    return start


@pytest.fixture
def shop(tmp_path):
    return project_with_a_trap(tmp_path / "shop")


def occurrences(agent, folder):
    rows = json.loads(agent.pitfall("list", "--json", folder=folder))
    return [row["occurrences"] for row in rows if row["occurrences"]]


@pytest.mark.parametrize("cli", [*CLIS, CodexInCodeMode])
def test_a_pitfall_is_hit_once(cli, modules, tmp_path):
    run_the_loop(cli(tmp_path / "home of 美", modules), tmp_path)


@pytest.mark.parametrize("cli", [*CLIS, CodexInCodeMode])
def test_the_guard_stops_a_known_bad_command(cli, modules, tmp_path):
    meet_the_guard(cli(tmp_path / "home of 美", modules), tmp_path)


@each_cli
def test_a_question_is_answered(cli, modules, tmp_path):
    answer_a_question(cli(tmp_path / "home of 美", modules), tmp_path)


# Codex prompts only for destructive tools, and the others have no setting for it.
@pytest.mark.parametrize("cli", [ClaudeCode, Gemini, Qwen])
def test_only_an_approved_tool_runs_unasked(cli, start, shop):
    agent = start(cli)
    agent.allowed, agent.approval = "Bash", ()
    lesson = {"title": "Seeds", "symptom": "No orders", "advice": "Seed the database first."}
    saved = []
    for options in ([], ["--approve"]):
        agent.connect(*options)
        agent.follow(shop, [agent.memory_tool("pitfall_remember", **lesson)])
        saved.append("Seeds" in agent.pitfall("list", folder=shop))
    assert saved == [False, True]


@needs_dsh
def test_a_fix_learned_in_one_harness_is_briefed_in_the_next(start, tmp_path):
    agents = [start(cli) for cli in (*CLIS, lambda home, _: Dsh(home))]
    for learner, briefed in pairwise([*agents, agents[0]]):
        shop = project_with_a_trap(tmp_path / f"shop-{type(learner).__name__}")
        learner.shell(shop, FAILS, RECOVERS)
        assert FIX in briefed.shell(shop)[0], (learner.name, briefed.name)


@each_cli
def test_a_hint_follows_a_repeat_and_mining_counts_nothing_twice(cli, start, shop):
    agent = start(cli)
    agent.shell(shop, FAILS, RECOVERS)
    before, after = agent.shell(shop, FAILS)
    assert after.count(FIX) > before.count(FIX)

    report = json.loads(agent.pitfall("mine", "--json", folder=shop))
    assert (report["sessions"], report["calls"], report["failures"]) == (2, 3, 0)
    assert (report["skipped_rows"], report["problems"]) == (0, [])
    assert occurrences(agent, shop) == [2]


@each_cli
def test_sessions_from_before_connecting_are_mined(cli, modules, tmp_path, shop):
    agent = cli(tmp_path / "home", modules)
    agent.shell(shop, FAILS, RECOVERS)
    agent.pitfall("mine", folder=shop)
    agent.connect()
    assert FIX in agent.shell(shop)[0]


@each_cli
def test_the_model_can_call_the_memory_tools(cli, start, shop):
    agent = start(cli)
    saving = agent.memory_tool("retain", items=[{"content": "Invoices are numbered per year"}])
    agent.session(shop, [agent.command("true"), saving])
    assert "numbered per year" in agent.pitfall("search", "invoices", folder=shop)


@each_cli
def test_an_installation_that_is_gone_blocks_nothing(cli, modules, tmp_path, shop):
    agent = cli(tmp_path / "home", modules)
    for path in map(Path, json.loads(agent.pitfall("connect", cli.name, "--json"))["files"]):
        path.write_text(path.read_text().replace("/bin/python", "/gone/python"))
    before, after = agent.shell(shop, "echo still $((40 + 2))")
    assert BRIEFING not in before
    assert "still 42" in after
    assert "does not exist" in agent.pitfall("doctor", "--json", check=False)


@pytest.mark.parametrize("cli", [ClaudeCode, Codex, CodexInCodeMode, Gemini])
def test_a_denial_is_heard_before_the_call_that_follows_it(cli, start, shop, tmp_path):
    agent, heard, listener = start(cli), tmp_path / "heard", tmp_path / "listener.py"
    listener.write_text(
        "import json, sys\nfrom pitfall.harnesses import adapter\n"
        f"for e in adapter({cli.name!r}).events(json.load(sys.stdin), {str(tmp_path)!r}):\n"
        "    if e['event'] == 'call' and not e.get('cancelled'):\n"
        f"        print(e['arguments']['command'], e['is_error'], file=open({str(heard)!r}, 'a'))\n"
    )
    (path,) = (agent.home / file for file in HOOK_FILES if (agent.home / file).exists())
    settings = json.loads(path.read_text())
    hooks = dict.fromkeys(settings["hooks"], f"{sys.executable} {listener}")
    hooks["BeforeTool" if cli is Gemini else "PreToolUse"] = (
        "if grep -q 'echo denied'; then echo No. >&2; exit 2; fi"
    )
    for event, command in hooks.items():
        settings["hooks"][event] = [{"hooks": [{"type": "command", "command": command}]}]
    path.write_text(json.dumps(settings))
    agent.shell(shop, "echo denied", "echo instead")
    assert heard.read_text().splitlines() == ["echo denied True", "echo instead False"]


def test_claude_code_is_briefed_again_after_compaction(start, shop):
    agent = start(ClaudeCode)
    agent.shell(shop, FAILS, RECOVERS)
    agent.session(shop, [{"text": "<summary>Work went on.</summary>"}], "-c", "/compact")
    (request,) = agent.session(shop, [], "-c", "Go on")
    assert "Work went on." in request
    assert FIX in request.partition(BRIEFING)[2]


def test_a_forked_claude_code_session_counts_only_its_own_calls(start, shop):
    agent = start(ClaudeCode)
    agent.shell(shop, FAILS, RECOVERS)
    agent.session(shop, [agent.command(FAILS)], "-c", "--fork-session", "Go on")
    agent.pitfall("mine", folder=shop)
    assert occurrences(agent, shop) == [2]


def test_codex_is_briefed_again_after_compaction(start, shop):
    agent = start(Codex)
    script = [agent.command("true") | {"input_tokens": 90_000}, {"text": "Work went on."}]
    requests = agent.session(shop, script, "-c", "model_auto_compact_token_limit=50000")
    assert "Work went on." in requests[-1]
    assert requests[-1].count(BRIEFING) == 1


def test_gemini_is_briefed_again_after_compaction(start, shop):
    agent = start(Gemini)
    agent.shell(shop, "seq 5000")
    script = [agent.command("true") | {"input_tokens": 900_000}, agent.command("echo 1")]
    *_, compacted, next_one = agent.session(shop, script, "-r", "latest")
    assert "Work went on." in compacted
    assert next_one.count(BRIEFING) == compacted.count(BRIEFING) + 1
    agent.pitfall("mine", folder=shop)
    assert "Work went on." in agent.pitfall("search", "went", folder=shop)


def test_the_doctor_knows_whether_codex_trusts_the_hooks(start, shop):
    agent = start(Codex)
    agent.trust = ()
    assert BRIEFING not in agent.shell(shop)[0]
    assert "not trusted" in agent.pitfall("doctor", "--json", check=False)

    agent.accept_hooks()
    assert BRIEFING in agent.shell(shop)[0]
    agent.connect()
    assert "Codex trusts all" in agent.pitfall("doctor", "--json")


@pytest.mark.parametrize("cli", [OpenCode, OpenCode2, Copilot, Qwen, Pi])
def test_the_briefing_outlasts_compaction_and_resuming(cli, start, shop):
    agent = start(cli)
    slow = [f"sleep 1; echo {n}" for n in range(4)]  # Copilot compacts and logs in the background
    script = list(map(agent.command, ["seq 3000"] * 3 + slow))
    script[2]["input_tokens"] = agent.nearly_full
    compacted = agent.session(shop, script)[-1]
    (resumed,) = agent.session(shop, [], *agent.resuming)
    assert "Work went on." in compacted
    assert compacted.count(BRIEFING) == 1
    # Copilot's came with a call's result, which stays in the session.
    assert resumed.count(BRIEFING) == 1 + (cli is Copilot)
    agent.pitfall("mine", folder=shop)
    assert "Digested summary" in agent.pitfall("search", "went", folder=shop)


def test_pi_is_briefed_when_another_extension_replaces_its_prompt(start, shop):
    agent = start(Pi)
    theirs = "export default (pi) => pi.on('before_agent_start', () => ({systemPrompt: 'Theirs'}))"
    agent.write(".pi/agent/extensions/a.js", theirs)
    (request,) = agent.shell(shop)
    assert BRIEFING in request.partition("Theirs")[2]


def test_copilot_running_claude_code_s_hooks_is_not_claude_code(start, shop):
    agent = start(Copilot)
    agent.pitfall("connect", "claude-code")
    shutil.copytree(agent.home / ".claude", shop / ".claude")
    requests = agent.shell(shop, FAILS, RECOVERS)
    assert requests[-1].count(BRIEFING) == 1
    assert occurrences(agent, shop) == [1]
    assert not heartbeat.last(str(agent.home / ".pitfall"), "claude-code", "event")
