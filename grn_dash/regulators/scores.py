"""A score per sample for each regulator or gene set. No score depends on the samples' labels."""

from typing import NamedTuple

import numpy as np

from grn_dash.data.programmes import z_scores
from grn_dash.regulators.sets import Sets

_SAMPLES_AT_ONCE = 128


class Scale(NamedTuple):
    """Each gene's `mean` and `spread`, and each sample's `shift`, its mean over scaled genes.

    `filled` is expression with the gene's mean for each missing value.
    """

    filled: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    shift: np.ndarray


def gene_scale(values: np.ndarray) -> Scale:
    """Each gene's mean and spread, and each sample's shift, from genes × samples.

    The spread is √(variance + median variance), so that a nearly constant gene says little.
    """
    mean, variance = values.mean(axis=1), np.einsum("gs,gs->g", values, values)
    variance = variance / values.shape[1] - mean**2
    has_gaps = np.isnan(mean)
    mean[has_gaps], variance[has_gaps] = (f(values[has_gaps], 1) for f in (np.nanmean, np.nanvar))
    spread = np.sqrt(variance.clip(0) + max(np.median(variance), 1e-9))
    filled = np.where(np.isnan(values), mean[:, None], values) if has_gaps.any() else values
    return Scale(filled, mean, spread, (1 / spread @ filled - mean @ (1 / spread)) / len(values))


def set_scores(scale: Scale, sets: Sets) -> np.ndarray:
    """Σ wx / ‖w‖ for sets × samples, where x is scaled expression less the sample's shift."""
    weights, genes, owners = sets.weights.data, sets.weights.indices, sets.owners
    unit = weights / np.sqrt(np.bincount(owners, weights**2))[owners]
    scaled = sets.with_weights(unit / scale.spread[genes]).weights
    scaled.eliminate_zeros()
    starts = range(0, scale.filled.shape[1], _SAMPLES_AT_ONCE)
    used = np.unique(scaled.indices)
    of_used = scaled[:, used]
    scores = np.hstack([of_used @ scale.filled[used, s : s + _SAMPLES_AT_ONCE] for s in starts])
    scores -= (scaled @ scale.mean)[:, None]
    scores -= np.bincount(owners, unit)[:, None] * scale.shift
    return scores


def with_own_mrna(scores: np.ndarray, values: np.ndarray, regulons: Sets) -> np.ndarray:
    """The targets' score and, where it is measured, the regulator's own mRNA, in equal parts."""
    own = regulons.genes.get_indexer(regulons.names)
    summed = scores / scores.std(axis=1, keepdims=True).clip(1e-9)
    summed[own >= 0] += z_scores(values[own[own >= 0]])
    return summed
