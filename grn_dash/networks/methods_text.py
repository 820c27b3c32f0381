"""Methods paragraphs for a paper, with the parameters that a run really used."""

from collections.abc import Mapping
from typing import Any

from grn_dash.core.result import Run
from grn_dash.data.roles import ROLES
from grn_dash.networks.declarations import SAMPLES_ARE_TIME_POINTS, prior_label

_PAPER = "Baur and Bozdag, J Comput Biol 2015"
_EVALUATION = (
    "Scores were compared with the known network over ordered gene pairs, a reversed edge counting "
    "as false. Intervals and tests of the area under the ROC curve use DeLong's placement values, "
    "with errors clustered by regulator and by target."
)


def describe_cca(run: Run) -> str:
    """The methods paragraph of a cca run."""
    drawn = "; ".join(
        f"{ROLES[layer].label.lower()}: {facts['subsets']['resamples']:,} subsets of "
        f"{facts['subsets']['regulators']} regulators and {facts['subsets']['targets']} targets, "
        f"the {facts['subsets']['kept']} heaviest regulators scored"
        for layer, facts in run.summary["layers"].items()
    )
    scored = _cca(run), f"Subsets were drawn at random ({drawn})."
    if run.tables["edges"]["q"].isna().all():
        return _paragraph(run, *scored, SAMPLES_ARE_TIME_POINTS)
    return _paragraph(
        run,
        *scored,
        "An edge's p-value is the largest of three: its score against shuffled regulators, its "
        "score against shuffled targets, and Pearson's test of the pair.",
        "Scores were averaged over layers, and the smallest p-value was Bonferroni-corrected for "
        "their number." * (len(run.summary["layers"]) > 1),
        _claims(run) if "verdicts" in run.summary else "",
        "False discovery rates follow Benjamini and Hochberg.",
    )


def describe_dbn(run: Run) -> str:
    """The methods paragraph of a dbn run."""
    priors = ", ".join(map(prior_label, run.summary["priors"]))
    sampled = (
        f"Reported probabilities are means over {run.parameters['chains']} Metropolis–Hastings "
        f"chains of {run.parameters['sweeps']:,} sweeps, the first half of each discarded."
    )
    return _paragraph(
        run,
        _dbn(run),
        f"Priors: {priors}. {_prior_weight(run.parameters)}" if priors else "No prior was used.",
        "PARADIGM's prior holds the transcription links that it found specific in a cohort."
        * ("paradigm" in run.summary["priors"]),
        sampled * (run.parameters["inference"] == "mcmc"),
    )


def describe_evaluation(run: Run) -> str:
    """The methods paragraph of an evaluate run."""
    has_priors = len(run.tables.get("gains", ())) > 0
    return _paragraph(
        run,
        _cca(run) if "layers" in run.summary else "",
        _dbn(run) if "n_transitions" in run.summary else "",
        f"CCA scores served as its priors. {_prior_weight(run.parameters)}" * has_priors,
    )


def _paragraph(run: Run, *sentences: str) -> str:
    evaluation = _EVALUATION * ("accuracy" in run.tables)
    return " ".join(
        filter(None, [f"The genes were {run.summary['genes']}.", *sentences, evaluation])
    )


def _cca(run: Run) -> str:
    layers = " and ".join(
        f"{ROLES[layer].label.lower()} ({facts['samples']:,} samples)"
        for layer, facts in run.summary["layers"].items()
    )
    batch = run.parameters["batch"]
    corrected = f" Effects of {batch} were first removed as by limma's removeBatchEffect."
    return (
        f"Gene pairs were scored by resampled canonical correlation analysis ({_PAPER}) "
        f"between the regulators' {layers} and the targets' expression, all standardised."
        f"{corrected if batch else ''}"
    )


def _claims(run: Run) -> str:
    removed = run.summary["adjusted_for"]
    terms = [f"expression-based scores ({', '.join(removed)})"] * bool(removed)
    terms += ["the target's own copy number"] * ("same_segment" in run.tables["edges"])
    adjusted = f" after regression on {' and on '.join(terms)}" * bool(terms)
    specific = (
        " It was called specific if it also stood out from the pairs of "
        f"{run.summary['random_genes']:,} other genes, matched to the regulators in level and "
        "variance."
    )
    return (
        "An edge was called associated if it kept its sign, its significance and half of its "
        f"correlation in one sample per patient{adjusted}."
        + specific
        * bool(run.summary["random_genes"])
    )


def _dbn(run: Run) -> str:
    facts, parameters = run.summary, run.parameters
    score = "BDe score on tertiles"
    if parameters["score"] == "gaussian":
        score = "Gaussian score (Zellner's g-prior) conditional on each gene's own past"
    sparsity = {
        "learned": "Each regulator's prior edge weight was learned by empirical Bayes.",
        "fixed": "Each edge had the prior weight 2 / the number of possible parents.",
        "none": "",
    }
    sentences = [
        f"A dynamic Bayesian network ({_PAPER}) was fitted to {facts['n_transitions']:,} "
        f"transitions in {facts['n_series']:,} time series, with a {score} and at most "
        f"{parameters['most_parents']} regulators per gene.",
        "Times were interpolated onto an even grid." * parameters["interpolate"],
        facts["dynamics"],
        sparsity[parameters["sparsity"]],
        f"Parent sets were enumerated among the {facts['candidates']} best candidates per gene."
        if facts["screened"]
        else "Every parent set was enumerated.",
    ]
    return " ".join(filter(None, sentences))


def _prior_weight(parameters: Mapping[str, Any]) -> str:
    weight = "uniform on [0, 30] and integrated out"
    if parameters["beta"] is not None:
        weight = f"fixed at {parameters['beta']:g}"
    return (
        "Each entered as a Gibbs distribution (Werhli and Husmeier, Stat Appl Genet Mol Biol 2007) "
        f"whose weight β was {weight}."
    )
