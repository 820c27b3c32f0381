"""The Pathway links page: which curated links are at work in this cohort?"""

from dash import html

from grn_dash.paradigm.declarations import FEWEST_SAMPLES
from grn_dash.ui.components.forms import RunForm
from grn_dash.ui.components.layout import heading, link, notices, toolbar
from grn_dash.ui.pages.links.network import network
from grn_dash.ui.pages.links.table import link_table, wall_of_maps
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import View

form = RunForm("paradigm")


@panel("links-advice")
def _advice(view: View) -> Content:
    """IPLs are made for a cohort, and give a small or controlled experiment no test."""
    has_controls = view.many("paradigm.control_levels") or view.many("paradigm.control_samples")
    if not (has_controls or 0 < view.dataset.overview.expression_samples < FEWEST_SAMPLES):
        return None
    advice = (
        f"With controls, or under {FEWEST_SAMPLES} samples, these activities do not show which "
        "regulators a treatment changed. Regulators tests that."
    )
    return toolbar(notices([advice]), link("Go to Regulators", {"page": "regulators"}, "primary"))


def _layout(view: View) -> Content:
    title = heading("Pathway links", "Which curated links are at work in this cohort?")
    if view.run("paradigm") is None:
        return [title, _advice(view), form(view)]
    explorer = html.Div([network(view), link_table(view)], className="links-explorer")
    return [title, _advice(view), form(view), explorer, wall_of_maps(view)]


PAGE = Page("links", "Pathway links", _layout)
