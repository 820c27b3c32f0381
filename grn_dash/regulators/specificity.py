"""Whether a set's genes change more than random sets of the same size and weights do.

The genes' statistics become normal scores y within the pool that random sets are drawn from. For
a random set, these two are then independent and standard normal:

    agreement   a = Σ wy / ‖w‖, how far its genes move in the directions of their weights
    response    b, the normal deviate of Σ y² − a², how far they move besides, in any direction

Curated signs are often wrong for the tissue at hand, so a response adds to the evidence. It gives
no direction, and counts for nothing alone: the statistic is a √(1 + max(b, 0)²).
"""

import functools
from collections.abc import Sequence

import numpy as np
from scipy import special

from grn_dash.regulators.scores import normal_scores
from grn_dash.regulators.sets import Sets


def pooled_scores(statistics: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """Genes × contrasts: normal scores of mean 0 and variance 1 in the pool; NaN outside it."""
    ranked = normal_scores(statistics[pool].T).T
    counts = (~np.isnan(ranked)).sum(axis=0).clip(1)
    ranked -= np.nansum(ranked, axis=0) / counts
    ranked /= np.sqrt(np.nansum(ranked**2, axis=0) / counts).clip(1e-9)
    scores = np.full(statistics.shape, np.nan)
    scores[pool] = ranked
    return scores


def specificity_z(
    sets: Sets, statistics: np.ndarray, fewest: int, relearned: Sequence[Sets] = ()
) -> np.ndarray:
    """Sets × contrasts; NaN where fewer than `fewest` of a set's genes have a statistic.

    Learning favours genes that correlate, which widens the agreement of random sets too. With
    learned weights, `relearned` holds random sets that went through the same learning.
    """
    scores = pooled_scores(statistics, sets.pool)
    known, y = (~np.isnan(scores)).astype(float), np.nan_to_num(scores)
    members = sets.with_weights(np.ones(sets.weights.nnz)).weights
    sizes, agreement = members @ known, _agreement(sets, y, known)
    # Σ y² − a² is near a scaled χ², whose cube root is near normal (Wilson and Hilferty 1931).
    variance = (((y**4).sum(axis=0) / known.sum(axis=0).clip(1)) - 1).clip(1e-9)
    df = (sizes - 1).clip(1)
    spread = variance / (9 * df)
    response = (np.cbrt((members @ y**2 - agreement**2) / df) - 1 + spread) / np.sqrt(spread)
    if relearned:
        squares = np.mean([_agreement(random, y, known) ** 2 for random in relearned], axis=0)
        trend = np.column_stack([np.ones(len(sizes)), np.sqrt(sets.sizes)])
        agreement /= np.sqrt((trend @ np.linalg.lstsq(trend, squares)[0]).clip(1))
    statistic = np.abs(agreement) * np.hypot(1, response.clip(0))
    z = np.sign(agreement) * np.interp(statistic, *_null_quantiles())
    return np.where(sizes >= fewest, z, np.nan)


def _agreement(sets: Sets, y: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Its variance is that of drawing without replacement."""
    pool = known.sum(axis=0).clip(2)
    squared = sets.with_weights(sets.weights.data**2).weights
    variance = (squared @ known - (sets.weights @ known) ** 2 / pool) * pool / (pool - 1)
    return sets.weights @ y / np.sqrt(np.where(variance > 1e-12, variance, np.inf))


@functools.cache
def _null_quantiles() -> tuple[np.ndarray, np.ndarray]:
    """Values of the statistic, and normal deviates with the same tail, by integrating over b."""
    statistic, b = np.linspace(0, 60, 400) ** 2, np.linspace(-6, 70, 761)
    weights = -(b**2) / 2 - special.logsumexp(-(b**2) / 2)
    tails = special.log_ndtr(-statistic[:, None] / np.hypot(1, b.clip(0)))
    return statistic, -special.ndtri_exp(special.logsumexp(weights + tails, axis=1))
