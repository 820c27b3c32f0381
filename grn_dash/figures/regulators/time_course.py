"""The shapes of the genes' responses, and activities against time."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.regulators import wording
from grn_dash.regulators.stored import Kind, activity_changes, ranking, shape_profiles

LINES = 8


def shapes_plot(run: Run) -> Drawing:
    profiles = shape_profiles(run)
    sizes = run.tables["genes"]["shape"].value_counts()
    colours = theme.group_colours(map(str, profiles.index))
    labels = [f"Shape {shape} ({sizes[shape]:,})" for shape in profiles.index]
    caption = (
        f"The {counted(run.summary['genes_differ'], 'gene')} that change at q < 0.05 "
        f"({wording.CORRECTION}), clustered by Ward's method on their standardised responses. "
        f"Each line is a cluster's mean, with its size in brackets. {wording.design(run)}"
    )
    figure = _lines(profiles, labels, list(colours.values()), "Standardised expression")
    return Drawing("Shapes of the response", figure, _long(profiles, "shape"), caption, 0.8)


def activities_plot(run: Run, kind: Kind) -> Drawing:
    changes = activity_changes(run, kind, ranking(run, kind).index[:LINES])
    labels = [wording.set_name(name) for name in changes.index]
    caption = (
        f"The {counted(len(changes), kind.noun)} that stand out most from random sets, whether "
        f"significantly or not: the fitted change in activity. {wording.design(run)}"
    )
    figure = _lines(changes, labels, list(theme.GROUP_COLOURS), "Change in activity")
    title = f"{kind.noun.capitalize()}s over time"
    return Drawing(title, figure, _long(changes, kind.column), caption, 0.8)


def _lines(rows: pd.DataFrame, labels: list[str], colours: list[str], measure: str) -> Figure:
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": theme.label(label, 20),
            "x": rows.columns.to_numpy(float),
            "y": np.ascontiguousarray(values),
            "line": {"color": colour, "width": 1.6},
            "marker": {"size": 4},
        }
        for values, label, colour in zip(rows.to_numpy(float), labels, colours, strict=False)
    ]
    layout = {
        "xaxis": {"title": {"text": "Time"}},
        "yaxis": {"title": {"text": measure}, "zeroline": True},
        "legend": theme.LEGEND,
        "showlegend": True,
    }
    return Figure(traces, layout)


def _long(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    return rows.rename_axis(index=name, columns="time").stack().reset_index(name="value")
