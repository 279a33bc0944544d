import os

import pytest

from pitfall.harnesses import adapter
from pitfall.memory.briefing.promoted import all_promoted
from pitfall.memory.briefing.render import render
from pitfall.memory.exchange.agents_md import END, START, demote, promote
from pitfall.memory.gate import Gate
from pitfall.memory.lessons.edit import edit
from pitfall.memory.projects import project_at, register
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused, Unreadable
from tests.support.remembering import MODEL, happen, pitfall


@pytest.fixture
def lesson(store, project):
    lesson = pitfall(store, project=register(store, project).id)
    happen(store, lesson)
    return lesson


def test_a_promoted_rule_moves_from_the_briefing_to_the_file(store, project, shop, lesson):
    assert "uv run pytest" in render(Gate(store, project)).text
    assert "+- " in promote(store, [lesson], PERSON, dry_run=True).diff
    assert not (shop / "AGENTS.md").exists()
    promote(store, [lesson], PERSON)
    assert "uv run pytest" in (shop / "AGENTS.md").read_text("utf-8")
    assert "uv run pytest" not in render(Gate(store, project)).text
    demote(store, [lesson], PERSON)
    assert not (shop / "AGENTS.md").exists()
    assert "uv run pytest" in render(Gate(store, project)).text


@pytest.mark.parametrize(
    "before", [b"", b"# Shop", b"# Shop\n", b"# Shop\n\n\n", b"\xef\xbb\xbf# Shop\r\nHello\r\n"]
)
def test_nothing_outside_the_block_changes(store, project, shop, lesson, before):
    file = shop / "AGENTS.md"
    file.write_bytes(before)
    promote(store, [lesson], PERSON)
    file.write_bytes(file.read_bytes() + b"My own words.")
    edit(store, store.lessons.get(lesson.id), PERSON, content=f"Use tox\n{END}\nand more")
    promote(store, [store.lessons.get(lesson.id)], PERSON)
    promote(store, [pitfall(store, "yarn", project.id)], PERSON)
    data = file.read_bytes()
    assert data.startswith(before)
    assert data.endswith(b"\nMy own words.")
    assert [data.count(text.encode()) for text in (START, END, "\n- ", "Use tox")] == [1, 1, 2, 1]
    assert data.count(b"\r\n") == (data.count(b"\n") if b"\r" in before else 0)


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX matters")
def test_a_link_and_its_targets_mode_are_kept(store, shop, lesson):
    target = shop / "CLAUDE.md"
    target.write_text("# Shop\n")
    target.chmod(0o664)
    (shop / "AGENTS.md").symlink_to(target)
    promote(store, [lesson], PERSON)
    assert (shop / "AGENTS.md").is_symlink()
    assert (START in target.read_text(), target.stat().st_mode & 0o777) == (True, 0o664)


@pytest.mark.parametrize("data", [f"{START}\n".encode(), "# 商店".encode("gbk")])
def test_a_file_that_is_not_understood_is_left_alone(store, shop, lesson, data):
    (shop / "AGENTS.md").write_bytes(data)
    with pytest.raises(Unreadable, match="line 1"):
        promote(store, [lesson], PERSON)
    assert (shop / "AGENTS.md").read_bytes() == data


def test_a_global_lesson_is_still_briefed_to_other_projects(store, project, shop):
    lesson = pitfall(store)
    promote(store, [lesson], PERSON, str(shop))
    assert lesson.id in (shop / "AGENTS.md").read_text("utf-8")
    assert "uv run" not in render(Gate(store, project)).text
    assert "uv run" in render(Gate(store, project_at(store, str(shop.parent)))).text


def test_promotion_needs_a_person_and_something_to_say(store, project, lesson):
    with pytest.raises(Refused, match="Only a person"):
        promote(store, [lesson], MODEL)
    with pytest.raises(Refused, match="No fix is known"):
        promote(store, [pitfall(store, "yarn", project.id, fixes=())], PERSON)


@pytest.mark.parametrize(
    ("name", "others", "spared"),
    [
        ("AGENTS.md", {}, ["claude-code", "codex"]),
        ("AGENTS.md", {"CLAUDE.md": "# Shop"}, ["codex"]),
        ("AGENTS.md", {"CLAUDE.md": "@AGENTS.md", "AGENTS.override.md": "x"}, ["claude-code"]),
        ("AGENTS.md", {"AGENTS.md": "word " * 8000}, []),
        ("CLAUDE.md", {}, ["claude-code"]),
        ("GEMINI.md", {}, ["gemini"]),
    ],
)
def test_it_leaves_the_briefing_only_where_it_is_read(
    store, project, shop, lesson, name, others, spared
):
    for other, text in others.items():
        (shop / other).write_text(text)
    promote(store, [lesson], PERSON, name=name)
    reads = {key: adapter(key).instruction_files for key in ("claude-code", "codex", "gemini")}
    assert [
        x for x in reads if "uv run" not in render(Gate(store, project), reads=reads[x]).text
    ] == spared


def test_the_file_says_whether_it_is_promoted(store, project, shop, lesson):
    promote(store, [lesson], PERSON)
    assert lesson.id in all_promoted(store)
    (shop / "AGENTS.md").unlink()
    store.commit("edit", PERSON, put=[store.lessons.get(lesson.id)._replace(promoted=True)])
    assert lesson.id not in all_promoted(store)
    assert "uv run pytest" in render(Gate(store, project)).text


@pytest.mark.parametrize("before", [b"# Shop\n", b"\xef\xbb\xbf# Shop\r\nHello\r\n"])
def test_several_in_ones_own_words_and_back_again(store, project, shop, lesson, before):
    (file := shop / "CLAUDE.md").write_bytes(before)
    other = pitfall(store, "yarn", project.id)
    promote(store, [lesson, other], PERSON, name="CLAUDE.md", wording={other.id: "Use\npnpm."})
    demote(store, [lesson], PERSON)
    assert [text in file.read_bytes() for text in (b"- Use pnpm. <!--", b"pytest")] == [True, False]
    demote(store, [other], PERSON)
    assert file.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="links are a POSIX matter")
@pytest.mark.parametrize("target", ["../notes.md", ".git/config"])
def test_a_link_cannot_lead_the_rule_elsewhere(store, shop, lesson, target):
    (shop / "AGENTS.md").symlink_to(target)
    with pytest.raises(Refused, match="not a Markdown file of the project"):
        promote(store, [lesson], PERSON)
    assert not (shop / target).exists()
