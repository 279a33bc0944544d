"""A list of records that keeps its selection and its place when the records are replaced."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QRegion, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from pitfall.ui import icons, theme
from pitfall.ui.widgets.painting import chip_width, draw_chip, draw_spans, spans_of
from pitfall.ui.widgets.text import tooltip

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_SIDE, _BADGE_HEIGHT, _GROUP_HEIGHT = 12, 18, 34


class Cell(NamedTuple):
    text: str = ""
    detail: str = ""  # a second line
    tone: str = "text"
    icon: tuple[str, str] | None = None  # with its tone
    chip: tuple[str, str] | None = None  # with its tone
    bold: bool = False
    has_code: bool = False  # see `spans_of`
    badges: tuple[tuple[str, str], ...] = ()  # chips before the second line

    @property
    def spoken(self) -> str:
        chips = (name for name, _ in filter(None, (self.chip, *self.badges)))
        return "\n".join(filter(None, (self.text, *chips, self.detail)))


class Column(NamedTuple):
    title: str
    cell: Callable[[Any], Cell]
    width: int = 0  # the one without takes the rest
    hide_order: int = 0  # when room is short, the highest is hidden first, and 0 never
    order: Callable[[Any], Any] = str  # the key to sort by
    highest_first: bool = False


class Group(NamedTuple):
    """A heading between rows, for a table whose key is `id`."""

    title: str
    detail: str
    id: str = ""


class RowModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: Sequence[Any] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def cell(self, index: Index) -> Cell:
        row = self.rows[index.row()]
        if isinstance(row, Group):
            return Cell(row.title, chip=(row.detail, "muted"), bold=True)
        return self.columns[index.column()].cell(row)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        roles = Qt.ItemDataRole
        if index.isValid() and role in (roles.DisplayRole, roles.AccessibleTextRole):
            return self.cell(index).spoken
        if index.isValid() and role == roles.ToolTipRole:
            return tooltip(self.cell(index).spoken)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Qt.ItemDataRole.InitialSortOrderRole and self.columns[section].highest_first:
            return Qt.SortOrder.DescendingOrder.value
        return self.columns[section].title if role == Qt.ItemDataRole.DisplayRole else None


class Table(QTableView, Generic[Row]):
    picked = Signal()  # other rows are selected now

    def __init__(
        self,
        name: str,
        columns: Sequence[Column],
        key: Callable[[Row], str],
        height: int = 52,
        least: int = 248,
    ) -> None:
        """Spare columns are hidden before the main one gets narrower than `least`."""
        super().__init__()
        self._least = least
        self._key, self._model = key, RowModel(columns, self)
        self._is_replacing = False
        self._left_out: set[int] = set()
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model, self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(height)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        # With the table's own selection, painting the header asks about every selected row.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setFont(theme.font("small"))
        header.setSectionsClickable(False)
        header.setHidden(len(columns) == 1)
        for number, column in enumerate(columns):
            modes = QHeaderView.ResizeMode
            header.setSectionResizeMode(number, modes.Fixed if column.width else modes.Stretch)
            header.resizeSection(number, column.width or least)
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def rows(self) -> Sequence[Row | Group]:
        return self._model.rows

    @property
    def selected(self) -> list[Row]:
        ranges = self.selectionModel().selection().toList()
        spans = sorted((span.top(), span.bottom()) for span in ranges)
        found = (row for top, bottom in spans for row in self.rows[top : bottom + 1])
        return [row for row in found if not isinstance(row, Group)]

    @property
    def current(self) -> Row | None:
        return next(iter(self.selected), None)

    def replace(self, rows: Sequence[Row | Group], *, from_top: bool = False) -> None:
        """If no selected row is left, the one that took its place is selected."""
        before = [self._key(row) for row in self.selected]
        place, bar = max(0, self.currentIndex().row()), self.verticalScrollBar()
        top = max(0, self.rowAt(0))
        cursor, anchor, scrolled = self._key_at(place), self._key_at(top), bar.value()

        self._is_replacing = True
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.clearSpans()
        keys: list[str] = [*map(self._key, rows)]  # type: ignore[arg-type]
        wanted = {*before, cursor, anchor} - {""}
        numbers = {key: number for number, key in enumerate(keys) if key in wanted}
        for number in (n for n, key in enumerate(keys) if not key):
            self.setSpan(number, 0, 1, len(self._model.columns))
            self.setRowHeight(number, _GROUP_HEIGHT)
        kept = sorted(numbers[key] for key in before if key in numbers)
        if not kept and keys:
            place = 0 if from_top else min(place, len(keys) - 1)
            kept = [place if keys[place] else place + 1]  # a row follows each heading
        if kept:
            self._select(kept, numbers.get(cursor, kept[0]) if len(kept) > 1 else kept[0])
        self.updateGeometries()
        moved = (numbers.get(anchor, top) - top) * self.verticalHeader().defaultSectionSize()
        bar.setValue(0 if from_top or not scrolled else scrolled + moved)
        self._is_replacing = False
        if before != [self._key(row) for row in self.selected]:
            self.picked.emit()

    def pick(self, key: str) -> bool:
        for number in range(len(self.rows)):
            if self._key_at(number) == key:
                self._select([number], number)
                self.scrollTo(self._model.index(number, 0))
                return True
        return False

    def leave_out(self, *columns: Column) -> None:
        self._left_out = set(map(self._model.columns.index, columns))
        self._fit_columns()

    def keyboardSearch(self, search: str) -> None:
        """J and K move down and up. Other letters are shortcuts, and search for nothing."""
        step, at = {"j": 1, "k": -1}.get(search.lower(), 0), self.currentIndex().row()
        following = (n for n in (at + step, at + 2 * step) if n >= 0 and self._key_at(n))
        for number in list(following)[: abs(step)]:
            self._select([number], number)
            self.scrollTo(self._model.index(number, 0))

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        """All that shows: once a column is moved, Qt would add up every selected cell."""
        return QRegion(self.viewport().rect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        room = self.width() - self._least
        for number, column in sorted(enumerate(self._model.columns), key=lambda c: c[1].hide_order):
            room -= column.width * (number not in self._left_out)
            self.setColumnHidden(number, number in self._left_out or (room < 0 < column.hide_order))

    def _key_at(self, number: int) -> str:
        row = self.rows[number] if number < len(self.rows) else None
        return "" if row is None or isinstance(row, Group) else self._key(row)

    def _select(self, numbers: list[int], current: int) -> None:
        selection, model, chosen = QItemSelection(), self._model, set(numbers)
        firsts = (n for n in numbers if n - 1 not in chosen)
        lasts = (n for n in numbers if n + 1 not in chosen)
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(model.index(first, 0), model.index(last, len(model.columns) - 1))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(model.index(current, 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def _selection_changed(self) -> None:
        if not self._is_replacing:
            self.picked.emit()


class _Painter(QStyledItemDelegate):
    def __init__(self, model: RowModel, table: QTableView) -> None:
        super().__init__(table)
        self._model, self._table = model, table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, cell = QRectF(option.rect), self._model.cell(index)
        painter.save()
        if isinstance(self._model.rows[index.row()], Group):
            painter.fillRect(box, theme.colour("inset"))
        elif option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.colour("accent_soft"))
            if box.left() == 0 and self._table.hasFocus():
                painter.fillRect(QRectF(0, box.top(), 3, box.height()), theme.colour("primary"))
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), theme.colour("line"))
        draw_cell(painter, box.adjusted(_SIDE, 0, -4, -1), cell)
        painter.restore()


def draw_cell(painter: QPainter, box: QRectF, cell: Cell) -> None:
    first = QRectF(box)
    if cell.detail:
        first = QRectF(box.left(), box.center().y() - 21, box.width(), 21)
    if cell.icon:
        icons.draw(painter, QRectF(box.left(), first.center().y() - 8, 16, 16), *cell.icon)
        first.setLeft(box.left() + 26)
    if cell.detail:
        second, detail = first.translated(0, 22), spans_of(cell.detail, cell.has_code)
        for name, tone in cell.badges:
            draw_chip(painter, second.left(), second.center().y(), name, tone, _BADGE_HEIGHT)
            second.setLeft(second.left() + chip_width(name) + 5)
        draw_spans(painter, second, detail, "muted", theme.font("small"))
    end = first.left()
    if cell.text:
        room = first.adjusted(0, 0, -chip_width(cell.chip[0]) - 8 if cell.chip else 0, 0)
        spans = spans_of(cell.text, cell.has_code)
        end = draw_spans(painter, room, spans, cell.tone, theme.font(bold=cell.bold)) + 8
    if cell.chip:
        draw_chip(painter, end, first.center().y(), *cell.chip)
