"""The "dbn" analysis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.text import examples
from grn_dash.data.model import GeneList, Network, Pathway, TimeSeries
from grn_dash.data.roles import ROLES
from grn_dash.networks.curated import known_edges, transcription_edges
from grn_dash.networks.dbn.beliefs import cca_scores, describe_betas, layer_priors, network_prior
from grn_dash.networks.dbn.model import Fit, Problem
from grn_dash.networks.dbn.posterior import NODES
from grn_dash.networks.dbn.transitions import transitions_of
from grn_dash.networks.declarations import DbnOptions, GeneOptions, ModelOptions
from grn_dash.networks.evaluation.accuracy import Method, evaluated
from grn_dash.networks.pairs import Pairs, unit_rows, usable_rows
from grn_dash.networks.selection import Choice, Sources, choose_genes, lacking

AUTOMATIC_GENES = 3_000
# With a CCA run as prior, a series of more genes than this is narrowed to that run's.
GENES_BESIDE_CCA = 200
# Beyond this many pairs, only those that screening kept are listed.
LISTED_PAIRS = 1_000_000
LIKELY = 0.5
FEW_TRANSITIONS = 30


def compute(
    options: DbnOptions,
    context: Context,
    *,
    series: TimeSeries,
    prior: Sequence[Result | Network] = (),
    genes: GeneList | None = None,
    pathway: Pathway | None = None,
    gold: Network | None = None,
) -> Result:
    sources = Sources(genes, gold, pathway)
    scored = {g for run in prior if isinstance(run, Result) for g in run.tables["genes"]["gene"]}
    choice = _choose(options, series, sources, scored)
    context.part(0, 0.05, "Learning the dynamics")
    problem, warnings = series_problem(series, choice, options)
    priors = _priors(options, prior, sources, problem.pairs)
    end = 0.6 if gold or options.inference == "mcmc" else 0.85
    fit = problem.fit(list(priors.values()), context.part(0.05, end))
    columns = _columns(problem, fit, priors, context.part(end, end + 0.1, "Finding signs"))
    tables = describe_betas(list(priors), fit.beta) if priors else {}
    summary = {"genes": choice.reason, **problem_facts(problem), "priors": list(priors)}
    edges = problem.pairs.table(_listed(problem, fit), columns, gold)
    # The expected share of false edges among those at least as probable.
    edges["expected_fdr"] = (1 - edges["score"]).expanding().mean()
    edges["expected_fdr"] = edges.groupby("score")["expected_fdr"].transform("last")
    transitions = problem.transitions
    names = series.values.dropna(how="all").index.unique(0).sort_values()
    result = Result(
        tables={
            "edges": edges,
            **tables,
            "genes": pd.DataFrame({"gene": problem.pairs.genes}),
            "points": pd.DataFrame(
                {"series": names[transitions.series], "time": transitions.times}
            ),
        },
        arrays={"values": np.where(transitions.seen, transitions.values, np.nan)},
        summary=summary
        | {"n_edges": len(edges), "n_likely": int((edges["score"] >= LIKELY).sum())},
        warnings=[*choice.warnings, *warnings, *_prior_warnings(priors, gold, problem)],
    )
    if gold is None:
        return result
    setting = "none" if not priors else next(iter(priors)) if len(priors) == 1 else "each"
    baselines = series_baselines(problem, context.part(0.8, 1))
    return evaluated(
        result, problem.pairs, {Method("DBN", setting): columns["score"]} | baselines, gold
    )


def _choose(options: GeneOptions, series: TimeSeries, sources: Sources, scored: set[str]) -> Choice:
    variance = series.values.var()
    shared = len(variance.index.intersection(list(scored)))
    limit = max(GENES_BESIDE_CCA, shared) if shared else AUTOMATIC_GENES
    preferences = {"in the CCA run": scored}
    return choose_genes(options, variance, sources, limit=limit, preferences=preferences)


def series_problem(
    series: TimeSeries, choice: Choice, options: ModelOptions
) -> tuple[Problem, list[str]]:
    """The chosen genes that the series can speak of, and warnings about the rest."""
    values = series.values[[gene for gene in choice.genes if gene in series.values]]
    values = values.dropna(how="all")
    usable = set(values.columns[usable_rows(values.T)])
    pairs = Pairs(
        *([g for g in side if g in usable] for side in (choice.regulators, choice.targets))
    )
    if not (pairs.regulators and pairs.targets and len(pairs.genes) > 1):
        raise InputError(
            "The DBN needs a regulator and another gene as its target, both varying over time. "
            f"Of the chosen genes ({examples(choice.genes)}), the series has {len(usable)} that do."
        )
    transitions = transitions_of(values[pairs.genes], interpolate=options.interpolate)
    problem = Problem(transitions, pairs, options)
    warnings = lacking(choice.genes, values.columns, "There is no time series")
    warnings += lacking(values.columns, usable, "A constant or mostly missing series was left out")
    if gaps := int((~transitions.seen).sum()):
        warnings.append(
            f"Missing values ({gaps:,}) were interpolated for regulators and skipped for targets."
        )
    if len(transitions.before) * transitions.worth < FEW_TRANSITIONS:
        warnings.append("The time series is short, so few edges can reach a high probability.")
    if not transitions.is_even:
        warnings.append("Time steps are uneven, and were treated as equal.")
    if problem.is_screened:
        warnings.append(
            f"Screening kept {problem.candidates} of {problem.possible:,} possible regulators per "
            "gene. Sets of those are summed exactly; the others' probabilities are approximate."
        )
    return problem, warnings


def problem_facts(problem: Problem) -> dict[str, object]:
    transitions = problem.transitions
    return {
        "n_regulators": len(problem.pairs.regulators),
        "n_targets": len(problem.pairs.targets),
        "n_series": int(transitions.series[-1]) + 1,
        "n_transitions": round(len(transitions.before) * transitions.worth),
        "candidates": problem.candidates,
        "screened": problem.is_screened,
    }


def series_baselines(problem: Problem, context: Context) -> dict[Method, np.ndarray]:
    """Plain correlation across one step, and the DBN on series whose genes were each shuffled."""
    transitions, pairs = problem.transitions, problem.pairs
    regulators = transitions.values[np.searchsorted(pairs.genes, pairs.regulators)]
    targets = transitions.values[problem.targets]
    lagged = (
        unit_rows(regulators[:, transitions.before]) @ unit_rows(targets[:, transitions.after]).T
    )
    order = np.random.default_rng(problem.options.seed).random(transitions.values.shape).argsort()
    shuffled = replace(
        transitions,
        values=np.take_along_axis(transitions.values, order, axis=1),
        seen=np.take_along_axis(transitions.seen, order, axis=1),
    )
    null = Problem(shuffled, pairs, problem.options).fit([], context)
    return {
        Method("DBN", "correlation"): np.abs(lagged),
        Method("DBN", "shuffled"): problem.by_pair(null.probability),
    }


def _priors(
    options: DbnOptions, given: Sequence[Result | Network], sources: Sources, pairs: Pairs
) -> dict[str, np.ndarray]:
    found = []
    for item in given:
        if isinstance(item, Network):
            found.append(("network", network_prior(item, pairs)))
        else:
            centred = options.sparsity == "learned"
            scores = cca_scores(item, pairs)
            found += layer_priors(scores, options.prior_setting, centred=centred).items()
    if options.curated_prior != "none":
        found.append(_curated_prior(options.curated_prior, sources, pairs))
    if len(found) > max(NODES):
        raise InputError(
            f"At most {max(NODES)} priors can each have a β, not {len(found)}. Use the mean of "
            "a CCA run's layers, or fewer priors."
        )
    priors: dict[str, np.ndarray] = {}
    for name, beliefs in found:
        if np.isnan(beliefs[pairs.distinct()]).all():
            raise InputError(
                f"The {name.replace('_', ' ')} prior scores no pair of the time series' genes "
                f"({examples(pairs.genes)}). Make it for these genes, or leave it out."
            )
        priors[f"{name} {len(priors) + 1}" if name in priors else name] = beliefs
    return priors


def _curated_prior(role: str, sources: Sources, pairs: Pairs) -> tuple[str, np.ndarray]:
    if role == "gold" and sources.gold:
        return "known network", network_prior(
            Network(known_edges(sources.gold).assign(score=1)), pairs
        )
    if role == "pathway" and sources.pathway:
        return "pathway", network_prior(Network(transcription_edges(sources.pathway)), pairs)
    raise InputError(f"The {ROLES[role].label.lower()} cannot be a prior, as none was given.")


def _prior_warnings(
    priors: dict[str, np.ndarray], gold: Network | None, problem: Problem
) -> list[str]:
    if gold is None:
        return []
    known = problem.pairs.known(gold)
    copies = [
        name
        for name, beliefs in priors.items()
        if known.any() and (((beliefs == 1) & problem.pairs.distinct()) == known).all()
    ]
    return [
        f"The {name} prior holds the very edges that the result is measured against, so its "
        "accuracy proves nothing."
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
        **{f"prior_{name.replace(' ', '_')}": beliefs for name, beliefs in priors.items()},
    }


def _listed(problem: Problem, fit: Fit) -> np.ndarray:
    listed = problem.pairs.distinct()
    if listed.sum() <= LISTED_PAIRS:
        return listed
    kept = fit.probability >= 0.01
    for block in fit.model.blocks:
        np.put_along_axis(kept[block.targets], block.candidates, True, axis=1)
    return problem.by_pair(kept) == 1
