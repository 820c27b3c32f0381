"""Links × groups, coloured by correlation and saturated by rank (Sedgewick et al., Figure 6)."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.compare import common
from grn_dash.figures.compare.common import by_group, group_sizes
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.link_points import LINK_ROWS
from grn_dash.paradigm.compare.stored import group_column

# With more rows than this, the larger parents are named instead of each link.
MOST_NAMES = 30


def usage_map(run: Run, links: pd.DataFrame, link: str = "") -> Drawing:
    """Rows are gathered by the group that uses them most, and then by parent."""
    groups = list(group_sizes(run))
    links = links.iloc[np.lexsort([links["parent"], by_group(run, links, "rank").argmin(axis=1)])]
    rank, correlation = by_group(run, links, "rank"), by_group(run, links, "correlation")
    score = np.sign(correlation) * (1 - (rank - 1) / run.summary["ranked_links"])
    row, column = np.indices(score.shape).reshape(2, -1)
    names = common.labels(links, 80)
    cells = {
        "type": "bar",
        "x": column,
        "base": row - 0.5,
        "y": np.ones(score.size),
        "width": 0.96,
        "marker": {"color": score.ravel(), "coloraxis": "coloraxis", "line": {"width": 0}},
        "customdata": links[["link"]].to_numpy()[row],
        "hoverinfo": "text",
        "hovertext": [
            f"{names[i]}<br>{theme.label(common.group_name(run, groups[j]))}: "
            f"rank {rank[i, j]:,.0f}, correlation {correlation[i, j]:.2f}"
            for i, j in zip(row, column, strict=True)
        ],
    }
    ticks = _link_ticks(links, link) if len(links) <= MOST_NAMES else _parent_ticks(links)
    outline = {"color": theme.HIGHLIGHT, "width": 2}
    layout = {
        "meta": LINK_ROWS,
        "barmode": "overlay",
        "shapes": [
            {"x0": -0.5, "x1": len(groups) - 0.5, "y0": at - 0.5, "y1": at + 0.5, "line": outline}
            for at in np.flatnonzero(links["link"] == link)
        ],
        "xaxis": common.group_axis(run) | {"ticks": "", "showline": False},
        "yaxis": ticks | {"range": [len(links) - 0.5, -0.5], "showline": False},
        "coloraxis": {
            "colorscale": theme.DIVERGING,
            "cmin": -1,
            "cmax": 1,
            "colorbar": {
                "tickvals": [-1, 0, 1],
                "ticktext": ["top rank,<br>inhibits", "last rank", "top rank,<br>activates"],
                "len": 0.5,
            },
        },
    }
    data = common.plotted(run, links, "rank", "correlation", "parent_level").assign(
        **{group_column("score", group): score[:, place] for place, group in enumerate(groups)}
    )
    caption = (
        f"{len(links):,} links in each group: red where the fitted correlation of parent and child "
        "is positive, blue where it is negative, and the more saturated the higher the link ranks "
        f"by G. {common.groups_sentence(run)} {common.test_sentence(run, 'usage')}"
    )
    if len(links) <= MOST_NAMES and links["by_parent_level"].any():
        caption += " ‡ The rank moves only because of the parent’s level."
    aspect = 0.3 + 0.033 * min(len(links), MOST_NAMES)
    figure = Figure([cells], layout)
    return Drawing("Links × groups", figure, data, caption, aspect=aspect, selects="link")


def _link_ticks(links: pd.DataFrame, link: str) -> dict:
    marks = np.where(links["by_parent_level"], " ‡", "")
    names = [name + mark for name, mark in zip(common.labels(links, 28), marks, strict=True)]
    names = common.with_bold(names, links, link)
    return {"tickvals": list(range(len(links))), "ticktext": names, "ticks": ""}


def _parent_ticks(links: pd.DataFrame) -> dict:
    """Runs of rows with one parent, the longest first, as far as their names have room."""
    parents = links["parent"].to_numpy()
    starts = np.flatnonzero(np.r_[True, parents[1:] != parents[:-1]])
    lengths = np.diff(starts, append=len(parents))
    ticks: dict[float, str] = {}
    for block in np.argsort(-lengths, kind="stable"):
        middle = starts[block] + (lengths[block] - 1) / 2
        if all(abs(middle - other) >= len(parents) / MOST_NAMES for other in ticks):
            name = theme.label(entity_name(parents[starts[block]]), 20)
            ticks[middle] = f"{name} ({lengths[block]})"
    return {"tickvals": list(ticks), "ticktext": list(ticks.values())}
