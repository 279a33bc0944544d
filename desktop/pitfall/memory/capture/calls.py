"""From an event to a call: what is noted of it, what is kept of it, and its row in the record."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pitfall.learn import record
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import MAX_COMMAND, ParsedCall, parse_call
from pitfall.learn.command.words import file_name, is_script
from pitfall.learn.failure.error_words import passed_jobs
from pitfall.learn.record import Run
from pitfall.learn.values import text_of
from pitfall.memory.capture.session_state import SessionState, checksum
from pitfall.records import times
from pitfall.records.call import ROOT, Call
from pitfall.records.event import Event, has_failed
from pitfall.records.ids import digest, new_id, session_id
from pitfall.records.secrets import captured, mask, masked
from pitfall.records.text import clip, head_and_tail
from pitfall.store.disk import runs
from pitfall.store.disk.checkouts import checkout_id, is_repository, top_of

if TYPE_CHECKING:
    from pitfall.learn.failure.diagnosis import Diagnosis

STOPPED = "Pitfall Memory: nothing ran."
_MAX_OUTPUT, _MAX_ARGUMENT, _MAX_SWITCH, _MAX_TEXT = 9000, 600, 200, 300
_MAX_ITEMS, _DEEPEST = 30, 3
_MARGIN = 18_000  # masking reads this far past a cut, since half a secret no longer looks like one
_CONTENTS = ("old", "new", "content", "text", "prompt", "patch", "edits")
_OWN_TOOLS = (
    "pitfall_list", "pitfall_remember", "pitfall_resolve", "pitfall_review", "pitfall_summary",
    "retain", "recall", "reflect", "memory_edit", "learn", "mine_sessions", "memory_save",
    "memory_read",
)  # fmt: skip


def is_captured(tool: str, settings: Mapping[str, Any]) -> bool:
    chosen = [name.lower() for name in settings["captureTools"]]
    return bool(settings["capture"]) and tool not in _OWN_TOOLS and (not chosen or tool in chosen)


def is_a_stop(event: Event) -> bool:
    """True if the event is only the harness's echo of the guard's stop."""
    is_refused = has_failed(event) or event.get("cancelled", False)
    return is_refused and STOPPED in (event.get("output") or "")[:200]


def call_id(event: Event) -> str:
    """The same for one call, whether it is seen live or in its session's log."""
    own = event.get("call_id") or new_id()
    return digest(session_id(event.get("session", "")), event.get("agent", ""), own)


def top_for(event: Event) -> str:
    """The call's working tree. From a folder that only holds repositories, the one it enters."""
    cwd, arguments = event.get("cwd") or ".", event.get("arguments") or {}
    top = top_of(cwd)
    if is_repository(top):
        return top
    jobs = parse_call(Call("", event.get("tool", ""), arguments, cwd=cwd, root=top)).jobs
    entered = top_of(os.path.normpath(os.path.join(top, jobs[0].folder))) if jobs else top
    return entered if entered.startswith(top + os.sep) and is_repository(entered) else top


def read_call(event: Event, state: SessionState) -> tuple[Call, ParsedCall]:
    """The event's call, not yet masked, knowing which of its files the session has made."""
    call = Call(
        call_id(event),
        event.get("tool", ""),
        event.get("arguments") or {},
        event.get("output") or "",
        event.get("exit_code"),
        bool(event.get("is_error")),
        bool(event.get("timed_out")),
        bool(event.get("cancelled")),
        event.get("cwd", ""),
        top_for(event),
        time=event.get("time") or times.now(),
    )
    jobs = parse_call(call).jobs
    if event.get("event") == "call":
        _note_files(call, jobs, state)
    words = (word for job in jobs for word in (*job.launcher, *job.arguments, *job.variables))
    names = {file_name(word.rpartition("=")[2].partition("::")[0]) for word in words}
    made = set(state.made)
    call = call._replace(made=tuple(sorted(x for x in names if made and checksum(x) in made)))
    return call, parse_call(call)


def _note_files(call: Call, jobs: tuple[Job, ...], state: SessionState) -> None:
    written = [checksum(file_name(path)) for job in jobs for path in job.writes]
    said = call.output[:200].lower()
    is_new = "created" in said or "\na " in said or "content" in call.arguments
    is_edit = call.tool == "edit" or any(job.name in ("sed", "perl") for job in jobs)
    state.edited.add_once(*written)
    state.made.add_once(*written * (is_new or not is_edit))


def to_keep(call: Call, is_shell: bool, with_output: bool) -> Call:
    """Masked and cut to size. Without its output, it also loses what a tool was given to write."""

    def cleaned(value: Any, most: int, depth: int) -> Any:
        if isinstance(value, str):
            return head_and_tail(_captured(head_and_tail(value, most + _MARGIN), call.root), most)
        if not isinstance(value, dict | list):
            return value
        if not depth:
            return "…"
        if isinstance(value, list):
            return [cleaned(item, most, depth - 1) for item in value[:_MAX_ITEMS]]
        # Each with its name, since `hunter2` is a secret only after `password`.
        items = list(value.items())[:_MAX_ITEMS]
        return masked({name[:100]: cleaned(item, most, depth - 1) for name, item in items})

    arguments = dict(call.arguments)
    if not (with_output or is_shell):
        arguments = {
            name: value
            for name, value in arguments.items()
            if len(str(value)) <= _MAX_SWITCH and not any(x in name.lower() for x in _CONTENTS)
        }
    return call._replace(
        arguments=cleaned(arguments, MAX_COMMAND if is_shell else _MAX_ARGUMENT, _DEEPEST),
        output=cleaned(call.output, _MAX_OUTPUT, 0) if with_output else "",
    )


