"""What a person can do. The app and the command line reach the store only through `Memory`.

The harnesses, the importers and the tools are imported where they are used, since loading them
would add about 60 ms to every command.
"""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Self

from pitfall.memory import opening, projects, relinking, settings
from pitfall.memory.briefing import render
from pitfall.memory.capture.past import make_lesson
from pitfall.memory.exchange import agents_md, exporting
from pitfall.memory.exchange.importing import ImportReport, Source
from pitfall.memory.exchange.mining import MiningReport
from pitfall.memory.exchange.repository import FileEdit
from pitfall.memory.gate import Gate
from pitfall.memory.guard import rules
from pitfall.memory.lessons import (
    audit_log,
    conflicts,
    edit,
    forget,
    leaks,
    lesson_list,
    review,
    review_queue,
    rulings,
    save,
    story,
    twins,
    undo,
)
from pitfall.memory.lessons.lesson_list import Filter, Listed, Row, Span
from pitfall.memory.lessons.review import Case, ReviewRuling, Ruled
from pitfall.memory.lessons.save import Mode as SaveMode
from pitfall.memory.lessons.save import Saved
from pitfall.memory.lessons.story import Account, Story
from pitfall.memory.lessons.undo import Undone
from pitfall.memory.periods import Period
from pitfall.memory.repairs import corrections, ranking, watches
from pitfall.memory.repairs.ranking import Repair
from pitfall.memory.repairs.watches import Watch
from pitfall.memory.reports import (
    self_check,
    sessions,
    stuck,
    summaries,
    summary_files,
    timeline,
    usage,
)
from pitfall.memory.reports.sessions import Session
from pitfall.memory.reports.stuck import Stuck
from pitfall.memory.reports.summaries import Comparison, Heading, Summary
from pitfall.memory.reports.timeline import Moment
from pitfall.memory.reports.usage import Heard, Usage
from pitfall.memory.search import query
from pitfall.memory.search.failures import Failures
from pitfall.memory.team import outdated, sharing, updates
from pitfall.memory.team.trust import Survey
from pitfall.records.change import PERSON, Change
from pitfall.records.conflict import Conflict, Ruling
from pitfall.records.errors import Unusable
from pitfall.records.journal import Entry
from pitfall.records.lesson import Lesson, Status
from pitfall.records.project import Mode, Project
from pitfall.store.disk.checkouts import top_of
from pitfall.store.queries import listing
from pitfall.store.store import Store
from pitfall.store.verifying import Flaw

Choice = Iterable[str] | None  # None for any


