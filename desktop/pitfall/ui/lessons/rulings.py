"""The one-key rulings on the selected lessons, and their bar under the review queue."""

from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from pitfall import front
from pitfall.front import Call, Case, Listed, Ruled, Ruling, Store
from pitfall.records.change import PERSON
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons.catalogue import title_of
from pitfall.ui.widgets.controls import button, keyed, shortcut
from pitfall.ui.widgets.layout import row
from pitfall.ui.widgets.table import Table
from pitfall.ui.widgets.text import Line

# The key, the name, and what is said when it is done.
_RULINGS: dict[Ruling, tuple[str, str, str]] = {
    "right": ("Y", Phrase("Looks right"), Phrase("Confirmed: {what}")),
    "use-guess": ("G", Phrase("Use the guess"), Phrase("Fix chosen: {what}")),
    "use-call": ("U", Phrase("Use this call"), Phrase("Fix chosen: {what}")),
    "write": ("W", Phrase("Write it myself"), Phrase("Advice saved: {what}")),
    "wrong-fix": ("X", Phrase("Wrong fix"), Phrase("Fix rejected: {what}")),
    "not-a-pitfall": ("N", Phrase("Not a pitfall"), Phrase("Muted: {what}")),
}
_MAX_NAMED = 60


class Rulings(QWidget):
    """The keys work while the focus is inside `scope`, also when the bar is hidden."""

    def __init__(self, context: Context, table: Table[Listed], scope: QWidget) -> None:
        super().__init__()
        self._context, self._table = context, table
        self._shown: Case | None = None
        self.ruled: set[str] = set()  # the ids of the latest ruling
        self._buttons = {}
        for ruling, (key, name, _) in _RULINGS.items():
            take = partial(self._take, ruling)
            shortcut(scope, key, take)
            self._buttons[ruling] = button("", take)
            keyed(self._buttons[ruling], tr(name), key)
        for number in range(1, 10):
            shortcut(scope, str(number), partial(self.use_call, number))
        hint = Line(tr("1 to 9 choose a call. Space scrolls the page. Ctrl+Z undoes."), "muted")
        self.setLayout(row(*self._buttons.values(), 6, (hint, 1)))

    def follow(self, shown: Case | None) -> None:
        """`shown` is on the page."""
        self._shown = shown
        rows, case = self._selection()
        for ruling, one in self._buttons.items():
            one.setEnabled(bool(rows) and not _obstacle(ruling, case))

    def use_call(self, number: int) -> None:
        rows, case = self._selection()
        if call := case and case.episode and case.episode.numbered(number):
            self._rule("use-call", rows, case, call=call)

    def _selection(self) -> tuple[list[Listed], Case | None]:
        """The rows to rule on, and their case: None for several, or until their page shows."""
        active = (row for row in self._table.selected if row.status == "active")
        rows = [row for row in active if row.kind == "pitfall" or front.reason_for(row)]
        is_current = self._shown and [self._shown.lesson.id] == [x.id for x in rows]
        return rows, self._shown if is_current else None

    def _take(self, ruling: Ruling) -> None:
        rows, case = self._selection()
        if obstacle := _obstacle(ruling, case):
            self._context.announced.emit(obstacle, "")
        elif rows and ruling == "write":
            from pitfall.ui.lessons.writer import Writer

            Writer(self, self._context, rows, partial(self._rule, ruling, rows, case)).open()
        elif rows:
            self._rule(ruling, rows, case)

    def _rule(
        self,
        ruling: Ruling,
        rows: list[Listed],
        case: Case | None,
        text: str = "",
        dialog: Dialog | None = None,
        call: Call | None = None,
    ) -> None:
        ids = [row.id for row in rows]

        def work(store: Store) -> Ruled:
            # What a person typed replaces the advice whatever else changed meanwhile.
            lessons: list[Lesson] = [case.lesson] if case and not text else store.lessons.many(ids)
            return front.review(
                store, lessons, ruling, PERSON, text=text, call=call, was_shown=bool(case)
            )

        def announce(ruled: Ruled) -> None:
            self.ruled = set(ruled.ids)
            title = clip(title_of(rows[0]), _MAX_NAMED)
            what = labels.lessons(len(ruled.ids)) if len(ids) > 1 else title
            said = tr(_RULINGS[ruling][2], what=what)
            left = len(ids) - len(ruled.ids)
            rest = counted(left, "{n} needs a look of its own", "{n} need a look of their own")
            self._context.announced.emit(labels.joined(said, rest * bool(left)), ruled.change.id)
            if ruling == "wrong-fix" and case:
                from pitfall.ui.dialogs.file_edits import offer_to_take_out

                offer_to_take_out(self, self._context, case.lesson)
            if dialog and isValid(dialog):
                dialog.accept()
                self._move_on(ids)

        def fail(error: Exception) -> None:
            (dialog.fail if dialog and isValid(dialog) else self._context.report)(error)

        self._context.write(work, done=announce, failed=fail)
        if not dialog:
            self._move_on(ids)

    def _move_on(self, ruled: list[str]) -> None:
        """In the queue, and at once, so that a quick next key is about the next lesson."""
        ids = [row.id for row in self._table.rows if row.id]
        if self.isVisible() and ruled[-1] in ids:
            at, done = ids.index(ruled[-1]), set(ruled)
            if following := next((x for x in (*ids[at:], *ids[:at][::-1]) if x not in done), ""):
                self._table.pick(following)


def _obstacle(ruling: Ruling, case: Case | None) -> str:
    if case and ruling == "wrong-fix" and not (case.fix or case.lesson.content):
        return tr("It has no fix that could be wrong.")
    if ruling == "use-guess" and not (case and case.guess):
        return tr("It has no guess to take.")
    if case and ruling == "use-call" and not (case.episode and case.episode.passed):
        return tr("No call is known to have got past it. Choose one by its number.")
    return ""
