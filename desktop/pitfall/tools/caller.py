"""Who is calling a tool, and from where."""

from typing import NamedTuple

from pitfall.memory.capture.session_state import SessionState
from pitfall.memory.gate import Gate, Told
from pitfall.memory.lessons import save as saving
from pitfall.memory.lessons.conflicts import raise_holds
from pitfall.memory.lessons.limits import reject
from pitfall.memory.projects import register
from pitfall.records.change import Actor
from pitfall.records.ids import session_id
from pitfall.records.lesson import Lesson
from pitfall.records.project import Project
from pitfall.store.store import Store


class Caller(NamedTuple):
    store: Store
    project: Project
    session: str  # empty where the harness does not say
    top: str = ""  # its working tree

    @property
    def gate(self) -> Gate:
        return Gate(self.store, self.project, self.top)

    def outcome(self, lesson_id: str) -> tuple[Told, str]:
        """What is told of a lesson that was just written, and a sentence if any of it is held."""
        lesson = self.store.lessons.get(lesson_id)
        told = self.gate.tell(lesson)
        raise_holds(self.store, [lesson], self.actor)
        own = {"", *(fix.id for fix in lesson.fixes if fix.is_an_answer)}
        reasons = [hold.reason for hold in told.holds if hold.fix in own]
        return told, "".join(f"Held until the user approves it: it {x}." for x in reasons[-1:])

    @property
    def actor(self) -> Actor:
        return Actor("model", session_id(self.session))

    def require_right_to_write(self, lesson: Lesson) -> None:
        """No text leaves a project that is isolated or ignored."""
        if self.project.mode != "normal" and lesson.project != self.project.id:
            message = (
                f"The user set this project to be {self.project.mode}, so nothing from it is saved"
                " for other projects. The user can, with `pitfall save --global`."
            )
            reject(self.store, self.actor, message)

    def save(self, lesson: Lesson, mode: saving.Mode = "new", reason: str = "") -> saving.Saved:
        self.require_right_to_write(lesson)
        if lesson.project == self.project.id:
            register(self.store, self.project, self.actor)
        saved = saving.save(self.store, lesson, self.actor, mode, reason)
        if self.session:
            SessionState(self.store.root, self.session).flags.add_once("saved")
        return saved
