"""The list of lessons beside the page of the selected one."""

from operator import attrgetter

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Listed
from pitfall.memory.lessons.story import Story
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.lessons.actions import Actions
from pitfall.ui.lessons.columns import Rows, columns
from pitfall.ui.lessons.finding import ALL, REVIEW, Order
from pitfall.ui.lessons.page import lesson_page
from pitfall.ui.lessons.rulings import Rulings
from pitfall.ui.widgets.layout import card, column, panel
from pitfall.ui.widgets.panes import Sheet, Switch, empty_state, split
from pitfall.ui.widgets.table import Table

_PAGE_DELAY_MS = 35  # the list is painted first
_LEAST_TITLE_WIDTH = 390


class Browser(QWidget):
    sorted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._page_due = context.delayed(_PAGE_DELAY_MS, self._load_page)
        self._story: Story | None = None
        self.hit = ("", "")  # a lesson, and the session whose episode its page is to show
        self.rows = Rows(context, self)
        self._columns = columns(context, self.rows)
        self.table: Table[Listed] = Table(
            tr("Lessons"), [*self._columns.values()], attrgetter("id"), least=_LEAST_TITLE_WIDTH
        )
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._sheet = Sheet(tr("The selected lesson"))
        self._sheet.scroll_from(self.table)
        self.rulings = Rulings(context, self.table, self)
        self._actions = Actions(context, self.table, self, self.rulings)
        detail = card(self._actions, (self._sheet, 1), gap=0, margins=0)
        detail.setMinimumWidth(430)
        self.splitter = split(card(self.table, margins=(0, 0, 0, 6)), detail, (55, 45))
        self.switch = Switch(panel("", column((self.splitter, 1), self.rulings, gap=10)))
        self.setLayout(column(self.switch))
        self.sort_by("seen")
        self.table.horizontalHeader().sortIndicatorChanged.connect(self.sorted)
        self.table.picked.connect(self.load_detail)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.rows.arrived.connect(self.table.viewport().update)

    @property
    def sorting(self) -> tuple[str, bool]:
        """The name of the column that the list is sorted by, and whether it descends."""
        header = self.table.horizontalHeader()
        is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return [*self._columns][header.sortIndicatorSection()], is_descending

    def sort_by(self, name: str, descending: bool = True) -> None:
        if name in self._columns:
            order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
            self.table.horizontalHeader().setSortIndicator([*self._columns].index(name), order)

    def order(self, grouped: bool) -> Order:
        name, descending = self.sorting
        return Order(self._columns[name].order, descending, grouped)

    def arrange_for(self, view: str) -> None:
        """The review queue has an order of its own, and rulings in place of the toolbar."""
        is_queue, header = view == REVIEW, self.table.horizontalHeader()
        self.rulings.setVisible(is_queue)
        self._actions.setVisible(not is_queue)
        header.setSectionsClickable(not is_queue)
        header.setSortIndicatorShown(not is_queue)
        unwanted = {"status": view != ALL, "seen": is_queue, "hits": is_queue}
        self.table.leave_out(*(self._columns[name] for name, out in unwanted.items() if out))

    def load_detail(self) -> None:
        self._follow_selection()
        if not self._page_due.isActive():
            self._page_due.start()

    def _follow_selection(self) -> None:
        ids = [listed.id for listed in self.table.selected]
        story = self._story if self._story and ids == [self._story.row.lesson.id] else None
        self.rulings.follow(story.case if story else None)
        self._actions.follow(story)

    def _load_page(self) -> None:
        chosen = self.table.selected
        if len(chosen) == 1:
            session = self.hit[1] if self.hit[0] == chosen[0].id else ""

            def read(memory: Memory) -> list[Story]:
                return [memory.story(lesson, session) for lesson in memory.lessons([chosen[0].id])]

            self._context.read(self, "story", read, self._show)
            return
        self._story = None
        title = labels.lessons(len(chosen)) if chosen else tr("No lesson selected")
        text = tr("Each action applies to all of them.") if chosen else ""
        self._sheet.present("", title, lambda: empty_state("lessons", title, text))

    def _show(self, stories: list[Story]) -> None:
        ids = [listed.id for listed in self.table.selected]
        if not stories or ids != [stories[0].row.lesson.id]:
            return
        story = self._story = stories[0]
        lesson, reason = story.row.lesson, self.rows.queue.get(ids[0])
        self._follow_selection()
        silenced = self._context.overview.settings["silenced"]
        self._sheet.present(
            lesson.id,
            (story, reason, silenced, labels.ago(lesson.tally.last_seen)),
            lambda: lesson_page(self._context, story, reason, self._actions),
        )

    def _show_menu(self, place: QPoint) -> None:
        self._actions.menu().popup(self.table.viewport().mapToGlobal(place))
