"""The inspector of a gene, or of any other entity of the pathway."""

from dash import html

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.data.doubts import doubts_of
from grn_dash.figures.diagrams.boxes import shape_of
from grn_dash.figures.diagrams.pathway import ranked_links, ranked_parts
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.paradigm.samples import activity_boxes
from grn_dash.paradigm.stored import view_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.groups import grouping, groups_of
from grn_dash.ui.components.layout import badge, link, note, notices, stack
from grn_dash.ui.inspector import parts
from grn_dash.ui.inspector.measurements import measured
from grn_dash.ui.inspector.survival import survival
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View

_TABS = {"summary": "Summary", "survival": "Survival"}


def describe_entity(view: View, run: Run, name: str) -> list[Content]:
    stored = view_of(run)
    shape = shape_of(stored.pathway.entities["type"].iat[stored.entities.get_loc(name)])
    layers = [
        layer.replace("_", " ") + ("" if genes == [name] else f" of {counted(len(genes), 'gene')}")
        for layer, genes in measured(run, name).items()
    ]
    evidence = (
        f"Measured: {', '.join(layers)}" if layers else "Not measured: known only by its links"
    )
    if name in stored.silent:
        evidence = "Barely expressed, so its expression and copy number are no evidence"
    doubt = doubts_of(run).get(name)
    flag = notices(
        [f"Its inferred activity is doubtful: it runs against {doubt}."] if doubt else []
    )
    return [
        html.H2(entity_name(name)),
        stack(note([badge(shape), f" {evidence}"]), flag),
        _tab(view),
    ]


@panel("inspector-entity")
def _tab(view: View) -> Content:
    tabs = Select(view, "inspector.tab", "About this entity", _TABS)
    if tabs.value == "survival":
        return stack(tabs.buttons("tabs"), *survival(view))
    neighbours = _neighbours(parts.paradigm_run(view), view.get("gene"))
    return stack(tabs.buttons("tabs"), _activity(view), *neighbours)


def _grouping(view: View) -> Content:
    chooser = grouping(view, parts.paradigm_run(view))
    return chooser.field() if len(chooser.options) > 1 else None


@figure_panel("inspector-activity", _grouping)
def _activity(view: View) -> Drawing:
    run = parts.paradigm_run(view)
    return activity_boxes(
        view_of(run).activity(view.get("gene")), *groups_of(view, run), doubts_of(run)
    )


def _neighbours(run: Run, name: str) -> list[Content]:
    links, structure, most = ranked_links(run), ranked_parts(run), parts.MOST_NEIGHBOURS
    in_table = link("List them all", {"page": "links", "links.of": name})
    in_network = note("The network on the Pathway links page opens the rest.")
    lists = []
    for title, here, there in (("Regulators", "child", "parent"), ("Targets", "parent", "child")):
        found = links[links[here].to_numpy() == name]
        rows = parts.link_rows(found[:most], there)
        lists.append(parts.neighbour_list(title, rows, len(found), in_table))
    for title, here, there in (("Members", "child", "parent"), ("Part of", "parent", "child")):
        others = structure[there][structure[here].to_numpy() == name]
        rows = [(entity_name(other), None, {"gene": other}) for other in others[:most]]
        lists.append(parts.neighbour_list(title, rows, len(others), in_network))
    return lists
