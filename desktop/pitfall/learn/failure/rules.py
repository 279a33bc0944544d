"""Failure rules, and matching them against an output. A pattern is compiled only for a needle."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.records.lesson import Tell

FLAGS = re.IGNORECASE | re.MULTILINE
_STRENGTH = {"pitfall": 2, "suspect": 1, "ordinary": 0}
_MAX_LINES_PER_RULE = 40


class Rule(NamedTuple):
    id: str
    verdict: Literal["pitfall", "suspect", "ordinary"]
    category: str
    root_cause: str
    severity: int
    environmental: bool
    priority: int
    tools: Sequence[str]
    needles: Sequence[str]
    pattern: str
    also: str
    unless: str
    command: str
    key: str
    group: str
    title: Mapping[str, str]
    advice: Mapping[str, str]
    personal: bool  # from the user's store
    remedies: Mapping[str, str]  # the kinds of change that can mend it, each with a pattern
    tell: Tell
    tell_after: int
    misplaced: bool  # only if the line names a path that was written from the wrong folder
    repair: Mapping[str, Any]  # `where`, and `change` and `verify` by language; or empty
    needs_person: bool  # no agent can remove its cause, as with a login or a key

    def is_mended_by(self, kind: str, change: str, key: str) -> bool:
        pattern = self.remedies.get(kind)
        if not pattern:
            return pattern is not None
        return bool(re.match(pattern.replace("{key}", re.escape(key)), change, FLAGS))

    def applies_to(self, parsed: ParsedCall) -> bool:
        tools = self.tools
        as_shell = parsed.is_shell and ("shell" in tools or (parsed.powershell and "pwsh" in tools))
        return as_shell or "any" in tools or parsed.tool in tools


class Match(NamedTuple):
    rule: Rule
    line: str
    key: str
    subject: str  # the word of the command that the line is about


class Words(NamedTuple):
    """For output that no rule knows. resources/error-words.yaml says what each list means."""

    patterns: Mapping[str, str] = {}
    rewrites: Sequence[tuple[Sequence[str], str, str]] = ()
    voices: Sequence[tuple[str, str]] = ()

    def find(self, kind: str, text: str) -> bool:
        return bool(re.search(self.patterns[kind], text, FLAGS))


class Rulebook(NamedTuple):
    rules: tuple[Rule, ...] = ()  # strongest first
    stamp: str = ""  # changes when the rules do
    words: Words = Words()

    @classmethod
    def of(cls, rows: Sequence[Any], words: Mapping[str, Any], stamp: str = "") -> "Rulebook":
        def strength(rule: Rule) -> tuple[int, bool, int]:
            return rule.priority, rule.personal, _STRENGTH[rule.verdict]

        rules = tuple(sorted(map(Rule._make, rows), key=strength, reverse=True))
        patterns = {name: "|".join(each) for name, each in words["lines"].items()}
        return cls(rules, stamp, Words(patterns, words["rewrites"], words["voices"]))

    @property
    def own_needles(self) -> Iterator[str]:
        """Those of the user's rules, which may look for any words at all."""
        return (needle for rule in self.rules if rule.personal for needle in rule.needles)

    def named(self, rule_id: str) -> Rule | None:
        return next((rule for rule in self.rules if rule.id == rule_id), None) if rule_id else None

    def matches(self, parsed: ParsedCall, lines: list[str]) -> Iterator[Match]:
        text = "\n".join(lines)
        lowered = text.lower()
        for rule in self.rules:
            needles = [needle for needle in rule.needles if needle in lowered]
            match = _match(rule, needles, lines) if needles and rule.applies_to(parsed) else None
            if match and _conditions_hold(match, parsed, text):
                yield match


def _match(rule: Rule, needles: list[str], lines: list[str]) -> Match | None:
    pattern = re.compile(rule.pattern, FLAGS)
    likely = [line for line in lines if any(needle in line.lower() for needle in needles)]
    # PowerShell repeats its message in code, on lines that start with a plus.
    likely.sort(key=lambda line: not line.lstrip().startswith("+ "))
    # The last match wins, as a chain of exceptions ends with the one that mattered.
    for line in (*likely[::-1][:_MAX_LINES_PER_RULE], *lines[::-1][:_MAX_LINES_PER_RULE]):
        if found := pattern.search(line):
            key = _captured(found, "key")
            return Match(rule, line.strip(), key, _captured(found, "word") or key)
    return None


def _captured(found: re.Match[str], group: str) -> str:
    """The text of the group with that name, which later alternatives number: `key2`, `key3`."""
    texts = (text for name, text in found.groupdict().items() if name.startswith(group))
    return next(filter(None, texts), "")


def _conditions_hold(match: Match, parsed: ParsedCall, text: str) -> bool:
    rule, line = match.rule, match.line.replace("\\", "/")
    if rule.misplaced and not any(path.strip("./") in line for path in parsed.misplaced):
        return False
    command = rule.command.replace("{word}", re.escape(match.subject))
    if command and not re.search(command, parsed.text, FLAGS):
        return False
    if rule.also and not re.search(rule.also, text, FLAGS):
        return False
    return not (rule.unless and re.search(rule.unless, text, FLAGS))
