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
    """Runs of equal labels as bars, which stay vectors in an export and give a legend."""
    runs, colours = stretches(labels), grouping.colours
    return [
        {
            "type": "bar",
            "orientation": "h",
            "yaxis": "y2",
            "base": own["start"].to_numpy() - 0.5,
            "x": own["length"].to_numpy(),
            "y": np.full(len(own), row),
            "width": 0.85,
            "marker": {"color": colour, "line": {"width": 0}},
            "name": theme.label(grouping.name(level), 12),
            "showlegend": in_legend and len(colours) <= MOST_LEGEND_ENTRIES,
            "legendgroup": str(row),
            "legendgrouptitle": {"text": theme.label(labels.name, 14)},
            "hovertemplate": "%{y}: %{fullData.name}<extra></extra>",
        }
        for level, colour in colours.items()
        if len(own := runs[runs["label"] == level])
    ]


def _divider(x: float) -> dict[str, Any]:
    line = {"color": theme.NEUTRAL, "width": 1}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
