"""The SVG icons of resources/icons, in the colours of the theme."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QWidget

from pitfall.locations import resource
from pitfall.ui import theme

APP = "pitfall"


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    with open(resource("icons", f"{name}.svg"), "rb") as file:
        return QSvgRenderer(file.read().replace(b"currentColor", colour.encode()))


def draw(painter: QPainter, box: QRectF, name: str, tone: str) -> None:
    _renderer(name, theme.colour(tone).name()).render(painter, box)


def icon(name: str, tone: str = "muted", sizes: tuple[int, ...] = (16, 32, 48)) -> QIcon:
    made = QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            draw(painter, QRectF(pixmap.rect()), name, tone)
        made.addPixmap(pixmap)
    return made


def app_icon() -> QIcon:
    return icon(APP, sizes=(16, 22, 32, 64, 128))


def give(target: QAbstractButton | QAction, name: str, tone: str = "muted") -> None:
    target.setProperty("glyph", f"{name} {tone}")
    target.setIcon(icon(name, tone))


def recolour(window: QWidget) -> None:
    targets: list[QAbstractButton | QAction] = [*window.findChildren(QAbstractButton)]
    for target in [*targets, *window.findChildren(QAction)]:
        if glyph := target.property("glyph"):
            give(target, *glyph.split())
