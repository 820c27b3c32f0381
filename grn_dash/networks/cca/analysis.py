"""The "cca" analysis."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.core.text import counted
from grn_dash.data.model import Clinical, GeneList, Network, Pathway, TimeSeries
from grn_dash.networks.cca.adjustment import AdjustedCohort
from grn_dash.networks.cca.claims import VERDICTS, best_first, claim_columns
from grn_dash.networks.cca.layers import LayerScorer, segment_mask, smallest_p
from grn_dash.networks.cca.preparation import batch_labels, layer_label, prepare
from grn_dash.networks.cca.specificity import matched_genes
from grn_dash.networks.curated import known_genes
from grn_dash.networks.declarations import (
    GENOMIC_LAYERS,
    SAMPLES_ARE_TIME_POINTS,
    CcaOptions,
    GeneOptions,
    ResamplingOptions,
)
from grn_dash.networks.evaluate.accuracy import Method, evaluated
from grn_dash.networks.measurements import cohort_measurements, is_the_series
from grn_dash.networks.pairs import Pairs, mean_of
from grn_dash.networks.selection import Choice, Sources, choose_genes, transcription_factors

AUTOMATIC_GENES, AUTOMATIC_TARGETS = 200, 1_000
CONVERGED = 0.95
_BYTES_PER_PAIR_AND_LAYER = 90


def compute(
    options: CcaOptions,
    context: Context,
    *,
    clinical: Clinical | None = None,
    genes: GeneList | None = None,
    pathway: Pathway | None = None,
    gold: Network | None = None,
    series: TimeSeries | None = None,
    **cohort: pd.DataFrame,
) -> Result:
    """Score each regulator → target pair by resampled CCA (Baur and Bozdag 2015), and test it."""
    layers = _layers(options, cohort)
    scored = {name: cohort[name] for name in ("expression", *layers)}
    choice = _choose(options, scored, Sources(genes, gold, pathway), series)
    scorers, warnings = layer_scorers(layers, cohort, choice, clinical, options)
    layers = [scorer.layer for scorer in scorers]
    pairs = scorers[0].pairs
    scoring = context.part(0, 0.65 if gold else 0.9)
    columns: dict[str, np.ndarray] = {}
    curves, described = [], {}
    for i, scorer in enumerate(scorers):
        stage = f"Scoring {layer_label(scorer.layer)}"
        part = scoring.part(i / len(layers), (i + 1) / len(layers), stage)
        matrices, curve, described[scorer.layer] = _score_layer(scorer, part)
        columns |= {f"{name}_{scorer.layer}": matrix for name, matrix in matrices.items()}
        curves.append(curve)
    if "copy_number" in cohort:
        columns["same_segment"] = segment_mask(cohort, pairs)
    if "copy_number" in layers:
        # The target's own copy number explains such a pair as well as the regulator's does.
        columns["p_copy_number"] = np.where(
            columns["same_segment"], np.nan, columns["p_copy_number"]
        )
    has_time_points = series is not None and is_the_series(cohort["expression"], series)
    combined = _combined(scorers, columns)
    columns = combined | columns
    if has_time_points:
        for name in ("p", "q", *(f"p_{layer}" for layer in layers)):
            columns[name].fill(np.nan)
    adjusted = AdjustedCohort(cohort, clinical, options)
    can_compare = choice.is_listed and not has_time_points
    random_genes = matched_genes(adjusted, pairs.regulators) if can_compare else []
    columns = combined | claim_columns(adjusted, scorers, columns, random_genes) | columns
    edges = best_first(pairs.table(~np.isnan(columns["score"]), columns, gold))
    measured = cohort_measurements({s.layer: s.prepared for s in scorers}, pairs)
    warnings = [*choice.warnings, *warnings, *_warnings(edges, described)]
    if has_time_points:
        warnings.insert(0, SAMPLES_ARE_TIME_POINTS)
    result = Result(
        tables={
            "edges": edges,
            "convergence": pd.concat(curves, ignore_index=True),
            **measured.tables,
        },
        arrays=measured.arrays,
        summary={
            "genes": choice.reason,
            "n_regulators": edges["regulator"].nunique(),
            "n_targets": edges["target"].nunique(),
            "n_edges": len(edges),
            "n_significant": int((edges["q"] < SIGNIFICANCE).sum()),
            "verdicts": {name: int((edges["verdict"] == name).sum()) for name in VERDICTS},
            "adjusted_for": list(adjusted.mixture.scores),
            "random_genes": len(set(random_genes)),
            "listed_regulators": choice.is_listed,
            "layers": described,
        },
        warnings=warnings,
    )
    if gold is None:
        return result
    baselines = cohort_baselines(scorers, context.part(0.7, 0.97, "Scoring shuffled samples"))
    main = "mean" if len(layers) > 1 else layers[0]
    methods = {Method("CCA", main): columns["score"]}
    methods |= {Method("CCA", layer): columns[f"score_{layer}"] for layer in layers}
    return evaluated(result, pairs, methods | baselines, gold)


def _choose(
    options: GeneOptions,
    cohort: Mapping[str, pd.DataFrame],
    sources: Sources,
    series: TimeSeries | None,
) -> Choice:
    expression = cohort["expression"].sort_index(axis=1)
    variance, level = expression.var(axis=1), expression.mean(axis=1)
    preferences = {
        "in the time series": set(series.values) if series else set(),
        "in every layer": genes_in_every_layer(cohort),
        "in the known network": known_genes(sources.gold),
        # On a log scale the most variable genes are otherwise those that are mostly off.
        "expressed above the median": set(level.index[level.round(6) >= level.round(6).median()]),
    }
    return choose_genes(
        options,
        variance,
        sources,
        limit=AUTOMATIC_GENES,
        preferences=preferences,
        target_limit=AUTOMATIC_TARGETS,
        factors=transcription_factors(sources, variance.index),
    )


def genes_in_every_layer(cohort: Mapping[str, pd.DataFrame]) -> set[str]:
    """The genes that all the cohort's layers measure."""
    return set.intersection(*(set(layer.index) for layer in cohort.values()))


