"""The figures that a report shows for each analysis of patients."""

from collections.abc import Callable

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.patients import clusters, lasso
from grn_dash.figures.patients.curves import MOST_PANELS, kaplan_meier, side_by_side
from grn_dash.figures.patients.enrichment import enrichment_dots
from grn_dash.figures.patients.hazards import forest
from grn_dash.figures.patients.heat_map import activity_heat_map, default_tracks


def _cluster(run: Run) -> list[Drawing]:
    return [
        activity_heat_map(run),
        *(_survival(run) if "tests" in run.tables else []),
        clusters.silhouette_plot(run),
        clusters.cluster_count_plot(run),
        *(clusters.composition_plot(run, column) for column in default_tracks(run)),
        *(clusters.marker_plot(run, cluster) for cluster in run.tables["clusters"]["cluster"]),
    ]


def _survival(run: Run) -> list[Drawing]:
    names = list(run.tables["tests"]["grouping"])
    together = [side_by_side(run)] if 1 < len(names) <= MOST_PANELS else []
    return together + [draw(run, name) for name in names for draw in (kaplan_meier, forest)]


def _cox(run: Run) -> list[Drawing]:
    draws = lasso.null_plot, kaplan_meier, lasso.coefficient_plot, lasso.path_plot
    return [*(draw(run) for draw in draws), lasso.deviance_plot(run)]


OVERVIEWS: dict[str, Callable[[Run], list[Drawing]]] = {
    "cluster": _cluster,
    "survival": _survival,
    "cox": _cox,
    "enrich": lambda run: [enrichment_dots(run)],
}
