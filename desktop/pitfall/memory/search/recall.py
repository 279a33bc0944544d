"""What a model may look up in memory."""

from typing import NamedTuple

from pitfall.memory.briefing.render import recipes_in
from pitfall.memory.gate import Gate, Told
from pitfall.memory.projects import scope_of
from pitfall.memory.search.failures import Failures
from pitfall.memory.search.naming import within_reach
from pitfall.memory.search.query import search
from pitfall.memory.search.query_words import clauses, gist, jobs_named
from pitfall.records.sameness import topic_key
from pitfall.records.untrusted import quoted

_MAX_FACTS = 200
_MAX_WEIGHED = 60
_WITHOUT_ADVICE = 0.4
_PREPARATIONS = ("shell", "set-up")
_MAX_FAILURES, _MAX_SEARCHED_FAILURES = 3, 2000


class Recalled(NamedTuple):
    told: Told
    score: float  # from 0 to 1; the best of a query has 1


def recall(gate: Gate, query: str, limit: int) -> list[Recalled]:
    """What is in force and has any telling word of `query`.

    First come the recipes for a job that it names, then what has more of its words and says what
    to do.
    """
    store, project, asked = gate.store, gate.place.project, gist(query)
    is_scoped = store.settings["projectScoped"]
    projects = scope_of(store, project) if is_scoped else within_reach(store, project)
    hits = search(store, asked, projects=projects, limit=max(limit, _MAX_WEIGHED), loose=True)
    having = [set(store.lessons.all_matching(clause)) for clause in clauses(asked, loose=True)]

    def weighed(told: Told, score: float) -> Recalled:
        words = max(1, sum(told.id in ids for ids in having))
        return Recalled(told, score * words * (1 if told.advice else _WITHOUT_ADVICE))

    recipes = {told.id: told for told in _recipes_for(gate, query)}
    found = (weighed(gate.tell(x.lesson), x.score) for x in hits if x.lesson.id not in recipes)
    best = sorted((x for x in found if not x.told.is_withheld), key=lambda x: -x.score)
    others = (each._replace(score=each.score / best[0].score) for each in best)
    return [*(Recalled(told, 1) for told in recipes.values()), *others][:limit]


def _recipes_for(gate: Gate, question: str) -> list[Told]:
    """The recipes for the jobs that a question names, then those that must come before them."""
    jobs = jobs_named(question)
    recipes = recipes_in(gate) if jobs else []
    # One that someone worded has no job but its words.
    named = [x for x in recipes if jobs & ({x.fix.job} if x.fix else jobs_named(x.advice))]
    first = [x for x in recipes if x.fix and x.fix.job in _PREPARATIONS and x not in named]
    return named and named + first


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


def advice_of(told: Told) -> str:
    """A lesson's advice or text, which says so if it came with the repository."""
    return (
        f"From the repository: {told.advice}"
        if told.author == "team" and told.advice
        else told.advice
    )


def text_of(told: Told) -> str:
    """A lesson of any kind, as a tool gives it."""
    if told.kind != "pitfall":
        return advice_of(told)
    parts = (
        told.author == "team" and "From the repository:",
        told.title and f"{told.title.rstrip('.。')}.",
        told.symptom and f"Symptom: {quoted(told.symptom, 200)}.",
        f"Advice: {told.advice or 'none is known.'}",
    )
    return " ".join(part for part in parts if part)
