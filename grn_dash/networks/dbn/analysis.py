"""The "dbn" analysis."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Caveat, Result, Run
from grn_dash.data.model import GeneList, Network, Pathway, TimeSeries
from grn_dash.networks.dbn.agreement import agreement_sentence, beta_tables
from grn_dash.networks.dbn.model import Fit, Problem
from grn_dash.networks.dbn.preparation import problem_facts, series_baselines, series_problem
from grn_dash.networks.dbn.priors import gather_priors, is_paradigm_run
from grn_dash.networks.declarations import DbnOptions, GeneOptions
from grn_dash.networks.evaluate.accuracy import Method, evaluated
from grn_dash.networks.measurements import is_the_series, scored_expression, series_measurements
from grn_dash.networks.selection import Choice, Sources, choose_genes, transcription_factors

AUTOMATIC_GENES = 3_000
# With a CCA run as prior, a series of more genes than this is narrowed to that run's.
GENES_BESIDE_CCA = 200
# Beyond this many pairs, only those that screening kept are listed.
LISTED_PAIRS = 1_000_000
LIKELY = 0.5
MOST_SAMPLED_PAIRS = 90_000

PRIOR_FROM_THE_SERIES = Caveat(
    "The CCA scores come from the series' own samples, so they are no independent evidence, and "
    "the series may agree with them for that reason alone.",
    "The prior is from the same samples",
)


def compute(
    options: DbnOptions,
    context: Context,
    *,
    series: TimeSeries,
    prior: Sequence[Run | Network] = (),
    genes: GeneList | None = None,
    pathway: Pathway | None = None,
    gold: Network | None = None,
) -> Result:
    """Each edge's posterior probability and sign in a dynamic Bayesian network of the series."""
    cca_runs = [run for run in prior if isinstance(run, Result) and not is_paradigm_run(run)]
    scored = {gene for run in cca_runs for gene in run.tables["genes"]["gene"]}
    choice = _choose(options, series, Sources(genes, gold, pathway), scored)
    problem, warnings = series_problem(series, choice, options)
    if options.inference == "mcmc" and problem.pairs.distinct().sum() > MOST_SAMPLED_PAIRS:
        raise InputError(
            f"MCMC is limited to {MOST_SAMPLED_PAIRS:,} pairs (300 genes). Name fewer genes, or "
            "use exact inference."
        )
    priors = gather_priors(options, prior, pathway, problem.pairs)
    warnings = [*choice.warnings, *warnings, *_prior_warnings(priors, gold, problem)]
    if options.prior_setting != "none" and any(
        is_the_series(scored_expression(run), series) for run in cca_runs
    ):
        warnings.append(PRIOR_FROM_THE_SERIES)
    own = context.part(0, 0.6 if gold else 1)
    exact = own.part(0, 0.2 if options.inference == "mcmc" else 1)
    fit = problem.fit(list(priors.values()), exact.part(0, 0.85))
    columns = _columns(problem, fit, priors, exact.part(0.85, 1, "Finding signs"))
    measured = series_measurements(problem.transitions, problem.pairs)
    tables = {**beta_tables(list(priors), fit.beta), **measured.tables}
    summary = {
        "genes": choice.reason,
        "listed_regulators": choice.is_listed,
        **problem_facts(problem),
        "priors": list(priors),
        "agreement": agreement_sentence(list(priors), fit.beta),
    }
    if options.inference == "mcmc":
        # Only the sampler needs numba, which takes a while to import.
        from grn_dash.networks.dbn.mcmc_diagnostics import sample

        sampled = sample(problem, fit, list(priors), options, own.part(0.2, 1, "Sampling networks"))
        columns |= sampled.columns
        tables["mcmc_trace"], summary["mcmc"] = sampled.trace, sampled.facts
        warnings += sampled.warnings
    edges = _with_expected_fdr(problem.pairs.table(_listed(problem, fit), columns, gold))
    summary |= {"n_edges": len(edges), "n_likely": int((edges["score"] >= LIKELY).sum())}
    result = Result(
        tables={"edges": edges} | tables,
        arrays=measured.arrays,
        summary=summary,
        warnings=warnings,
    )
    if gold is None:
        return result
    setting = "each" if len(priors) > 1 else next(iter(priors), "none")
    methods = {Method("DBN", setting): columns["score"]}
    return evaluated(
        result, problem.pairs, methods | series_baselines(problem, context.part(0.6, 1)), gold
    )


def _choose(options: GeneOptions, series: TimeSeries, sources: Sources, scored: set[str]) -> Choice:
    variance = series.values.var()
    shared = len(variance.index.intersection(list(scored)))
    limit = max(GENES_BESIDE_CCA, shared) if shared else AUTOMATIC_GENES
    preferences = {"in the CCA run": scored}
    factors = transcription_factors(sources, variance.index)
    return choose_genes(
        options, variance, sources, limit=limit, preferences=preferences, factors=factors
    )


def _prior_warnings(
    priors: dict[str, np.ndarray], gold: Network | None, problem: Problem
) -> list[str]:
    if gold is None:
        return []
    known = problem.pairs.known(gold)
    copies = [
        name
        for name, matrix in priors.items()
        if known.any() and (((matrix == 1) & problem.pairs.distinct()) == known).all()
    ]
    return [
        Caveat(
            f"The {name} prior holds the very edges that the result is measured against, so its "
            "accuracy proves nothing.",
            "Circular: the prior holds the known edges",
        )
        for name in copies
    ]


def _columns(
    problem: Problem, fit: Fit, priors: dict[str, np.ndarray], context: Context
) -> dict[str, np.ndarray]:
    activating = fit.model.probabilities(fit.beta, context, activating=True)
    share = problem.by_pair(activating / np.maximum(fit.probability, 1e-300))
    return {
        "score": problem.by_pair(fit.probability),
        "sign": np.where(share >= 0.5, 1, -1).astype(np.int8),
        "sign_probability": np.minimum(np.maximum(share, 1 - share), 1),
        **{f"prior_{name.replace(' ', '_')}": matrix for name, matrix in priors.items()},
    }


def _listed(problem: Problem, fit: Fit) -> np.ndarray:
    listed = problem.pairs.distinct()
    if listed.sum() <= LISTED_PAIRS:
        return listed
    kept = fit.probability >= 0.01
    for block in fit.model.blocks:
        np.put_along_axis(kept[block.targets], block.candidates, True, axis=1)
    return problem.by_pair(kept) == 1


def _with_expected_fdr(edges: pd.DataFrame) -> pd.DataFrame:
    """The share of false edges that the model expects among those at least as probable."""
    doubt = (1 - edges["score"]).expanding().mean()
    edges.insert(3, "expected_fdr", doubt.groupby(edges["score"]).transform("last"))
    return edges
