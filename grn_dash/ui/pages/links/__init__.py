"""The Pathway links page: which curated links are at work in this cohort?"""

from dash import html

from grn_dash.ui.components.forms import RunForm
from grn_dash.ui.components.layout import heading
from grn_dash.ui.pages.links.network import network
from grn_dash.ui.pages.links.table import link_table, wall_of_maps
from grn_dash.ui.panels import Content, Page
from grn_dash.ui.view import View

form = RunForm("paradigm")


def _layout(view: View) -> Content:
    title = heading("Pathway links", "Which curated links are at work in this cohort?")
    if view.run("paradigm") is None:
        return [title, form(view)]
    explorer = html.Div([network(view), link_table(view)], className="links-explorer")
    return [title, form(view), explorer, wall_of_maps(view)]


PAGE = Page("links", "Pathway links", _layout)
