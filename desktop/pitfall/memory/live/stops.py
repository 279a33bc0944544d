"""Stops a call that meets what the guard is armed with, and notes what the agent did next."""

import json
from typing import NamedTuple

from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.episodes import Attempt
from pitfall.memory import hook_store
from pitfall.memory.capture import calls
from pitfall.memory.capture.origin import Origin
from pitfall.memory.capture.session_state import checksum
from pitfall.memory.gate import Gate
from pitfall.memory.guard.arming import armed_by
from pitfall.memory.guard.matching import Armed
from pitfall.memory.live.received import Received
from pitfall.memory.projects import project_at
from pitfall.records.call import Call
from pitfall.records.ids import new_id
from pitfall.records.journal import Evidence
from pitfall.records.phrases import translate
from pitfall.records.text import clip
from pitfall.records.untrusted import as_code

_MAX_COMMAND = 400


class _Stop(NamedTuple):
    entry: str
    lesson: str
    command: str
    said: str
    repeat: str  # a checksum of the call, if the same call again would go through


def stop(received: Received, top: str, armed: Armed, call: Call) -> str:
    """The reason to stop the call. Empty if the gate, asked again, no longer tells the claim."""
    with hook_store.opened(received.root, received.event.get("more", False)) as store:
        project = project_at(store, top)
        gate, lesson = Gate(store, project, top), store.lessons.find(armed.lesson)
        told = lesson and gate.tell(lesson)
    received.state.stopped.add_once(armed.lesson)
    if told and armed.forbids and told.line:
        refusal = "The user does not allow {command} here."
        reason = (
            f"{translate(refusal, gate.language, command=as_code(armed.forbids))} {told.advice}"
        )
    elif told and told.line and armed in armed_by(told):
        wording = "{line} If this does not apply here, make the same call again and it will run."
        reason = translate(wording, gate.language, line=told.line)
    else:
        return ""
    text = f"{calls.STOPPED} {reason}"
    kept = parse_call(calls.to_keep(call, parse_call(call).is_shell, with_output=False))
    entry = Origin.of(received.event, project).entry(
        new_id(), "stop", lesson=armed.lesson, size=len(text.encode())
    )
    received.post(
        {"entries": [entry], "evidence": [Evidence(entry.id, kept.tool, kept.text, said=text)]}
    )
    repeat = "" if armed.forbids else checksum(kept.text)
    received.state.stops.add(
        json.dumps(_Stop(entry.id, armed.lesson, clip(kept.text, _MAX_COMMAND), text, repeat))
    )
    return text


def follow_up(received: Received, origin: Origin, attempt: Attempt) -> None:
    """For the call after a stop. If it is the same call and passes, the stop was false."""
    parsed, failed = attempt.parsed, attempt.failure is not None
    text = "" if parsed.only_looks else clip(parsed.text, _MAX_COMMAND)
    after = {"tool": parsed.tool, "command": text, "failed": failed}
    for noted in received.state.open_stops:
        received.state.followed.add("")
        key, lesson, command, said, repeat = _Stop._make(json.loads(noted))
        is_false = repeat == checksum(parsed.text) and not failed
        entries = [origin.use(lesson, "false_stop"), origin.use(lesson, "unaided")] * is_false
        evidence = Evidence(key, parsed.tool, command, episode=[after], said=said)
        received.post({"entries": entries, "evidence": [evidence]})
