"""Changing a project's own files, after a look at the change: sharing, unsharing and demoting."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLayout, QWidget

from pitfall import front
from pitfall.front import FileEdit, Store
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.ui import differences
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import Choice, button, rename
from pitfall.ui.widgets.layout import STRETCH, Item, column
from pitfall.ui.widgets.panes import Sheet, code
from pitfall.ui.widgets.text import Line

Work = Callable[[Store, str, bool], list[FileEdit]]  # of the working tree, and "only a dry run"

Chosen = Sequence[tuple[Lesson, front.Told]]
_MAX_SHOWN = 40


class FileEdits(Dialog):
    """A subclass gives `work`, and calls `lay_out` last."""

    def __init__(
        self, parent: QWidget, context: Context, lessons: Sequence[Lesson], title: str, lead: str
    ) -> None:
        super().__init__(parent, title, lead)
        self.context, self.lessons = context, lessons
        own = [lesson.project for lesson in lessons if lesson.project != GLOBAL]
        self._own = own[0] if own else ""
        self._project = Choice(tr("Project"), context.overview.project_choices())
        self._sheet = Sheet(tr("The change"))
        self.confirm = button("", self._write, look="primary")
        self.said = ""

    def work(self) -> Work:
        """As the fields stand now. It runs on the worker, so it must not touch a widget."""
        raise NotImplementedError

    def lay_out(self, *fields: Item) -> None:
        buttons = [self.closer(tr("Cancel")), self.confirm]
        self.arrange(self._project, *fields, (self._sheet, 1), buttons=buttons, size=(740, 520))
        self._project.setVisible(not self._own)
        self._project.currentIndexChanged.connect(self.load)
        self.load()

    def load(self) -> None:
        self.confirm.setEnabled(False)
        self.banner.hide()
        self.context.read(self, "preview", self._job(True), self.show_edits, failed=self.fail)

    def show_edits(self, edits: list[FileEdit]) -> None:
        self._sheet.present("", edits, lambda: _page(edits))
        self.confirm.setEnabled(True)

    def _job(self, dry_run: bool) -> Callable[[Store], list[FileEdit]]:
        project = self.context.overview.projects.get(self._own or self._project.value)
        work = self.work()

        def job(store: Store) -> list[FileEdit]:
            if not (top := project and front.top_of(store, project)):
                raise Refused("That project has no folder on this machine.")
            return work(store, top, dry_run)

        return job

    def _write(self) -> None:
        self.confirm.setEnabled(False)
        self.context.write(self._job(False), self.said, lambda _: self.accept(), self.fail, self)


class Share(FileEdits):
    def __init__(self, parent: QWidget, context: Context, chosen: Chosen) -> None:
        lessons = [lesson for lesson, _ in chosen]
        fit = [lesson for lesson, told in chosen if not front.obstacle_to_sharing(told)] or lessons
        lead = tr("These files go into the project, to be committed and reviewed like code.")
        if left := len(lessons) - len(fit):
            one = "{n} is left out: only your own proven or written lessons can be shared."
            many = counted(
                left,
                one,
                "{n} are left out: only your own proven or written lessons can be shared.",
            )
            lead = f"{lead} {many}"
        super().__init__(parent, context, fit, tr("Share with the team"), lead)
        rename(self.confirm, tr("Share"))
        self.said = tr("Shared. Commit .pitfall-memory/ to pass it on")
        self.lay_out()

    def work(self) -> Work:
        lessons = self.lessons
        return lambda store, top, dry_run: front.share(store, lessons, PERSON, top, dry_run)


class Unshare(FileEdits):
    def __init__(
        self, parent: QWidget, context: Context, lessons: Sequence[Lesson], lead: str = ""
    ) -> None:
        lead = lead or tr("These files are deleted from the project. Your own lessons stay.")
        super().__init__(parent, context, lessons, tr("Stop sharing"), lead)
        rename(self.confirm, tr("Delete the files"))
        self.said = tr("No longer shared")
        self.lay_out()

    def work(self) -> Work:
        lessons = self.lessons
        return lambda store, top, dry_run: front.unshare(store, lessons, PERSON, top, dry_run)


class Demote(FileEdits):
    def __init__(
        self, parent: QWidget, context: Context, lessons: Sequence[Lesson], lead: str = ""
    ) -> None:
        lead = lead or tr("The rules leave these files, and return to the briefing.")
        super().__init__(parent, context, lessons, tr("Demote"), lead)
        rename(self.confirm, tr("Take it out"))
        self.said = tr("Demoted")
        self.lay_out()

    def work(self) -> Work:
        lessons = self.lessons
        return lambda store, top, dry_run: front.demote(store, lessons, PERSON, top, dry_run)


def offer_to_take_out(parent: QWidget, context: Context, lesson: Lesson) -> None:
    """After its fix was marked wrong, if the repository still tells it."""
    project = context.overview.projects.get(lesson.project)
    lead = tr("The fix that you marked wrong is still in the project's files.")

    def offer(traces: dict[str, list[FileEdit]]) -> None:
        for name in traces:
            (Demote if name == "demote" else Unshare)(parent, context, [lesson], lead).open()

    if project:
        context.read(
            parent, "traces", lambda s: front.traces_of(s, lesson, front.top_of(s, project)), offer
        )


def _page(edits: list[FileEdit]) -> QLayout:
    parts: list[Item] = []
    for path, before, after in edits[:_MAX_SHOWN]:
        lines = differences.by_line(before, after) or tr("It is there already.")
        parts += [Line(path, "muted", "mono"), code(lines)]
    parts += [Line(edit.path, "muted", "mono") for edit in edits[_MAX_SHOWN:]]
    return column(*parts, STRETCH)
