"""Learning from what happened earlier: a session's log, or one failure that a person points at."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.episodes import Attempt
from pitfall.learn.failure.diagnosis import as_suspect, diagnose
from pitfall.learn.failure.error_words import may_have_failed
from pitfall.memory import rulebook
from pitfall.memory.capture import calls, drafts
from pitfall.memory.capture.learner import Learner
from pitfall.memory.capture.origin import Origin
from pitfall.memory.capture.session_state import SessionState
from pitfall.memory.capture.trail import Trail
from pitfall.memory.projects import project_at, register
from pitfall.records.change import Actor
from pitfall.records.errors import NotFound
from pitfall.records.event import Event
from pitfall.records.ids import digest, session_id
from pitfall.records.journal import Entry
from pitfall.records.lesson import Example, Lesson
from pitfall.records.project import Project
from pitfall.store.disk import runs
from pitfall.store.store import Store


def learn_from(store: Store, events: Iterable[Event], actor: Actor) -> int:
    """Learns from past events under their own dates. Returns how many failures were new."""
    reader = _Reader(store, actor)
    for number, event in enumerate(events):
        if event.get("event") == "call" and not calls.is_a_stop(event):
            reader.call(event | {"call_id": event.get("call_id") or f"#{number}"})
        elif event.get("event") == "start" and not event.get("agent"):
            reader.starts[event.get("session", "")] = event
    reader.finish()
    return reader.new_failures


class _Reader:
    def __init__(self, store: Store, actor: Actor) -> None:
        self.new_failures = 0
        self.starts: dict[str, Event] = {}
        self._store, self._actor, self._rules = store, actor, rulebook.load(store.root)
        self._settings = {**store.settings, "capture": True}  # asking to mine is asking to capture
        self._open: dict[tuple[str, str], tuple[Trail, Learner]] = {}
        self._states: dict[str, SessionState] = defaultdict(SessionState)
        self._unclaimed: dict[str, list[Entry]] = {}
        self._project = cache(self._project_at)
        self._recorded = cache(lambda key, day: runs.ids_on(store.root, key, day))

    def call(self, event: Event) -> None:
        session, store = event.get("session", ""), self._store
        agent, state = (session, event.get("agent", "")), self._states[session]
        call, parsed = calls.read_call(event, state)
        project, is_captured = (
            self._project(call.root),
            calls.is_captured(call.tool, self._settings),
        )
        if project.mode == "ignored":
            return
        trail = self._open[agent][0] if agent in self._open else Trail()
        is_suspect = may_have_failed(call, parsed, self._rules.own_needles)
        attempt = Attempt(call, parsed)
        if is_suspect or trail.costs:
            kept = calls.to_keep(call, parsed.is_shell, with_output=is_suspect)
            kept_parsed = parse_call(kept)
            failure = diagnose(kept, kept_parsed, self._rules) if is_suspect else None
            learned = self._as_seen_live(Attempt(kept, kept_parsed, failure), session)
            attempt = learned if is_suspect else attempt
            learner = Learner(store, self._rules, Origin.of(event, project, self._actor, True))
            self._open[agent] = trail, learner
            learner.take(learned, trail, is_captured)
            self.new_failures += learner.new_failures
            if learner.new_failures and (start := self.starts.pop(session, None)):
                start = start | {"time": start.get("time") or call.time}
                store.record([Origin.of(start, project, self._actor).boundary("start")])
        if is_captured and call.id[:8] not in self._recorded(project.id, call.time[:10]):
            calls.record_runs(store.root, project.id, session, *attempt, state, self._actor.batch)

    def finish(self) -> None:
        for trail, learner in self._open.values():
            learner.finish(trail.close())

    def _project_at(self, top: str) -> Project:
        project = project_at(self._store, top)
        if project.mode == "ignored":
            return project
        return register(self._store, project, self._actor._replace(batch=""))

    def _as_seen_live(self, attempt: Attempt, session: str) -> Attempt:
        """A hook that is given no call ids files a failure under an id that no log holds."""
        if not attempt.failure:
            return attempt
        if session not in self._unclaimed:
            entries = self._store.entries.select(kind="failure", session=session_id(session))
            self._unclaimed[session] = entries
        unclaimed, target = self._unclaimed[session], drafts.target_of(attempt, attempt.failure)
        same = [entry for entry in unclaimed if entry.id == attempt.call.id] or [
            entry for entry in unclaimed if entry.target == target and not entry.batch
        ]
        if not same:
            return attempt
        unclaimed.remove(same[0])
        return attempt._replace(call=attempt.call._replace(id=same[0].id))


def make_lesson(store: Store, entry_id: str, actor: Actor) -> Lesson:
    """Makes a lesson of a failure that was taken for ordinary work."""
    rules = rulebook.load(store.root)
    with store.locked():
        entry = store.entries.get(entry_id)
        if entry is None or entry.kind != "failure":
            raise NotFound("No failure has the id {entry_id!r}.", entry_id=entry_id[:60])
        if entry.lesson and (known := store.lessons.find(entry.lesson)):
            return store.lessons.survivor(known)
        evidence, project = store.evidence([entry]).get(entry.id), store.projects.get(entry.project)
        if evidence is None or project is None:
            raise NotFound("That failure's output is no longer kept. Write the lesson by hand.")
        attempt = drafts.attempt_of(Example(*evidence[1:5], is_error=not evidence.exit_code), rules)
        failure = as_suspect(attempt.call, attempt.parsed, attempt.failure, rules.words)
        origin = Origin(project, actor._replace(session=entry.session), entry.harness, entry.time)
        lesson = drafts.lesson_for(store, project.id, failure, rules)
        lesson = lesson or Learner(store, rules, origin).create(attempt, failure)
        store.record([entry._replace(lesson=lesson.id, signature=digest(failure.signature))])
        return store.lessons.get(lesson.id)
