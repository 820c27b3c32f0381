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
_TITLE, _NUMBERS, _TICK, _LINE = 2.0, 2.4, 1.5, 1.35
_NARROWEST_PLOT = 11
_COLOUR_BAR, _LEGEND_SAMPLE, _LEGEND_LINE = 7.8, 3.8, 1.7


def guessed_margins(figure: Figure, width: float) -> dict[str, float]:
    """In pixels, for a figure of this width."""
    layout = figure.layout
    upright = [axis for name, axis in layout.items() if name.startswith("yaxis")]
    categories = [y for trace in figure.traces for y in _first(trace, "y") if isinstance(y, str)]
    on_left = [_width(axis) for axis in upright if axis.get("side") != "right"]
    left = max([1, *on_left, _TICK + _widest(categories) if categories else 0])
    on_right = [
        _width(axis) + 1.6 * ("title" in axis) for axis in upright if axis.get("side") == "right"
    ]
    has_colour_bar = "coloraxis" in layout or any("colorbar" in trace for trace in figure.traces)
    right = max([1.5, _COLOUR_BAR * has_colour_bar, _legend_width(figure), *on_right])
    top = 2.2 + _LEGEND_LINE * _legend_lines(figure, width / FONT_PX - left - right)
    has_table_below = layout.get("yaxis", {}).get("domain", [0])[0] > 0
    room = {"l": left, "r": right, "t": top, "b": 1.6 if has_table_below else _height(layout)}
    return {side: round(FONT_PX * lines) for side, lines in room.items()}


def with_guessed_margins(figure: Figure, width: float) -> dict[str, Any]:
    """The layout for the screen. The names of rows were measured here, so Plotly need not."""
    trusted = {"automargin": False, "ticklabeloverflow": "allow"}
    rows = {
        name: axis | trusted
        for name, axis in figure.layout.items()
        if name.startswith("yaxis") and "ticktext" in axis
    }
    return {"margin": guessed_margins(figure, width), **figure.layout, **rows}


def narrowest(figure: Figure) -> float:
    """The width in pixels below which the labels leave the plot too little room."""
    layout, margins = figure.layout, guessed_margins(figure, COLUMN * FONT_PX)
    if any("axref" in note for note in layout.get("annotations", ())):
        # The labels of points were placed for this width.
        return 0.8 * COLUMN * FONT_PX
    ticks = layout.get("xaxis", {}).get("ticktext", ())
    is_level = layout.get("xaxis", {}).get("tickangle", 0) == 0
    across = len(ticks) * (_widest(ticks) + 0.5) if ticks and is_level else 0
    plots = sum(name.startswith("xaxis") for name in layout) or 1
    return margins["l"] + margins["r"] + FONT_PX * (max(across, plots * _NARROWEST_PLOT))


def lowest(figure: Figure) -> float:
    """The height in pixels below which Plotly would hide entries of a legend beside the plot."""
    lines = (len(_entries(figure)) + 1) * _LEGEND_LINE + 2.2 + _height(figure.layout)
    return FONT_PX * lines if _has_legend_beside(figure) else 0


def _first(trace: dict[str, Any], key: str) -> list[Any]:
    values = trace.get(key)
    return values[:20] if isinstance(values, list) else []


def _height(layout: dict[str, Any]) -> float:
    """Of the ticks and the title below the plot."""
    axis = layout.get("xaxis", {})
    breaks = max((text.count("<br>") for text in axis.get("ticktext", ())), default=0)
    return 4.2 + _LINE * (breaks + axis.get("title", {}).get("text", "").count("<br>"))


def _entries(figure: Figure) -> list[float]:
    """The width of each entry of the legend."""
    named = [trace for trace in figure.traces if trace.get("showlegend", "name" in trace)]
    shown = named if figure.layout.get("showlegend", True) else []
    return [_LEGEND_SAMPLE + text_width(plain(trace["name"])) for trace in shown]


def _legend_width(figure: Figure) -> float:
    return max(_entries(figure), default=0) + 3 if _has_legend_beside(figure) else 0


def _has_legend_beside(figure: Figure) -> bool:
    legend = figure.layout.get("legend")
    return legend is not None and "orientation" not in legend and "x" not in legend


def _legend_lines(figure: Figure, width: float) -> int:
    """Of a legend above the plot. Entries that do not fit on one line are set in equal columns."""
    legend = figure.layout.get("legend", {})
    is_above = legend.get("orientation") == "h" and legend["y"] >= 1
    if not (is_above and (entries := _entries(figure))):
        return 0
    return 1 if sum(entries) < width else math.ceil(len(entries) / max(width // max(entries), 1))


def _width(axis: dict[str, Any]) -> float:
    return _TICK + _widest(axis.get("ticktext", ())) + _TITLE * ("title" in axis)


def _widest(ticks: Iterable[str]) -> float:
    lines = (plain(line) for text in ticks for line in text.split("<br>"))
    return max(map(text_width, lines), default=_NUMBERS)
