"""The figures that a report shows of a link landscape."""

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.landscape.kinds import centroid_maps, membership, principal_components


def _landscape(run: Run) -> list[Drawing]:
    return [principal_components(run), membership(run), centroid_maps(run)]


OVERVIEWS = {"landscape": _landscape}
