"""Behaviour that shows a failure which no rule is sure of to be a trap."""

from collections.abc import Sequence

from pitfall.learn import groundwork
from pitfall.learn.groundwork import Deed
from pitfall.learn.intent import Likeness
from pitfall.learn.move import Move
from pitfall.learn.pairing import Pair
from pitfall.learn.words import file_name, mentions

_MOST_TYPO = 3  # characters
_AROUND_THE_CODE = frozenset({"first", "set", "cd", "use", "edit"})


def confirms(pair: Pair, done: Sequence[Deed], moves: Sequence[Move]) -> bool:
    """It was overcome by changing the call or its surroundings, rather than the code."""
    found, kinds = pair.found, {move.kind for move in moves}
    is_named = any(deed.sets_up for deed in groundwork.named(done, found))
    is_installed = is_named and any(deed.job.activity == "install" for deed in done)
    edited = [deed.move for deed in done if deed.edits_code]
    if kinds == {"quotes"}:
        return found.in_powershell
    if found.nature == "guess":
        # A wrong guess is corrected by naming another file; a trap, by reaching the same one.
        is_same_file = pair.likeness > Likeness.KIN and not edited and _is_same_folder(pair)
        return is_same_file and (
            is_installed
            or bool(kinds & {"cd", "path", "set", "add", "form"})
            or _built(pair, moves)
        )
    if found.at_launch and found.verdict == "suspect" and not found.in_own_code:
        # Once code was edited, only a plain refusal shows that the call itself was at fault.
        is_refusal = found.nature != "unclear" or found.unreadable or not edited
        is_refusal = is_refusal or pair.was.activity not in ("run", "test", "build")
        is_by_edit = any(move in edited for move in moves)
        return is_refusal and not is_by_edit and _is_more_than_a_slip(pair, moves)
    if edited or pair.was.body != pair.now.body:
        # A shell script that starts the program is its surroundings too.
        is_relaunched = found.raised and all(move.what.endswith((".sh", ".ps1")) for move in edited)
        return (is_installed or (bool(edited) and is_relaunched)) and found.nature in (
            "trap",
            "lack",
        )
    if found.verdict == "work":
        is_same = pair.likeness == Likeness.SAME and not pair.later.found
        # A script that ran in between may have been a formatter or a generator: a change of code.
        changed = _AROUND_THE_CODE | {"add"} if pair.was.activity == "build" else _AROUND_THE_CODE
        is_around = bool(kinds & changed) and all(d.job.activity != "run" for d in done)
        return is_installed or (is_same and not found.in_own_code and is_around)
    if found.in_own_code and found.nature != "lack":
        return is_installed or bool(kinds & {"set", "edit"})
    if found.nature in ("trap", "lack"):
        return True
    stop = pair.later.found
    got_further = stop is None or (stop.verdict in ("work", "ordinary") and not found.raised)
    return got_further and (bool(kinds & _AROUND_THE_CODE) or found.is_clear)


def _built(pair: Pair, moves: Sequence[Move]) -> bool:
    """The same command found its file after a build or the like made it."""
    is_same = pair.likeness == Likeness.SAME and not pair.later.found
    return is_same and not pair.found.in_own_code and all(move.kind == "first" for move in moves)


def _is_more_than_a_slip(pair: Pair, moves: Sequence[Move]) -> bool:
    """A typo is also refused and then put right, but it will not be made again."""
    found, kinds = pair.found, {move.kind for move in moves}
    if kinds == {"reword"}:
        return found.nature in ("trap", "lack")
    if kinds == {"wait"}:
        return pair.was.activity in ("test", "build", "install")
    if kinds == {"rewrite"}:
        is_rewritten = abs(len(pair.failed.step.text) - len(pair.later.step.text)) > _MOST_TYPO
        return found.in_powershell and found.unreadable and is_rewritten
    if kinds <= {"avoid", "like"} and pair.was.title != "git commit":
        avoided = [move.what for move in moves if move.kind == "avoid"]
        return found.in_powershell or any(form in found.symptom for form in avoided if form != "`")
    return not any(m.kind == "use" and sorted(m.what) == sorted(m.instead_of) for m in moves)


def _is_same_folder(pair: Pair) -> bool:
    """After a failed `cd web`, it was left out or given in full, rather than guessed again."""
    was, now = (file_name(job.folder) for job in (pair.was, pair.now))
    return not now or was == now or not mentions(pair.found.symptom, was)
