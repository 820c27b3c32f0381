"""The rewiring test: does the dependence between a link's two ends differ between groups?

Within each group, the two messages that enter a link are correlated, on the data and on cohorts
with each gene shuffled. Fisher's transform of the first, less that of the second, is the link's
coupling in that group. The test asks whether the couplings are equal.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from grn_dash.core.context import Context
from grn_dash.core.statistics import garrote
from grn_dash.data.covariates import residuals
from grn_dash.paradigm.declarations import null_cohorts
from grn_dash.paradigm.joint_statistics import fisher
from grn_dash.paradigm.significance import SMALLEST_DEVIATION, null_cohort
from grn_dash.paradigm.specificity import Messages

# Below 1, so that mere noise in the two estimates of a variance seldom brings the floor into play.
NULL_VARIANCE_FLOOR = 0.8
# In standard errors. Most links leak nothing, or the same in every group, and the rest is noise.
OWN_LEAK_FROM = 2.5
LINKS_PER_CHUNK = 128


class Correlations(NamedTuple):
    """One group's atanh r per link, and that of its null cohorts; NaN where a message is flat.

    A `spread` is the variance of atanh r as a multiple of 1 / `freedom`, which normal data has.
    """

    data: np.ndarray
    data_spread: np.ndarray
    null: np.ndarray
    null_spread: np.ndarray
    freedom: np.ndarray
    null_freedom: np.ndarray


def correlations(
    messages: Messages,
    copies: Sequence[np.ndarray],
    design: np.ndarray,
    spent: int,
    random: np.random.Generator,
    context: Context,
) -> Correlations:
    """atanh r of each link's two messages in one group, and in its shuffled null cohorts.

    `copies` hold the group's evidence, and `design` is samples × covariate terms. `spent` counts
    further terms that were already regressed out of the evidence.
    """
    size, count = len(design), null_cohorts(len(design))
    nulls = [null_cohort(copies[n % len(copies)], design, random) for n in range(count)]
    found = messages(np.concatenate([*copies, *nulls], axis=-1), context.part(0, 0.9))

    def correlate(first: int) -> np.ndarray:
        cohorts = found[:, first : first + LINKS_PER_CHUNK].reshape(-1, size)
        centred = residuals(cohorts, design).reshape(2, -1, found.shape[2])
        data, null = np.split(centred, [len(copies) * size], axis=2)
        return np.array([*_correlation(data), *_correlation(null)])

    chunks = context.part(0.9, 1).map(correlate, range(0, found.shape[1], LINKS_PER_CHUNK))
    freedom = np.full(found.shape[1], size - np.linalg.matrix_rank(design) - 2)
    return Correlations(*np.vstack([np.hstack(chunks), freedom - spent, freedom * count]))


def _correlation(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """atanh r and its spread, which assumes no normality."""
    deviation = np.sqrt(np.vecdot(centred, centred) / centred.shape[2])[..., None]
    a, b = centred / np.where(deviation < SMALLEST_DEVIATION, np.nan, deviation)
    product = a * b
    estimate = fisher(product.mean(axis=1, dtype=float))
    r = np.tanh(estimate)
    influence = product - r[:, None].astype(np.float32) * (a**2 + b**2) / 2
    return estimate, np.vecdot(influence, influence) / a.shape[1] / (1 - r**2) ** 2


def couplings(groups: Sequence[Correlations]) -> tuple[np.ndarray, np.ndarray]:
    """Each group's coupling on Fisher's scale, and its variance; both are groups × links."""
    found = Correlations(*np.stack(groups, axis=1))
    is_known = ~np.isnan(found.data + found.null)

    def pooled(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        weights = np.where(is_known, weights, 0)
        return (weights * np.nan_to_num(values)).sum(axis=0) / weights.sum(axis=0).clip(1e-9)

    noise = np.nan_to_num(found.null_spread).clip(1e-6) / found.null_freedom
    shared_noise = 1 / np.where(is_known, 1 / noise, 0).sum(axis=0).clip(1e-9)
    shared = pooled(found.null, 1 / noise)
    own = garrote(found.null - shared, OWN_LEAK_FROM**2 * (noise - shared_noise).clip(1e-12))
    leak = garrote(shared, OWN_LEAK_FROM**2 * shared_noise) + own
    # A group may by luck lack the rare, extreme messages that the larger null shows to be possible.
    spread = pooled(found.data_spread, found.freedom)
    spread = np.maximum(spread, NULL_VARIANCE_FLOOR * found.null_spread.clip(1))
    return found.data - leak, spread / found.freedom + noise * (own != 0)


def rewiring_test(estimate: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """z and p per link, from groups × links; NaN unless two groups have a coupling.

    Cochran's Q over those groups, which for two is the square of z = difference / its standard
    error. With more than two groups z has no sign, and is the normal deviate with the same p.
    """
    is_known = ~np.isnan(estimate)
    weight, value = np.where(is_known, 1 / variance, 0), np.nan_to_num(estimate)
    degrees = np.where(is_known.sum(axis=0) >= 2, is_known.sum(axis=0) - 1, np.nan)
    mean = (weight * value).sum(axis=0) / np.maximum(weight.sum(axis=0), 1e-300)
    p = chdtrc(degrees, (weight * (value - mean) ** 2).sum(axis=0))
    if len(estimate) == 2:
        return (estimate[0] - estimate[1]) / np.sqrt(variance.sum(axis=0)), p
    return -ndtri(np.maximum(p, 1e-300) / 2), p
