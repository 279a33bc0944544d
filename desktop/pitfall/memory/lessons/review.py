"""A person's rulings on lessons under review. Each is one audited change that can be undone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pitfall.memory.gate import Gate, Told
from pitfall.memory.lessons.edit import with_fix
from pitfall.memory.lessons.episode import (
    Happening,
    KeptCall,
    KeptEpisode,
    episode_among,
    failures_of,
    without_tail,
)
from pitfall.memory.lessons.lesson_list import title_of
from pitfall.memory.lessons.limits import require_room
from pitfall.memory.lessons.permissions import require_own
from pitfall.records import times
from pitfall.records.change import PERSON, Actor, Change
from pitfall.records.errors import Refused
from pitfall.records.ids import new_id
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.phrases import translate
from pitfall.records.secrets import mask
from pitfall.records.untrusted import as_code

ReviewRuling = Literal[
    "right", "use-guess", "use-call", "write", "wrong-fix", "not-a-pitfall", "not-now"
]

_OPERATIONS = {
    "write": "edit",
    "wrong-fix": "wrong-fix",
    "not-a-pitfall": "mute",
    "not-now": "put-off",
}
_MAX_SHOWN = 500


class Case(NamedTuple):
    """What a person needs to judge a lesson."""

    lesson: Lesson  # as it is stored
    told: Told
    fix: Fix | None  # the one that is told, or else the guess
    episode: KeptEpisode | None
    guess: Fix | None  # a fix that is not told, and that a person could take
    if_guessed: str  # the line that would then be told
    doubt: str  # why the guess is not told: a key of `wording.REASONS`
    risk: str  # why the gate would hold the guess

    @property
    def if_right(self) -> str:
        """The line that confirming leads to. That is the guess only where nothing is told."""
        return self.told.line or self.if_guessed


class Ruled(NamedTuple):
    change: Change
    ids: list[str]  # without the lessons that the ruling did not suit


def case_of(gate: Gate, lesson: Lesson, told: Told, failures: list[Happening]) -> Case:
    """`told` is what the gate made of the lesson. The episode is one of `failures`."""
    stored = {fix.id: fix for fix in lesson.fixes if lesson.kind == "pitfall"}
    untold = gate.fixes(lesson) if stored and not told.has_remedy else []
    # Beside a rule's advice, only a single change with the code untouched is worth offering.
    unfit = ("wrong", "several", "code", "task") if told.advice else ("wrong",)
    best = next((x for x in untold if x.standing == "unconfirmed" and x.reason not in unfit), None)
    guess = stored[best.fix.id] if best else None
    fix = stored.get(told.fix.id) if told.fix else guess
    # Where general advice is told, the latest hit says more than the one that led to a guess.
    shown = fix if told.fix or not told.advice else None
    episode = episode_among(failures, lesson, shown, gate.place_of(lesson).top)
    if best is None:
        return Case(lesson, told, fix, episode, None, "", "", "")
    if_guessed = gate.tell(_confirmed(lesson, guess)).line
    return Case(lesson, told, fix, episode, guess, if_guessed, best.reason, best.hold)


def written(lesson: Lesson, told: Told, text: str) -> Lesson:
    """The lesson with a person's advice, under the title that they were shown."""
    title = title_of(lesson, told) if lesson.kind == "pitfall" else lesson.title
    return lesson._replace(title=title, content=mask(text.strip()), author="person")


