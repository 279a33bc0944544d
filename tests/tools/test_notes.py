import pytest

from pitfall.memory.settings import configure
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused
from tests.support import remembering
from tests.support.command_line import hit_and_fix, session
from tests.support.past_session import write_past_session


def contents(call, query, **more):
    return [item["content"] for item in call("recall", query=query, **more)["items"]]


def test_retain_drops_duplicates_and_keeps_text_whole(call):
    text = "Run `task_queue_worker` with 2>&1"
    result = call("retain", items=[{"content": text, "context": "jobs"}, {"content": text.upper()}])
    assert (result["stored"], len(set(result["ids"]))) == (1, 1)
    (item,) = call("recall", query="queue")["items"]
    assert item | {"timestamp": ""} == {
        "id": result["ids"][0],
        "kind": "note",
        "content": text,
        "context": "jobs",
        "source": "retain",
        "timestamp": "",
        "score": 1,
        "readonly": False,
        "importance": 0.7,
        "sessionId": "s1",
    }


@pytest.mark.parametrize("content", [" ", "x" * 65_500], ids=["blank", "no room for front matter"])
def test_retain_saves_nothing_if_an_item_is_bad(call, content):
    with pytest.raises(Refused, match="Item 2"):
        call("retain", items=[{"content": "good"}, {"content": content}])
    assert contents(call, "good") == []


def test_secrets_never_reach_the_disk(store, call):
    call("learn", memory="Deploy with ghp_" + "a1B2" * 9)
    assert contents(call, "deploy") == ["Deploy with [REDACTED]"]
    assert remembering.files_holding(store, "a1B2a1B2") == []


def test_what_was_typed_into_a_file_is_cleaned_on_the_way_out(store, call):
    note = remembering.note(store, "Deploy with the key")
    remembering.edit_by_hand(store, note, "the key", "\u202eghp_" + "a1B2" * 9 + "\n  indented")
    assert contents(call, "deploy") == ["Deploy with [REDACTED]\n  indented"]


def test_a_password_typed_as_a_key_of_its_own_stays_in_that_file(store, call):
    note = remembering.note(store, "Deploy with the key")
    remembering.edit_by_hand(store, note, "kind:", "password: Hunter2xyz\nkind:")
    assert contents(call, "deploy") == ["Deploy with the key"]
    assert remembering.files_holding(store, "Hunter2xyz") == [f"{note.id}.md"]


def test_recall_covers_every_kind_of_this_project(store, call, shop, blog):
    hit_and_fix(shop)
    call("learn", memory="pytest needs the database")
    call("memory_save", topic="tests", content="Prefer pytest fixtures", scope="user")
    call("learn", memory="The blog has no pytest", cwd=blog)
    found = call("recall", query="how do I run pytest?")["items"]
    assert sorted(item["source"] for item in found) == ["capture", "learn", "recipe", "save"]
    assert {item["kind"] for item in found} == {"fact", "note", "pitfall"}
    assert len(contents(call, "pytest", limit=2)) == 2
    assert contents(call, 'NEAR("zebra" OR *') == []
    configure(store, {"projectScoped": False}, PERSON)
    assert len(contents(call, "pytest")) == 5


def test_ids_round_trip_between_the_tools(call):
    pitfall = {"title": "Port taken", "symptom": "EADDRINUSE", "advice": "zebra"}
    ids = {
        call("learn", memory="zebra lesson")["id"],
        call("retain", items=[{"content": "zebra note"}])["ids"][0],
        call("memory_save", topic="t", content="zebra fact", scope="project")["id"],
        call("pitfall_remember", **pitfall)["id"],
    }
    assert {item["id"] for item in call("recall", query="zebra")["items"]} == ids
    for key in ids:
        assert key in call("reflect", query="zebra")["message"]
        assert (
            call("memory_edit", op="update", id=key, content=f"okapi {key}")["status"] == "updated"
        )
        assert call("recall", query=key)["items"][0]["id"] == key
        assert call("pitfall_resolve", id=key[:8])["ok"]
        assert call("memory_edit", op="forget", id=key)["status"] == "forgotten"
        assert call("memory_edit", op="forget", id=key)["status"] == "not_found"


def test_invalidating_records_the_replacement(store, call):
    old, new = (call("learn", memory=f"The port is {port}")["id"] for port in (80, 81))
    assert (
        call("memory_edit", op="invalidate", id=old, replacement_id="zz")["status"] == "not_found"
    )
    result = call("memory_edit", op="invalidate", id=old, replacement_id=new)
    assert result["status"] == "invalidated"
    assert contents(call, "port") == ["The port is 81"]
    assert store.lessons.get(old).replaced_by == new


