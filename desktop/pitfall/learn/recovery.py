"""Did this call get past that failure, and by what means?"""

from collections.abc import Sequence
from typing import NamedTuple

from pitfall.learn import differences, groundwork, programs
from pitfall.learn.attempt import Attempt
from pitfall.learn.diagnosis import Diagnosis
from pitfall.learn.groundwork import Deed
from pitfall.learn.intent import Likeness, likeness
from pitfall.learn.job import Job
from pitfall.learn.move import Move
from pitfall.learn.words import mentions, overlap, terms

_SOON = 2  # calls that do real work, after which mere kinship no longer shows the same intent
_SAME_WORDS = 0.7


class Recovery(NamedTuple):
    """With no moves, the failure went away without teaching anything."""

    moves: tuple[Move, ...] = ()
    calls: tuple[str, ...] = ()  # those that made up the fix, the retry included
    command: str = ""
    confirms: bool = False  # it shows the failure to be a trap, rather than the code's fault


class _Pair(NamedTuple):
    """A failed job, and the later job that is most like it."""

    failed: Attempt
    found: Diagnosis
    was: Job
    later: Attempt
    now: Job
    likeness: Likeness


def recovery(failed: Attempt, between: Sequence[Attempt], later: Attempt) -> Recovery | None:
    """None while the matter is still open."""
    if failed.found is None or hits_again(failed, later):
        return None
    # Whatever was tried before the trap last sprang did not help.
    again = [at for at, attempt in enumerate(between) if hits_again(failed, attempt)]
    since = between[again[-1] + 1 :] if again else between
    tries = [failed, *(between[at] for at in again)]
    pairs = [pair for tried in reversed(tries) if (pair := _pair(tried, later))]
    pair = max(pairs, key=lambda pair: pair.likeness, default=None)
    if pair is None or not _gets_through(pair):
        return None
    found = _explained(pair, since)
    if found is None and pair.likeness == Likeness.SAME and not later.found:
        return Recovery()
    return found


def hits_again(failed: Attempt, later: Attempt) -> bool:
    was, now = failed.found, later.found
    if was is None or now is None:
        return False
    return was.signature in later.signatures or was.symptom == now.symptom


def _pair(failed: Attempt, later: Attempt) -> _Pair | None:
    found = failed.found
    if found is None:
        return None
    # A shell that cannot read a line does not say which of its jobs is at fault.
    working = [job for job in failed.step.jobs if job.activity != "nothing" and not job.piped]
    suspects = [found.job, *working] if found.unreadable else [found.job]
    pairs = [
        _Pair(failed, found, was, later, now, likeness(was, now))
        for was in suspects
        for now in reversed(later.step.jobs)
        if was.piped or not now.piped or now.activity not in programs.IDLE
    ]
    best = max(pairs, key=lambda pair: pair.likeness, default=None)
    if best and best.likeness < Likeness.CLOSE and found.at_launch:
        best = _by_words(best) or best
    return best if best and best.likeness else None


def _by_words(pair: _Pair) -> _Pair | None:
    """Two calls that share most of their words have one purpose, whatever their programs."""
    was, now = terms(pair.failed.step.text), terms(pair.later.step.text)
    working = [job for job in pair.later.step.jobs if job.activity not in ("nothing", "probe")]
    only_peeks = pair.later.step.only_looks and pair.was.activity not in programs.IDLE
    prepares = all(job.activity in ("install", "set-up") for job in working)
    if prepares and pair.was.activity not in ("install", "set-up"):
        return None
    if not working or only_peeks or len(was & now) < 3 or overlap(was, now) < _SAME_WORDS:
        return None
    job = max(working, key=lambda job: len(was & terms(f"{job.text} {job.body}")))
    return pair._replace(now=job, likeness=Likeness.CLOSE)


def _gets_through(pair: _Pair) -> bool:
    """The trap is gone, even if the job then fails for another reason."""
    stop, jobs = pair.later.found, pair.later.step.jobs
    if stop is None:
        return True
    if pair.later.call.cancelled or not pair.later.step.is_shell or stop.unreadable:
        return False
    if stop.job in jobs and jobs.index(stop.job) != jobs.index(pair.now):
        return jobs.index(stop.job) > jobs.index(pair.now) or stop.verdict in ("ordinary", "work")
    if stop.timed_out or pair.now.activity == "install":
        return False
    if pair.found.key and mentions(stop.symptom, pair.found.key) and stop.verdict != "ordinary":
        return False
    is_same_call = pair.was.typed == pair.now.typed
    return is_same_call or not (stop.at_launch and stop.verdict in ("pitfall", "suspect"))


