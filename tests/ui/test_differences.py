from hypothesis import given
from hypothesis import strategies as st

from pitfall.ui.differences import by_line, by_word
from pitfall.ui.widgets.charts import ticks

TEXTS = st.text("ab -=\n缩进<&")


def joined(spans, marked=None):
    return "".join(span.text for span in spans if marked in (None, bool(span.behind)))


@given(TEXTS, TEXTS)
def test_both_texts_stay_whole_and_what_is_unmarked_is_shared(old, new):
    left, right = by_word(old, new)
    assert (joined(left), joined(right)) == (old, new)
    assert joined(left, marked=False) == joined(right, marked=False)


def test_the_largest_lessons_are_compared_at_their_ends():
    left, right = by_word("a b " * 16_000 + "old", "a b " * 16_000 + "new")
    assert (joined(left, marked=True), joined(right, marked=True)) == ("old", "new")


def test_lines_that_look_like_a_diff_s_own_are_kept():
    assert joined(by_line("---\n@@ a", "---\n@@ b")) == "  ---\n- @@ a\n+ @@ b"


@given(st.integers(0, 10**7))
def test_an_axis_reaches_the_highest_value_in_a_few_steps(highest):
    assert ticks(highest)[-1] >= max(highest, 1)
    assert 2 <= len(ticks(highest)) <= 5
