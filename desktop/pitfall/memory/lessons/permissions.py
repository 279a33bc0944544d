"""What a model may not touch: a person's words and verdicts, and what awaits a ruling."""

from pitfall.memory.gate import Gate
from pitfall.memory.lessons.conflicts import disputed_ids
from pitfall.records.change import Actor
from pitfall.records.errors import Refused
from pitfall.records.lesson import Lesson
from pitfall.store.store import Store


def require_right_to_change(store: Store, lesson: Lesson, actor: Actor) -> None:
    """Raises Refused if `actor` is a model and the lesson is not a model's to change."""
    if actor.who != "model":
        return
    store.scan([lesson.project])  # a hand edit that nobody has noticed yet protects it too
    lesson = store.lessons.find(lesson.id) or lesson
    require_own(lesson)
    if lesson.personal:
        raise Refused(
            "A person wrote {id}, so only a person can change it. Ask the user.", id=lesson.id
        )
    if lesson.status == "pending" or (lesson.status == "superseded" and lesson.replaced_by):
        raise Refused(
            "{id} is {status}; only a person can change that.", id=lesson.id, status=lesson.status
        )
    if lesson.id in disputed_ids(store) or any(hold.fix for hold in Gate(store).holds(lesson)):
        raise Refused(
            "{id} is disputed, and only a person can rule on it. Ask the user.", id=lesson.id
        )
    if _was_ruled_on(store, lesson) or _was_muted_by_a_person(store, lesson):
        raise Refused(
            "A person judged {id}, so only a person can change it. Ask the user.", id=lesson.id
        )


def require_own(lesson: Lesson) -> None:
    if lesson.from_team:
        raise Refused(
            "{id} is the team's. Change its file in .pitfall-memory/, or mute it.", id=lesson.id
        )


def require_right_to_forget(store: Store, lesson: Lesson, actor: Actor) -> None:
    """Like `require_right_to_change`, and a model may not forget a person's verdict on a fix."""
    require_right_to_change(store, lesson, actor)
    if actor.who == "model" and any(fix.state == "wrong" or fix.risk for fix in lesson.fixes):
        raise Refused(
            "A person judged a fix of {id}, so only a person can forget it.", id=lesson.id
        )


def is_guarded(store: Store, lesson: Lesson) -> bool:
    """Whether a model's save against it is held for a ruling, whatever its mode."""
    is_others = lesson.personal or lesson.from_team or any(x.is_vouched for x in lesson.fixes)
    return is_others or lesson.id in disputed_ids(store) or _was_ruled_on(store, lesson)


def _was_ruled_on(store: Store, lesson: Lesson) -> bool:
    if lesson.approved or (
        lesson.reviewed and (lesson.personal or any(x.is_vouched for x in lesson.fixes))
    ):
        return True
    ruled = (c for c in store.conflicts.all() if not c.is_open and not c.b.fix)
    return any(side and side.lesson == lesson.id for c in ruled for side in (c.a, c.b))


def _was_muted_by_a_person(store: Store, lesson: Lesson) -> bool:
    """True if the lesson is muted and no model did it, as when it came so with an import."""
    if lesson.status != "muted":
        return False
    return all(x.who != "model" for x in store.changes.select(op="mute", about=lesson.id, limit=1))
