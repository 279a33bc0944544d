"""What the guard is armed with in a checkout: a person's rules, and claims that are certain."""

from collections.abc import Iterable, Iterator

from pitfall.memory.gate import Gate, Told
from pitfall.memory.guard.matching import Armed


def armed_in(gate: Gate, pitfalls: Iterable[Told]) -> list[Armed]:
    """`pitfalls` are those that have a line in the gate's checkout."""
    rules = [Armed(rule.id, forbids=rule.forbids) for rule in gate.place.rules]
    return rules + [armed for told in pitfalls for armed in armed_by(told)]


def armed_by(told: Told) -> Iterator[Armed]:
    """What has failed in two sessions, or slowly, and has not passed since."""
    if not told.line:
        return
    folder = "".join(x.what for x in told.fix.parts if x.kind == "folder") if told.fix else ""
    for support in told.support:
        if support.is_certain:
            yield Armed(told.id, claim=support.claim, right_folder=folder)
    if told.file_size and told.tally.sessions > 1:
        yield Armed(told.id, file=told.key.lower(), size=told.file_size)
