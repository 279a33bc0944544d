import re
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea

from pitfall import launchers, ui
from pitfall.memory.settings import configure
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused
from pitfall.store.disk.settings import GROUPS
from pitfall.ui import application, theme
from pitfall.ui.language import tr
from pitfall.ui.launch import Instance
from pitfall.ui.setting_titles import TITLES
from pitfall.ui.window import SMALLEST, TABS
from tests.support.remembering import fact, happen
from tests.ui.person import pitfall

DESKTOP = [sys.executable, "-m", "pitfall.ui"]


@pytest.fixture
def full(store, registered):
    lesson = pitfall(store, project=registered)
    happen(store, lesson), happen(store, lesson, "s2")
    fact(store, "indent", "tabs"), fact(store, "indent", "spaces")
    for status in ("superseded", "archived"):
        pitfall(store, status, status=status)


def config(person):
    return Path(person.root, "config.yaml").read_text()


def test_every_setting_is_in_the_dialog(open_app):
    person = open_app()
    person.click("Settings")
    for group, settings in GROUPS.items():
        person.click(group)
        for setting in (x for x in settings if x.name != "silenced"):  # it has ticks instead
            control = person.find(TITLES[setting.name])
            assert control.accessibleDescription() == setting.description
            assert setting.name in control.toolTip()
            assert setting.name not in person.reads().split("\n")


def test_settings_are_saved_without_undoing_a_change_made_elsewhere(open_app, store, registered):
    person = open_app()
    person.press("Ctrl+,")
    configure(store, {"searchLimit": 7}, PERSON)
    person.click("Start at login")
    person.click("Learning")
    person.click("Starter lessons")
    person.type("Tools to capture", "bash, edit")
    person.click("Briefing")
    person.type("Pitfalls in a briefing", "5")
    person.click("Projects")
    person.choose("shop", "Isolated")
    person.click("Save")
    chosen = {"seed": False, "captureTools": ["bash", "edit"], "maxLessons": 5, "searchLimit": 7}
    assert chosen.items() <= store.settings.items()
    assert "mode: isolated" in Path(store.root, "lessons", registered, "project.yaml").read_text()
    assert launchers.autostart_is_on()