def layer_scorers(
    layers: list[str],
    cohort: Mapping[str, pd.DataFrame],
    choice: Choice,
    clinical: Clinical | None,
    options: ResamplingOptions,
) -> tuple[list[LayerScorer], list[str]]:
    """A scorer for each layer that can be scored, and warnings. At least one must be."""
    samples = cohort["expression"].columns
    batches = batch_labels(clinical, options.batch, samples) if options.batch else None
    pairs = Pairs(choice.regulators, choice.targets)
    pairs.require_memory(_BYTES_PER_PAIR_AND_LAYER * (len(layers) + 2))
    scorers, refusals = [], {}
    for layer in layers:
        try:
            prepared = prepare(layer, cohort, choice, batches)
            scorers.append(LayerScorer(layer, prepared, pairs, options))
        except InputError as refusal:
            refusals[layer] = str(refusal)
    if not scorers:
        raise InputError(" ".join(dict.fromkeys(refusals.values())))
    warnings = [f"{layer_label(n).capitalize()} was left out. {why}" for n, why in refusals.items()]
    warnings += [warning for scorer in scorers for warning in scorer.prepared.warnings]
    return scorers, list(dict.fromkeys(warnings))


def cohort_baselines(scorers: list[LayerScorer], context: Context) -> dict[Method, np.ndarray]:
    """Two baselines for the scorers' mean: |Pearson's r|, and CCA on shuffled samples."""
    share = 1 / len(scorers)
    shuffled = [
        scorer.scores(context.part(i * share, (i + 1) * share), shuffled=True)
        for i, scorer in enumerate(scorers)
    ]
    correlations = [np.abs(scorer.correlation()[0]) for scorer in scorers]
    return {
        Method("CCA", "correlation"): mean_of(correlations),
        Method("CCA", "shuffled"): mean_of(shuffled),
    }


def _layers(options: CcaOptions, cohort: Mapping[str, pd.DataFrame]) -> list[str]:
    for layer in options.layers:
        if layer not in cohort:
            raise InputError(f"Regulators cannot come from {layer_label(layer)}: it was not given.")
    wanted = options.layers or [name for name in GENOMIC_LAYERS if name in cohort] or ["expression"]
    return [name for name in (*GENOMIC_LAYERS, "expression") if name in wanted]


def _score_layer(
    scorer: LayerScorer, context: Context
) -> tuple[dict[str, np.ndarray], pd.DataFrame, dict[str, Any]]:
    resampler = scorer.resampler()
    scores = resampler.scores(context.part(0, 0.5))
    shuffle_p = scorer.spread(resampler.shuffle_p(scores.values, context.part(0.5, 1)))
    correlation, correlation_p = scorer.correlation()
    score = scorer.spread(scores.values)
    # A high score can come from two genes that each load on the variate without touching each
    # other, so an edge must also pass the test of its own correlation.
    p = np.where(np.isnan(score), np.nan, np.maximum(shuffle_p, correlation_p))
    curve = pd.DataFrame(scores.convergence, columns=["resamples", "agreement", "standard_error"])
    curve = curve.astype({"resamples": int})
    curve.insert(0, "layer", scorer.layer)
    facts = {
        **scorer.prepared.counts,
        "subsets": asdict(resampler.plan),
        "agreement": curve["agreement"].iloc[-1],
    }
    return {"score": score, "correlation": correlation, "p": p}, curve, facts


def _combined(scorers: list[LayerScorer], columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The mean score, with the sign and the Bonferroni-corrected p of the surest layer."""
    layers = [scorer.layer for scorer in scorers]
    score = mean_of([columns[f"score_{layer}"] for layer in layers])
    p_values = np.array([columns[f"p_{layer}"] for layer in layers])
    signs = np.array(
        [np.sign(columns[f"correlation_{s.layer}"]) * s.own_effects()[:, None] for s in scorers]
    )
    surest = np.where(np.isnan(signs), 3, np.nan_to_num(p_values, nan=2)).argmin(axis=0)[None]
    p = smallest_p(p_values)
    p[np.isnan(score)] = np.nan
    sign = np.nan_to_num(np.take_along_axis(signs, surest, axis=0)[0]).astype(np.int8)
    return {"score": score, "sign": sign, "p": p, "q": benjamini_hochberg(p)}


def _warnings(edges: pd.DataFrame, layers: Mapping[str, Mapping[str, Any]]) -> list[str]:
    warnings = []
    if list(layers) == ["expression"]:
        warnings.append(
            "With expression on both sides, the direction of an edge is unreliable. Methylation "
            "or copy number would help to tell regulator from target."
        )
    if "same_segment" in edges and edges["same_segment"].any():
        warnings.append(
            f"Both genes share a copy-number segment in "
            f"{counted(int(edges['same_segment'].sum()), 'pair')}. These are no findings, and copy "
            "number gives them no prior."
        )
    partial = edges[[f"score_{layer}" for layer in layers]].isna().any(axis=1)
    if partial.any():
        warnings.append(
            f"The score of {counted(int(partial.sum()), 'pair')} is the mean of fewer layers than "
            "the others', as not every layer could score them."
        )
    warnings += [
        f"Two halves of the {layer_label(layer)} resamples agree at only r = "
        f"{facts['agreement']:.2f}. More resamples would steady the ranking."
        for layer, facts in layers.items()
        if facts["agreement"] < CONVERGED
    ]
    return warnings