def _captured(text: str, top: str) -> str:
    """The working tree's own path stays whole, though a part of it may look like a token."""
    if len(top) < 2:
        return str(captured(text))
    return str(captured(text.replace(top, "/\x01"))).replace("/\x01", top)


def record_runs(
    root: str,
    project_id: str,
    session: str,
    call: Call,
    parsed: ParsedCall,
    failure: Diagnosis | None,
    state: SessionState,
    batch: str = "",
) -> None:
    """Appends a shell call's simple commands to its project's record. Mining gives its `batch`."""
    if not parsed.is_shell or call.cancelled:
        return
    if failure is None and mask(parsed.text) != parsed.text:  # a failed call is masked already
        parsed = parse_call(call._replace(arguments=masked(dict(call.arguments))))
    jobs, failed = parsed.jobs, failure.job if failure else None
    # Behind a pipe, a later run of the same tests may have passed.
    is_hidden_work = failure and failure.verdict == "work" and not call.has_failed
    stopped = failed if failure and failure.is_sure and not is_hidden_work else None
    found = []
    for job, has_passed in zip(jobs, passed_jobs(call, parsed, stopped), strict=True):
        if job.activity != "nothing" and not (parsed.is_remote and job.name != jobs[0].name):
            run = _run(job, call)._replace(outcome="passed" if has_passed else "unknown")
            is_failed = job == failed and not (has_passed and jobs.count(job) > 1)
            found.append(_as_failed(run, failure, state) if failure and is_failed else run)
        if job == failed and any(later.joiner == "&&" for later in jobs[jobs.index(job) + 1 :][:1]):
            break  # the rest never ran
    if failure and failed in parsed.inner and failed not in jobs:
        found.append(_as_failed(_run(failure.job, call), failure, state))
    row = {
        "id": call.id[:8],
        "time": call.time,
        "session": session_id(session),
        "batch": batch,
        "checkout": checkout_id(call.root),
        "shell": call.tool * (call.tool != "bash"),
        "seconds": call.seconds,
        "prepared": "prepared" in state.flags,
        "runs": list(map(record.stored, found)),
    }
    if found:
        runs.append(root, project_id, {name: value for name, value in row.items() if value})
    if any(run.outcome != "failed" and record.brings_programs(run) for run in found):
        state.flags.add_once("prepared")


def form_of(job: Job, top: str) -> Run:
    """A job's form as the record has it: masked, and the same in every checkout."""
    run = record.run_of(job)
    opening, marks, folder = (_rooted(text, top) for text in run[:3])
    return Run(opening, marks, folder)


def _run(job: Job, call: Call) -> Run:
    run = form_of(job, call.root)
    is_a_runner = not (job.script or is_script(job.launcher[-1]) or job.launcher[0][:1] == "$")
    is_new_test = job.activity == "test" and is_a_runner  # it is run as the project's others are
    is_of_one_task = job.body or (job.is_scratch and not is_new_test and job.activity != "install")
    if job.activity not in record.KEEP_THEIR_TEXT or is_of_one_task:
        return run
    rooted = job._replace(
        variables=tuple(_with_root(word, call.root) for word in job.variables),
        typed=tuple(_with_root(word, call.root) for word in job.typed),
    )
    return run._replace(activity=job.activity, text=clip(captured(text_of(rooted)), _MAX_TEXT))


def _rooted(text: str, top: str) -> str:
    return str(captured(_with_root(text, top)))


def _with_root(text: str, top: str) -> str:
    return text.replace(top, ROOT) if len(top) > 1 else text


def _as_failed(run: Run, failure: Diagnosis, state: SessionState) -> Run:
    signature = digest(failure.signature) if failure.signature else ""
    if failure.verdict == "ordinary" or not failure.is_sure:
        return run._replace(outcome="unknown")
    if failure.verdict == "work":
        is_unedited = checksum(file_name(failure.file)) not in state.edited
        file = clip(captured(failure.file), _MAX_SWITCH) * is_unedited
        return run._replace(outcome="work", signature=signature, blamed=file)
    return run._replace(outcome="failed", signature=signature, blamed=_blamed(run, failure))


def _blamed(run: Run, failure: Diagnosis) -> str:
    """The word or mark of the form that the error objects to, or nothing."""
    rule, key, marks = failure.rule, record.plain_path(failure.key), run.marks.split()
    if rule and rule.misplaced:
        return record.MISPLACED * (record.MISPLACED in marks)
    if rule and rule.category == "shell":
        is_a_glob = record.BARE_GLOB in marks and "=" in failure.symptom
        return record.BARE_GLOB if is_a_glob else record.BACKTICKS * (record.BACKTICKS in marks)
    if not (rule and key and failure.never_ran) or rule.key == "program":
        return ""
    options = (mark for mark in marks if mark.lstrip("-") == key.lstrip("-").partition("=")[0])
    return next(options, key if key in run.opening.split() else "")
