import pytest

from tests.support.command_line import hit_and_fix


@pytest.fixture
def moved(pitfall, shop, tmp_path, monkeypatch):
    """The project's new folder, which nothing ties to the old one."""
    hit_and_fix(shop)
    pitfall("save", "Use Postgres", "--topic", "database")
    monkeypatch.chdir(tmp_path)
    moved = shop.rename(tmp_path / "store")
    monkeypatch.chdir(moved)
    return moved


def projects(pitfall):
    return [(x["name"], x["mode"], x["lessons"]) for x in pitfall.json("project")]


@pytest.mark.parametrize("name", ["shop", "../shop"])
def test_a_folder_is_linked_to_its_former_project(pitfall, moved, name):
    (moved / "shop").mkdir()
    assert "uv run" not in pitfall("brief")
    assert "has joined shop" in pitfall("project", "link", name)
    assert "uv run" in pitfall("brief")
    assert [x["folder"] for x in pitfall.json("project")] == [str(moved)]


def test_what_was_learned_meanwhile_comes_along_and_undo_takes_it_back(pitfall, moved):
    pitfall("save", "Deploy on Mondays")
    pitfall("project", "isolated")
    before = projects(pitfall)
    pitfall("project", "link", "shop")
    assert projects(pitfall) == [("shop", "isolated", 4)]
    pitfall("undo")
    assert projects(pitfall) == before
    pitfall("audit", "--verify")


def test_a_joined_project_s_evidence_can_be_forgotten_and_its_lessons_stay(pitfall, moved):
    hit_and_fix(moved, "s2")
    pitfall("save", "Deploy on Mondays")
    pitfall("project", "link", "shop")
    (pitfall_row,) = pitfall.json("list", "--kind", "pitfall")
    assert pitfall_row["occurrences"] == 2
    pitfall("project", "forget", "--yes", "--project", "store")
    assert [name for name, *_ in projects(pitfall)] == ["shop"]
    assert [x["category"] for x in pitfall.json("list")].count("") == 2
    pitfall("audit", "--verify")


def test_a_link_is_refused_with_its_reason(pitfall, moved):
    assert pitfall.run("project", "link").is_refusal(2, "project to join")
    assert pitfall.run("project", "ignored", "shop").is_refusal(2, "no other action")
    assert pitfall.run("project", "link", "blog").is_refusal(1, "No other project")
    assert pitfall.run("project", "unlink").is_refusal(1, "Nothing is known")
    pitfall("save", "Use MySQL", "--topic", "database")
    assert pitfall.run("project", "link", "shop").is_refusal(1, "differ on database")


def test_a_clone_is_unlinked_and_later_clones_stay_with_the_remote(pitfall, shop, tmp_path):
    blog, later = tmp_path / "blog", tmp_path / "later"
    for folder in (shop, blog, later):
        (folder / ".git").mkdir(parents=True, exist_ok=True)
        (folder / ".git" / "config").write_text('[remote "origin"]\nurl = example.com:acme/base\n')
    hit_and_fix(shop)

    def is_briefed(folder):
        return "uv run" in pitfall("brief", "--project", folder)

    pitfall("project", "unlink", "--project", blog)
    assert not is_briefed(blog)
    pitfall("undo")
    assert is_briefed(blog)
    pitfall("project", "unlink", "--project", blog)
    pitfall("save", "Posts are in Markdown", "--project", blog)
    assert [is_briefed(folder) for folder in (shop, blog, later)] == [True, False, True]
