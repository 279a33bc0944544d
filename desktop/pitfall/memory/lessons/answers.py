"""An agent's advice on a pitfall that is known already."""

from typing import Literal, NamedTuple

from pitfall.learn import remedies, safety
from pitfall.memory.gate import Gate, holds
from pitfall.memory.lessons.limits import reject
from pitfall.memory.lessons.permissions import is_guarded
from pitfall.records import times
from pitfall.records.change import Actor
from pitfall.records.combining import answer
from pitfall.records.ids import digest
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.secrets import mask
from pitfall.records.text import one_line
from pitfall.store.store import Store

MAX_ADVICE = 600


class Answered(NamedTuple):
    action: Literal["updated", "deduped"]
    fix: str  # its id


def save_answer(gate: Gate, lesson: Lesson, advice: str, actor: Actor) -> Answered:
    """Makes `advice` the lesson's fix, in place of an agent's earlier one. Raises Refused."""
    store = gate.store
    if len(advice) > MAX_ADVICE:
        message = "Give the advice as one line of at most {most} characters."
        reject(store, actor, Phrase(message, most=MAX_ADVICE))
    fix = _as_fix(lesson, one_line(mask(advice)))
    with store.locked():
        lesson = store.lessons.get(lesson.id)
        if known := next((x for x in lesson.fixes if x.key == fix.key), None):
            return Answered("deduped", known.id)  # one that a person marked wrong stays so
        if goes_against_a_fix(gate, lesson, fix.text):
            fix = fix._replace(state="held", risk=holds.AGAINST_A_FIX)
        # What a person has ruled on stays, and so does what is told while the new one is held.
        is_held = bool(holds.of_fix(lesson, fix, gate.place_of(lesson)))
        replaced = {
            each.fix.id
            for each in gate.fixes(lesson)
            if each.fix.reason == "model" and each.fix.state != "wrong" and not each.fix.is_vouched
            if each.hold or not is_held
        }
        kept = (x for x in lesson.fixes if x.id not in replaced)
        store.commit("fix", actor, put=[lesson._replace(fixes=(*kept, fix))])
        for asked in store.entries.select(lesson=lesson.id, kind="asked", limit=1):
            key, where = digest(asked.id, "answered"), (asked.session, asked.project, asked.harness)
            entry = Entry(key, "answered", times.now(), *where, lesson=lesson.id)
            store.record([entry], [Evidence(key, said=fix.text)])
    return Answered("updated", fix.id)


def takes_answers(store: Store, pitfall: Lesson) -> bool:
    """True if advice on the pitfall becomes a fix: it was captured, and nobody wrote in it."""
    return bool(pitfall.example) and not (pitfall.content or is_guarded(store, pitfall))


def goes_against_a_fix(gate: Gate, lesson: Lesson, advice: str) -> bool:
    """True if the pitfall has a proven fix, and `advice` does not name each of its changes."""
    judged = gate.fixes(lesson) if lesson.kind == "pitfall" else []
    proven = [each.fix for each in judged if each.standing == "proven"]
    return bool(proven) and not any(_is_named(fix, advice) for fix in proven)


def _as_fix(lesson: Lesson, text: str) -> Fix:
    """Advice as a fix, whose use is counted by its first command other than the failed one."""
    failed = lesson.example.command if lesson.example else ""
    command = next((x for x in safety.commands_in(text) if x not in failed), "")
    return answer(lesson, text)._replace(command=command)


def _is_named(fix: Fix, advice: str) -> bool:
    changes = [part.what for part in fix.parts] if remedies.has_parts(fix) else [fix.command]
    words = (word for word in " ".join(changes).split() if word.strip("…&;"))
    return all(x.partition("=")[0].strip("'\")") in advice for x in words if x[0] not in "<(")
