"""A guess at the room that a figure's labels need.

Plotly draws a figure, measures its labels, and draws it again if they do not fit. A guess that is
large enough halves that time, and one that is too small costs nothing.
"""

import math
from collections.abc import Iterable
from typing import Any

from grn_dash.figures.diagrams.boxes import text_width
from grn_dash.figures.drawing import Figure
from grn_dash.figures.theme import COLUMN, FONT_PX, plain

# In units of the font size.
_TITLE, _NUMBERS, _TICK = 2.0, 2.4, 1.5
_NARROWEST_PLOT = 11
_COLOUR_BAR, _LEGEND_SAMPLE, _LEGEND_LINE = 7.0, 3.8, 1.6


def guessed_margins(figure: Figure, width: float) -> dict[str, float]:
    """In pixels, for a figure of this width."""
    layout = figure.layout
    upright = [axis for name, axis in layout.items() if name.startswith("yaxis")]
    left = max((_width(axis) for axis in upright if axis.get("side") != "right"), default=1)
    on_right = [_width(axis) for axis in upright if axis.get("side") == "right"]
    right = max([1.5, _COLOUR_BAR * ("coloraxis" in layout), *on_right])
    top = 2 + _LEGEND_LINE * _legend_lines(figure, width / FONT_PX - left - right)
    has_table_below = layout.get("yaxis", {}).get("domain", [0])[0] > 0
    room = {"l": left, "r": right, "t": top, "b": 1.6 if has_table_below else 4.2}
    return {side: round(FONT_PX * lines) for side, lines in room.items()}


def narrowest(figure: Figure) -> float:
    """The width in pixels below which the labels leave the plot too little room."""
    layout, margins = figure.layout, guessed_margins(figure, COLUMN * FONT_PX)
    if any("axref" in note for note in layout.get("annotations", ())):
        # The labels of points were placed for this width.
        return 0.8 * COLUMN * FONT_PX
    ticks = layout.get("xaxis", {}).get("ticktext", ())
    is_level = layout.get("xaxis", {}).get("tickangle", 0) == 0
    across = len(ticks) * (_widest(ticks) + 0.5) if ticks and is_level else 0
    key = any(t["type"] == "heatmap" for t in figure.traces) * _COLOUR_BAR
    plots = sum(name.startswith("xaxis") for name in layout) or 1
    return margins["l"] + margins["r"] + FONT_PX * (max(across, plots * _NARROWEST_PLOT) + key)


def _legend_lines(figure: Figure, width: float) -> int:
    """Of a legend above the plot. Entries that do not fit on one line are set in equal columns."""
    legend = figure.layout.get("legend", {})
    named = [trace for trace in figure.traces if trace.get("showlegend", "name" in trace)]
    is_above = legend.get("orientation") == "h" and legend["y"] >= 1
    if not (named and is_above and figure.layout.get("showlegend", True)):
        return 0
    entries = [_LEGEND_SAMPLE + text_width(plain(trace["name"])) for trace in named]
    return 1 if sum(entries) < width else math.ceil(len(entries) / max(width // max(entries), 1))


def _width(axis: dict[str, Any]) -> float:
    return _TICK + _widest(axis.get("ticktext", ())) + _TITLE * ("title" in axis)


def _widest(ticks: Iterable[str]) -> float:
    lines = (plain(line) for text in ticks for line in text.split("<br>"))
    return max(map(text_width, lines), default=_NUMBERS)
