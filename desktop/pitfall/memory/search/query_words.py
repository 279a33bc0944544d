"""From what someone typed to what the index is asked, and to why a lesson matched."""

import re
from functools import cache

from pitfall.memory.root_causes import root_cause_names
from pitfall.records.lesson import Lesson
from pitfall.records.text import one_line
from pitfall.store.index import tokens

_SHORTEST_NAME = 4  # of the beginning of a cause's name, in an alphabet
_MAX_CHARACTERS = 2000
_FILLER = (
    r"(?i)(?<![\w.'/-])(?:a|about|an|and|any|are|at|be|can|could|did|do|does|for|from|get|here|how"
    r"|i|in|is|it|me|my|of|on|or|our|should|that|the|there|this|to|was|we|what|when|where|which"
    r"|why|with|you)(?![\w'/-]|\.\w)|为什么|怎么样|怎么|怎样|如何|什么|请问|[的吗呢]"
)
_PLURAL_OR_GERUND = r"(?i)\b([a-z]{3,}?[^\Wsui])s\b|\b([a-z]{4,}?)(?<!nn)ing\b"
# Jobs whose programs do not have the job's name at the start of a word.
_JOBS = (
    ("test", "测试", "pytest", "unittest", "jest", "vitest", "rspec", "phpunit", "ctest"),
    ("lint", "eslint", "pylint", "ruff", "clippy", "rubocop"),
    ("format", "fmt", "gofmt", "rustfmt", "prettier"),
    ("build", "构建", "编译", "compile"),
    ("run", "运行", "running"),
)
# By a recipe's job, the words with which people ask for it.
_ASKING_FOR = {
    "set-up": r"set(?:ting)?[ -]?up|install\w*|bootstrap|dependenc\w+|安装|依赖|初始化|环境",
    "build": r"build\w*|compil\w+|构建|编译|打包",
    "test": r"test(?:s|ing)?|测试|单测",
    "check": r"(?:type)?check\w*|lint\w*|检查",
}
_BEFORE, _MOST = 8, 120


def jobs_named(text: str) -> set[str]:
    """Which of setting up, building, testing and checking the text speaks of."""
    patterns = ((job, rf"(?i)(?<![a-z])(?:{x})(?![a-z])") for job, x in _ASKING_FOR.items())
    return {job for job, pattern in patterns if re.search(pattern, text[:_MAX_CHARACTERS])}


def gist(question: str) -> str:
    """A question without the words that any question has, and without endings. Never empty."""
    bare = re.sub(_FILLER, " ", question[:_MAX_CHARACTERS])
    stems = re.sub(_PLURAL_OR_GERUND, lambda found: found[1] or found[2], bare)
    return stems if tokens.terms(stems) else question


def clauses(query: str, loose: bool = False) -> list[str]:
    """An FTS5 expression for each word, which also matches the cause that the word names.

    `loose` is for a question: a job's name then matches its usual programs too.
    """
    found = []
    for term in tokens.terms(query, loose=loose):
        others = [_phrase(cause) for cause in _causes_called(word_of(term))]
        for job in _JOBS if loose else ():
            if word_of(term) in job[:2]:
                others += tokens.terms(" ".join(job))
        found.append(f"({' OR '.join(dict.fromkeys([term, *others]))})")
    whole = [_phrase(cause) for cause in _causes_called(query.strip().casefold())]
    return [f"({' OR '.join([clause, *whole])})" for clause in found]


def causes_named(query: str) -> set[str]:
    names = (query.strip().casefold(), *map(word_of, tokens.terms(query)))
    return {cause for name in names for cause in _causes_called(name)}


def word_of(term: str) -> str:
    """The text that one of `tokens.terms` looks for."""
    first, *pairs = term.strip('"*').split()
    return first + "".join(pair[1:] for pair in pairs)


def _phrase(cause: str) -> str:
    return f'body : "{tokens.indexed(cause)}"'


def _causes_called(word: str) -> list[str]:
    def fits(name: str) -> bool:
        if not word.isascii():
            return len(word) > 1 and word in name
        is_label = " " in name and " " not in word  # its first word alone says too little
        is_begun = len(word) >= _SHORTEST_NAME and not is_label and name.startswith(word)
        return is_begun or word == name

    return [cause for cause, names in _names().items() if any(map(fits, names))]


@cache
def _names() -> dict[str, list[str]]:
    named = root_cause_names().items()
    return {key: [name.casefold() for name in names] for key, names in named if key != "unknown"}


def why_matched(lesson: Lesson, query: str) -> tuple[str, str] | None:
    """A field's name and its text around a word that the title lacks. None if it lacks none."""
    title = (lesson.title or lesson.topic).casefold()
    missing = [word for word in map(word_of, tokens.terms(query)) if word not in title]
    fields = [
        ("content", lesson.content),
        *(("fix", fix.text) for fix in lesson.fixes),
        ("symptom", lesson.symptom),
        ("command", lesson.example.command if lesson.example else ""),
        ("context", lesson.context),
        ("tags", ", ".join(lesson.tags)),
        ("root_cause", lesson.root_cause),
        ("category", lesson.category),
        ("id", lesson.id),
    ]
    for word in missing:
        for name, text in fields:
            if (at := (line := one_line(text)).lower().find(word)) >= 0:
                start = 0 if name == "root_cause" else max(0, at - _BEFORE)
                return name, "…" * bool(start) + line[start : start + _MOST]
    is_by_cause = missing and lesson.root_cause in causes_named(query)
    return ("root_cause", lesson.root_cause) if is_by_cause else None
