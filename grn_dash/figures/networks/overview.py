"""The figures that a report shows of each network analysis."""

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.vector import network_drawing
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.networks import comparison, curves, diagnostics
from grn_dash.figures.networks.network import DEFAULT_EDGES, DEFAULT_THRESHOLDS, inferred_diagram

# Each figure is shown if the run has the table that it draws.
_FIGURES = (
    ("convergence", diagnostics.convergence),
    ("beta_density", diagnostics.beta_posterior),
    ("mcmc_trace", diagnostics.mcmc_trace),
    ("mcmc_trace", diagnostics.mcmc_against_exact),
    ("curves", curves.roc),
    ("curves", curves.precision_recall),
    ("accuracy", comparison.auc_intervals),
    ("distributions", comparison.known_against_other),
    ("accuracy", comparison.directionality),
)


def _figures(run: Run) -> list[Drawing]:
    return [draw(run) for table, draw in _FIGURES if table in run.tables]


def _network_and_figures(run: Run) -> list[Drawing]:
    diagram = inferred_diagram(run, DEFAULT_THRESHOLDS[run.analysis], DEFAULT_EDGES)
    return [network_drawing(diagram), *_figures(run)]


OVERVIEWS = {"cca": _network_and_figures, "dbn": _network_and_figures, "evaluate": _figures}
