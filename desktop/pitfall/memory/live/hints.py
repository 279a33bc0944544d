"""What the model is told right after a failure that matches a lesson."""

from pitfall.learn.episodes import Attempt
from pitfall.memory.capture.drafts import lesson_with
from pitfall.memory.capture.origin import Origin
from pitfall.memory.gate import Gate, Told
from pitfall.memory.guard.arming import armed_by
from pitfall.memory.live.received import Received
from pitfall.records.ids import digest
from pitfall.records.journal import Evidence
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import translate
from pitfall.records.untrusted import as_code

MAX_HINTS = 2  # for one lesson and one agent
_MAX_LENDERS = 20


def hint(received: Received, gate: Gate, origin: Origin, attempt: Attempt) -> str:
    state, settings, failure = received.state, received.settings, attempt.failure
    signature = failure.signature if failure else ""
    lesson = lesson_with(gate.store, origin.project.id, signature) if signature else None
    if (
        lesson is None
        or lesson.status != "active"
        or f"{lesson.id} {attempt.call.id}" in state.hits
    ):
        return ""
    state.hits.add(f"{lesson.id} {attempt.call.id}")
    told, spoken = gate.tell(lesson), gate.language
    _rearm(received, told, attempt.call.root)
    count = sum(hit.startswith(lesson.id) for hit in state.hits)
    if received.event.get("silent") or state.hinted.count(lesson.id) >= MAX_HINTS:
        return ""
    is_known = told.has_remedy or lesson.tally.occurrences > count
    line = _remedy(gate, lesson, told) or told.line * (
        is_known or (count > 1 and settings["repeatWarn"])
    )
    if count > 1 and settings["repeatWarn"] and (line or told.title):
        wording = "Pitfall Memory: this has now happened {count} times in this session. {line}"
        text = translate(wording, spoken, count=count, line=line or told.title)
    elif settings["inject"] and line:
        text = translate("Pitfall Memory: seen before. {line}", spoken, line=line)
    else:
        return ""
    state.hinted.add(lesson.id)
    entry = origin.entry(
        digest(attempt.call.id, "hint"), "hint", lesson=lesson.id, size=len(text.encode())
    )
    received.post({"entries": [entry], "evidence": [Evidence(entry.id, said=text)]})
    return text


def _rearm(received: Received, told: Told, top: str) -> None:
    """This failure may have made its claim certain."""
    if known := received.checkout(top):
        armed = [x for x in known.armed if x.lesson != told.id or x.forbids] + list(armed_by(told))
        if armed != known.armed:
            received.state.keep_checkout(top, known._replace(armed=armed))


def _remedy(gate: Gate, lesson: Lesson, told: Told) -> str:
    """The lesson's own; else what passed last time; else another project's portable fix."""
    spoken = gate.language
    if told.has_remedy:
        return told.line and told.line + told.counts
    if guess := gate.guess(lesson):
        wording = "{line} Last time, this passed afterwards: {command}"
        line = told.line or translate("{text}.", spoken, text=told.title)
        return translate(wording, spoken, line=line, command=as_code(guess, 400))
    store, refused = gate.store, {fix.key for fix in lesson.fixes}
    for other in store.lessons.by_signature(lesson.signatures[0])[-_MAX_LENDERS:][::-1]:
        lender = store.projects.get(other.project) if other.project != lesson.project else None
        fix = (
            gate.tell(other).fix
            if lender and lender.mode == "normal" and other.status == "active"
            else None
        )
        if not (lender and fix and fix.portable) or fix.key in refused:
            continue
        borrowed = gate.tell(lesson._replace(fixes=(fix._replace(needs=()),)))
        if borrowed.fix and borrowed.line and lender.name.lower() not in fix.text.lower().split():
            return borrowed.line + translate(" This fix is borrowed from another project.", spoken)
    return ""
