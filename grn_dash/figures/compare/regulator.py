"""WPMI box plots of one regulator's links across groups (Sedgewick et al., Figure 7)."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.compare import common
from grn_dash.figures.compare.common import group_sizes, group_wpmi
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_names import entity_name
from grn_dash.paradigm.joint_statistics import STATES, WPMI_COLUMNS
from grn_dash.paradigm.stored import UNTESTABLE

# Up to this many links are each drawn as a point; beyond it, only the outliers.
MOST_POINTS = 12
_KINDS = {1: "activating", -1: "inhibiting", 0: "ambiguous"}
_AXES = ("", "2", "3")


def regulator_boxes(run: Run, parent: str) -> Drawing:
    """Nine panels laid out as a WPMI heat map, each with a box per group."""
    links, description = _links_of(run, parent)
    wpmi = group_wpmi(run, links)
    keys = np.repeat(links[["link"]].to_numpy(), 3, axis=0)
    names = np.repeat(common.labels(links, 60), 3)
    traces = [
        {
            "type": "box",
            "name": common.sized_label(run, group),
            "x": np.tile(STATES, len(links)),
            "y": wpmi[:, place, :, child].ravel(),
            "yaxis": f"y{_AXES[child]}",
            "offsetgroup": str(place),
            "legendgroup": group,
            "showlegend": child == 0,
            "boxpoints": "all" if len(links) <= MOST_POINTS else "outliers",
            "pointpos": 0,
            "jitter": 0,
            "marker": {"color": colour, "size": 3},
            "line": {"width": 0.9},
            "customdata": keys,
            "text": names,
            "hoveron": "points",
            "hovertemplate": "%{text}<br>WPMI %{y:.3f}<extra></extra>",
        }
        for place, (group, colour) in enumerate(common.colours(run).items())
        for child in range(3)
    ]
    margin = 0.08 * np.ptp(wpmi) + 1e-4
    layout = {
        "boxmode": "group",
        "boxgap": 0.25,
        "boxgroupgap": 0.15,
        "legend": {"orientation": "h", "y": 1.01, "yanchor": "bottom"},
        "xaxis": {"title": {"text": f"State of {theme.label(entity_name(parent), 40)}"}},
    } | {
        f"yaxis{_AXES[child]}": {
            "title": {"text": f"WPMI,<br>child {state}"},
            "domain": [child * 0.345, child * 0.345 + 0.31],
            "range": [wpmi.min() - margin, wpmi.max() + margin],
            "nticks": 5,
            "zeroline": True,
        }
        for child, state in enumerate(STATES)
    }
    index = pd.MultiIndex.from_product([links["child"], group_sizes(run)], names=["child", "group"])
    data = pd.DataFrame(wpmi.reshape(-1, 9), index, WPMI_COLUMNS).reset_index()
    caption = (
        f"WPMI of the {description} from {parent}, by parent and child state. Higher boxes on the "
        "rising diagonal mean more use as an activator, and on the falling one as an inhibitor. "
        "Boxes show the median and quartiles over links, and whiskers "
        f"{'the range' if len(links) <= MOST_POINTS else '1.5 interquartile ranges'}. The links "
        f"share their parent, so they are not independent. {common.groups_sentence(run)}"
    )
    title = f"WPMI of {description} from {entity_name(parent)}"
    return Drawing(title, Figure(traces, layout), data, caption, aspect=0.9, selects="link")


def _links_of(run: Run, parent: str) -> tuple[pd.DataFrame, str]:
    """Its testable links, if any, of the commoner sign: opposite signs would blur each other."""
    links = run.tables["links"]
    links = links[links["parent"] == parent]
    is_testable = links["verdict"] != UNTESTABLE
    scope = "testable" if is_testable.any() else "untestable"
    links = links[is_testable == is_testable.any()]
    sign = links["sign"].mode().max()
    links, kind = links[links["sign"] == sign], _KINDS[sign]
    return links, counted(len(links), f"{scope} {kind} link")
