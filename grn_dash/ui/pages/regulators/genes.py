"""The Genes tab: the volcano plot, a heat map, any one gene, and the table."""

from grn_dash.figures.drawing import Drawing
from grn_dash.figures.regulators.genes import has_volcano, volcano
from grn_dash.figures.regulators.heat_map import gene_heat_map
from grn_dash.figures.regulators.samples import expression_plot
from grn_dash.figures.regulators.time_course import shapes_plot
from grn_dash.regulators.comparison import SIGNATURE, TIME
from grn_dash.regulators.stored import genes_of, statistics_of
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import columns, toolbar
from grn_dash.ui.components.replication import captioned, replicated_table
from grn_dash.ui.components.search import MOST_ENTITIES, Match, best_matches, finder, search_box
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.regulators import state
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Missing, View

KEY = "regulators.gene"
_COLUMNS = [
    Column("gene"),
    Column("log2_fold_change", "log2 fold change", format="+.3g"),
    Column("mean_expression", "Mean", "Mean log2 expression in the tested samples.", "z.1f"),
    Column("t", "t", "The moderated t-statistic, or the one that was loaded.", "+.1f"),
    Column("q", "q", "The false discovery rate."),
    Column("shape", help="The cluster of its response; 0 if it does not change."),
]


def section(view: View) -> list[Content]:
    run = state.tested_run(view)
    if run.summary["question"] == SIGNATURE:
        return [columns(*[_volcano(view)] * has_volcano(run), _table(view))]
    first = _shapes if run.summary["question"] == TIME else _volcano
    return [columns(first(view), _heat_map(view)), columns(_table(view), _one(view), widths="3 2")]


@figure_panel("regulators-volcano")
def _volcano(view: View) -> Drawing:
    if not has_volcano(run := state.tested_run(view)):
        raise Missing("A volcano plot needs fold changes and p-values.")
    return captioned(view, run, volcano(run, view.get(KEY)), "genes")


@figure_panel("regulators-shapes")
def _shapes(view: View) -> Drawing:
    summary = (run := state.sampled_run(view)).summary
    if summary["question"] != TIME or not summary["genes_differ"]:
        raise Missing("No gene changes over time at q < 0.05, so there are no shapes to show.")
    return shapes_plot(run)


@figure_panel("regulators-gene-map")
def _heat_map(view: View) -> Drawing:
    return gene_heat_map(state.sampled_run(view))


@figure_panel("regulators-gene", lambda _: toolbar(search_box(KEY, "Find any measured gene")))
def _one(view: View) -> Drawing:
    run = state.sampled_run(view)
    genes = genes_of(run).index
    return expression_plot(run, view.get(KEY) if view.get(KEY) in genes else genes[0])


@finder(KEY)
def _find(view: View, text: str) -> list[Match]:
    genes = genes_of(state.tested_run(view)).index
    found = genes[best_matches(genes, text)[:MOST_ENTITIES]]
    return [Match(gene, "Gene", {KEY: gene}) for gene in found]


@table_panel("regulators-genes")
def _table(view: View) -> Table:
    run = state.tested_run(view)
    genes = run.tables["genes"].drop(columns="row")
    if "t" not in genes:
        genes["t"] = statistics_of(run, state.contrast(view).value).to_numpy()
        genes = genes.sort_values("t", key=abs, ascending=False, kind="stable")
    shown = [column for column in _COLUMNS if column.name in genes]
    table = Table("Genes", genes, shown, {KEY: "gene"})
    return replicated_table(view, run, "genes", table, len(shown))
