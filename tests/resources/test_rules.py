"""The shipped rules, run through the learner."""

import re
from pathlib import Path

import pytest
import yaml

from pitfall.learn.command.parsed_call import arguments_of, parse_call
from pitfall.learn.failure.diagnosis import diagnose
from pitfall.learn.failure.rules import Rulebook
from pitfall.learn.rule_format import check_patterns, read_rule
from pitfall.locations import resource
from pitfall.records.call import Call

CHINESE = re.compile("[\u4e00-\u9fff]")


def load(path):
    return yaml.load(Path(path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


WRITTEN = [rule for path in sorted(Path(resource("rules")).glob("*.yaml")) for rule in load(path)]
RULES = {written["id"]: read_rule(written, personal=False) for written in WRITTEN}
RULEBOOK = Rulebook.of(list(RULES.values()), load(resource("error-words.yaml")))
ROOT_CAUSES = load(resource("root-causes.yaml"))
STARTERS = load(resource("starters.yaml"))


def examples(kind):
    return [
        pytest.param(RULES[written["id"]], example, id=f"{written['id']}-{number}")
        for written in WRITTEN
        for number, example in enumerate(written["examples"][kind])
    ]


def call_and_step(example):
    tool = example.get("tool", "bash")
    outcome = {name: example[name] for name in Call._fields[3:] if name in example}
    call = Call("1", tool, arguments_of(tool, example["command"]), **outcome)
    return call, parse_call(call)


def raw_matches(rulebook, example):
    call, step = call_and_step(example)
    lines = call.output.splitlines() + (["timed out"] if call.timed_out else [])
    return [match.rule.id for match in rulebook.matches(step, lines)]


@pytest.mark.parametrize(("rule", "example"), examples("match"))
def test_a_rule_wins_on_its_examples(rule, example):
    found = diagnose(*call_and_step(example), RULEBOOK)

    if rule.verdict == "ordinary":
        assert (raw_matches(RULEBOOK, example)[0], found.verdict) == (rule.id, "ordinary")
        return
    assert (found.rule and found.rule.id, found.verdict) == (rule.id, rule.verdict)
    assert found.is_sure
    if rule.key:
        assert found.key
    else:
        assert found.key.lower() == example.get("key", "").lower()


@pytest.mark.parametrize(("rule", "example"), examples("no_match"))
def test_a_rule_leaves_its_counterexamples_alone(rule, example):
    assert raw_matches(Rulebook((rule,)), example) == []


@pytest.mark.parametrize("viewer", ["cat build.log", "tail -50 ci.log", "git show HEAD"])
def test_no_example_is_a_failure_when_it_is_only_displayed(viewer):
    outputs = [example["output"] for rule in WRITTEN for example in rule["examples"]["match"]]
    shown = [{"command": viewer, "output": output, "exit_code": 0} for output in outputs]

    assert [e["output"] for e in shown if diagnose(*call_and_step(e), RULEBOOK)] == []


def test_rule_ids_are_unique():
    assert len(RULES) == len(WRITTEN)


@pytest.mark.parametrize("written", WRITTEN, ids=list(RULES))
def test_a_rule_is_complete(written):
    rule = RULES[written["id"]]
    has_key = bool(rule.key) or "(?P<key" in rule.pattern

    check_patterns(rule)
    assert {"class", "severity", "pattern"} <= set(written)
    assert written["examples"]["match"]
    assert written["examples"]["no_match"]
    assert [("{key}" in title) for title in rule.title.values()] == [has_key, has_key]
    assert_worded(written)


@pytest.mark.parametrize("starter", STARTERS, ids=lambda starter: starter["id"])
def test_a_starter_is_complete_and_has_conditions(starter):
    assert starter["when"]
    assert set(starter["when"]) <= {"os", "shell", "harness", "files"}
    assert set(starter["rules"]) <= set(RULES)
    assert_worded(starter)


def assert_worded(written):
    assert written["root_cause"] in ROOT_CAUSES
    for wording in (written["title"], written["advice"]):
        assert 0 < len(wording["en"]) <= 120
        assert not CHINESE.search(wording["en"])
        assert CHINESE.search(wording["zh"])


def test_root_causes_are_labelled_in_both_languages():
    assert "unknown" in ROOT_CAUSES
    assert all(label["en"] and CHINESE.search(label["zh"]) for label in ROOT_CAUSES.values())


def test_the_older_plugins_topics_are_covered():
    classes = """python-placeholder python-pipe pip-locked mkdtemp-locked python-encoding
        dsh-home-write npm-cache-denied sandbox-denied git-identity schannel-https network-reset
        long-path unknown-tool command-not-found"""
    topics = """python-placeholder python-encoding subprocess-pipe pip-locked mkdtemp-locked
        dsh-home-write git-identity schannel-https network-reset npm-cache new-shell
        chained-commands node-test-spawn long-path"""

    assert set(classes.split()) <= set(RULES)
    assert [starter["id"] for starter in STARTERS] == topics.split()
