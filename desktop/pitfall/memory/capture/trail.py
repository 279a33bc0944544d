"""One agent's calls since its oldest open failure, and what each failure has cost so far."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall, parse_call
from pitfall.learn.episodes import Attempt, Episode
from pitfall.learn.failure.diagnosis import Diagnosis
from pitfall.learn.failure.rules import Rulebook
from pitfall.records import times
from pitfall.records.call import Call

_LONGEST_PAUSE = 300  # seconds between two calls; after that the agent was not at work
_IF_NEVER_PASSED = 2  # calls after a failure that count as its cost


class Ended(NamedTuple):
    episode: Episode
    calls: int  # lost after the failure itself
    seconds: int


class Trail:
    def __init__(self) -> None:
        self.attempts: list[Attempt] = []
        # By the id of each open failure: the seconds of itself and of each call that it has cost.
        self.costs: dict[str, list[int]] = {}

    @property
    def episodes(self) -> list[Episode]:
        """The open ones, oldest first."""
        return [
            Episode(failed, failed.failure, self.attempts[at + 1 :])
            for at, failed in enumerate(self.attempts)
            if failed.failure and failed.call.id in self.costs
        ]

    def follow(self, latest: Attempt) -> list[Ended]:
        """Takes the next call, and returns the episodes that end with it."""
        if any(attempt.call.id == latest.call.id for attempt in self.attempts):
            return []
        seconds = self._seconds_until(latest.call)
        self.attempts.append(latest)
        ended = [self._end(episode) for episode in self.episodes if episode.is_over]
        # A call counts once: as a pitfall's own failure, or else for the latest one that is open.
        paying = [x.failed.call.id for x in self.episodes if x.failure.verdict != "ordinary"]
        if paying and not (latest.failure and latest.failure.verdict in ("pitfall", "suspect")):
            self.costs[paying[-1]].append(seconds)
            seconds = 0
        if latest.failure and not Episode(latest, latest.failure, ()).is_over:
            self.costs[latest.call.id] = [seconds]
        self._trim()
        return ended

    def close(self) -> list[Ended]:
        """Ends them all, as the end of the session does."""
        ended = list(map(self._end, self.episodes))
        self._trim()
        return ended

    def abandon(self, failed: Attempt) -> None:
        self.costs.pop(failed.call.id, None)
        self._trim()

    def _end(self, episode: Episode) -> Ended:
        own, *later = self.costs.pop(episode.failed.call.id)
        later = later if episode.retries else later[:_IF_NEVER_PASSED]
        return Ended(episode, len(later), own + sum(later))

    def _seconds_until(self, call: Call) -> int:
        if not self.attempts:
            return call.seconds
        pause = times.parse(call.time) - times.parse(self.attempts[-1].call.time)
        return max(0, min(round(pause.total_seconds()), _LONGEST_PAUSE + call.seconds))

    def _trim(self) -> None:
        while self.attempts and self.attempts[0].call.id not in self.costs:
            del self.attempts[0]

    def packed(self) -> dict[str, Any] | None:
        """As JSON data, with each diagnosis, since making it again would compile its patterns."""
        attempts = [[each.call, _packed_failure(each)] for each in self.attempts]
        return {"costs": self.costs, "attempts": attempts} if self.costs else None

    @classmethod
    def unpacked(cls, packed: Any, rules: Rulebook) -> Trail:
        """An empty one if the data is damaged, or from another release."""
        trail = cls()
        with suppress(KeyError, IndexError, TypeError, ValueError, AttributeError):
            attempts = [_attempt(call, failure, rules) for call, failure in packed["attempts"]]
            trail.attempts, trail.costs = attempts, dict(packed["costs"])
        return trail


def _jobs(parsed: ParsedCall) -> tuple[Job, ...]:
    return (*parsed.jobs, *parsed.inner, Job(""))


def _packed_failure(attempt: Attempt) -> dict[str, Any] | None:
    if not (failure := attempt.failure):
        return None
    jobs = _jobs(attempt.parsed)
    job = jobs.index(failure.job) if failure.job in jobs else -1
    return {**failure._asdict(), "job": job, "rule": failure.rule.id if failure.rule else ""}


def _attempt(values: list[Any], failure: Mapping[str, Any] | None, rules: Rulebook) -> Attempt:
    call = Call(*values)
    parsed = parse_call(call := call._replace(made=tuple(call.made)))
    if failure is None:
        return Attempt(call, parsed)
    job, rule = _jobs(parsed)[failure["job"]], rules.named(failure["rule"])
    return Attempt(call, parsed, Diagnosis(**failure)._replace(job=job, rule=rule))
