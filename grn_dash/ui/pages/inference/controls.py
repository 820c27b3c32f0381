"""The controls that the page, the Evaluation page and the inspector share."""

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.diagram import MOST_EDGES, Diagram
from grn_dash.figures.networks.network import DEFAULT_EDGES, DEFAULT_THRESHOLDS, inferred_diagram
from grn_dash.networks.selection import TABLE_1
from grn_dash.ui.components.controls import Select, Slider
from grn_dash.ui.view import View

_FDRS = ("0.001", "0.01", "0.05", "0.1", "0.25")


def method(view: View) -> Select:
    options = {"cca": "CCA on a cohort", "dbn": "DBN on time series"}
    roles = view.dataset.hashes
    default = "dbn" if "series" in roles and "expression" not in roles else "cca"
    return Select(view, "inference.method", "Method", options, default)


def shown_run(view: View) -> Run:
    return view.require_run(method(view).value)


def threshold(view: View, analysis: str) -> Select | Slider:
    default = DEFAULT_THRESHOLDS[analysis]
    if analysis == "dbn":
        help = "Draw the edges whose posterior probability is at least this."
        return Slider(view, "inference.probability", "Probability", 0, 1, 0.01, default, help=help)
    options = {fdr: f"{float(fdr) * 100:g}%" for fdr in _FDRS} | {"1": "Any"}
    help = "The share of the passing edges that is expected to be false."
    return Select(view, "inference.fdr", "FDR", options, str(default), help=help)


def most_edges(view: View) -> Select:
    options = {str(count): f"Best {count:,}" for count in (25, 50, 100, 250, 1000, MOST_EDGES)}
    help = "Of the edges that pass, how many to draw."
    return Select(view, "inference.edges", "Edges", options, str(DEFAULT_EDGES), help=help)


def diagram_of(view: View, run: Run, also: tuple[str, ...] = ()) -> Diagram:
    level = float(threshold(view, run.analysis).value)
    return inferred_diagram(run, level, int(most_edges(view).value), also)


def scope(view: View, run: Run) -> Select:
    scopes = {name: name.capitalize() for name in run.tables["accuracy"]["scope"]}
    help = (
        "Known regulators keeps the pairs whose regulator has a known target, so that merely "
        "recognising transcription factors earns nothing."
    )
    return Select(view, "evaluation.scope", "Among", scopes, help=help)


def gene_choices(view: View) -> dict[str, str]:
    choices = {"automatic": "Automatic", "variance": "Most variable"}
    if "pathway" in view.dataset.hashes:
        choices["pathway"] = "Of the pathway"
    return choices | {name: f"The paper's {name} set" for name in TABLE_1}


def model_choices(view: View) -> dict[str, dict[str, str]]:
    return {"gene_choice": gene_choices(view), "score": {"gaussian": "Gaussian", "bde": "BDe"}}
