"""What the scatter plots with one point per link share: their points and the selection's marks."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.drawing import Figure
from grn_dash.figures.link_names import link_names

# By its `meta` the dashboard knows a plot of a point or a row per link, and marks the clicked one.
LINK_POINTS, LINK_ROWS = "link-points", "link-rows"
CROWDED = 600
MOST_LABELS = 6
# Labels sit on a grid over the axes, sized for a figure one journal column wide.
LABEL_LINES, LABEL_STEPS = 16, 40
CHARACTER_WIDTH = 0.023


def dot(points: pd.DataFrame) -> dict[str, Any]:
    return {"size": 3.5, "opacity": 0.5} if len(points) > CROWDED else {"size": 6, "opacity": 0.8}


def point_trace(run: Run, name: str, points: pd.DataFrame, marker: dict, hover: str = "") -> dict:
    """`points` are rows of the run's `links` table, with `x` and `y` added."""
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": points["x"].to_numpy(np.float32),
        "y": points["y"].to_numpy(np.float32),
        "text": _hover_names(run)[points.index],
        "customdata": points[["link"]].to_numpy(str),
        "marker": marker,
        "hovertemplate": f"%{{text}}{hover}<extra></extra>",
    }


@functools.lru_cache(maxsize=8)
def _hover_names(run: Run) -> np.ndarray:
    return np.array([theme.label(name, 48) for name in link_names(run.tables["links"], 48)])


def point_figure(
    traces: list[dict],
    layout: dict[str, Any],
    points: pd.DataFrame,
    selected: Sequence[str],
    named: Sequence[str] = (),
) -> Figure:
    """Ring the `selected` links, and label them if they are few, or else the `named` ones.

    Both axes of the layout need a range.
    """
    chosen = points[points["link"].isin(selected)]
    if len(chosen):
        rings = {"symbol": "circle-open", "size": 9, "color": theme.HIGHLIGHT}
        style = {"mode": "markers", "marker": rings, "name": "Selected", "hoverinfo": "skip"}
        traces = [*traces, {"type": "scatter", "x": chosen["x"], "y": chosen["y"], **style}]
    labelled = chosen["link"].tolist() if 0 < len(chosen) <= MOST_LABELS else named
    rows = pd.Index(points["link"]).get_indexer(labelled)
    labels = point_labels(points, layout, rows, link_names(points.iloc[rows], 24))
    annotations = [*layout.get("annotations", ()), *labels]
    shared = {"legend": theme.LEGEND, "showlegend": True, "meta": LINK_POINTS}
    return Figure(traces, layout | shared | {"annotations": annotations})


def point_labels(
    points: pd.DataFrame, layout: dict[str, Any], rows: np.ndarray, names: Sequence[str]
) -> list[dict]:
    """Annotations that name some `rows` of the points, each in a clear place near its own."""
    start, end = np.transpose([layout[axis]["range"] for axis in ("xaxis", "yaxis")])
    places = (points[["x", "y"]].to_numpy() - start) / (end - start)
    centres = _clear_places(places, rows, CHARACTER_WIDTH * np.array([len(n) for n in names]))
    leader = {"arrowhead": 0, "arrowwidth": 0.7, "arrowcolor": theme.NEUTRAL, "standoff": 2}
    return [
        {"x": point.x, "y": point.y, "ax": x, "ay": y, "axref": "x", "ayref": "y", **leader}
        | {"text": theme.label(name), "borderpad": 0}
        for point, name, (x, y) in zip(
            points.iloc[rows].itertuples(), names, start + centres * (end - start), strict=True
        )
    ]


def _clear_places(places: np.ndarray, rows: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """In the unit square, a centre for each label: near its point, and hiding few others."""
    grid: dict[str, Any] = {"bins": (LABEL_STEPS, LABEL_LINES), "range": [(0, 1), (0, 1)]}
    cost = np.log1p(np.histogram2d(*places.T, **grid)[0])
    cost += 30 * np.histogram2d(*places[rows].T, **grid)[0]
    centres, is_label = np.empty((len(rows), 2)), np.zeros(cost.shape, bool)
    for number, ((x, y), width) in enumerate(zip(places[rows], widths, strict=True)):
        steps = math.ceil(width * LABEL_STEPS)
        hidden = sliding_window_view(cost, steps, axis=0).sum(axis=-1)
        step, line = np.meshgrid(*map(np.arange, hidden.shape), indexing="ij")
        across, up = (step + steps / 2) / LABEL_STEPS, (line + 0.5) / LABEL_LINES
        distance = np.hypot(np.maximum(np.abs(across - x) - width / 2, 0), up - y)
        leader = _cells_between((x, y), across, up)
        crossed = is_label[leader].any(axis=-1)
        best = np.unravel_index(np.argmin(hidden + 25 * distance + 60 * crossed), hidden.shape)
        cost[best[0] : best[0] + steps, best[1]] += 100
        cost[leader[0][best], leader[1][best]] += 30
        is_label[best[0] : best[0] + steps, best[1]] = True
        centres[number] = across[best], up[best]
    return centres


def _cells_between(
    point: tuple[float, float], across: np.ndarray, up: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The grid cells, in a new last axis, that the line from a point to each centre runs over."""
    share = np.linspace(0, 1, LABEL_LINES)
    return tuple(
        ((start + share * (end[..., None] - start)) * cells).astype(int).clip(0, cells - 1)
        for start, end, cells in zip(point, (across, up), (LABEL_STEPS, LABEL_LINES), strict=True)
    )
