"""Colours and phrases that the survival figures share."""

import re

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.text import shortened
from grn_dash.data.doubts import doubts_of, marked
from grn_dash.data.entities import SIGNS
from grn_dash.figures import theme
from grn_dash.figures.groups import CLUSTERS, Grouping
from grn_dash.figures.link_names import entity_name, link_name
from grn_dash.figures.tracks import cluster_places
from grn_dash.outcomes.declarations import FROZEN_RISK, RISK
from grn_dash.outcomes.methods_text import SPLITS

_ORDERED = {
    "Low": theme.INHIBITS,
    "Negative": theme.INHIBITS,
    "Middle": theme.NEUTRAL,
    "Zero": theme.NEUTRAL,
    "High": theme.ACTIVATES,
    "Positive": theme.ACTIVATES,
    "Low risk": theme.INHIBITS,
    "High risk": theme.ACTIVATES,
}


def measure(clustering: Result) -> str:
    """What the samples were clustered on."""
    return "score" if clustering.summary.get("scores") else "IPL"


def rows_of(result: Result, table: str, grouping: str) -> pd.DataFrame:
    rows = result.tables[table]
    return rows[rows["grouping"] == grouping]


def survival_grouping(result: Result, grouping: str) -> Grouping:
    """A split number runs from blue to red, like activity; other groups keep their own colours."""
    if grouping in (RISK, FROZEN_RISK) or is_split(result, grouping):
        return Grouping(grouping, rows_of(result, "groups", grouping)["group"], palette=_ORDERED)
    return Grouping(grouping, result.summary["levels"][grouping])


def cluster_grouping(run: Result) -> Grouping:
    return Grouping(CLUSTERS, run.tables["clusters"]["cluster"].astype(str))


def by_silhouette(run: Result) -> pd.DataFrame:
    """The samples of each cluster in turn, the most typical first."""
    samples = run.tables["samples"]
    places = cluster_places(samples["cluster"], cluster_grouping(run))
    return samples.iloc[np.lexsort([-samples["silhouette"], places])]


def split_text(result: Result, grouping: str) -> str:
    name = short_name(grouping, 200)
    if not is_split(result, grouping):
        return name
    split, groups = result.summary["split"], rows_of(result, "groups", grouping)
    sizes = groups["patients"]
    cuts = [f"{row.group} from {row.lowest_value:.3g}" for row in groups[1:].itertuples()]
    is_uneven = split != "sign" and sizes.max() - sizes.min() > 1
    tied = " with tied values kept together" * bool(is_uneven)
    return f"{name}, {SPLITS[split]}{tied} ({', '.join(cuts).replace('from -', 'from −')})"


def is_split(result: Result, grouping: str) -> bool:
    groups = rows_of(result, "groups", grouping)
    return "lowest_value" in groups and groups["lowest_value"].notna().any()


def short_name(name: str, most: int = 30) -> str:
    """An entity, or a link that is written as in the pathway, as figures name it."""
    if link := re.fullmatch(r"(.+) -[tar]([>|?]) (.+)", name):
        return link_name(link[1], SIGNS[link[2]], link[3], most)
    return shortened(entity_name(name), most)


def marked_name(run: Result, name: str, most: int = 30) -> str:
    """`short_name`, with the mark of a doubtful activity."""
    return marked(short_name(name, most), name, doubts_of(run))
