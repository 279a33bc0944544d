import json

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from pitfall.memory.checkout.shared_folder import FOLDER
from pitfall.memory.exchange.agents_md import promote
from pitfall.memory.exchange.exporting import as_json
from pitfall.memory.guard.rules import add_rule
from pitfall.memory.projects import project_at
from pitfall.memory.team.sharing import share
from pitfall.records.change import PERSON
from pitfall.records.lesson import Fix
from pitfall.ui.setup.tasks import import_from
from tests.support.remembering import happen, note
from tests.ui.person import pitfall

PYTEST, YARN, NPM = (f"`{name}` is not found" for name in ("pytest", "yarn", "npm"))


@pytest.fixture
def lessons(store, registered):
    made = [pitfall(store, name, registered) for name in ("pytest", "yarn")]
    made.append(pitfall(store, "npm", registered, fixes=()))
    for lesson in made:
        happen(store, lesson)
    return made


def choose_in_the_file_dialog(person, path):
    chooser = QApplication.activeModalWidget()
    assert isinstance(chooser, QFileDialog)
    chooser.fileSelected.emit(str(path))
    chooser.reject()
    person.settle()


def test_sharing_and_unsharing_show_the_files_first(open_app, lessons, shop):
    person = open_app()
    person.click("All")
    person.select(PYTEST, YARN, NPM)
    person.menu("Share with the team")
    assert "+ run `uv run yarn`" in person.reads()
    assert "1 is left out" in person.reads()
    assert not (shop / FOLDER).exists()
    person.click("Share")
    assert len(list((shop / FOLDER).iterdir())) == 2
    assert "to trust" not in person.reads()
    person.select(YARN)
    person.press("Shift+S")
    person.click("Delete the files")
    assert [file.name[:6] for file in (shop / FOLDER).iterdir()] == ["pytest"]


def test_a_clone_waits_to_be_trusted_and_a_pull_to_be_reviewed(open_app, store, registered, shop):
    note(store, "Mine", project=registered)
    (shop / FOLDER).mkdir()
    (shop / FOLDER / "a.md").write_text("Deploys <b>wait</b>.")
    (shop / FOLDER / "b.md").write_text("Use `sudo make`.")
    (shop / FOLDER / "bad.md").write_text("---\n")
    person = open_app()
    person.click("2 to trust")
    assert [
        x for x in ("<b>wait</b>", "bypasses a sandbox", "bad.md") if x not in person.reads()
    ] == []
    person.click("Trust")
    assert "Held: it bypasses a sandbox" in person.reads()
    person.click("Approve")
    person.click("Close")
    assert (len(person.rows()), "to trust" in person.reads()) == (3, False)

    (shop / FOLDER / "c.md").write_text("Releases are on Monday.")
    person.press("F5")
    person.click(next(x for x in person.visible() if x.accessibleName().startswith("To review")))
    assert person.rows() == ["Releases are on Monday."]
    person.select("Releases are on Monday.")
    assert "A pull brought it" in person.reads()
    person.press("Y")
    assert person.rows() == []
    assert not any(lesson.author == "person" for lesson in person.all_on_disk())


def test_several_rules_are_reworded_promoted_and_demoted(open_app, lessons, shop):
    person = open_app()
    person.click("All")
    person.select(PYTEST, YARN)
    person.press("P")
    person.choose("File", "GEMINI.md")
    person.type("Rule 2", "In my own words.")
    person.click("Write to GEMINI.md")
    text = (shop / "GEMINI.md").read_text("utf-8")
    assert (text.count("\n- "), "- In my own words. <!--" in text) == (2, True)
    person.select(PYTEST, YARN)
    person.menu("Demote")
    person.click("Take it out")
    assert not (shop / "GEMINI.md").exists()


def test_promotion_offers_the_fix_that_no_rule_forbids(open_app, store, registered, shop):
    fixes = tuple(
        Fix(name, f"run `{name} yarn`", f"{name} yarn", key=name, standing="proven", reason="rule")
        for name in ("npx", "corepack")
    )
    happen(store, pitfall(store, "yarn", registered, fixes=fixes))
    add_rule(store, registered, "npx", "It downloads packages.", PERSON)
    person = open_app()
    person.click("All")
    person.select(YARN)
    person.press("P")
    person.click("Write to AGENTS.md")
    assert "run `corepack yarn`" in (shop / "AGENTS.md").read_text("utf-8")


def test_marking_a_promoted_fix_wrong_offers_to_take_its_line_out(open_app, store, lessons, shop):
    promote(store, lessons[:2], PERSON)
    person = open_app()
    person.select(PYTEST)
    person.click("Wrong fix")
    person.click("Change the files")
    text = (shop / "AGENTS.md").read_text("utf-8")
    assert ("pytest" in text, "yarn" in text) == (False, True)


def test_new_words_or_resolving_offer_to_update_the_projects_files(open_app, store, lessons, shop):
    promote(store, lessons[:1], PERSON), share(store, lessons[:1], PERSON, str(shop))
    files = [shop / "AGENTS.md", *(shop / FOLDER).iterdir()]
    person = open_app()
    person.select(PYTEST)
    person.press("W")
    person.type("Advice", "Go through tox")
    person.press("Return")
    person.click("Leave them")
    assert "still have the old text" in person.reads()
    person.click("Update…")
    person.click("Change the files")
    assert all("Go through tox" in file.read_text("utf-8") for file in files)
    assert "still have the old text" not in person.reads()
    person.click("Resolve")
    person.click("Change the files")
    assert not any(file.exists() for file in files)


def test_export(open_app, lessons, tmp_path):
    person = open_app()
    person.click("Connect and import")
    person.click("Export…")
    person.click("Save as…")
    choose_in_the_file_dialog(person, tmp_path / "all.json")
    assert len(json.loads((tmp_path / "all.json").read_text())["lessons"]) == 3


def test_an_import_that_lands_nowhere_can_be_moved(open_app, store, lessons, shop, tmp_path):
    (file := tmp_path / "all.json").write_text(json.dumps(as_json(store)))
    (shop / ".git").rmdir()
    market = shop.rename(tmp_path / "market")
    person = open_app(str(tmp_path / "other"))
    import_from(person.window, person.window.context, str(file))
    person.until(lambda: "No folder here belongs to shop" in person.reads())
    person.click("Move to a folder…")
    choose_in_the_file_dialog(person, market)
    here = project_at(store, str(market)).id
    person.until(lambda: {lesson.project for lesson in person.all_on_disk()} == {here})
