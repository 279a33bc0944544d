"""Changing a project's own files, after a look at the change: promoting, sharing, updating."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.briefing.promoted import FILES
from pitfall.memory.exchange.repository import FileEdit
from pitfall.memory.lessons.lesson_list import Row
from pitfall.memory.team.sharing import obstacle_to_sharing
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL
from pitfall.ui import differences
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import Choice, button, field, rename
from pitfall.ui.widgets.layout import STRETCH, Item, column, row
from pitfall.ui.widgets.panes import Sheet, code
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.text import Line

Work = Callable[[Memory, bool], list[FileEdit]]  # the flag asks for only a dry run

_MAX_SHOWN = 40


def offer(parent: QWidget, context: Context, name: str, ids: list[str]) -> None:
    """Opens the dialog that does `name` to those lessons: promote, demote, share or unshare."""
    dialog = {"promote": _Promote, "demote": _Demote, "share": _Share, "unshare": _Unshare}[name]
    context.read(
        parent,
        "files",
        lambda memory: memory.rows(memory.lessons(ids)),
        lambda rows: dialog(parent, context, rows).open(),
    )


def offer_to_update(parent: QWidget, context: Context, ids: list[str]) -> None:
    """After a change to lessons, if their projects' files still have the old text."""
    context.worker.submit(
        parent,
        lambda memory: memory.update_files(ids, dry_run=True),
        lambda edits: _Update(parent, context, ids).open() if edits else None,
        context.report,
    )


def preview(edits: Sequence[FileEdit]) -> QLayout:
    parts: list[Item] = []
    for path, before, after in edits[:_MAX_SHOWN]:
        lines = differences.by_line(before, after) or tr("It is there already.")
        parts += [Line(path, "muted", "mono"), code(lines)]
    parts += [Line(edit.path, "muted", "mono") for edit in edits[_MAX_SHOWN:]]
    return column(*parts, STRETCH)


class FileEdits(Dialog):
    """A subclass gives `work`, and calls `lay_out` last."""

    def __init__(self, parent: QWidget, context: Context, title: str, lead: str) -> None:
        super().__init__(parent, title, lead)
        self.context, self._sheet = context, Sheet(tr("The change"))
        self._confirm, self._said = button("", self._write, look="primary"), ""

    def work(self) -> Work:
        """As the fields stand now. It runs on the worker, so it must not touch a widget."""
        raise NotImplementedError

    def word(self, verb: str, said: str) -> None:
        """Names the button, and what is announced afterwards."""
        rename(self._confirm, verb)
        self._said = said

    def lay_out(self, *fields: Item, cancel: str = "") -> None:
        buttons = [self.closer(cancel or tr("Cancel")), self._confirm]
        self.arrange(*fields, (self._sheet, 1), buttons=buttons, size=(740, 540))
        self.load()

    def load(self) -> None:
        def show(edits: list[FileEdit]) -> None:
            self._sheet.present("", edits, lambda: preview(edits))
            self._confirm.setEnabled(True)

        self._confirm.setEnabled(False)
        self.banner.hide()
        work = self.work()
        self.context.read(self, "preview", lambda m: work(m, True), show, failed=self.fail)

    def _write(self) -> None:
        self._confirm.setEnabled(False)
        work = self.work()
        self.context.write(
            lambda memory: work(memory, False), self._said, lambda _: self.accept(), self.fail, self
        )


class _OfOneProject(FileEdits):
    """Global lessons go to the project that the person chooses."""

    def __init__(
        self, parent: QWidget, context: Context, rows: list[Row], title: str, lead: str
    ) -> None:
        super().__init__(parent, context, title, lead)
        self.lessons = [each.lesson for each in rows]
        self._own = next((x.project for x in self.lessons if x.project != GLOBAL), "")
        self._project = Choice(tr("Project"), context.overview.project_choices())
        self._project.currentIndexChanged.connect(self.load)

    def lay_out(self, *fields: Item, cancel: str = "") -> None:
        super().lay_out(None if self._own else self._project, *fields)

    def in_checkout(self, work: Callable[[Memory, str, bool], list[FileEdit]]) -> Work:
        """Gives `work` the project's folder as well."""
        project = self.context.overview.projects.get(self._own or self._project.value)

        def placed(memory: Memory, dry_run: bool) -> list[FileEdit]:
            if not (top := project and memory.folder_of(project)):
                raise Refused("That project has no folder on this machine.")
            return work(memory, top, dry_run)

        return placed


