"""The samples behind an entity or a link: activity per group, and one measure against another."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grn_dash.core.text import shortened
from grn_dash.data.doubts import doubt_sentence
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.link_points import dot

UNGROUPED = "No group"


def activity_boxes(
    activity: pd.Series, labels: pd.Series, grouping: Grouping, doubts: Mapping[str, str]
) -> Drawing:
    """Both series are by sample, and named after the entity and the grouping."""
    data = pd.DataFrame({"activity": activity, "group": labels}).dropna()
    colours = grouping.colours
    groups = _by_group(data, colours)
    traces = [
        {
            "type": "box",
            "x": rows["activity"].to_numpy(np.float32),
            "y0": place,
            "orientation": "h",
            "boxpoints": False,
            "boxmean": True,
            "line": {"color": colours[name], "width": 1.2},
            "hoverinfo": "x",
        }
        for place, (name, rows) in enumerate(groups.items())
    ]
    layout = {
        "showlegend": False,
        "xaxis": {
            "title": {
                "text": f"{'Doubtful activity' if activity.name in doubts else 'Activity'} (IPL)"
            },
            "zeroline": True,
            "hoverformat": ".2f",
        },
        "yaxis": {
            "tickvals": list(range(len(groups))),
            "ticktext": [
                f"{theme.label(grouping.name(name), 14)} ({len(rows):,})"
                for name, rows in groups.items()
            ],
            "range": [len(groups) - 0.5, -0.5],
            "ticks": "",
        },
    }
    name = entity_name(str(activity.name))
    caption = (
        f"Inferred activity of {shortened(name, 200)} by {labels.name}; sample counts are in "
        "brackets. Boxes show quartiles, whiskers the range and dashes the mean."
        f"{doubt_sentence([str(activity.name)], doubts)}"
    )
    return Drawing(
        f"Activity of {shortened(name, 40)}",
        Figure(traces, layout),
        data.rename_axis("sample").reset_index(),
        caption,
        aspect=0.2 + 0.06 * len(groups),
    )


def measure_scatter(
    x: pd.Series, y: pd.Series, labels: pd.Series, grouping: Grouping, remark: str
) -> Drawing:
    """`x` and `y` are by sample, and named as their axes should be."""
    data = pd.DataFrame({"x": x, "y": y}).dropna().assign(group=labels.fillna(UNGROUPED))
    colours = grouping.colours | {UNGROUPED: theme.NO_EVIDENCE}
    groups = _by_group(data, colours)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": theme.label(grouping.name(name), 16),
            "legendgroup": name,
            "x": rows["x"].to_numpy(np.float32),
            "y": rows["y"].to_numpy(np.float32),
            "text": [theme.label(sample, 40) for sample in rows.index],
            "marker": dot(data) | {"color": colours[name]},
            "hovertemplate": "%{text}<br>%{x:.3~r}, %{y:.3~r}",
        }
        for name, rows in groups.items()
    ]
    layout = {
        "showlegend": 1 < len(groups) <= len(theme.GROUP_COLOURS),
        "legend": theme.LEGEND,
        "xaxis": {"title": {"text": theme.label(x.name, 44)}},
        "yaxis": {"title": {"text": theme.label(y.name, 36)}},
    }
    varies = (data[["x", "y"]].nunique() > 1).all()
    r = f"; Spearman’s ρ = {data['x'].corr(data['y'], 'spearman'):.2f}" if varies else ""
    caption = f"{y.name} against {x.name} in {len(data):,} samples{r.replace('-', '−')}. {remark}"
    table = data.set_axis([f"x: {x.name}", f"y: {y.name}", "group"], axis=1)
    figure = Figure(traces, layout)
    return Drawing(
        "Measurements", figure, table.rename_axis("sample").reset_index(), caption.strip(), 0.95
    )


def _by_group(data: pd.DataFrame, colours: Mapping[str, str]) -> dict[str, pd.DataFrame]:
    found = dict(list(data.groupby("group")))
    return {name: found[name] for name in colours if name in found}