def test_what_a_person_wrote_or_edited_is_read_only(store, call):
    written = remembering.note(store, "Deploy on Mondays", PERSON)
    edited = remembering.note(store, "Deploy on Fridays")
    remembering.edit_by_hand(store, edited, "Fridays", "Tuesdays")
    for lesson in (written, edited):
        for op in ("update", "forget", "invalidate"):
            assert call("memory_edit", op=op, id=lesson.id, content="x")["status"] == "not_editable"
    assert [item["readonly"] for item in call("recall", query="deploy")["items"]] == [True, True]


def test_reflect_groups_ranks_drops_repeats_and_flags_disputes(store, call, shop):
    for name in ("s1", "s2", "s3"):
        hit_and_fix(shop, name)
    fact = {"topic": "test-runner", "scope": "project"}
    call("memory_save", **fact, content="Use pytest")
    call("memory_save", **fact, content="Use unittest, not pytest")
    once = call("learn", memory="pytest is slow on Mondays")["id"]
    twice = [call("learn", memory="pytest needs the database.")["id"]]
    twice.append(remembering.note(store, "Pytest needs the database").id)
    result = call("reflect", query="pytest")
    text = result["message"]
    headings = [line for line in text.splitlines() if line.startswith("## ")]
    assert headings[0] == "## Root cause: Program not found or wrong one chosen"
    assert sorted(headings[1:]) == ["## Notes", "## Topic: test-runner"]
    assert result["count"] == 5  # with the recipe
    assert "hit in 3 sessions; fix worked 3 of 3 times" in text
    assert "- DISPUTED, awaiting the user's ruling: Use pytest [" in text
    assert "unittest" not in text
    assert text.count("needs the database") == 1
    assert max(map(text.index, twice)) < text.index(once)


def test_reflect_favours_the_context(call):
    call("retain", items=[{"content": "Deploy from Linux"}, {"content": "Deploy from Windows"}])
    for system in ("Linux", "Windows"):
        assert system in call("reflect", query="deploy", context=system)["message"].splitlines()[1]


def test_mining_reads_this_projects_sessions_once(call, home, shop, blog):
    write_past_session(home, shop, "past-1")
    write_past_session(home, blog, "past-2")
    result = call("mine_sessions")
    assert (result["available"], result["sessions"], result["mined"]) == (True, 1, 1)
    assert "uv run" in call("pitfall_list")["lessons"][0]["advice"]
    assert call("mine_sessions")["mined"] == 0
    assert call("pitfall_list", cwd=blog)["lessons"] == []


def test_recall_and_reflect_quote_past_sessions(store, call, home, shop):
    write_past_session(home, shop, "past-1", said="The invoices are rounded half up")
    (item,) = call("recall", query="invoices rounded")["items"]
    assert (item["source"], item["readonly"], item["sessionId"]) == ("session", True, "past-1")
    assert "half up [session past-1]" in call("reflect", query="invoices rounded")["message"]
    configure(store, {"sessionRecall": False}, PERSON)
    assert contents(call, "invoices rounded") == []


def test_recall_puts_the_answer_to_a_question_first(store, call, shop):
    hit_and_fix(shop)
    remembering.note(store, "How I do the release: run the script in the docs, then do the tag")
    remembering.note(store, "The theme is dark")
    first, *others = contents(call, "how do I run the tests")
    assert "uv run pytest" in first
    assert "The theme is dark" not in others


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("how do I run the tests", "Test with"),
        ("How do I test this?", "Test with"),
        ("怎么运行测试", "Test with"),
        ("测试怎么跑？", "Test with"),
        ("how do I set up a new worktree", "To set up"),
        ("如何安装依赖", "To set up"),
    ],
)
def test_recall_answers_with_the_recipes_first(store, call, shop, question, first):
    session(shop, "s1", ("uv sync --all-extras", "", 0), ("uv run pytest", "3 passed", 0))
    for number in range(70):
        text = f"Run the tests, run tests {number}: 运行测试, 安装依赖, set up a new worktree"
        remembering.note(store, text, PERSON, importance=1.0)
    found = contents(call, question)
    assert found[0].startswith(first)
    assert any("uv sync --all-extras" in text for text in found[:2])


def test_recall_finds_this_projects_failures_that_are_no_lesson(call, shop, blog):
    failing = ("python check.py", "AssertionError: totals differ", 1)
    session(shop, "s1", failing), session(shop, "s2", failing)
    session(blog, "s3", ("python other.py", "AssertionError: totals differ elsewhere", 1))
    assert contents(call, "why do the totals differ?") == [
        "`python check.py` failed with `AssertionError: totals differ` (2 times). No fix is known."
    ]
