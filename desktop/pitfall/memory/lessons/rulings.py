"""A person's ruling on a conflict: one audited change that can be undone."""

from collections.abc import Sequence
from typing import get_args

from pitfall.memory.checkout import shared_folder
from pitfall.memory.checkout.shared_file import VERSION
from pitfall.memory.gate import Gate
from pitfall.memory.lessons.conflicts import Dispute, as_shown, dispute_of, hashes_shown
from pitfall.memory.lessons.edit import adopted, merged, superseded_by, with_fix
from pitfall.records import times
from pitfall.records.change import Actor, Change
from pitfall.records.combining import combined
from pitfall.records.conflict import Ruling
from pitfall.records.errors import Refused, Stale
from pitfall.records.ids import new_id
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import words_digest
from pitfall.records.text import one_line
from pitfall.store.store import Store


def adjudicate(
    store: Store, shown: Dispute | str, ruling: Ruling, actor: Actor, text: str = ""
) -> Change:
    """Rules on the Dispute that a person saw, or on a conflict by id. A merge needs `text`."""
    if actor.who != "person":
        raise Refused("Only a person can rule on a conflict.")
    if ruling not in get_args(Ruling):
        raise Refused("A ruling is one of {names}.", names=", ".join(get_args(Ruling)))
    if ruling == "merge" and not text.strip():
        raise Refused("A merge needs the merged text.")
    with store.locked():
        conflict = store.conflicts.get(shown if isinstance(shown, str) else shown.conflict.id)
        dispute = dispute_of(Gate(store), conflict)
        if dispute is None:
            raise Stale(
                "Conflict {id} is settled already. Undo that to rule again.", id=conflict.id
            )
        if dispute.hashes != (hashes_shown(conflict) if isinstance(shown, str) else shown.hashes):
            raise Stale("A side of this conflict changed since it was shown. Look at it again.")
        lessons: Sequence[Lesson | Project]
        if ruling == "later":
            lessons = []
        elif dispute.b.fix:
            lessons = [_with_fix_ruled(store, dispute, dispute.b.fix, ruling, text)]
        elif dispute.hold:
            lessons = _with_words_ruled(store, dispute.b.lesson, ruling, text)
        else:
            lessons = _lessons_ruled(store, dispute, ruling, text)
        ruled = as_shown(dispute)._replace(ruling=ruling, ruled=times.now())
        about = dispute.b.lesson.id
        return store.commit("ruling", actor, put=[*lessons, ruled], reason=ruling, about=about)


def _with_fix_ruled(store: Store, dispute: Dispute, fix: Fix, ruling: Ruling, text: str) -> Lesson:
    """An approved fix keeps why it was held, so that a teammate or an import is asked anew."""
    lesson = dispute.b.lesson
    if ruling in ("keep-b", "keep-both"):
        approved = fix._replace(state="ok", standing="written", reason="person", risk=dispute.hold)
        return with_fix(lesson, approved)
    lesson = with_fix(lesson, fix._replace(state="wrong"))
    if ruling != "merge":
        return lesson
    # A model's advice would outrank the person's fix.
    lesson = adopted(store, lesson)._replace(content=lesson.content * lesson.personal)
    return lesson._replace(fixes=(*lesson.fixes, Fix(new_id(), one_line(text))))


def _with_words_ruled(
    store: Store, lesson: Lesson, ruling: Ruling, text: str
) -> list[Lesson | Project]:
    """What a ruling makes of a lesson whose own text is held. It approves exactly these words."""
    if ruling in ("keep-b", "keep-both"):
        project = store.projects.get(lesson.project) if lesson.from_team else None
        version = str(lesson.extra.get(VERSION))
        noted = (
            [shared_folder.noting(project, shared_folder.APPROVED, [version])] if project else []
        )
        return [lesson._replace(approved=words_digest(lesson)), *noted]
    plain = adopted(store, lesson)
    if lesson.from_team:
        own = Lesson(new_id(), lesson.kind, source="save", created=times.now(), title=plain.title)
        own = own._replace(content=text.strip(), topic=plain.topic, project=lesson.project)
        return [lesson._replace(status="muted"), *[own] * (ruling == "merge")]
    if ruling == "merge":
        return [plain._replace(content=text.strip())]
    if lesson.example:  # the failure is still worth knowing
        return [plain._replace(content="", author="hook")]
    return [superseded_by(lesson, None)]


def _lessons_ruled(store: Store, dispute: Dispute, ruling: Ruling, text: str) -> list[Lesson]:
    a = dispute.a.lesson if dispute.a else None
    b = dispute.b.lesson._replace(status=dispute.conflict.b.status)
    if ruling == "keep-a":
        return [superseded_by(b, a)]
    if ruling == "merge":
        # A third lesson, so that both old texts stay on file and neither is asked about again.
        kept = adopted(store, combined(a, b._replace(content="")) if a else b)
        kept = kept._replace(id=new_id(), created=times.now(), path="", version="")
        kept = kept._replace(content=text.strip())
        kept = kept._replace(source="save", origin="") if kept.from_team else kept
        return [kept, superseded_by(b, kept), *([merged(a, kept)] if a else [])]
    # One repository's lesson does not end a global one.
    if ruling == "keep-both" or a is None or (b.from_team and a.project != b.project):
        return [b]
    if a.kind == "pitfall":
        # A shared fix must not be outranked by the fixes that it beat.
        fixes = tuple(x for x in a.fixes if not b.from_team or x.state != "ok")
        return [combined(b, a._replace(content="", fixes=fixes)), merged(a, b)]
    return [b, superseded_by(a, b)]