def rule(
    gate: Gate,
    lessons: Sequence[Lesson],
    ruling: ReviewRuling,
    actor: Actor,
    *,
    text: str = "",
    call: KeptCall | None = None,
    was_shown: bool = True,
) -> Ruled:
    """Takes the lessons as they were read, and raises Stale if one changed since.

    "write" needs `text`. "use-call" takes `call`, or else the call that passed. A guess or a call
    is taken only for a single lesson that `was_shown`. The lessons that the ruling does not suit
    are left as they are; Refused is raised if that is all of them.
    """
    if actor.who != "person":
        raise Refused("Only a person can review a lesson.")
    if ruling == "write" and not text.strip():
        raise Refused("The text is blank. Say what the model should do.")
    store, is_shown, now = gate.store, was_shown and len(lessons) == 1, times.now()
    failures = failures_of(store, lessons if is_shown else ())
    put, refusal = [], Refused("Name a lesson to rule on.")
    for lesson in lessons:
        case = case_of(gate, lesson, gate.tell(lesson), failures.get(lesson.id, []))
        try:
            ruled = _ruled(gate, case, ruling, text, call, is_shown)
        except Refused as error:
            refusal = error
        else:
            # A hit may be dated ahead by another machine's clock.
            seen = max(now, lesson.tally.last_seen, lesson.tally.last_used)
            put.append(ruled._replace(reviewed=seen))
    if not put:
        raise refusal
    change = store.commit(_OPERATIONS.get(ruling, "review"), actor, put=put, reason=ruling)
    return Ruled(change, [lesson.id for lesson in put])


def _ruled(
    gate: Gate, case: Case, ruling: ReviewRuling, text: str, call: KeptCall | None, is_shown: bool
) -> Lesson:
    lesson = case.lesson
    if lesson.status != "active":
        raise Refused(
            "{id} is {status}. Only an active lesson can be reviewed.",
            id=lesson.id,
            status=lesson.status,
        )
    if ruling == "not-now":
        return lesson
    if ruling == "not-a-pitfall":
        return lesson._replace(status="muted")
    if ruling == "wrong-fix":
        return _refuted(lesson, case.fix)
    if ruling != "right":
        require_own(lesson)
    if ruling == "write":
        advised = written(lesson, case.told, text)
        require_room(gate.store, advised, PERSON, freed=[lesson])
        return advised
    if ruling == "right" and (case.told.line or not case.guess):
        is_told_as_written = case.told.standing == "written" and not case.told.fix
        adopts = is_told_as_written and not (lesson.from_team or case.told.holds)
        return (
            lesson._replace(author="person")
            if adopts
            else _confirmed(lesson, case.told.fix and case.fix)
        )
    if not is_shown:
        raise Refused("A guess is taken only by itself. Look at it, and rule again.")
    if ruling == "use-call":
        call = call or (case.episode.passed if case.episode else None)
        if call is None:
            raise Refused("No call is known to have got past it. Choose one by its number.")
        return _with_call(lesson, call, gate.language)
    if case.guess is None:
        raise Refused("It has no guess to take.")
    return _confirmed(lesson, case.guess)


def _confirmed(lesson: Lesson, fix: Fix | None) -> Lesson:
    if fix is None or lesson.from_team:
        return lesson
    return with_fix(lesson, fix._replace(state="ok", standing="written", reason="person"))


def _refuted(lesson: Lesson, fix: Fix | None) -> Lesson:
    if fix:
        return with_fix(lesson, fix._replace(state="wrong"))
    if not lesson.content:
        raise Refused("It has no fix that could be wrong.")
    if lesson.source != "capture":  # the advice is all there is to it
        return lesson._replace(status="muted")
    return lesson._replace(content="", author="hook")


def _with_call(lesson: Lesson, call: KeptCall, spoken: str) -> Lesson:
    """It takes the place of what was written or approved before, which would outrank it."""
    wording = "run {command}" if call.is_shell else "call {tool} with {command}"
    command = as_code(call.gist, _MAX_SHOWN)
    text = translate(wording, spoken, command=command, tool=as_code(call.tool))
    if call.folder and not call.gist.startswith("cd "):
        text = translate(
            "in {folder}, {text}", spoken, folder=as_code(f"{call.folder}/"), text=text
        )
    lesson = lesson._replace(content="")
    others = (
        fix._replace(state="wrong") if fix.is_vouched else fix
        for fix in lesson.fixes
        if fix.key or fix.text != text
    )
    fix = Fix(new_id(), text, without_tail(call.command), standing="written", reason="person")
    return lesson._replace(fixes=(*others, fix))
