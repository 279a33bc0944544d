"""The one-key rulings on the selected lessons, and their bar under the review queue."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from pitfall.front import Memory
from pitfall.memory.gate.wording import REASONS
from pitfall.memory.lessons.episode import KeptCall
from pitfall.memory.lessons.lesson_list import Filter, Listed, Row, title_of
from pitfall.memory.lessons.review import Case, ReviewRuling, Ruled
from pitfall.records.lesson import TEAM
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip, one_line
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.agent_review import AgentReview
from pitfall.ui.dialogs.dialog import Dialog, confirm
from pitfall.ui.dialogs.file_edits import offer_to_update
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons.evidence import told_box
from pitfall.ui.lessons.finding import Query
from pitfall.ui.widgets.controls import button, field, keyed, shortcut
from pitfall.ui.widgets.layout import STRETCH, column, panel, row
from pitfall.ui.widgets.painting import spans_of
from pitfall.ui.widgets.panes import Sheet, section
from pitfall.ui.widgets.table import Table
from pitfall.ui.widgets.text import Text

# The key, the name, and what is said when it is done.
RULINGS: dict[ReviewRuling, tuple[str, str, str]] = {
    "right": ("Y", Phrase("Looks right"), Phrase("Confirmed: {what}")),
    "write": ("W", Phrase("Write it myself"), Phrase("Advice saved: {what}")),
    "wrong-fix": ("X", Phrase("Wrong fix"), Phrase("Fix rejected: {what}")),
    "not-a-pitfall": ("N", Phrase("Not a pitfall"), Phrase("Muted: {what}")),
    "not-now": ("L", Phrase("Not now"), Phrase("Put off until it recurs: {what}")),
    "use-guess": ("G", Phrase("Use the guess…"), Phrase("Fix chosen: {what}")),
    "use-call": ("U", Phrase("Use this call"), Phrase("Fix chosen: {what}")),
}
_ON_THE_PAGE = ("use-guess", "use-call")  # each has its button beside what it would take
_MAX_NAMED = 60


class Rulings(QWidget):
    """The keys work while the focus is inside `scope`, also when the bar is hidden."""

    def __init__(self, context: Context, table: Table[Listed], scope: QWidget) -> None:
        super().__init__()
        self._context, self._table = context, table
        self._case: Case | None = None
        self.ruled: set[str] = set()  # the ids of the latest ruling
        self._buttons = {}
        for ruling, (key, name, _) in RULINGS.items():
            shortcut(scope, key, partial(self.take, ruling))
            if ruling not in _ON_THE_PAGE:
                self._buttons[ruling] = button("", partial(self.take, ruling))
                keyed(self._buttons[ruling], tr(name), key)
        for number in range(1, 10):
            shortcut(scope, str(number), partial(self.use_call, number))
        name = tr("Ask my agent…")
        agent = None if context.is_demo else button(name, self._offer_command, "terminal")
        self.setLayout(row(*self._buttons.values(), STRETCH, the_rest(context), agent))

    def follow(self, case: Case | None) -> None:
        """`case` is the selected lesson's, if that is one and its page shows."""
        self._case = case
        for ruling, one in self._buttons.items():
            one.setEnabled(self.allows(ruling))

    def allows(self, ruling: ReviewRuling) -> bool:
        return bool(self._chosen()) and not _obstacle(ruling, self._case)

    def use_call(self, number: int) -> None:
        case = self._case
        if call := case and case.episode and case.episode.numbered(number):
            self._rule("use-call", self._chosen(), case, call=call)

    def take(self, ruling: ReviewRuling) -> None:
        chosen, case = self._chosen(), self._case
        if obstacle := _obstacle(ruling, case):
            self._context.announced.emit(obstacle, "")
        elif chosen and ruling == "write":
            _Writer(self, self._context, chosen, partial(self._rule, ruling, chosen, None)).open()
        elif (
            case
            and case.guess
            and (ruling == "use-guess" or (ruling == "right" and not case.told.line))
        ):
            title, then = tr("Use the guess?"), partial(self._rule, "use-guess", chosen, case)
            words = column(Text(spans_of(case.if_guessed, True)), margins=12)
            line = section(tr("What would be told"), panel("accent", words))
            confirm(
                self,
                title,
                doubt(case),
                tr("Use the guess"),
                then,
                line,
                look="danger" if case.risk else "primary",
                width=640,
            )
        else:
            self._rule(ruling, chosen, case)

    def _chosen(self) -> list[Listed]:
        active = (listed for listed in self._table.selected if listed.status == "active")
        return [listed for listed in active if listed.kind == "pitfall" or listed.source == TEAM]

    def _rule(
        self,
        ruling: ReviewRuling,
        chosen: list[Listed],
        case: Case | None,
        text: str = "",
        dialog: Dialog | None = None,
        call: KeptCall | None = None,
    ) -> None:
        """Without `case`, it rules on the lessons as they are by then."""
        if not (ids := [listed.id for listed in chosen]):
            return

        def work(memory: Memory) -> Ruled:
            lessons = [case.lesson] if case else memory.lessons(ids)
            return memory.review(lessons, ruling, text=text, call=call, was_shown=bool(case))

        def announce(ruled: Ruled) -> None:
            self.ruled = set(ruled.ids)
            title = clip(title_of(case.lesson, case.told) if case else chosen[0].title, _MAX_NAMED)
            what = labels.lessons(len(ruled.ids)) if len(ids) > 1 else title
            left = len(ids) - len(ruled.ids)
            rest = counted(left, "{n} needs a look of its own", "{n} need a look of their own")
            said = labels.joined(tr(RULINGS[ruling][2], what=what), rest * bool(left))
            self._context.announced.emit(said, ruled.change.id)
            offer_to_update(self, self._context, ruled.ids)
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
        ids = [listed.id for listed in self._table.rows if listed.id]
        if self.isVisible() and ruled[-1] in ids:
            at, done = ids.index(ruled[-1]), set(ruled)
            if following := next((x for x in (*ids[at:], *ids[:at][::-1]) if x not in done), ""):
                self._table.pick(following)

    def _offer_command(self) -> None:
        chosen = self._table.current
        AgentReview(self, self._context, chosen.project if chosen else "").open()


