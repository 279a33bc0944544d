import shutil
import subprocess

import pytest

from pitfall.memory.capture.calls import top_for
from pitfall.memory.projects import folder_of, project_at, project_named, register, set_mode
from pitfall.records.change import PERSON
from pitfall.records.ids import digest
from pitfall.records.project import Alias, Project
from pitfall.store.disk.checkouts import checkout_at, top_of
from pitfall.store.disk.remotes import plain_remote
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


def known_to_an_earlier_release(store, folder, remote):
    """Its projects were named after the first remote as it was written."""
    here = project_at(store, str(folder)).aliases[-1]
    earlier = Project("shop", aliases=(Alias(remote=remote), here), id=digest(remote))
    return register(store, earlier).id


AZURE = [
    "https://acme@dev.azure.com/acme/Shop/_git/Shop",
    "https://dev.azure.com/acme/_git/Shop",
    "git@ssh.dev.azure.com:v3/acme/Shop/Shop",
    "https://acme.visualstudio.com/DefaultCollection/Shop/_git/Shop",
    "acme@vs-ssh.visualstudio.com:v3/acme/Shop/Shop",
]


@pytest.mark.parametrize(
    "urls", [AZURE, ["https://github.com/acme/shop", "ssh://git@ssh.github.com:443/acme/shop"]]
)
def test_a_host_s_forms_of_one_remote_give_one_id(store, tmp_path, urls):
    folders = [repository(tmp_path / str(n), url) for n, url in enumerate(urls)]
    assert {project_at(store, str(x)).id for x in folders} == {digest(plain_remote(urls[0]))}
    other = repository(tmp_path / "other", urls[0].replace("acme/", "acme/else/"))
    assert identity(store, other) != identity(store, folders[0])


@pytest.mark.parametrize("where", ["--local", "--global", "included"])
def test_a_short_name_is_spelled_out_as_git_does(store, home, tmp_path, where):
    short = repository(tmp_path / "a", "work:shop")
    if where == "included":
        git(short, "config", "--global", "include.path", "more")
        where = f"--file={home / 'more'}"
    git(short, "config", where, "url.https://elsewhere.example/.insteadOf", "work")
    git(short, "config", where, "url.https://dev:hunter2@example.com/acme/.insteadOf", "work:")
    assert identity(store, short) == digest("example.com/acme/shop")
    assert files_holding(store, "hunter2") == []


def test_a_mirror_does_not_change_the_id_that_other_machines_derive(store, tmp_path):
    folder = repository(tmp_path / "a", "https://example.com/acme/shop")
    git(folder, "config", "url.https://mirror.example/.insteadOf", "https://example.com/")
    assert identity(store, folder) == digest("example.com/acme/shop")
    direct = repository(tmp_path / "b", "https://mirror.example/acme/shop")
    assert identity(store, direct) == identity(store, folder)


@pytest.mark.parametrize(("name", "projects"), [("template", 2), ("upstream", 2), ("github", 1)])
def test_a_shared_template_does_not_join_projects(store, tmp_path, name, projects):
    folders = [repository(tmp_path / "shop"), repository(tmp_path / "blog")]
    for folder in folders:
        git(folder, "remote", "add", name, "https://example.com/acme/base")
    assert len({identity(store, folder) for folder in folders}) == projects


@pytest.mark.parametrize(
    ("url", "other_form"), [(AZURE[2], AZURE[0]), ("work:shop", "https://example.com/acme/shop")]
)
def test_a_project_of_an_earlier_release_is_not_split(store, tmp_path, url, other_form):
    folder = repository(tmp_path / "shop", url)
    git(folder, "config", "--global", "url.https://example.com/acme/.insteadOf", "work:")
    before = known_to_an_earlier_release(store, folder, plain_remote(url))
    assert identity(store, repository(tmp_path / "again", url)) == before
    assert identity(store, folder) == before
    assert identity(store, repository(tmp_path / "other form", other_form)) == before


def test_what_an_earlier_release_knew_by_its_template_stays_and_gains_no_stranger(store, tmp_path):
    shop, blog = repository(tmp_path / "shop"), repository(tmp_path / "blog")
    for folder in (shop, blog):
        git(folder, "remote", "add", "template", "https://example.com/acme/base")
    before = known_to_an_earlier_release(store, shop, "example.com/acme/base")
    assert identity(store, shop) == before != identity(store, blog)


def test_a_clone_that_now_calls_its_origin_a_template_gains_no_later_clone(store, tmp_path):
    shop = repository(tmp_path / "shop", "https://example.com/acme/base")
    before = identity(store, shop)
    git(shop, "remote", "rename", "origin", "template")
    blog = repository(tmp_path / "blog", "https://example.com/acme/base")
    assert identity(store, shop) == before != identity(store, blog)


