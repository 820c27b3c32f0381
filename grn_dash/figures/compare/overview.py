"""The figures that a report shows of a comparison."""

from grn_dash.core.result import Run
from grn_dash.figures.compare.networks import difference_network
from grn_dash.figures.compare.one_link import link_coupling, link_maps
from grn_dash.figures.compare.regulator import regulator_boxes
from grn_dash.figures.compare.scatter import group_scatter
from grn_dash.figures.compare.slopes import MOVERS, slope_chart
from grn_dash.figures.compare.usage_map import MOST_NAMES, usage_map
from grn_dash.figures.diagrams.vector import network_drawing
from grn_dash.figures.drawing import Drawing
from grn_dash.paradigm.compare.filters import filter_links, top_movers
from grn_dash.paradigm.compare.stored import group_sizes


def _comparison(run: Run) -> list[Drawing]:
    used = filter_links(run, "usage", "testable" if run.summary["testable_links"] else "all")
    drawings = [
        group_scatter(run, used),
        slope_chart(run, top_movers(used, "usage", MOVERS)),
        usage_map(run, top_movers(used, "usage", MOST_NAMES)),
        network_drawing(difference_network(run, used, "usage", list(group_sizes(run))[:2])),
        regulator_boxes(run, used["parent"].iloc[0]),
    ]
    rewired = filter_links(run, "rewiring")
    if len(rewired):
        first = rewired["link"].iloc[0]
        drawings += [
            group_scatter(run, rewired, "rewiring"),
            slope_chart(run, top_movers(rewired, "rewiring", MOVERS), "rewiring"),
            link_maps(run, first),
            link_coupling(run, first),
        ]
    return drawings


OVERVIEWS = {"compare": _comparison}
