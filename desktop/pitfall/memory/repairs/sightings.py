"""What one project has seen of a cause, as far as the gate lets it be quoted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pitfall.memory import rulebook
from pitfall.memory.gate import Gate, Told, holds
from pitfall.memory.lessons.episode import without_tail
from pitfall.memory.repairs.sources import SourceLine
from pitfall.records.call import runs_commands
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Lesson
from pitfall.records.untrusted import harmless

_MAX_FAILURES = 6
_RULED_OUT = ("wrong", "held", "forbidden", "failed", "gone")


class Sighting(NamedTuple):
    """Each text is empty if it is not known, or if the gate holds it."""

    lesson: Lesson
    told: Told
    project: str  # its name
    top: str  # its folder on this machine
    job: str  # the opening of the command that fails
    failures: list[tuple[str, str]]  # calls with their errors: the latest and the first
    passed: str  # the commands of the proven fix; with no remedy, those that passed afterwards
    usual_advice: str  # its rule's, if the lesson is told without any
    sources: list[SourceLine]


def sighting(gate: Gate, lesson: Lesson, told: Told, sources: list[SourceLine]) -> Sighting:
    """The gate is that of the lesson's project."""
    store, example = gate.store, lesson.example
    job = example.job if example else ""
    most = 1 if told.has_remedy else _MAX_FAILURES
    entries = store.entries.select(lesson=lesson.id, kind="failure", limit=most)[::-1]
    kept = store.evidence(entries)
    latest = [kept[entry.id] for entry in entries if entry.id in kept][:1]
    seen = [(evidence.tool, evidence.command, evidence.symptom) for evidence in latest]
    seen += [(example.tool, example.command, lesson.symptom)] if example else []
    failures = {
        _quoted(gate, text if runs_commands(tool) else f"{tool} {text}", job): gate.error_line(
            error
        )
        for tool, text, error in seen
    }
    if told.has_remedy:
        passed = _proof(gate, told, job)
    elif lesson.category == "shell":  # any command passes that avoids the shell's trap
        passed = ""
    else:
        passed = _sequel(gate, lesson, entries, kept)
    return Sighting(
        *(lesson, told, harmless(gate.place.project.name, 80), gate.place.top, gate.command(job)),
        *(list(failures.items()), passed, _usual_advice(gate, told), sources),
    )


def _quoted(gate: Gate, command: str, job: str) -> str:
    """On one line, with its line ends still visible."""
    return gate.command(command, job) and gate.command(command.strip().replace("\n", " ⏎ "), job)


def _proof(gate: Gate, told: Told, job: str) -> str:
    """The commands of a proven fix, unless they mean something only in another folder."""
    fix = told.fix
    if not (fix and fix.command and told.standing == "proven"):
        return ""
    is_placed = fix.folder or any(part.kind == "folder" for part in fix.parts)
    return "" if is_placed else _quoted(gate, " && ".join((*fix.steps, fix.command)), job)


def _sequel(
    gate: Gate, lesson: Lesson, entries: Sequence[Entry], kept: Mapping[str, Evidence]
) -> str:
    """A command that got past the failure, or that passed right after it in two sessions."""
    if any(each.reason in _RULED_OUT for each in gate.fixes(lesson)):
        return ""
    sessions: dict[str, set[str]] = {}
    cures = []
    for entry in (x for x in entries if x.id in kept):
        evidence = kept[entry.id]
        calls = [x for x in evidence.episode if runs_commands(str(x.get("tool")))]
        passed = [x for x in calls if not x.get("failed") and x.get("command") != evidence.command]
        cures += [str(x.get("command")) for x in passed[-1:] if x.get("in_fix")]
        for call in passed[:1]:
            sessions.setdefault(without_tail(str(call.get("command"))), set()).add(entry.session)
    usual = [command for command, where in sessions.items() if len(where) > 1]
    job = lesson.example.job if lesson.example else ""
    simple = (command for command in (*cures, *usual) if "\n" not in command)
    allowed = (x for x in simple if not holds.of_advice(f"```sh\n{x}\n```", gate.place))
    return next(filter(None, (gate.command(command, job) for command in allowed)), "")


def _usual_advice(gate: Gate, told: Told) -> str:
    """From the rule itself, since an import could have put anything into the lesson's copy."""
    rule = None if told.advice else rulebook.load(gate.store.root).named(told.rule)
    advice = rule.advice[gate.language] if rule else ""
    return gate.remark(advice) if "{" not in advice and gate.may_say(advice) else ""
