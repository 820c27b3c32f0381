"""The regulators that mark each group: how active they are there, and how many links they use."""

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, rank_aucs
from grn_dash.paradigm.compare.grouping import Grouping
from grn_dash.paradigm.stored import SPECIFIC, SUPPORTED, ParadigmView


def regulators_table(view: ParadigmView, grouping: Grouping, links: pd.DataFrame) -> pd.DataFrame:
    """A row per group and parent of a supported link; within a group, the most active first.

    `auc` is the chance that the parent is more active in a sample of the group than in another of
    the compared samples. It describes, and is no test: activities borrow from shared targets.
    """
    links = links[links["twin_of"] == ""]
    supported = links[links["verdict"].isin(SUPPORTED)]
    parents = pd.Index(np.unique(supported["parent"]), name="regulator")
    codes = grouping.codes[grouping.codes >= 0]
    activity = view.ipl[view.entities.get_indexer(parents)][:, grouping.codes >= 0]
    aucs = rank_aucs(activity, codes)

    def count(chosen: pd.DataFrame) -> np.ndarray:
        return chosen["parent"].value_counts().reindex(parents, fill_value=0).to_numpy()

    rewired = links[links["rewiring_q"] < SIGNIFICANCE]
    tables = []
    for code, name in enumerate(grouping.names):
        inside = codes == code
        columns = {
            "group": name,
            "regulator": parents,
            "auc": aucs[code],
            "mean_inside": activity[:, inside].mean(axis=1, dtype=float),
            "mean_outside": activity[:, ~inside].mean(axis=1, dtype=float),
            "supported_links": count(supported),
            "specific_links": count(supported[supported["verdict"] == SPECIFIC]),
            "tighter_links": count(rewired[rewired["coupled_most_in"] == name]),
        }
        tables.append(pd.DataFrame(columns).sort_values("auc", ascending=False, kind="stable"))
    return pd.concat(tables, ignore_index=True)
