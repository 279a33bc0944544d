import pytest

from pitfall.front import Memory
from pitfall.memory.gate import Gate
from pitfall.memory.lessons import edit
from pitfall.memory.lessons.answers import save_answer
from pitfall.memory.lessons.episode import pair_of
from pitfall.memory.lessons.lesson_list import Filter
from pitfall.memory.lessons.review import rule
from pitfall.records import times
from pitfall.records.errors import Refused, Stale
from tests.support.command_line import NOT_FOUND, hit_and_fix, hit_and_fix_riskily, session
from tests.support.remembering import MODEL, file_of, happen, pitfall

MISSING = ("python sync.py", "ModuleNotFoundError: No module named 'psycopg2'", 1)


@pytest.fixture
def memory(store):
    with Memory(store.root) as memory:
        yield memory


def the(memory, word):
    memory.refresh()
    (found,) = (x for x in memory.select(None, ["active"], ["pitfall"]) if word in x.symptom)
    return found


def case(memory, word, session=""):
    return memory.story(the(memory, word), session).case


def reasons(memory):
    memory.refresh()
    return [*memory.to_review(10).values()]


def test_only_what_recurs_with_no_remedy_or_is_hit_although_told_waits(memory, shop):
    hit_and_fix(shop)
    session(shop, "s2", MISSING, ("uv run pytest", "3 passed", 0))
    assert reasons(memory) == []
    session(shop, "s3", MISSING, MISSING, MISSING)
    hit_and_fix(shop, "s4")
    assert reasons(memory) == ["unconfirmed", "hit-again"]  # the costliest first


def test_what_the_record_has_ended_needs_nobody(memory, shop):
    for name in ("s1", "s2"):
        session(shop, name, MISSING)
    assert reasons(memory) == ["unconfirmed"]
    session(shop, "s3", ("python sync.py", "done", 0))
    assert reasons(memory) == []


def test_what_came_back_is_first(memory, shop):
    hit_and_fix(shop)
    memory.set_status([the(memory, "pytest")], "resolved")
    for name in ("s2", "s3"):
        session(shop, name, MISSING, MISSING)
    hit_and_fix(shop, "s4")
    assert reasons(memory) == ["came-back", "unconfirmed"]


@pytest.mark.parametrize(
    "ruling", ["right", "use-call", "write", "wrong-fix", "not-a-pitfall", "not-now"]
)
def test_each_ruling_is_one_change_by_a_person_that_can_be_undone(memory, store, shop, ruling):
    hit_and_fix(shop), hit_and_fix(shop, "s2")
    lesson = the(memory, "pytest")
    before = file_of(store, lesson).read_bytes()
    with pytest.raises(Refused, match="Only a person"):
        rule(Gate(store), [lesson], ruling, MODEL, text="Use uv")
    change, _ = memory.review([lesson], ruling, text="Use uv")
    assert (change.who, reasons(memory)) == ("person", [])
    with pytest.raises(Stale):
        memory.review([lesson], ruling, text="Use uv")
    memory.undo(change.id)
    assert (file_of(store, lesson).read_bytes(), reasons(memory)) == (before, ["hit-again"])


def test_not_now_changes_nothing_that_is_told_and_lasts_until_the_next_hit(memory, store, shop):
    hit_and_fix(shop), hit_and_fix(shop, "s2")
    memory.promote([the(memory, "pytest")], str(shop), "GEMINI.md", {}, dry_run=False)
    before = case(memory, "pytest").told
    memory.review([the(memory, "pytest")], "not-now")
    after = case(memory, "pytest").told
    assert (after.line, after.standing) == (before.line, "proven")
    assert not store.changes.is_outdated(after.id, "promote")
    hit_and_fix(shop, "s3")
    assert reasons(memory) == ["hit-again"]


def test_confirming_keeps_a_told_line_and_a_guess_is_taken_only_when_shown(memory, shop):
    hit_and_fix_riskily(shop), hit_and_fix_riskily(shop, "s2")
    before = case(memory, "SSL")
    memory.review([before.lesson], "right")
    assert case(memory, "SSL").told.line == before.told.line != ""
    for ruling in ("use-guess", "use-call"):
        with pytest.raises(Refused, match="only by itself"):
            memory.review([the(memory, "SSL")], ruling, was_shown=False)
    memory.review([the(memory, "SSL")], "use-guess")
    assert case(memory, "SSL").told.line == before.if_guessed
    assert "-k" in before.if_guessed


