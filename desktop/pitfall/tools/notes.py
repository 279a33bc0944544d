"""retain, recall, reflect, memory_edit, learn and mine_sessions."""

from pitfall.harnesses.past_sessions import mine, session_hits
from pitfall.memory.lessons import edit, forget, permissions
from pitfall.memory.lessons.limits import reject
from pitfall.memory.lessons.save import as_saved
from pitfall.memory.search import recall as recalling
from pitfall.memory.search import reflect as reflecting
from pitfall.memory.search.naming import lesson_named
from pitfall.records.errors import NotFound, Refused
from pitfall.records.lesson import Lesson
from pitfall.tools.caller import DISPUTED, Caller
from pitfall.tools.declaration import Json

_LESSON_BONUS = 0.1  # what `learn` saves weighs a little more than a note
_SESSION_WEIGHT, _FAILURE_SCORE = 0.75, 0.3
_MAX_HITS = 50
_DONE = {"update": "updated", "forget": "forgotten", "invalidate": "invalidated"}
_NOTHING = "Nothing in memory matches. Try other or fewer words."


def retain(caller: Caller, items: list[dict[str, str]]) -> Json:
    notes = [_note(caller, "retain", **item) for item in items]
    for number, note in enumerate(notes, 1):
        try:
            as_saved(note, caller.actor)
        except Refused as refusal:
            reject(caller.store, caller.actor, f"Item {number}: {refusal} Nothing was saved.")
    saved = list(map(caller.save, notes))
    stored = sum(one.action == "created" for one in saved)
    known = f" Already known: {len(saved) - stored}." if stored < len(saved) else ""
    holds = enumerate((caller.outcome(one.lesson.id).obstacle for one in saved), 1)
    held = "".join(f" Item {number}: {sentence}" for number, sentence in holds if sentence)
    return {
        "stored": stored,
        "message": f"Stored: {stored}.{known}{held}",
        "ids": [one.lesson.id for one in saved],
    }


def learn(caller: Caller, memory: str, context: str = "") -> Json:
    action, lesson, _ = caller.save(_note(caller, "learn", memory, context))
    is_new = action == "created"
    message = caller.outcome(lesson.id).obstacle or (
        "Learned." if is_new else "Already known; nothing changed."
    )
    return {"stored": int(is_new), "message": message, "id": lesson.id}


def recall(caller: Caller, query: str, limit: int = 0) -> Json:
    limit = limit or caller.store.settings["searchLimit"]
    items = list(map(_item, recalling.recall(caller.gate, _asked(query), limit)))
    items += [
        {"kind": "failure", "content": text, "timestamp": time, "score": _FAILURE_SCORE}
        | {"source": "journal", "readonly": True}
        for text, time in recalling.failures(caller.gate, query)
    ]
    items = sorted(items, key=lambda item: -item["score"])[:limit]
    items += _said_before(caller, query, limit - len(items))
    message = f"Found: {len(items)}. Past observations; check them against the repository."
    return {
        "query": query,
        "count": len(items),
        "message": message if items else _NOTHING,
        "items": items,
    }


def reflect(caller: Caller, query: str, context: str = "") -> Json:
    themes = reflecting.reflect(caller.gate, _asked(query), context)
    said = [f"- {x['content']} [session {x['sessionId']}]" for x in _said_before(caller, query)]
    parts = [
        reflecting.worded(themes),
        "\n".join(["## Said in past sessions", *said]) if said else "",
    ]
    return {
        "query": query,
        "count": sum(len(theme.points) for theme in themes) + len(said),
        "message": "\n\n".join(filter(None, parts)) or _NOTHING,
    }


