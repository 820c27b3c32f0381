"""The kinds of link: their map, their members and their centroids (the paper's Figures 2, 3)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_points import dot, point_figure, point_trace
from grn_dash.figures.rows import rows_aspect
from grn_dash.figures.wpmi import wpmi_maps
from grn_dash.paradigm.joint_statistics import WPMI_COLUMNS

SIGNS = {
    1: ("Curated activating", theme.ACTIVATES),
    -1: ("Curated inhibiting", theme.INHIBITS),
    0: ("Curated with both signs", theme.NEUTRAL),
}
# The columns of `membership`, and what each counts.
COUNTS = {
    "supported": "Links supported by the data",
    "pass_g_test": "Links passing the G-test",
    "links": "Links",
}


def principal_components(run: Run, selected: Sequence[str] = ()) -> Drawing:
    links, centroids = run.tables["links"], run.tables["centroids"]
    points = links.assign(x=links["pc1"], y=links["pc2"])
    hulls = {
        "type": "scatter",
        "mode": "lines",
        **dict(zip("xy", _hulls(links).T, strict=True)),
        "fill": "toself",
        "fillcolor": "rgba(128,128,128,0.07)",
        "line": {"color": theme.NEUTRAL, "width": 0.8},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    traces = [
        point_trace(run, name, points[points["sign"] == sign], dot(points) | {"color": colour})
        for sign, (name, colour) in SIGNS.items()
        if sign or (points["sign"] == 0).any()
    ]
    badge = {"bgcolor": theme.NEUTRAL, "font": {"color": "#fff"}, "showarrow": False}
    first, second = run.summary["explained_variance"]
    layout = {
        "xaxis": {
            "title": {"text": f"Component 1 ({first:.0%} of variance)"},
            "range": _span(points["x"]),
        },
        "yaxis": {"title": {"text": f"Component 2 ({second:.0%})"}, "range": _span(points["y"])},
        "annotations": [
            {"x": row.pc1, "y": row.pc2, "text": f"<b>{row.cluster}</b>", **badge}
            for row in centroids.itertuples()
        ],
    }
    caption = (
        f"The nine WPMI values of {_scope(run)}, projected on their first two principal "
        f"components. Outlines are the convex hulls of {len(centroids)} k-means clusters of the "
        "unprojected values, numbered at their centroids from the most inhibiting to the most "
        "activating."
    )
    data = links[["parent", "child", "interaction", "cluster", "pc1", "pc2"]]
    figure = point_figure([hulls, *traces], layout, points, selected)
    return Drawing("Map of links", figure, data, caption, aspect=0.85, selects="link")


def _span(values: pd.Series) -> list[float]:
    margin = 0.04 * (values.max() - values.min()) + 1e-6
    return [values.min() - margin, values.max() + margin]


def _hulls(links: pd.DataFrame) -> np.ndarray:
    """Every cluster's closed outline, with a row of NaN after each."""
    outlines = []
    for _, part in links.groupby("cluster"):
        corners = np.unique(part[["pc1", "pc2"]], axis=0)
        if len(corners) > 3:
            # "QJ" lets points that lie on one line have a hull.
            corners = corners[scipy.spatial.ConvexHull(corners, qhull_options="QJ").vertices]
        outlines += [corners, corners[:1], np.full((1, 2), np.nan)]
    return np.concatenate(outlines)


def membership(run: Run, counted: str = "supported") -> Drawing:
    """`counted` is a key of `COUNTS`."""
    table = run.tables["membership"]
    bars = [
        {
            "type": "bar",
            "name": name,
            "orientation": "h",
            "x": part[counted],
            "y": part["cluster"],
            "customdata": part[["cluster"]].to_numpy(),
            "marker": {"color": colour},
            "texttemplate": "%{x:,}",
            "constraintext": "none",
            "textposition": "outside",
            "cliponaxis": False,
            "hovertemplate": "Cluster %{y}: %{x:,} links",
        }
        for sign, (name, colour) in SIGNS.items()
        if len(part := table[table["sign"] == sign])
    ]
    layout = {
        "yaxis": {
            "title": {"text": "Cluster, inhibiting first"},
            "dtick": 1,
            "autorange": "reversed",
        },
        "xaxis": {
            "title": {"text": COUNTS[counted]},
            "range": [0, 1.25 * max(table[counted].max(), 1)],
        },
        "legend": theme.LEGEND,
    }
    test = "" if counted == "links" else " (Benjamini–Hochberg q < 0.05)"
    caption = f"{COUNTS[counted]}{test} in each cluster, by curated sign, among {_scope(run)}."
    if run.summary["start"] == "curated":
        caption += (
            " Each link starts from its curated sign, so agreement here is partly built in and is "
            "no evidence for the curation."
        )
    data = table[["cluster", "sign", counted]]
    figure, aspect = Figure(bars, layout), rows_aspect(len(table)) + 0.1
    return Drawing("Clusters by curated sign", figure, data, caption, aspect)


def centroid_maps(run: Run) -> Drawing:
    centroids = run.tables["centroids"]
    headings = [(f"Cluster {row.cluster}", f"{row.links:,}") for row in centroids.itertuples()]
    caption = f"Mean WPMI of each k-means cluster, under its number of links, among {_scope(run)}."
    return wpmi_maps(centroids[WPMI_COLUMNS], headings, title="Cluster centroids", caption=caption)


def _scope(run: Run) -> str:
    kind = "testable links" if run.parameters["include"] == "testable" else "links"
    return (
        f"{run.summary['links']:,} {kind} learned from {run.summary['samples']:,} samples with a "
        f"{run.summary['start']} start"
    )