class Memory:
    """One store, for one thread. Every change is made, and audited, as a person's.

    A method that changes lessons takes them as they were read, and raises Stale if they have
    changed since. `place` is a folder that chooses among a project's checkouts.
    """

    def __init__(self, root: str, cache_kb: int = 0) -> None:
        if os.path.exists(root) and not os.path.isdir(root):
            raise Unusable("The store {root} is a file. Name a folder instead.", root=root)
        self._store, self.root = Store(root, cache_kb=cache_kb), root
        self.language = ""  # of the lines that are shown; empty for the store's own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def refresh(self, paths: set[str] | None = None) -> None:
        """Takes in what has happened meanwhile. It is quicker if `paths` are all that changed."""
        opening.refresh(self._store) if paths is None else opening.refresh_paths(self._store, paths)

    def _gate(self, project: Project | None = None, place: str = "") -> Gate:
        return Gate(self._store, project, place and top_of(place), self.language)

    # Settings and projects

    @property
    def settings(self) -> dict[str, Any]:
        return self._store.settings

    def configure(self, values: Mapping[str, object]) -> Change | None:
        """None for a value restores its default."""
        return settings.configure(self._store, values, PERSON)

    def projects(self) -> dict[str, Project]:
        return {project.id: project for project in self._store.projects.all()}

    def project(self, name: str) -> Project:
        """By folder, name or id. That of a new folder is not saved until `register`."""
        return projects.project_named(self._store, name)

    def register(self, project: Project) -> Project:
        return projects.register(self._store, project, PERSON)

    def folder_of(self, project: Project) -> str | None:
        return updates.top_of(self._store, project)

    def set_mode(self, project: Project, mode: Mode) -> Change:
        return projects.set_mode(self._store, project, mode, PERSON)

    def link(self, project: Project, other: str) -> Project:
        return relinking.link(self._store, project, other, PERSON)

    def unlink(self, folder: str) -> Project:
        return relinking.unlink(self._store, folder, PERSON)

    # Finding and reading lessons

    def lesson(self, prefix: str) -> Lesson:
        return self._store.lessons.get(prefix)

    def lessons(self, ids: Iterable[str]) -> list[Lesson]:
        """In that order, without those that are gone."""
        return self._store.lessons.many(ids)

    def select(self, projects: Choice, statuses: Choice, kinds: Choice) -> list[Lesson]:
        return self._store.lessons.select(projects, statuses, kinds)

    def count(self, projects: Choice = None) -> int:
        return self._store.lessons.count(projects)

    def search(
        self, text: str, projects: Choice, statuses: Choice, kinds: Choice, limit: int
    ) -> list[Lesson]:
        """The best match first."""
        hits = query.search(
            self._store, text, projects=projects, statuses=statuses, kinds=kinds, limit=limit
        )
        return [hit.lesson for hit in hits]

    def listed(self, span: Span | None = None) -> list[Listed]:
        """What a list sorts and filters by: of every lesson, or of those hit within `span`."""
        return listing.listed(self._store.index, span)

    def narrowed(self, listed: list[Listed], text: str, wanted: Filter) -> list[Listed]:
        if text.strip():
            matching = query.matching_set(self._store, text)
            listed = [each for each in listed if each.id in matching]
        return lesson_list.narrowed(self._gate(), listed, wanted)

    def rows(self, lessons: Iterable[Lesson]) -> list[Row]:
        """Each with what is told of it."""
        return list(lesson_list.rows_of(self._gate(), lessons))

    def story(self, lesson: Lesson, session: str = "") -> Story:
        """Everything about it. With `session`, its episode is from that one."""
        found = story.story_of(self._gate(), lesson, session)
        return found._replace(is_outdated=bool(self.update_files([lesson.id], dry_run=True)))

    def briefing(self, project: Project, place: str = "") -> render.Briefing:
        """Word for word, and so in the store's language."""
        return render.render(Gate(self._store, project, place and top_of(place)))

    def recipes(self, project: Project) -> list[Row]:
        """What works in the project, in the order in which a newcomer needs it."""
        gate = self._gate(project)
        lessons = self.lessons(told.id for told in render.recipes_in(gate))
        return list(lesson_list.rows_of(gate, lessons))

    def other_failures(self, most: int) -> Failures:
        """The latest of those that never became lessons."""
        found = Failures()
        found.update(self._store, most=most)
        return found

    def entries(self, **filters: Any) -> list[Entry]:
        """What happened, from the journal. The filters are those of `Entries.select`."""
        return self._store.entries.select(**filters)

    # Changing lessons

    def save(self, lesson: Lesson, mode: SaveMode = "new", reason: str = "") -> Saved:
        return save.save(self._store, lesson, PERSON, mode, reason)

    def make_lesson(self, entry_id: str) -> Lesson:
        """Turns a failure that was taken for ordinary work into a pitfall."""
        return make_lesson(self._store, entry_id, PERSON)

    def edit(self, lesson: Lesson, reason: str = "", **fields: Any) -> Change:
        return edit.edit(self._store, lesson, PERSON, reason, **fields)

    def set_status(
        self, lessons: Sequence[Lesson], status: Status, reason: str = ""
    ) -> Change | None:
        return edit.set_status(self._store, lessons, status, PERSON, reason)

    def mark_fix_wrong(self, lesson: Lesson, fix_id: str, reason: str = "") -> Change:
        return edit.mark_fix_wrong(self._store, lesson, fix_id, PERSON, reason)

    def make_global(self, lessons: Sequence[Lesson]) -> Change | None:
        return edit.make_global(self._store, lessons, PERSON)

    def keepable(self, ids: list[str]) -> list[Lesson]:
        """Those that the others could be merged into. Raises Refused if there is none."""
        return edit.keepable(self._store, ids, PERSON)

    def merge(self, survivor: Lesson, others: Sequence[Lesson]) -> Change:
        return edit.merge(self._store, survivor, others, PERSON)

    def join_projects(self, lesson: Lesson) -> Change:
        """Makes one global lesson of it and of the same lesson in other projects."""
        return twins.join(self._store, lesson, PERSON)

    # Erasing for good

    def to_forget(self, prefix: str) -> Lesson:
        """Like `lesson`, but also one that lives on only in the history."""
        return forget.named(self._store, prefix)

    def forget(self, lessons: Sequence[Lesson]) -> Change:
        return forget.forget(self._store, lessons, PERSON)

    def forget_project(self, project: Project) -> Change:
        return forget.forget_project(self._store, project, PERSON)

    def sightings(self, text: str) -> tuple[list[leaks.Mention], list[str]]:
        """The rows of evidence that hold the text, and the ids of the lessons that do."""
        return leaks.search_evidence(self._store, text), leaks.lessons_holding(self._store, text)

    def erase_from_evidence(self, text: str) -> int:
        return leaks.erase_from_evidence(self._store, text, PERSON)

    def erase_secrets(self) -> leaks.Leaks:
        return leaks.erase_secrets(self._store, PERSON)

    # Reviewing lessons, and ruling on conflicts

    def to_review(self, most: int) -> dict[str, review_queue.Reason]:
        """The ids of the first lessons that need a person, in order, each with its reason."""
        first = islice(review_queue.waiting(self._gate()), most)
        return {row.lesson.id: reason for reason, row in first}

    def cases_to_review(
        self, project: str | None, everything: bool
    ) -> list[tuple[review_queue.Reason, Row, Case]]:
        """The same in full; with `everything`, also the pitfalls that were never ruled on."""
        return review_queue.cases(self._gate(), project, everything)

    def review(self, lessons: Sequence[Lesson], ruling: ReviewRuling, **details: Any) -> Ruled:
        """The details are those of `review.rule`."""
        return review.rule(self._gate(), lessons, ruling, PERSON, **details)

    def line_with(self, lesson: Lesson, advice: str) -> str:
        """What would be told of the lesson if a person gave it this advice."""
        gate = self._gate()
        return gate.tell(review.written(lesson, gate.tell(lesson), advice)).line

    def disputes(self, remember: bool = False) -> list[conflicts.Dispute]:
        """The open conflicts. With `remember`, a later ruling by id is about these sides."""
        return conflicts.show(self._store) if remember else conflicts.disputes(self._store)

    def conflict(self, prefix: str) -> Conflict:
        return self._store.conflicts.get(prefix)

    def accounts(self, dispute: conflicts.Dispute) -> tuple[Account | None, Account]:
        return story.accounts_of(self._gate(), dispute)

    def adjudicate(self, shown: conflicts.Dispute | str, ruling: Ruling, text: str = "") -> Change:
        return rulings.adjudicate(self._store, shown, ruling, PERSON, text)

    # Fixing it for good

    def repairs(
        self, project: str | None, limit: int, among: Collection[str] | None = None
    ) -> list[Repair]:
        """The costliest first. With `among`, only those that end one of these lessons."""
        return ranking.list_repairs(self._store, project, limit, self.language, among)

    def repair(self, prefix: str, project: str | None) -> Repair:
        return ranking.find_repair(self._store, prefix, project, self.language)

    def correct(self, repair: Repair, dry_run: bool) -> list[FileEdit]:
        """Rewrites the lines of instruction files that cause its pitfall."""
        if dry_run:
            return corrections.preview(repair)
        return corrections.apply(self._store, repair, PERSON)

    def take_back_correction(self, repair_id: str) -> list[FileEdit]:
        return corrections.revert(self._store, repair_id, PERSON)

    def mark_repaired(self, repair: Repair) -> Change:
        return watches.mark_repaired(self._store, repair, PERSON)

    def watches(self, project: str | None) -> list[Watch]:
        return watches.list_watches(self._store, project, self.language)

    # Sessions

    def sessions(self, project: str | None, limit: int) -> tuple[list[Session], int]:
        """The running ones, then the latest; and how many there are in all."""
        store = self._store
        found = [stuck.marked(store, x) for x in sessions.list_sessions(store, project, limit)]
        return found, sessions.count_sessions(store, project)

    def running_sessions(self) -> list[Session]:
        return sessions.running_sessions(self._store)

    def session(
        self, prefix: str | None, project: str | None = None
    ) -> tuple[Session, list[Moment]]:
        """That one, or else the latest, with its events in order."""
        found = stuck.marked(self._store, sessions.find_session(self._store, prefix, project))
        return found, timeline.timeline(self._store, found, self.language)

    def stuck(self, newest: Iterable[Entry]) -> list[Stuck]:
        """Of the sessions that these entries belong to, those that are stuck on one failure."""
        return stuck.stuck_sessions(self._store, newest)

    def needs_person(self, lesson: Lesson) -> bool:
        return stuck.needs_person(self._store, lesson)

    # The guard

    def guarded(self, project_id: str) -> list[rules.Guarded]:
        return rules.guarded(self._store, project_id)

    def command_to_stop(self, lesson: Lesson) -> str:
        return rules.suggested_command(self._store, lesson)

    def recent_commands(self, project: Project | None) -> list[str]:
        from pitfall.harnesses.past_sessions import recent_commands

        return recent_commands(self._store, project)

    def would_stop(self, project_id: str, command: str, recent: Iterable[str]) -> list[str]:
        return rules.would_stop(self._store, project_id, command, recent)

    def add_rule(self, project_id: str, command: str, say: str) -> Lesson:
        return rules.add_rule(self._store, project_id, command, say, PERSON)

    def remove_rule(self, prefix: str) -> Change:
        return rules.remove_rule(self._store, prefix, PERSON)

    # A project's own files

    def promote(
        self,
        lessons: Sequence[Lesson],
        place: str,
        file: str,
        wording: Mapping[str, str],
        dry_run: bool,
    ) -> FileEdit:
        return agents_md.promote(self._store, lessons, PERSON, place, file, wording, dry_run)

    def demote(self, lessons: Sequence[Lesson], place: str, dry_run: bool) -> list[FileEdit]:
        return agents_md.demote(self._store, lessons, PERSON, place, dry_run)

    def share(self, lessons: Sequence[Lesson], place: str, dry_run: bool) -> list[FileEdit]:
        return sharing.share(self._store, lessons, PERSON, place, dry_run)

    def unshare(self, lessons: Sequence[Lesson], place: str, dry_run: bool) -> list[FileEdit]:
        return sharing.unshare(self._store, lessons, PERSON, place, dry_run)

    def update_files(
        self, ids: Iterable[str], place: str = "", *, take_out: bool = False, dry_run: bool = False
    ) -> list[FileEdit]:
        """Rewrites or removes what they still say of lessons that have changed since."""
        project = projects.project_at(self._store, place) if place else None
        gate = Gate(self._store, project, place and top_of(place))
        return outdated.update_files(gate, self.lessons(ids), PERSON, take_out, dry_run)

    def surveys(self) -> list[Survey]:
        """What each project's repository offers, after taking in what pulls have brought."""
        return updates.fresh_surveys(self._store)

    def survey(self, project: Project, place: str) -> Survey:
        return updates.survey_at(self._store, project, place)

    def trust(self, survey: Survey, approved: Iterable[str] = ()) -> Change:
        """`approved` are the versions of held lessons that the person was shown."""
        return updates.grant(self._store, survey.project, survey.top, PERSON, approved)

    def distrust(self, survey: Survey) -> Change:
        return updates.revoke(self._store, survey.project, survey.top, PERSON)

    # Summaries and usage

    def summaries(self, period: Period, project: str | None = None) -> list[Heading]:
        return summaries.available(self._store, period, project)

    def summary(
        self, period: Period, which: str | int | None, project: str | None
    ) -> tuple[Summary, Comparison | None]:
        """Of the period with that key, or that many back; and of a week, the week before."""
        store = self._store
        key = summaries.key_ago(store, period, which, project) if isinstance(which, int) else which
        summary = summaries.summarise(store, period, key, project)
        return summary, summaries.week_before(store, summary, project)

    def write_summary(self, period: Period, key: str) -> str:
        return summary_files.write(self._store, period, key)

    def usage(self, project: str | None, days: int) -> Usage:
        from pitfall import tools

        tools_size = len(json.dumps(tools.declared(self.settings)))
        return usage.usage(self._store, project, days, tools_size)

    def heard_from(self) -> list[Heard]:
        return usage.heard_from(self._store)

    # The audit log

    def changes(self, **filters: Any) -> list[audit_log.AuditRow]:
        """Newest first. The filters are those of `audit_rows`."""
        return audit_log.audit_rows(self._store, **filters)

    def count_changes(self) -> int:
        return self._store.changes.count()

    def change(self, prefix: str) -> Change:
        return self._store.changes.get(prefix)

    def versions(self, change: Change) -> list[audit_log.Versions]:
        return audit_log.versions(self._store, change)

    def obstacle_to_undoing(self, change: Change) -> Exception | None:
        return undo.obstacle_to_undoing(self._store, change)

    def is_undone(self, target: str) -> bool:
        return self._store.changes.is_undone(target)

    def undo(self, target: str | None) -> Undone:
        """Reverts a change or a batch; by default the latest change that no hook made."""
        return undo.undo(self._store, target, PERSON)

    def verify(self) -> self_check.Verdict:
        return self_check.verify(self._store)

    def skipped_files(self) -> list[Flaw]:
        return self_check.skipped_files(self._store)

    # Bringing in and taking out

    def mine(self, **options: Any) -> MiningReport:
        """Learns from past sessions. The options are those of `past_sessions.mine`."""
        from pitfall.harnesses import past_sessions

        return past_sessions.mine(self._store, **options)

    def import_from(self, path: str, **options: Any) -> ImportReport:
        """The options are those of `import_path`."""
        from pitfall.importers.run import import_path

        return import_path(self._store, path, **options)

    def to_bring_in(self) -> tuple[int, list[Source]]:
        """How many logs of past sessions are unread, and the older plugins' stores."""
        from pitfall.harnesses.past_sessions import unmined
        from pitfall.importers.run import find_sources

        return sum(unmined(self._store).values()), find_sources(self._store)

    def export(self, projects: Choice, is_json: bool) -> str:
        return exporting.as_text(self._store, projects, is_json)

    def call_tool(self, name: str, arguments: Mapping[str, Any], session: str, folder: str) -> Any:
        """Calls one of the model's tools, with a model's rights."""
        from pitfall import tools

        return tools.call(self._store, name, arguments, session, folder)
