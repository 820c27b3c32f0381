"""A figure for the size of its panel. Networks and WPMI maps are drawn anew from a recipe."""

from collections.abc import Callable
from typing import Any, Protocol

from grn_dash.figures.diagrams.vector import NETWORK, network_from
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.export.sheet import Box, in_proportion
from grn_dash.figures.link_points import LINK_POINTS
from grn_dash.figures.margins import guessed_margins, lowest, narrowest
from grn_dash.figures.theme import COLUMN, FONT_PX
from grn_dash.figures.wpmi import MAPS, maps_from

_DRAWN_BY = {NETWORK: network_from, MAPS: maps_from}


class Panel(Protocol):
    """A drawing as JSON holds it."""

    @property
    def figure(self) -> dict[str, Any]: ...
    @property
    def aspect(self) -> float: ...
    @property
    def recipe(self) -> dict[str, Any] | None: ...


def room_for(panel: Panel) -> tuple[Callable[[float], tuple[float, float]], float]:
    """The `heights` and the `narrowest` of its slot."""
    figure = Figure(panel.figure["data"], panel.figure["layout"])
    if (recipe := panel.recipe) is None:
        has_rows = any(
            "ticktext" in axis for name, axis in figure.layout.items() if "yaxis" in name
        )
        needed = lowest(figure) / (COLUMN * FONT_PX)
        aspect, has_rows = max(panel.aspect, needed), has_rows or needed > 0.85 * panel.aspect
        return in_proportion(aspect, has_rows=has_rows), narrowest(figure)

    def heights(width: float) -> tuple[float, float]:
        best = _drawn(recipe, width, None).aspect * width
        # A wide one can do with less than its best.
        return best * min(COLUMN * FONT_PX / width, 1) ** 0.5, best

    return heights, 0


def fitted_to(panel: Panel, box: Box) -> dict[str, Any]:
    if panel.recipe:
        return _drawn(panel.recipe, box.width, box.height).figure.to_dict()
    figure = Figure(panel.figure["data"], panel.figure["layout"])
    if figure.layout.get("meta") == LINK_POINTS:
        # A plot of every link is slow to draw, and with margins Plotly draws it only once.
        margins = guessed_margins(figure, box.width)
        return panel.figure | {"layout": figure.layout | {"margin": margins}}
    return panel.figure


def _drawn(recipe: dict[str, Any], width: float, height: float | None) -> Drawing:
    return _DRAWN_BY[recipe["kind"]](recipe, (width / FONT_PX, height and height / FONT_PX))
