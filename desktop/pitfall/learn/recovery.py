"""Did this call get past that failure, and by what means?"""

from collections.abc import Sequence
from typing import NamedTuple

from pitfall.learn import differences, groundwork, programs
from pitfall.learn.attempt import Attempt
from pitfall.learn.confirming import confirms
from pitfall.learn.groundwork import Deed
from pitfall.learn.intent import Likeness
from pitfall.learn.move import Move
from pitfall.learn.pairing import Pair, gets_through, pair_of
from pitfall.learn.slips import was_a_slip
from pitfall.learn.words import is_scratch, terms

_SOON = 2  # calls that do real work, after which mere kinship no longer shows the same intent
_OF_OPTIONS = ("add", "drop", "form")


class Recovery(NamedTuple):
    """With no moves, the failure went away without teaching anything."""

    likeness: Likeness
    moves: tuple[Move, ...] = ()
    calls: tuple[str, ...] = ()  # those that made up the fix, the retry included
    command: str = ""
    confirms: bool = False  # it shows the failure to be a trap, rather than the code's fault
    refutes: bool = False  # it shows the failure to be a slip, or the code's fault


def recovery(failed: Attempt, between: Sequence[Attempt], later: Attempt) -> Recovery | None:
    """None while the matter is still open."""
    if later.repeats(failed):
        return None
    if was_a_slip(failed, between, later):
        return Recovery(Likeness.SAME, refutes=True)
    # Whatever was tried before the trap last sprang did not help.
    again = [at for at, attempt in enumerate(between) if attempt.repeats(failed)]
    since = between[again[-1] + 1 :] if again else between
    tries = [failed]
    for attempt in (between[at] for at in again):
        link = pair_of(tries[-1], attempt)
        if link and (link.likeness > Likeness.KIN or not attempt.step.only_looks):
            tries.append(attempt)
    pairs = [pair for tried in reversed(tries) if (pair := pair_of(tried, later))]
    pair = max(pairs, key=lambda pair: pair.likeness, default=None)
    is_retry = pair is not None and pair.likeness == Likeness.SAME
    if not is_retry and (freed := _terminal_freed(failed, since, later)):
        return freed
    if quoted := _only_quoted(failed, later):
        return quoted
    if pair is None or not gets_through(pair):
        return None
    found = _explained(pair, since)
    if found is None and is_retry and not later.found:
        found = Recovery(pair.likeness)
    if found and not found.confirms and is_retry and _is_the_codes_fault(pair, since):
        return found._replace(refutes=True)
    return found


def _is_the_codes_fault(pair: Pair, since: Sequence[Attempt]) -> bool:
    edited = any(
        deed.edits_code for deed in groundwork.deeds(pair.failed, since, pair.later, pair.now)
    )
    return edited and pair.found.verdict == "suspect" and pair.found.nature != "lack"


def _only_quoted(failed: Attempt, later: Attempt) -> Recovery | None:
    """Without its quotes a command may have fallen apart into quite other jobs."""
    found, was, now = failed.found, failed.step.text, later.step.text
    if found is None or later.found or not found.at_launch:
        return None
    words = (word for job in later.step.jobs for word in job.typed if word not in was)
    quoted = next((word for word in words if word.endswith(("'", '"'))), "")
    bare = quoted.replace("'", "").replace('"', "")
    if not quoted or now.replace(quoted, bare) != was:
        return None
    return Recovery(Likeness.SAME, (Move("quote", quoted),), (later.call.id,), now, confirms=True)


def _terminal_freed(failed: Attempt, since: Sequence[Attempt], later: Attempt) -> Recovery | None:
    """A stuck terminal refuses every command, so any that it runs shows the interrupt to work."""
    found = failed.found
    if found is None or found.timed_out or "still running" not in found.symptom:
        return None
    keys = [attempt for attempt in since if attempt.step.text in programs.KEYSTROKES]
    if not keys or not later.step.is_shell or later.step.text in ("", *programs.KEYSTROKES):
        return None
    move = Move("first", keys[-1].step.text)
    return Recovery(Likeness.CLOSE, (move,), (keys[-1].call.id,), confirms=True)


def _explained(pair: Pair, since: Sequence[Attempt]) -> Recovery | None:
    found = pair.found
    done = groundwork.deeds(pair.failed, since, pair.later, pair.now)
    may_be_prepared = pair.failed.step.is_shell and (pair.is_same_program or not found.at_launch)
    steps = groundwork.named(done, found) if may_be_prepared and not found.timed_out else []
    if pair.likeness == Likeness.KIN and not _is_stand_in(pair, since, bool(steps)):
        return None
    changes = _changes(pair, prepared=bool(steps))
    if not steps and (steps := _unnamed_steps(pair, done, since, changes)):
        changes = [move for move in changes if move.kind not in _OF_OPTIONS]
    if not steps and not changes:
        changes = _last_resort(pair) if _worked(since) <= _SOON else []
    moves = tuple(dict.fromkeys((*(deed.move for deed in steps), *changes)))
    if not moves or _only_moved_the_trap(pair, moves):
        return None
    calls = dict.fromkeys((*(deed.attempt.call.id for deed in steps), pair.later.call.id))
    command = " ".join((*pair.now.variables, pair.now.text)) if pair.now.typed else ""
    return Recovery(pair.likeness, moves, tuple(calls), command, confirms(pair, done, moves))


def _worked(since: Sequence[Attempt]) -> int:
    return sum(not attempt.step.only_looks for attempt in since)


