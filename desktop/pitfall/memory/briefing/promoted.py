"""Which lessons a project's instruction files hold. The files are the truth."""

import os
import re
from collections.abc import Iterable

from pitfall.memory.projects import folder_of
from pitfall.records.ids import digest
from pitfall.records.lesson import team_origin
from pitfall.store.disk import atomic
from pitfall.store.store import Store

FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
START, END = "<!-- pitfall-memory:start -->", "<!-- pitfall-memory:end -->"
MAX_BYTES = 1024 * 1024
_SURELY_READ = 32 * 1024  # Codex drops the rest of a file


def promoted_ids(top: str, names: Iterable[str] = FILES) -> set[str]:
    return {key for name in names for key in _ids(_text(top, name, MAX_BYTES))}


def read_by_harness(top: str, reads: Iterable[str]) -> set[str]:
    """The ids in the files that `Harness.instruction_files` names, or that those import."""
    texts = []
    for choices in reads if top else ():
        present = (name for name in choices.split("|") if os.path.isfile(os.path.join(top, name)))
        name = next(present, "")
        texts.append(_text(top, name, _SURELY_READ))
        if name in FILES[1:] and re.search(r"(?m)^@(?:\./)?AGENTS\.md\s*$", texts[-1]):
            texts.append(_text(top, FILES[0], _SURELY_READ))
    return {key for text in texts for key in _ids(text)}


def _ids(text: str) -> list[str]:
    block = text.partition(START)[2].partition(END)[0]
    return re.findall(r"(?m)<!-- ([a-z0-9_-]{1,80}) -->[ \t\r]*$", block) if block else []


def _text(top: str, name: str, most: int) -> str:
    return atomic.read_text(os.path.join(top, name), most)


def all_promoted(store: Store) -> set[str]:
    """The ids of the lessons that any project's instruction files hold."""
    tops = ((project.id, folder_of(store, project)) for project in store.projects.all())
    found = [(key, public_id) for key, top in tops if top for public_id in promoted_ids(top)]
    return {key for pair in found for key in (pair[1], digest(team_origin(*pair)))}
