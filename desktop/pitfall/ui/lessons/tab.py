"""The Lessons tab: its views, its filters, and the first-run page in their place."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from pitfall.memory.lessons.lesson_list import Filter
from pitfall.memory.lessons.review_queue import Reason
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.phrases import Phrase
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.briefing import BriefingPreview
from pitfall.ui.dialogs.editor import Editor
from pitfall.ui.language import tr
from pitfall.ui.lessons.browser import Browser
from pitfall.ui.lessons.failures import OtherFailures
from pitfall.ui.lessons.finding import ALL, REVIEW, Finder, Found, Query
from pitfall.ui.lessons.recipes import Recipes
from pitfall.ui.lessons.rulings import the_rest
from pitfall.ui.lessons.to_fix import ToFix
from pitfall.ui.lessons.view import View
from pitfall.ui.tab import MARGINS, Tab
from pitfall.ui.widgets.controls import Choice, Handler, button, rename, search_field, shortcut
from pitfall.ui.widgets.layout import STRETCH, column, panel, row
from pitfall.ui.widgets.segments import Segments

TO_FIX = "fix"
# From left to right. Those without a widget of their own are lists of lessons.
_VIEWS: dict[str, tuple[str, Callable[[Context], View[Any]] | None]] = {
    TO_FIX: (Phrase("To fix"), ToFix),
    REVIEW: (Phrase("To review"), None),
    "recipes": (Phrase("What works"), Recipes),
    **{status: (name, None) for status, (name, _) in labels.STATUSES.items()},
    ALL: (Phrase("All"), None),
    "failures": (Phrase("Other failures"), OtherFailures),
}
_MARKS = {
    "promoted": Phrase("Promoted"), "shared": Phrase("Shared"),
    "reoffended": Phrase("Re-offended"), "unreviewed": Phrase("Unreviewed"),
}  # fmt: skip
_ALWAYS_OFFERED = ("active", "resolved", "muted")
_MAX_QUEUE = 100  # each passes the gate after every change; more follow as these are ruled on
_BESIDE_VIEWS = 280  # pixels, for the margins and the two buttons with their names


class LessonsTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._finder = Finder()
        self._views: dict[str, View[Any]] = {}
        self._led_to = Query()
        self._found: Found | None = None
        self._has_queue = False
        self._wanted = ""  # a lesson to select when its row arrives
        self._build()
        self._recall()
        self._search.textChanged.connect(self._find)
        self._view.chosen.connect(self._view_chosen)
        self._grouping.toggled.connect(self._find)
        self.browser.sorted.connect(self._find)
        for choice in (self._project, self._kind, self._mark, self._cause):
            choice.currentIndexChanged.connect(self._find)
        for keys in ("Down", "Return"):
            shortcut(self._search, keys, self.take_focus)

    def _build(self) -> None:
        self._view = Segments(tr("View"), {key: tr(name) for key, (name, _) in _VIEWS.items()})
        for key in labels.STATUSES.keys() - set(_ALWAYS_OFFERED):
            self._view.parts[key].hide()
        preview = button(tr("Briefing"), self.preview_briefing, "briefing", keys="Ctrl+B")
        add = button(tr("Add lesson"), self.add_lesson, "add", keys="Ctrl+N")
        self._corner = {tr("Briefing"): preview, tr("Add lesson"): add}
        self._search = search_field(tr("Search lessons"))
        self._scope = button("", self._widen, "close")
        self._scope.hide()
        self._project = Choice(tr("Project"), width=132)
        kinds = [("", tr("All kinds")), *((key, labels.kind(key)) for key in labels.KINDS)]
        self._kind = Choice(tr("Kind"), kinds, 116)
        marks = [(key, labels.standing(key)[0]) for key in labels.STANDINGS]
        marks += [(key, tr(name)) for key, name in _MARKS.items()]
        self._mark = Choice(tr("Standing"), [("", tr("Any standing")), *marks], 136)
        self._cause = Choice(tr("Root cause"), width=156)
        self._grouping = button(tr("Group"), icon="group")
        self._grouping.setCheckable(True)
        self._grouping.setToolTip(tr("Group by root cause"))
        self._list_filters = panel("", row(self._kind, self._mark, self._cause, self._grouping))
        self.browser = Browser(self.context)
        self.browser.switch.show_empty("lessons", tr("Reading the store…"), "")
        self._stack, self._pages = QStackedWidget(), QStackedWidget()
        self._to_fix = self._views[TO_FIX] = ToFix(self.context)
        self._stack.addWidget(self._to_fix)
        self._stack.addWidget(self.browser)
        listing = column(
            row(self._view, STRETCH, preview, add),
            row((self._search, 1), self._scope, self._project, self._list_filters),
            (self._stack, 1),
            gap=10,
            margins=MARGINS,
        )
        self._pages.addWidget(panel("", listing))
        self.setLayout(column(self._pages))
        self.main_widget = self._to_fix.table

    def _recall(self) -> None:
        state = self.context.state
        self._grouping.setChecked(state.value("lessons/grouped", False, bool) is True)
        is_descending = state.value("lessons/descending", True, bool) is True
        self.browser.sort_by(str(state.value("lessons/column")), is_descending)
        if sizes := state.value("lessons/splitter"):
            self.browser.splitter.restoreState(sizes)

    def remember(self) -> None:
        (name, is_descending), state = self.browser.sorting, self.context.state
        state.setValue("lessons/grouped", self._grouping.isChecked())
        state.setValue("lessons/column", name)
        state.setValue("lessons/descending", is_descending)
        state.setValue("lessons/splitter", self.browser.splitter.saveState())

    def bookmark(self) -> Handler:
        query, chosen = self._query(), self.browser.table.current
        return lambda: self.show_lessons(
            query, chosen.id if chosen and query.view not in self._views else ""
        )

    def load(self) -> None:
        self._finder.is_stale = True
        for view in self._views.values():
            view.is_stale = True
        self._find()
        self.browser.rows.expire()
        self.context.read_later(self, "queue", lambda m: m.to_review(_MAX_QUEUE), self._take_queue)

    def _take_queue(self, queue: dict[str, Reason]) -> None:
        if not self._has_queue or [*queue.items()] != [*self.browser.rows.queue.items()]:
            self.browser.rows.queue, self._has_queue = queue, True
            self._find()

    def take_focus(self) -> None:
        view = self._views.get(self._view.value)
        view.take_focus() if view else self.browser.table.setFocus()

    def focus_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def add_lesson(self) -> None:
        Editor(self, self.context, Lesson(kind="pitfall", project=self._project_in_view())).open()

    def preview_briefing(self) -> None:
        BriefingPreview(self, self.context, self._project_in_view()).open()

    def show_lesson(self, lesson_id: str, session: str = "") -> None:
        """With `session`, its page shows what happened in that one."""

        def go(lesson: Lesson) -> None:
            self._finder.is_stale, self.browser.hit = True, (lesson.id, session)
            self.show_lessons(Query(view=lesson.status), lesson.id)

        self.context.read(self, "wanted", lambda memory: memory.lesson(lesson_id), go)

    def show_repair(self, key: str) -> None:
        self._to_fix.select(key)
        self.show_lessons(Query(view=TO_FIX))

    def show_lessons(self, query: Query, selected: str = "") -> None:
        self._led_to, self._wanted = query, selected
        rename(self._scope, query.scope)
        self._scope.setVisible(bool(query.scope))
        self._search.setText(query.text)
        self._view.choose(query.view)
        self._kind.choose(query.wanted.kind)
        self._mark.choose(query.wanted.mark)
        self._offer_filters(query.wanted.cause)
        self._project.choose(query.wanted.project)
        self._cause.choose(query.wanted.cause)
        if query.span:
            self.browser.sort_by("cost")
        self._find()

    def _widen(self) -> None:
        text, view, wanted, *_ = self._query()
        self.show_lessons(Query(text, view, wanted._replace(category=None, ids=None)))

    def _project_in_view(self) -> str:
        chosen = self.browser.table.current
        return self._project.value or (chosen.project if chosen else GLOBAL)

    def _query(self) -> Query:
        wanted = self._led_to.wanted._replace(
            project=self._project.value,
            kind=self._kind.value,
            cause=self._cause.value,
            mark=self._mark.value,
        )
        return self._led_to._replace(text=self._search.text(), view=self._view.value, wanted=wanted)

    def _view_chosen(self) -> None:
        is_by_keys = self._is_being_narrowed()
        self._find()
        if not is_by_keys:
            self.take_focus()

    def _find(self) -> None:
        query, order = self._query(), self.browser.order(self._grouping.isChecked())
        find, queue = self._finder.find, self.browser.rows.queue
        self.context.read(self, "list", lambda m: find(m, query, order, queue), self._show)
        if (make := _VIEWS[query.view][1]) and query.view not in self._views:
            self._views[query.view] = make(self.context)
            self._stack.addWidget(self._views[query.view])
        view = self._views.get(query.view)
        self._stack.setCurrentWidget(view or self.browser)
        self._list_filters.setHidden(bool(view))
        self._scope.setVisible(bool(query.scope) and not view)
        self.main_widget = view.main_widget if view else self.browser.table
        if view:
            view.load(query.text, query.wanted.project)

    def _show(self, found: Found) -> None:
        before, self._found, view = self._found, found, found.query.view
        self._offer_filters(self._cause.value)
        is_cut = len(self.browser.rows.queue) == _MAX_QUEUE
        for key in (*labels.STATUSES, ALL, *[REVIEW] * self._has_queue):
            self._view.parts[key].show_count(found.counts[key], is_cut and key == REVIEW)
        for key in labels.STATUSES.keys() - set(_ALWAYS_OFFERED):
            self._view.parts[key].setVisible(found.counts[key] > 0 or key == view)
        self._make_room()
        self._show_first_run(found.is_first_run)
        if view not in self._views:
            self._show_list(before, found)

    def _show_list(self, before: Found | None, found: Found) -> None:
        table, view = self.browser.table, found.query.view
        self.browser.arrange_for(view)
        self.browser.rows.searched = found.query.text
        is_refresh = before is not None and before[:2] == found[:2]
        if before is None or before[:3] != found[:3]:
            if before is None or (before.query.view, before.query.span) != (view, found.query.span):
                table.clearSelection()
            table.replace(found.rows, from_top=not is_refresh)
            if before and is_refresh:
                self._return_to_undone(before, found)
        if found.rows:
            was_empty = not table.isVisible()
            self.browser.switch.show_content()
            if was_empty and not self._is_being_narrowed():
                table.setFocus()
        else:
            self._explain_emptiness(found)
        if self._wanted and table.pick(self._wanted):
            self._wanted = ""
            table.setFocus()
        self.browser.load_detail()

    def _is_being_narrowed(self) -> bool:
        focus = self.window().focusWidget() or self
        bars = (self._view, self._list_filters, self._project, self._search)
        return any(bar is focus or bar.isAncestorOf(focus) for bar in bars)

    def _return_to_undone(self, before: Found, found: Found) -> None:
        gone = self.browser.rulings.ruled - {row.id for row in before.rows}
        if undone := next((row.id for row in found.rows if row.id in gone), ""):
            self.browser.table.pick(undone)

    def _make_room(self) -> None:
        """Beside many views in a narrow window, the buttons have only their icons."""
        views = (part for part in self._view.parts.values() if not part.isHidden())
        is_crowded = sum(part.sizeHint().width() for part in views) + _BESIDE_VIEWS > self.width()
        for name, shown in self._corner.items():
            shown.setText("") if is_crowded else rename(shown, name)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._make_room()

    def _offer_filters(self, cause: str) -> None:
        projects = [(GLOBAL, tr("Global")), *self.context.overview.project_choices()]
        self._project.offer([("", tr("All projects")), *projects])
        known = (self._found.causes if self._found else set()) | {cause}
        causes = sorted(((key, labels.root_cause(key)) for key in known if key), key=lambda c: c[1])
        self._cause.offer([("", tr("All root causes")), *causes])

    def _explain_emptiness(self, found: Found) -> None:
        explain, query = self.browser.switch.show_empty, found.query
        if found.is_empty:
            text = tr("Failures were seen, but none was a trap. They are under Other failures.")
            explain("lessons", tr("No lessons yet"), text)
        elif query.view == REVIEW and not self._has_queue:
            explain("lessons", tr("Reading the store…"), "")
        elif query == Query(view=REVIEW, wanted=Filter(query.wanted.project)):
            text = tr(
                "A lesson comes here when it recurs with no remedy, is hit although the agent was"
                " told, or arrives with a pull."
            )
            explain("check", tr("Nothing to review"), text, lambda: the_rest(self.context))
        else:
            explain(
                "search",
                tr("No lessons match"),
                tr("Try fewer words, another status or fewer filters."),
                lambda: button(tr("Show all lessons"), lambda: self.show_lessons(Query())),
            )

    def _show_first_run(self, is_first_run: bool) -> None:
        if is_first_run and self._pages.count() == 1:
            from pitfall.ui.setup.page import SetupPage  # it loads every harness

            self._pages.addWidget(SetupPage(self.context, add_lesson=self.add_lesson))
        self._pages.setCurrentIndex(is_first_run)
