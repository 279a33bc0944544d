import pytest
from pitfall.records.standing import score_of, standing_of

from pitfall.memory.lessons import edit, twins
from pitfall.memory.lessons.answers import save_answer
from pitfall.memory.lessons.lesson_list import queue
from pitfall.memory.lessons.pair import pair_of
from pitfall.memory.lessons.review import case_of, rule
from pitfall.memory.lessons.review_queue import reason_for
from pitfall.memory.lessons.undo import undo
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused, Stale
from tests.support.command_line import NOT_FOUND, hit_and_fix, hit_and_fix_riskily, session
from tests.support.remembering import MODEL, file_of, pitfall

MISSING = ("python sync.py", "ModuleNotFoundError: No module named 'psycopg2'", 1)


def waiting(store):
    store.scan()
    return [(row.title, reason_for(row).key) for row in queue(store)]


def the(store, word):
    store.scan()
    (found,) = (x for x in store.lessons.select(statuses=["active"]) if word in x.title + x.symptom)
    return found


def reasons(store):
    return [reason for _, reason in waiting(store)]


def test_a_confirmed_lesson_leaves_until_it_is_hit_again_though_told(store, shop):
    hit_and_fix(shop)
    assert reasons(store) == ["new"]
    told = case_of(store, the(store, "pytest")).told
    rule(store, [the(store, "pytest")], "right", PERSON)
    assert (reasons(store), standing_of(the(store, "pytest"))) == ([], "written")
    assert case_of(store, the(store, "pytest")).told == told
    session(shop, "s2", ("uv run pytest", "3 passed", 0))
    assert reasons(store) == []
    hit_and_fix(shop, "s3")
    assert reasons(store) == ["hit-again"]


def test_repeats_come_first_and_then_the_most_hit(store, shop):
    hit_and_fix(shop)
    hit_and_fix(shop, "s2")
    session(shop, "s3", *[("tree", "bash: tree: command not found", 127)] * 3, MISSING)
    assert reasons(store) == ["hit-again", "unconfirmed", "unconfirmed"]
    assert [row.occurrences for row in queue(store)] == [2, 3, 1]
    assert queue(store)[0].trend == (0, 0, 0, 0, 0, 0, 2)


@pytest.mark.parametrize("ruling", ["right", "use-call", "write", "wrong-fix", "not-a-pitfall"])
def test_each_ruling_is_one_change_by_a_person_that_can_be_undone(store, shop, ruling):
    hit_and_fix(shop)
    lesson = the(store, "pytest")
    before = file_of(store, lesson).read_bytes()
    with pytest.raises(Refused, match="Only a person"):
        rule(store, [lesson], ruling, MODEL, text="Use uv")
    change, _ = rule(store, [lesson], ruling, PERSON, text="Use uv")
    assert (change.who, reasons(store)) == ("person", [])
    with pytest.raises(Stale):
        rule(store, [lesson], ruling, PERSON, text="Use uv")
    undo(store, change.id, PERSON)
    assert (file_of(store, lesson).read_bytes(), reasons(store)) == (before, ["new"])


def test_a_chosen_call_replaces_what_was_told(store, shop):
    passing = f"{shop}/.venv/bin/pytest -q 2>&1 | tail -5"
    session(shop, "s1", ("pytest", NOT_FOUND, 127), ("ls", "a.py", 0), (passing, "3 passed", 0))
    rule(store, [the(store, "pytest")], "write", PERSON, text="Ask Ann")
    case = case_of(store, the(store, "pytest"))
    rule(store, [case.lesson], "use-call", PERSON, call=case.episode.numbered(2))
    case = case_of(store, the(store, "pytest"))
    assert case.told.endswith(": run `<root>/.venv/bin/pytest -q`.")
    assert pair_of(case.lesson, case.fix, case.episode) == ("pytest", "<root>/.venv/bin/pytest -q")
    session(shop, "s2", (passing, "3 passed", 0))
    assert score_of(the(store, "pytest"), case.fix).worked == 1


def test_failed_and_worked_come_from_one_episode_and_are_cut(store, shop):
    session(shop, "s1", ("pytest tests/first.py", NOT_FOUND, 127))
    script = "echo 'starting the checks; all of them' && {} tests/second.py -q"
    script += "; echo 'the checks are over'"
    calls = (script.format("pytest"), NOT_FOUND, 127), (script.format("uv run pytest"), "ok", 0)
    session(shop, "s2", *calls)
    session(shop, "s3", ("pytest tests/third.py", NOT_FOUND, 127))
    case = case_of(store, the(store, "pytest"))
    assert pair_of(case.lesson, case.fix, case.episode) == (
        "… pytest tests/second.py -q …",
        "… uv run pytest tests/second.py -q …",
    )


def test_a_risky_fix_is_approved_only_alone_and_seen(store, shop):
    hit_and_fix(shop)
    hit_and_fix_riskily(shop, "s2")
    safe, risky = the(store, "pytest"), the(store, "SSL")
    assert rule(store, [safe, risky], "right", PERSON).ids == [safe.id]
    for ruling in ("right", "use-call"):
        with pytest.raises(Refused, match="risky"):
            rule(store, [risky], ruling, PERSON, was_shown=False)
    rule(store, [risky], "right", PERSON)
    assert "-k" in case_of(store, the(store, "SSL")).told


def test_an_agents_answer_is_new_and_keeps_its_words_when_confirmed(store, shop):
    session(shop, "s1", MISSING)
    rule(store, [the(store, "psycopg2")], "right", PERSON)
    assert (reasons(store), standing_of(the(store, "psycopg2"))) == ([], "unconfirmed")
    save_answer(store, the(store, "psycopg2"), "Run scripts with `uv run`.", MODEL)
    assert reasons(store) == ["new"]
    rule(store, [the(store, "psycopg2")], "right", PERSON)
    confirmed = the(store, "psycopg2")
    assert (reasons(store), case_of(store, confirmed).told) == ([], "Run scripts with `uv run`.")
    with pytest.raises(Refused, match="person"):
        edit.edit(store, confirmed, MODEL, content="Something else")


def test_a_models_wrong_advice_is_taken_out(store):
    lesson = pitfall(store, fixes=(), content="Reboot", author="model")
    rule(store, [lesson], "wrong-fix", PERSON)
    assert (reasons(store), case_of(store, the(store, "pytest")).told) == ([], "")


def test_the_same_lesson_of_two_projects_becomes_one(store, shop, tmp_path):
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    for folder in (shop, tmp_path / "blog"):
        session(folder, folder.name, ("python x.py", "bash: python: command not found", 127))
        session(folder, folder.name, ("python3 x.py", "done", 0))
    store.scan()
    first, second = store.lessons.select()
    assert [x.id for x in twins.twins_of(store, first)] == [second.id]
    change = twins.join(store, first, PERSON)
    joined = the(store, "python")
    assert (joined.project, joined.tally.occurrences) == ("global", 2)
    assert "python3" in case_of(store, joined).told
    undo(store, change.id, PERSON)
    isolated = store.projects.get(second.project)._replace(mode="isolated")
    store.commit("project", PERSON, put=[isolated])
    assert twins.twins_of(store, store.lessons.get(first.id)) == []
