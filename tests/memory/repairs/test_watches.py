import pytest

from pitfall.memory.lessons.edit import set_status
from pitfall.memory.lessons.undo import undo
from pitfall.memory.repairs.ranking import list_repairs
from pitfall.memory.repairs.watches import list_watches, mark_repaired
from pitfall.memory.reports.summaries import summarise
from pitfall.memory.reports.summary_text import markdown
from pitfall.records.change import PERSON
from pitfall.records.errors import Stale
from tests.memory.repairs.sessions import GLOB, NO_SCRIPT, repository, sessions


@pytest.fixture
def repair(store, shop, tmp_path):
    """It hit two of four sessions since it first happened, in two projects."""
    sessions(store, shop, names=["earlier"])
    sessions(store, shop, GLOB, names="a")
    sessions(store, repository(tmp_path, "blog"), GLOB, names="a")
    sessions(store, shop, names="bc")
    return list_repairs(store)[0]


def test_one_change_resolves_its_lessons_and_one_undo_brings_them_back(store, repair):
    change = mark_repaired(store, repair, PERSON)
    assert [x.status for x in store.lessons.many(repair.lessons)] == ["resolved"] * 2
    assert (list_repairs(store), [x.change for x in list_watches(store)]) == ([], [change.id])
    with pytest.raises(Stale):
        mark_repaired(store, repair, PERSON)
    undo(store, None, PERSON)
    assert ([x.id for x in list_repairs(store)], list_watches(store)) == ([repair.id], [])


def test_a_watch_counts_the_sessions_of_its_projects_until_it_comes_back(store, shop, repair):
    mark_repaired(store, repair, PERSON)
    assert list_watches(store)[0].outcome == "No session since; before, hit in 2 of 4"
    sessions(store, shop, names="def")
    sessions(store, repository(shop.parent, "elsewhere"))
    assert list_watches(store)[0].outcome == "Not hit in 3 sessions since; before, in 2 of 4"
    sessions(store, shop, GLOB, names="g")
    assert list_watches(store)[0].outcome.startswith("Came back in 1 of 4 sessions since")
    (back,) = list_repairs(store)
    assert (back.id, back.came_back) == (repair.id, True)
    mark_repaired(store, back, PERSON)
    assert not any(watch.came_back for watch in list_watches(store))


def test_it_has_come_back_if_a_new_project_meets_a_cause_of_the_machine(store, tmp_path, repair):
    mark_repaired(store, repair, PERSON)
    sessions(store, repository(tmp_path, "new"), GLOB, names="a")
    assert [watch.came_back for watch in list_watches(store)] == [True]


def test_a_person_who_activates_its_lessons_ends_the_watch(store, repair):
    mark_repaired(store, repair, PERSON)
    set_status(store, store.lessons.many(repair.lessons), "active", PERSON)
    assert list_watches(store) == []


def test_the_week_leads_with_repairs_and_watches(store, shop, repair):
    mark_repaired(store, repair, PERSON)
    sessions(store, shop, NO_SCRIPT, names="de")
    _, _, *sections = markdown(summarise(store, "week")).split("\n\n")
    assert (sections[0], sections[2]) == ("## To fix for good", "## Repaired")
    assert "Add a script `typecheck`" in sections[1]
    assert "Not hit in 2 sessions since" in sections[3]
    assert summarise(store, "week", "2020-W01")[-2:] == ((), ())
