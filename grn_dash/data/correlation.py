"""Correlations of matching rows, where values may be missing."""

import numpy as np

FEWEST_PAIRS = 5


def correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's r of each pair of rows over the values that both have; NaN if undefined."""
    both = ~(np.isnan(first) | np.isnan(second))
    x, y = centred(first, both), centred(second, both)
    xx, yy = np.einsum("ij,ij->i", x, x), np.einsum("ij,ij->i", y, y)
    defined = (both.sum(axis=1) >= FEWEST_PAIRS) & (xx > 1e-20) & (yy > 1e-20)
    return np.einsum("ij,ij->i", x, y) / np.sqrt(np.where(defined, xx * yy, np.nan))


def centred(values: np.ndarray, present: np.ndarray) -> np.ndarray:
    filled = np.where(present, values, 0.0)
    filled -= filled.sum(axis=1, keepdims=True) / np.maximum(present.sum(axis=1, keepdims=True), 1)
    filled *= present
    return filled


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Rows centred and of length 1, so that products are correlations; missing values are 0."""
    rows = centred(values.astype(float, copy=False), ~np.isnan(values))
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)
