"""Root causes: the patterns that pitfalls are grouped into."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from pitfall.locations import resource
from pitfall.memory.rulebook import read_resource
from pitfall.records.lesson import Lesson
from pitfall.records.untrusted import plain_name
from pitfall.store.disk import atomic

_CAUSE_OF_CATEGORY = {
    "sandbox": "sandbox-boundary", "runtime": "runtime-resolution", "encoding": "cjk-encoding",
    "network": "network-credentials", "git": "git-workflow", "tooling": "tool-contract",
    "command": "command-execution",
}  # fmt: skip


def root_cause_of(lesson: Lesson) -> str:
    """Always one plain word, whatever an import or a pulled file has put there."""
    return plain_name(lesson.root_cause) or _CAUSE_OF_CATEGORY.get(lesson.category, "unknown")


def root_cause_label(cause: str, language: str = "en") -> str:
    """A cause from a user's rule is its own label."""
    return _labels().get(cause, {}).get(language, cause)


def root_causes() -> list[str]:
    return list(_labels())


def root_cause_names() -> dict[str, list[str]]:
    """For each cause, its labels and the other words that people use for it."""
    return {
        cause: [names["en"], names["zh"], *names.get("also", "").split()]
        for cause, names in _labels().items()
    }


@cache
def _labels() -> dict[str, dict[str, str]]:
    return dict(read_resource(atomic.read(resource("root-causes.yaml")) or b""))


def commonest_causes(lessons: Iterable[Lesson]) -> list[tuple[str, int]]:
    """Each root cause that has happened, with its failures, the most frequent first."""
    counts: Counter[str] = Counter()
    for lesson in (x for x in lessons if x.tally.occurrences and not x.merged_into):
        counts[root_cause_of(lesson)] += lesson.tally.occurrences
    return counts.most_common()