def test_a_renamed_repository_keeps_its_project_and_its_mode(store, tmp_path):
    folder = repository(tmp_path / "shop")
    before = identity(store, folder)
    set_mode(store, project_at(store, str(folder)), "ignored", PERSON)
    for name in ("store", "market"):
        folder = folder.rename(tmp_path / name)
        moved = project_at(store, str(folder))
        assert (moved.id, moved.mode) == (before, "ignored")


def test_a_copy_or_a_successor_of_a_moved_repository_is_another_project(store, tmp_path):
    before = identity(store, repository(tmp_path / "shop"))
    moved = (tmp_path / "shop").rename(tmp_path / "store")
    assert identity(store, moved) == before
    assert project_at(store, str(tmp_path / "shop")).id == before, "as its old logs name it"
    assert identity(store, shutil.copytree(moved, tmp_path / "copy")) != before
    assert identity(store, repository(tmp_path / "shop")) != before
    assert identity(store, moved) == before


@pytest.mark.parametrize("bare", ["shop/.bare", "shop/.git", "shop.git"])
def test_a_bare_repository_s_worktrees_have_its_name_and_a_real_checkout(store, tmp_path, bare):
    source, holder = repository(tmp_path / "source"), tmp_path / "shop"
    git(source, "commit", "--allow-empty", "-m", "start")
    git(source, "branch", "-M", "main")
    git(tmp_path, "clone", "--bare", source, bare)
    git(tmp_path / bare, "remote", "remove", "origin")
    for branch in ("feature", "main"):
        git(tmp_path / bare, "worktree", "add", holder / branch)
    if ".bare" in bare:
        (holder / ".git").write_text("gitdir: ./.bare\n")
    project = register(store, project_at(store, str(holder / "feature")))
    assert (project.name, folder_of(store, project)) == ("shop", str(holder / "main"))
    assert identity(store, holder / "main") == project.id
    if bare != "shop.git":
        assert identity(store, holder) == project.id
        assert checkout_at(str(holder)).top == str(holder / "main")


def test_a_project_that_was_named_bare_keeps_its_lessons_and_gains_its_name(store, tmp_path):
    git(tmp_path, "init", "--bare", "shop/.bare")
    git(tmp_path, "clone", "shop/.bare", "first")
    git(tmp_path / "first", "commit", "--allow-empty", "-m", "start")
    git(tmp_path / "first", "push", "origin", "HEAD:main")
    git(tmp_path / "shop/.bare", "worktree", "add", "../main")
    (here,) = project_at(store, str(tmp_path / "shop/main")).aliases
    earlier = here._replace(folder=str(tmp_path / "shop/.bare"))
    register(store, Project(".bare", aliases=(earlier,), id="earlier"))
    assert identity(store, tmp_path / "shop/main") == "earlier"
    assert store.projects.get("earlier").name == "shop"


@pytest.mark.parametrize("marker", [".git", "CLAUDE.md"])
def test_the_home_folder_is_no_project_root(store, home, marker):
    git(home, "init") if marker == ".git" else (home / marker).touch()
    folders = [home, home / "notes", home / "trials" / "one"]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
        assert top_of(str(folder)) == str(folder)
    assert len({identity(store, folder) for folder in folders}) == 3
    call = {"cwd": str(home), "tool": "bash", "arguments": {"command": "cd shop && make"}}
    assert str(repository(home / "shop")) == top_for(call)


def test_repositories_mounted_in_turn_at_one_path_are_two_projects(store, tmp_path):
    def mounted(folder):
        folder.rename(tmp_path / "workspace")
        project = register(store, project_at(store, str(tmp_path / "workspace")))
        (tmp_path / "workspace").rename(folder)
        return project

    shop, blog, wiki = (repository(tmp_path / name) for name in ("shop", "blog", "wiki"))
    first, second = mounted(shop), mounted(blog)
    assert first.id != second.id
    assert (mounted(shop).id, mounted(blog).id) == (first.id, second.id)
    set_mode(store, first, "isolated", PERSON)
    assert mounted(wiki).mode == "isolated", "it might be the same one, restored"


def test_a_folder_stays_its_project_when_it_becomes_a_repository(store, tmp_path):
    before = identity(store, tmp_path)
    git(tmp_path, "init")
    assert identity(store, tmp_path) == before


@pytest.mark.parametrize("gone", ["feature", "shop/.git/worktrees"])
def test_a_removed_worktree_does_not_become_a_project(store, tmp_path, gone):
    main = repository(tmp_path / "shop")
    git(main, "commit", "--allow-empty", "-m", "start")
    git(main, "worktree", "add", tmp_path / "feature")
    before = identity(store, tmp_path / "feature")
    shutil.rmtree(tmp_path / gone)
    git(main, "worktree", "prune")
    assert identity(store, tmp_path / "feature" / "web") == before
    assert [len(project.aliases) for project in store.projects.all()] == [1]
