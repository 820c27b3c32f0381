"""The WPMI heat map: one, a row or a wall of them, on one colour scale."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure

MAPS = "maps"
STATES = ("down", "normal", "up")
STATE_SYMBOLS = ("↓", "–", "↑")
HOW_TO_READ = (
    "Each cell is the weighted pointwise mutual information (WPMI) of a parent state and a child "
    "state: red where they coincide more often than by chance, blue where less. An activating link "
    "is red on the rising diagonal, an inhibiting one on the falling diagonal."
)

# Maps share one pair of axes, on which a cell is one unit.
_COLUMN_PITCH = 3.6
# In sizes of the font: what the axes and the colour bar take across and down, a line of a
# heading, and a character.
_FRAME_WIDTH, _FRAME_HEIGHT, _LINE, _CHARACTER = 10, 5.8, 1.25, 0.62
_LARGEST_CELL = 8.7


def wpmi_maps(
    maps: ArrayLike,
    headings: Sequence[Sequence[str]] = (),
    *,
    title: str,
    caption: str,
    columns: int = 5,
    links: Sequence[str] = (),
    width: float = theme.COLUMN,
) -> Drawing:
    """Draw `maps`, indexed (map, parent state, child state), for a `width` in sizes of the font.

    `columns` of them make a row of one journal column.
    A heading is a few lines of plain text, such as `("Basal", "n = 92")`; a single map needs none.
    With `links`, one key per map, a click on a map selects that link.
    """
    values = np.asarray(maps, dtype=float).reshape(-1, 3, 3)
    recipe = {"kind": MAPS, "maps": values, "headings": headings, "columns": columns}
    room = max(width - _FRAME_WIDTH, 4)
    fitting = max(round(columns * room / (theme.COLUMN - _FRAME_WIDTH)), 1)
    rows = max(math.ceil(len(values) / fitting), 1)
    columns = max(math.ceil(len(values) / rows), 1)
    across = (columns - 1) * _COLUMN_PITCH + 3
    cell = min(room / across, _LARGEST_CELL)
    heading_room = max(map(len, headings), default=0) * _LINE / cell
    row_pitch = 3.4 + heading_room
    row, column = np.divmod(np.arange(len(values)), columns)
    left, bottom = column * _COLUMN_PITCH, -row * row_pitch

    which, parent, child = np.indices(values.shape).reshape(3, -1)
    names = np.array([" ".join(heading) for heading in headings] or [title] * len(values), object)
    data = pd.DataFrame(
        {
            "map": names[which],
            "parent_state": np.take(STATES, parent),
            "child_state": np.take(STATES, child),
            "wpmi": values.ravel(),
        }
    )
    keys = np.array(links or [""] * len(values), object)[which]
    cells = _cells(data, left[which] + parent, bottom[which] + child, keys, len(values) == 1)
    characters = int(_COLUMN_PITCH * cell / _CHARACTER)
    traces = [cells, _headings(headings, left, bottom, characters)] if headings else [cells]

    lowest = -(rows - 1) * row_pitch
    ticks = STATES if cell > 4 else STATE_SYMBOLS
    limit = float(np.abs(values).max(initial=1e-3))
    colorbar: dict[str, Any] = {"title": {"text": "WPMI", "side": "right"}, "nticks": 5}
    colorbar |= {"lenmode": "pixels", "len": theme.FONT_PX * min(max(3 * cell * rows, 7), 14)}
    layout = {
        "coloraxis": {
            "colorscale": theme.DIVERGING,
            "cmin": -limit,
            "cmax": limit,
            "colorbar": colorbar,
        },
        "xaxis": _axis("Parent state", np.unique(left), ticks, (0, across)),
        "yaxis": _axis("Child state", np.unique(bottom), ticks, (lowest, 3 + heading_room))
        | {"scaleanchor": "x"},
        "barmode": "overlay",
        "showlegend": False,
    }
    height = max(_FRAME_HEIGHT + cell * (3 + heading_room - lowest), 13)
    return Drawing(
        title,
        Figure(traces, layout),
        data,
        f"{caption} {HOW_TO_READ}",
        aspect=height / width,
        selects="link" if links else None,
        recipe=lambda: recipe,
    )


def maps_from(recipe: dict[str, Any], size: Sequence[float | None]) -> Drawing:
    arrangement: dict[str, Any] = {"columns": recipe["columns"], "width": size[0]}
    return wpmi_maps(recipe["maps"], recipe["headings"], title="", caption="", **arrangement)


def _cells(
    data: pd.DataFrame, left: np.ndarray, bottom: np.ndarray, keys: np.ndarray, numbered: bool
) -> dict:
    """Cells are the bars of one trace, which stay vectors on export where a heat map would not."""
    values = data["wpmi"].to_numpy()
    hover = [
        f"{theme.label(cell.map, 70)}<br>parent {cell.parent_state}, child {cell.child_state}"
        f"<br>WPMI {cell.wpmi:.4f}"
        for cell in data.itertuples()
    ]
    numbers = {
        "text": [f"{value:.3f}".replace("-", "−") for value in values.round(3) + 0.0],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
    }
    return {
        "type": "bar",
        "x": left + 0.5,
        "base": bottom,
        "y": np.ones(len(values)),
        "width": 1,
        "marker": {
            "color": values,
            "coloraxis": "coloraxis",
            "line": {"color": theme.NO_EVIDENCE, "width": 0.4},
        },
        "customdata": keys[:, None].tolist(),
        "hovertext": hover,
        "hoverinfo": "text",
        **(numbers if numbered else {}),
    }


def _headings(
    headings: Sequence[Sequence[str]], left: np.ndarray, bottom: np.ndarray, most: int
) -> dict:
    return {
        "type": "scatter",
        "mode": "text",
        "x": left + 1.5,
        "y": bottom + 3.05,
        "text": ["<br>".join(theme.label(line, most) for line in lines) for lines in headings],
        "textposition": "top center",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _axis(title: str, starts: np.ndarray, ticks: Sequence[str], span: tuple[float, float]) -> dict:
    return {
        "title": {"text": title},
        "tickvals": (starts[:, None] + [0.5, 1.5, 2.5]).ravel().tolist(),
        "ticktext": list(ticks) * len(starts),
        "tickangle": 0,
        "ticks": "",
        "showline": False,
        "range": [span[0] - 0.03, span[1] + 0.03],
        "constrain": "domain",
        "fixedrange": True,
    }
