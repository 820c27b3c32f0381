"""The "evaluate" analysis: every method and prior of the paper's Table 2, on the same pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.text import examples
from grn_dash.data.model import Clinical, GeneList, Network, Pathway, TimeSeries
from grn_dash.networks.cca import analysis as cca
from grn_dash.networks.cca.layers import LayerScorer, segment_mask
from grn_dash.networks.curated import known_genes
from grn_dash.networks.dbn.agreement import beta_tables
from grn_dash.networks.dbn.analysis import LIKELY, PRIOR_FROM_THE_SERIES
from grn_dash.networks.dbn.model import Problem
from grn_dash.networks.dbn.preparation import problem_facts, series_baselines, series_problem
from grn_dash.networks.dbn.priors import layer_priors
from grn_dash.networks.declarations import (
    GENOMIC_LAYERS,
    WITHOUT_COHORT,
    WITHOUT_SERIES,
    EvaluationOptions,
    PriorSetting,
)
from grn_dash.networks.evaluate.accuracy import BASELINES, Comparison, Method
from grn_dash.networks.measurements import cohort_measurements, is_the_series, series_measurements
from grn_dash.networks.pairs import Pairs, mean_of
from grn_dash.networks.selection import Choice, Sources, choose_genes, lacking

AUTOMATIC_GENES = 100
# The paper lists this many unknown edges for each layer and prior.
TOP_CANDIDATES = 15


@dataclass
class _Findings:
    scores: dict[Method, np.ndarray] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    summary: dict[str, object] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def keep(self, measured: Result) -> None:
        self.tables |= measured.tables
        self.arrays |= measured.arrays


def compute(
    options: EvaluationOptions,
    context: Context,
    *,
    gold: Network,
    series: TimeSeries | None = None,
    clinical: Clinical | None = None,
    genes: GeneList | None = None,
    pathway: Pathway | None = None,
    **cohort: pd.DataFrame,
) -> Result:
    """The AUC and AUPR against a known network of CCA on each layer and the DBN on each prior."""
    cohort = cohort if "expression" in cohort else {}
    choice = _choose(options, cohort, series, Sources(genes, gold, pathway))
    found = _Findings(warnings=list(choice.warnings))
    if not (cohort and series):
        found.warnings.append(WITHOUT_COHORT if series else WITHOUT_SERIES)
    elif is_the_series(cohort["expression"], series):
        found.warnings.append(PRIOR_FROM_THE_SERIES)
    problem = None
    if series:
        problem, warnings = series_problem(series, choice, options)
        found.warnings += warnings
        choice = replace(choice, regulators=problem.pairs.regulators, targets=problem.pairs.targets)
    pairs = Pairs(choice.regulators, choice.targets)
    middle = 0.4 if cohort and series else float(bool(cohort))
    priors = {}
    if cohort:
        layers = [name for name in (*GENOMIC_LAYERS, "expression") if name in cohort]
        scorers, warnings = cca.layer_scorers(layers, cohort, choice, clinical, options)
        found.warnings += warnings
        priors = _add_cca(found, scorers, cohort, context.part(0, middle, "CCA scores"))
    if problem:
        _add_dbn(found, problem, priors, context.part(middle, 1))
    comparison = Comparison(pairs, found.scores, gold)
    if not comparison.scopes:
        raise InputError(
            f"The known network ({examples(sorted(known_genes(gold)))}) must hold some, but not "
            f"all, of the pairs among the analysed genes ({examples(pairs.genes)})."
        )
    edges = _edges(comparison, gold)
    tables = {"edges": edges, **comparison.tables(), "candidates": _candidates(edges, found.scores)}
    if cohort and series:
        tables["gains"] = _gains(comparison)
    facts = {"genes": choice.reason, "n_edges": len(edges), "n_known": int(comparison.known.sum())}
    return Result(
        tables=tables | found.tables,
        arrays=found.arrays,
        summary=facts | found.summary,
        warnings=list(dict.fromkeys(found.warnings + comparison.warnings())),
    )


def _choose(
    options: EvaluationOptions,
    cohort: Mapping[str, pd.DataFrame],
    series: TimeSeries | None,
    sources: Sources,
) -> Choice:
    """Methods are compared on the same pairs, so a gene must be in the cohort and in the series."""
    if not cohort and not series:
        raise InputError("The comparison needs a cohort's expression, a time series, or both.")
    variance = (
        series.values.var() if series else cohort["expression"].sort_index(axis=1).var(axis=1)
    )
    preferences = {"in the known network": known_genes(sources.gold)}
    warnings = []
    if cohort:
        shared = variance.index.intersection(cohort["expression"].index)
        if len(shared) < 2:
            raise InputError(
                f"The cohort's genes ({examples(cohort['expression'].index)}) are not those of the "
                f"time series ({examples(variance.index)})."
            )
        warnings = lacking(variance.index, shared, "The cohort has no expression")
        variance = variance[shared]
        preferences = {"in every layer": cca.genes_in_every_layer(cohort)} | preferences
    choice = choose_genes(
        options, variance, sources, limit=AUTOMATIC_GENES, preferences=preferences
    )
    return replace(choice, warnings=choice.warnings + warnings)


def _add_cca(
    found: _Findings,
    scorers: list[LayerScorer],
    cohort: Mapping[str, pd.DataFrame],
    context: Context,
) -> dict[str, np.ndarray]:
    """Returns the scores that serve as priors: expression only if there is no other layer."""
    share = 0.6 / len(scorers)
    scores = {
        scorer.layer: scorer.scores(context.part(i * share, (i + 1) * share))
        for i, scorer in enumerate(scorers)
    }
    genomic = [scorer for scorer in scorers if scorer.layer in GENOMIC_LAYERS] or scorers
    priors = {scorer.layer: scores[scorer.layer] for scorer in genomic}
    if len(priors) > 1:
        scores["mean"] = mean_of(list(priors.values()))
    found.scores |= {Method("CCA", layer): matrix for layer, matrix in scores.items()}
    found.scores |= cca.cohort_baselines(genomic, context.part(0.6, 1))
    found.summary["layers"] = {scorer.layer: scorer.prepared.counts for scorer in scorers}
    found.keep(cohort_measurements({s.layer: s.prepared for s in scorers}, scorers[0].pairs))
    if "copy_number" in priors:
        mask = segment_mask(cohort, scorers[0].pairs)
        priors["copy_number"] = np.where(mask, np.nan, priors["copy_number"])
    return {layer: matrix for layer, matrix in priors.items() if not np.isnan(matrix).all()}


def _add_dbn(
    found: _Findings, problem: Problem, layers: dict[str, np.ndarray], context: Context
) -> None:
    centred = problem.options.sparsity == "learned"
    alone = layer_priors(layers, "each", centred=centred)
    settings = {layer: {layer: matrix} for layer, matrix in alone.items()}
    together: tuple[PriorSetting, ...] = ("mean", "each") if len(layers) > 1 else ()
    settings |= {name: layer_priors(layers, name, centred=centred) for name in (*together, "none")}
    share = 1 / (len(settings) + 1)
    betas = []
    for i, (setting, priors) in enumerate(settings.items()):
        fit = problem.fit(list(priors.values()), context.part(i * share, (i + 1) * share))
        found.scores[Method("DBN", setting)] = problem.by_pair(fit.probability)
        if fit.beta.curves:
            betas.append(beta_tables(list(priors), fit.beta)["priors"].assign(setting=setting))
    found.scores |= series_baselines(problem, context.part(1 - share, 1))
    found.summary |= problem_facts(problem)
    found.keep(series_measurements(problem.transitions, problem.pairs))
    if betas:
        found.tables["priors"] = pd.concat(betas, ignore_index=True)


def _edges(comparison: Comparison, gold: Network) -> pd.DataFrame:
    """Every method's score; `score` is that of the fullest one, even if another did better."""
    scores = comparison.scores
    by_fullness = ["each", "mean", "methylation", "copy_number", "expression", "none"]
    methods = [Method(method, setting) for method in ("DBN", "CCA") for setting in by_fullness]
    fullest = next(method for method in methods if method in scores)
    columns = {"score": scores[fullest]} | {method.column: m for method, m in scores.items()}
    return comparison.pairs.table(comparison.scored, columns, gold)


