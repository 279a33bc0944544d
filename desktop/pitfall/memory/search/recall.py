"""What a model may look up in memory."""

from typing import NamedTuple

from pitfall.memory.gate import Gate, Told
from pitfall.memory.projects import scope_of
from pitfall.memory.search.failures import Failures
from pitfall.memory.search.query import search
from pitfall.memory.search.query_words import clauses, gist
from pitfall.records.errors import NotFound
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import topic_key
from pitfall.records.untrusted import quoted
from pitfall.store.store import Store

_MAX_FACTS = 200
_MAX_WEIGHED = 60
_WITHOUT_ADVICE, _A_RECIPE = 0.4, 2
_MAX_FAILURES, _MAX_SEARCHED_FAILURES = 3, 2000


class Recalled(NamedTuple):
    told: Told
    score: float  # from 0 to 1; the best of a query has 1


def within_reach(store: Store, project: Project) -> list[str]:
    """This project, the user scope, and the projects that lend to others."""
    lending = (other.id for other in store.projects.all() if other.mode == "normal")
    return list(dict.fromkeys([project.id, GLOBAL, *lending]))


def lesson_named(store: Store, project: Project, key: str) -> Lesson:
    """By signature, id or id prefix. For a merged lesson, its survivor."""
    signed = store.lessons.by_signature(key.strip(), [project.id, GLOBAL])
    lesson = signed[0] if signed else store.lessons.survivor(store.lessons.get(key))
    if lesson.project not in within_reach(store, project):
        raise NotFound("{id} belongs to a project that the user keeps apart.", id=lesson.id)
    return lesson


def recall(gate: Gate, query: str, limit: int) -> list[Recalled]:
    """What is in force and has any telling word of `query`.

    First come those that have more of the words, and that say what to do.
    """
    store, project, asked = gate.store, gate.place.project, gist(query)
    is_scoped = store.settings["projectScoped"]
    projects = scope_of(store, project) if is_scoped else within_reach(store, project)
    hits = search(store, asked, projects=projects, limit=max(limit, _MAX_WEIGHED), loose=True)
    having = [set(store.lessons.all_matching(clause)) for clause in clauses(asked, loose=True)]

    def weighed(told: Told, score: float) -> Recalled:
        words = max(1, sum(told.id in ids for ids in having))
        worth = _A_RECIPE if told.category == "recipe" else 1 if told.advice else _WITHOUT_ADVICE
        return Recalled(told, score * words * worth)

    found = (weighed(gate.tell(hit.lesson), hit.score) for hit in hits)
    best = sorted((x for x in found if not x.told.is_withheld), key=lambda x: -x.score)[:limit]
    return [each._replace(score=each.score / best[0].score) for each in best]


def failures(gate: Gate, query: str) -> list[tuple[str, str]]:
    """The project's latest failures that are no lesson and have every telling word of `query`.

    Each is its text for a model, and when it last happened.
    """
    if gate.place.project.mode == "ignored":
        return []
    known = Failures()
    known.update(gate.store, gate.place.project.id, _MAX_SEARCHED_FAILURES)
    found = []
    for group in known.groups(gist(query), in_output=False)[:_MAX_FAILURES]:
        last, count = group[0], "once" if len(group) == 1 else f"{len(group)} times"
        call, line = gate.command(last.call), gate.error_line(last.said)
        said = f" with {quoted(line, 200)}" if line else ""
        text = f"{quoted(call, 200)} failed{said} ({count}). No fix is known."
        found += [(text, last.entry.time)] * bool(call)
    return found


def facts(gate: Gate, project_id: str, topic: str = "", keywords: str = "") -> list[Told]:
    """One scope's facts in force: the best match first, or without keywords the oldest."""
    store, wanted = gate.store, topic_key(topic)
    if keywords.strip():
        hits = search(
            store, keywords, projects=[project_id], kinds=["fact"], limit=_MAX_FACTS, loose=True
        )
        found = [hit.lesson for hit in hits]
    else:
        found = store.lessons.select([project_id], ["active"], ["fact"])
        found.sort(key=lambda fact: (fact.created, fact.id))
    return [x for x in gate.tell_all(found) if x.line and wanted in ("", topic_key(x.topic))]


def text_of(told: Told) -> str:
    """A lesson of any kind, as a tool gives it."""
    source = "From the repository: " * (told.author == "team")
    if told.kind != "pitfall":
        return source + told.advice
    symptom = told.symptom and f" Symptom: {quoted(told.symptom, 200)}."
    return f"{source}{told.title.rstrip('.。')}.{symptom} Advice: {told.advice or 'none is known.'}"
