"""A map of samples, on which a group is selected."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping
from grn_dash.paradigm.compare.sample_map import ENTITIES, sample_components


def sample_map(run: Run, labels: pd.Series, selected: Sequence[str]) -> Drawing:
    """`run` is a PARADIGM run, and `labels`, by sample, colour the points."""
    points = sample_components(run)
    points = points.assign(
        group=points["sample"].map(labels), selected=points["sample"].isin(selected)
    )
    grouping = Grouping(labels.name, labels.dropna())
    colours, parts = grouping.colours, dict(list(points.groupby(points["group"].fillna(""))))
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": theme.label(grouping.name(group) or "Unlabelled"),
            "legendgroup": group,
            "x": part["pc1"].to_numpy(),
            "y": part["pc2"].to_numpy(),
            "marker": {"color": colours.get(group, theme.NO_EVIDENCE), "size": 6},
            "selectedpoints": np.flatnonzero(part["selected"]).tolist() if selected else None,
            "customdata": part[["sample"]].to_numpy(),
            "hovertext": [theme.label(sample, 60) for sample in part["sample"]],
            "hoverinfo": "text+name",
        }
        for group in [*colours, ""]
        if (part := parts.get(group)) is not None
    ]
    layout = {
        "xaxis": {"title": {"text": "Component 1"}},
        "yaxis": {"title": {"text": "Component 2"}},
        "dragmode": "lasso",
        "legend": theme.LEGEND,
    }
    caption = (
        f"{len(points):,} samples on the first two principal components of the "
        f"{min(ENTITIES, len(run.tables['entities'])):,} most variable pathway activities; "
        f"{points['selected'].sum():,} are selected."
    )
    figure = Figure(traces, layout)
    return Drawing("Samples", figure, points, caption, aspect=0.55, selects="sample")
