"""The real Claude Code, Codex and Gemini CLIs against a scripted model."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from pitfall.harnesses import named
from pitfall.harnesses.setups.codex import list_hooks
from tests.support.agents import Agent, serving
from tests.support.scripted_models import make_server

PACKAGES = (
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.3",
    "@google/gemini-cli@0.72.0",
    "opencode-ai@1.19.5",
    "@opencode/cli@2.2.5",
    "@github/copilot@1.0.102",
    "@qwen-code/qwen-code@0.24.4",
    "@earendil-works/pi-coding-agent@1.10.0",
)
DONE = {"text": "Done."}


def install(folder):
    """Without install scripts. `PITFALL_TEST_CLIS` names other versions, space-separated.

    `PITFALL_TEST_PREFIX` names a folder that keeps them from one run to the next.
    """
    folder = Path(os.environ.get("PITFALL_TEST_PREFIX") or folder)
    packages = os.environ.get("PITFALL_TEST_CLIS", "").split() or PACKAGES
    options = ["--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund"]
    options.append("--force")  # both versions of OpenCode have a program of one name
    subprocess.run([shutil.which("npm"), "install", *options, *packages], check=True)
    return folder / "node_modules"


class Cli(Agent):
    def __init__(self, home, modules):
        super().__init__(home)
        self.modules = modules
        found = [str(modules / ".bin"), os.path.dirname(shutil.which("node"))]
        own, rest = self.environment["PATH"].split(os.pathsep, 1)
        self.environment["PATH"] = os.pathsep.join([own, *found, rest])

    def session(self, folder, script, *options):
        """The model requests, as text."""
        requests = []
        with serving(make_server(script, requests)) as url:
            self.launch(folder, url, *options)
        return requests

    follow = session

    def write(self, path, text):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


class ClaudeCode(Cli):
    name = "claude-code"
    allowed = "Bash,Edit,Read,mcp__pitfall"

    def __init__(self, home, modules):
        super().__init__(home, modules)
        self.options = []

    def subagent(self, steps):
        task = {"description": "Look", "prompt": "Look", "subagent_type": "general-purpose"}
        return [{"tool": "Agent", "args": task | {"run_in_background": False}}, *steps, DONE]

    def command(self, line):
        return {"tool": "Bash", "args": {"command": line}}

    def memory_tool(self, name, **arguments):
        return {"tool": f"mcp__pitfall__{name}", "args": arguments}

    def launch(self, folder, url, *options):
        program = next(self.modules.glob("@anthropic-ai/claude-code-*/claude"))
        allowed = ["--permission-mode", "default", "--allowedTools", self.allowed]
        self.run(
            [program, *allowed, *self.options, "-p", *(options or ["Go"])],
            folder,
            ANTHROPIC_BASE_URL=url,
            ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_AUTOUPDATER="1",
            DISABLE_TELEMETRY="1",
        )


class Codex(Cli):
    name = "codex"
    model = ("-m", "gpt-5.5")
    trust = ("--dangerously-bypass-hook-trust",)

    def __init__(self, home, modules):
        super().__init__(home, modules)
        self.write(
            ".codex/config.toml",
            "check_for_update_on_startup = false\n"
            "analytics = {enabled = false}\n"
            "features = {plugins = false, apps = false,"
            " daemon_auto_start = false, daemon_updates = false}\n"
            'model_provider = "mock"\n'
            '[model_providers.mock]\nname = "mock"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n'
            "request_max_retries = 0\nstream_max_retries = 0\n",
        )

    def command(self, line):
        return {"tool": "exec_command", "args": {"cmd": line, "login": False}}

    def memory_tool(self, name, **arguments):
        return {"tool": name, "args": arguments, "item": {"namespace": "mcp__pitfall"}}

    def launch(self, folder, url, *options):
        provider = ["-c", f'model_providers.mock.base_url="{url}/v1"', *self.model]
        command = ["codex", "exec", "-s", "workspace-write", *provider, *self.trust, *options, "Go"]
        self.run(command, folder, MOCK_KEY="dummy")

    def subagent(self, steps):
        """It runs beside its parent, which waits."""
        spawn = {"tool": "spawn_agent", "args": {"message": "Look around"}}
        own = (step | {"to": '"text":"Look around'} for step in steps)
        return [spawn | {"item": {"namespace": "multi_agent_v1"}}, *own, self.command("sleep 8")]

    def accept_hooks(self):
        """Writes what Codex writes when the user accepts the hooks in its dialog."""
        with mock.patch.dict(os.environ, self.environment, clear=True):
            hooks = list_hooks(named("codex"))["hooks"]
        with (self.home / ".codex" / "config.toml").open("a") as config:
            for hook in hooks:
                config.write(f"[hooks.state.'{hook['key']}']\n")
                config.write(f"trusted_hash = '{hook['currentHash']}'\n")


class CodexInCodeMode(Codex):
    model = ()

    def command(self, line):
        arguments = json.dumps(super().command(line)["args"])
        return {"script": f"text(await tools.exec_command({arguments}))"}


class Gemini(Cli):
    name = "gemini"
    approval = ("--approval-mode", "yolo")

    def __init__(self, home, modules):
        super().__init__(home, modules)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        self.write(".gemini/settings.json", json.dumps(settings, indent=2))

    def command(self, line):
        return {"tool": "run_shell_command", "args": {"command": line}}

    def memory_tool(self, name, **arguments):
        return {"tool": f"mcp_pitfall_{name}", "args": arguments | {"wait_for_previous": True}}

    def launch(self, folder, url, *options):
        self.write(".gemini/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))
        command = ["gemini", "-m", "gemini-2.5-pro", *self.approval, *options, "-p", "Go"]
        self.run(command, folder, GEMINI_API_KEY="dummy", GOOGLE_GEMINI_BASE_URL=url)
