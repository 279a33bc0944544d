"""Calling a harness's tool differently: with or without an argument, or after another tool.

A longer `timeout` for the shell tool is one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pitfall.learn import safety
from pitfall.learn.remedies.remedy import Proposal, Remedy, is_advised
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry


class ToolArgument(Remedy):
    rule_words = ("argument", "drop")
    wordings = {  # noqa: RUF012
        "pass": Phrase("call {job} with {what}"),
        "omit": Phrase("call {job} without {what}"),
        "tool": Phrase("call the {what} tool before {job}"),
    }

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        failed, later = retry.failed.parsed, retry.later.parsed
        kept = {switch.partition("=")[0] for switch in later.switches}
        for name in (switch.partition("=")[0] for switch in failed.switches):
            if name not in kept:
                yield Proposal(FixPart("omit", name), ("drop",), is_incidental=True)
        for switch in later.switches:
            if switch not in failed.switches and not switch.endswith("…"):
                yield Proposal(FixPart("pass", switch), ("argument",), failed.is_shell)
        for attempt in retry.between if not failed.is_shell else ():
            tool = attempt.parsed.tool
            if not (attempt.failure or attempt.parsed.only_looks or tool == failed.tool):
                yield Proposal(FixPart("tool", tool), (), True, call=attempt.call.id)

    def is_named(self, proposal: Proposal, retry: Retry) -> bool:
        kind, name = proposal.part.kind, proposal.part.what.partition("=")[0]
        if kind != "omit":
            return is_advised(name, retry)
        said, value = retry.failed.call.output[:600], retry.failed.call.arguments.get(name)
        return any(f"{mark}{word}{mark}" in said for word in (name, value) for mark in "'\"`")

    def is_portable(self, proposal: Proposal) -> bool:
        return proposal.part.kind == "omit"

    def concerns(
        self, part: FixPart, fix: Fix, failed: str, is_declared: safety.IsDeclared
    ) -> list[safety.Concern]:
        found = (
            safety.concerns_in(f"Add `{part.what}`.", is_declared) if part.kind == "pass" else []
        )
        return [concern for concern in found if concern.is_risky]


REMEDY = ToolArgument()
