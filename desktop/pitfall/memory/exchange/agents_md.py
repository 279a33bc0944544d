"""Rules in a marked block of AGENTS.md, CLAUDE.md or GEMINI.md. Nothing else there is touched."""

import os
from collections.abc import Mapping, Sequence

from pitfall.memory.briefing.promoted import END, FILES, MAX_BYTES, START, promoted_ids
from pitfall.memory.exchange.repository import WAITING, FileEdit, require_person, top_for, write
from pitfall.memory.gate import Gate, Told
from pitfall.memory.projects import project_at
from pitfall.records.change import Actor
from pitfall.records.errors import NotFound, Refused, Stale, Unreadable, Unusable, line_of
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import Phrase, translate
from pitfall.records.secrets import masked
from pitfall.records.text import one_line
from pitfall.records.untrusted import without_markup
from pitfall.store.disk import atomic
from pitfall.store.store import Store

_HEADING = Phrase("## Known pitfalls")


def promote(
    store: Store,
    lessons: Sequence[Lesson],
    actor: Actor,
    place: str | None = None,
    name: str = FILES[0],
    wording: Mapping[str, str] | None = None,
    dry_run: bool = False,
) -> FileEdit:
    """Writes each lesson's line, or its `wording` by id, into the instruction file `name`.

    `place` chooses among a project's checkouts; global lessons need it.
    """
    require_person(actor)
    top = top_for(store, lessons, place)
    path, gate = os.path.join(top, name), Gate(store, project_at(store, top), top)
    text = before = _read(top, name)
    of_the_team = translate("From the repository: {line}", gate.language, line="")
    for told in gate.tell_all(lessons):
        _require_a_rule(told)
        line = told.line.removeprefix(of_the_team)  # which this file is too
        rule = one_line(masked((wording or {}).get(told.id, line)))
        if not rule:
            raise Refused("The text is blank. Say what should be remembered.")
        rule = without_markup(rule).replace("<!--", "<! --")
        text = _with_rule(path, text, rule, told.public_id, translate(_HEADING, gate.language))
    edit = FileEdit(path, before, text)
    if edit.is_change and not dry_run:
        with store.locked():
            for lesson in lessons:
                if store.lessons.get(lesson.id).version != lesson.version:
                    raise Stale("{id} changed since it was shown. Look at it again.", id=lesson.id)
            _write(store, "promote", actor, [edit], lessons)
    return edit


def demote(
    store: Store,
    lessons: Sequence[Lesson],
    actor: Actor,
    place: str | None = None,
    dry_run: bool = False,
) -> list[FileEdit]:
    """Takes their lines out of every file that has them, and a block that is then empty."""
    require_person(actor)
    top, ids = top_for(store, lessons, place), {lesson.public_id for lesson in lessons}
    edits: dict[str, FileEdit] = {}
    for name in (name for name in FILES if ids & promoted_ids(top, [name])):
        path, text = os.path.join(top, name), _read(top, name)
        edits.setdefault(os.path.realpath(path), FileEdit(path, text, _without(path, text, ids)))
    if not edits:
        raise NotFound("{id} is not promoted in {top}.", id=lessons[0].id, top=top)
    # A file that is linked to stays, or the link would dangle.
    is_linked = any(os.path.islink(os.path.join(top, name)) for name in FILES)
    made = [edit._replace(after=edit.after or "\n" * is_linked) for edit in edits.values()]
    if not dry_run:
        with store.locked():
            _write(store, "demote", actor, made, lessons)
    return made


def _require_a_rule(lesson: Told) -> None:
    if lesson.status != "active":
        raise Refused(
            "{id} is {status}. Only an active lesson can be promoted.",
            id=lesson.id,
            status=lesson.status,
        )
    if not (lesson.advice and lesson.line):
        if any(hold.is_due for hold in lesson.holds):
            raise Refused(WAITING, id=lesson.id)
        raise Refused(
            "No fix is known for {id}. Edit it to say what to do, then promote.", id=lesson.id
        )


def _write(
    store: Store, op: str, actor: Actor, edits: list[FileEdit], lessons: Sequence[Lesson]
) -> None:
    write(edits)
    for lesson in lessons:
        store.commit(op, actor, about=lesson.id)


def _read(top: str, name: str) -> str:
    if name not in FILES:
        raise Refused("Rules go into one of {names}.", names=", ".join(FILES))
    path, inside = os.path.join(top, name), os.path.join(os.path.realpath(top), "")
    target = os.path.realpath(path)
    is_ours = target.startswith(inside) and target.lower().endswith(".md")
    if not is_ours or (os.path.exists(target) and not os.path.isfile(target)):
        raise Refused(
            "{path} leads to {target}, which is not a Markdown file of the project.",
            path=path,
            target=target,
        )
    try:
        data = atomic.read(path, MAX_BYTES + 1) or b""
    except OSError as error:
        raise Unusable(
            "Cannot read {path}: {reason}. Check its permissions.", path=path, reason=error.strerror
        ) from error
    if len(data) > MAX_BYTES:
        raise Unreadable(path, 1, "it is larger than 1 MB")
    try:
        return data.decode()  # a byte order mark and the line ends stay in the text
    except UnicodeDecodeError as error:
        raise Unreadable(path, line_of(error), "it is not UTF-8 text; save it as UTF-8") from None


def _block(path: str, lines: list[str]) -> range | None:
    """The numbers of the lines from the block's start to its end. None if there is no block."""
    marks = [
        (n, m) for n, line in enumerate(lines) if (m := line.strip("\ufeff \t\r")) in (START, END)
    ]
    if marks and [mark for _, mark in marks] != [START, END]:
        raise Unreadable(
            path, marks[-1][0] + 1, "it needs one {start} and then one {end}", start=START, end=END
        )
    return range(marks[0][0], marks[1][0]) if marks else None


def _with_rule(path: str, text: str, rule: str, key: str, heading: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    tag, lines = f"<!-- {key} -->", text.split("\n")
    item, block = f"- {rule} {tag}", _block(path, lines)
    if block is None:
        gap = (
            newline * (2 - len(lines) + len(text.rstrip().split("\n")))
            if text.strip("\ufeff")
            else ""
        )
        return text + gap + newline.join([START, heading, "", item, END, ""])
    old = next((n for n in block if lines[n].rstrip().endswith(tag)), None)
    lines[slice(block.stop, block.stop) if old is None else slice(old, old + 1)] = [
        item + newline[:-1]
    ]
    return "\n".join(lines)


def _without(path: str, text: str, ids: set[str]) -> str:
    lines, tags = text.split("\n"), tuple(f"<!-- {key} -->" for key in ids)
    if (block := _block(path, lines)) is None:
        return text
    before, after = lines[: block.start], lines[block.stop + 1 :]
    kept = [lines[n] for n in block if not lines[n].rstrip().endswith(tags)]
    headings = [translate(_HEADING, spoken) for spoken in ("en", "zh")]
    if any(line.strip() not in ("", *headings) for line in kept[1:]):
        return "\n".join([*before, *kept, lines[block.stop], *after])
    has_gap = before and not before[-1].strip() and not "".join(after[:1]).strip()
    return "\n".join([*(before[:-1] if has_gap else before), *after])
