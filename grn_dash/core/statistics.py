"""Statistics that several analyses share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

SIGNIFICANCE = 0.05


def benjamini_hochberg(p_values: ArrayLike) -> np.ndarray:
    """q-values over the tests that were made; a missing p stays missing and is not counted."""
    p = np.asarray(p_values, dtype=float)
    tested = np.flatnonzero(~np.isnan(p))
    descending = tested[np.argsort(-p.flat[tested])]
    scaled = p.flat[descending] * len(tested) / np.arange(len(tested), 0, -1)
    q = np.full(p.shape, np.nan)
    q.flat[descending] = np.minimum.accumulate(scaled)
    return q


def two_sided_p(z: ArrayLike) -> np.ndarray:
    return 2 * ndtr(-np.abs(z))


def garrote(estimate: np.ndarray, squared_threshold: np.ndarray | float) -> np.ndarray:
    """Breiman's non-negative garrote: 0 within the threshold, nearly the estimate far beyond it."""
    return estimate * (1 - squared_threshold / np.maximum(estimate**2, squared_threshold))
