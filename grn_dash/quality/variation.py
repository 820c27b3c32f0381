"""Principal components, and the share of variation that a trait explains."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import eigh, orth
from scipy.special import fdtrc

MOST_COMPONENTS = 10
_TINY = 1e-9


class Explained(NamedTuple):
    """`share` is R², adjusted so that an unrelated trait has 0 however many values it takes."""

    share: float
    p: float


def principal_components(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Samples × components, and each one's share of the variance, from centred genes × samples."""
    genes, samples = centred.shape
    is_tall = genes >= samples
    gram = centred.T @ centred if is_tall else centred @ centred.T
    count = min(MOST_COMPONENTS, genes, samples - 1)
    values, vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))
    values, vectors = values[::-1].clip(0), vectors[:, ::-1]
    scores = vectors * np.sqrt(values) if is_tall else centred.T @ vectors
    # A component's sign is arbitrary; this fixes it whatever the order of the samples.
    scores = scores * np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(count)])
    shares = values / max(np.trace(gram), _TINY)
    is_real = shares > 1e-6
    return scores[:, is_real].astype(float), shares[is_real].astype(float)


def terms_of(trait: pd.Series) -> np.ndarray:
    """Samples × terms: a number as it is, and text as one term per value."""
    if pd.api.types.is_numeric_dtype(trait):
        return ((trait - trait.mean()) / (trait.std() or 1)).fillna(0).to_numpy()[:, None]
    return pd.get_dummies(trait).to_numpy(float)


def explained_each(values: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Adjusted R² and the F-test's p for each column of samples × variables."""
    before, after, added, left = _fit(values, terms, None)
    return _tested((before**2).sum(axis=0), (after**2).sum(axis=0), added, left, 1)


def explained(values: np.ndarray, terms: np.ndarray, given: np.ndarray | None = None) -> Explained:
    """Adjusted R² and the F-test's p of all columns together, in what the `given` terms leave.

    `values` is samples × variables. Correlated variables count as fewer, by Huynh and Feldt's
    correction of the degrees of freedom.
    """
    before, after, added, left = _fit(values, terms, given)
    gram = after.T @ after if len(after) > after.shape[1] else after @ after.T
    naive = max(np.trace(gram, dtype=float) ** 2 / max(np.sum(gram**2, dtype=float), _TINY), 1)
    variables = np.clip(((left + 1) * naive - 2) / max(left - naive, _TINY), 1, values.shape[1])
    sums = (np.sum(rest**2, dtype=float) for rest in (before, after))
    return Explained(*map(float, _tested(next(sums), next(sums), added, left, variables)))


def best_split(scores: np.ndarray) -> tuple[np.ndarray, float]:
    """The samples above the cut that best divides a component in two, and the R² of that cut."""
    ordered, size = np.sort(scores - scores.mean()), len(scores)
    below = np.arange(1, size)
    between = np.cumsum(ordered)[:-1] ** 2 * size / (below * (size - below))
    return scores - scores.mean() > ordered[between.argmax()], between.max() / np.sum(ordered**2)


def _fit(
    values: np.ndarray, terms: np.ndarray, given: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, int, int]:
    """Residuals without and with the terms, and the degrees of freedom added and left."""
    base = np.column_stack([np.ones(len(values)), *([] if given is None else [given])])
    bases = [orth(design).astype(values.dtype) for design in (base, np.hstack([base, terms]))]
    before, after = (values - basis @ (basis.T @ values) for basis in bases)
    small, large = (basis.shape[1] for basis in bases)
    return before, after, large - small, len(values) - large


def _tested(
    before: np.ndarray, after: np.ndarray, added: int, left: int, variables: float
) -> tuple[np.ndarray, np.ndarray]:
    """From sums of squares; NaN where there is nothing to test."""
    if not (added and left):
        return before * np.nan, before * np.nan
    unexplained = np.clip(after / np.where(before > _TINY, before, np.nan), 1e-12, 1)
    f = (1 / unexplained - 1) * left / added
    share = np.clip(1 - unexplained * (added + left) / left, 0, 1)
    return share, fdtrc(added * variables, left * variables, f)
