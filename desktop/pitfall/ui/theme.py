"""Colours, type and spacing. Widgets name a token; only this module knows its value."""

import os
import sys
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from pitfall.locations import resource

GAP, PAD = 8, 16
PAGE_MARGINS = (20, 14, 20, 20)

# Light, then dark. A tone has a colour for text and a `_soft` one to put behind it.
TOKENS = {
    "canvas": ("#f5f6f9", "#121319"),
    "surface": ("#ffffff", "#1b1d25"),
    "inset": ("#f6f7fa", "#15161d"),
    "hover": ("#f1f2f7", "#252833"),
    "line": ("#e4e6ed", "#2b2e3a"),
    "edge": ("#d0d4df", "#3c4050"),
    "text": ("#1b1e2b", "#e8e9f0"),
    "disabled": ("#a3a8b8", "#626779"),
    "muted": ("#5f6579", "#9da3b6"),
    "muted_soft": ("#eceef3", "#2a2d39"),
    "accent": ("#5145d8", "#a9a2ff"),
    "accent_soft": ("#eeedfe", "#2b2950"),
    "good": ("#11733f", "#5fd394"),
    "good_soft": ("#e3f6ea", "#173226"),
    "good_mark": ("#b4ebc8", "#1f5c3b"),
    "warn": ("#935700", "#f2bb5a"),
    "warn_soft": ("#fdf2da", "#382c15"),
    "bad": ("#bd2637", "#ff929b"),
    "bad_soft": ("#fdebed", "#3b1f25"),
    "bad_mark": ("#fac6cc", "#6e2a35"),
    "primary": ("#5a4ee3", "#6559ea"),
    "primary_hover": ("#4b40cc", "#7469f2"),
    "danger": ("#cc2e40", "#c93445"),
    "on_primary": ("#ffffff", "#ffffff"),
    "toast": ("#232636", "#363a4b"),
    "keycap": ("#7f8597", "#7f8597"),
    "bar": ("#7268ee", "#8279f5"),
    "bar_warm": ("#f0a030", "#eeae4c"),
    "bar_plain": ("#cfd3df", "#474c5e"),
}
_SIZES = {
    "tiny": 0.8,
    "small": 0.92,
    "body": 1.0,
    "heading": 1.06,
    "title": 1.32,
    "figure": 1.9,
    "mono": 0.92,
}
_PALETTE = {
    "Window": "canvas", "WindowText": "text", "Base": "surface", "AlternateBase": "inset",
    "Text": "text", "Button": "surface", "ButtonText": "text", "PlaceholderText": "muted",
    "Highlight": "primary", "HighlightedText": "on_primary", "Accent": "primary", "Link": "accent",
    "ToolTipBase": "toast", "ToolTipText": "on_primary",
}  # fmt: skip
_FIXED = {"win32": ["Consolas"], "darwin": ["Menlo"]}
_CHINESE = ["PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC"]

_is_dark = False


def colour(token: str) -> QColor:
    return QColor(TOKENS[token][_is_dark])


def is_dark() -> bool:
    return _is_dark


@cache
def font(size: str = "body", bold: bool = False) -> QFont:
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    chosen = QFont(system)
    if size == "mono":
        families = _FIXED.get(
            sys.platform, ["DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono"]
        )
        chosen.setStyleHint(QFont.StyleHint.Monospace)
    else:
        families = ["Inter", system.family()] if sys.platform == "linux" else [system.family()]
    # Named, or Chinese text may get a Japanese font's glyphs.
    chosen.setFamilies([*families, *_CHINESE])
    chosen.setPointSizeF(max(system.pointSizeF(), 9.75) * _SIZES[size])
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def apply(app: QApplication, choice: str) -> None:
    """`choice` is the `theme` setting."""
    global _is_dark
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice == "auto" and system_is_dark)
    if dark == _is_dark and app.styleSheet():
        return
    _is_dark = dark
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(font())
    palette = QPalette(colour("surface"), colour("canvas"))
    for role, token in _PALETTE.items():
        palette.setColor(QPalette.ColorRole[role], colour(token))
    app.setPalette(palette)
    with open(os.path.join(os.path.dirname(__file__), "style.qss"), encoding="utf-8") as file:
        sheet = Template(file.read())
    values = {token: pair[dark] for token, pair in TOKENS.items()}
    app.setStyleSheet(sheet.substitute(values, icons=resource("icons").replace("\\", "/")))
