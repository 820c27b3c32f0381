"""The methods paragraph of a PARADIGM run, with its real parameters."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted, in_prose
from grn_dash.data.mixture import LEVEL
from grn_dash.paradigm.declarations import LEAST_SPECIFIC_CORRELATION, MOST_CONTROL_SAMPLES
from grn_dash.paradigm.states import CONTROL_DEVIATIONS, GRADES
from grn_dash.paradigm.stored import has_earlier_defaults

_MODELS = {
    "independent": "the independent regulation model",
    "codependent": "the co-dependent regulation model",
    "original": "the original voting model",
}


def describe(run: Run) -> str:
    """The methods paragraph of a PARADIGM run, from its parameters and summary."""
    summary = run.summary
    return " ".join(
        [
            f"Pathway activities of {counted(summary['samples'], 'sample')} were inferred with GRN "
            "Dash's implementation of PARADIGM (Vaske et al. 2010; Sedgewick et al. 2013), under "
            f"{_MODELS[summary['model']]}, on a pathway of {summary['entities']:,} entities and "
            f"{counted(summary['links'], 'regulatory link')}.",
            *(_evidence(run, layer) for layer in summary["measured_genes"]),
            *_left_out(run),
            _learning(run),
            "Loopy belief propagation converged, "
            f"to a largest change of {summary['tolerance']:g}, in "
            f"{summary['samples'] - summary['unconverged']:,} of the samples.",
            *_doubts(run),
            *([_tests(run)] if summary["testable"] else []),
        ]
    )


def adjustment_text(run: Run) -> str:
    """What the tests of a paradigm or compare run removed: "adjusted for age", "unadjusted"."""
    scores = run.summary.get("adjusted_for", [])
    cells = ", ".join(_lowered(name) for name in scores if name != LEVEL)
    parts = [
        *(["sample level"] if LEVEL in scores else []),
        *([f"cell mixture ({cells})"] if cells else []),
        *run.parameters["covariates"],
    ]
    listed = in_prose(parts)
    return f"adjusted for {listed}" if parts else "unadjusted"


def _lowered(name: str) -> str:
    """As in the middle of a sentence: "fat", but "T cells"."""
    return name if name[1] == " " else name.lower()


def _left_out(run: Run) -> list[str]:
    count = run.summary.get("barely_expressed")
    return (
        [f"No evidence was taken from {counted(count, 'barely expressed gene')}."] if count else []
    )


def _doubts(run: Run) -> list[str]:
    if not (count := run.summary.get("doubtful_activities")):
        return []
    return [
        f"Flagged as doubtful: {counted(count, 'activity', 'activities')} that correlated "
        "negatively with the entity's own mRNA or with the signed score of its targets."
    ]


def _evidence(run: Run, layer: str) -> str:
    rule = {
        "calls": "by the sign of its discrete calls",
        "threshold": f"at log2 ratios of ±{run.parameters['copy_number_threshold']:g}",
        "tertiles": "by per-gene tertiles",
        "controls": f"at {CONTROL_DEVIATIONS:g} standard deviations from the mean of "
        f"{run.summary['controls']:,} control samples",
    }[run.summary["discretised_by"][layer]]
    genes = counted(run.summary["measured_genes"][layer], "gene")
    if layer in run.summary.get("graded", ()):
        rule += f", and graded in {len(GRADES)} quantiles for inferring activities"
    return f"{layer.replace('_', ' ').capitalize()} ({genes}) was called down, normal or up {rule}."


def _learning(run: Run) -> str:
    summary = run.summary
    if summary["applied"]:
        return "Tables learned on an earlier cohort were applied unchanged."
    if not summary["rounds"]:
        return f"The {summary['start']} starting tables were used without learning."
    narrowed = ""
    if count := summary.get("programmes"):
        narrowed = (
            f", on expression less its {counted(count, 'leading principal component')}; activities "
            "were then inferred from expression as measured"
        )
    what = "The shared and evidence tables" if summary["model"] == "original" else "Tables"
    return (
        f"{what} were learned, from {summary['start']} links and "
        f"{'graded' if summary['chain_start'] == 'graded' else 'voting'} gene chains, by "
        f"{counted(summary['rounds'], 'round')} of expectation–maximisation (pseudo-count "
        f"{run.parameters['pseudo_count']:g}){narrowed}."
    )


def _tests(run: Run) -> str:
    summary = run.summary
    text = (
        f"For each of {counted(summary['testable'], 'testable link')}, the messages from its "
        "two ends under the curated starting tables were compared with those of cohorts whose "
        "genes were shuffled independently (support), and with those of "
        f"{summary['relabellings']} cohorts with gene names reassigned at random "
        f"(specificity), {adjustment_text(run)}. A link is called "
        "associated when it passes the first test and specific when it passes both, each at a "
        "Benjamini–Hochberg q below 0.05"
    )
    if not has_earlier_defaults(run):
        text += (
            f", with a correlation of at least {LEAST_SPECIFIC_CORRELATION}. Each patient counted "
            "once, as did links that join the same measured genes"
        )
    if set(summary.get("adjusted_for", ())) - {LEVEL}:
        text += ". Each cell type was scored as the mean z-score of model-labelled marker genes"
    return f"{text}. G describes the strength of the fitted link and was not used as a test."


def describe_controls(run: Run) -> str:
    """The methods paragraph of a controls run."""
    return (
        "The model was learned again on two control cohorts of at most "
        f"{MOST_CONTROL_SAMPLES} samples: one with each gene's samples shuffled, and one with gene "
        "names reassigned at random. Their G statistics were scaled to the real cohort's size."
    )
