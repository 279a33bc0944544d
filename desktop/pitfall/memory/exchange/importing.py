"""Taking in what an importer read: in short changes, which one undo reverts."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from pitfall.learn import remedies
from pitfall.memory.exchange.import_batch import Arrival, ImportBatch, Skipped, dispute
from pitfall.memory.gate import Gate, holds
from pitfall.memory.lessons import surplus
from pitfall.memory.lessons.answers import goes_against_a_fix
from pitfall.memory.lessons.conflicts import raise_holds
from pitfall.memory.lessons.save import is_forgotten
from pitfall.memory.projects import register
from pitfall.records import times
from pitfall.records.change import Actor
from pitfall.records.combining import combined
from pitfall.records.conflict import Conflict
from pitfall.records.errors import Refused, Unreadable
from pitfall.records.ids import new_id
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import SHARED, Fix, Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.sameness import fingerprint
from pitfall.records.secrets import masked
from pitfall.records.text import normalise
from pitfall.records.untrusted import as_code
from pitfall.store.disk import documents
from pitfall.store.store import Store

Progress = Callable[[int, int, str], None]

_AT_ONCE = 10
_PAUSE = 0.01  # between changes, so that a waiting hook gets the lock
_NOT_IN_FORCE = ("pending", "superseded")


class Source(NamedTuple):
    kind: str
    path: str


class ImportReport(NamedTuple):
    sources: Sequence[Source]
    added: Sequence[Lesson]
    known: int  # were in the store already; they may have gained advice, fixes or counts
    conflicts: int  # now waiting for a ruling
    skipped: Sequence[Skipped]
    projects: dict[str, str]  # names by id
    batch: str  # what to undo; empty if no lesson was written
    dry_run: bool
    cancelled: bool
    homeless: Sequence[str] = ()  # the projects that took lessons, and have no folder here

    def as_json(self) -> dict[str, Any]:
        added = [
            {"id": x.id, "kind": x.kind, "title": x.headline, "status": x.status}
            | {"project": self.projects.get(x.project, x.project)}
            for x in self.added
        ]
        return self._asdict() | {
            "sources": [source._asdict() for source in self.sources],
            "added": added,
            "skipped": [skipped._asdict() for skipped in self.skipped],
        }


def take_in(
    store: Store,
    incoming: ImportBatch,
    dry_run: bool = False,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> ImportReport:
    """Adds a batch to the store. After a cancellation, another run adds the rest."""
    store.reindex(None)
    intake, stopped = _Intake(store, incoming), False
    # Those that point at another lesson come after it.
    arrivals = sorted(incoming.arrivals, key=lambda arrival: arrival.lesson.status in _NOT_IN_FORCE)
    for done in range(0, len(arrivals), _AT_ONCE):
        if stopped := bool(cancelled and cancelled()):
            break
        some = arrivals[done : done + _AT_ONCE]
        fit = [x for arrival in some if (x := _fit(intake.gate, arrival, incoming))]
        with nullcontext() if dry_run else store.locked():
            for arrival in fit:
                intake.admit(arrival)
            wrote = not dry_run and intake.write()
        if progress:
            progress(min(done + _AT_ONCE, len(arrivals)), len(arrivals), arrivals[done].where)
        if wrote:
            time.sleep(_PAUSE)
    if intake.has_written:
        raise_holds(store, actor=intake.actor)
    names = {key: project.name for key, project in incoming.projects.items()}
    batch = intake.actor.batch if intake.has_written else ""
    counts = (intake.known, intake.disputes)
    return ImportReport((), intake.added, *counts, incoming.skipped, names, batch, dry_run, stopped)


def _fit(gate: Gate, arrival: Arrival, incoming: ImportBatch) -> Arrival | None:
    """The arrival as the store will read it back. None, with the cause noted, if it cannot be."""
    if arrival.lesson.path:
        return arrival
    lesson = _unvouched(gate, surplus.lesson_without(arrival.lesson))
    lesson = lesson._replace(created=lesson.created or times.now())
    records: list[Lesson | Conflict] = [lesson, *arrival.conflicts]
    try:
        read: list[Any] = [
            documents.parse(documents.path_of(x), documents.render(x))._replace(path="", version="")
            for x in records
        ]
    except Unreadable as error:
        incoming.skip(arrival.where, Phrase("It cannot be stored: {cause}.", cause=error.cause))
    except Refused as error:
        incoming.skip(arrival.where, str(error))
    else:
        return arrival._replace(lesson=read[0]._replace(tally=lesson.tally), conflicts=read[1:])
    return None


def _unvouched(gate: Gate, lesson: Lesson) -> Lesson:
    """A file can claim that a person wrote or approved anything, so what is risky waits anew."""
    place = gate.place_of(lesson)
    # A rule's title quotes the command that it forbids.
    title = lesson.title.replace(as_code(lesson.forbids), "") if lesson.forbids else lesson.title
    labels = (title, lesson.topic, lesson.category, lesson.context, *lesson.tags)
    texts = (*labels, lesson.content, lesson.advice, lesson.symptom)
    if lesson.author == "hook":
        lesson = lesson._replace(approved="")
    elif (lesson.personal or lesson.approved) and any(holds.risk_in(x, place) for x in texts):
        lesson = lesson._replace(author="model", approved="")

    def checked(fix: Fix) -> Fix:
        fix = fix._replace(reason="rule") if fix.reason == SHARED else fix  # no repository vouches
        risk = fix.is_vouched and (fix.risk or holds.risk_in(remedies.worded(fix), place))
        return fix._replace(state="held", risk=risk) if risk else fix

    return lesson._replace(fixes=tuple(map(checked, lesson.fixes)), hand_edited=False)


class _Intake:
    """Decides against the store and against earlier arrivals, so a dry run decides the same."""

    def __init__(self, store: Store, incoming: ImportBatch) -> None:
        self._store, self._incoming = store, incoming
        self.gate = Gate(store)
        self.actor = Actor("person", batch=new_id())
        self.added: list[Lesson] = []
        self.known = self.disputes = 0
        self.has_written = False
        self._arriving = {arrival.lesson.id for arrival in incoming.arrivals}
        self._by_mark: dict[tuple[str, str], str] = {}
        self._became: dict[str, str] = {}
        self._lessons: dict[str, Lesson] = {}  # these and the rest wait for `write`
        self._conflicts: list[Conflict] = []
        self._entries: dict[str, Entry] = {}
        self._evidence: list[Evidence] = []

    def admit(self, arrival: Arrival) -> None:
        lesson = arrival.lesson
        project = self._store.projects.get(lesson.project)
        if project and project.mode == "ignored":
            self._incoming.skip(arrival.where, "Its project is set to be ignored.")
        elif is_forgotten(self._store, lesson):
            self._incoming.skip(arrival.where, "It was forgotten here.")
        elif (same := self._find(lesson.id)) and not _is_moving(lesson):
            self.known += 1
            self._count(arrival, same)
        elif not (match := self._match(lesson)):
            self._add(arrival, self._rival(lesson))
        elif self._contradicts(lesson, match):
            self._add(arrival, match)
        else:
            self._combine(arrival, match)

    def write(self) -> bool:
        """Writes what was admitted. The journal goes first, since a repeated entry counts once."""
        store = self._store
        records: list[Lesson | Conflict] = [*self._lessons.values(), *self._conflicts]
        for key in {record.project for record in records} & self._incoming.projects.keys():
            register(store, self._incoming.projects[key], self.actor)
        if self._entries:
            store.record(self._entries.values(), self._evidence)
        if records:
            store.commit("import", self.actor, put=records)
            self.has_written = True
        wrote = bool(records or self._entries)
        self._lessons, self._conflicts, self._entries, self._evidence = {}, [], {}, []
        return wrote

    def _find(self, lesson_id: str) -> Lesson | None:
        return self._lessons.get(lesson_id) or self._store.lessons.find(lesson_id)

    def _contradicts(self, lesson: Lesson, stored: Lesson) -> bool:
        if lesson.author == "hook" or not lesson.content:  # a recipe follows this store's record
            return False
        if stored.content:
            return normalise(lesson.content) != normalise(stored.content)
        return goes_against_a_fix(self.gate, stored, lesson.content)

    def _match(self, lesson: Lesson) -> Lesson | None:
        """The stored or earlier lesson with the same cause, or the same words."""
        if lesson.status == "superseded" or lesson.merged_into:
            return None
        for mark in _marks(lesson):
            if mark in self._by_mark:
                return self._find(self._by_mark[mark])
        stored = self._store.lessons
        found = [x for key in lesson.signatures for x in stored.by_signature(key, [lesson.project])]
        return next(iter(found or stored.duplicates_of(lesson)), None)

    def _rival(self, lesson: Lesson) -> Lesson | None:
        """What the store already holds to be true on that subject."""
        stored, found = self._store.lessons, []
        if lesson.source == "summary":
            notes = stored.select([lesson.project], kinds=["note"])
            found = [note for note in notes if note.source == "summary"]
        elif lesson.topic and self._store.settings["conflictFreeze"]:
            found = stored.by_topic(lesson.project, lesson.topic)
        rivals = (x for x in found if x.status == "active" and x.id not in self._arriving)
        return next(rivals, None) if lesson.status == "active" else None

    def _add(self, arrival: Arrival, rival: Lesson | None) -> None:
        lesson, conflicts = arrival.lesson, list(arrival.conflicts)
        lesson = lesson._replace(
            replaced_by=self._became.get(lesson.replaced_by, lesson.replaced_by),
            merged_into=self._became.get(lesson.merged_into, lesson.merged_into),
        )
        if rival:
            lesson = lesson._replace(signatures=())  # failures keep counting for the one in force
        if rival and lesson.status == "active":
            lesson = lesson._replace(status="pending")
            conflicts.append(
                dispute("advice" if lesson.kind == "pitfall" else "topic", rival, lesson)
            )
        self.added.append(lesson)
        self._lessons[lesson.id] = lesson
        self._by_mark |= dict.fromkeys(_marks(lesson), lesson.id)
        self._bring(conflicts, lesson)
        if lesson.status == "active":  # `raise_holds` opens these once all is written
            brought = {x.b.fix for x in conflicts if x.is_open and x.kind == "risky-fix"}
            self.disputes += sum(x.is_due and x.fix not in brought for x in self.gate.holds(lesson))
        self._count(arrival, lesson)

    def _combine(self, arrival: Arrival, stored: Lesson) -> None:
        """Gives the stored lesson the advice, fixes and counts of one that arrives."""
        lesson = arrival.lesson
        self._became[lesson.id] = stored.id
        is_in_force = lesson.status not in _NOT_IN_FORCE
        fuller = combined(stored, lesson if is_in_force else lesson._replace(content=""))
        if fuller != stored:
            self._lessons[stored.id] = fuller
            gained = {fix.id for fix in fuller.fixes} - {fix.id for fix in stored.fixes}
            self._bring([x for x in arrival.conflicts if x.b.fix in gained], stored)
        if fingerprint(lesson) == fingerprint(stored) and stored.id in self._by_mark.values():
            self._incoming.skip(arrival.where, "It repeats another entry.")
        else:
            self.known += 1
        self._count(arrival, stored)

    def _bring(self, conflicts: list[Conflict], newcomer: Lesson) -> None:
        there = {conflict.id for conflict in self._store.conflicts.all()} if conflicts else set()
        for conflict in (
            conflict for conflict in conflicts if conflict.path or conflict.id not in there
        ):
            a, b = conflict.a, conflict.b._replace(lesson=newcomer.id)
            a = a and a._replace(lesson=self._became.get(a.lesson, a.lesson))
            self._conflicts.append(conflict._replace(a=a, b=b, project=newcomer.project))
            self.disputes += conflict.is_open

    def _count(self, arrival: Arrival, lesson: Lesson) -> None:
        new = {e.id: e for e in arrival.entries if not self._store.entries.has(e.id)}
        self._entries |= {
            key: entry._replace(lesson=lesson.id, project=lesson.project, batch=self.actor.batch)
            for key, entry in new.items()
        }
        self._evidence += [masked(evidence) for evidence in arrival.evidence if evidence.id in new]


def _is_moving(lesson: Lesson) -> bool:
    """True if the lesson is in the store already, under another project."""
    return lesson.path not in ("", documents.path_of(lesson))


def _marks(lesson: Lesson) -> list[tuple[str, str]]:
    return [(lesson.project, mark) for mark in (*lesson.signatures, fingerprint(lesson))]
