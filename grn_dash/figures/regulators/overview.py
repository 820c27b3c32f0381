"""The figures that a report shows of a regulators run."""

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.vector import network_drawing
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.regulators.genes import has_volcano, volcano
from grn_dash.figures.regulators.heat_map import gene_heat_map, member_heat_map
from grn_dash.figures.regulators.network import target_network
from grn_dash.figures.regulators.ranking import ranking_plot
from grn_dash.figures.regulators.samples import activity_plot
from grn_dash.figures.regulators.time_course import activities_plot, shapes_plot
from grn_dash.regulators.comparison import SCORES, SIGNATURE, TIME
from grn_dash.regulators.stored import REGULATORS, kinds_of, ranking


def _regulators(run: Run) -> list[Drawing]:
    question = run.summary["question"]
    if question == SCORES:
        return []
    drawings = [volcano(run)] if has_volcano(run) else []
    if question != SIGNATURE:
        drawings.append(gene_heat_map(run))
    if question == TIME and run.summary["genes_differ"]:
        drawings.append(shapes_plot(run))
    for kind in kinds_of(run):
        first = ranking(run, kind).index[0]
        drawings.append(ranking_plot(run, kind))
        if question == TIME:
            drawings.append(activities_plot(run, kind))
        if question != SIGNATURE:
            drawings += [activity_plot(run, kind, first), member_heat_map(run, kind, first)]
        if kind is REGULATORS:
            drawings.append(network_drawing(target_network(run, first)))
    return drawings


OVERVIEWS = {"regulators": _regulators}
