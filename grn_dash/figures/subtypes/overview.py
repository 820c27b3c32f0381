"""The figures that a report shows of a comparison."""

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.network.vector import network_drawing
from grn_dash.figures.subtypes.networks import difference_network
from grn_dash.figures.subtypes.one_link import link_coupling, link_maps
from grn_dash.figures.subtypes.regulator import regulator_boxes
from grn_dash.figures.subtypes.scatter import group_scatter
from grn_dash.figures.subtypes.slopes import MOVERS, slope_chart
from grn_dash.figures.subtypes.usage_map import MOST_NAMES, usage_map
from grn_dash.paradigm.groups.shortlist import shortlist, top_movers
from grn_dash.paradigm.groups.stored import group_sizes


def _comparison(run: Run) -> list[Drawing]:
    used = shortlist(run, "usage", "testable" if run.summary["testable_links"] else "all")
    drawings = [
        group_scatter(run, used),
        slope_chart(run, top_movers(used, "usage", MOVERS)),
        usage_map(run, top_movers(used, "usage", MOST_NAMES)),
        network_drawing(difference_network(run, used, "usage", list(group_sizes(run))[:2])),
        regulator_boxes(run, used["parent"].iloc[0]),
    ]
    rewired = shortlist(run, "rewiring")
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
