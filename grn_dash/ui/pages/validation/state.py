"""Which run the Validation page validates, and which validation it shows."""

from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.result import Run
from grn_dash.regulators.comparison import SCORES
from grn_dash.ui.components.controls import Select
from grn_dash.ui.view import Missing, View
from grn_dash.validation.declarations import FINDINGS, MODELS


def candidates(view: View, analysis: str) -> list[Run]:
    return [run for run in view.runs(analysis) if run.summary.get("question") != SCORES]


def kind(view: View) -> Select:
    titles = {name: ANALYSES[name].title for name in FINDINGS + MODELS if candidates(view, name)}
    titles |= {name: f"{name.upper()} network" for name in ("cca", "dbn") if name in titles}
    return Select(view, "validation.of", "Validate", titles)


def validated_run(view: View) -> Run:
    if not (analysis := kind(view).value):
        message = (
            "This needs a run of links, subtypes, regulators, networks, clusters or the lasso."
        )
        raise Missing(message, "Go to Regulators", {"page": "regulators"})
    run, offered = view.require_run(analysis), candidates(view, analysis)
    return run if run in offered else offered[0]


def shown_validation(view: View, table: str = "") -> Run:
    """A panel may be asked for again while another kind of validation takes over the page."""
    validation = view.require_run("validate", validated_run(view))
    if table and table not in validation.tables:
        raise Missing("This validation has nothing to show here.")
    return validation
