"""Strips of labels above a figure that gives each sample a column."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.figures import theme

# More columns than a screen or a printed page has pixels would only slow the figure.
MOST_COLUMNS = 2000
MOST_LEGEND_ENTRIES = 12


def track(
    labels: pd.Series, colours: Mapping[str, str], row: int, *, in_legend: bool
) -> list[dict[str, Any]]:
    """Runs of equal labels as bars, which stay vectors in an export and give a legend."""
    codes = pd.Categorical(labels, list(colours)).codes
    starts = np.flatnonzero(np.r_[True, np.diff(codes) != 0])
    lengths = np.diff(starts, append=len(codes))
    return [
        {
            "type": "bar",
            "orientation": "h",
            "yaxis": "y2",
            "base": starts[runs] - 0.5,
            "x": lengths[runs],
            "y": np.full(runs.sum(), row),
            "width": 0.85,
            "marker": {"color": colour, "line": {"width": 0}},
            "name": theme.label(level, 12),
            "showlegend": in_legend and len(colours) <= MOST_LEGEND_ENTRIES,
            "legendgroup": str(row),
            "legendgrouptitle": {"text": theme.label(labels.name, 14)},
            "hovertemplate": "%{y}: %{fullData.name}<extra></extra>",
        }
        for code, (level, colour) in enumerate(colours.items())
        if (runs := codes[starts] == code).any()
    ]


def divider(x: float) -> dict[str, Any]:
    line = {"color": theme.NEUTRAL, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
