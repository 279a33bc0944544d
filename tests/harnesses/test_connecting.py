import codecs
import json
import os
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest
import yaml

from pitfall import launchers
from pitfall.harnesses import launching, named
from pitfall.harnesses.connecting import (
    connect,
    disconnect,
    disconnect_all,
    survey,
)
from pitfall.harnesses.settings import jsonc
from pitfall.harnesses.setups import setup_of
from pitfall.harnesses.setups.base import Setup
from pitfall.records.errors import NotFound, Refused, Unreadable
from tests.support.captures import payload

HARNESSES = ["claude-code", "codex", "copilot", "dsh", "gemini", "opencode", "pi", "qwen"]
THEIR_HOOKS = """{
    "hooks": {
        "SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "é"}]}]
    }
}
"""
THEIR_PATCH = """# Mine
- id: storage   # where it goes
  config: {root: !!js dshHomePath('x')}

# The end
"""
USERS_FILES = [
    ("claude-code", ".claude/settings.json", THEIR_HOOKS),
    ("claude-code", ".claude.json", '{"n": 1e3, "mcpServers": {"db": {"command": "db"}}}'),
    ("codex", ".codex/hooks.json", THEIR_HOOKS),
    ("codex", ".codex/config.toml", '# Mine\nmodel = "m"\n\n[mcp_servers.db]\ncommand = "db"\n'),
    ("codex", ".codex/config.toml", 'mcp_servers = {db = {command = "db"}}\n'),
    ("gemini", ".gemini/settings.json", '{\n\t// Mine\n\t"ui": {"url": "a//b"} /* ok */\n}\n'),
    ("qwen", ".qwen/settings.json", THEIR_HOOKS),
    ("copilot", ".copilot/mcp-config.json", '{"mcpServers": {"db": {"command": "db"}}}'),
    ("dsh", ".dsh/cordis.patch.yml", THEIR_PATCH),
    ("dsh", ".dsh/cordis.patch.yml", "# Mine\n[]\n"),
    ("dsh", ".dsh/cordis.patch.yml", "[{id: a, disabled: true}]"),
    ("dsh", ".dsh/cordis.patch.yml", "---\n  - id: a\n    disabled: true\n...\n"),
]
SAVED_AS = {
    "plain": str.encode,
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell, links or modes")


@pytest.fixture
def root(home, monkeypatch):
    monkeypatch.setattr(Setup, "version", "")  # whatever harnesses this machine has stay out of it
    return str(home / "my 记忆 'store' $x")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", HARNESSES)
def test_connecting_is_idempotent_and_leaves_nothing_behind(name, home, root):
    preview = connect(name, root, dry_run=True)
    assert "pitfall" in preview.diff
    assert files_in(home) == {}

    assert connect(name, root).files == preview.files
    connected = files_in(home)
    assert [each.name for each in survey() if each.connected] == [name]
    assert not connect(name, root).changed
    assert disconnect(name, dry_run=True).changed
    assert files_in(home) == connected

    assert disconnect(name).changed
    assert files_in(home) == {}
    assert not disconnect(name).changed


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(("name", "file", "text"), USERS_FILES)
def test_a_user_s_file_comes_back_byte_for_byte(name, file, text, saved_as, home, root):
    original = SAVED_AS[saved_as](text)
    path = write(home / file, original)
    (backup,) = connect(name, root).backups
    assert Path(backup).read_bytes() == original
    assert "记忆" in path.read_text(encoding="utf-8")
    connect(name, root + "2")
    assert {command[-1] for command in setup_of(name).commands()} == {root + "2"}
    disconnect(name)
    assert path.read_bytes() == original


def meaning(path):
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".yml":
        return yaml.load(text, yaml.BaseLoader)
    return tomllib.loads(text) if path.suffix == ".toml" else jsonc.loads(text)


@pytest.mark.parametrize(("name", "file", "text"), USERS_FILES)
def test_without_the_backup_only_our_entries_go(name, file, text, home, root):
    path = write(home / file, text)
    before = meaning(path)
    os.remove(*connect(name, root).backups)
    disconnect(name)
    assert meaning(path) == before
    for comment in ("Mine", "The end", "where it goes", "!!js", "/* ok */"):
        assert (comment in path.read_text(encoding="utf-8")) == (comment in text)


def test_what_the_user_adds_after_connecting_stays(home, root):
    connect("dsh", root)
    patch = home / ".dsh" / "cordis.patch.yml"
    write(patch, patch.read_bytes() + THEIR_PATCH.encode())
    disconnect("dsh")
    assert patch.read_text() == THEIR_PATCH


@pytest.mark.parametrize("text", ["", "# Nothing yet\n"])
def test_dsh_is_never_left_with_a_patch_that_stops_it(text, home, root):
    patch = write(home / ".dsh" / "cordis.patch.yml", text)
    connect("dsh", root)
    disconnect("dsh")
    assert patch.read_text() == text + "[]\n"


def test_codex_keeps_trusting_the_hooks_after_ours(home, root):
    connect("codex", root)
    path = home / ".codex" / "hooks.json"
    settings = meaning(path)
    theirs = {"hooks": [{"type": "command", "command": "notify"}]}
    settings["hooks"]["Stop"].append(theirs)
    write(path, json.dumps(settings))
    disconnect("codex")
    assert meaning(path) == {"hooks": {"Stop": [{"hooks": []}, theirs]}}
    connect("codex", root)
    assert meaning(path) == settings


@pytest.mark.parametrize(
    ("name", "file", "content", "line"),
    [
        ("claude-code", ".claude/settings.json", '{\n"a": 1,\nb}', 3),
        ("claude-code", ".claude/settings.json", '{\n"hooks": []}', 2),
        ("claude-code", ".claude.json", "[]", 1),
        ("codex", ".codex/config.toml", "a = 1\nb = \n", 2),
        ("gemini", ".gemini/settings.json", "{}".encode("utf-16"), 1),
        ("dsh", ".dsh/cordis.patch.yml", "- id: a\n\tb: c\n", 2),
        ("dsh", ".dsh/cordis.patch.yml", "\nid: a\n", 2),
    ],
)
def test_a_file_that_does_not_parse_is_refused_and_nothing_changes(
    name, file, content, line, home, root
):
    path = write(home / file, content)
    before = files_in(home)
    with pytest.raises(Unreadable) as refusal:
        connect(name, root)
    assert (Path(refusal.value.path), refusal.value.line) == (path, line)
    assert files_in(home) == before


def test_a_hook_in_a_folder_of_our_name_is_not_ours(home, root):
    theirs = THEIR_HOOKS.replace("é", "/opt/pitfall-hook/notify.sh")
    write(home / ".claude" / "settings.json", theirs)
    connect("claude-code", root)
    disconnect("claude-code")
    assert (home / ".claude" / "settings.json").read_text(encoding="utf-8") == theirs


@pytest.mark.parametrize("command", ["game", "npx pitfall-game mcp"])
def test_another_server_of_our_name_is_left_alone(home, root, command):
    write(home / ".claude.json", json.dumps({"mcpServers": {"pitfall": {"command": command}}}))
    with pytest.raises(Refused, match="another MCP server"):
        connect("claude-code", root)
    assert not disconnect("claude-code").changed


def test_one_broken_harness_does_not_keep_the_others_connected(home, root):
    for name in HARNESSES:
        connect(name, root)
    write(home / ".codex" / "hooks.json", "{")
    assert [outcome.name for outcome in disconnect_all() if outcome.problem] == ["codex"]
    assert not any(each.connected for each in survey())


@posix_only
def test_a_linked_file_stays_a_link_with_its_permissions(home, root):
    target = write(home / "dotfiles" / "gemini.json", "{}\n")
    target.chmod(0o640)
    link = home / ".gemini" / "settings.json"
    link.parent.mkdir()
    link.symlink_to(target)
    connect("gemini", root)
    assert link.is_symlink()
    assert "hooks" in meaning(target)
    assert target.stat().st_mode & 0o777 == 0o640
    disconnect("gemini")
    assert link.is_symlink()
    assert target.read_text() == "{}\n"


@pytest.mark.parametrize("name", HARNESSES)
def test_a_harness_s_home_variable_is_honoured(name, home, root, tmp_path, monkeypatch):
    monkeypatch.setenv(named(name).home_variable, str(tmp_path / "else where"))
    connect(name, root)
    assert files_in(home) == {}
    assert files_in(tmp_path / "else where")


def test_an_unknown_harness_is_named_with_the_choices(root):
    with pytest.raises(NotFound, match=", ".join(HARNESSES)):
        connect("generic", root)


def test_an_older_plugin_keeps_its_tools_and_the_import_is_offered(home, root):
    profile = {"dsh": {"profile": {"bundles": ["@hy-sde-org/dsh-memory", "dsh-tool-memory"]}}}
    write(home / ".dsh/profiles/desktop/package.json", json.dumps(profile))
    off = "- insert: [{id: old, name: dsh-pitfall-memory, disabled: true}]\n"
    write(home / ".dsh/cordis.patch.yml", off)
    outcome = connect("dsh", root)
    assert outcome.imports == (str(home / ".dsh"),)
    assert "Still mounted: dsh-tool-memory." in outcome.notes[-1]
    assert "recall" in setup_of("dsh").taken_tools()
    assert {"pitfall_list", "memory_save"}.isdisjoint(setup_of("dsh").taken_tools())


@posix_only
def test_the_shell_line_survives_odd_paths_and_a_missing_program(root, tmp_path):
    def run(command):
        line = launching.shell_line(command)
        assert launching.words_of(line) == command
        probe = b'{"request": "probe"}'
        return subprocess.run(line, shell=True, input=probe, capture_output=True)

    command = launching.hook_command("gemini", root)
    assert json.loads(run(command).stdout)["result"]["store"] == root
    assert run([str(tmp_path / "gone"), *command[1:]]).returncode == 0


@posix_only
def test_claude_code_s_entry_needs_nothing_but_its_command(home, root, shop):
    connect("claude-code", root)
    (entry,) = meaning(home / ".claude" / "settings.json")["hooks"]["SessionStart"][0]["hooks"]
    event = json.dumps(payload("claude-code", "session-start-startup", cwd=str(shop))).encode()
    ran = subprocess.run(entry["command"], shell=True, input=event, capture_output=True)
    assert (ran.returncode, ran.stderr, "args" in entry) == (0, b"", False)
    assert json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]


