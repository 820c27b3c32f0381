"""Strips of labels above a figure that gives each sample a column."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.groups import Grouping

# More columns than a screen or a printed page has pixels would only slow the figure.
MOST_COLUMNS = 2000
MOST_LEGEND_ENTRIES = 12
# The corners of a run, and the gap before the next.
_ACROSS, _UP = np.array([0, 1, 1, 0, np.nan]), 0.425 * np.array([-1, -1, 1, 1, np.nan])


def stretches(labels: pd.Series) -> pd.DataFrame:
    """The `label`, `start` and `length` of each run of equal labels."""
    starts = np.flatnonzero(np.r_[True, np.diff(pd.factorize(labels)[0]) != 0])
    lengths = np.diff(starts, append=len(labels))
    return pd.DataFrame({"label": labels.to_numpy()[starts], "start": starts, "length": lengths})


def cluster_places(clusters: pd.Series, grouping: Grouping) -> pd.Series:
    """Where each sample's cluster stands among the clusters."""
    return clusters.astype(str).map({level: n for n, level in enumerate(grouping.colours)})


def cluster_axis(clusters: pd.Series, grouping: Grouping, total: int) -> dict[str, Any]:
    """The `xaxis` and dividing `shapes` of columns in order of cluster, drawn from `total`."""
    sizes = clusters.value_counts(sort=False)
    ends = sizes.cumsum().to_numpy() - 0.5
    axis = {
        "range": [-0.5, len(clusters) - 0.5],
        "tickvals": ends - sizes.to_numpy() / 2,
        "ticktext": [theme.label(grouping.name(str(cluster)), 14) for cluster in sizes.index],
        "tickangle": 0,
        "ticks": "",
        "showline": False,
        "title": {"text": f"{counted(total, 'sample')}, by cluster"},
    }
    return {"xaxis": axis, "shapes": [_divider(x) for x in ends[:-1]]}


def track(
    labels: pd.Series, grouping: Grouping, row: int, *, in_legend: bool
) -> list[dict[str, Any]]:
    """The runs of each label as one outline, which is quick to draw and gives a legend."""
    runs, colours = stretches(labels), grouping.colours
    return [
        {
            "type": "scatter",
            "mode": "none",
            "fill": "toself",
            "fillcolor": colour,
            "yaxis": "y2",
            "x": (own[["start"]].to_numpy() - 0.5 + own[["length"]].to_numpy() * _ACROSS).ravel(),
            "y": np.tile(row + _UP, len(own)),
            "name": theme.label(grouping.name(level), 12),
            "showlegend": in_legend and len(colours) <= MOST_LEGEND_ENTRIES,
            "legendgroup": str(row),
            "legendgrouptitle": {"text": theme.label(labels.name, 14)},
            "hoveron": "fills",
            "hoverinfo": "name",
        }
        for level, colour in colours.items()
        if len(own := runs[runs["label"] == level])
    ]


def _divider(x: float) -> dict[str, Any]:
    line = {"color": theme.NEUTRAL, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
