"""Layout shared by the figures that give each named thing a row."""

from collections.abc import Sequence
from typing import Any

from grn_dash.figures import theme

ABOVE = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1.01, "yanchor": "bottom"}


def row_axis(names: Sequence[object], most: int = 28) -> dict[str, Any]:
    """Rows 0, 1, ... from the top. Positions, not categories: shortened names may be equal."""
    return {
        "range": [len(names) - 0.4, -0.6],
        "tickvals": list(range(len(names))),
        "ticktext": [theme.label(name, most) for name in names],
        "ticks": "",
        "ticklabelstandoff": 4,
        "showline": False,
        "showgrid": True,
    }


def rows_aspect(rows: int) -> float:
    return 0.24 + 0.038 * rows


def vertical_line(x: float, colour: str = theme.NEUTRAL) -> dict[str, Any]:
    line = {"color": colour, "dash": "dot", "width": 1}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
