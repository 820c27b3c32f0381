"""The figures that a report shows of a PARADIGM run."""

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.fit.controls import counts_beside_controls, sign_agreement
from grn_dash.figures.fit.learning import convergence, coregulator_failures, likelihood_by_round
from grn_dash.figures.network.pathway import pathway_diagram
from grn_dash.figures.network.vector import network_drawing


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