class _Promote(_OfOneProject):
    def __init__(self, parent: QWidget, context: Context, rows: list[Row]) -> None:
        fit = [each for each in rows if each.told.line and each.told.advice]
        lead = tr("The rule goes into a marked block, and leaves the briefing where that is read.")
        super().__init__(parent, context, fit or rows, tr("Promote"), lead)
        self._file = Choice(tr("File"), [(name, name) for name in FILES])
        self._file.currentIndexChanged.connect(self.load)
        self._rules = {
            each.lesson.id: field(tr("Rule {n}", n=number), each.told.line)
            for number, each in enumerate(fit, 1)
        }
        for rule in self._rules.values():
            rule.textEdited.connect(self.load)
        self.lay_out(self._file, column(*self._rules.values(), gap=6))

    def work(self) -> Work:
        lessons, name = self.lessons, self._file.value
        wording = {key: rule.text() for key, rule in self._rules.items()}
        self.word(tr("Write to {file}", file=name), tr("Written to {file}", file=name))
        return self.in_checkout(lambda m, top, dry: [m.promote(lessons, top, name, wording, dry)])

    def has_unsaved_text(self) -> bool:
        return any(rule.isModified() for rule in self._rules.values())


class _Demote(_OfOneProject):
    def __init__(self, parent: QWidget, context: Context, rows: list[Row]) -> None:
        lead = tr("The rules leave these files, and return to the briefing.")
        super().__init__(parent, context, rows, tr("Demote"), lead)
        self.word(tr("Take it out"), tr("Demoted"))
        self.lay_out()

    def work(self) -> Work:
        lessons = self.lessons
        return self.in_checkout(lambda memory, top, dry_run: memory.demote(lessons, top, dry_run))


class _Share(_OfOneProject):
    def __init__(self, parent: QWidget, context: Context, rows: list[Row]) -> None:
        fit = [each for each in rows if not obstacle_to_sharing(each.told)] or rows
        lead = tr("These files go into the project, to be committed and reviewed like code.")
        if left := len(rows) - len(fit):
            lead += " " + counted(
                left,
                "{n} is left out: only your own proven or written lessons can be shared.",
                "{n} are left out: only your own proven or written lessons can be shared.",
            )
        super().__init__(parent, context, fit, tr("Share with the team"), lead)
        self.word(tr("Share"), tr("Shared. Commit .pitfall-memory/ to pass it on"))
        self.lay_out()

    def work(self) -> Work:
        lessons = self.lessons
        return self.in_checkout(lambda memory, top, dry_run: memory.share(lessons, top, dry_run))


class _Unshare(_OfOneProject):
    def __init__(self, parent: QWidget, context: Context, rows: list[Row]) -> None:
        lead = tr("These files are deleted from the project. Your own lessons stay.")
        super().__init__(parent, context, rows, tr("Stop sharing"), lead)
        self.word(tr("Delete the files"), tr("No longer shared"))
        self.lay_out()

    def work(self) -> Work:
        lessons = self.lessons
        return self.in_checkout(lambda memory, top, dry_run: memory.unshare(lessons, top, dry_run))


class _Update(FileEdits):
    def __init__(self, parent: QWidget, context: Context, ids: list[str]) -> None:
        lead = tr("Agents and teammates still read the old text there.")
        super().__init__(parent, context, tr("Update the project's files?"), lead)
        ways = {"update": tr("Bring up to date"), "remove": tr("Take it out")}
        self._ids, self._way = ids, Segments(tr("What to do"), ways)
        self._way.chosen.connect(self.load)
        self.word(tr("Change the files"), tr("The project's files are up to date"))
        self.lay_out(row(self._way, STRETCH), cancel=tr("Leave them"))

    def work(self) -> Work:
        ids, take_out = self._ids, self._way.value == "remove"
        return lambda memory, dry_run: memory.update_files(ids, take_out=take_out, dry_run=dry_run)