def memory_edit(
    caller: Caller,
    op: str,
    id: str,
    content: str | None = None,
    importance: float | None = None,
    replacement_id: str = "",
) -> Json:
    store, actor = caller.store, caller.actor
    if op == "update" and content is None and importance is None:
        raise Refused("An update needs `content` or `importance`.")
    try:
        lesson = lesson_named(store, caller.project, id)
        replacement = None
        if op == "invalidate" and replacement_id:
            replacement = lesson_named(store, caller.project, replacement_id)
    except NotFound as error:
        return {"status": "not_found", "message": str(error)}
    try:
        if op == "update":
            caller.require_right_to_write(lesson)
        check = (
            permissions.require_right_to_forget
            if op == "forget"
            else permissions.require_right_to_change
        )
        check(store, lesson, actor)
    except Refused as error:
        return {"status": "not_editable", "message": str(error)}
    if op == "update":
        if obstacle := _update(caller, lesson, content and content.strip(), importance):
            return {"status": _DONE[op], "message": obstacle}
    elif op == "forget":
        forget.forget(store, [lesson], actor)
    else:
        edit.invalidate(store, lesson, actor, replacement)
    return {"status": _DONE[op], "message": f"{lesson.id} was {_DONE[op]}."}


def _update(caller: Caller, lesson: Lesson, content: str | None, importance: float | None) -> str:
    """Returns a sentence if the new words are not told."""
    is_advice = bool(content and lesson.example)  # which must meet the pitfall's proven fix
    given = {"importance": importance, "content": None if is_advice else content}
    if fields := {name: value for name, value in given.items() if value is not None}:
        edit.edit(caller.store, lesson, caller.actor, "", **fields)
    if not (content and is_advice):
        return caller.outcome(lesson.id).obstacle
    action, outcome = caller.advise(caller.store.lessons.get(lesson.id), content)
    return DISPUTED if action == "conflicted" else outcome.obstacle


def mine_sessions(caller: Caller, session_id: str = "") -> Json:
    store, project = caller.store, caller.project
    if project.mode == "ignored":
        raise Refused("The user set this project to be ignored, so its sessions are not read.")
    report = mine(
        store,
        project=project,
        session=session_id.strip(),
        most_sessions=store.settings["mineSessionLimit"],
        most_notes=store.settings["mineLessonLimit"],
        actor=caller.actor,
    )
    found = (
        f"Sessions read: {report.sessions}. Pitfalls: {report.pitfalls}, of which with a fix:"
        f" {report.fixes}. Notes: {report.notes}. `recall` finds them."
    )
    return {
        "available": True,
        "mined": report.pitfalls + report.notes,
        "sessions": report.sessions,
        "message": found if report.sessions else "This project has no session left to read.",
    }


def _said_before(caller: Caller, query: str, room: int = _MAX_HITS) -> list[Json]:
    """Messages of past sessions, straight from the harnesses' logs."""
    store, project, session, _ = caller
    limit = min(room, store.settings["sessionRecallLimit"])
    if not limit or not store.settings["sessionRecall"] or project.mode == "ignored":
        return []

    gate = caller.gate
    return [
        {
            "content": said,
            "source": "session",
            "timestamp": hit.time,
            "score": round(hit.score * _SESSION_WEIGHT, 2),
            "readonly": True,
            "sessionId": hit.session,
            "seq": hit.seq,
        }
        for hit in session_hits(store, query, project, limit, but_not=session)
        if (said := gate.remark(hit.text))
    ]


def _asked(query: str) -> str:
    if not query.strip():
        raise Refused("`query` is blank. Give a few words to look for.")
    return query


def _note(caller: Caller, source: str, content: str, context: str = "") -> Lesson:
    importance = caller.store.settings["defaultImportance"] + _LESSON_BONUS * (source == "learn")
    return Lesson(
        kind="note",
        source=source,
        content=content,
        context=context.strip(),
        importance=min(1.0, round(importance, 3)),
        project=caller.project.id,
    )


def _item(hit: recalling.Recalled) -> Json:
    lesson = hit.told
    optional = {"topic": lesson.topic, "context": lesson.context, "sessionId": lesson.session}
    return {
        "id": lesson.id,
        "kind": lesson.kind,
        "content": recalling.text_of(lesson),
        "source": lesson.source or lesson.author,
        "timestamp": lesson.tally.last_seen or lesson.updated or lesson.created,
        "score": round(hit.score, 2),
        "readonly": lesson.author in ("person", "team"),
        "importance": lesson.importance,
    } | {name: text for name, text in optional.items() if text}