def test_an_entry_with_args_is_still_ours(home, root):
    program, *arguments = command = launching.hook_command("claude-code", root)
    entry = {"type": "command", "command": program, "args": arguments, "timeout": 5}
    earlier = json.dumps({"hooks": {"Stop": [{"hooks": [entry]}]}})
    path = write(home / ".claude" / "settings.json", earlier)
    assert setup_of("claude-code").commands() == [command]
    connect("claude-code", root)
    ((renewed,),) = (group["hooks"] for group in meaning(path)["hooks"]["Stop"])
    assert "args" not in renewed
    write(path, earlier)
    disconnect("claude-code")
    assert setup_of("claude-code").commands() == []


@posix_only
@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_one_line_suits_both_shells_of_windows(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    program = write(
        tmp_path / "O'Neil \u2019 $x (1)" / "run", '#!/bin/sh\nprintf "%s\\n" "$@"; cat'
    )
    program.chmod(0o755)
    command = [str(program), "-c", "import a; b()", "C:/it''s `$y` \u201c记忆\u2018"]
    line = launching.any_shell_line(command, windows=True)
    assert launching.words_of(line) == command

    def run():
        return subprocess.run([shell, "-c", line], input=b"event", capture_output=True, check=True)

    assert run().stdout.decode().splitlines() == [*command[1:], "event"]
    program.unlink()
    assert run().stdout == b""


def test_the_powershell_line_reads_back():
    command = ["C:\\Users\\O'Neil \u2019\\python.exe", "-c", "import a; b()", "$x"]
    line = launching.shell_line(command, windows=True)
    assert line.startswith("& 'C:\\Users\\O''Neil \u2019\u2019\\")
    assert launching.words_of(line) == command


def test_a_project_cannot_change_what_the_hook_imports(root, tmp_path):
    for module in ("json", "pitfall", "sitecustomize"):
        write(tmp_path / f"{module}.py", "raise SystemExit(2)")
    ran = subprocess.run(
        launching.hook_command("generic", root),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONHOME": str(tmp_path)},
        input=b'{"event": "other"}\n',
        capture_output=True,
    )
    assert (ran.returncode, json.loads(ran.stdout)) == (0, {"context": ""})


def test_a_frozen_build_registers_its_own_programs(monkeypatch, tmp_path, home):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "pitfall-desktop"))
    program, *arguments = launching.hook_command("dsh", str(home / ".pitfall"))
    assert (Path(program).with_suffix(""), arguments) == (tmp_path / "pitfall-hook", ["dsh"])
    assert launching.is_our_hook([program])


@pytest.mark.parametrize("place", ["/Volumes/Pitfall Memory", "/private/x/AppTranslocation/1/d"])
def test_on_macos_a_path_that_will_vanish_is_refused(place, monkeypatch, home, root):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(sys, "executable", f"{place}/Pitfall Memory.app/Contents/MacOS/pitfall")
    for register in (partial(connect, "gemini"), partial(launchers.set_autostart, on=True)):
        with pytest.raises(Refused, match="drag it to Applications"):
            register(root)
    assert files_in(home) == {}
