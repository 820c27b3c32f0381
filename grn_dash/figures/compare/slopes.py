"""The top movers as a slope chart, which for three or more groups is a bump chart."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.figures import theme
from grn_dash.figures.compare import common
from grn_dash.figures.compare.common import by_group, group_sizes
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_points import LINK_ROWS
from grn_dash.paradigm.compare.filters import LEADING_GROUP, Q_VALUE, Question

MOVERS = 16
# Of the parent's P(up) − P(down) in a group.
ONE_SIDED = 0.25
_TRIANGLES = ["triangle-up", "triangle-down"]


def slope_chart(
    run: Run, links: pd.DataFrame, question: Question = "usage", link: str = ""
) -> Drawing:
    """One line per link. Names are spread evenly down the right, each tied to its line's end.

    `link` is drawn heavier.
    """
    measure = common.MEASURES[question]
    groups = list(group_sizes(run))
    values = by_group(run, links, measure.statistic)
    if question == "usage":
        top, bottom = 1, run.summary["ranked_links"]
    else:
        top, bottom = np.nanmax(values, initial=0.1), np.nanmin(values, initial=0)
    # Where a link is untestable in the last groups, its line ends earlier.
    last = np.array([np.flatnonzero(~np.isnan(row))[-1] for row in values], int)
    ends = values[np.arange(len(links)), last]
    slots = np.empty(len(links))
    slots[np.argsort(np.abs(ends - top), kind="stable")] = np.linspace(top, bottom, len(links))
    edge = 1.25 * (len(groups) - 1)

    differs = (links[Q_VALUE[question]] < SIGNIFICANCE).to_numpy()
    by_level = links["by_parent_level"].to_numpy() & (question == "usage")
    colours = links[LEADING_GROUP[question]].map(common.colours(run)).where(differs)
    colours = colours.mask(by_level, theme.NEUTRAL)
    levels = by_group(run, links, "parent_level")
    symbols = np.select([levels > ONE_SIDED, levels < -ONE_SIDED], _TRIANGLES, "circle")
    leaders = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for start in last for x in (start, edge, None)],
        "y": [y for end, slot in zip(ends, slots, strict=True) for y in (end, slot, None)],
        "line": {"color": theme.NO_EVIDENCE, "width": 0.6, "dash": "dot"},
        "hoverinfo": "skip",
    }
    colours = colours.fillna(theme.NO_EVIDENCE).tolist()
    names = common.labels(links, 80)
    points = pd.DataFrame(
        {
            "x": np.tile(range(len(groups)), len(links)),
            "y": values.ravel(),
            "symbol": symbols.ravel(),
            "link": np.repeat(links["link"].to_numpy(), len(groups)),
            "name": np.repeat(names, len(groups)),
            "colour": np.repeat(colours, len(groups)),
            "dash": np.repeat(np.where(by_level, "dash", "solid"), len(groups)),
        }
    ).dropna()
    points["width"] = np.where(points["link"] == link, 3.5, 1.4)
    lines = [_lines(alike, measure) for _, alike in points.groupby(["width", "colour", "dash"])]
    handles = {
        "type": "scatter",
        "mode": "markers",
        "x": np.full(len(links), edge),
        "y": slots,
        "yaxis": "y2",
        "marker": {"color": colours, "size": 6, "symbol": "square"},
        "customdata": links[["link"]].to_numpy(),
        "hovertext": names,
        "hoverinfo": "text",
    }
    span = [bottom + (bottom - top) * 0.04, top - (bottom - top) * 0.04]
    is_marked = (links["rewiring_q"] < SIGNIFICANCE) & (question == "usage")
    ticks = [
        f"{name} *" if marked else name
        for name, marked in zip(common.labels(links, 26), is_marked, strict=True)
    ]
    layout = {
        "meta": LINK_ROWS,
        "showlegend": False,
        "xaxis": common.group_axis(run) | {"range": [-0.08 * edge, 1.04 * edge], "showgrid": True},
        "yaxis": {"title": {"text": measure.name}, "range": span}
        | common.measure_axis(run, question),
        "yaxis2": {
            "overlaying": "y",
            "side": "right",
            "range": span,
            "tickmode": "array",
            "tickvals": slots,
            "ticktext": common.with_bold(ticks, links, link),
            "ticks": "",
            "showline": False,
        },
    }
    caption = (
        f"{measure.name} of {len(links)} links in each group, in the colour of the group where it "
        f"is strongest, or grey if q ≥ 0.05. {common.groups_sentence(run)} "
        f"{common.test_sentence(run, question)}"
    )
    if (np.abs(levels) > ONE_SIDED).any():
        caption += " A triangle points up where the parent is mostly on, and down where mostly off."
    if by_level.any():
        caption += " Dashed: the rank moves only because of the parent’s level."
    if is_marked.any():
        caption += " * Also rewired (q < 0.05)."
    data = common.plotted(run, links, measure.statistic, "parent_level")
    figure = Figure([leaders, *lines, handles], layout)
    aspect = max(0.98, 0.2 + 0.036 * len(links))
    return Drawing("Top movers", figure, data, caption, aspect=aspect, selects="link")


def _lines(points: pd.DataFrame, measure: common.Measure) -> dict[str, Any]:
    """Lines of one look as one trace, with a gap after each: a trace apiece is slow to draw."""
    ends = points.groupby("link", sort=False).tail(1).assign(y=np.nan)
    points = pd.concat([points, ends]).sort_index(kind="stable")
    look = points.iloc[0]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": points["x"].to_numpy(),
        "y": points["y"].to_numpy(),
        "customdata": points[["link"]].to_numpy(),
        "hovertext": points["name"].tolist(),
        "line": {"color": look["colour"], "width": look["width"], "dash": look["dash"]},
        "marker": {"size": 8, "symbol": points["symbol"].tolist()},
        "hovertemplate": f"%{{hovertext}}<br>{measure.name} %{{y:{measure.format}}}<extra></extra>",
    }
