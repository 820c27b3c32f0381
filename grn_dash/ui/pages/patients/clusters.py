"""The Clusters tab."""

from grn_dash.core.text import p_text
from grn_dash.data.doubts import doubts_of, marked, with_doubts
from grn_dash.data.mutations import mutated_genes, oncoprint_cells
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes import cluster as plots
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.outcomes.heat_map import activity_heat_map, default_tracks
from grn_dash.figures.outcomes.oncoprint import oncoprint
from grn_dash.ui.components.controls import MultiSelect, Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import card, columns, facts, link, note, stack, toolbar
from grn_dash.ui.components.replication import (
    captioned,
    to_validation,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.patients.shared import (
    bands,
    chosen_clustering,
    clusterings_tested,
    endpoint_choices,
    require_activity_run,
    tally,
    with_tally,
)
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import Missing, View

_METHODS = {"hopach": "HOPACH", "consensus": "Consensus k-means", "hierarchical": "Hierarchical"}
_USUAL_GENES = 10
_HELPS = {
    "Silhouette": "How much nearer samples are to their own cluster than to the next, from −1 to "
    "1. Below 0.25 the clusters are slices of a continuum rather than separate groups.",
    "Stability": "How well the clusters return when the cohort is resampled, from 0 to 1. Above "
    "0.75 is stable.",
    "Survival": "The log-rank test of all clusters. Survival played no part in making them.",
}


def _setup(view: View) -> Setup:
    if endpoints := endpoint_choices(view.clinical):
        return Setup(choices={"method": _METHODS, "endpoint": endpoints})
    return Setup(fixed={"endpoint": None, "time_unit": "years"}, choices={"method": _METHODS})


form = RunForm("cluster", _setup, verb="Cluster", parent=require_activity_run)


@panel("clusters-tab")
def tab(view: View) -> Content:
    run = view.run("cluster", require_activity_run(view))
    if run is None:
        return form(view)
    clinical = [
        curves(view) if "tests" in run.tables else None,
        composition(view) if run.summary.get("track_levels") else None,
    ]
    beside = [stack(*clinical)] if any(part is not None for part in clinical) else []
    has_mutations = "mutations" in view.dataset.hashes and len(mutated_genes(view.clinical))
    mutations = mutation_map(view) if has_mutations else None
    return stack(
        form(view),
        headline(view),
        columns(stack(heat_map(view), mutations), *beside, widths="6 5" if beside else ""),
        columns(marker_plot(view), marker_table(view)),
        columns(silhouettes(view), counts(view)),
        members(view),
    )


@panel("cluster-headline")
def headline(view: View) -> Content:
    run = chosen_clustering(view)
    summary = run.summary
    values = {
        "Samples": f"{summary['samples']:,}",
        "Cluster sizes": ", ".join(f"{size:,}" for size in run.tables["clusters"]["samples"]),
        "Silhouette": f"{summary['silhouette']:.2f}",
        "Stability": f"{summary['stability']:.2f}",
    }
    comparing = {"page": "subtypes", "compare.open": "1", "compare.source": "clusters"}
    onward = [] if summary.get("scores") else [link("Compare their links", comparing, "quiet")]
    if "tests" in run.tables:
        values["Survival"] = p_text(summary["logrank_p"])
        testing = {"patients.tab": "survival", "survival.by": "clusters"}
        testing["survival.endpoint"] = summary["endpoint"]
        onward.append(link("Hazard ratios and pairwise tests", testing, "quiet"))
    onward.append(link("Validate", to_validation(run), "quiet"))
    tested = note(tally(view)) if clusterings_tested(view) else None
    return card("Summary", facts(values, _HELPS), tested, tools=onward)


def _clinical_columns(view: View) -> list[str]:
    run = chosen_clustering(view)
    return list(run.tables["associations"]["column"]) if "associations" in run.tables else []


def _tracks(view: View) -> MultiSelect:
    default = default_tracks(chosen_clustering(view))
    help = "Clinical columns to draw above the heat map, most associated with the clusters first."
    return MultiSelect(
        view, "cluster.tracks", "Tracks", _clinical_columns(view), default, help=help
    )


@figure_panel(
    "cluster-heat-map", lambda view: _tracks(view).field() if _tracks(view).options else None
)
def heat_map(view: View) -> Drawing:
    return activity_heat_map(chosen_clustering(view), _tracks(view).value)


def _mutated(view: View) -> MultiSelect:
    genes = list(mutated_genes(view.clinical).index)
    return MultiSelect(view, "cluster.mutations", "Genes", genes, genes[:_USUAL_GENES])


@figure_panel("cluster-oncoprint", lambda view: _mutated(view).field())
def mutation_map(view: View) -> Drawing:
    run, mutations = chosen_clustering(view), view.require_part("mutations")
    control, samples = _mutated(view), list(run.tables["samples"]["sample"])
    if not (genes := control.value or list(control.default)):
        raise Missing("This dataset has no recurrent mutation.")
    return oncoprint(run, oncoprint_cells(mutations, view.require_part("clinical"), genes, samples))


@figure_panel("cluster-curves", lambda view: bands(view, chosen_clustering(view)).field())
def curves(view: View) -> Drawing:
    run = chosen_clustering(view)
    return captioned(view, run, with_tally(view, kaplan_meier(run, bands=bands(view, run).value)))


@figure_panel("cluster-silhouettes")
def silhouettes(view: View) -> Drawing:
    return plots.silhouette_plot(chosen_clustering(view))


@figure_panel("cluster-counts")
def counts(view: View) -> Drawing:
    return plots.cluster_count_plot(chosen_clustering(view))


def _column(view: View) -> Select:
    return Select(view, "cluster.by", "Clinical column", _clinical_columns(view))


@figure_panel("cluster-composition", lambda view: _column(view).field())
def composition(view: View) -> Drawing:
    return plots.composition_plot(chosen_clustering(view), _column(view).value)


def _cluster(view: View) -> Select:
    numbers = [str(number) for number in chosen_clustering(view).tables["clusters"]["cluster"]]
    return Select(view, "cluster.shown", "Cluster", numbers)


def _cluster_chooser(view: View) -> Content:
    chooser = _cluster(view)
    return toolbar(chooser.buttons() if len(chooser.options) <= 8 else chooser.field())


@figure_panel("cluster-markers", _cluster_chooser)
def marker_plot(view: View) -> Drawing:
    return plots.marker_plot(chosen_clustering(view), int(_cluster(view).value))


@table_panel("cluster-marker-table")
def marker_table(view: View) -> Table:
    run, number = chosen_clustering(view), int(_cluster(view).value)
    markers = with_doubts(run.tables["markers"], "entity", doubts_of(run))
    auc = (
        "The chance that a sample of the cluster is more active than another; 0.5 is no difference."
    )
    shown = [
        Column("entity", format=lambda name: marked(name, name, doubts_of(run))),
        Column("auc", "AUC", auc, ".2f"),
        Column("mean_inside", "Inside", "Mean activity in the cluster.", ".2f"),
        Column("mean_outside", "Outside", "Mean activity in the other samples.", ".2f"),
    ]
    rows = markers[markers["cluster"] == number]
    return Table(f"Markers of cluster {number}", rows, shown, {"gene": "entity"}, rows=12)


@table_panel("cluster-members")
def members(view: View) -> Table:
    stability = "How often the sample stays with its cluster when the cohort is resampled."
    shown = [
        Column("sample"),
        Column("cluster"),
        Column("silhouette", help=_HELPS["Silhouette"], format=".2f"),
        Column("stability", help=stability, format=".2f"),
    ]
    return Table("Each sample's cluster", chosen_clustering(view).tables["samples"], shown, rows=6)
