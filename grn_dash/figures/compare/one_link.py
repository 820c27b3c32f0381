"""One link across the groups: its WPMI heat maps, and its coupling with intervals."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import p_text
from grn_dash.figures import theme
from grn_dash.figures.compare import common
from grn_dash.figures.compare.common import by_group, group_sizes, group_wpmi
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_names import link_names
from grn_dash.figures.wpmi import wpmi_maps


def link_maps(run: Run, link: str) -> Drawing:
    """Each group's heat map and, for two groups, their difference, all on one scale."""
    row = _row(run, link)
    maps = list(group_wpmi(run, row)[0])
    names = [common.group_name(run, group) for group in group_sizes(run)]
    sizes = [f"n = {size:,}" for size in group_sizes(run).values()]
    headings = list(zip(names, sizes, strict=True))
    caption = f"{link_names(row, 200)[0]} in each group. {common.groups_sentence(run)}"
    if len(maps) == 2:
        maps.append(maps[0] - maps[1])
        headings.append((names[0], f"− {names[1]}"))
        caption += f" The third map is {names[0]} less {names[1]}."
    return wpmi_maps(maps, headings, title=f"WPMI of {link_names(row, 60)[0]}", caption=caption)


def link_coupling(run: Run, link: str) -> Drawing:
    """What the rewiring test compares."""
    row = _row(run, link)
    groups = list(group_sizes(run))
    columns = ("coupling", "coupling_low", "coupling_high", "support_q")
    data = pd.DataFrame({"group": groups} | {name: by_group(run, row, name)[0] for name in columns})
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [group.coupling],
            "y": [group.Index],
            "error_x": {
                "array": [group.coupling_high - group.coupling],
                "arrayminus": [group.coupling - group.coupling_low],
                "thickness": 1.4,
                "width": 0,
            },
            "marker": {"color": colour, "size": 8},
            "hoverinfo": "text",
            "hovertext": f"{group.coupling:.2f} ({group.coupling_low:.2f} to "
            f"{group.coupling_high:.2f})<br>support {p_text(group.support_q, 'q')}",
        }
        for group, colour in zip(data.itertuples(), common.colours(run).values(), strict=True)
    ]
    rewiring = f"rewiring {p_text(row['rewiring_q'].iloc[0], 'q')}"
    layout = {
        "showlegend": False,
        "xaxis": {
            "title": {"text": f"Coupling (95% CI)<br>{rewiring}"},
            "range": [-1, 1],
            "zeroline": True,
            "zerolinecolor": theme.NO_EVIDENCE,
        },
        "yaxis": {
            "tickvals": data.index,
            "ticktext": [common.sized_label(run, group) for group in groups],
            "range": [len(groups) - 0.4, -0.6],
        },
        "annotations": [
            {"x": 0, "y": place, "text": "untestable", "showarrow": False}
            for place in np.flatnonzero(data["coupling"].isna())
        ],
    }
    caption = (
        f"Coupling of {link_names(row, 200)[0]} in each group, with 95% confidence intervals; "
        f"{rewiring}. {common.groups_sentence(run)} {common.test_sentence(run, 'rewiring')}"
    )
    title = f"Coupling of {link_names(row, 60)[0]}"
    aspect = max(0.24 + 0.045 * len(groups), 0.42)
    return Drawing(title, Figure(traces, layout), data, caption, aspect=aspect)


def _row(run: Run, link: str) -> pd.DataFrame:
    links = run.tables["links"]
    return links[links["link"] == link]
