"""The rewiring test: does the dependence between a link's two ends differ between groups?

Within each group, the two messages that enter a link are correlated, on the data and on cohorts
with each gene shuffled. Fisher's transform of the first, less that of the second, is the link's
coupling in that group. The test asks whether the couplings are equal.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from grn_dash.core.context import Context
from grn_dash.data.covariates import residuals
from grn_dash.paradigm.groups.declarations import null_cohorts
from grn_dash.paradigm.joint_statistics import fisher
from grn_dash.paradigm.significance import SMALLEST_DEVIATION, null_cohort

# Below 1, so that mere noise in the two estimates of a variance seldom brings the floor into play.
NULL_VARIANCE_FLOOR = 0.7
LINKS_PER_CHUNK = 256

# From evidence to the messages from parent and from child, each links × samples.
Messages = Callable[[np.ndarray, Context], tuple[np.ndarray, np.ndarray]]


class Coupling(NamedTuple):
    """Per link, on Fisher's scale; NaN where a message hardly varies."""

    estimate: np.ndarray
    variance: np.ndarray


def coupling(
    messages: Messages,
    states: np.ndarray,
    design: np.ndarray,
    random: np.random.Generator,
    context: Context,
) -> Coupling:
    """One group's couplings, from its evidence and its covariates (samples × terms)."""
    size = states.shape[-1]
    nulls = [null_cohort(states, design, random) for _ in range(null_cohorts(size))]
    parent, child = messages(np.concatenate([states, *nulls], axis=-1), context)
    data = _correlation(parent[:, :size], child[:, :size], design)
    null = _correlation(parent[:, size:], child[:, size:], np.tile(design, (len(nulls), 1)))
    # A group may by luck lack the rare, extreme messages that the larger null shows to be possible.
    variance = np.maximum(data.variance, NULL_VARIANCE_FLOOR * len(nulls) * null.variance)
    return Coupling(data.estimate - null.estimate, variance + null.variance)


def _correlation(parent: np.ndarray, child: np.ndarray, design: np.ndarray) -> Coupling:
    """Fisher's transform of the partial correlation, with a variance that assumes no normality."""
    freedom = len(design) - np.linalg.matrix_rank(design) + 1
    result = Coupling(np.empty(len(parent)), np.empty(len(parent)))
    for first in range(0, len(parent), LINKS_PER_CHUNK):
        chunk = slice(first, first + LINKS_PER_CHUNK)
        a, b = _standardised(parent[chunk], design), _standardised(child[chunk], design)
        estimate = fisher((a * b).mean(axis=1))
        r = np.tanh(estimate)
        influence = a * b - r[:, None] * (a**2 + b**2) / 2
        robust = influence.var(axis=1) / (freedom * (1 - r**2) ** 2)
        result.estimate[chunk] = estimate
        result.variance[chunk] = np.maximum(robust, 1 / (freedom - 3))
    return result


def _standardised(messages: np.ndarray, design: np.ndarray) -> np.ndarray:
    centred = residuals(messages.astype(float), design)
    deviation = centred.std(axis=1, keepdims=True)
    return centred / np.where(deviation < SMALLEST_DEVIATION, np.nan, deviation)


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
