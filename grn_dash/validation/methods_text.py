"""The methods paragraph of a validation."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.validation.declarations import COHORT, HALVES, NEIGHBOURS, RUN

_RETESTED = {
    "paradigm": "A link's p was the larger of those of the support and the specificity test.",
    "compare": "Rewiring was retested between the two groups whose couplings had differed most, "
    "and ranks by permuting the groups.",
    "regulators": "A regulator's or a gene set's p was the larger of those for its activity and "
    "against random sets.",
    "cca": "An edge's p was the largest of those of the tests that it had passed.",
    "dbn": "",
}


def describe(run: Run) -> str:
    """The methods paragraph of a validate run."""
    summary = run.summary
    test = _findings if "findings" in summary else _model
    return " ".join(filter(None, [_design(run), matching_text(run), test(run)]))


def matching_text(run: Run) -> str:
    """Which of the second cohort's names stood for the run's, where they differ."""
    matched = run.summary.get("matched", {})
    pairs = [f"{b} for {a}" for a, b in matched.get("groups", {}).items() if a != b]
    text = ""
    if "column" in matched and run.summary["way"] == COHORT:
        text = f"Its column {matched['column']} was compared"
        text += f", with {' and '.join(pairs)}." if pairs else "."
    elif pairs:
        text = f"It has {' and '.join(pairs)}."
    if matched.get("covariates"):
        text += f" Tests there were adjusted for {', '.join(matched['covariates'])}."
    return text.strip()


def _design(run: Run) -> str:
    summary = run.summary
    size, shared = counted(summary["samples"], summary["unit"]), summary["shared"]
    if summary["way"] == HALVES:
        return (
            f"The cohort was divided at random (seed {run.parameters['seed']}), by patient and "
            f"within groups. The analysis was repeated on one half, and its results were tested in "
            f"the other ({size})."
        )
    if summary["way"] == RUN:
        return f"The run was set against {summary['second']} ({size}, {shared:,} in both)."
    if not summary["independent"]:
        return f"The model was applied to the {size} that it was made from."
    left_out = f"{shared:,} such samples were left out" if shared else "there were none"
    return (
        f"The results were tested in {summary['second']} ({size}). Patients of both cohorts were "
        f"sought by name and by expression, and {left_out}."
    )


def _findings(run: Run) -> str:
    by_rank = (
        "An edge's p was the share of the first run's other pairs that scored as high in the second"
        + (", which had no priors." if run.summary["way"] != RUN else ".")
    )
    is_ranked = any(kind["by_rank"] for kind in run.summary["findings"].values())
    return (
        f"{by_rank if is_ranked else _RETESTED[run.summary['of']]} A hit replicated if it had the "
        "same sign there and q < 0.05, by Benjamini–Hochberg over the first run's testable hits."
    )


def _model(run: Run) -> str:
    summary = run.summary
    if summary["way"] == RUN:
        index = "adjusted Rand index" if summary["of"] == "cluster" else "Spearman correlation"
        return f"Their agreement is the {index}."
    text = "Activities were inferred with the first cohort's tables or weights. "
    if summary["of"] == "cluster":
        text += (
            f"Each sample joined the cluster voted for by its {NEIGHBOURS} nearest samples of the "
            "first cohort, weighted by 1 / (1 − r)², and took that cluster's risk there."
        )
    else:
        text += "The lasso's coefficients, scales and median cut were kept as they were."
    text += f" The cohort measured {summary['measured']:.0%} of the model."
    if "discrimination" not in run.tables:
        return text
    text += (
        " Harrell's C has an infinitesimal-jackknife interval, and p is that of the likelihood "
        "ratio for the risk as one term of a Cox model"
    )
    covariates = ", ".join(summary["covariates"])
    return text + (f", alone and beside {covariates}." if covariates else ".")
