"""Statistics that several analyses share."""

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

SIGNIFICANCE = 0.05


def benjamini_hochberg(p_values: ArrayLike) -> np.ndarray:
    """q-values over the tests that were made; a missing p stays missing and is not counted."""
    p = np.asarray(p_values, dtype=float)
    q, is_tested = np.full(p.shape, np.nan), ~np.isnan(p)
    # Reached through `scipy`, so that its slow import waits for the first use.
    q[is_tested] = scipy.stats.false_discovery_control(p[is_tested].clip(0, 1))
    return q


def two_sided_p(z: ArrayLike) -> np.ndarray:
    """2Φ(−|z|), for a standard normal z."""
    return 2 * ndtr(-np.abs(z))


def tertiles(values: np.ndarray) -> np.ndarray:
    """Each value's third of its row as 0, 1 or 2, or −1 if it is missing.

    A run of equal values goes where its middle lies, and to the middle third if that is on a cut.
    """
    ordered, is_known = np.sort(values, axis=1), ~np.isnan(values)
    counts = np.count_nonzero(is_known, axis=1)[:, None]

    def middle_rank(cut: np.ndarray) -> np.ndarray:
        return ((values < cut).sum(axis=1) + (values <= cut).sum(axis=1))[:, None] / 2

    low = np.take_along_axis(ordered, counts // 3, axis=1)
    high = np.take_along_axis(ordered, np.maximum(counts - 1, 0) - counts // 3, axis=1)
    down = np.where(3 * middle_rank(low) < counts, values <= low, values < low)
    up = np.where(3 * middle_rank(high) > 2 * counts, values >= high, values > high)
    return np.where(is_known, np.int8(1) + up - down, np.int8(-1))


def normal_scores(values: np.ndarray) -> np.ndarray:
    """Φ⁻¹((rank − ½) / n) of each value in its row; ties share one, and NaN stays."""
    size = values.shape[1]
    order, scores = np.argsort(values, axis=1), np.empty(values.shape)
    np.put_along_axis(scores, order, ndtri((np.arange(size) + 0.5) / size), axis=1)
    # Ranking is several times slower, and only rows with ties or gaps need it.
    rows = ~(np.diff(np.sort(values, axis=1)) > 0).all(axis=1) | np.isnan(values).any(axis=1)
    ranks = pd.DataFrame(values[rows]).rank(axis=1)
    scores[rows] = ndtri((ranks - 0.5).div(ranks.count(axis=1), axis=0).to_numpy())
    return scores


def rank_aucs(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Labels 0, 1, ... × rows: the chance that a column with that label beats one without.

    This is Mann and Whitney's U over the number of pairs, so ties count half.
    """
    ranks = pd.DataFrame(values).rank(axis=1).to_numpy()
    groups = labels == np.arange(labels.max() + 1)[:, None]
    return np.array([(ranks[:, x].mean(axis=1) - (x.sum() + 1) / 2) / (~x).sum() for x in groups])


def garrote(estimate: np.ndarray, squared_threshold: np.ndarray | float) -> np.ndarray:
    """Breiman's non-negative garrote: 0 within the threshold, nearly the estimate far beyond it."""
    return estimate * (1 - squared_threshold / np.maximum(estimate**2, squared_threshold))
