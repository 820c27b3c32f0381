"""How much noisier one group's measurements are than another's.

Noise does two things at once: it weakens every correlation, and it makes every gene vary more.
Biology or a change of scale can do either, so only as much counts as noise as both allow.
"""

from collections.abc import Sequence

import numpy as np

from grn_dash.data.programmes import z_scores
from grn_dash.paradigm.states import MISSING, tertiles

# A smaller loss of signal, or of values, is within the error of its own estimate.
LEAST_LOSS = 0.05
_LEAST_SIGNAL = 0.1
_FEWEST_GENES, _GENES_PER_BIN, _MOST_BINS = 30, 100, 8
# "Every gene" is all but this share, which lies this many standard errors below a common ratio.
_EXCEPTIONS, _EXCEPTIONS_Z = 0.1, 1.28
# Keeps the ratio of two groups' mean r² defined where no genes move together.
_LEAST_SHARED = 1e-5
_MOST_SAMPLES = 500


def signal_to_keep(
    values: Sequence[np.ndarray], terms: Sequence[int], is_shared: np.ndarray
) -> np.ndarray:
    """Groups × genes: the share of variance to keep, the rest becoming noise, to match the worst.

    `values` has each group's residuals, genes × samples, after as many `terms`. Genes of like
    variance share an estimate, since a fixed amount of noise drowns the quiet ones first.
    """
    shares, genes = np.ones((len(values), len(is_shared))), np.flatnonzero(is_shared)
    if len(genes) < _FEWEST_GENES:
        return shares
    values = [own[genes] for own in values]
    counts = np.array([np.count_nonzero(~np.isnan(own), axis=1) for own in values])
    freedom = (counts - np.array(terms)[:, None]).clip(1)
    log_variance = np.log(np.array([np.nansum(own**2, axis=1) for own in values]) / freedom + 1e-12)
    order = np.argsort(log_variance.mean(axis=0), kind="stable")
    bins = np.array_split(order, np.clip(len(genes) // _GENES_PER_BIN, 1, _MOST_BINS))
    # Each is worse group × better group × bins.
    by_variance = np.stack([_by_variance(log_variance[:, b], freedom[:, b]) for b in bins], axis=2)
    if by_variance.min() > 1 - LEAST_LOSS:
        return shares
    shared = [_mean_squared_correlation(*pair) for pair in zip(values, terms, strict=True)]
    by_bin = np.array([[r2[rows].mean() for rows in bins] for r2 in shared]).clip(_LEAST_SHARED)
    # A gene that keeps the share a of its variance keeps a · b of its r² with one that keeps b.
    signal = by_bin / np.sqrt(by_bin.mean(axis=1, keepdims=True))
    kept = np.maximum(by_variance, signal[:, None] / signal).min(axis=0).clip(_LEAST_SIGNAL)
    kept[kept > 1 - LEAST_LOSS] = 1
    shares[:, genes[order]] = kept.repeat([len(rows) for rows in bins], axis=1)
    return shares


def _by_variance(log_variance: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """Groups × groups: one over the factor by which every gene varies more in the first."""
    error = np.sqrt(2 / freedom[:, None] + 2 / freedom).mean(axis=2)
    low, middle = np.quantile(log_variance[:, None] - log_variance, [_EXCEPTIONS, 0.5], axis=2)
    return np.exp(-np.minimum(low + _EXCEPTIONS_Z * error, middle))


def _mean_squared_correlation(values: np.ndarray, terms: int) -> np.ndarray:
    """Of each gene's tertiles with all other genes', less what sampling alone gives."""
    size = values.shape[1]
    states = tertiles(values[:, :: -(-size // _MOST_SAMPLES)])
    is_known = states != MISSING
    # Summed over pairs of distinct samples, so that neither sampling nor missing values count.
    sums = []
    for rows in (z_scores(np.where(is_known, states, np.nan)), is_known.astype(np.float32)):
        gram, squares = rows.T @ rows, rows**2
        np.fill_diagonal(gram, 0)
        with_itself = squares.sum(axis=1) ** 2 - np.vecdot(squares, squares)
        sums.append(np.vecdot(rows @ gram, rows) - with_itself)
    # The fit leaves different samples' residuals slightly correlated.
    return sums[0] / sums[1].clip(1) - terms / size / (size - terms)
