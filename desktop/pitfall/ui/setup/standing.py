"""How a harness's standing reads."""

from pitfall.harnesses.connecting import Standing
from pitfall.ui.language import tr
from pitfall.ui.widgets.text import Chip


def standing_chip(standing: Standing, needs_attention: bool = False) -> Chip:
    """`needs_attention` is for a harness that is connected and does not work."""
    if standing.problem:
        return Chip(tr("Settings unreadable"), "bad")
    if standing.connected and needs_attention:
        return Chip(tr("Needs attention"), "warn")
    if standing.connected:
        return Chip(tr("Connected"), "good")
    return Chip(tr("Not connected"), "warn") if standing.found else Chip(tr("Not found"))
