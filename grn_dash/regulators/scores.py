"""A score per sample for each regulator or gene set. No score depends on the samples' labels."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from grn_dash.data.programmes import z_scores
from grn_dash.regulators.sets import Sets

_GENES_AT_ONCE = 500


class Scale(NamedTuple):
    """Each gene's `mean` and `spread`, and each sample's `shift`, its mean over scaled genes."""

    mean: np.ndarray
    spread: np.ndarray
    shift: np.ndarray


def gene_scale(values: np.ndarray) -> Scale:
    """The spread is √(variance + median variance), so that a nearly constant gene says little."""
    starts = range(0, len(values), _GENES_AT_ONCE)
    blocks = [values[start : start + _GENES_AT_ONCE] for start in starts]
    means, variances = [], []
    for block in blocks:
        is_whole = not np.isnan(block.sum())
        means.append((np.mean if is_whole else np.nanmean)(block, axis=1))
        centred = _centred(block, means[-1])
        variances.append(np.vecdot(centred, centred) / block.shape[1])
    mean, variance = np.concatenate(means), np.concatenate(variances)
    spread = np.sqrt(variance + max(np.median(variance), 1e-12))
    shift = sum(
        1 / spread[start : start + len(block)] @ _centred(block, centre)
        for start, block, centre in zip(starts, blocks, means, strict=True)
    )
    return Scale(mean, spread, np.asarray(shift) / len(values))


def set_scores(values: np.ndarray, scale: Scale, sets: Sets) -> np.ndarray:
    """Σ wx / ‖w‖ for sets × samples, where x is scaled expression less the sample's shift."""
    used = np.unique(sets.weights.indices)
    scaled = _centred(values[used], scale.mean[used]).astype(np.float32)
    scaled /= scale.spread[used, None].astype(np.float32)
    scaled -= scale.shift.astype(np.float32)
    lengths = np.sqrt(np.bincount(sets.owners, sets.weights.data**2))
    unit = sets.with_weights(sets.weights.data / lengths[sets.owners]).weights
    return unit[:, used].astype(np.float32) @ scaled


def with_own_mrna(scores: np.ndarray, values: np.ndarray, regulons: Sets) -> np.ndarray:
    """The targets' score and, where it is measured, the regulator's own mRNA, in equal parts."""
    own = regulons.genes.get_indexer(regulons.names)
    summed = z_scores(scores)
    summed[own >= 0] += z_scores(values[own[own >= 0]])
    return summed


def normal_scores(values: np.ndarray) -> np.ndarray:
    """The normal quantile of each value's rank in its row; ties share one, and NaN stays."""
    is_known = ~np.isnan(values)
    ranks = rankdata(np.where(is_known, values, np.inf), axis=1)
    quantiles = (ranks - 0.5) / is_known.sum(axis=1, keepdims=True).clip(1)
    return np.where(is_known, ndtri(quantiles), np.nan)


def _centred(block: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """A missing value counts as the gene's mean."""
    centred = block - mean[:, None]
    centred[np.isnan(centred)] = 0
    return centred
