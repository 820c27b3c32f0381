"""Harrell's C-index in n log n time, with the conventions of R's `survival`.

Two patients are comparable if one had an event and the other outlived it, or was censored at that
very time. They are concordant if the first has the higher risk; equal risks count half.
"""

import numpy as np

from grn_dash.core.kernels import cached_kernel


def concordant_pairs(time: np.ndarray, event: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """The number of concordant pairs and of comparable pairs; C is their ratio."""
    return _pairs_with_later(_exits(time, event), risk, np.ones_like(event))[:, event].sum(axis=1)


def concordance(time: np.ndarray, event: np.ndarray, risk: np.ndarray) -> tuple[float, float]:
    """C and its standard error by the infinitesimal jackknife; NaN without a comparable pair."""
    exits = _exits(time, event)
    as_first = _pairs_with_later(exits, risk, np.ones_like(event)) * event
    concordant, comparable = as_first + _pairs_with_later(-exits, -risk, event)
    if not comparable.any():
        return np.nan, np.nan
    c = concordant.sum() / comparable.sum()
    return float(c), float(np.linalg.norm(concordant - c * comparable) / (comparable.sum() / 2))


def _exits(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """The order of leaving the study, with events before those censored at the same time."""
    return 2 * np.searchsorted(np.sort(time), time) + ~event


def _pairs_with_later(exits: np.ndarray, risk: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """2 × patients: the `counted` ones who leave later with a lower risk, and with any risk."""
    ranks = np.searchsorted(np.sort(risk), risk) + 1
    pairs, tree = np.zeros((2, len(risk))), np.zeros(len(risk) + 1)
    _count_pairs(np.argsort(-exits), exits, ranks, 1.0 * counted, tree, pairs)
    return pairs


@cached_kernel()
def _count_pairs(
    latest_first: np.ndarray,
    exits: np.ndarray,
    ranks: np.ndarray,
    counted: np.ndarray,
    tree: np.ndarray,
    pairs: np.ndarray,
) -> None:
    """`tree` is a binary indexed tree of how many of those who left later have each rank."""
    entered, later = 0, 0.0
    for patient in latest_first:
        while exits[latest_first[entered]] > exits[patient]:
            other = latest_first[entered]
            node = ranks[other]
            while node < len(tree):
                tree[node] += counted[other]
                node += node & -node
            entered, later = entered + 1, later + counted[other]
        # The mean of the counts below a rank and up to it gives ties half.
        for node in (ranks[patient] - 1, ranks[patient]):
            while node:
                pairs[0, patient] += tree[node] / 2
                node -= node & -node
        pairs[1, patient] = later
