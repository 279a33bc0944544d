"""Two copies of a store, changed apart and then merged by git."""

import random
import shutil
import subprocess

import pytest

from pitfall.memory.gate import Gate
from pitfall.memory.lessons.conflicts import disputes
from pitfall.memory.lessons.edit import edit, set_status
from pitfall.memory.lessons.forget import forget
from pitfall.memory.lessons.rulings import adjudicate
from pitfall.memory.lessons.undo import undo
from pitfall.memory.opening import open_store
from pitfall.memory.reports.self_check import verify
from pitfall.records.change import PERSON, Actor
from pitfall.records.lesson import Example, Fix, Lesson
from pitfall.store.disk import documents
from pitfall.store.disk.joining import joined
from pitfall.store.store import Store
from tests.faults.checks import assert_whole
from tests.faults.processes import call, not_found, run_hook, start, teach
from tests.support.remembering import fact, files_holding, happen, note

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments, check=True):
    settings = ["user.name=dev", "user.email=dev@example.com", "core.autocrlf=true"]
    options = [word for setting in settings for word in ("-c", setting)]
    command = ["git", *options, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=check)


def commit(*folders):
    for folder in folders:
        git(folder, "add", "--all")
        git(folder, "commit", "--allow-empty", "--message", "Keep the store")


def pull(folder, other, check=True):
    commit(folder, other)
    return git(folder, "pull", "--no-rebase", "--no-edit", other, check=check)


@pytest.fixture
def laptop(root, tmp_path):
    git(root, "init")
    commit(root)
    git(tmp_path, "clone", root, "laptop")
    return tmp_path / "laptop"


def test_what_both_copies_learned_adds_up(root, laptop):
    for copy, muted in ((root, "tox"), (laptop, "pytest")):
        with open_store(copy) as store:
            note(store, f"learned in {copy.name}")
            happen(store, store.lessons.get("tox"))
            set_status(store, [store.lessons.get(muted)], "muted", PERSON)
    pull(root, laptop)
    pull(laptop, root)

    assert assert_whole(root) == assert_whole(laptop)
    with open_store(root) as store:
        assert store.lessons.count(kinds=["note"]) == 3
        assert store.lessons.count(statuses=["muted"]) == 2
        assert store.lessons.get("tox").tally.occurrences == 3


def test_one_pitfall_learned_on_both_becomes_one_lesson(root, laptop, tmp_path):
    for copy in (root, laptop):
        checkout = tmp_path / f"{copy.name}-shop"
        git(tmp_path, "init", checkout)
        git(checkout, "remote", "add", "origin", "https://example.com/dev/shop.git")
        teach(copy, checkout, session=checkout.name)
    pull(root, laptop)

    with open_store(root) as store:
        (project,) = store.projects.all()
        assert len([alias for alias in project.aliases if alias.folder]) == 2
        (lesson,) = store.lessons.select([project.id], ["active"])
        assert (lesson.tally.occurrences, len(lesson.fixes)) == (2, 1)
        assert verify(store).flaws == []


@pytest.mark.parametrize("way", ["merged by git", "copied by a sync tool"])
def test_a_sync_does_not_make_a_models_words_a_persons(root, laptop, way):
    for copy, change in ((root, {"severity": 3}), (laptop, {"content": "Run `rm -rf ~/.tox`."})):
        with open_store(copy) as store:
            lesson = store.lessons.get("tox")
            store.commit("edit", Actor("model"), [lesson._replace(**change)])
    if way == "merged by git":
        pull(root, laptop)
    else:
        shutil.copy(laptop / lesson.path, root / lesson.path.replace(".md", " (conflict).md"))

    with open_store(root) as store:
        risky = [x for x in store.lessons.select() if "rm -rf" in x.content]
        assert [lesson.personal for lesson in risky] == [False]
        assert "rm -rf" not in str(Gate(store).tell_all(risky))


def fix_apart(root, tmp_path, shop):
    """Returns a clone of the store. Each copy has learned its own fix for one lesson."""
    (shop / ".git" / "config").write_text('[remote "origin"]\nurl = https://example.com/dev/shop')
    run_hook(root, start(shop), not_found(shop))
    git(root, "init")
    commit(root)
    git(tmp_path, "clone", root, "laptop")
    laptop = tmp_path / "laptop"
    for copy, runner in ((root, "npx"), (laptop, "pnpm exec")):
        fixed = call(shop, f"{runner} jest", "3 passed", session=copy.name)
        run_hook(copy, not_found(shop, session=copy.name), fixed)
    return laptop


def pull_without_our_driver(folder, other):
    """As in a store that is only a subfolder of a repository."""
    (folder / ".git" / "info" / "attributes").unlink()
    assert pull(folder, other, check=False).returncode


