"""Decides and words what may be told of a lesson, at the time of telling."""

from collections.abc import Iterable
from typing import NamedTuple

from pitfall.learn import claims, recipes, safety
from pitfall.memory import rulebook
from pitfall.memory.checkout import files
from pitfall.memory.gate import fixes, holds, wording
from pitfall.memory.gate.fixes import Judged
from pitfall.memory.gate.place import NOWHERE, STALE_AFTER, Place
from pitfall.memory.root_causes import root_cause_of
from pitfall.records.lesson import (
    GLOBAL,
    RECIPE,
    SHARED,
    Example,
    Fix,
    Kind,
    Lesson,
    Standing,
    Status,
    Tally,
)
from pitfall.records.phrases import translate
from pitfall.records.project import Project
from pitfall.records.secrets import mask
from pitfall.records.text import head_and_tail
from pitfall.records.untrusted import harmless, plain_name, visible
from pitfall.store.disk.settings import language as language_of
from pitfall.store.store import Store

_MAX_TITLE, _MAX_SYMPTOM, _MAX_TEXT = 240, 400, 4000
_SHORT_COMMAND, _SHORT_WORD = 120, 3


class Hold(NamedTuple):
    """Words that would be told if a person approved them."""

    fix: str  # its id; empty for the lesson's own text
    reason: str  # a clause, such as "deletes files"
    is_due: bool = True  # the learner's own wait until their pitfall has recurred


class Told(NamedTuple):
    """A lesson as a model or a repository may see it. What is withheld is empty."""

    id: str
    kind: Kind
    status: Status
    project: str
    author: str  # "person", "model", "hook" or "team"
    source: str
    session: str
    severity: int
    importance: float
    created: str
    updated: str
    tally: Tally
    standing: Standing = "unconfirmed"
    reason: str = ""  # why it has a line or none: a key of `wording.REASONS`
    category: str = ""
    topic: str = ""
    context: str = ""
    title: str = ""
    symptom: str = ""
    advice: str = ""  # what to do about a pitfall; the text of a fact or a note
    line: str = ""  # for a briefing: when it applies and what to do. It stays true as time passes
    counts: str = ""  # what may follow the line, in brackets
    fix: Fix | None = None  # the one that `advice` is
    holds: tuple[Hold, ...] = ()
    public_id: str = ""  # what the repository's files call it
    # For the guard, and for giving lessons of one rule one line.
    root_cause: str = ""
    rule: str = ""
    key: str = ""
    file_size: int = 0
    support: tuple[claims.Support, ...] = ()

    @property
    def is_withheld(self) -> bool:
        """Nothing of it may be shown, not even a title."""
        return not (self.title or self.symptom or self.advice)

    @property
    def has_remedy(self) -> bool:
        return self.standing != "unconfirmed"

    @property
    def is_an_open_question(self) -> bool:
        """It was captured, and nothing says what to do about it or waits for a person."""
        is_captured = self.kind == "pitfall" and self.author == "hook" and self.status == "active"
        return is_captured and not (
            self.has_remedy or self.advice or any(x.is_due for x in self.holds)
        )


