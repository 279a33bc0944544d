"""Learning from past sessions: their calls go through the live learner, their remarks are notes."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pitfall.memory.briefing.render import render
from pitfall.memory.capture.past import learn_from
from pitfall.memory.capture.settling import settle_all
from pitfall.memory.gate import Gate
from pitfall.memory.lessons import save
from pitfall.memory.projects import register
from pitfall.records import times
from pitfall.records.change import Actor
from pitfall.records.event import Event, Item, Remark
from pitfall.records.ids import digest, new_id, session_id
from pitfall.records.lesson import Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import fingerprint
from pitfall.records.secrets import captured
from pitfall.records.text import clip
from pitfall.store.store import Store

# By kind of remark: how its note begins, and the most characters kept.
_NOTES = {
    "summary": ("Digested summary: ", 1200),
    "error": ("Earlier failure: ", 400),
    "todos": ("Completed outcome: ", 400),
}
_MAX_NOTES_A_SESSION = 10
_NOTE_IMPORTANCE = 0.4  # below what anyone chose to save


class MiningReport(NamedTuple):
    batch: str = ""  # what `undo` takes; empty if no lesson or note changed
    sessions: int = 0
    harnesses: tuple[tuple[str, int], ...] = ()  # sessions by harness
    calls: int = 0
    failures: int = 0  # newly recorded, so without those that were captured live
    pitfalls: int = 0
    fixes: int = 0  # pitfalls for which a fix is known
    repeats: int = 0  # failures of a pitfall that an earlier session had already met
    notes: int = 0
    lessons: tuple[str, ...] = ()  # the pitfalls' ids, most frequent first
    unchanged: int = 0  # logs that an earlier run had read
    skipped_rows: int = 0  # unknown, broken or torn
    problems: tuple[str, ...] = ()  # logs that could not be read, each with the cause
    cancelled: bool = False
    project: str = ""  # the name of the project that `briefing` is for
    briefing: str = ""


class Miner:
    """One run of mining. All of its changes share a batch, which one undo takes back."""

    def __init__(self, store: Store, actor: Actor, most_notes: int | None = None) -> None:
        self._store, self._most_notes = store, most_notes
        self.actor = actor._replace(batch=new_id())
        self._sessions: set[tuple[str, str]] = set()
        self._calls = self._failures = self._notes = 0
        self.has_left_notes = False  # the last log had more than `most_notes` allowed

    def learn(self, project: Project, start: Event, items: Iterable[Item]) -> None:
        """Learns from one session's log, which is read as a stream."""
        remarks: deque[Remark] = deque(maxlen=_MAX_NOTES_A_SESSION)
        title = f"session {start['session'].removeprefix('session-')[:8]}"
        forgotten = self._store.changes.buried_at(project.id)

        def events() -> Iterator[Event]:
            nonlocal title
            if start["time"] > forgotten:
                yield start
            for item in items:
                if item["time"] <= forgotten:
                    continue
                if item["event"] == "call":
                    self._calls += 1
                    yield start | item
                elif item["event"] == "remark" and item["text"].strip():
                    if item["kind"] == "title":
                        title = item["text"]
                    elif item["kind"] in _NOTES:
                        remarks.append(item)

        self._failures += learn_from(self._store, events(), self.actor)
        self._keep([_note(project, start, title, remark) for remark in remarks], project)
        self._sessions.add((start["harness"], start["session"]))

    def report(self, previewed: Project | None) -> MiningReport:
        """What the run found, with the briefing of `previewed` or of one that had pitfalls."""
        store, batch = self._store, self.actor.batch
        settle_all(store, self.actor)
        repeats = store.entries.met_by_batch(batch)
        pitfalls = store.lessons.many(repeats)
        if pitfalls and not (previewed and any(x.project == previewed.id for x in pitfalls)):
            previewed = store.projects.get(pitfalls[0].project) or previewed
        return MiningReport(
            batch=batch if store.changes.select(batch=batch, limit=1) else "",
            sessions=len(self._sessions),
            harnesses=tuple(Counter(name for name, _ in sorted(self._sessions)).items()),
            calls=self._calls,
            failures=self._failures,
            pitfalls=len(pitfalls),
            fixes=sum(bool(told.fix) for told in Gate(store).tell_all(pitfalls)),
            repeats=sum(repeats[lesson.id] for lesson in pitfalls),
            notes=self._notes,
            lessons=tuple(lesson.id for lesson in pitfalls),
            project=previewed.name if previewed else "",
            briefing=render(Gate(store, previewed)).text if previewed else "",
        )

    def _keep(self, notes: list[Lesson], project: Project) -> None:
        store = self._store
        fresh = {
            fingerprint(note): note
            for note in notes
            if not save.is_known(store, note) and not save.is_forgotten(store, note)
        }
        room = None if self._most_notes is None else self._most_notes - self._notes
        self.has_left_notes = room is not None and len(fresh) > room
        if kept := list(reversed(fresh.values()))[:room]:
            with store.locked():
                register(store, project, self.actor)
                store.commit("mine", self.actor, put=kept)
            self._notes += len(kept)


def _note(project: Project, start: Event, title: str, remark: Remark) -> Lesson:
    opening, most = _NOTES[remark["kind"]]
    # Masked before it is cut, or half a secret would no longer look like one.
    content = opening + clip(captured(remark["text"][: most * 4]), most)
    return Lesson(
        id=new_id(),
        author="hook",
        source="mined",
        created=remark["time"] or times.now(),
        content=content,
        context=clip(captured(title), 200),
        importance=_NOTE_IMPORTANCE,
        session=session_id(start["session"]),
        origin=f"{start['harness']}:{digest(start['session'], content)}",
        project=project.id,
    )
