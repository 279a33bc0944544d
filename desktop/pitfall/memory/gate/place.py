"""Where something is about to be told: a project, one of its checkouts, and the rules there."""

from functools import cached_property

from pitfall.learn import safety
from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.record import Record, run_of
from pitfall.memory.checkout import files, shared_folder
from pitfall.memory.projects import folder_of
from pitfall.records.call import Call
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import is_approved
from pitfall.store.disk import runs
from pitfall.store.queries import for_hook
from pitfall.store.store import Store

STALE_AFTER = 40  # sessions in which a pitfall neither happened nor was avoided
NOWHERE = Project(id=GLOBAL)


class Place:
    """Reads each thing when it is first needed, and keeps it. Make a new one for each request."""

    def __init__(self, store: Store, project: Project, top: str = "") -> None:
        self.store, self.project = store, project
        self.top = top or folder_of(store, project) or ""

    @cached_property
    def record(self) -> Record:
        return Record(runs.latest(self.store.root, self.project.id))

    @cached_property
    def session_starts(self) -> list[str]:
        """The times at which the project's latest sessions began, newest first."""
        return self.store.entries.session_starts(self.project.id, STALE_AFTER + 1)

    @cached_property
    def rules(self) -> list[Lesson]:
        """The guard rules that a person wrote or approved and that hold here, oldest first."""
        ids = for_hook.rules(self.store.index, [self.project.id, GLOBAL])
        here = filter(None, map(self.as_checked_out, self.store.lessons.many(ids)))
        return [rule for rule in here if rule.forbids and (rule.personal or is_approved(rule))]

    @cached_property
    def shunned(self) -> list[str]:
        """The commands that the project's lessons keep out of recipes."""
        ids = for_hook.shunning(self.store.index, self.project.id)
        return [command for lesson in self.store.lessons.many(ids) for command in lesson.shunned]

    def as_checked_out(self, lesson: Lesson) -> Lesson | None:
        """A shared lesson as this checkout's file has it; None if it has no such file."""
        if not (lesson.from_team and self.top):
            return lesson
        return shared_folder.as_checked_out(self.store.root, self.top, self.project, lesson)

    def is_declared(self, package: str) -> bool:
        return files.package_key(package) in self._declared

    def forbids(self, command: str) -> bool:
        """True if one of the guard's rules would stop the command."""
        parsed = parse_call(Call("", "bash", {"command": command})) if self.rules else None
        return any(parsed and safety.breaks(parsed, rule.forbids) for rule in self.rules)

    def has_run(self, concern: safety.Concern) -> bool:
        """True if a command of that form has run in this project without failing."""
        form = run_of(concern.job)
        earlier = [run for run in self.record.starting(form.opening) if run.outcome != "failed"]
        marks = {mark for run in earlier for mark in run.marks.split()}
        is_known = any(run.opening == form.opening for run in earlier)
        return is_known and marks.issuperset(form.marks.split()) and not concern.job.body

    @cached_property
    def _declared(self) -> frozenset[str]:
        return files.declared_in(self.top)