def test_a_chosen_call_replaces_what_was_told(memory, shop):
    passing = f"{shop}/.venv/bin/pytest -q 2>&1 | tail -5"
    session(shop, "s1", ("pytest", NOT_FOUND, 127), ("ls", "a.py", 0), (passing, "3 passed", 0))
    memory.review([the(memory, "pytest")], "write", text="Ask IT")
    shown = case(memory, "pytest")
    memory.review([shown.lesson], "use-call", call=shown.episode.numbered(1))
    shown = case(memory, "pytest")
    assert shown.told.line.endswith(": run `<root>/.venv/bin/pytest -q`.")
    pair = pair_of(shown.lesson, shown.fix, shown.episode)
    assert pair == ("pytest", "<root>/.venv/bin/pytest -q")


def test_an_episode_is_dated_and_has_no_bystanders(memory, shop):
    calls = ("git commit -m wip", "python -m pytest --version", "gh pr create", "uv run pytest")
    session(shop, "s1", ("pytest", NOT_FOUND, 127), *((x, "ok", 0) for x in calls))
    episode = case(memory, "pytest").episode
    assert [call.command for call in episode.calls][-1:] == ["uv run pytest"]
    assert all("pytest" in call.command for call in episode.calls)
    assert episode.entry.session == "s1"
    assert all(call.time for call in (episode.failure, *episode.calls))


def test_the_episode_shows_the_fix_unless_a_session_is_asked_for(memory, shop):
    session(shop, "s1", ("pytest tests/first.py", NOT_FOUND, 127))
    script = "echo 'starting the checks; all of them' && {} tests/second.py -q"
    script += "; echo 'the checks are over'"
    calls = (script.format("pytest"), NOT_FOUND, 127), (script.format("uv run pytest"), "ok", 0)
    session(shop, "s2", *calls)
    session(shop, "s3", ("pytest tests/third.py", NOT_FOUND, 127))
    shown = case(memory, "pytest")
    assert pair_of(shown.lesson, shown.fix, shown.episode) == (
        "… pytest tests/second.py -q …",
        "… uv run pytest tests/second.py -q …",
    )
    assert case(memory, "pytest", "s3").episode.failure.command == "pytest tests/third.py"


def test_an_agents_answer_ends_the_wait_and_keeps_its_words_when_confirmed(memory, store, shop):
    session(shop, "s1", MISSING), session(shop, "s2", MISSING)
    answer = "Ask for the database driver first."
    save_answer(Gate(store), the(memory, "psycopg2"), answer, MODEL)
    assert reasons(memory) == []
    memory.review([the(memory, "psycopg2")], "right")
    assert case(memory, "psycopg2").told.line == answer
    with pytest.raises(Refused, match="person"):
        edit.edit(store, the(memory, "psycopg2"), MODEL, content="Something else")


def test_a_models_wrong_advice_is_taken_out(memory, store):
    memory.review([pitfall(store, fixes=(), content="Reboot", author="model")], "wrong-fix")
    assert case(memory, "pytest").told.advice == ""


def test_a_persons_advice_stands_under_the_title_that_they_were_shown(memory, shop):
    session(shop, "s1", ("tree", "bash: tree: command not found", 127))
    memory.language = "zh"
    before = case(memory, "tree")
    preview = memory.line_with(before.lesson, "改用 find")
    memory.review([before.lesson], "write", text="改用 find")
    assert case(memory, "tree").told.line == preview
    assert preview.startswith(before.told.title)
    assert before.told.title != before.lesson.title


def test_the_listing_agrees_with_the_lessons_and_can_count_one_period(memory, store):
    ruff, make = pitfall(store, "ruff"), pitfall(store, "make")
    old = "2020-01-01T00:00:00.000Z"
    for lesson, time in ((ruff, old), (ruff, None), (make, old)):
        happen(store, lesson, time=time)
        happen(store, lesson, time=time, kind="cost", times=3, size=40)

    def figures(span=None):
        return {x.id: (x.hits, x.lost_calls, x.lost_seconds) for x in memory.listed(span)}

    tally = memory.lesson(ruff.id).tally
    assert figures()[ruff.id] == (tally.occurrences, tally.lost_calls, tally.lost_seconds)
    assert figures(("2021", times.now() + "~")) == {ruff.id: (1, 4, 40)}
    memory.merge(memory.lesson(ruff.id), memory.lessons([make.id]))
    assert figures(("2019", "2021")) == {ruff.id: (2, 8, 80)}


def test_a_filter_by_standing_agrees_with_the_gate(memory, shop):
    hit_and_fix(shop), session(shop, "s2", MISSING)
    proven, unconfirmed = the(memory, "pytest"), the(memory, "psycopg2")
    for mark, lesson in (("proven", proven), ("unconfirmed", unconfirmed)):
        found = memory.narrowed(memory.listed(), "", Filter(kind="pitfall", mark=mark))
        assert [each.id for each in found] == [lesson.id]
