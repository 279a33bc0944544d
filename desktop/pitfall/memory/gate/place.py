"""Where something is about to be told: a project, one of its checkouts, and the rules there."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial

from pitfall import __version__
from pitfall.learn import person_rules, safety
from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.record import Record, run_of
from pitfall.learn.safety import Concern, IsDeclared
from pitfall.locations import resource
from pitfall.memory.checkout import files, shared_folder
from pitfall.memory.projects import folder_of
from pitfall.records.ids import digest
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import is_approved
from pitfall.store.disk import atomic, runs
from pitfall.store.queries import for_hook
from pitfall.store.store import Store

STALE_AFTER = 40  # sessions in which a pitfall neither happened nor was avoided
NOWHERE = Project(id=GLOBAL)
_MAX_BYTES = 100_000


class Place:
    """Reads each thing when it is first needed, and keeps it. Make a new one for each request."""

    def __init__(self, store: Store, project: Project, top: str = "") -> None:
        self.store, self.project = store, project
        self.top = top or folder_of(store, project) or ""
        self.cleared = Cleared(store.root, project.id, self.is_declared)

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

    def concerns_in(self, text: str) -> list[safety.Concern]:
        """Those of a piece of advice, as this checkout's manifests leave them."""
        find = partial(safety.concerns_in, text)
        return self.cleared.concerns(text, find) if text.strip() else []

    def is_declared(self, package: str) -> bool:
        return files.package_key(package) in self._declared

    def forbids(self, command: str) -> bool:
        """True if one of the guard's rules would stop the command."""
        parsed = parse_command(command) if self.rules else None
        return any(parsed and person_rules.breaks(parsed, rule.forbids) for rule in self.rules)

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


class Cleared:
    """A project's texts that held no concern, so that each briefing need not read them again.

    It is a list in cache/: each text's digest, with the packages that it relies on.
    """

    def __init__(self, root: str, project_id: str, is_declared: IsDeclared) -> None:
        self._path = os.path.join(root, "cache", "cleared", project_id)
        self._is_declared = is_declared

    def concerns(self, text: str, find: Callable[[IsDeclared], list[Concern]]) -> list[Concern]:
        """What `find` gives, unless it has given nothing for this text with these packages."""
        key, packages = digest(_tables_stamp(), text), []
        if key in self._known and all(map(self._is_declared, self._known[key])):
            return []

        def is_declared(package: str) -> bool:
            packages.extend([package] * self._is_declared(package))
            return self._is_declared(package)

        if not (found := find(is_declared)):
            self._known[key] = packages
            with suppress(OSError):  # it is then merely read again
                line = " ".join((key, *packages)) + "\n"
                atomic.append_lines(self._path, line.encode(), durable=False)
        return found

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        data = b""
        with suppress(OSError):
            data = atomic.read(self._path) or b""
            if len(data) > _MAX_BYTES:
                atomic.remove(self._path)
        lines = data.decode("utf-8", "replace").split("\n")[:-1]  # the last may be torn
        return {key: packages for key, *packages in (line.split(" ") for line in lines)}


@cache
def _tables_stamp() -> str:
    """Changes with the release, and with the tables that texts are read by."""
    files = [*(x.path for x in os.scandir(resource("programs"))), resource("advice-words.txt")]
    return digest(__version__, *sorted(str(os.stat(path).st_mtime_ns) for path in files))