def the_rest(context: Context) -> QWidget:
    """A link to the pitfalls that need nobody, and that nobody has ruled on."""
    query = Query(view="active", wanted=Filter(mark="unreviewed"))
    return button(tr("All unreviewed"), lambda: context.lessons_wanted.emit(query), look="link")


def doubt(case: Case) -> str:
    """Why its guess is not told, and any risk in it."""
    risk = tr("Take care: it {risk}.", risk=tr(case.risk)) if case.risk else ""
    return f"{tr(REASONS.get(case.doubt, ''))} {risk}".strip()


def _obstacle(ruling: ReviewRuling, case: Case | None) -> str:
    if case and ruling == "wrong-fix" and not (case.fix or case.lesson.content):
        return tr("It has no fix that could be wrong.")
    if ruling == "use-guess" and not (case and case.guess):
        return tr("It has no guess to take.")
    if case and ruling == "use-call" and not (case.episode and case.episode.passed):
        return tr("No call is known to have got past it. Choose one by its number.")
    return ""


class _Writer(Dialog):
    """Advice in one line, with the told line shown as it is typed."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        chosen: list[Listed],
        save: Callable[[str, Dialog], None],
    ) -> None:
        """`save` closes the dialog, or shows the error there."""
        lead = tr("Say what to do beforehand, so that it never fails.")
        if len(chosen) > 1:
            lead = tr("The same advice goes to all {n} lessons.", n=len(chosen))
        super().__init__(parent, tr("Write it myself"), lead)
        self._context, self._id, self._save = context, chosen[0].id, save
        self._text = field(tr("Advice"), hint=tr("What the model should be told"))
        self._preview = Sheet(tr("The agent is told"))
        self._button = button(tr("Save"), self._submit, look="primary", keys="Return")
        buttons = [self.closer(tr("Cancel")), self._button]
        self.arrange(self._text, (self._preview, 1), buttons=buttons, size=(680, 320))
        self._text.textChanged.connect(self._load_preview)
        self._text.setFocus()
        self._load_preview()
        context.read(self, "row", lambda m: m.rows([m.lesson(self._id)])[0], self._start_from)

    def has_unsaved_text(self) -> bool:
        return self._text.isModified() and bool(self._text.text().strip())

    def _start_from(self, row: Row) -> None:
        if not self._text.text():
            self._text.setText(one_line(row.told.advice))
            self._text.selectAll()

    def _load_preview(self) -> None:
        key, text = self._id, self._text.text().strip()
        self._button.setEnabled(bool(text))
        self._context.read(
            self,
            "line",
            lambda memory: memory.line_with(memory.lesson(key), text or "…"),
            lambda line: self._preview.present("", line, lambda: column(told_box(line), STRETCH)),
        )

    def _submit(self) -> None:
        self._button.setEnabled(False)
        self._save(self._text.text(), self)

    def fail(self, error: Exception) -> None:
        self._button.setEnabled(True)
        super().fail(error)
