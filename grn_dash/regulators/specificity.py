"""Whether a set's genes change more than random sets of the same size and weights do.

The genes' statistics become normal scores y, centred on all genes and scaled to the pool that
random sets are drawn from. For a random set, these two are then independent and standard normal:

    agreement   a = Σ wy / ‖w‖, how far its genes move in the directions of their weights
    response    b, the normal deviate of Σ y² − a², how far they move besides, in any direction

Curated signs are often wrong for the tissue at hand, so a response adds to the evidence. It gives
no direction, and counts for nothing alone: the boosted statistic is a (1 + b²), with b kept from 0
to 4. A set whose genes all agree has no such response, so the better of the boosted statistic and
plain agreement counts, against the null distribution of that choice.
"""

import functools
from collections.abc import Sequence

import numpy as np
from scipy import special

from grn_dash.core.statistics import normal_scores
from grn_dash.regulators.sets import Sets

# Beyond this, targets that go both ways would make a call whose direction is a coin's toss.
MOST_RESPONSE = 4


def gene_scores(statistics: np.ndarray) -> np.ndarray:
    """Genes × contrasts: normal scores of mean 0, and NaN where a gene has no statistic."""
    scores = normal_scores(statistics.T).T
    return scores - np.nansum(scores, axis=0) / (~np.isnan(scores)).sum(axis=0).clip(1)


def specificity_z(
    sets: Sets, statistics: np.ndarray, fewest: int, relearned: Sequence[Sets] = ()
) -> np.ndarray:
    """Each set's z against random sets, from the statistics of genes × contrasts.

    Sets × contrasts; NaN where fewer than `fewest` of a set's genes have a statistic.

    With learned weights, `relearned` holds random sets that went through the same learning. It
    favours genes that correlate, which widens their agreement too. It has also settled the signs,
    so the response does not count, and the regulator's own mRNA does, as in its activity.
    """
    scores, pool = gene_scores(statistics), sets.pool
    known, y = (~np.isnan(scores)).astype(float), np.nan_to_num(scores)
    pooled = known[pool].sum(axis=0).clip(1)
    y /= np.sqrt((y[pool] ** 2).sum(axis=0) / pooled).clip(1e-9)
    members = sets.with_weights(np.ones(sets.weights.nnz)).weights
    sizes = members @ known
    if relearned:
        rows = sets.genes.get_indexer(sets.names)
        has_own = known[rows] * (rows >= 0)[:, None]
        agreement, *random = (
            (_agreement(some, y, known) + has_own * y[rows]) / np.sqrt(1 + has_own)
            for some in (sets, *relearned)
        )
        squares = np.mean(np.square(random), axis=0)
        trend = np.column_stack([np.ones(len(sizes)), np.sqrt(sets.sizes)])
        z = agreement / np.sqrt((trend @ np.linalg.lstsq(trend, squares)[0]).clip(1))
    else:
        # Σ y² − a² is near a scaled χ², whose cube root is near normal (Wilson and Hilferty 1931).
        agreement, df = _agreement(sets, y, known), (sizes - 1).clip(1)
        spread = ((y[pool] ** 4).sum(axis=0) / pooled - 1).clip(1e-9) / (9 * df)
        response = (np.cbrt((members @ y**2 - agreement**2) / df) - 1 + spread) / np.sqrt(spread)
        boosted, boosted_z, best_z = _null_quantiles()
        best = np.interp(np.abs(agreement) * _boost(response), boosted, boosted_z)
        z = np.sign(agreement) * np.interp(np.maximum(best, np.abs(agreement)), boosted_z, best_z)
    return np.where(sizes >= fewest, z, np.nan)


def _agreement(sets: Sets, y: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Its variance is that of drawing without replacement."""
    genes = known.sum(axis=0).clip(2)
    squared = sets.with_weights(sets.weights.data**2).weights
    variance = (squared @ known - (sets.weights @ known) ** 2 / genes) * genes / (genes - 1)
    return sets.weights @ y / np.sqrt(np.where(variance > 1e-12, variance, np.inf))


def _boost(response: np.ndarray) -> np.ndarray:
    return 1 + response.clip(0, MOST_RESPONSE) ** 2


@functools.cache
def _null_quantiles() -> tuple[np.ndarray, ...]:
    """Values of the boosted statistic, their z, and the z of that z as the better of the two.

    Each tail is that of a, integrated over b.
    """
    boosted, b = np.r_[0, np.geomspace(0.01, 1e4, 300)], np.linspace(-7, 7, 281)
    weights = -(b**2) / 2 - special.logsumexp(-(b**2) / 2)

    def z_beyond(agreement: np.ndarray) -> np.ndarray:
        return -special.ndtri_exp(special.logsumexp(weights + special.log_ndtr(-agreement), axis=1))

    needed = boosted[:, None] / _boost(b)
    boosted_z = z_beyond(needed)
    return boosted, boosted_z, z_beyond(np.minimum(needed, boosted_z[:, None]))
