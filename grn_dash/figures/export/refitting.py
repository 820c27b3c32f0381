"""Figures that are arranged for their size, drawn again from a recipe that a pin can hold."""

from collections.abc import Sequence
from typing import Any

from grn_dash.figures.diagrams.vector import NETWORK, network_from
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.theme import FONT_PX
from grn_dash.figures.wpmi import MAPS, maps_from

_DRAWN_BY = {NETWORK: network_from, MAPS: maps_from}


def refitted(recipe: dict[str, Any], pixels: Sequence[float | None]) -> Drawing:
    """For a width and a height, which if None is chosen to suit."""
    return _DRAWN_BY[recipe["kind"]](recipe, [side and side / FONT_PX for side in pixels])
