"""The figures that a report shows of a PARADIGM run."""

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.pathway import pathway_diagram
from grn_dash.figures.diagrams.vector import network_drawing
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.paradigm.controls import counts_beside_controls, sign_agreement
from grn_dash.figures.paradigm.learning import (
    convergence,
    coregulator_failures,
    likelihood_by_round,
)


def _paradigm(run: Run) -> list[Drawing]:
    figures = (
        counts_beside_controls,
        sign_agreement,
        likelihood_by_round,
        convergence,
        coregulator_failures,
    )
    return [network_drawing(pathway_diagram(run)), *(draw(run) for draw in figures)]


OVERVIEWS = {"paradigm": _paradigm, "controls": lambda run: [counts_beside_controls(run)]}
