"""The store's read-only copies of trusted shared lessons, which are told like any other."""

from pitfall.memory.checkout.shared_file import VERSION
from pitfall.memory.checkout.shared_folder import copy_of, with_own_fixes
from pitfall.memory.lessons.conflicts import Party
from pitfall.memory.lessons.edit import merged
from pitfall.memory.team.trust import Offer, Survey
from pitfall.records import times
from pitfall.records.conflict import Conflict, ConflictKind
from pitfall.records.ids import digest, new_id
from pitfall.records.lesson import GLOBAL, Fix, Lesson, team_origin
from pitfall.records.sameness import topic_key
from pitfall.records.text import normalise
from pitfall.store.store import Store

_HELD = "is_held"  # a key of a copy's file: it has not been compared with one's own lessons yet


class Plan:
    """The records to write and delete so that the copies follow the files. Needs the lock."""

    def __init__(
        self, store: Store, surveys: list[Survey], most: int | None = None, seen: str = ""
    ) -> None:
        """`surveys` are of the project's checkouts; where they differ, the last one counts.

        It stops, incomplete, once `most` lessons are to be written. `seen` is when a person was
        shown them; else what comes in waits for review.
        """
        self._store, project = store, surveys[-1].project
        self._project = project.id
        self._lessons = {x.id: x for x in store.lessons.select([project.id])}
        self._global = list(filter(_remedy, store.lessons.select([GLOBAL], ["active"])))
        self.put: dict[str, Lesson | Conflict] = {}
        self.delete: list[Lesson | Conflict] = []
        self.is_complete = True
        offers = (
            x for each in surveys if each.is_trusted for x in each.that_are("trusted", "held")
        )
        offered = {team_origin(project.id, offer.shared.id): offer for offer in offers}
        for copy in list(self._lessons.values()):
            if copy.from_team and copy.origin not in offered:
                self._withdraw(copy)
        for origin, offer in offered.items():
            old, copy = self._lessons.get(digest(origin)), copy_of(offer.shared, project)
            if old and old.from_team and _is_current(old, copy, offer):
                continue
            if old and not old.from_team and (old.content or old.personal):
                continue  # it was withdrawn, and has been given words of one's own since
            if most is not None and len(self.put) >= most:
                self.is_complete = False
            elif old or not store.changes.is_buried(digest(origin)):
                is_unchanged = old and old.extra.get(VERSION) == copy.extra[VERSION]
                reviewed = seen or (old.reviewed if old and is_unchanged else "")
                copy = _in_place_of(copy, old)._replace(reviewed=reviewed)
                if offer.state == "held":  # so it may not yet take the place of anything
                    self._keep(copy._replace(signatures=(), extra={**copy.extra, _HELD: True}))
                else:
                    self._admit(copy, old)

    def _admit(self, copy: Lesson, old: Lesson | None) -> None:
        on_subject = [
            x for x in (*self._lessons.values(), *self._global) if _has_the_subject_of(copy, x)
        ]
        if any(x.status != "active" or _remedy(x) == _remedy(copy) for x in on_subject):
            return self._withdraw(old) if old and old.from_team else None
        if rival := next((x for x in on_subject if _remedy(x) or x.personal), None):
            return self._dispute(rival, copy)
        for noticed in on_subject:  # the same trap, met here with no remedy yet
            copy = with_own_fixes(copy, noticed)
            self._keep(merged(noticed, copy))
        return self._keep(copy)

    def _dispute(self, in_force: Lesson, copy: Lesson) -> None:
        # Without signatures, so that failures keep counting for the lesson in force.
        pending = copy._replace(status="pending", signatures=())
        self._keep(pending)
        self.delete += self._conflicts_of(copy)
        kind: ConflictKind = "advice" if copy.kind == "pitfall" else "topic"
        sides = (Party(in_force).side(), Party(pending).side())
        conflict = Conflict(new_id(), kind, self._project, times.now(), *sides)
        self.put[conflict.id] = conflict

    def _withdraw(self, copy: Lesson) -> None:
        """Drops a copy. If it was met here, it stays as a lesson without the file's advice."""
        if copy.status in ("muted", "superseded"):
            return  # it is not told, and the verdict holds if the file comes back
        own = with_own_fixes(copy._replace(fixes=(), approved=""), copy)
        was_met = own.fixes or own.tally.occurrences or self._store.lessons.merged_into(copy)
        if was_met and copy.kind == "pitfall" and (copy.title or copy.symptom):
            status = "superseded" if copy.status == "pending" else copy.status
            own = own._replace(author="hook", source="capture", content="", forbids="", topic="")
            self._keep(own._replace(status=status))
        else:
            del self._lessons[copy.id]
            self.delete.append(copy)
        self.delete += self._conflicts_of(copy)

    def _keep(self, lesson: Lesson) -> None:
        self.put[lesson.id] = self._lessons[lesson.id] = lesson

    def _conflicts_of(self, copy: Lesson) -> list[Conflict]:
        disputed = (x for x in self._store.conflicts.all() if x.b.lesson == copy.id)
        return [conflict for conflict in disputed if conflict.is_open and not conflict.b.fix]


def _is_current(old: Lesson, new: Lesson, offer: Offer) -> bool:
    is_same = old.extra.get(VERSION) == new.extra[VERSION]
    is_same = is_same and bool(old.approved) == bool(new.approved)
    return is_same and (offer.state == "held" or _HELD not in old.extra)


def _in_place_of(copy: Lesson, old: Lesson | None) -> Lesson:
    if old is None:
        return copy
    status = old.status if old.status in ("muted", "resolved") else "active"
    copy = copy._replace(status=status, created=old.created, path=old.path, version=old.version)
    return with_own_fixes(copy, old)


def _has_the_subject_of(copy: Lesson, other: Lesson) -> bool:
    if other.id == copy.id or other.status not in ("active", "muted", "resolved"):
        return False
    if other.id == copy.public_id:
        return True
    if other.kind != copy.kind:
        return False
    if copy.forbids or other.forbids:
        return copy.forbids == other.forbids
    if copy.kind == "note":
        return _remedy(other) == _remedy(copy)
    if copy.signatures and other.signatures:
        return not set(copy.signatures).isdisjoint(other.signatures)
    return topic_key(other.headline) == topic_key(copy.headline)


def _remedy(lesson: Lesson) -> str:
    """A text that is equal for lessons that say the same, and empty if one says nothing yet."""
    fixes = (
        x for x in lesson.fixes if x.state == "ok" and (x.standing != "unconfirmed" or not x.key)
    )
    fix: Fix | None = None if lesson.content else max(fixes, key=lambda x: x.standing, default=None)
    said = lesson.content if fix is None else fix.key if fix.parts else fix.text
    return normalise(f"{lesson.forbids} {said}")
