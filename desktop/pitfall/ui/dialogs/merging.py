"""Making one lesson of several, after a look at them."""

from PySide6.QtWidgets import QWidget

from pitfall.memory.lessons.story import Story
from pitfall.records.lesson import Lesson
from pitfall.records.text import clip
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import confirm
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import Choice
from pitfall.ui.widgets.layout import column
from pitfall.ui.widgets.text import Line

_MAX_NAMED = 12


def offer_merge(parent: QWidget, context: Context, ids: list[str]) -> None:
    """Lessons that cannot be merged are refused at once, with the reason."""

    def ask(keepable: list[Lesson]) -> None:
        keep = Choice(tr("The lesson to keep"), [(x.id, _name(context, x)) for x in keepable])
        title = tr("Merge {n} lessons", n=len(ids))
        text = tr("Choose the one to keep. It takes over the others' counts and fixes.")
        confirm(
            parent, title, text, tr("Merge"), lambda: merge(keep), keep, look="primary", width=720
        )

    def merge(keep: Choice) -> None:
        kept = keep.value

        context.write(
            lambda m: m.merge(m.lesson(kept), m.lessons(ids)), tr("Merged {n} lessons", n=len(ids))
        )

    context.read(parent, "merge", lambda memory: memory.keepable(ids), ask)


def offer_join(parent: QWidget, context: Context, story: Story) -> None:
    """For the same lesson in several projects."""
    lesson, rows = story.row.lesson, [story.row, *story.twins]
    text = tr(
        "These become one global lesson, with all their counts. It is told in every project, and"
        " loses any guess that fits only one."
    )
    said = tr("Made one lesson for {n} projects", n=len(rows))
    names = [Line(f"•  {_name(context, each.lesson)}") for each in rows[:_MAX_NAMED]]
    confirm(
        parent,
        tr("Make one lesson of {n}?", n=len(rows)),
        text,
        tr("Make it one"),
        lambda: context.write(lambda memory: memory.join_projects(lesson), said),
        column(*names, Line("…") if len(rows) > _MAX_NAMED else None, gap=2),
        look="primary",
        width=720,
    )


def _name(context: Context, lesson: Lesson) -> str:
    """Duplicates often have one title, so this also says what tells them apart."""
    hits = lesson.tally.occurrences
    return labels.joined(
        clip(lesson.headline, 44),
        clip(context.overview.project_name(lesson.project), 16),
        counted(hits, "{n} hit", "{n} hits") if hits else "",
        lesson.id[:8],
    )
