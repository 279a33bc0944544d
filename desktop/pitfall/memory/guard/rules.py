"""A person's rules for the guard, and what the guard has stopped."""

from collections.abc import Iterable
from typing import NamedTuple

from pitfall.learn import person_rules, safety
from pitfall.learn.command.parsed_call import arguments_of, parse_call
from pitfall.memory.briefing.pitfalls import pitfalls_in
from pitfall.memory.gate import Gate
from pitfall.memory.guard.arming import armed_in
from pitfall.memory.lessons import save
from pitfall.memory.lessons.permissions import require_own
from pitfall.records.call import Call
from pitfall.records.change import Actor, Change
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.phrases import translate
from pitfall.records.project import Project
from pitfall.records.text import one_line
from pitfall.records.untrusted import as_code
from pitfall.store.disk.settings import language
from pitfall.store.store import Store

_MAX_COMMAND, _MAX_SAY = 200, 600
_MAX_RECENT = 500
_MAX_SHOWN = 5


class Stop(NamedTuple):
    time: str
    command: str
    then: str  # what the agent ran next; empty if it ran nothing


class Guarded(NamedTuple):
    lesson: Lesson
    command: str  # what is stopped
    stops: int
    false_stops: int
    latest: list[Stop]  # newest first


def add_rule(store: Store, project_id: str, command: str, say: str, actor: Actor) -> Lesson:
    """`project_id` is of a registered project, or GLOBAL. Raises Refused."""
    _require_person(actor)
    command = checked_command(command)
    if not 0 < len(say.strip()) <= _MAX_SAY:
        raise Refused("Say what to do instead, in at most {most} characters.", most=_MAX_SAY)
    for advised in _stopped_by(command, [("bash", x) for x in safety.commands_in(say)]):
        raise Refused(
            "This rule would also stop `{advised}`, which it advises. Make it narrower.",
            advised=advised,
        )
    title = translate(
        "The user does not allow {command} here.",
        language(store.settings),
        command=as_code(command, _MAX_COMMAND),
    )
    rule = Lesson(kind="pitfall", source="guard", project=project_id, severity=3, content=say)
    rule = save.as_saved(rule._replace(title=title.rstrip(".。"), forbids=command), actor)
    with store.locked():
        pitfalls = store.lessons.select([project_id], ["active"], ["pitfall"])
        same = [x for x in pitfalls if x.forbids == rule.forbids and not x.from_team]
        rule = same[0]._replace(content=rule.content) if same else rule
        store.commit("update" if same else "save", actor, put=[rule])
    return store.lessons.get(rule.id)


def remove_rule(store: Store, rule_id: str, actor: Actor) -> Change:
    _require_person(actor)
    rule = store.lessons.get(rule_id)
    require_own(rule)
    if not rule.forbids:
        raise Refused(
            "{id} is a lesson, not a rule. Mute it to keep the guard from it.", id=rule.id
        )
    return store.commit("retract", actor, delete=[rule])


def checked_command(command: str) -> str:
    if len(command) > _MAX_COMMAND or not person_rules.is_rule(command):
        raise Refused(
            "A rule is one short, simple command, such as `npm install` or `git push -f`."
        )
    return one_line(command)


def guarded(store: Store, project_id: str) -> list[Guarded]:
    """The rules that hold in the project, then the lessons that have armed the guard."""
    gate = Gate(store, store.projects.get(project_id) or Project(id=project_id))
    commands: dict[str, list[str]] = {}
    for armed in armed_in(gate, pitfalls_in(gate)):
        commands.setdefault(armed.lesson, []).append(
            armed.forbids or str(armed.claim or armed.file)
        )
    return [_with_stops(store, x, ", ".join(commands[x.id])) for x in store.lessons.many(commands)]


def would_stop(
    store: Store, project_id: str, command: str, recent: Iterable[str] = ()
) -> list[str]:
    """Of `recent` commands, and of those kept with the project's failures, those it would stop."""
    command = checked_command(command)
    chosen = None if project_id == GLOBAL else project_id
    failures = store.entries.select(kind="failure", project=chosen, limit=_MAX_RECENT)
    calls = [("bash", text) for text in recent]
    for evidence in store.evidence(failures).values():
        later = ((str(call.get("tool")), str(call.get("command"))) for call in evidence.episode)
        calls += [(evidence.tool, evidence.command), *later]
    return _stopped_by(command, calls)


def _stopped_by(rule: str, calls: list[tuple[str, str]]) -> list[str]:
    """Of `calls`, pairs of tool and command, the commands that the rule stops."""
    parsed = (
        parse_call(Call("", tool, arguments_of(tool, text))) for tool, text in dict.fromkeys(calls)
    )
    return [call.text for call in parsed if call.is_shell and person_rules.breaks(call, rule)]


def suggested_command(store: Store, lesson: Lesson) -> str:
    """What a rule about this lesson would forbid."""
    for support in Gate(store).tell(lesson).support:
        if support.claim.opening and not support.claim.is_exact:
            return str(
                support.claim._replace(marks=support.claim.marks * ("=" not in support.claim.marks))
            )
    return one_line(lesson.example.command)[:_MAX_COMMAND] if lesson.example else ""


def _with_stops(store: Store, lesson: Lesson, command: str) -> Guarded:
    stops, false = (store.entries.select(lesson=lesson.id, kind=x) for x in ("stop", "false_stop"))
    latest = stops[::-1][:_MAX_SHOWN]
    kept = store.evidence(latest)
    shown = [
        Stop(entry.time, row.command, "".join(str(call["command"]) for call in row.episode))
        for entry in latest
        if (row := kept.get(entry.id))
    ]
    return Guarded(lesson, command, len(stops), len(false), shown)


def _require_person(actor: Actor) -> None:
    if actor.who != "person":
        raise Refused("Only a person can add or remove a rule of the guard.")
