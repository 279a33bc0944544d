from itertools import permutations

import pytest

from pitfall.records.combining import combined, combined_fixes
from pitfall.records.lesson import Fix, Lesson

GUESS = Fix("a", "use tox", key="tox")
CAPTURED = Lesson("one", "pitfall", author="hook", signatures=("x",), fixes=(GUESS,))
ADVISED = Lesson("two", "pitfall", author="model", content="Use nox.", signatures=("y", "x"))


def test_blanks_are_filled_and_words_keep_their_author():
    both = combined(CAPTURED, ADVISED._replace(severity=3, category="shell"))
    assert both == CAPTURED._replace(
        author="model", content="Use nox.", signatures=("x", "y"), severity=3, category="shell"
    )
    assert combined(both, ADVISED) == both


@pytest.mark.parametrize("own", [{"author": "person"}, {"hand_edited": True}])
def test_a_persons_lesson_takes_a_models_advice_as_a_fix(own):
    both = combined(CAPTURED._replace(**own), ADVISED._replace(category="shell"))
    assert (both.personal, both.content, both.category) == (True, "", "")
    assert [(fix.text, fix.is_vouched) for fix in both.fixes[1:]] == [("Use nox.", False)]
    assert combined(both, ADVISED) == both


def test_of_two_versions_of_a_fix_the_warier_counts_then_the_surer():
    proven = GUESS._replace(standing="proven")
    rising = [GUESS, proven, GUESS._replace(state="held"), GUESS._replace(state="wrong")]
    for one, other in permutations(rising, 2):
        assert combined_fixes([one], [other]) == (max(one, other, key=rising.index),)
    assert combined_fixes([GUESS], [proven._replace(id="b")]) == (proven,)
