"""The methods paragraph of a PARADIGM run, with its real parameters."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.paradigm.states import CONTROL_DEVIATIONS

_MODELS = {
    "independent": "the independent regulation model",
    "codependent": "the co-dependent regulation model",
    "original": "the original voting model",
}


def describe(run: Run) -> str:
    summary = run.summary
    return " ".join(
        [
            f"Pathway activities of {counted(summary['samples'], 'sample')} were inferred with GRN "
            "Dash's implementation of PARADIGM (Vaske et al. 2010; Sedgewick et al. 2013), under "
            f"{_MODELS[summary['model']]}, on a pathway of {summary['entities']:,} entities and "
            f"{counted(summary['links'], 'regulatory link')}.",
            *(_evidence(run, layer) for layer in summary["measured_genes"]),
            _learning(run),
            "Loopy belief propagation converged, "
            f"to a largest change of {summary['tolerance']:g}, in "
            f"{summary['samples'] - summary['unconverged']:,} of the samples.",
            *([_tests(run)] if summary["testable"] else []),
        ]
    )


def _evidence(run: Run, layer: str) -> str:
    rule = {
        "calls": "by the sign of its discrete calls",
        "threshold": f"at log2 ratios of ±{run.parameters['copy_number_threshold']:g}",
        "tertiles": "by per-gene tertiles",
        "controls": f"at {CONTROL_DEVIATIONS:g} standard deviations from the mean of "
        f"{run.summary['controls']:,} control samples",
    }[run.summary["discretised_by"][layer]]
    genes = counted(run.summary["measured_genes"][layer], "gene")
    return f"{layer.replace('_', ' ').capitalize()} ({genes}) was called down, normal or up {rule}."


def _learning(run: Run) -> str:
    summary = run.summary
    if summary["applied"]:
        return "Tables learned on an earlier cohort were applied unchanged."
    if not summary["rounds"]:
        return f"The {summary['start']} starting tables were used without learning."
    what = "The shared and evidence tables" if summary["model"] == "original" else "Tables"
    return (
        f"{what} were learned, from {summary['start']} links and "
        f"{'graded' if summary['chain_start'] == 'graded' else 'voting'} gene chains, by "
        f"{counted(summary['rounds'], 'round')} of expectation–maximisation (pseudo-count "
        f"{run.parameters['pseudo_count']:g})."
    )


def _tests(run: Run) -> str:
    covariates = ", ".join(run.parameters["covariates"])
    return (
        f"For each of {counted(run.summary['testable'], 'testable link')}, the messages from its "
        "two ends under the curated starting tables were compared with those of a cohort whose "
        "genes were shuffled independently (support), and with those of "
        f"{run.summary['relabellings']} cohorts with gene names reassigned at random "
        f"(specificity){f', adjusting for {covariates}' if covariates else ''}. A link is called "
        "associated when it passes the first test and specific when it passes both, each at a "
        "Benjamini–Hochberg q below 0.05. G describes the strength of the fitted link and was not "
        "used as a test."
    )
