import json

import pytest

from pitfall.importers.run import import_path
from pitfall.memory.exchange.exporting import as_json, as_markdown
from pitfall.memory.lessons import conflicts, edit, save
from pitfall.memory.projects import project_at, register
from pitfall.records.change import HOOK, PERSON
from pitfall.records.errors import Refused, Unreadable
from pitfall.records.journal import Entry
from pitfall.records.lesson import Example, Fix, Lesson
from pitfall.store.store import Store


@pytest.fixture
def elsewhere(tmp_path):
    with Store(str(tmp_path / "elsewhere")) as store:
        yield store


@pytest.fixture
def write(tmp_path):
    def written(document):
        (tmp_path / "memory.json").write_text(json.dumps(document))
        return tmp_path / "memory.json"

    return written


def learn(store, project, signature, *fixes):
    pitfall = Lesson(kind="pitfall", author="hook", source="capture", title=f"Trap {signature}")
    pitfall = pitfall._replace(signatures=(signature,), fixes=fixes, extra={"owner": "mei"})
    example = Example(command="pytest", output="not found", exit_code=127)
    lesson = pitfall._replace(project=register(store, project).id, example=example)
    lesson = save.create(store, lesson, HOOK)
    events = [
        ("failure", "a", "linux/bash"),
        ("failure", "a", "linux/bash"),
        ("failure", "b", "windows/pwsh"),
        ("failure", "c", "linux/bash"),
        *((kind, "c", "") for kind in ("reoffence", "unaided", "cost")),
        *((kind, "c", "") for kind in ("fix_worked", "fix_worked", "fix_failed") if fixes),
    ]
    store.record(
        Entry(f"{lesson.id}{n}", kind, f"2026-03-{n + 1:02}T10:00:00.000Z", session)._replace(
            lesson=lesson.id,
            environment=environment,
            fix=fixes[0].id if "fix" in kind else "",
            size=40 * (kind == "cost"),
        )
        for n, (kind, session, environment) in enumerate(events)
    )
    return store.lessons.get(lesson.id)


def meaning(store):
    document = as_json(store)
    for lesson in document["lessons"]:
        del lesson["updated"]
        if lesson["merged_into"]:
            del lesson["tally"]
    return document | {"exported": "", "projects": sorted(document["projects"], key=str)}


def test_everything_survives_the_round_trip(store, elsewhere, samples, project, write):
    for sample in sorted(samples.iterdir()):
        import_path(store, sample, project=project)
    lesson = learn(store, project, "a", Fix("f1", "use `uv run pytest`", key="uv"))
    edit.merge(store, lesson, [learn(store, project, "b")], PERSON)
    learn(store, project, "c", Fix("f2", "rm -rf ~", state="held", risk="deletes"))
    conflicts.raise_holds(store)
    file = write(as_json(store))

    report = import_path(elsewhere, file)

    assert meaning(elsewhere) == meaning(store)
    assert (report.skipped, report.conflicts, len(conflicts.disputes(elsewhere))) == ([], 3, 3)
    for either in (store, elsewhere):
        assert import_path(either, file).batch == ""
    assert meaning(elsewhere) == meaning(store)


def test_a_pitfall_learned_in_both_stores_gains_the_others_fixes(store, elsewhere, project, write):
    learn(store, project, "a", Fix("f1", "use uv", key="uv"))
    ours = learn(elsewhere, project, "a", Fix("f2", "use tox", key="tox"))

    for _ in range(2):
        import_path(elsewhere, write(as_json(store)))

    (lesson,) = elsewhere.lessons.select()
    assert (lesson.id, [fix.text for fix in lesson.fixes]) == (ours.id, ["use tox", "use uv"])
    assert lesson.tally.occurrences == 8


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("id", "../../outside"),
        ("project", "../outside"),
        ("status", "sleeping"),
        ("severity", 9),
        ("created", "yesterday"),
        ("fixes", [3]),
        ("content", "x" * 70_000),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_damaged_lesson_is_skipped_alone(store, elsewhere, project, write, field, value):
    for signature in "ab":
        learn(store, project, signature)
    document = as_json(store)
    document["lessons"][0][field] = value

    report = import_path(elsewhere, write(document))

    assert (len(report.added), len(report.skipped), elsewhere.problems()) == (1, 1, [])
    assert report.skipped[0].where.endswith("lesson 1")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_powershell_redirected_is_read(store, elsewhere, project, write, encoding):
    lesson = learn(store, project, "编码")
    file = write({})
    file.write_text(json.dumps(as_json(store), ensure_ascii=False), encoding)

    assert [added.title for added in import_path(elsewhere, file).added] == [lesson.title]


def test_other_documents_are_refused_with_the_cause(store, write, tmp_path):
    (tmp_path / "cut.json").write_text('{"format":\n')
    (tmp_path / "memory.md").write_text(as_markdown(store))

    with pytest.raises(Refused, match="later release"):
        import_path(store, write(as_json(store) | {"version": 2}))
    with pytest.raises(Refused, match="not a JSON export"):
        import_path(store, write([1]))
    with pytest.raises(Refused, match="as JSON"):
        import_path(store, tmp_path / "memory.md")
    with pytest.raises(Unreadable, match="line 2: it is not valid JSON"):
        import_path(store, tmp_path / "cut.json")


def test_what_lands_in_no_project_says_so_and_can_be_moved(store, elsewhere, project, shop, write):
    lesson = learn(store, project, "a")
    for text in ("Tabs", "Spaces"):
        save.save(
            store, Lesson(kind="fact", topic="indent", content=text, project=project.id), HOOK
        )
    file = write(as_json(store))
    (shop / ".git").rmdir()
    here = project_at(elsewhere, str(shop.rename(shop.with_name("market"))))
    assert import_path(elsewhere, file).homeless == ["shop"]

    report = import_path(elsewhere, file, project=here)
    assert (len(report.added), report.homeless) == (3, [])
    assert {x.project for x in (*elsewhere.lessons.select(), *elsewhere.conflicts.all())} == {
        here.id
    }
    assert elsewhere.lessons.get(lesson.id).tally.occurrences == lesson.tally.occurrences
    assert import_path(elsewhere, file, project=here)[1:3] == ([], 3)
