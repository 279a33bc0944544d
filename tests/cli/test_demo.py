import os
import sys
import tempfile

import pytest

from pitfall.trials import demo
from tests.support.command_line import spawn


def test_the_demo_fills_every_tab_from_real_commands(pitfall, home, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", "src")  # the user's environment must not mend its failures
    played = pitfall.json("demo")
    assert not (home / ".pitfall").exists()

    def fix_for(symptom):
        (lesson,) = (row for row in played["lessons"] if symptom in row["symptom"])
        return lesson["fix"]

    assert "PYTHONPATH=src" in fix_for("No module named 'shop'")
    assert "PYTHONIOENCODING=utf-8" in fix_for("UnicodeEncodeError")
    assert "migrate.py" in fix_for("no such table")
    assert fix_for("psycopg2") is fix_for("SSLError") is None
    assert len(played["lessons"]) == 5  # the failing test is ordinary work
    assert "PYTHONPATH=src" in played["briefing"]

    assert "python build.py` in `web/`" in played["briefing"]  # a recipe
    assert sys.prefix not in played["briefing"]

    there = ("--store", played["store"])
    assert any(
        row["source"] and row["source"]["corrected"] for row in pitfall.json("repairs", *there)
    )
    latest = pitfall.json("session", *there)
    (stop,) = (event for event in latest["events"] if event["kind"] == "stop")
    assert (latest["is_running"], "PYTHONPATH=src" in stop["text"]) == (True, True)
    assert {row["kind"] for row in pitfall.json("conflicts", *there)} == {"topic", "risky-fix"}
    assert sum(day["repeats"] for day in pitfall.json("usage", *there)["days"]) > 3
    assert {row["who"] for row in pitfall.json("audit", *there)} == {"hook", "model", "person"}
    assert pitfall.json("audit", "--verify", *there)["ok"]
    written = os.listdir(os.path.join(played["store"], "summaries"))
    assert {name.partition("-")[0] for name in written} == {"session", "daily", "weekly"}


def test_without_a_display_it_tells_the_story(pitfall, tmp_path, monkeypatch):
    monkeypatch.setattr("pitfall.ui.has_display", lambda: False)  # Windows and macOS always have
    printed = pitfall("demo", "--store", tmp_path / "a demo 演示")
    for part in ("$ python tests/test_cart.py", "nothing ran", "next session is told"):
        assert part in printed


def test_the_app_shows_it(tmp_path):
    pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)
    demo.run(str(root := tmp_path / "demo"))
    ran = spawn("desktop", "--screenshot", tmp_path / "tabs", "--store", root)
    assert (ran.returncode, ran.stdout[:5]) == (0, b"Saved")
    assert len(list((tmp_path / "tabs").glob("*.png"))) == 5


def test_it_never_writes_into_a_store_in_use(pitfall, store):
    pitfall("save", "mine")
    assert pitfall.run("demo", "--store", store.root).is_refusal(1, "new or empty")