class Gate:
    """Tells lessons in one checkout of a project. Without a project, each in its own.

    It keeps what it reads, so make a new one for each request.
    """

    def __init__(
        self, store: Store, project: Project | None = None, top: str = "", language: str = ""
    ) -> None:
        self.store, self.language = store, language or language_of(store.settings)
        self.place = Place(store, project or NOWHERE, top)
        self._places = {self.place.project.id: self.place, GLOBAL: self.place}

    def tell_all(self, lessons: Iterable[Lesson]) -> list[Told]:
        return list(map(self.tell, lessons))

    def tell(self, lesson: Lesson) -> Told:
        place = self.place_of(lesson)
        here = place.as_checked_out(lesson)
        if here is None:
            return _blank(lesson)._replace(reason="elsewhere")
        told = self._pitfall(here, place) if here.kind == "pitfall" else self._text(here, place)
        if here.status in ("pending", "superseded"):
            return _blank(here)._replace(standing=told.standing, reason="inactive")
        if here.status != "active":
            return told._replace(line="", counts="", reason="inactive", holds=())
        if here.from_team and told.line and told.author == "team":
            line = translate("From the repository: {line}", self.language, line=told.line)
            return told._replace(line=line)
        return told

    def failed_command(self, lesson: Lesson) -> str:
        """The call that a pitfall was learned from, if it may be quoted."""
        return self.command(lesson.example.command) if lesson.example else ""

    def command(self, text: str, job: str = "", instead_of: str = "") -> str:
        """A command that an agent once ran, if it may be quoted to another; else nothing.

        Of a long one, the part from its `job` on. `instead_of` is the command that it replaced.
        """
        is_declared = self.place.is_declared
        found = safety.concerns(text, is_declared)
        found += safety.concerns_of_change(instead_of, text, is_declared) if instead_of else []
        if any(each.is_risky for each in found) or self.place.forbids(text):
            return ""
        start = text.find(job) if len(text) > _SHORT_COMMAND else 0
        return harmless(mask("… " * (start > 0) + text[max(start, 0) :]), _MAX_SYMPTOM)

    def guess(self, lesson: Lesson) -> str:
        """The commands that once got past a pitfall, unproven, if nothing in them would wait."""
        fix = self._latest_guess(lesson)
        return self.command(" && ".join((*fix.steps, fix.command))) if fix and fix.command else ""

    def draft(self, lesson: Lesson) -> str:
        """That guess in words, for an agent to confirm or correct."""
        fix = self._latest_guess(lesson)
        return harmless(fix.text, _MAX_SYMPTOM) if fix and self.guess(lesson) else ""

    def _latest_guess(self, lesson: Lesson) -> Fix | None:
        guesses = (x for x in self.fixes(lesson) if x.reason in ("unexplained", "unproven"))
        return next((each.fix for each in guesses if not each.hold), None)

    def may_say(self, line: str) -> bool:
        """False if a line of our own advises a command that the person's rules forbid."""
        return not (self.place.rules and any(map(self.place.forbids, safety.commands_in(line))))

    def error_line(self, text: str, place: Place | None = None) -> str:
        """A line of output without its URLs' paths, cut before any command that would be held."""
        place = place or self.place
        if place.concerns_in(safety.without_speaker(text)):
            text = safety.before_concerns(text, place.is_declared)
        return harmless(safety.without_url_paths(text), _MAX_SYMPTOM)

    def remark(self, text: str) -> str:
        """Something that was said in a past session, if it advises nothing risky; else nothing."""
        return "" if holds.risk_in(text, self.place) else harmless(text, _MAX_SYMPTOM)

    def fixes(self, lesson: Lesson) -> list[Judged]:
        """For a person's eyes: every fix with its standing, the told one first."""
        return fixes.judged(lesson, self.place_of(lesson), self.language)

    def holds(self, lesson: Lesson) -> tuple[Hold, ...]:
        """What of it waits for a person. Quicker than `tell`."""
        is_pitfall = lesson.kind == "pitfall"
        hold = (
            holds.of_words(lesson, self.place_of(lesson))
            if is_pitfall or lesson.author != "hook"
            else ""
        )
        return _holds(lesson, hold, self.fixes(lesson) if is_pitfall else [])

    def support(self, lesson: Lesson, fix: Fix | None) -> list[claims.Support]:
        """The forms that fail with the lesson's cause, each with its runs for and against."""
        return claims.support_for(lesson, fix, self.place_of(lesson).record)

    def place_of(self, lesson: Lesson) -> Place:
        if lesson.project not in self._places:
            project = self.store.projects.get(lesson.project) or Project(id=lesson.project)
            self._places[lesson.project] = Place(self.store, project)
        return self._places[lesson.project]

    def _text(self, lesson: Lesson, place: Place) -> Told:
        """A fact, a note or a recipe."""
        told = _blank(lesson)._replace(standing="written")
        if hold := holds.of_words(lesson, place):
            # What the hook took from a log is not worth a person's time.
            is_asked = lesson.author != "hook"
            return told._replace(reason="held", holds=(Hold("", hold),) * is_asked)
        if self._is_forbidden(lesson, lesson.content, place):
            return told._replace(reason="forbidden")
        text = _as_written(lesson.content)
        text = harmless(text, _MAX_TEXT) if told.author == "hook" else text
        topic = harmless(lesson.topic, _MAX_TITLE)
        told = told._replace(
            category=harmless(lesson.category, _MAX_TITLE),
            topic=topic,
            context=harmless(lesson.context, _MAX_SYMPTOM),
            title=harmless(lesson.title, _MAX_TITLE),
            advice=text,
            line=_plain(": ".join(filter(None, (topic, text)))),
            reason="shared" if told.author == "team" else told.author,
        )
        return self._recipe(lesson, told, place) if told.author == "hook" and lesson.fixes else told

    def _recipe(self, lesson: Lesson, told: Told, place: Place) -> Told:
        fix = lesson.fixes[0]
        obstacle, counts = recipes.standing(fix, place.record, self.language)
        line = "" if obstacle else recipes.worded(fix, self.language)
        if place.top and not all(files.has(place.top, need) for need in fix.needs):
            obstacle = "gone"
        elif holds.of_advice(line, place) or any(holds.risk_in(x.what, place) for x in fix.parts):
            obstacle = "held"
        elif self._is_forbidden(lesson, line, place):
            obstacle = "forbidden"
        elif any(step.partition(" …")[0] in x for step in fix.steps for x in place.shunned):
            obstacle = "wrong"
        if obstacle:
            return told._replace(advice="", line="", standing="unconfirmed", reason=obstacle)
        return told._replace(
            advice=line, line=line, counts=counts, standing="proven", reason=RECIPE, fix=fix
        )

    def _pitfall(self, lesson: Lesson, place: Place) -> Told:
        language, hold = self.language, holds.of_words(lesson, place)
        judged = fixes.judged(lesson, place, language)
        told = _blank(lesson)._replace(holds=_holds(lesson, hold, judged))
        if hold and not lesson.example:
            return told._replace(reason="held")
        lesson = wording.by_its_rule(lesson, self.store.root, language)
        content = (
            "" if hold or self._is_forbidden(lesson, lesson.content, place) else lesson.content
        )
        best = next((each for each in judged if each.standing != "unconfirmed"), None)
        support = self.support(lesson, best and best.fix) if lesson.example else []
        is_typed = lesson.personal and not lesson.example
        symptom = _plain(lesson.symptom) if is_typed else self.error_line(lesson.symptom, place)
        title = self._title(lesson, symptom, bool(hold), support, place)
        example = lesson.example or Example()
        told = told._replace(
            title=title,
            symptom=symptom,
            category=harmless(lesson.category, _MAX_TITLE) * (not hold),
            key=self.error_line(example.key or "".join(title.split("`")[1:2]), place),
            file_size=example.size,
            support=tuple(support),
        )

        if content:  # what someone wrote outranks what was inferred
            reason = {"team": "shared", "hook": "model"}.get(told.author, told.author)
            line = wording.with_advice(title, content, language)
            told = told._replace(
                advice=_as_written(content), line=line, standing="written", reason=reason
            )
        elif best:
            worked = best.score.worked
            told = told._replace(
                advice=_as_written(best.fix.text),
                line=wording.with_fix(lesson, title, symptom, best.fix, language),
                counts=translate(" (passed {worked} times)", language, worked=worked)
                * (worked > 1),
                standing=best.standing,
                reason=best.reason,
                fix=best.fix,
            )
        else:
            told = self._without_remedy(lesson, told, place)
        if lesson.reoffended:
            told = told._replace(
                counts=told.counts + translate(" (back after it was resolved)", language)
            )
        obstacle = told.line and _obstacle(lesson, told, judged, place)
        return told._replace(line="", counts="", reason=obstacle) if obstacle else told

    def _title(
        self,
        lesson: Lesson,
        symptom: str,
        is_held: bool,
        support: list[claims.Support],
        place: Place,
    ) -> str:
        """A person's, a model's or a sure rule's own; else the bare fact."""
        is_captured = lesson.author == "hook" and not lesson.personal and lesson.example
        # An edit of something else does not vouch for the error that a title quotes.
        cut = (x for x in lesson.symptom.split() if x not in symptom and len(x) > _SHORT_WORD)
        quotes_more = lesson.example and any(word in lesson.title for word in cut)
        if is_held or ((is_captured or quotes_more) and not lesson.rule):
            return wording.fact(lesson, symptom, self.language, support)
        if lesson.title and lesson.author == "hook" and holds.risk_in(lesson.title, place):
            return symptom
        return harmless(lesson.title, _MAX_TITLE) or symptom

    def _without_remedy(self, lesson: Lesson, told: Told, place: Place) -> Told:
        """A rule's general advice where the rule is sure; else the fact, once it has recurred."""
        language, sessions = self.language, lesson.tally.sessions
        is_written = lesson.personal or (lesson.author != "hook" and not told.holds)
        is_known = lesson.tell != "nothing" and max(sessions, 1) >= lesson.tell_after
        # What was missing is there now, if the same command passed after a set-up step.
        was_set_up = any(fix.steps for fix in lesson.fixes) and lesson.tell == "title"
        job = lesson.example.job if lesson.example else ""
        is_a_fact = job and sessions > 1 and lesson.category != "shell"  # where no job is to blame
        if not (is_written or (is_known and not was_set_up) or is_a_fact):
            is_held = any(hold.is_due for hold in told.holds)
            return told._replace(reason="held" if is_held else "unsure" if sessions > 1 else "once")
        advice = lesson.advice if is_written or lesson.tell == "advice" else ""
        if not self._may_advise(lesson, advice, place):
            advice = ""
        title = told.title
        # The error is shown if the rule is not sure, or if another job met the missing program.
        is_indirect = job and f"missing:{told.key}" in lesson.signatures and told.key not in job
        if lesson.rule and not is_written and (is_indirect or not is_known):
            fact = wording.fact(lesson, told.symptom, language, told.support)
            says_the_same = f"`{told.key}`" in title and told.key in told.symptom
            both = translate("{when}: {what}", language, when=title, what=fact)
            title = fact if says_the_same else both
        sentences = (wording.sentence(x, language) for x in (title, _plain(advice)) if x)
        counts = translate(" (hit in {sessions} sessions)", language, sessions=sessions)
        return told._replace(
            advice=_plain(advice),
            line=" ".join(sentences),
            counts=counts * (sessions > 1),
            reason="known" if is_known or is_written else "recurs",
        )

    def _may_advise(self, lesson: Lesson, advice: str, place: Place) -> bool:
        """General advice is stored with its lesson, so an import could have put anything there."""
        if not advice or self._is_forbidden(lesson, advice, place):
            return False
        if lesson.personal or not holds.risk_in(advice, place):
            return True
        rule = rulebook.load(self.store.root).named(lesson.rule)
        return rule is not None and rule.personal

    def _is_forbidden(self, lesson: Lesson, text: str, place: Place) -> bool:
        places = [each for each in (place, self.place) if each.rules]
        if lesson.personal or lesson.forbids or not (text and places):
            return False
        return any(each.forbids(x) for x in safety.commands_in(text) for each in places)


