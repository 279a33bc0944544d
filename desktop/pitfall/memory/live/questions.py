"""Asks the agent how to avoid a pitfall, at the moment when it knows."""

from pitfall.learn.command.words import terms
from pitfall.memory import rulebook
from pitfall.memory.briefing.pitfalls import pitfalls_in
from pitfall.memory.capture.origin import Origin
from pitfall.memory.gate import Gate, Told
from pitfall.memory.live.received import Received
from pitfall.records.ids import digest
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import translate
from pitfall.records.untrusted import as_code, quoted

_MAX_IN_SESSION = 2
_MAX_FOR_LESSON = 3
_MAX_COMMAND = 200
_SHARED_TERMS = 3


def question(received: Received, gate: Gate, origin: Origin) -> str:
    """About a failure whose job has just passed, or that recurs. It sets `received.asks`."""
    store, settings, state = gate.store, received.settings, received.state
    due = [key for key in state.due if key not in state.considered]
    is_wanted = settings["ask"] and settings["inject"] and settings["pitfallTools"]
    if not (due and is_wanted) or received.event.get("silent"):
        return ""
    state.considered.add(*due)
    known = dict(each.partition(" ")[::2] for each in due)
    entries = [entry for entry in map(store.entries.get, known) if entry and entry.lesson]
    evidence = store.evidence(entries)
    for entry in entries if len(state.asked) < _MAX_IN_SESSION else ():
        found = store.lessons.find(entry.lesson)
        lesson, failure = found and store.lessons.survivor(found), evidence.get(entry.id)
        if not (lesson and failure) or lesson.id in state.asked:
            continue
        told = gate.tell(lesson)
        has_news = known[entry.id] == "remedy" or (
            lesson.tally.sessions > 1 and bool(lesson.example and lesson.example.job)
        )
        if has_news and _is_worth_asking(gate, lesson, told, state.asked) and received.has_tools():
            return _ask(received, origin, told, _worded(gate, lesson, told, failure))
    return ""


def _is_worth_asking(gate: Gate, lesson: Lesson, told: Told, asked: list[str]) -> bool:
    if not told.is_an_open_question:
        return False
    rule = rulebook.load(gate.store.root).named(lesson.rule)
    if rule and "format" in rule.remedies:
        return False
    if asked and lesson.tally.occurrences < 2:  # the last question is kept for what has recurred
        return False
    earlier: list[Entry] = gate.store.entries.select(lesson=lesson.id, kind="asked")
    return len(earlier) < _MAX_FOR_LESSON and all(x.time < lesson.tally.last_seen for x in earlier)


def _cure_in(failure: Evidence) -> list[str]:
    """The calls that got past it. A tool other than the shell is named before its arguments."""
    cure = (call for call in failure.episode if call.get("in_fix"))
    calls = ((call.get("tool", ""), call.get("command", "")) for call in cure)
    return [text if tool in ("bash", "pwsh") else f"{tool} {text}" for tool, text in calls]


def _worded(gate: Gate, lesson: Lesson, told: Told, failure: Evidence) -> str:
    spoken, job = gate.language, lesson.example.job if lesson.example else ""
    failed = gate.command(failure.command, job) if failure.tool in ("bash", "pwsh") else ""
    sessions = told.tally.sessions
    text = translate(
        "Pitfall Memory: {call} failed with {symptom}{often}.",
        spoken,
        call=as_code(failed or job or failure.tool, _MAX_COMMAND),
        symptom=quoted(gate.error_line(failure.symptom) or told.symptom, 160),
        often=translate(" (hit in {sessions} sessions)", spoken, sessions=sessions)
        * (sessions > 1),
    )
    cure = [gate.command(command, job) for command in _cure_in(failure)]
    if cure and all(cure):
        passed = translate(", then ", spoken).join(as_code(x, _MAX_COMMAND) for x in cure)
        text += translate(" Then this passed: {calls}.", spoken, calls=passed)
    if draft := gate.draft(lesson):
        text += translate(" Our draft: {draft}.", spoken, draft=draft)
    if related := _related(gate, told):
        wording = " If this line covers it, there is nothing to add: {line}"
        text += translate(wording, spoken, line=related.line)
    return text + translate(
        " If that would also bite a different task in this project, call pitfall_remember with"
        ' signature "{id}" and, as advice, one line that stands alone: when it applies and what to'
        " do beforehand, with the command that worked. Otherwise ignore this. Then go on with"
        " your task.",
        spoken,
        id=told.id,
    )


def _related(gate: Gate, told: Told) -> Told | None:
    """The line with a remedy that shares most words with this failure, so one cause gets one."""
    said = terms(f"{told.title} {told.symptom}")

    def shared(other: Told) -> int:
        return len(said & terms(f"{other.title} {other.symptom}"))

    alike = (x for x in pitfalls_in(gate) if x.has_remedy and x.root_cause == told.root_cause)
    others = (other for other in alike if shared(other) >= _SHARED_TERMS)
    return max(others, key=shared, default=None)


def _ask(received: Received, origin: Origin, told: Told, text: str) -> str:
    key = digest(origin.actor.session, told.id, "asked")
    entry = origin.entry(key, "asked", lesson=told.id, size=len(text.encode()))
    received.post({"entries": [entry], "evidence": [Evidence(key, said=text)]})
    received.state.asked.add(told.id)
    received.state.flags.add_once("saved")
    received.asks = told.id
    return text