def _is_stand_in(pair: Pair, since: Sequence[Attempt], prepared: bool) -> bool:
    """For a later job that is merely of the same kind."""
    found, worked = pair.found, _worked(since)
    if pair.later.step.only_looks and sum(not attempt.found for attempt in since) > _SOON:
        return False  # an agent looks at things all the time
    if pair.was.activity == "install":
        wanted = terms(" ".join(pair.now.operands))
        is_needed_first = bool(wanted & terms(found.key)) and not wanted & terms(pair.was.text)
        is_named = bool(wanted) and wanted <= terms(pair.failed.call.output)
        return not worked and not is_needed_first and (is_named or not pair.is_same_program)
    scripts = (pair.was.script, pair.now.script)
    lacks_interpreter = found.at_launch and found.nature == "lack"
    if all(scripts) and not lacks_interpreter and not all(map(is_scratch, scripts)):
        return False  # another script may never have needed what this one lacked
    return prepared or (worked <= _SOON and (found.at_launch or bool(found.rule)))


def _changes(pair: Pair, prepared: bool) -> list[Move]:
    found = pair.found
    around, options = differences.surroundings(pair), differences.arguments(pair)
    has_other_reader = bool(pair.was.script) or any(move.kind == "tool" for move in around)
    if found.unreadable and not pair.is_same_call and not (around and has_other_reader):
        return differences.syntax(pair) if _is_reworded(pair) else []
    blamed = [move for move in options if differences.answers(move, found)]
    if pair.likeness == Likeness.KIN:
        # On another target, only what plainly answers the complaint can be the fix.
        options = [
            move for move in options if move in blamed or move.kind in ("pass", "background")
        ]
        if not found.at_launch and not found.key:
            around = [move for move in around if move.kind == "set"]
    if prepared:
        is_other_launcher = pair.is_same_program and pair.was.launcher[0] != pair.now.launcher[0]
        return [move for move in around if is_other_launcher and found.at_launch] + blamed
    if around:
        return around + [
            move for move in options if move in blamed or move.kind in ("pass", "background")
        ]
    return blamed or options


def _is_reworded(pair: Pair) -> bool:
    """After a syntax error any command parses, so it must be this one that was written anew."""
    is_same_work = pair.is_same_program and pair.was.activity not in programs.IDLE
    return (
        is_same_work
        or pair.likeness > Likeness.KIN
        or bool(pair.was.body and (pair.now.body or pair.now.script))
    )


def _unnamed_steps(
    pair: Pair, done: list[Deed], since: Sequence[Attempt], changes: list[Move]
) -> list[Deed]:
    found = pair.found
    if not pair.failed.step.is_shell:
        return groundwork.for_a_tool(since, found)[-1:] if pair.is_same_program else []
    if found.timed_out:
        return []
    if any(move.kind not in _OF_OPTIONS for move in changes):
        return [deed for deed in done if deed.attempt is pair.later and deed.sets_up]
    if changes and (found.at_launch or any(differences.answers(move, found) for move in changes)):
        return []
    steps = groundwork.likeliest(done, found)
    # Another target may never have met the trap, so its success says little about the steps.
    is_own_script = bool(pair.was.script) and pair.is_same_program and pair.was.activity != "test"
    is_second_draft = (
        is_scratch(pair.was.script) and is_scratch(pair.now.script) and bool(found.key)
    )
    is_task_work = pair.was.activity == "test" and not found.in_own_code and not found.at_launch
    if not is_task_work and (pair.likeness == Likeness.SAME or is_own_script or is_second_draft):
        return steps
    if any(not deed.sets_up for deed in steps) and pair.likeness == Likeness.KIN:
        return []
    return [deed for deed in steps if not deed.edits_code]


def _last_resort(pair: Pair) -> list[Move]:
    """The call differs only in its targets or its text, if at all."""
    was, now, found = pair.was, pair.now, pair.found
    reworded = differences.operands(pair) if pair.is_same_program else []
    if reworded and not found.timed_out:
        return reworded
    is_narrower = len(now.operands) != len(was.operands) or any(
        new.startswith(old) for old in was.operands for new in now.operands
    )
    if pair.likeness == Likeness.KIN and not (
        found.timed_out and pair.is_same_program and is_narrower
    ):
        return []
    is_about_a_path = found.nature in ("guess", "lack") or "path" in found.symptom.lower()
    if is_about_a_path and (prefix := differences.longer_path(was, now)):
        return [Move("path", prefix)]
    if not pair.failed.step.is_shell:
        return [Move("reword")]
    if pair.is_same_call and found.rule and found.rule.category == "tooling":
        return [Move("reword")]
    if pair.is_same_call:
        is_sandboxed = bool(found.rule and found.rule.category == "sandbox")
        return [Move("wait")] if found.timed_out else [Move("approve")] if is_sandboxed else []
    if found.timed_out:
        return [Move("narrow")] if was.operands != now.operands else [Move("wait")]
    if was.activity == "install" and was.operands != now.operands:
        return [Move("use", now.text, was.text)]
    if (found.at_launch and not found.raised) or differences.only_quotes_differ(was, now):
        return differences.syntax(pair)
    return [Move("rewrite")] if was.body != now.body else []


def _only_moved_the_trap(pair: Pair, moves: tuple[Move, ...]) -> bool:
    """An edit after which the same rule fires on another name has not got the job going."""
    stop, rule = pair.later.found, pair.found.rule
    edited = all(move.kind in ("edit", "rewrite") for move in moves)
    return edited and stop is not None and rule is not None and stop.rule == rule
