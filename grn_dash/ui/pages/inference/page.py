"""The page's layout, its headline numbers and its diagnostic figures."""

from grn_dash.core.result import Run
from grn_dash.core.verdicts import ASSOCIATED
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.networks import curves, diagnostics
from grn_dash.figures.networks.network import claim_of, has_tests, support_text
from grn_dash.networks.declarations import EXPLAINED_AWAY, WITHOUT_COHORT, WITHOUT_SERIES
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import card, columns, facts, heading, link, note, stack, toolbar
from grn_dash.ui.pages.inference.controls import method, scope, shown_run
from grn_dash.ui.pages.inference.edges import edge_table, network
from grn_dash.ui.pages.inference.forms import FORMS
from grn_dash.ui.panels import Content, Page, empty, panel
from grn_dash.ui.view import View

_NEEDS = {
    "cca": ("expression", f"This dataset has no cohort. {WITHOUT_COHORT}"),
    "dbn": ("series", f"This dataset has no time series. {WITHOUT_SERIES}"),
}
_EXPLAINED = {
    "At 5% FDR": "Pairs that beat shuffled genes and are correlated themselves.",
    "Specific": "Associated edges that also stand out from random genes in the regulator's place.",
    "Associated": "Beyond chance at 5% FDR, also after adjustment. Common in a large cohort.",
    "Explained away": "By cell mixture, sample level or the target's own copy number.",
    "Likely edges": "Those with a posterior probability of at least 0.5.",
    "Transitions": "Steps from one time to the next, over all series.",
    "AUC": "The chance that a known edge outscores another pair; 0.5 is guessing.",
}


def _roc_controls(view: View) -> Content:
    return toolbar(scope(view, shown_run(view)).buttons())


@figure_panel("inference-roc", _roc_controls)
def _roc(view: View) -> Drawing:
    run = shown_run(view)
    return curves.roc(run, scope(view, run).value)


@figure_panel("inference-convergence")
def _convergence(view: View) -> Drawing:
    return diagnostics.convergence(view.require_run("cca"))


@figure_panel("inference-beta")
def _beta(view: View) -> Drawing:
    return diagnostics.beta_posterior(view.require_run("dbn"))


def _traced(view: View) -> Select:
    names = view.require_run("dbn").summary["mcmc"]["r_hat"]
    return Select(view, "inference.trace", "Trace", {n: diagnostics.traced_label(n) for n in names})


@figure_panel("inference-trace", lambda view: toolbar(_traced(view).field()))
def _trace(view: View) -> Drawing:
    return diagnostics.mcmc_trace(view.require_run("dbn"), _traced(view).value)


@figure_panel("inference-sampled")
def _sampled(view: View) -> Drawing:
    return diagnostics.mcmc_against_exact(view.require_run("dbn"))


# Each is shown if the run has the table that it draws.
_FIGURES = (
    ("curves", _roc),
    ("convergence", _convergence),
    ("beta_density", _beta),
    ("mcmc_trace", _trace),
    ("mcmc_trace", _sampled),
)


def _headline(view: View, run: Run) -> Content:
    summary = run.summary
    counts = {"Regulators": summary["n_regulators"], "Targets": summary["n_targets"]}
    if run.analysis == "cca":
        counts["Samples"] = max(layer["samples"] for layer in summary["layers"].values())
        counts |= {"Pairs": summary["n_edges"], **_claim_counts(run)}
    else:
        counts |= {"Transitions": summary["n_transitions"], "Likely edges": summary["n_likely"]}
    values = {name: f"{count:,}" for name, count in counts.items()}
    if not has_tests(run):
        values["Edges"] = "Not tested"
    if "auc" in summary:
        values["AUC"] = f"{summary['auc']:.3f}"
    support = support_text(run) if run.analysis == "dbn" else ""
    found = " ".join(filter(None, [support, summary.get("agreement"), summary.get("dynamics")]))
    notes = note([found, " ", *_next_step(view, run)]), _factors_offer(view, run)
    return card("Result", facts(values, _EXPLAINED), *notes)


def _claim_counts(run: Run) -> dict[str, int]:
    if not has_tests(run):
        return {}
    if not claim_of(run):
        return {"At 5% FDR": run.summary["n_significant"]}
    verdicts = dict.fromkeys([claim_of(run), ASSOCIATED, EXPLAINED_AWAY])
    return {name.capitalize(): run.summary["verdicts"][name] for name in verdicts}


def _factors_offer(view: View, run: Run) -> Content:
    if run.summary.get("listed_regulators", True) or "gold" in view.dataset.hashes:
        return None
    shelf = {"page": "data", "data.from": "public", "data.shelf": "pathways"}
    offer = link("Add CollecTRI", shelf), " and run again to keep to transcription factors."
    return note(["Any gene was a possible regulator. ", *offer])


def _next_step(view: View, run: Run) -> list[Content]:
    roles = view.dataset.hashes
    if run.analysis == "cca":
        if "series" not in roles:
            return [WITHOUT_SERIES]
        return [link("Refine these scores with the time series", {"inference.method": "dbn"})]
    if run.summary["priors"]:
        return []
    if "expression" not in roles:
        return [WITHOUT_COHORT]
    return [link("No prior was used: CCA on the cohort gives one", {"inference.method": "cca"})]


@panel("inference-method")
def _method(view: View) -> Content:
    tabs = method(view)
    role, without = _NEEDS[tabs.value]
    run = view.run(tabs.value)
    if role not in view.dataset.hashes and run is None:
        return stack(tabs.buttons("tabs"), empty(without, "Add data", {"page": "data"}))
    content = [tabs.buttons("tabs"), FORMS[tabs.value](view)]
    if run:
        figures = [figure(view) for table, figure in _FIGURES if table in run.tables]
        content += [_headline(view, run), network(view), edge_table(view)]
        content += [columns(*figures[i : i + 2], widths="1 1") for i in range(0, len(figures), 2)]
    return stack(*content)


def _layout(view: View) -> Content:
    return [heading("Network inference", "Who regulates whom?"), _method(view)]


PAGE = Page("inference", "Network inference", _layout)
