"""The Link landscape page: what kinds of link did the run learn?"""

from dataclasses import replace

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.landscape import kinds
from grn_dash.figures.outcomes.enrich import enrichment_dots
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import columns, heading, stack, toolbar
from grn_dash.ui.components.link_lists import LINK_ENDS, clear_selection
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import View
from grn_dash.workspace.files import digest

G = Column("g", "G", "The fitted link's strength. It is large even with no evidence.", ",.1f")
CORRELATION = Column("correlation", help="Of the fitted parent and child states.", format=".2f")
VERDICT = Column("verdict", help="What the support and specificity tests found in the data.")

form = RunForm("landscape", verb="Map the links")


def _landscape(view: View) -> Run:
    return view.require_run("landscape", view.require_run("paradigm"))


@figure_panel("landscape-map", lambda view: view.many("links") and toolbar(clear_selection(view)))
def _map(view: View) -> Drawing:
    return kinds.principal_components(_landscape(view), view.many("links"))


def _counted(view: View) -> Select:
    options = {"supported": "Supported", "pass_g_test": "Passing the G-test", "links": "All"}
    help = "The paper counts links that pass its G-test, which most do on shuffled data too."
    return Select(view, "landscape.count", "Count", options, help=help)


@figure_panel("landscape-membership", lambda view: toolbar(_counted(view).buttons()))
def _membership(view: View) -> Drawing:
    drawing = kinds.membership(_landscape(view), _counted(view).value)
    return replace(drawing, selects=_among_key(view))


def _among_key(view: View) -> str:
    """A choice of cluster belongs to one selection, so that a new selection is what is listed."""
    return "landscape.among" + (f".{digest(links)[:4]}" if (links := view.many("links")) else "")


@figure_panel("landscape-centroids")
def _centroids(view: View) -> Drawing:
    return kinds.centroid_maps(_landscape(view))


@table_panel("landscape-strongest")
def _strongest(view: View) -> Table:
    run = _landscape(view)
    links = run.tables["links"]
    options = {"": "All"} | {
        str(number): str(number) for number in run.tables["centroids"]["cluster"]
    }
    if view.many("links"):
        options["selected"] = "Selected"
    among = Select(view, _among_key(view), "Cluster", options, "selected")
    if among.value == "selected":
        links = links[links["link"].isin(view.many("links"))]
    elif among.value:
        links = links[links["cluster"] == int(among.value)]
    shown = [*LINK_ENDS, G, CORRELATION, Column("cluster"), VERDICT, Column("direction")]
    caption = "By G, as in the paper's Table 1. The verdict, not G, says whether the data agree."
    controls = toolbar(among.buttons())
    return Table("Strongest links", links, shown, {"link": "link"}, caption, 10, controls)


@table_panel("landscape-contradicted")
def _contradicted(view: View) -> Table:
    run = _landscape(view)
    by = "data: the support test finds the opposite sign. fit: the learned table has it."
    shown = [
        *LINK_ENDS,
        Column("support_z", help="Positive if the two ends move together.", format=".1f"),
        Column("support_q", help="Whether the two ends are associated at all."),
        CORRELATION,
        Column("contradicted_by", help=by),
        VERDICT,
    ]
    caption = (
        f"{run.summary['contradicted_by_data']:,} of {run.summary['supported']:,} supported links "
        f"have the opposite of their curated sign in the data, and "
        f"{run.summary['contradicted_by_fit']:,} in the fit. Feedback and shared causes can do "
        "this too, so each is a question about the curation and no proof against it."
    )
    contradicted = run.tables["contradicted"]
    return Table("Contradicted links", contradicted, shown, {"link": "link"}, caption, 10)


def _enrichment_setup(view: View) -> Setup:
    gathered = view.many("links")
    if not gathered:
        return Setup(fixed={"link": ()})
    options = {"selected": f"The {len(gathered):,} selected", "top": "The best"}
    source = Select(view, "enrich.source", "Links", options)
    if source.value == "top":
        return Setup(fixed={"link": ()}, extra=source.buttons())
    return Setup(fixed={"link": gathered, "top": "", "rank_by": ""}, extra=source.buttons())


enrichment_form = RunForm("enrich", _enrichment_setup, verb="Find gene sets")


def _enrichment(view: View) -> Run:
    return view.require_run("enrich", view.require_run("paradigm"))


@figure_panel("landscape-enrichment")
def _enrichment_dots(view: View) -> Drawing:
    return enrichment_dots(_enrichment(view))


@table_panel("landscape-gene-sets")
def _gene_sets(view: View) -> Table:
    shown = [
        Column("gene_set"),
        Column("source", "Genes of", "The links, or as many genes from the most correlated pairs."),
        Column("overlap", help="Genes of the set among them."),
        Column("size", help="Genes of the set in the pathway."),
        Column("q", "q", "Hypergeometric test, Benjamini–Hochberg."),
    ]
    return Table("Gene sets", _enrichment(view).tables["enrichment"], shown)


def _kinds(view: View) -> Content:
    return columns(_map(view), stack(_membership(view), _centroids(view)))


@panel("landscape-tab")
def _tab(view: View) -> Content:
    parent = view.require_run("paradigm")
    options = {"kinds": "Kinds of link", "contradicted": "Contradicted links", "sets": "Gene sets"}
    tabs = Select(view, "landscape.tab", "View", options)
    if tabs.value == "sets":
        content = [enrichment_form(view)]
        if view.run("enrich", parent):
            content.append(columns(_enrichment_dots(view), _gene_sets(view)))
    else:
        content = [form(view)]
        if view.run("landscape", parent):
            is_kinds = tabs.value == "kinds"
            content += [_kinds(view), _strongest(view)] if is_kinds else [_contradicted(view)]
    return stack(tabs.buttons("tabs"), *content)


def _layout(view: View) -> Content:
    question = "What kinds of link were learned, which are strongest, and which are contradicted?"
    return [heading("Link landscape", question), _tab(view)]


PAGE = Page("landscape", "Link landscape", _layout)
