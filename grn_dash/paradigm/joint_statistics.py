"""Statistics of joint tables, vectorised over any leading axes.

The last two axes are the parent's state and the regulation node's, each down, normal, up. Tables
may be probabilities or sums of them: every function normalises first.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from grn_dash.core.statistics import two_sided_p

STATES = ("down", "normal", "up")
LEVELS = np.array([-1, 0, 1], np.int8)
WPMI_COLUMNS = [f"wpmi_{parent}_{child}" for parent in STATES for child in STATES]

_TINY = 1e-18


def normalised(joint: np.ndarray) -> np.ndarray:
    """Each table divided by its sum."""
    return joint / np.maximum(joint.sum(axis=(-2, -1), keepdims=True), _TINY)


def pointwise_information(joint: np.ndarray) -> np.ndarray:
    """ln(P(x,y) / (P(x) P(y))). Its sum weighted by one sample's joint is that sample's score."""
    p = np.maximum(normalised(joint), _TINY)
    return np.log(p / (p.sum(axis=-1, keepdims=True) * p.sum(axis=-2, keepdims=True)))


def wpmi(joint: np.ndarray) -> np.ndarray:
    """Weighted pointwise mutual information: P(x,y) · ln(P(x,y) / (P(x) P(y)))."""
    return normalised(joint) * pointwise_information(joint)


def g_statistic(joint: np.ndarray, samples: ArrayLike) -> np.ndarray:
    """G = 2N · Σ WPMI."""
    return 2 * np.asarray(samples) * np.maximum(wpmi(joint).sum(axis=(-2, -1)), 0)


def g_p(g: np.ndarray, degrees: int = 4) -> np.ndarray:
    """The upper tail of χ² at G; a 3 × 3 table has 4 degrees of freedom."""
    return chdtrc(degrees, g)


def covariance_terms(joint: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The covariance of the states −1, 0, 1, and the two variances."""
    p = normalised(joint)
    rows, columns = p.sum(axis=-1), p.sum(axis=-2)
    row_mean, column_mean = rows @ LEVELS, columns @ LEVELS
    return (
        p @ LEVELS @ LEVELS - row_mean * column_mean,
        rows @ LEVELS**2 - row_mean**2,
        columns @ LEVELS**2 - column_mean**2,
    )


def correlation(joint: np.ndarray) -> np.ndarray:
    """Pearson's correlation of the states; 0 where either never varies."""
    covariance, row_variance, column_variance = covariance_terms(joint)
    return np.clip(covariance / np.sqrt(np.maximum(row_variance * column_variance, _TINY)), -1, 1)


def fisher(r: np.ndarray) -> np.ndarray:
    """atanh r, kept finite."""
    return np.arctanh(np.clip(r, -0.999999, 0.999999))


def correlation_p(r: np.ndarray, samples: ArrayLike) -> np.ndarray:
    """Two-sided p by Fisher's transformation; 1 with fewer than four samples."""
    return two_sided_p(fisher(r) * np.sqrt(np.maximum(np.asarray(samples) - 3, 0)))
