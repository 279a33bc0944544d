"""A light row for every lesson, with the remedy that the briefing tells."""

from pitfall.memory.briefing.promotions import all_promoted
from pitfall.memory.gate import Gate
from pitfall.memory.lessons.review_queue import worst_first
from pitfall.store.disk.settings import language
from pitfall.store.queries.listing import Listed, Listing
from pitfall.store.store import Store


class LessonList:
    """Kept between updates, so that each reads only the lessons that changed."""

    def __init__(self) -> None:
        self._listing = Listing()

    def glimpse(self, store: Store, count: int) -> list[Listed]:
        """About the top of the review queue, far sooner than `read` has all of it."""
        rows = self._listing.most_hit(store.index, count)
        return worst_first(_as_told(store, rows))

    def read(self, store: Store) -> tuple[list[Listed], list[Listed]]:
        """All rows, and those that wait for review."""
        rows = _as_told(store, self._listing.everything(store.index, language(store.settings)))
        promoted = all_promoted(store)
        rows = [
            row if row.promoted == (row.id in promoted) else row._replace(promoted=not row.promoted)
            for row in rows
        ]
        return rows, worst_first(rows)


def queue(store: Store) -> list[Listed]:
    """The rows that wait for review, of every project."""
    return LessonList().read(store)[1]


def _as_told(store: Store, rows: list[Listed]) -> list[Listed]:
    gate, found = Gate(store), {row.id: row for row in rows}
    for lesson in store.lessons.many(row.id for row in rows if row.has_words):
        told = gate.tell(lesson)
        found[lesson.id] = found[lesson.id]._replace(
            fix=told.advice if told.fix and lesson.kind == "pitfall" else "",
            standing=told.standing,
            vouched=told.has_remedy and told.reason == "person",
            last_used=lesson.tally.last_used,
            has_guess=any(fix.state != "wrong" for fix in lesson.fixes),
        )
    return list(found.values())
