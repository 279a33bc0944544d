"""Writing a new lesson, or editing one."""

from collections.abc import Callable
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.gate import Told
from pitfall.memory.lessons.lesson_list import title_of
from pitfall.memory.lessons.save import Saved
from pitfall.memory.root_causes import root_causes
from pitfall.records.errors import Stale
from pitfall.records.lesson import GLOBAL, Kind, Lesson
from pitfall.records.phrases import Phrase
from pitfall.ui import differences, labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog, confirm
from pitfall.ui.dialogs.file_edits import offer_to_update
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import Choice, Number, button, field, text_area
from pitfall.ui.widgets.layout import STRETCH, column, panel, row
from pitfall.ui.widgets.panes import Sheet, code
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.text import caption

_FIELDS = {
    "pitfall": ("title", "symptom", "content", "root_cause", "severity", "category", "tags"),
    "fact": ("topic", "content", "category", "tags"),
    "note": ("title", "content", "context", "importance", "category", "tags"),
}
_NAMES = {
    "project": Phrase("Project"), "title": Phrase("Title"), "topic": Phrase("Topic"),
    "symptom": Phrase("Symptom"), "content": Phrase("Text"), "context": Phrase("Context"),
    "root_cause": Phrase("Root cause"), "severity": Phrase("Severity"),
    "importance": Phrase("Importance"), "category": Phrase("Category"), "tags": Phrase("Tags"),
}  # fmt: skip
_PURPOSES = {
    "pitfall": Phrase("A trap, and what to do instead."),
    "fact": Phrase("A decision or convention, under a topic."),
    "note": Phrase("Anything else worth knowing."),
}
_SEVERITIES = {"1": Phrase("Low"), "2": Phrase("Medium"), "3": Phrase("High")}
_OUTCOMES = {
    "created": Phrase("Lesson added"),
    "updated": Phrase("The lesson with that title was updated"),
    "deduped": Phrase("That is remembered already"),
    "conflicted": Phrase("That topic has another conclusion, so it waits in Conflicts"),
}


