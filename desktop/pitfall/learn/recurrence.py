"""When a complaint that nobody overcame has come back often enough to be a lesson."""

from collections.abc import Sequence

from pitfall.learn.attempt import Attempt
from pitfall.learn.diagnosis import Diagnosis
from pitfall.records.ids import digest
from pitfall.records.journal import Entry

_HALF = 8


def target_of(attempt: Attempt, found: Diagnosis) -> str:
    """Half a digest of what the call was aimed at, and half a digest of the whole call."""
    job = found.job
    aim = digest(job.name, *job.operands, *job.writes)
    return aim[:_HALF] + digest(attempt.step.tool, attempt.step.text)[:_HALF]


def has_recurred(found: Diagnosis, failures: Sequence[Entry]) -> bool:
    """`failures` all have the signature of `found`."""
    sessions = len({failure.session for failure in failures})
    targets = len({failure.target[:_HALF] for failure in failures})
    if found.trap_like or found.at_launch or found.rule:
        return sessions >= 2 or targets >= 3
    return sessions >= 3 or (sessions == 2 and not found.raised and found.is_clear)
