"""A person's rulings on lessons under review. Each is one audited change that can be undone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pitfall.memory.gate import Gate, Told
from pitfall.memory.lessons.edit import with_fix
from pitfall.memory.lessons.episode import Call, Episode, episode_of, without_tail
from pitfall.memory.lessons.limits import require_room
from pitfall.memory.lessons.permissions import require_own
from pitfall.records import times
from pitfall.records.change import Actor, Change
from pitfall.records.errors import Refused
from pitfall.records.ids import new_id
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.phrases import translate
from pitfall.records.secrets import mask
from pitfall.records.untrusted import as_code
from pitfall.store.disk.settings import language
from pitfall.store.store import Store

Ruling = Literal["right", "use-guess", "use-call", "write", "wrong-fix", "not-a-pitfall"]

_OPERATIONS = {"write": "edit", "wrong-fix": "wrong-fix", "not-a-pitfall": "mute"}
_MAX_SHOWN = 500


class Case(NamedTuple):
    """What a person needs to judge a lesson."""

    lesson: Lesson  # as it is stored
    told: Told
    fix: Fix | None  # the one that is told, or else the guess
    episode: Episode | None
    guess: Fix | None  # a fix that is not told, and that a person could take
    if_guessed: str  # the line that would then be told
    risk: str  # why the gate would hold the guess

    @property
    def if_right(self) -> str:
        """The line that confirming leads to. That is the guess only where nothing is told."""
        return self.told.line or self.if_guessed


class Ruled(NamedTuple):
    change: Change
    ids: list[str]  # without the lessons that the ruling did not suit


def case_of(gate: Gate, lesson: Lesson) -> Case:
    told, stored = gate.tell(lesson), {fix.id: fix for fix in lesson.fixes}
    untold = (x for x in gate.fixes(lesson) if x.standing == "unconfirmed" and x.reason != "wrong")
    best = None if told.has_remedy or lesson.kind != "pitfall" else next(untold, None)
    guess = stored[best.fix.id] if best else None
    fix = stored[told.fix.id] if told.fix and lesson.kind == "pitfall" else guess
    if_guessed = gate.tell(_confirmed(lesson, guess)).line if guess else ""
    episode = episode_of(gate.store, lesson, fix)
    return Case(lesson, told, fix, episode, guess, if_guessed, best.hold if best else "")


def written(lesson: Lesson, text: str) -> Lesson:
    """With a person's advice."""
    return lesson._replace(content=mask(text.strip()), author="person")


def rule(
    store: Store,
    lessons: Sequence[Lesson],
    ruling: Ruling,
    actor: Actor,
    *,
    text: str = "",
    call: Call | None = None,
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
    is_shown, now, gate = was_shown and len(lessons) == 1, times.now(), Gate(store)
    put, refusal = [], Refused("Name a lesson to rule on.")
    for lesson in lessons:
        try:
            ruled = _ruled(store, case_of(gate, lesson), ruling, text, call, is_shown)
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
    store: Store, case: Case, ruling: Ruling, text: str, call: Call | None, is_shown: bool
) -> Lesson:
    lesson = case.lesson
    if lesson.status != "active":
        raise Refused(
            "{id} is {status}. Only an active lesson can be reviewed.",
            id=lesson.id,
            status=lesson.status,
        )
    if ruling == "not-a-pitfall":
        return lesson._replace(status="muted")
    if ruling == "wrong-fix":
        return _refuted(lesson, case.fix)
    if ruling != "right":
        require_own(lesson)
    if ruling == "write":
        require_room(store, written(lesson, text), Actor("person"), freed=[lesson])
        return written(lesson, text)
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
        return _with_call(lesson, call, language(store.settings))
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


def _with_call(lesson: Lesson, call: Call, spoken: str) -> Lesson:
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
