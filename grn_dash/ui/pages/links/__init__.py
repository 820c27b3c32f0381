"""The Pathway links page: which curated links are at work in this cohort?"""

from dash import html

from grn_dash.paradigm.significance import FEWEST_SAMPLES
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import heading, link, notices, stack, toolbar
from grn_dash.ui.pages.links.network import network
from grn_dash.ui.pages.links.table import link_table, wall_of_maps
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import View


@panel("links-advice")
def _advice(view: View) -> Content:
    """IPLs rank the known regulator of a small or controlled experiment no better than chance."""
    has_controls = view.many("paradigm.control_levels") or view.many("paradigm.control_samples")
    if not has_controls and view.dataset.overview.expression_samples >= FEWEST_SAMPLES:
        return None
    advice = (
        f"With controls, or under {FEWEST_SAMPLES} samples, these activities do not show which "
        "regulators a treatment changed. Regulators tests that, from two samples against two."
    )
    return stack(notices([advice]), toolbar(link("Go to Regulators", {"page": "regulators"}, "")))


form = RunForm("paradigm", lambda view: Setup(extra=_advice(view)))


def _layout(view: View) -> Content:
    title = heading("Pathway links", "Which curated links are at work in this cohort?")
    if view.run("paradigm") is None:
        return [title, form(view)]
    explorer = html.Div([network(view), link_table(view)], className="links-explorer")
    return [title, form(view), explorer, wall_of_maps(view)]


PAGE = Page("links", "Pathway links", _layout)