class Editor(Dialog):
    """`lesson` has no id when it is new. The fields of a learned one start from what is `told`."""

    def __init__(
        self, parent: QWidget, context: Context, lesson: Lesson, told: Told | None = None
    ) -> None:
        super().__init__(parent, tr("Edit lesson") if lesson.id else tr("Add lesson"))
        self._context, self._lesson, self._as_told = context, lesson, lesson
        if told and told.author == "hook":
            title = title_of(lesson, told) if lesson.kind == "pitfall" else lesson.title
            self._as_told = lesson._replace(title=title, content=told.advice or lesson.content)
        self._inputs: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        self._kind = Segments(tr("Kind"), {kind: labels.kind(kind) for kind in _FIELDS})
        self._kind.choose(lesson.kind)
        self._purpose = caption()
        self._form = QFormLayout(horizontalSpacing=14, verticalSpacing=9)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in _NAMES:
            self._inputs[name], self._readers[name] = self._input(name)
            self._form.addRow(tr(_NAMES[name]), self._inputs[name])
        self._opened_with = {name: read() for name, read in self._readers.items()}
        self._save = button(tr("Save"), self._submit, look="primary", keys="Ctrl+Return")
        kinds = panel("", row(self._kind, 4, self._purpose, STRETCH))
        buttons = [self.closer(tr("Cancel")), self._save]
        sheet = Sheet(tr("The fields"))  # it scrolls on a low screen
        sheet.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        sheet.present("", None, lambda: column(self._form))
        self.arrange(kinds, (sheet, 1), buttons=buttons, size=(640, 540))
        kinds.setVisible(not lesson.id)
        self._kind.chosen.connect(self._show_fields)
        self._show_fields(lesson.kind)
        self._inputs["content" if lesson.id else _FIELDS[lesson.kind][0]].setFocus()

    def has_unsaved_text(self) -> bool:
        return bool(self._changes().keys() - {"project"})

    def _input(self, name: str) -> tuple[QWidget, Callable[[], Any]]:
        title, value = tr(_NAMES[name]), getattr(self._as_told, name)
        if name == "content":
            area = text_area(title, value)
            area.setPlaceholderText(tr("What the model should be told"))
            return area, area.toPlainText
        if name == "importance":
            number = Number(title, value, 0, 1)
            return number, number.value
        if name in ("project", "root_cause", "severity"):
            choice = Choice(title, self._options(name))
            choice.choose(str(value or "unknown"))
            return choice, lambda: type(value)(choice.value)
        if name == "tags":
            tags = field(title, ", ".join(value), tr("Separated by commas"))
            return tags, lambda: _tags(tags.text())
        line = field(title, value)
        return line, lambda: line.text().strip()

    def _options(self, name: str) -> list[tuple[str, str]]:
        if name == "project":
            return [(GLOBAL, tr("Global")), *self._context.overview.project_choices()]
        if name == "severity":
            return [(key, tr(text)) for key, text in _SEVERITIES.items()]
        causes = dict.fromkeys([*root_causes(), self._lesson.root_cause or "unknown"])
        return [(key, labels.root_cause(key)) for key in causes]

    def _shown(self) -> list[str]:
        if not self._lesson.id:
            return ["project", *_FIELDS[self._kind.value]]
        filled = (name for name in ("title", "topic", "context") if getattr(self._lesson, name))
        return [*_FIELDS[self._kind.value], *filled]

    def _show_fields(self, kind: str) -> None:
        self._purpose.setText(tr(_PURPOSES[kind]))
        for name, widget in self._inputs.items():
            self._form.setRowVisible(widget, name in self._shown())

    def _changes(self) -> dict[str, Any]:
        values = {name: self._readers[name]() for name in self._shown()}
        return {name: value for name, value in values.items() if value != self._opened_with[name]}

    def _submit(self) -> None:
        if not self._lesson.id:
            self._add()
        elif self._changes():
            self._write_over(self._lesson)
        else:
            self.accept()

    def _add(self) -> None:
        values = {name: self._readers[name]() for name in self._shown()}
        lesson = Lesson(kind=cast(Kind, self._kind.value), source="save", **values)
        self._save.setEnabled(False)
        self._context.write(lambda memory: memory.save(lesson), "", self._added, self.fail, self)

    def _added(self, saved: Saved) -> None:
        self._context.announce_final(tr(_OUTCOMES[saved.action]))
        if saved.conflict:
            self._context.conflict_wanted.emit(saved.conflict.id)
        else:
            self._context.lesson_wanted.emit(saved.lesson.id)
        self.accept()

    def _write_over(self, lesson: Lesson) -> None:
        changes = self._changes()
        # Any edit makes it the person's, and a person's lesson is told as it is stored.
        for name in ("title", "content")[: 1 + (lesson.kind != "pitfall")]:
            if getattr(self._as_told, name) != getattr(self._lesson, name) == getattr(lesson, name):
                changes.setdefault(name, getattr(self._as_told, name))
        self._save.setEnabled(False)
        self._context.write(
            lambda memory: memory.edit(lesson, **changes),
            tr("Lesson saved"),
            self._saved,
            self.fail,
            self,
        )

    def _saved(self, _: object) -> None:
        offer_to_update(self.parentWidget() or self, self._context, [self._lesson.id])
        self.accept()

    def fail(self, error: Exception) -> None:
        self._save.setEnabled(True)
        if not (isinstance(error, Stale) and self._lesson.id):
            return super().fail(error)
        lesson_id = self._lesson.id

        def current(memory: Memory) -> Lesson:
            memory.refresh()
            return memory.lesson(lesson_id)

        return self._context.read(self, "current", current, self._ask, failed=super().fail)

    def _ask(self, current: Lesson) -> None:
        text = tr(
            "It was changed elsewhere while you were editing, as shown below. Saving writes the"
            " fields that you changed over it, and keeps the others."
        )
        changes = differences.by_line(_described(self._lesson), _described(current))
        sheet = Sheet(tr("What changed"))
        sheet.setFixedHeight(180)
        shown = changes or tr("None of the fields that you can edit.")
        sheet.present("", None, lambda: column(code(shown), STRETCH))
        title, verb = tr("This lesson changed meanwhile"), tr("Save mine")
        confirm(self, title, text, verb, lambda: self._write_over(current), sheet, look="danger")


def _tags(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace("，", ",").split(","))))


def _described(lesson: Lesson) -> str:
    said = [(tr(title), getattr(lesson, name)) for name, title in _NAMES.items()]
    said += [(tr("Status"), lesson.status), *((tr("Fix"), fix.text) for fix in lesson.fixes)]
    return "\n".join(f"{title}: {value}" for title, value in said if value)
