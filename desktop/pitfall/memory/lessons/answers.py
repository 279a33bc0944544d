"""An agent's advice on a pitfall that is known already."""

from typing import Literal

from pitfall.learn import remedies, safety
from pitfall.memory.gate import Gate, holds
from pitfall.memory.lessons.limits import reject
from pitfall.records import times
from pitfall.records.change import Actor
from pitfall.records.ids import digest
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.secrets import mask
from pitfall.records.text import normalise, one_line

MAX_ADVICE = 600


def save_answer(
    gate: Gate, lesson: Lesson, advice: str, actor: Actor
) -> Literal["updated", "deduped"]:
    """Makes `advice` the lesson's fix, in place of an agent's earlier one. Raises Refused."""
    store = gate.store
    if len(advice) > MAX_ADVICE:
        message = "Give the advice as one line of at most {most} characters."
        reject(store, actor, Phrase(message, most=MAX_ADVICE))
    fix = _as_fix(lesson, one_line(mask(advice)))
    with store.locked():
        lesson = store.lessons.get(lesson.id)
        if any(known.key == fix.key for known in lesson.fixes):
            return "deduped"  # one that a person marked wrong stays so
        proven = (each.fix for each in gate.fixes(lesson) if each.standing == "proven")
        if (told := next(proven, None)) and not _agrees(fix, told):
            fix = fix._replace(state="held", risk=holds.AGAINST_A_FIX)
        # What a person has ruled on stays.
        kept = (x for x in lesson.fixes if x.reason != "model" or x.state != "ok" or x.risk)
        store.commit("fix", actor, put=[lesson._replace(fixes=(*kept, fix))])
        for asked in store.entries.select(lesson=lesson.id, kind="asked", limit=1):
            key, where = digest(asked.id, "answered"), (asked.session, asked.project, asked.harness)
            entry = Entry(key, "answered", times.now(), *where, lesson=lesson.id)
            store.record([entry], [Evidence(key, said=fix.text)])
    return "updated"


def _as_fix(lesson: Lesson, text: str) -> Fix:
    """Its use is counted by the first command that it advises, other than the one that failed."""
    failed, key = (
        lesson.example.command if lesson.example else "",
        f"model {digest(normalise(text))}",
    )
    command = next((x for x in safety.commands_in(text) if x not in failed), "")
    return Fix(digest(lesson.id, key), text, command, key=key, standing="written", reason="model")


def _agrees(answer: Fix, proven: Fix) -> bool:
    """True if the answer names every change of the proven fix."""
    changes = (
        [part.what for part in proven.parts] if remedies.has_parts(proven) else [proven.command]
    )
    words = (
        word
        for change in changes
        for word in change.split()
        if word.strip("…&;") and word[0] not in "<("
    )
    return all(word.partition("=")[0].strip("'\")") in answer.text for word in words)
