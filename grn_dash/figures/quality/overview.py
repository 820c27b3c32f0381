"""The figures that a report shows of a quality run."""

from collections.abc import Callable

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.quality import maps, points
from grn_dash.quality.stored import usual_trait

Draw = Callable[[Run, str], Drawing]


def figures_of(run: Run) -> list[Draw]:
    """Those that have something to show."""
    shown: dict[Draw, bool] = {
        points.components_plot: True,
        maps.associations_map: not run.tables["associations"].empty,
        maps.correlation_map: True,
        points.neighbours_plot: True,
        points.depth_plot: True,
        maps.mixture_map: bool(run.summary["cell_types"]),
    }
    return [draw for draw, is_shown in shown.items() if is_shown]


OVERVIEWS = {"quality": lambda run: [draw(run, usual_trait(run)) for draw in figures_of(run)]}