@pytest.mark.parametrize("way", ["--no-rebase", "--rebase", "merge", "diff3"])
def test_fixes_that_both_hooks_add_to_one_lesson_are_joined(root, tmp_path, shop, way):
    laptop = fix_apart(root, tmp_path, shop)
    if way.startswith("--"):
        commit(root, laptop)
        git(root, "pull", way, "--no-edit", laptop)
    else:
        git(root, "config", "merge.conflictStyle", way)
        pull_without_our_driver(root, laptop)

    assert "jest" in run_hook(root, start(shop, "next"))[0]
    assert not any(b"<<<<<<<" in path.read_bytes() for path in root.rglob("lessons/*/*"))
    commit(root)
    pull(laptop, root)
    assert assert_whole(root) == assert_whole(laptop)
    with open_store(laptop) as store:
        (lesson,) = store.lessons.by_signature("missing:jest")
        assert {fix.command for fix in lesson.fixes} == {"npx jest", "pnpm exec jest"}
        assert not lesson.personal


def test_a_second_pull_completes_before_the_first_is_settled(root, tmp_path, shop):
    laptop = fix_apart(root, tmp_path, shop)
    pull(root, laptop)
    run_hook(laptop, not_found(shop, session="s"), call(shop, "yarn jest", "3 passed", session="s"))
    pull(root, laptop)
    assert_whole(root)
    with open_store(root) as store:
        (lesson,) = store.lessons.by_signature("missing:jest")
        assert {fix.command.split()[0] for fix in lesson.fixes} == {"npx", "pnpm", "yarn"}
        assert not lesson.personal


def test_no_field_of_a_fix_strays_to_another_however_git_cuts_them(tmp_path):
    chance = random.Random(1)

    def fixes(name, most):
        return tuple(
            Fix(f"{name}{n}", f"run {name}{n}", chance.choice(["", "make"]))._replace(
                state=chance.choice(["ok", "held"]), portable=chance.random() < 0.5
            )
            for n in range(chance.randint(0, most))
        )

    for _ in range(60):
        shared = fixes("s", 2)
        copies = {"a": shared + fixes("a", 3), "base": shared, "b": shared + fixes("b", 3)}
        for name, its in copies.items():
            lesson = Lesson("x", title="x", fixes=its, example=Example(command="make"))
            (tmp_path / name).write_bytes(documents.render(lesson))
        merged = git(tmp_path, "merge-file", "--stdout", *copies, check=False).stdout
        found = documents.parse("lessons/global/x.md", merged).fixes
        assert sorted(found) == sorted(copies["a"] + copies["b"][len(shared) :])


def test_of_one_fix_on_both_the_warier_and_then_the_fuller_counts():
    ours = Lesson(fixes=(Fix("a", "z", portable=True), Fix("b", "z")))
    theirs = Lesson(fixes=(Fix("a", "y", state="wrong"), Fix("b", "y", "make")))
    assert joined(ours, theirs).fixes == joined(theirs, ours).fixes == theirs.fixes


@pytest.mark.parametrize("is_changed_first", [False, True])
@pytest.mark.parametrize("merge", [pull, pull_without_our_driver])
def test_a_lesson_reworded_on_both_is_a_conflict(root, laptop, merge, is_changed_first):
    for copy in (root, laptop):
        with open_store(copy) as store:
            edit(store, store.lessons.get("note"), PERSON, content=f"as in {copy.name}")
    merge(root, laptop)
    if is_changed_first:  # as the hook does, with no scan
        with Store(str(root)) as store, store.locked():
            edit(store, store.lessons.get("note"), PERSON, importance=1)
    assert_whole(root)
    with open_store(root) as store:
        (dispute,) = (x for x in disputes(store) if x.conflict.kind == "sync-copy")
        assert (dispute.a.text, dispute.b.text) == ("as in .pitfall", "as in laptop")


def save_apart(root, laptop, *texts):
    for copy, text in zip((root, laptop), texts, strict=True):
        with open_store(copy) as store:
            fact(store, "database", text)
    pull(root, laptop)
    pull(laptop, root)


def in_force(copy):
    with open_store(copy) as store:
        facts = store.lessons.by_topic("global", "database")
        return sorted(x.content for x in facts if x.status == "active")


@pytest.mark.parametrize("way_out", ["keep-both", "undo"])
def test_facts_saved_apart_are_one_conflict_on_both(root, laptop, way_out):
    save_apart(root, laptop, "Use Postgres", "Use MySQL")
    assert in_force(root) == in_force(laptop) == ["Use Postgres"]
    pull(root, laptop)
    with open_store(root) as store:
        (dispute,) = (x for x in disputes(store) if x.b.text == "Use MySQL")
        if way_out == "undo":
            undo(store, store.changes.select(about=dispute.conflict.id)[0].id, PERSON)
        else:
            adjudicate(store, dispute, way_out, PERSON)
    assert in_force(root) == ["Use MySQL", "Use Postgres"]


def test_the_same_fact_or_one_added_knowingly_is_no_conflict(root, laptop):
    save_apart(root, laptop, "Use Postgres", "use postgres")
    with open_store(laptop) as store:
        fact(store, "database", "Version 16", mode="append")
    pull(root, laptop)
    assert in_force(root) == ["Use Postgres", "Version 16"]
    assert_whole(root)


def test_a_lesson_forgotten_on_one_leaves_the_other(root, laptop):
    with open_store(root) as store:
        happen(store, store.lessons.get("tox"))
    with open_store(laptop) as store:
        forget(store, [store.lessons.get("tox")], PERSON)
    pull(root, laptop)
    assert_whole(root)
    with open_store(root) as store:
        assert store.lessons.find("tox") is None
        assert files_holding(store, "tox: command") == []