def _gains(comparison: Comparison) -> pd.DataFrame:
    """Each prior's DBN against the CCA scores that it was given, and against no prior."""
    rows = []
    for scope in comparison.scopes:
        for method in comparison.scores:
            if method.method != "DBN" or method.setting in ("none", *BASELINES):
                continue
            given = Method("CCA", "mean" if method.setting == "each" else method.setting)
            for over, other in (("CCA", given), ("no prior", Method("DBN", "none"))):
                labels = {"scope": scope, "setting": method.setting, "over": over}
                rows.append(labels | comparison.gain(method, other, scope))
    return pd.DataFrame(
        rows, columns=["scope", "setting", "over", "gain", "gain_low", "gain_high", "p"]
    )


def _candidates(edges: pd.DataFrame, scores: Mapping[Method, np.ndarray]) -> pd.DataFrame:
    """The paper's Tables 3–6: unknown pairs at the top of any layer's or prior's list.

    A prior supports a pair that it makes likely, and a layer one that is in its list.
    """
    methods = [method for method in scores if method.setting not in BASELINES]
    unknown = edges[edges["status"] != "known"]
    values = unknown[[method.column for method in methods]]
    listed = values.rank(ascending=False, method="max") <= TOP_CANDIDATES
    priors = [m.column for m in methods if m.method == "DBN" and m.setting != "none"]
    layers = [m.column for m in methods if m.method == "CCA" and m.setting != "mean"]
    supports = pd.DataFrame(index=unknown.index)
    if priors:
        supports["priors_supporting"] = (values[priors] >= LIKELY).sum(axis=1)
    if layers:
        supports["layers_supporting"] = listed[layers].sum(axis=1)
    table = pd.concat([unknown[["regulator", "target", "status"]], supports, values], axis=1)
    return table[listed.any(axis=1)].sort_values(
        list(supports), ascending=False, kind="stable", ignore_index=True
    )
