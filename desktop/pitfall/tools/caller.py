"""Who is calling a tool and from where, and the ways in which they write."""

from typing import NamedTuple

from pitfall.memory.capture.session_state import SessionState
from pitfall.memory.gate import Gate, Told
from pitfall.memory.gate.wording import REASONS
from pitfall.memory.lessons import save as saving
from pitfall.memory.lessons.answers import save_answer, takes_answers
from pitfall.memory.lessons.conflicts import raise_holds
from pitfall.memory.lessons.limits import reject
from pitfall.memory.projects import register
from pitfall.records.change import Actor
from pitfall.records.ids import session_id
from pitfall.records.lesson import Lesson
from pitfall.records.project import Project
from pitfall.store.store import Store

DISPUTED = "Held: it differs from advice in force, which stays until the user rules."
_REFUSALS = ("forbidden", "wrong")


class Outcome(NamedTuple):
    """What became of a model's words."""

    told: Told
    obstacle: str  # a sentence, if they are not told
    is_held: bool = False


def remembered(
    project_id: str,
    advice: str,
    signatures: tuple[str, ...],
    title: str,
    symptom: str,
    category: str,
) -> Lesson:
    """A pitfall as a model describes it."""
    pitfall = Lesson(kind="pitfall", source="remember", severity=3, project=project_id)
    return pitfall._replace(
        title=title, symptom=symptom, content=advice, category=category, signatures=signatures
    )


class Caller(NamedTuple):
    store: Store
    project: Project
    session: str  # empty where the harness does not say
    top: str = ""  # its working tree

    @property
    def gate(self) -> Gate:
        return Gate(self.store, self.project, self.top)

    def outcome(self, lesson_id: str, fix_id: str = "") -> Outcome:
        """What became of a lesson or a fix that was just written. A hold gets its conflict."""
        lesson, gate = self.store.lessons.get(lesson_id), self.gate
        told = gate.tell(lesson)
        raise_holds(self.store, [lesson])
        for hold in (x for x in told.holds if x.fix == fix_id):
            return Outcome(told, f"Held until the user approves it: it {hold.reason}.", True)
        judged = (each.reason for each in gate.fixes(lesson) if each.fix.id == fix_id)
        reason = next(judged, told.reason)
        return Outcome(told, f"It is not told. {REASONS[reason]}" if reason in _REFUSALS else "")

    def advise(self, pitfall: Lesson, advice: str, **described: str) -> tuple[str, Outcome]:
        """Saves advice on a known pitfall, and returns the action and the outcome.

        `described` may give it a new title, symptom or category.
        """
        self.require_right_to_write(pitfall)
        if not described and takes_answers(self.store, pitfall):
            answered = save_answer(self.gate, pitfall, advice, self.actor)
            return answered.action, self.outcome(pitfall.id, answered.fix)
        told = self.gate.tell(pitfall)
        texts = {"title": told.title, "symptom": told.symptom, "category": told.category}
        lesson = remembered(pitfall.project, advice, pitfall.signatures[:1], **texts | described)
        saved = self.save(lesson, about=pitfall.id)
        return saved.action, self.outcome(saved.lesson.id)

    @property
    def actor(self) -> Actor:
        return Actor("model", session_id(self.session))

    def require_right_to_write(self, lesson: Lesson) -> None:
        """Raises Refused if text would leave a project that is isolated or ignored."""
        if self.project.mode != "normal" and lesson.project != self.project.id:
            message = (
                f"The user set this project to be {self.project.mode}, so nothing from it is saved"
                " for other projects. The user can, with `pitfall save --global`."
            )
            reject(self.store, self.actor, message)

    def save(
        self, lesson: Lesson, mode: saving.Mode = "new", reason: str = "", about: str = ""
    ) -> saving.Saved:
        self.require_right_to_write(lesson)
        if lesson.project == self.project.id:
            register(self.store, self.project, self.actor)
        saved = saving.save(self.store, lesson, self.actor, mode, reason, about)
        if self.session:
            SessionState(self.store.root, self.session).flags.add_once("saved")
        return saved
