"""What a person can do. The app and the command line reach the core only through here.

They read single records from the `Store`. Connecting, mining, importing and the demo lie above
the core, in harnesses/, importers/ and trials/.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Each module is loaded when one of its names is first used, so a command pays only for its own.
# `name:own` gives a name that would say too little here.
USE_CASES = {
    # Open the store, and follow its files.
    "store.store": "Store",
    "memory.opening": "open_store refresh refresh_paths",
    # Choose settings and projects.
    "store.disk.settings": "GROUPS Setting language setting_named",
    "memory.settings": "configure settings_or_defaults",
    "memory.projects": "folder_of project_at project_named project_names register set_mode",
    "store.disk.checkouts": "working_tree:top_of",
    "memory.relinking": "link unlink",
    # Find lessons, and failures that are none yet.
    "store.queries.listing": "Listed",
    "memory.lessons.lesson_list": "LessonList review_queue:queue",
    "memory.search.query": "matching_set search",
    "memory.search.excerpt": "why_matched",
    "memory.search.failures": "Failure Failures",
    # Look at a lesson, and at the calls behind it.
    "memory.root_causes": "root_cause_label root_cause_of root_causes",
    "memory.lessons.story": "Happening Story story_of timeline",
    "memory.lessons.episode": "Call Episode episode_among latest_episode",
    "memory.lessons.pair": "pair_of",
    "learn.command.tool_names": "runs_commands",
    # See what the model is told.
    "memory.briefing.render": "Briefing briefing:render",
    "memory.gate.told": "Gate Told",
    "learn.record": "Run",
    "learn.claims": "Support",
    "memory.gate.fixes": "Judged",
    "memory.gate.wording": "REASONS with_advice",
    "memory.briefing.promotions": "all_promoted",
    # Add, change and merge lessons.
    "memory.lessons.save": "Mode Saved save",
    "memory.capture.past": "make_lesson",
    "memory.lessons.edit": "edit keepable make_global mark_fix_wrong merge set_status",
    "memory.lessons.twins": "join_twins:join",
    # Erase for good.
    "memory.lessons.forget": "forget forget_project to_forget:named",
    "memory.lessons.leaks": "Sighting erase_from_evidence erase_secrets lessons_holding"
    " search_evidence",
    # Review lessons, and rule on conflicts.
    "memory.lessons.review_queue": "Reason reason_for",
    "memory.lessons.review": "Case Ruled Ruling case_of review:rule written",
    "memory.lessons.conflicts": "Dispute Party disputes show_disputes:show",
    "memory.lessons.rulings": "adjudicate",
    # Have the guard stop a command.
    "memory.guard.rules": "Guarded Stop add_rule checked_command guarded remove_rule"
    " suggested_command would_stop",
    # Share lessons with a team, and trust theirs.
    "memory.exchange.repository": "FileEdit",
    "memory.checkout.shared_folder": "SHARED_FOLDER:FOLDER",
    "memory.team.sharing": "obstacle_to_sharing share traces_of unshare",
    "memory.team.trust": "Offer Survey",
    "memory.team.updates": "fresh_surveys grant revoke survey_at top_of",
    # Promote lessons into AGENTS.md.
    "memory.briefing.promoted": "INSTRUCTION_FILES:FILES",
    "memory.exchange.agents_md": "demote promote",
    # Read summaries and usage.
    "memory.periods": "Period bounds first_day",
    "memory.reports.summaries": "Comparison Heading Line Summary summaries:available key_ago"
    " summarise week_before",
    "memory.reports.costs": "Cost",
    "memory.repairs.wording": "cost_text",
    "memory.reports.summary_text": "summary_text:markdown",
    "memory.reports.summary_files": "write_summary:write",
    "memory.reports.usage": "Effect Heard Scope Usage Week estimated_tokens heard_from usage",
    # See who changed what, undo it, and check the log.
    "memory.lessons.audit_log": "AuditRow Versions audit_rows versions",
    "memory.lessons.undo": "Undone obstacle_to_undoing undo",
    "memory.reports.self_check": "Verdict skipped_files verify",
    "store.verifying": "Flaw",
    # Export, and read what an import or a mining run did.
    "memory.exchange.exporting": "export_text:as_text export:write write_anywhere",
    "memory.exchange.importing": "ImportReport Source",
    "memory.exchange.mining": "MiningReport",
}

if TYPE_CHECKING:  # the same again, for editors and mypy; a test compares the two
    from pitfall.learn.claims import Support
    from pitfall.learn.command.tool_names import runs_commands
    from pitfall.learn.record import Run
    from pitfall.memory.briefing.promoted import FILES as INSTRUCTION_FILES
    from pitfall.memory.briefing.promotions import all_promoted
    from pitfall.memory.briefing.render import Briefing
    from pitfall.memory.briefing.render import render as briefing
    from pitfall.memory.capture.past import make_lesson
    from pitfall.memory.checkout.shared_folder import FOLDER as SHARED_FOLDER
    from pitfall.memory.exchange.agents_md import demote, promote
    from pitfall.memory.exchange.exporting import as_text as export_text
    from pitfall.memory.exchange.exporting import write as export
    from pitfall.memory.exchange.exporting import write_anywhere
    from pitfall.memory.exchange.importing import ImportReport, Source
    from pitfall.memory.exchange.mining import MiningReport
    from pitfall.memory.exchange.repository import FileEdit
    from pitfall.memory.gate.fixes import Judged
    from pitfall.memory.gate.told import Gate, Told
    from pitfall.memory.gate.wording import REASONS, with_advice
    from pitfall.memory.guard.rules import (
        Guarded,
        Stop,
        add_rule,
        checked_command,
        guarded,
        remove_rule,
        suggested_command,
        would_stop,
    )
    from pitfall.memory.lessons.audit_log import AuditRow, Versions, audit_rows, versions
    from pitfall.memory.lessons.conflicts import Dispute, Party, disputes
    from pitfall.memory.lessons.conflicts import show as show_disputes
    from pitfall.memory.lessons.edit import (
        edit,
        keepable,
        make_global,
        mark_fix_wrong,
        merge,
        set_status,
    )
    from pitfall.memory.lessons.episode import Call, Episode, episode_among, latest_episode
    from pitfall.memory.lessons.forget import forget, forget_project
    from pitfall.memory.lessons.forget import named as to_forget
    from pitfall.memory.lessons.leaks import (
        Sighting,
        erase_from_evidence,
        erase_secrets,
        lessons_holding,
        search_evidence,
    )
    from pitfall.memory.lessons.lesson_list import LessonList
    from pitfall.memory.lessons.lesson_list import queue as review_queue
    from pitfall.memory.lessons.pair import pair_of
    from pitfall.memory.lessons.review import (
        Case,
        Ruled,
        Ruling,
        case_of,
        written,
    )
    from pitfall.memory.lessons.review import rule as review
    from pitfall.memory.lessons.review_queue import Reason, reason_for
    from pitfall.memory.lessons.rulings import adjudicate
    from pitfall.memory.lessons.save import Mode, Saved, save
    from pitfall.memory.lessons.story import Happening, Story, story_of, timeline
    from pitfall.memory.lessons.twins import join as join_twins
    from pitfall.memory.lessons.undo import Undone, obstacle_to_undoing, undo
    from pitfall.memory.opening import open_store, refresh, refresh_paths
    from pitfall.memory.periods import Period, bounds, first_day
    from pitfall.memory.projects import (
        folder_of,
        project_at,
        project_named,
        project_names,
        register,
        set_mode,
    )
    from pitfall.memory.relinking import link, unlink
    from pitfall.memory.repairs.wording import cost_text
    from pitfall.memory.reports.costs import Cost
    from pitfall.memory.reports.self_check import Verdict, skipped_files, verify
    from pitfall.memory.reports.summaries import (
        Comparison,
        Heading,
        Line,
        Summary,
        key_ago,
        summarise,
        week_before,
    )
    from pitfall.memory.reports.summaries import available as summaries
    from pitfall.memory.reports.summary_files import write as write_summary
    from pitfall.memory.reports.summary_text import markdown as summary_text
    from pitfall.memory.reports.usage import (
        Effect,
        Heard,
        Scope,
        Usage,
        Week,
        estimated_tokens,
        heard_from,
        usage,
    )
    from pitfall.memory.root_causes import root_cause_label, root_cause_of, root_causes
    from pitfall.memory.search.excerpt import why_matched
    from pitfall.memory.search.failures import Failure, Failures
    from pitfall.memory.search.query import matching_set, search
    from pitfall.memory.settings import configure, settings_or_defaults
    from pitfall.memory.team.sharing import obstacle_to_sharing, share, traces_of, unshare
    from pitfall.memory.team.trust import Offer, Survey
    from pitfall.memory.team.updates import fresh_surveys, grant, revoke, survey_at, top_of
    from pitfall.store.disk.checkouts import top_of as working_tree
    from pitfall.store.disk.settings import GROUPS, Setting, language, setting_named
    from pitfall.store.queries.listing import Listed
    from pitfall.store.store import Store
    from pitfall.store.verifying import Flaw
else:
    _HOMES = {
        entry.partition(":")[0]: (module, entry.rpartition(":")[2])
        for module, names in USE_CASES.items()
        for entry in names.split()
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, own = _HOMES[name]
        globals()[name] = found = getattr(import_module(f"pitfall.{module}"), own)
        return found
