"""What the scatter plots with one point per link share: their points and the selection's marks."""

import functools
import zlib
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.link_names import link_names

CROWDED = 600
LEGEND = {"orientation": "h", "y": 1, "yanchor": "bottom", "itemsizing": "constant"}


class Selection(NamedTuple):
    """The link that was clicked last, and those that were gathered by a lasso."""

    link: str = ""
    links: tuple[str, ...] = ()


NOTHING = Selection()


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
    traces: list[dict], layout: dict[str, Any], points: pd.DataFrame, selection: Selection
) -> go.Figure:
    """The figure, with its selected points ringed and the clicked one named."""
    gathered = points[points["link"].isin(selection.links)]
    ring = {"color": theme.HIGHLIGHT, "width": 2}
    if len(gathered):
        rings = {"symbol": "circle-open", "size": 9, "color": theme.HIGHLIGHT}
        place = {"x": gathered["x"], "y": gathered["y"]}
        traces = [
            *traces,
            go.Scatter(place, mode="markers", marker=rings, name="Selected", hoverinfo="skip"),
        ]
    shapes, annotations = list(layout.get("shapes", ())), list(layout.get("annotations", ()))
    clicked = points[points["link"] == selection.link]
    for point, name in zip(clicked.itertuples(), link_names(clicked), strict=True):
        around = {"x0": -7, "x1": 7, "y0": -7, "y1": 7, "xsizemode": "pixel", "ysizemode": "pixel"}
        shapes.append(
            {"type": "circle", "xanchor": point.x, "yanchor": point.y, "line": ring, **around}
        )
        annotations = [a for a in annotations if a.get("name") != point.link]
        annotations.append(_name_tag(point, name, layout))
    # While this stays the same, Plotly repaints a new click's marks and not thousands of points.
    plotted = [points["x"], points["y"], gathered.index, *(trace["x"] for trace in traces)]
    revision = zlib.crc32(np.concatenate(plotted, dtype=float).tobytes())
    marks = {"shapes": shapes, "annotations": annotations, "datarevision": revision}
    return go.Figure(traces, layout | marks | {"legend": LEGEND, "showlegend": True})


def _name_tag(point: Any, name: str, layout: dict[str, Any]) -> dict[str, Any]:
    start, end = layout["xaxis"]["range"]
    is_left = (point.x - start) / (end - start) < 0.5
    return {
        "x": point.x,
        "y": point.y,
        "text": theme.label(name),
        "showarrow": False,
        "xanchor": "left" if is_left else "right",
        "xshift": 9 if is_left else -9,
        "bgcolor": "#fff",
        "font": {"color": "#1c2128"},
        "bordercolor": theme.HIGHLIGHT,
    }
