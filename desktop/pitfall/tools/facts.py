"""memory_save and memory_read: facts by topic, for the project or for the user."""

from pitfall.memory.lessons.conflicts import waiting_topics
from pitfall.memory.lessons.limits import reject, room
from pitfall.memory.lessons.save import Mode, Saved
from pitfall.memory.search import recall
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.text import one_line
from pitfall.tools.caller import Caller
from pitfall.tools.declaration import Json

_MAX_TOPICS = 5
_MAX_SUGGESTED = 30


def memory_save(
    caller: Caller,
    topic: str,
    content: str,
    scope: str,
    mode: Mode = "new",
    section: str = "",
    reason: str = "",
) -> Json:
    project_id = _project_id(caller, scope)
    fact = Lesson(
        kind="fact",
        source="save",
        topic=one_line(topic),
        content=content,
        category=one_line(section),
        project=project_id,
    )
    try:
        if not topic.strip():
            reject(caller.store, caller.actor, "The topic is blank. Name one, like indent-style.")
        saved = caller.save(fact, mode, reason)
        told, obstacle, is_held = caller.outcome(saved.lesson.id)
        outcome = {"ok": True, "action": "conflicted" if is_held else saved.action, "id": told.id}
        message = obstacle or _message(saved, one_line(topic))
    except Refused as refusal:
        outcome, message = {"ok": False, "action": "rejected", "id": ""}, str(refusal)
    return outcome | {"message": message, "usage": str(room(caller.store, project_id))}


def memory_read(caller: Caller, scope: str, topic: str = "", keywords: str = "") -> Json:
    scopes = ("project", "user") if scope == "both" else (scope,)
    usage = {name: str(room(caller.store, _project_id(caller, name))) for name in scopes}
    blocks = [
        "\n".join(
            [
                f'<{name}_memory usage="{usage[name]}">',
                *_facts(caller, _project_id(caller, name), topic, keywords),
                *([] if topic or keywords else _notices(caller, _project_id(caller, name))),
                f"</{name}_memory>",
            ]
        )
        for name in scopes
    ]
    return {
        "ok": True,
        "scope": scope,
        "text": "\n".join(blocks),
        "usage": usage.get(scope) or "; ".join(f"{name} {text}" for name, text in usage.items()),
    }


def _project_id(caller: Caller, scope: str) -> str:
    return GLOBAL if scope == "user" else caller.project.id


def _message(saved: Saved, topic: str) -> str:
    status = saved.lesson.status
    if saved.action == "conflicted":
        return (
            f"{topic} already says something else, and that stays in force. Yours is held until"
            " the user rules (`pitfall conflicts`, or the app). Tell the user."
        )
    if saved.action == "deduped":
        return {
            "active": "Already saved; nothing changed.",
            "pending": "Already saved, and still held until the user rules.",
            "superseded": "The user has already ruled against this; nothing changed.",
        }.get(status, f"Already saved, but {status}; nothing changed.")
    return f"{'Saved' if saved.action == 'created' else 'Updated'} {topic}."


def _facts(caller: Caller, project_id: str, topic: str, keywords: str) -> list[str]:
    sections: dict[str, list[str]] = {}
    for fact in recall.facts(caller.gate, project_id, topic, keywords):
        text = recall.text_of(fact).replace("\n", "\n  ")
        label = fact.topic and f"{fact.topic}: "
        sections.setdefault(fact.category, []).append(f"- {label}{text} [{fact.id}]")
    if not sections:
        topics = list(dict.fromkeys(x.topic for x in recall.facts(caller.gate, project_id)))
        listed = ", ".join(filter(None, topics[:_MAX_SUGGESTED]))
        return [f"Nothing matches. Topics: {listed}." if listed else "Nothing is saved."]
    unfiled = sections.pop("", [])
    return unfiled + [line for name, lines in sections.items() for line in (f"## {name}", *lines)]


def _notices(caller: Caller, project_id: str) -> list[str]:
    topics = waiting_topics(caller.gate, project_id)
    named = ", ".join(list(dict.fromkeys(topics))[:_MAX_TOPICS])
    folder = f"lessons/{project_id}/"
    skipped = sum(problem.path.startswith(folder) for problem in caller.store.problems())
    notices = {
        f"Conflicts awaiting the user's ruling: {len(topics)} ({named}).": topics,
        f"Files that could not be read: {skipped}. `pitfall doctor` names them.": skipped,
    }
    return [text for text, applies in notices.items() if applies]
