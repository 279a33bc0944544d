"""The real OpenCode, Copilot CLI, Qwen Code and pi against a scripted model."""

import json
import subprocess

import pytest

from tests.support.clis import Cli


def require_node_22():
    version = subprocess.run(["node", "-v"], capture_output=True, text=True, check=True).stdout
    if int(version[1:].partition(".")[0]) < 22:
        pytest.skip("Qwen Code and pi need Node.js 22")


class OpenCode(Cli):
    name = "opencode"
    resuming = ("-c", "Go on")
    nearly_full = 199_000  # tokens
    program, running = "opencode-*-*/bin/opencode", ("run",)

    def command(self, line):
        return {"tool": "bash", "args": {"command": line, "description": "Run it"}}

    def read(self, path):
        return {"tool": "read", "args": {"filePath": str(path)}}

    def memory_tool(self, name, **arguments):
        return {"tool": f"pitfall_{name}", "args": arguments}

    def launch(self, folder, url, *options):
        mock = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {"m": {"tool_call": True, "limit": {"context": 200_000, "output": 4000}}},
        }
        config = {"share": "disabled", "model": "mock/m", "enabled_providers": ["mock"]}
        unwanted = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        self.run(
            [min(self.modules.glob(self.program)), *self.running, *(options or ["Go"])],
            folder,
            OPENCODE_CONFIG_CONTENT=json.dumps(config | {"provider": {"mock": mock}}),
            npm_config_offline="true",
            **{f"OPENCODE_DISABLE_{name}": "1" for name in unwanted},
        )


class OpenCode2(OpenCode):
    program, running = "@opencode/cli-*/bin/opencode", ("run", "--standalone")

    def command(self, line):
        return {"tool": "shell", "args": {"command": line}}

    def read(self, path):
        return {"tool": "read", "args": {"path": str(path)}}

    def memory_tool(self, name, **arguments):
        code = f"return await tools.pitfall.{name}({json.dumps(arguments)})"
        return {"tool": "execute", "args": {"code": code}}


class Copilot(Cli):
    name = "copilot"
    resuming = ("--continue",)
    nearly_full = 110_000
    allow_all = "true"

    def command(self, line):
        return {"tool": "bash", "args": {"command": line, "description": "Run it"}}

    def read(self, path):
        return {"tool": "view", "args": {"path": str(path)}}

    def memory_tool(self, name, **arguments):
        return {"tool": f"pitfall-{name}", "args": arguments}

    def launch(self, folder, url, *options):
        self.run(
            ["copilot", *options, "-p", "Go"],
            folder,
            COPILOT_OFFLINE="true",
            COPILOT_ALLOW_ALL=self.allow_all,
            COPILOT_AUTO_UPDATE="false",
            COPILOT_PROVIDER_BASE_URL=f"{url}/v1",
            COPILOT_MODEL="m",
        )


class Qwen(Cli):
    name = "qwen"
    resuming = ("Go on", "-c")
    nearly_full = 170_000
    approval = ("--approval-mode", "yolo")

    def __init__(self, home, modules):
        require_node_22()
        super().__init__(home, modules)
        settings = {
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
            "security": {"auth": {"selectedType": "openai"}},
        }
        self.write(".qwen/settings.json", json.dumps(settings, indent=2))

    def command(self, line):
        return {"tool": "run_shell_command", "args": {"command": line, "is_background": False}}

    def read(self, path):
        return {"tool": "read_file", "args": {"file_path": str(path)}}

    def memory_tool(self, name, **arguments):
        return {"tool": f"mcp__pitfall__{name}", "args": arguments}

    def launch(self, folder, url, *options):
        command = ["qwen", *self.approval, "-p", *(options or ["Go"])]
        model = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "dummy", "OPENAI_MODEL": "m"}
        self.run(command, folder, **model)


class Pi(Cli):
    name = "pi"
    resuming = ("-c",)
    nearly_full = 127_000

    def __init__(self, home, modules):
        require_node_22()
        super().__init__(home, modules)
        self.write(".pi/agent/settings.json", '{"compaction": {"keepRecentTokens": 100}}')

    def command(self, line):
        return {"tool": "bash", "args": {"command": line}}

    def read(self, path):
        return {"tool": "read", "args": {"path": str(path)}}

    def memory_tool(self, name, **arguments):
        return {"tool": name, "args": arguments}

    def launch(self, folder, url, *options):
        mock = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": "dummy"}
        models = {"providers": {"mock": mock | {"models": [{"id": "m"}]}}}
        self.write(".pi/agent/models.json", json.dumps(models))
        command = ["pi", "--provider", "mock", "--model", "m", *options, "-p", "Go"]
        self.run(command, folder, PI_OFFLINE="1", PI_TELEMETRY="0")