def _blank(lesson: Lesson) -> Told:
    author = "team" if lesson.from_team else "person" if lesson.personal else lesson.author
    return Told(
        id=lesson.id,
        kind=lesson.kind,
        status=lesson.status,
        project=lesson.project,
        author=author,
        source=plain_name(lesson.source),
        session=plain_name(lesson.session),
        severity=lesson.severity,
        importance=lesson.importance,
        created=lesson.created,
        updated=lesson.updated,
        tally=lesson.tally,
        public_id=lesson.public_id,
        root_cause=root_cause_of(lesson),
        rule=plain_name(lesson.rule),
    )


def _holds(lesson: Lesson, hold: str, judged: list[Judged]) -> tuple[Hold, ...]:
    held = (x for x in judged if x.reason == "held" and x.fix.reason != SHARED)
    has_recurred = lesson.tally.sessions > 1
    of_fixes = (
        Hold(x.fix.id, x.hold, has_recurred or x.fix.is_an_answer or x.fix.state == "held")
        for x in held
    )
    return (*[Hold("", hold)] * bool(hold), *of_fixes)


def _obstacle(lesson: Lesson, told: Told, judged: list[Judged], place: Place) -> str:
    """What the record or the checkout says against a captured pitfall, unless vouched for."""
    if lesson.personal or told.reason in ("person", "shared") or not lesson.example:
        return ""
    gone = {each.fix.id for each in judged if each.reason == "gone"}
    if not told.has_remedy and any(fix.id in gone for fix in lesson.fixes[-1:]):
        return "gone"  # what mended it belonged to another branch, so the failure may have too
    latest = max(told.support, key=lambda each: each.failures[-1].time, default=None)
    is_unaided = lesson.tally.last_unaided > lesson.tally.last_seen
    if (
        is_unaided
        or (latest and latest.has_ended)
        or files.has_come(place.top, lesson.example.absent)
        or files.has_shrunk(place.top, lesson.example)
    ):
        return "ended"
    if told.standing != "written" and latest and latest.is_a_mishap and lesson.tally.sessions < 2:
        return "mishap"
    is_stale = age(lesson.tally, lesson.created, place.session_starts) > STALE_AFTER
    return "stale" if is_stale and lesson.author == "hook" else ""


def age(tally: Tally, created: str, starts: list[str]) -> int:
    """Sessions since a pitfall happened or its fix was used, so that no holiday ages it."""
    last = max(tally.last_seen or created, tally.last_used)
    return next((count for count, start in enumerate(starts) if start <= last), len(starts))


def _plain(text: str) -> str:
    """All of `text` on one line, where it cannot pose as another speaker."""
    return harmless(text, len(text) + 1)


def _as_written(text: str) -> str:
    return "\n".join(map(visible, head_and_tail(text, _MAX_TEXT).splitlines()))
