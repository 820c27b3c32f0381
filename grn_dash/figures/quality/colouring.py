"""The colours of a trait."""

import pandas as pd

from grn_dash.figures import theme
from grn_dash.figures.groups import Grouping

# Viridis, which has neither the red nor the blue of a sign.
SEQUENTIAL = [
    [0, "#440154"],
    [0.25, "#3b528b"],
    [0.5, "#21918c"],
    [0.75, "#5ec962"],
    [1, "#fde725"],
]
UNKNOWN = "#cfd3d8"
OTHERS = "All others"


def coloured_groups(labels: pd.Series) -> tuple[pd.Series, Grouping]:
    """The labels and their looks. Where colours would repeat, the smallest groups become one."""
    sizes = labels.value_counts()
    if len(sizes) <= len(theme.GROUP_COLOURS):
        return labels, Grouping(labels.name, sizes.index)
    largest = sizes.index[: len(theme.GROUP_COLOURS) - 1]
    merged = labels.where(labels.isin(largest) | labels.isna(), OTHERS)
    palette = theme.group_colours(largest) | {OTHERS: theme.NEUTRAL}
    return merged, Grouping(labels.name, palette, palette=palette)
