"""The methods paragraph of a comparison."""

from grn_dash.core.result import Run
from grn_dash.paradigm.compare.noise import LEAST_LOSS
from grn_dash.paradigm.compare.stored import group_sizes
from grn_dash.paradigm.declarations import null_cohorts
from grn_dash.paradigm.methods_text import adjustment_text
from grn_dash.paradigm.states import GRADES
from grn_dash.paradigm.stored import has_earlier_defaults


def describe(run: Run) -> str:
    """The methods paragraph of a compare run, from its parameters and summary."""
    sizes = group_sizes(run)
    groups = ", ".join(f"{name} (n = {size:,})" for name, size in sizes.items())
    statistic = "difference" if len(sizes) == 2 else "range"
    text = (
        f"Links were compared between groups of samples by {run.summary['source']}: {groups}. "
        f"{balance_text(run)}"
        "With the parameters learned on the whole cohort, joint beliefs were summed per group and "
        f"{run.summary['ranked_links']:,} links were ranked by their G statistic within each. The "
        f"{statistic} of each link's ranks was tested against {run.parameters['permutations']:,} "
        "permutations of the group labels (Sedgewick et al. 2013, Bioinformatics 29:i62). "
    )
    if run.parameters["rewiring"]:
        adjusted = adjustment_text(run)
        states = "tertiles" if has_earlier_defaults(run) else f"{len(GRADES)} quantiles"
        nulls = ", ".join(f"{null_cohorts(size)} for {name}" for name, size in sizes.items())
        test = "a two-sided z-test" if len(sizes) == 2 else "Cochran's Q"
        text += (
            f"To test for rewiring, expression was discretised by {states} within each group and "
            "the belief-propagation messages entering each link from its two ends were "
            f"correlated, {adjusted}. {matching_text(run)}Fisher-transformed "
            "correlations, less those of pooled cohorts "
            f"with each gene permuted within its group ({nulls}), were compared between groups "
            f"by {test} for {run.summary['tested_for_rewiring']:,} testable links. "
        )
    return text + "P-values were adjusted by the Benjamini–Hochberg procedure."


def matching_text(run: Run) -> str:
    """A sentence and a space for each group that was thinned or given noise to match the rest."""
    return "".join(
        f"To match the poorest data, {group} kept {kept['values']:.0%} of its values, and was "
        f"given noise that leaves {kept['signal']:.0%} of its signal. "
        for group, kept in run.summary.get("matched", {}).items()
        if min(kept.values()) < 1 - LEAST_LOSS
    )


def balance_text(run: Run) -> str:
    """A sentence and a space on frequency matching; empty if there was none."""
    if not (column := run.parameters.get("balance")):
        return ""
    return f"The groups were frequency-matched on {column}, which was also a covariate. "
