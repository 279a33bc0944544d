"""The source, the catalogue and its compiled form agree. A message reaches a door with its id."""

import ast
import gettext
import re
from functools import cache

import pytest

from pitfall.locations import resource
from pitfall.memory import rulebook
from pitfall.records.errors import NotFound
from pitfall.records.phrases import translate
from pitfall.store.disk.settings import GROUPS
from tests.support.wording import ERRORS, PACKAGE, called, read_po, wordings

PO = resource("translations", "zh.po")
SHOW_THEIR_FIRST_ARGUMENT = {
    *("label", "heading", "caption", "button", "icon_button", "section", "figure", "field"),
    *("Chip", "Line", "Text", "Cell", "Column", "Series", "Sheet", "Choice", "Segments", "Table"),
    *("setText", "setToolTip", "setWindowTitle", "setPlaceholderText", "setAccessibleName", "say"),
}


@cache
def found():
    return list(wordings())


def ids_in_the_source():
    """With the tables whose English is also stored or compared, and so is not marked."""
    ids = {x.node.value for x in found() if not x.is_finished}
    return ids | set(GROUPS)


def placeholders(text):
    return set(re.findall(r"\{(\w*)([!:][^{}]*)?\}", text))


def test_the_catalogue_has_each_id_of_the_source_and_no_other():
    assert [english for english, _ in read_po(PO)[1:]] == sorted(ids_in_the_source())


def test_translations_are_chinese_and_keep_their_placeholders():
    for english, chinese in read_po(PO)[1:]:
        assert placeholders(chinese) == placeholders(english), english
        assert re.search("[\u3000-\u9fff\uff00-\uffef]", chinese), english


def test_the_compiled_catalogue_is_not_stale():
    with open(resource("translations", "zh.mo"), "rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    assert compiled == dict(read_po(PO)), "compile zh.po, as its first lines say"


def test_no_message_is_put_together_before_it_can_be_translated():
    assert [str(x) for x in found() if x.is_finished] == []


def test_a_template_is_given_the_values_that_it_names():
    for x in (x for x in found() if x.call and not x.is_finished):
        given = {keyword.arg for keyword in x.call.keywords}
        is_filled_here = called(x.call) in {*ERRORS, "tr", "translate"} or given
        if is_filled_here and None not in given and called(x.call) not in ("counted", "Setting"):
            assert {name for name, _ in placeholders(x.node.value)} == given, str(x)


def test_no_widget_is_given_text_that_bypasses_translation():
    sources = (path.read_text(encoding="utf-8") for path in (PACKAGE / "ui").rglob("*.py"))
    calls = (x for text in sources for x in ast.walk(ast.parse(text)) if isinstance(x, ast.Call))
    shown = (x.args[0] for x in calls if x.args and called(x) in SHOW_THEIR_FIRST_ARGUMENT)
    texts = {str(x.value) for x in shown if isinstance(x, ast.Constant)}
    assert {text for text in texts if re.search("[a-z]{2}", text)} <= {"AGENTS.md"}


def test_an_error_is_english_until_a_door_translates_it_and_its_values_stay_as_they_are(store):
    with pytest.raises(NotFound) as raised:
        store.lessons.get("{Lessons}")
    message = str(raised.value)
    assert message == "No lesson has the id '{Lessons}'. List the lessons to see their ids."
    assert translate(message, "en") == message
    assert translate(message, "zh") == "没有编号为 '{Lessons}' 的经验，它可能已被遗忘。"


def test_a_cause_keeps_its_id_in_the_index_and_in_the_cache_of_rules(store, home):
    files = {
        "lessons/global/a.md": "---\nseverity: 9\n---\nText\n",
        "rules/mine.yaml": "id: mine\ncolour: red\n",
    }
    for name, text in files.items():
        (home / store.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home / store.root / name).write_text(text)
    store.scan()
    lesson, rule = *store.problems(), *rulebook.problems(store.root)
    assert lesson.cause == "`severity` must be a whole number from 1 to 3"
    assert translate(str(lesson), "zh") == (
        "lessons/global/a.md 第 2 行：`severity` 必须是介于 1 和 3 之间的整数。"
        "请修正该文件；它未被改动。"
    )
    assert translate(rule.cause, "zh").startswith("`colour` 不是规则的字段")
