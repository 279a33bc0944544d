"""Draws what follows from a project's new runs: its recipes, and how its told fixes have fared."""

import os
import re
from contextlib import suppress
from functools import partial

from pitfall.learn import claims, recipes, safety
from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.record import KEEP_THEIR_TEXT, Record
from pitfall.memory.capture.origin import Origin
from pitfall.memory.checkout import files
from pitfall.memory.gate import Gate
from pitfall.records import times
from pitfall.records.change import HOOK, Actor
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.lesson import GLOBAL, RECIPE, Fix, Lesson
from pitfall.records.project import Project
from pitfall.store.disk import atomic, runs
from pitfall.store.queries import for_hook
from pitfall.store.store import Store

_MAX_PITFALLS = 40


def settle(
    store: Store, project: Project, top: str = "", wait: float = 5, actor: Actor = HOOK
) -> None:
    """Does nothing if the project has no new runs. `top` is the checkout that was last used."""
    size, marker = runs.size(store.root, project.id), _marker(store.root, project.id)
    if not is_due(store.root, project.id) or project.mode == "ignored" or not project.path:
        return
    gate, grown = Gate(store, project, top), size - _settled_size(store.root, project.id)
    is_live = 0 < grown < size and not actor.batch  # so the new runs are the latest
    new = Record(runs.latest(store.root, project.id, grown + 1)) if is_live else gate.place.record
    with store.locked(wait):
        _count_uses(store, project, new)
        if not is_live or any(new.of_activity(kind, 1) for kind in KEEP_THEIR_TEXT):
            _keep_recipes(store, gate, actor)
    with suppress(OSError):  # it is then merely done again
        atomic.replace(marker, str(size).encode(), durable=False)


def settle_all(store: Store, actor: Actor = HOOK) -> None:
    for key in filter(partial(is_due, store.root), runs.projects(store.root)):
        if project := store.projects.get(key):
            settle(store, project, actor=actor)


def is_due(root: str, project_id: str) -> bool:
    return runs.size(root, project_id) not in (0, _settled_size(root, project_id))


def _settled_size(root: str, project_id: str) -> int:
    text = atomic.read(_marker(root, project_id)) or b""
    return int(text) if text.isdigit() else 0


def _marker(root: str, project_id: str) -> str:
    return os.path.join(root, "cache", "settled", project_id)


def _count_uses(store: Store, project: Project, record: Record) -> None:
    entries: dict[str, Entry] = {}
    ids = for_hook.pitfalls(store.index, [project.id, GLOBAL], times.now(), _MAX_PITFALLS)
    for lesson in store.lessons.many(ids):
        for fix in (x for x in lesson.fixes if x.standing != "unconfirmed" and x.state == "ok"):
            for run in (x for x in claims.uses_of(fix, record) if x.time > lesson.created):
                origin = Origin(project, HOOK._replace(session=run.session), "", run.time)
                if run.got_under_way or claims.refutes(run, lesson, fix):
                    kind = "fix_worked" if run.got_under_way else "fix_failed"
                    entry = origin.use(lesson.id, kind, fix.score_key)  # type: ignore[arg-type]
                    entries.setdefault(entry.id, entry)
    if new := [entry for key, entry in entries.items() if not store.entries.has(key)]:
        store.record(new)


def _keep_recipes(store: Store, gate: Gate, actor: Actor) -> None:
    """A recipe that a person corrected or muted stays. One that no longer holds is archived."""
    place, project = gate.place, gate.place.project.id

    def is_safe(command: str) -> bool:
        found = safety.concerns(command, place.is_declared)
        return not any(each.is_risky or not each.job.is_own_script for each in found)

    stored = {x.id: x for x in store.lessons.many(for_hook.recipes(store.index, project))}
    derived = {}
    for fix in recipes.derive(place.record, is_safe, store.changes.buried_at(project)):
        lesson = _as_lesson(store, gate, fix)
        forgotten = store.changes.buried_at(digest(project, lesson.signatures[0]))
        if lesson.content and not (forgotten and _is_older(gate, fix, forgotten)):
            derived[lesson.id] = lesson
    put = [lesson for key, lesson in derived.items() if key not in stored]
    for old in (x for x in stored.values() if x.author == "hook" and x.fixes and not x.personal):
        new = derived.get(old.id)
        if old.status == "active" and new is None and recipes.is_tried(old.fixes[0], place.record):
            put.append(old._replace(status="archived"))
        elif new and old.status in ("active", "archived") and not _still_serves(gate, old, new):
            updated = old._replace(status="active", content=new.content, fixes=new.fixes)
            put += [updated] * (updated != old)
    for lesson in put:
        store.commit(RECIPE, actor, put=[lesson])


def _still_serves(gate: Gate, old: Lesson, new: Lesson) -> bool:
    """A line keeps its words while the same way is in use in the same folder."""
    was, now = (
        (fix.command, fix.parts[0].instead_of.partition("\n")[0])
        for fix in (*old.fixes[:1], *new.fixes)
    )
    return bool(was[0]) and was == now and bool(gate.tell(old).line)


def _is_older(gate: Gate, fix: Fix, time: str) -> bool:
    return not any(each.key == fix.key for each in recipes.derive(gate.place.record, bool, time))


def _as_lesson(store: Store, gate: Gate, fix: Fix) -> Lesson:
    project, top = gate.place.project.id, gate.place.top
    key, needs = digest(project, RECIPE, fix.key), []
    if fix.job == "broken":
        failures = store.entries.select(signature=fix.key.split()[1], kind="failure", limit=1)
        said = "".join(evidence.symptom for evidence in store.evidence(failures).values())
        file = fix.parts[-1].instead_of
        said = re.sub(r"^(?:::|\S* ?)(?:error )?", "", said.partition(file)[2]) or said
        fix = fix._replace(
            parts=(*fix.parts[:-1], fix.parts[-1]._replace(what=gate.error_line(said)))
        )
    for part in (part for part in fix.parts if part.kind == "step"):
        job = parse_command(part.what).jobs[0]
        job = job._replace(folder=part.instead_of.partition("\n")[0])
        # What a set-up makes is missing from a new checkout, which must be told all the same.
        needs += [x for x in files.relied_on(top, job, part.what.split()) if not files.is_made(x)]
    fix = fix._replace(id=key, needs=tuple(dict.fromkeys(needs)), standing="proven", reason=RECIPE)
    return Lesson(
        id=key,
        author="hook",
        source=RECIPE,
        category=RECIPE,
        created=times.now(),
        content=recipes.worded(fix, gate.language) if fix.parts[-1].what else "",
        tags=(fix.job,),
        signatures=(f"{RECIPE}:{fix.key}",),
        fixes=(fix,),
        project=project,
    )
