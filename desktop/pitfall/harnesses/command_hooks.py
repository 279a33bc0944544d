"""Harnesses whose hooks are listed in a settings file, and whose log makes up for missed events."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from pitfall.harnesses.fields import Json, is_shell, text
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.log_cursor import LogCursor
from pitfall.records import times
from pitfall.records.event import Event, has_failed
from pitfall.records.ids import digest

HOOK_TOOL = "hook"  # of the MCP server, which does not list it
LATER_OUTCOME = ":finished"  # ends the id of a background command's second event
_EPISODE_CALLS = 20  # how far after a failure its fix may come


class CommandHooks(Installed):
    """Each event is a command's input, or the arguments of a call to our MCP server."""

    line_based = False
    # The harness's events that we register for, each with what it means to us:
    # "start", "before", "call", "sweep" (only read the log), "turn_end" or "end".
    hooks: tuple[tuple[str, str], ...]
    # Those that can go to the MCP server instead, each with the fields of its payload to send.
    served: Mapping[str, tuple[str, ...]] = {}
    guarded_tools = ""  # a pattern for those that the guard can concern; no other reaches it
    has_call_ids = True  # without them, a failure that is swept again would count again
    keeps_briefing = True  # in a session that is resumed
    denial = ""  # how a call's result begins if a hook denied it, where only the log tells of that

    @abstractmethod
    def calls(self, payload: Json, cursor: LogCursor) -> Iterable[Event]:
        """The events in a payload whose meaning is "call"."""

    @abstractmethod
    def asked(self, payload: Json) -> Event:
        """The call in a payload whose meaning is "before"."""

    def payload_of(self, arguments: Json, meta: Json) -> Json:
        """What a command would have been sent, from a call of the hook tool and its `_meta`."""
        return arguments

    def whose(self, payload: Json) -> Event:
        """The session, folder and agent that a payload is from."""
        return {
            "session": text(payload, "session_id"),
            "cwd": text(payload, "cwd"),
            "agent": text(payload, "agent_id"),
        }

    def cursor(self, payload: Json, root: str) -> LogCursor:
        """The log of the agent that a payload is from."""
        log = text(payload, "agent_transcript_path") or text(payload, "transcript_path")
        return LogCursor(root, log, session=text(payload, "session_id") if self.served else "")

    def event_name(self, payload: Json) -> str:
        """Which of `hooks` a payload is for."""
        return text(payload, "hook_event_name")

    def matchers(self) -> dict[str, str]:
        """By event, the tools that it is registered for, where that is not all of them."""
        return {event: self.guarded_tools for event, meaning in self.hooks if meaning == "before"}

    def events(self, payload: Json, root: str) -> Iterator[Event]:
        shared = self.whose(payload)
        for event in self._events(payload, self.cursor(payload, root)):
            yield shared | event

    def answer(self, payload: Json, context: str) -> Json | None:
        # Context given when a turn ends would force another model request, or be an error.
        if not context or self._meaning(payload) not in ("start", "call"):
            return None
        name = payload["hook_event_name"]
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}

    def stop(self, payload: Json, reason: str) -> Json:
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **denial}}

    def _meaning(self, payload: Json) -> str:
        return dict(self.hooks).get(self.event_name(payload), "")

    def _events(self, payload: Json, cursor: LogCursor) -> Iterator[Event]:
        meaning = self._meaning(payload)
        if meaning == "before":
            event = self.asked(payload)
            if self.served:
                cursor.see(_before(event))
            yield event | {"event": "before"}
            return
        if not self.has_call_ids:
            cursor.begin("swept")  # the cache may be new, or the log another than at the start
        if meaning == "start":
            is_lost = payload.get("source") == "compact" or not self.keeps_briefing
            yield {"event": "compact" if is_lost else "start"}
            cursor.begin("swept", "compactions", "denials")
        elif meaning == "call":
            if self.denial:  # first, since this call may be what the agent did instead
                yield from self._denials(cursor)
            for event in self.calls(payload, cursor):
                yield event
                if has_failed(event) or (self.served and not event.get("unread")):
                    cursor.see(self._key(event))
        elif meaning:
            yield from self._sweep(cursor, "end" if meaning == "end" else "turn_end")
        if meaning == "end":
            cursor.prune()

    def _key(self, event: Event) -> str:
        """Equal for a call as the hook heard of it and as the log has it."""
        if self.has_call_ids:
            return event.get("call_id", "")
        return digest(event["tool"], json.dumps(event["arguments"], sort_keys=True))

    def _denials(self, cursor: LogCursor) -> Iterator[Event]:
        cursor.begin("denials")
        if any(cursor.new_rows("denials", self.denial.encode())):
            seen = cursor.seen()
            for call in self._logged(cursor, cursor.new_rows("swept", peek=True)):
                is_denied = has_failed(call) and call["output"].startswith(self.denial)
                if is_denied and self._key(call) not in seen:
                    yield self._late(call, cursor)

    def _sweep(self, cursor: LogCursor, kind: Literal["turn_end", "end"]) -> Iterator[Event]:
        """The calls in the log's new rows that reached no hook, and then the event `kind`."""
        # Only with marks since the session's start does a call without one prove anything.
        is_marked, seen = bool(self.served) and cursor.has_begun("swept"), cursor.seen()
        calls = list(self._logged(cursor, cursor.new_rows("swept")))
        missed = [self._key(call) not in seen for call in calls]
        for call, is_told in zip(calls, _to_tell(calls, missed, is_marked), strict=True):
            if is_told:
                yield self._late(call, cursor)
        closing: Event = {"event": kind, "silent": True}
        agents_own = (call for call in calls if is_shell(call) and not call.get("by_user"))
        ran = [call for call in agents_own if call["exit_code"] is not None]
        if is_marked and ran:
            closing["unguarded"] = sum(_before(call) not in seen for call in ran)
        yield closing

    def _logged(self, cursor: LogCursor, rows: Iterable[Json]) -> Iterator[Event]:
        return (item for item in self.read_log(cursor.log, rows) if item["event"] == "call")

    def _late(self, call: Event, cursor: LogCursor) -> Event:
        cursor.see(self._key(call))
        if time := times.read(call.pop("time", "")):
            call["time"] = time
        return call | {"silent": True}


def _to_tell(calls: list[Event], missed: list[bool], is_marked: bool) -> Iterator[bool]:
    """For each call of a sweep, whether the memory is told of it now.

    A missed failure is. Out of its place a pass could be taken for a fix, so it is told only if
    nothing later was heard, or behind a missed command that failed. There even the calls that were
    heard come again, since one of them may be the fix; their ids keep them from counting twice.
    """
    last_heard = max((place for place, is_missed in enumerate(missed) if not is_missed), default=-1)
    episode_end = -1
    for place, call in enumerate(calls):
        is_lost_failure = missed[place] and has_failed(call)
        yield is_lost_failure or (is_marked and (place > last_heard or place <= episode_end))
        if is_lost_failure and call["exit_code"]:
            episode_end = place + _EPISODE_CALLS


def _before(call: Event) -> str:
    """The mark that the guard has seen a call."""
    return f"before {call['call_id'].removesuffix(LATER_OUTCOME)}"
