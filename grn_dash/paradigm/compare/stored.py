"""The format of a finished comparison.

Tables
    links    one row per ranked link; a group's own columns are named by `group_column`
    wpmi     one row per link and group, in the order of `links` and then of `groups`
    activity `entity`, `type` and each group's mean `ipl`, for the ends of those links
    regulators  see `regulators_table`
    activity_checks  the PARADIGM run's flagged activities
    groups   `group`, `samples`
    samples  `sample`, `group`
"""

import functools

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.paradigm.joint_statistics import WPMI_COLUMNS
from grn_dash.paradigm.stored import has_earlier_defaults, with_later_columns


def group_column(statistic: str, group: str) -> str:
    """The name of a group's column, such as "rank (Basal)", which cannot collide with `rank_p`."""
    return f"{statistic} ({group})"


def group_sizes(run: Run) -> dict[str, int]:
    """The number of samples in each group, by name."""
    return dict(run.tables["groups"].to_numpy().tolist())


@functools.lru_cache(maxsize=4)
def compared_links(run: Run) -> pd.DataFrame:
    """The table `links`, with stand-ins for the columns that a run by earlier defaults lacks."""
    links = with_later_columns(run.tables["links"])
    if has_earlier_defaults(run):
        levels = {group_column("parent_level", group): np.nan for group in group_sizes(run)}
        return links.assign(parent_highest_in="", by_parent_level=False, **levels)
    return links


def by_group(run: Run, links: pd.DataFrame, statistic: str) -> np.ndarray:
    """One statistic of these rows of the `links` table, as rows × groups."""
    return links[[group_column(statistic, group) for group in group_sizes(run)]].to_numpy()


def group_wpmi(run: Run, links: pd.DataFrame) -> np.ndarray:
    """The WPMI of these rows of `links`, as rows × groups × parent state × regulation state."""
    values = run.tables["wpmi"][WPMI_COLUMNS].to_numpy()
    return values.reshape(len(run.tables["links"]), -1, 3, 3)[links.index]