def test_theme_and_language_change_at_once(open_app, full):
    person = open_app()
    person.tab("conflicts")
    person.click("Settings")
    person.choose("Theme", "Dark")
    person.choose("Language", "简体中文")
    person.click("Save")
    assert person.window.grab().toImage().pixelColor(4, 300).lightness() < 40
    assert "保留 A" in person.reads()
    assert person.application.tray.menu.actions()[-1].text() == "退出"
    person.click("诊断")
    assert "没有连接任何智能体" in person.reads()


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_enough_contrast(dark):
    def luminance(token):
        parts = (int(part, 16) / 255 for part in re.findall(r"\w\w", theme.TOKENS[token][dark]))
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return sum(c * share for c, share in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    tones = ("muted", "accent", "good", "warn", "bad")
    pairs = [(tone, back) for tone in tones for back in ("surface", "canvas", f"{tone}_soft")]
    pairs += [("text", "good_mark"), ("text", "bad_mark"), ("muted", "accent_soft")]
    for pair in [*pairs, ("on_primary", "primary"), ("on_primary", "danger")]:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@pytest.mark.parametrize("spoken", ["en", "zh"])
def test_every_tab_fits_the_smallest_window_and_every_control_is_named_and_reachable(
    open_app, store, full, spoken
):
    configure(store, {"language": spoken, "capture": False}, PERSON)
    person = open_app()
    person.window.resize(SMALLEST)
    views = {
        "lessons": ("To fix", "To review", "What works", "All"),
        "summaries": ("Weeks", "Sessions"),
    }
    for name, view in ((tab, each) for tab in TABS for each in views.get(tab, [""])):
        person.tab(name)
        if view:
            person.click(tr(view))
        assert person.window.size() == SMALLEST
        needed = person.window.centralWidget().minimumSizeHint()
        assert needed.boundedTo(SMALLEST) == needed, (name, view)
        for area in person.visible(QScrollArea):
            assert area.widget().width() <= area.viewport().width()
        stops = {w for w in person.visible() if w.focusPolicy() & Qt.FocusPolicy.TabFocus}
        stops = {w for w in stops if w.isEnabled() and not w.focusProxy()}
        assert [w for w in stops if not w.accessibleName()] == []
        reached = set()
        for _ in range(len(stops) + 1):
            person.window.focusNextChild()
            reached.add(QApplication.focusWidget())
        by_arrows = {w for w in stops if isinstance(w, QAbstractButton) and w.autoExclusive()}
        assert {w.accessibleName() for w in stops - reached - by_arrows} == set()


@pytest.mark.parametrize(
    "name", ["Add lesson", "Briefing", "Connect and import", "Doctor", "Keys", "Settings"]
)
def test_the_window_and_its_dialogs_fit_1920_by_1080_at_scale_2(open_app, full, name):
    room = QSize(960, 540 - 48 - 32)  # less a task bar and a title bar
    person = open_app()
    person.click(name)
    for needed in (person.window.minimumSize(), person.front.minimumSizeHint()):
        assert needed.boundedTo(room) == needed


def test_a_harness_that_is_not_found_has_a_next_step(open_app, full, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    person = open_app()
    person.click("Doctor")
    assert "Connected" not in person.reads().split("\n")
    assert "start it once and run `pitfall connect codex`" in person.reads()
    person.click("Connect…")
    assert "Install it and start it once" in person.reads()


def test_the_window_s_state_is_remembered(open_app, full):
    person = open_app()
    person.window.resize(970, 600)
    person.click("Group")
    person.tab("summaries")
    person.click("Days")
    person.press("Ctrl+W")
    person = open_app()
    assert person.window.height() == 600
    assert person.find("Group").isChecked()
    person.tab("summaries")
    assert person.find("Days").isChecked()


def test_with_no_tray_closing_the_window_quits(open_app, qtbot):
    person = open_app()
    with qtbot.waitSignal(person.application.finished):
        person.window.close()


def test_the_tray_s_menu(open_app, full, qtbot):
    person = open_app()

    def choose(text):
        person.application.tray.menu.popup(QPoint(0, 0))
        person.menu(text, person.application.tray.menu)

    choose("Pause capture")
    choose("Quiet")
    assert {"capture: false", "quiet: true"} <= set(config(person).split("\n"))
    person.click("Capture is paused")
    assert "capture" not in config(person)
    person.window.hide()
    choose("Open Pitfall Memory")
    assert person.window.isVisible()
    choose("Pending conflicts (1)")
    assert person.selected() == ["indent"]
    with qtbot.waitSignal(person.application.finished):
        choose("Quit")


def test_odd_but_valid_files_show_on_every_tab(open_app, store):
    folder = Path(store.root, "lessons", "no-project-file")
    folder.mkdir(parents=True)
    front = "kind: pitfall\ncreated: 2099-01-01\nroot_cause: '{mine}'\nreplaced_by: gone"
    (folder / "a.md").write_text(f"---\n{front}\n---\n# {{n}} ``` 😀\n", encoding="utf-8")
    (folder / "b.md").write_text("x" * 60_000)
    (folder / "c.md").write_text("A line\n" * 8_000)
    person = open_app()
    store.scan()
    for lesson in store.lessons.select():
        happen(store, lesson, session="", harness="<b>")
    person.click("All")
    person.until(lambda: person.rows("Hits") == ["1"] * 3)
    for name in TABS:
        person.tab(name)
        for _ in person.rows():
            person.press("Down")
        assert not person.window.banner.isVisible()
    person.tab("summaries")
    person.click("Sessions")
    person.click("Days")
    assert person.rows() == ["Today"]


def test_a_store_of_a_newer_format_is_explained_and_left_alone(open_app, tmp_path):
    (tmp_path / "config.yaml").write_text("format: 2\n")
    assert "Upgrade Pitfall Memory" in open_app(str(tmp_path)).reads()
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


def test_started_hidden_with_no_tray_it_shows_itself(open_app, monkeypatch):
    monkeypatch.setattr(application, "_LATE_TRAY_MS", 1)
    person = open_app()
    person.window.hide()
    person.application.start(hidden=True)
    person.until(person.window.isVisible)


def test_a_second_launch_wakes_the_first_and_ends(store, tmp_path, qtbot):
    first, elsewhere = Instance(store.root), Instance(str(tmp_path))
    assert first.claim()
    assert elsewhere.claim()
    with qtbot.waitSignal(first.knocked, timeout=30_000):
        assert subprocess.run(DESKTOP, timeout=120).returncode == 0
    first.release(), elsewhere.release()


def test_screenshots_need_no_display(full, tmp_path, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    ran = subprocess.run(
        [*DESKTOP, "--screenshot", tmp_path / "a"], capture_output=True, timeout=120
    )
    assert (ran.returncode, ran.stderr) == (0, b"")
    shots = [tmp_path / "a" / f"{name}.png" for name in TABS]
    assert {QImage(str(shot)).width() for shot in shots} == {1280}
    assert len({shot.read_bytes() for shot in shots}) == len(TABS)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(Refused, match="no display"):
        ui.run()


def test_importing_the_package_does_not_import_qt():
    check = "import sys, pitfall.ui; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
