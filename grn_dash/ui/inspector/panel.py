"""The inspector and the header's search."""

import pandas as pd
from dash import html

from grn_dash.figures.diagrams.pathway import pathway_diagram, ranked_links
from grn_dash.paradigm.stored import view_of
from grn_dash.ui.components.layout import note
from grn_dash.ui.components.network.state import SELECTIONS
from grn_dash.ui.components.search import (
    Match,
    entity_matches,
    finder,
    link_matches,
    search_box,
    set_matches,
)
from grn_dash.ui.inspector import inferred, regulators
from grn_dash.ui.inspector.entity import describe_entity
from grn_dash.ui.inspector.link import describe_link
from grn_dash.ui.pages.links.network import named_pathways, show_pathway
from grn_dash.ui.panels import Content, panel, sets
from grn_dash.ui.view import Missing, View


@panel("inspector")
def inspector(view: View) -> Content:
    chosen = [(key, value) for key in SELECTIONS if (value := view.get(key))]
    # Closing keeps the selection, which networks and curves follow too.
    if not chosen or view.get("inspector") == "closed":
        return None
    key, value = chosen[0]
    try:
        describe = {"link": describe_link, "gene": _describe_gene, "edge": inferred.describe_edge}
        content = describe[key](view, value)
    except Missing as missing:
        content = [html.H2("Nothing to inspect"), note(str(missing))]
    labels = {"aria-label": "Close the inspector", **sets({"inspector": "closed"})}
    close = html.Button("×", className="quiet close", **labels)
    return html.Div([close, *content], className="inspector")


def _describe_gene(view: View, name: str) -> list[Content]:
    run, edges = view.run("paradigm"), inferred.describe_gene(view, name) or []
    tested = regulators.describe(view, name)
    if not run or name not in view_of(run).entities:
        return [html.H2(name), *([*tested, *edges] or [note("No run on display has it.")])]
    title, evidence, tabs = describe_entity(view, run, name)
    if view.get("page") in ("inference", "evaluation"):
        return [title, evidence, *edges, tabs, *tested]
    if view.get("page") == "regulators":
        return [title, evidence, *tested, tabs, *edges]
    return [title, evidence, tabs, *edges, *tested]


@panel("search")
def search(view: View) -> Content:
    return search_box("header", "Find a gene, link or pathway")


@finder("header")
def _find(view: View, text: str) -> list[Match]:
    genes = regulators.names(view).union(inferred.gene_names(view), sort=False)
    types, others = pd.Series("protein", genes, dtype=object), []
    if types.empty or view.run("paradigm"):
        run = view.require_run("paradigm")
        entities = pathway_diagram(run).catalogue
        types = pd.concat([entities, types[~types.index.isin(entities.index)]])
        others = link_matches(ranked_links(run), text)
        others += set_matches(named_pathways(view, run), text, show_pathway)
    return entity_matches(types, text, lambda name: {"gene": name}) + others
