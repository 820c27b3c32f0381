"""The figures that a report shows for each analysis of patients."""

from collections.abc import Callable

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes import cluster, cox
from grn_dash.figures.outcomes.curves import MOST_PANELS, kaplan_meier, side_by_side
from grn_dash.figures.outcomes.enrich import enrichment_dots
from grn_dash.figures.outcomes.hazards import forest
from grn_dash.figures.outcomes.heat_map import activity_heat_map, default_tracks


def _cluster(run: Run) -> list[Drawing]:
    return [
        activity_heat_map(run),
        *(_survival(run) if "tests" in run.tables else []),
        cluster.silhouette_plot(run),
        cluster.cluster_count_plot(run),
        *(cluster.composition_plot(run, column) for column in default_tracks(run)),
        *(cluster.marker_plot(run, number) for number in run.tables["clusters"]["cluster"]),
    ]


def _survival(run: Run) -> list[Drawing]:
    names = list(run.tables["tests"]["grouping"])
    together = [side_by_side(run)] if 1 < len(names) <= MOST_PANELS else []
    return together + [draw(run, name) for name in names for draw in (kaplan_meier, forest)]


def _cox(run: Run) -> list[Drawing]:
    draws = cox.null_plot, kaplan_meier, cox.coefficient_plot, cox.path_plot
    return [*(draw(run) for draw in draws), cox.deviance_plot(run)]


OVERVIEWS: dict[str, Callable[[Run], list[Drawing]]] = {
    "cluster": _cluster,
    "survival": _survival,
    "cox": _cox,
    "enrich": lambda run: [enrichment_dots(run)],
}
