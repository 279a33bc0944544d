"""What holds for every kind of source."""

import json
import shutil
from pathlib import Path

import pytest

from pitfall.importers.run import find_sources, import_path
from pitfall.memory.lessons import conflicts
from pitfall.memory.lessons.forget import forget
from pitfall.memory.lessons.undo import undo
from pitfall.memory.projects import project_at, register, set_mode
from pitfall.records.change import PERSON
from pitfall.records.errors import NotFound


@pytest.fixture
def dsh_home(samples, home):
    for part in ("dsh-pitfall-memory", "dsh-tool-memory", "dsh-memory/dsh-home"):
        shutil.copytree(samples / part, home / ".dsh", dirs_exist_ok=True)
    shutil.copytree(samples / "dsh-memory/shop", home / ".dsh", dirs_exist_ok=True)
    return home / ".dsh"


def contents(folder, but=()):
    found = (path for path in Path(folder).rglob("*") if not set(path.parts) & set(but))
    return {path: path.read_bytes() for path in found if path.is_file()}


def counts(store):
    return {lesson.id: lesson.tally.occurrences for lesson in store.lessons.select()}


def test_one_plugins_folders_place_anothers_notes(store, dsh_home, stored):
    report = import_path(store, dsh_home)

    assert len({source.kind for source in report.sources}) == 3
    assert stored("Invoices").project == stored("Deploy needs").project
    assert stored("月报").project == stored("UnicodeEncodeError").project
    assert json.loads(json.dumps(report.as_json()))["added"][0]["project"] == "shop"


def test_the_source_is_untouched_and_its_secrets_stay_behind(store, dsh_home):
    before = contents(dsh_home)

    report = import_path(store, dsh_home)

    assert contents(dsh_home) == before
    assert sum(b"EXAMPLE-NOT-A-REAL" in data for data in before.values()) > 1
    assert not any(b"EXAMPLE-NOT-A-REAL" in data for data in contents(store.root).values())
    assert "EXAMPLE-NOT-A-REAL" not in repr(report)


def test_a_second_run_writes_nothing(store, dsh_home):
    first = import_path(store, dsh_home)
    before = contents(store.root, but=["cache", "lock"])

    second = import_path(store, dsh_home)

    assert (second.added, second.batch, second.conflicts) == ([], "", 0)
    assert second.known >= len(first.added)
    assert contents(store.root, but=["cache", "lock"]) == before


def test_a_dry_run_writes_nothing_and_foretells_the_report(store, dsh_home):
    preview = import_path(store, dsh_home, dry_run=True)

    assert contents(store.root, but=["cache"]) == {}
    assert preview == import_path(store, dsh_home)._replace(batch="", dry_run=True)


def test_one_undo_takes_it_back_and_it_can_be_imported_again(store, dsh_home):
    report = import_path(store, dsh_home)
    first = counts(store)

    assert undo(store, None, PERSON).change.undoes == report.batch
    assert (store.lessons.select(), store.conflicts.all()) == ([], [])
    import_path(store, dsh_home)
    assert counts(store) == first


def test_after_an_undo_a_moved_project_can_be_named(store, dsh_home, project, stored):
    import_path(store, dsh_home)
    undo(store, None, PERSON)

    import_path(store, dsh_home, project=project)

    assert stored("Deploy needs").project == stored("Invoices").project == project.id
    assert stored("月报").project != project.id


def test_a_cancelled_run_is_completed_by_the_next(store, dsh_home):
    whole, seen = import_path(store, dsh_home, dry_run=True), []

    part = import_path(
        store, dsh_home, progress=lambda *step: seen.append(step), cancelled=lambda: bool(seen)
    )
    rest = import_path(store, dsh_home)

    assert part.cancelled
    assert 0 < seen[0][0] < seen[0][1]
    assert [*part.added, *rest.added] == whole.added
    assert [x.hold for x in conflicts.disputes(store)] == ["", "publishes or deploys"]


def test_what_was_forgotten_does_not_come_back(store, dsh_home, stored):
    import_path(store, dsh_home)
    forget(store, [stored("UnicodeEncodeError"), stored("Invoices"), stored("每周四")], PERSON)

    report = import_path(store, dsh_home)

    assert report.added == []
    assert sum("forgotten" in skipped.reason for skipped in report.skipped) == 4
    assert not any(b"gbk" in data for data in contents(store.root, but=["cache"]).values())


def test_an_ignored_project_takes_nothing(store, workspace):
    set_mode(store, project_at(store, str(workspace)), "ignored", PERSON)

    assert import_path(store, workspace).added == []


def test_an_unreadable_store_does_not_stop_the_others(store, dsh_home):
    next(dsh_home.rglob("lessons.json")).write_text("{")

    report = import_path(store, dsh_home)

    assert "not valid JSON" in report.skipped[0].reason
    assert len(report.added) == 13


def test_a_path_with_no_store_is_refused(store, shop):
    with pytest.raises(NotFound, match="holds no store"):
        import_path(store, shop)
    with pytest.raises(NotFound, match="no file or folder"):
        import_path(store, shop / "nothing")


def test_sources_are_found_in_the_dsh_home_and_in_known_projects(store, dsh_home, workspace):
    register(store, project_at(store, str(workspace)))

    found = find_sources(store)

    assert len(found) == 7
    assert found[-1] == ("dsh-memory", str(workspace / ".dsh-memory" / "MEMORY.md"))