def _explained(pair: _Pair, since: Sequence[Attempt]) -> Recovery | None:
    found = pair.found
    done = groundwork.deeds(pair.failed, since, pair.later, pair.now)
    worked_since = sum(not attempt.step.only_looks for attempt in since)
    steps = groundwork.named(done, found) if _same_program(pair) or not found.at_launch else []
    if pair.likeness == Likeness.KIN and not steps and not _may_be_stand_in(pair, worked_since):
        return None
    changes = _changes(pair, prepared=bool(steps))
    if not steps:
        steps = _unnamed_steps(pair, done, since, changes)
    if not steps and not changes:
        changes = _last_resort(pair, worked_since)
    if not steps and not changes:
        return None
    all_moves = tuple(dict.fromkeys((*(deed.move for deed in steps), *changes)))
    calls = (*(deed.attempt.call.id for deed in steps), pair.later.call.id)
    command = " ".join((*pair.now.variables, pair.now.text)) if pair.now.typed else ""
    return Recovery(
        all_moves, tuple(dict.fromkeys(calls)), command, _confirms(pair, done, all_moves)
    )


def _same_program(pair: _Pair) -> bool:
    return pair.was.name == pair.now.name


def _may_be_stand_in(pair: _Pair, worked_since: int) -> bool:
    if pair.was.activity == "install":
        wanted = terms(" ".join(pair.now.operands))
        return not worked_since and bool(wanted) and wanted <= terms(pair.failed.call.output)
    return worked_since <= _SOON and (pair.found.at_launch or bool(pair.found.key))


def _changes(pair: _Pair, prepared: bool) -> list[Move]:
    sides, found = (pair.failed, pair.was, pair.later, pair.now), pair.found
    around, options = differences.surroundings(*sides), differences.arguments(*sides)
    if found.unreadable and not any(move.kind in ("use", "tool") for move in around):
        return differences.syntax(pair.failed, pair.later, pair.now)
    blamed = [
        m for m in options if any(differences.is_blamed(word, found) for word in m.what.split()[:1])
    ]
    if prepared:
        return [move for move in around if move.kind == "set"] + blamed
    if found.at_launch and not around:
        return options
    if around:
        return around + [move for move in options if move in blamed or move.kind == "pass"]
    return blamed or (options if pair.likeness > Likeness.KIN else [])


def _unnamed_steps(
    pair: _Pair, done: list[Deed], since: Sequence[Attempt], changes: list[Move]
) -> list[Deed]:
    if not pair.failed.step.is_shell:
        reads = [Deed(a, job) for a in since if not a.found for job in a.step.jobs]
        reads = [
            d for d in reads if d.job.activity == "read" and d.job.operands == pair.was.operands
        ]
        asks_for_it = "read" in pair.found.symptom.lower().replace("already", "")
        return reads[-1:] if asks_for_it and _same_program(pair) else []
    if any(move.kind not in ("add", "drop") for move in changes) or pair.found.timed_out:
        return [d for d in done if d.attempt is pair.later and d.sets_up]
    if changes and pair.found.at_launch:
        return []
    steps = groundwork.likeliest(done, pair.found)
    is_on_target = pair.likeness == Likeness.SAME or pair.found.at_launch
    if steps and (is_on_target or not steps[0].edits_code or pair.found.key):
        changes.clear()
        return steps
    return []


def _last_resort(pair: _Pair, worked_since: int) -> list[Move]:
    """The call differs only in its targets or its text."""
    if not pair.failed.step.is_shell:
        is_prompt = pair.likeness == Likeness.SAME and worked_since <= 1
        return [Move("reword")] if is_prompt and pair.was.activity == "write" else []
    if pair.failed.step.text == pair.later.step.text or worked_since > _SOON:
        return []
    if pair.found.timed_out:
        return [Move("narrow")] if pair.was.operands != pair.now.operands else []
    if pair.was.body != pair.now.body:
        return [Move("rewrite")] if pair.likeness > Likeness.KIN else []
    if pair.was.activity == "install" and pair.was.operands != pair.now.operands:
        return [Move("use", pair.now.text, pair.was.text)]
    if pair.found.verdict == "pitfall" and pair.found.at_launch:
        return differences.syntax(pair.failed, pair.later, pair.now)
    return []


def _confirms(pair: _Pair, done: list[Deed], made: tuple[Move, ...]) -> bool:
    """It was overcome by changing the call or its surroundings, rather than the code."""
    found, kinds = pair.found, {move.kind for move in made}
    if found.at_launch and found.verdict == "suspect":
        return "rewrite" not in kinds
    if any(deed.edits_code for deed in done) or pair.was.body != pair.now.body:
        return found.trap_like and "first" in kinds and bool(groundwork.named(done, found))
    if found.verdict == "work":
        is_same = pair.likeness == Likeness.SAME and not pair.later.found
        return is_same and bool(kinds & {"first", "set", "cd", "use", "edit"})
    return found.trap_like or not pair.later.found
