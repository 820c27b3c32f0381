"""Which links of a comparison are shown, and in what order."""

from typing import Literal

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.paradigm.compare.stored import by_group, compared_links
from grn_dash.paradigm.stored import SUPPORTED, UNTESTABLE, twin_groups

Question = Literal["usage", "rewiring"]
Scope = Literal["testable", "supported", "significant", "g_test", "all"]

# The column that names the group on whose side a link falls.
LEADING_GROUP = {"usage": "used_most_in", "rewiring": "coupled_most_in"}
Q_VALUE = {"usage": "rank_q", "rewiring": "rewiring_q"}


def filter_links(
    run: Run,
    question: Question = "usage",
    scope: Scope = "testable",
    best_per_parent: bool = False,
    twins: bool = False,
) -> pd.DataFrame:
    """Rows of the `links` table, those that differ most first.

    "supported" keeps links that pass the support test in some group, "g_test" those that pass the
    paper's G-test in some group (its Table 2), and "significant" the testable links that differ.
    Without `twins`, links that carry the same evidence are listed once.
    """
    links = compared_links(run)
    if question == "usage":
        links = links.sort_values("rank_difference", key=lambda moved: -moved.abs(), kind="stable")
    else:
        links = links[links["rewiring_p"].notna()]
    is_testable = links["verdict"] != UNTESTABLE
    is_kept = {
        "testable": is_testable,
        "supported": (by_group(run, links, "support_q") < SIGNIFICANCE).any(axis=1),
        "significant": is_testable & (links[Q_VALUE[question]] < SIGNIFICANCE),
        "g_test": (by_group(run, links, "g_q") < SIGNIFICANCE).any(axis=1),
        "all": np.ones(len(links), bool),
    }[scope]
    links = links[is_kept]
    if not twins:
        links = links[~twin_groups(links).duplicated()]
    return links.drop_duplicates("parent") if best_per_parent else links


def taking_turns(links: pd.DataFrame, question: Question) -> pd.DataFrame:
    """`links` reordered so that, for usage, the groups alternate and none fills the top alone."""
    if question == "rewiring":
        return links
    # From the least reason to be held back to the greatest.
    drawbacks = [
        links["by_parent_level"],
        ~links["verdict"].isin(SUPPORTED),
        links[Q_VALUE[question]] >= SIGNIFICANCE,
    ]
    turn = links.groupby([LEADING_GROUP[question], *drawbacks]).cumcount()
    return links.iloc[np.lexsort([turn, *drawbacks])]


def top_movers(links: pd.DataFrame, question: Question, count: int) -> pd.DataFrame:
    """The first `count` links in the order of `taking_turns`."""
    return taking_turns(links, question).head(count)
