"""The shipped repairs: their words, and that they cure real failures of real programs."""

import os
import re
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from pitfall.learn import safety
from pitfall.learn.failure.diagnosis import diagnose
from pitfall.learn.rule_format import read_rule
from pitfall.records.errors import Refused
from tests.resources.test_rules import CHINESE, RULEBOOK, RULES, call_and_step

WITH_REPAIRS = [name for name, rule in RULES.items() if rule.repair]
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty"
CLONE = f"git init -q --bare ../remote; git clone -q ../remote .; {COMMIT} -m one"


class Trial(NamedTuple):
    rule: str
    needs: str  # a program
    before: str  # what sets the trap
    fails: str
    named: str  # what the repair says to write or run
    repair: str  # a script that does so; `env` is what the harness gives its shell
    then: str = ""  # the command that the repair puts in the place of `fails`


TRIALS = [
    Trial(
        "zsh-unmatched-glob", "zsh", "echo total > a.py", "zsh -c 'grep -r total --include=*.py .'",
        "setopt no_nomatch", "echo '{}' >> ~/.zshenv",
    ),
    Trial(
        "zsh-equals-word", "zsh", "", "zsh -c 'echo ==='",
        "setopt no_equals", "echo '{}' >> ~/.zshenv",
    ),
    Trial(
        "command-not-found", "bash", "mkdir ~/tools; echo : > ~/tools/wombat; chmod +x ~/tools/*",
        "wombat check", "PATH", "echo 'export {0}=~/tools:${0}' > ~/env",
    ),
    Trial("not-executable", "bash", "echo : > run.sh", "./run.sh", "chmod +x", "{} run.sh"),
    Trial(
        "crlf-script", "git",
        "git init -q; git config core.autocrlf true; printf 'true\\r\\n\\r\\n' > a.sh; git add .",
        "bash a.sh", "*.sh text eol=lf", "echo '{}' > .gitattributes; rm a.sh; git checkout a.sh",
    ),
    Trial(
        "npm-script-missing", "npm", """echo '{"scripts": {"check": "true"}}' > package.json""",
        "npm run typecheck", "script", "npm pkg set {}s.typecheck='npm run check'",
    ),
    Trial(
        "make-target-missing", "make", "echo 'check:' > Makefile", "make test",
        "target", "echo 'test: check' >> Makefile",
    ),
    Trial(
        "node-build-output-missing", "npm",
        """echo '{"scripts": {"build": "mkdir dist; touch dist/a.js", "test": "node dist/a.js"}}'"""
        " > package.json",
        "npm test", "pretest", "npm pkg set scripts.{}='npm run build'",
    ),
    Trial(
        "python-module-missing", "python",
        "echo import shoplib > app.py; python -m venv --without-pip .venv"
        "; cd .venv/lib/*/site-packages; touch shoplib.py",
        "python app.py", ".venv/bin/python", "", "{} app.py",
    ),
    Trial(
        "python-encoding", "python",
        "echo 商店 > a.txt; echo 'export LC_ALL=C PYTHONUTF8=0' > ~/env",
        "python -c 'open(\"a.txt\").read()'", "PYTHONUTF8=1", "echo 'export {}' >> ~/env",
    ),
    Trial(
        "needs-formatting", "ruff", "echo 'x  =  1' > a.py; echo 'ruff format --check' > lint.sh",
        "bash lint.sh", "formats and then checks", "echo 'ruff format && bash lint.sh' > ok.sh",
        "bash ok.sh",
    ),
    Trial(
        "git-needs-editor", "git", CLONE, f"{COMMIT} --amend",
        "GIT_EDITOR=true", "echo 'export {}' > ~/env",
    ),
    Trial(
        "git-no-upstream", "git", f"{CLONE}; git checkout -qb new", "git push",
        "autoSetupRemote = true", "printf '[push]\\n{}\\n' > ~/.gitconfig",
    ),
    Trial(
        "git-identity", "git", "git init -q; git config user.useConfigOnly true",
        "git commit --allow-empty -m one",
        "[user]", "printf '{}\\nname = A\\nemail = a@example.com\\n' > ~/.gitconfig",
    ),
]  # fmt: skip


@pytest.mark.skipif(os.name == "nt", reason="the trials are scripts for bash")
@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.rule)
def test_a_repair_cures_its_failure(trial, home, tmp_path):
    path = os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"]))
    if not shutil.which(trial.needs, path=path):
        pytest.skip(f"{trial.needs} is not installed")
    variables = {"HOME": str(home), "PATH": path, "TERM": "dumb", "GIT_CONFIG_NOSYSTEM": "1"}
    variables["npm_config_update_notifier"] = "false"
    (folder := tmp_path / "shop").mkdir()
    (home / "env").touch()

    def run(script):
        command = ["bash", "-c", f". ~/env; exec 2>&1 < /dev/null; {script}"]
        return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)

    assert run(trial.before).returncode == 0
    failed = run(trial.fails)
    typed = re.sub(r"^zsh -c '(.*)'$", r"\1", trial.fails)
    call = {"command": typed, "output": failed.stdout, "exit_code": failed.returncode}
    assert diagnose(*call_and_step(call), RULEBOOK).rule == RULES[trial.rule], failed.stdout
    assert trial.named in RULES[trial.rule].repair["change"]["en"]
    assert run(trial.repair.format(trial.named)).returncode == 0
    cured = run(trial.then.format(trial.named) or trial.fails)
    assert cured.returncode == 0, cured.stdout


@pytest.mark.parametrize("name", WITH_REPAIRS)
def test_a_repair_is_worded_in_both_languages_and_advises_nothing_risky(name):
    rule = RULES[name]
    for wording in (rule.repair["change"], rule.repair["verify"]):
        english, chinese = (set(re.findall(r"\{\w+\}|`[^`]+`", x)) for x in wording.values())
        assert english == chinese
        assert [bool(CHINESE.search(text)) for text in wording.values()] == [False, True]
        assert "{key}" not in wording["en"] or "{key}" in rule.title["en"]
        for text in (re.sub(r"\{\w+\}", "wombat", x) for x in wording.values()):
            assert [x for x in safety.concerns_in(text, lambda _: False) if x.is_risky] == []


@pytest.mark.parametrize(
    "repair",
    [
        "Mend it",
        {"where": "machine"},
        {"change": "x", "how": "y"},
        {"change": "x", "where": "moon"},
    ],
)
def test_a_repair_that_is_badly_written_is_refused(repair):
    with pytest.raises(Refused, match=r"`repair` needs a `change`|`where` must be"):
        read_rule({"id": "a", "needles": ["no"], "title": "No", "repair": repair}, personal=True)
