"""How two lessons on the same thing become one, be it in a merge, a sync or an import."""

from collections.abc import Iterable
from typing import get_args

from pitfall.records.ids import digest
from pitfall.records.lesson import Fix, FixState, Lesson, Standing
from pitfall.records.text import normalise

_DESCRIPTIONS = ("symptom", "advice", "root_cause", "rule", "category")


def combined(kept: Lesson, other: Lesson) -> Lesson:
    """`kept` with the fixes, signatures and tags of `other`, and with the words that it lacked.

    Words keep their author. A lesson that stays a person's takes a model's advice only as a fix,
    which the gate judges apart from the lesson.
    """
    both = kept._replace(
        signatures=tuple(dict.fromkeys((*kept.signatures, *other.signatures))),
        fixes=combined_fixes(kept.fixes, other.fixes),
        severity=max(kept.severity, other.severity),
        example=kept.example or other.example,
    )
    gains_advice = other.content and not kept.content
    if kept.personal and not other.personal:
        advice = [answer(kept, other.content)] if gains_advice else []
        return both._replace(fixes=combined_fixes(both.fixes, advice))
    both = both._replace(
        **{name: getattr(other, name) for name in _DESCRIPTIONS if not getattr(kept, name)},
        tags=tuple(dict.fromkeys((*kept.tags, *other.tags))),
    )
    if not gains_advice:
        return both
    return both._replace(content=other.content, author="person" if other.personal else other.author)


def combined_fixes(kept: Iterable[Fix], others: Iterable[Fix]) -> tuple[Fix, ...]:
    """Each fix once. Of two versions the warier counts, then the surer, then the fuller."""
    fixes = list(kept)
    for other in others:
        place = next((n for n, fix in enumerate(fixes) if _is_same(fix, other)), None)
        if place is None:
            fixes.append(other)
        elif _precedence(other) > _precedence(ours := fixes[place]):
            # The journal and open conflicts know it by our id.
            fixes[place] = other._replace(id=ours.id)
    return tuple(fixes)


def answer(lesson: Lesson, text: str) -> Fix:
    """A model's advice on a lesson, as a fix. The same words give the same fix."""
    key = f"model {digest(normalise(text))}"
    return Fix(digest(lesson.id, key), text, key=key, standing="written", reason="model")


def _is_same(one: Fix, other: Fix) -> bool:
    return one.id == other.id or (one.key or one.text) == (other.key or other.text)


def _precedence(fix: Fix) -> tuple[int, int, int, str]:
    """The last part only makes two machines choose alike."""
    fullness = sum(getattr(fix, name) != default for name, default in Fix._field_defaults.items())
    wariness, sureness = get_args(FixState).index(fix.state), get_args(Standing).index(fix.standing)
    return wariness, sureness, fullness, str(fix._replace(id=""))
