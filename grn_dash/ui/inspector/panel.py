"""The inspector and the header's search."""

from dash import html

from grn_dash.figures.network.pathway import pathway_diagram
from grn_dash.paradigm.stored import view_of
from grn_dash.ui.components.layout import note
from grn_dash.ui.components.network.state import SELECTIONS
from grn_dash.ui.components.search import Match, entity_matches, finder, search_box, set_matches
from grn_dash.ui.inspector.entity import describe_entity
from grn_dash.ui.inspector.link import describe_link
from grn_dash.ui.pages.links.network import named_pathways, show_pathway
from grn_dash.ui.panels import Content, panel, sets
from grn_dash.ui.view import Missing, View


@panel("inspector")
def inspector(view: View) -> Content:
    chosen = [(key, value) for key in SELECTIONS if (value := view.get(key))]
    if not chosen:
        return None
    key, value = chosen[0]
    try:
        content = {"link": describe_link, "gene": _describe_gene}[key](view, value)
    except Missing as missing:
        content = [html.H2("Nothing to inspect"), note(str(missing))]
    labels = {"aria-label": "Close the inspector", **sets(dict.fromkeys(SELECTIONS))}
    close = html.Button("×", className="quiet close", **labels)
    return html.Div([close, *content], className="inspector")


def _describe_gene(view: View, name: str) -> list[Content]:
    run = view.run("paradigm")
    if run and name in view_of(run).entities:
        return describe_entity(view, run, name)
    return [html.H2(name), note("It is not in the pathway of a PARADIGM run on display.")]


@panel("search")
def search(view: View) -> Content:
    return search_box("header", "Find a gene, complex or pathway")


@finder("header")
def _find(view: View, text: str) -> list[Match]:
    run = view.require_run("paradigm")
    entities = entity_matches(pathway_diagram(run).catalogue, text, lambda name: {"gene": name})
    return entities + set_matches(named_pathways(view, run), text, show_pathway)
