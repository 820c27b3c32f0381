"""The figures that a report shows for a validation."""

from collections.abc import Callable

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes.hazards import forest
from grn_dash.figures.validation import models
from grn_dash.figures.validation.extend import evidence_scatter
from grn_dash.figures.validation.findings import effect_scatter, rate_bars
from grn_dash.validation.declarations import RUN
from grn_dash.validation.stored import tables_of

# Each is drawn if the run has that table.
MODEL_FIGURES: dict[str, Callable[[Run], Drawing]] = {
    "discrimination": models.c_index_plot,
    "curves": models.frozen_curves,
    "hazard_ratios": forest,
    "clusters": models.assignment_plot,
    "features": models.measured_plot,
}


def _validation(run: Run) -> list[Drawing]:
    if tables := tables_of(run):
        return [draw(run, table) for table in tables for draw in (effect_scatter, rate_bars)]
    if run.summary["way"] == RUN:
        return [models.agreement_plot(run)]
    return [draw(run) for table, draw in MODEL_FIGURES.items() if table in run.tables]


OVERVIEWS = {"validate": _validation, "extend": lambda run: [evidence_scatter(run)]}
