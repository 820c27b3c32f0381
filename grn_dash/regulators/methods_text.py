"""The methods paragraph of a regulators run, and the sentences that captions share with it."""

from collections.abc import Callable

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.regulators.comparison import GROUPS, SCORES, SIGNATURE, TRAIT
from grn_dash.regulators.declarations import RANDOM_NETWORKS
from grn_dash.regulators.stored import kinds_of
from grn_dash.regulators.testing import MOST_PRIOR_DF


def describe(run: Run) -> str:
    """The methods paragraph, with the run's own design and parameters."""
    summary = run.summary
    scored = " and ".join(counted(summary[kind.table], kind.noun) for kind in kinds_of(run))
    scored += f" with at least {run.parameters['min_targets']} measured genes"
    if summary["question"] == SIGNATURE:
        return (
            f"{scored} were scored on the statistics of {counted(summary['genes'], 'gene')} in "
            f"{counted(len(summary['contrasts']), 'contrast')}. {_specificity(run)} P-values treat "
            "genes as independent, and were adjusted within each contrast by the "
            "Benjamini–Hochberg procedure."
        )
    if summary["question"] == SCORES:
        return _scoring(run, scored)
    return (
        f"{_scoring(run, scored)} {design_sentence(run)} Genes were tested by a linear model with "
        "empirical Bayes moderation and a mean–variance trend, as in limma (Smyth 2004, Stat Appl "
        "Genet Mol Biol 3:3; Law et al. 2014, Genome Biol 15:R29), and scores by the same model "
        f"without the trend and with a prior of at most {MOST_PRIOR_DF} degrees of freedom, with "
        f"samples as the unit. {_specificity(run)} P-values were adjusted "
        "by the Benjamini–Hochberg procedure."
    )


def design_sentence(run: Run, named: Callable[[str], str] = str) -> str:
    """What was compared, in how many samples, and adjusted for what. `named` words a group."""
    summary = run.summary
    if summary["question"] in (SIGNATURE, SCORES):
        return ""
    if summary["question"] == GROUPS:
        sizes = zip(summary["groups"], summary["group_sizes"], strict=True)
        first, second = (f"{named(name)} (n = {size:,})" for name, size in sizes)
        text = f"By {summary['column']}, {first} was compared with {second}"
    elif summary["question"] == TRAIT:
        text = f"The slope on {summary['column']} was tested (n = {summary['tested_samples']:,})"
    else:
        return (
            f"Change from the first time was tested at {counted(len(summary['contrasts']), 'time')}"
            f" together by an F-test, in {counted(summary['series'], 'series', 'series')} with a "
            f"level each (n = {summary['tested_samples']:,})."
        )
    if summary["pairs"]:
        text += f", paired by {summary['pairs']}"
    if covariates := run.parameters["covariates"]:
        text += f", adjusted for {', '.join(covariates)}"
    return text + "."


def _scoring(run: Run, scored: str) -> str:
    summary = run.summary
    text = (
        f"{scored} were scored in each of {summary['samples']:,} samples as the weighted sum of "
        "their genes' standardised expression."
    )
    if summary["learned"]:
        text += (
            " Each target was weighted by its squared correlation with the regulator's other "
            f"targets and its mRNA, after removing {summary['programmes']} principal components, "
            "or by 0 if that went against its curated sign; the regulator's standardised mRNA was "
            "added to the score."
        )
    if "with_paradigm" in summary:
        text += (
            f" For {counted(summary['with_paradigm'], 'regulator')}, the normal score of the "
            "PARADIGM activity was added."
        )
    return text + " Scores were turned into normal scores by rank." * summary["normal_scores"]


def _specificity(run: Run) -> str:
    text = (
        "They were ranked by comparison with random sets of the same size and weights, on the "
        "normal scores of the genes' statistics. With curated weights, two statistics were "
        "computed: how far a set's genes changed in their curated direction, and that combined "
        "with how far they changed at all. The larger was kept, and its p allows for the choice."
    )
    relearned = (
        " With learned weights, the agreement of the targets and the regulator's mRNA was compared "
        f"with that in {RANDOM_NETWORKS} random networks that were learned alike."
    )
    return text + relearned * run.summary["learned"]
