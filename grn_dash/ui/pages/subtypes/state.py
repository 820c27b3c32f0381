"""The Subtypes page's controls, and the links that they leave on display."""

import functools

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.paradigm.compare.filters import Question, filter_links, top_movers
from grn_dash.paradigm.compare.stored import compared_links
from grn_dash.ui.components.controls import Select, Toggle
from grn_dash.ui.components.link_lists import unfolded_twins
from grn_dash.ui.view import Missing, View

_cached_links = functools.lru_cache(maxsize=16)(filter_links)


def comparison(view: View) -> Run:
    return view.require_run("compare", view.require_run("paradigm"))


def question(view: View) -> Select:
    options = {"usage": "Usage (rank)"}
    if comparison(view).summary["tested_for_rewiring"]:
        options["rewiring"] = "Rewiring (coupling)"
    help = (
        "Usage compares a link's rank by strength, which is low where its parent hardly varies. "
        "Rewiring compares how tightly its two ends move together within each group."
    )
    return Select(view, "subtypes.question", "Compare", options, help=help)


def scope(view: View) -> Select:
    options = {
        "testable": "Testable",
        "supported": "Supported in a group",
        "significant": "Different at q < 0.05",
        "g_test": "Passing the G-test in a group",
        "all": "All",
    }
    if not comparison(view).summary["tested_for_rewiring"]:
        del options["supported"]
    help = (
        "A link is testable when data reaches both its ends, and supported if they move together. "
        "The paper's G-test also passes most links on shuffled data."
    )
    return Select(view, "subtypes.scope", "Links", options, help=help)


def best_per_parent(view: View) -> Toggle:
    help = "Keep only the link that differs most for each regulator, as in the paper's Table 2."
    return Toggle(view, "subtypes.best", "Best per parent", help=help)


def asked(view: View) -> Question:
    return question(view).value


def shown_links(view: View) -> pd.DataFrame:
    """The links that pass the page's filters, those that differ most first."""
    filters = scope(view).value, best_per_parent(view).value, unfolded_twins(view).value
    links = _cached_links(comparison(view), asked(view), *filters)
    if links.empty:
        everything = {"subtypes.scope": "all"}
        raise Missing("No link passes this filter.", "Show all links", everything)
    return links


def gathered_links(view: View) -> pd.DataFrame:
    """The links of the lasso or Ctrl-click selection, whatever the filters."""
    links = _cached_links(comparison(view), asked(view), "all", False, True)
    return links[links["link"].isin(view.many("links"))]


def featured_links(view: View, count: int) -> pd.DataFrame:
    """The selection if there is one, or else the top movers; the clicked link is always there."""
    gathered = gathered_links(view)
    links = top_movers(gathered if len(gathered) else shown_links(view), asked(view), count)
    if view.get("link") in set(links["link"]):
        return links
    every = _cached_links(comparison(view), asked(view), "all", False, True)
    return pd.concat([links, every[every["link"] == view.get("link")]])


def current_link(view: View) -> pd.Series:
    """The clicked link, or else the first on display."""
    links = compared_links(comparison(view))
    clicked = links[links["link"] == view.get("link")]
    return (clicked if len(clicked) else featured_links(view, 1)).iloc[0]


def validated_table(view: View) -> str:
    """The table of a validation that retests the question on display."""
    return "usage" if asked(view) == "usage" and len(question(view).options) > 1 else "links"
