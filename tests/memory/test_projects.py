import shutil
import subprocess

import pytest

from pitfall.memory.projects import project_at, project_named, register, set_mode
from pitfall.records.change import PERSON
from tests.support.remembering import edit_by_hand, files_holding

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *words):
    who = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    subprocess.run(["git", *who, *map(str, words)], cwd=folder, check=True, capture_output=True)


def repository(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def identity(store, folder):
    return register(store, project_at(store, str(folder))).id


def test_subfolders_and_worktrees_belong_to_their_repository(store, tmp_path):
    main = repository(tmp_path / "shop")
    (main / "web").mkdir()
    (main / "web" / "AGENTS.md").touch()
    git(main, "commit", "--allow-empty", "-m", "start")
    git(main, "worktree", "add", tmp_path / "feature")
    assert len({identity(store, f) for f in (main, main / "web", tmp_path / "feature")}) == 1


def test_without_git_the_nearest_agents_file_marks_the_project(store, tmp_path):
    (tmp_path / "notes" / "drafts").mkdir(parents=True)
    (tmp_path / "notes" / "CLAUDE.md").touch()
    assert project_at(store, str(tmp_path / "notes" / "drafts")).name == "notes"


def test_clones_of_one_remote_are_one_project_and_no_credential_is_kept(store, tmp_path):
    first = repository(tmp_path / "a", "https://dev:hunter2@example.com/acme/shop.git")
    second = repository(tmp_path / "b", "git@example.com:acme/shop")
    assert identity(store, first) == identity(store, second)
    assert files_holding(store, "hunter2") == []


def test_folders_that_share_a_name_are_two_projects(store, tmp_path):
    first, second = repository(tmp_path / "a" / "shop"), repository(tmp_path / "b" / "shop")
    assert identity(store, first) != identity(store, second)


def test_a_project_stays_itself_when_its_remote_is_added_or_renamed(store, tmp_path):
    folder = repository(tmp_path / "shop")
    before = identity(store, folder)
    git(folder, "remote", "add", "origin", "https://example.com/acme/shop")
    assert identity(store, folder) == before
    git(folder, "remote", "set-url", "origin", "https://example.com/acme/store")
    assert identity(store, folder) == before
    assert identity(store, repository(tmp_path / "new", "https://example.com/acme/store")) == before
    assert project_named(store, "shop").id == before


@pytest.mark.parametrize("mode", ["normal", "isolated", "ignored"])
def test_a_project_keeps_its_mode_while_its_file_does_not_parse(store, shop, project, mode):
    set_mode(store, project, mode, PERSON)
    edit_by_hand(store, store.projects.get(project.id), "aliases:", "aliases: [")
    assert store.projects.get(project.id) is None
    assert project_at(store, str(shop)).mode == mode


def test_looking_at_a_project_writes_nothing(store, shop):
    project_at(store, str(shop))
    assert store.changes.count() == 0
    assert [path.name for path in shop.iterdir()] == [".git"]
