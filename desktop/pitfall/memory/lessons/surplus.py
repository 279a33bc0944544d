"""What release 1.1.0 kept of captured calls, and this one would not.

That is long opaque tokens, the output of calls that passed, calls that only looked around, and
files in the cache. What a person or a model wrote is never surplus.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pitfall.learn.command.parsed_call import arguments_of, parse_call
from pitfall.records.call import Call
from pitfall.records.lesson import SHARED, Fix, Lesson
from pitfall.records.secrets import has_opaque_token, opaque_tokens_in, shortened
from pitfall.store.disk import traces

_OLD_FILE = r"^cache/passes/|\.(?:marks|watches|guard|(?:_|s[\w-]*)\.(?:trail|started))$"
_CAPTURED = ("command", "output", "symptom")
# The learner keeps the path of a working tree whole, though a part of it may look like a token.
_ABSOLUTE_PATH = r"""(?<![\w:/+.-])(?:/|[A-Za-z]:\\+)[\w.-]++[/\\][^\s"'`]*+"""


def files(root: str) -> list[str]:
    """The files in the cache that nothing reads any more."""
    cached = traces.paths(root, ["cache/passes", "cache/sessions"])
    return [path for path in cached if re.search(_OLD_FILE, path)]


def lesson_without(lesson: Lesson) -> Lesson:
    """The lesson with the opaque tokens of its captured text cut, wherever the learner put them."""
    learned = [fix for fix in lesson.fixes if _is_learned(fix)]
    captured = [text for fix in learned for text in (fix.command, *fix.steps)]
    captured += [lesson.example.command, lesson.example.output] if lesson.example else []
    derived = ["title", "symptom", "advice", "signatures", "example"]
    if lesson.author == "hook" and not lesson.hand_edited:
        captured += [lesson.symptom, lesson.content, lesson.context]
        derived += ["content", "context"]
    cut = _cutting(captured)
    fixes = tuple(cut(fix) if fix in learned else fix for fix in lesson.fixes)
    return lesson._replace(**{name: cut(getattr(lesson, name)) for name in derived}, fixes=fixes)


def evidence_without(row: Any) -> Any:
    """A row of evidence as this release would have written it."""
    if not isinstance(row, dict):  # a crash tore it
        return _cutting([str(row)])(row)
    rest = {name: value for name, value in row.items() if name != "said"}
    calls = row["episode"] if isinstance(row.get("episode"), list) else []
    if calls and "said" not in row:  # else it is today's stop, with the one call after it
        calls = rest["episode"] = list(_calls_kept(calls))
    rows = (each for each in (row, *calls) if isinstance(each, dict))
    return row | _cutting(str(each.get(name, "")) for each in rows for name in _CAPTURED)(rest)


def _calls_kept(episode: list[Any]) -> Iterable[Any]:
    for call in episode:
        if not isinstance(call, dict) or "time" in call:  # which only this release notes
            yield call
        elif call.get("in_fix") or not _only_looks(str(call.get("tool")), str(call.get("command"))):
            yield {k: value for k, value in call.items() if k != "output" or call.get("failed")}


def _only_looks(tool: str, command: str) -> bool:
    return parse_call(Call("", tool, arguments_of(tool, command))).only_looks


def _is_learned(fix: Fix) -> bool:
    return bool(fix.key) and not fix.is_an_answer and fix.reason != SHARED


def _cutting(captured: Iterable[str]) -> Callable[[Any], Any]:
    """A function that cuts, in any record or data, the opaque tokens that `captured` holds."""
    texts = (re.sub(_ABSOLUTE_PATH, " ", text) for text in captured if has_opaque_token(text))
    tokens = sorted(set().union(*map(opaque_tokens_in, texts)), key=len, reverse=True)

    def cut(text: str) -> str:
        for token in tokens:
            text = text.replace(token, shortened(token))
        return text

    return partial(traces.with_texts, change=cut) if tokens else lambda value: value
