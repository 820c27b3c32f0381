"""How far each pair stands out from what random genes reach in its regulator's place."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from grn_dash.data.correlation import unit_rows
from grn_dash.networks.cca.adjustment import AdjustedCohort
from grn_dash.networks.cca.layers import segment_mask
from grn_dash.networks.pairs import Pairs

RANDOM_GENES = 4_000
# Fewer genes than this beside the regulators say too little about random ones.
FEWEST_OTHER_GENES = 100
# A gene's usual correlation is shrunk towards that of all genes, which counts as this many.
_SHRINKAGE_GENES = 100
_LARGEST_CORRELATION = 0.999


def matched_genes(cohort: AdjustedCohort, regulators: Sequence[str]) -> list[str]:
    """For each regulator, the other genes with its layers that are nearest in level and variance.

    A gene is listed once for each regulator that it stands in for.
    """
    expression = cohort.layers["expression"].sort_index()
    ranks = pd.concat([expression.mean(axis=1), expression.var(axis=1)], axis=1).dropna().rank()
    held = sum(2**k * ranks.index.isin(x.index) for k, x in enumerate(cohort.layers.values()))
    # Genes with other layers lie further apart than any two with the same.
    places = ranks.assign(layers=2 * len(ranks) * held)
    is_regulator = places.index.isin(regulators)
    others = places[~is_regulator]
    if len(others) < FEWEST_OTHER_GENES or not is_regulator.any():
        return []
    count = np.clip(RANDOM_GENES // is_regulator.sum(), 2, len(others) // 2)
    nearest = scipy.spatial.KDTree(others).query(places[is_regulator], count)[1]
    return list(others.index[nearest.ravel()])


def specificity(
    cohort: AdjustedCohort,
    layers: Sequence[str],
    pairs: Pairs,
    targets: np.ndarray,
    random_genes: Sequence[str],
) -> tuple[np.ndarray, np.ndarray]:
    """Signed z for each of `pairs`, and the share of the random genes' pairs that reach its size.

    z is atanh r over the geometric mean of what its regulator and its target usually reach. That is
    a fourth-power mean, so the members of a broad programme or a tight cluster need a larger r.
    """
    distinct, repeats = np.unique(np.array(random_genes, str), return_inverse=True)
    every = Pairs([*pairs.regulators, *distinct], pairs.targets)
    r = cohort.evidence(every.regulators, layers) @ unit_rows(targets).T
    fisher = np.arctanh(r.clip(-_LARGEST_CORRELATION, _LARGEST_CORRELATION))
    is_counted = every.distinct() & (r != 0) & ~segment_mask(cohort.layers, every)
    fourth = np.square(np.square(fisher)) * is_counted
    overall = max(fourth.sum() / max(is_counted.sum(), 1), 1e-12)
    by_target, by_regulator = (
        (fourth.sum(axis, keepdims=True) + _SHRINKAGE_GENES * overall)
        / (is_counted.sum(axis, keepdims=True) + _SHRINKAGE_GENES)
        for axis in (0, 1)
    )
    # The fourth moment of a standard normal is 3.
    z = fisher / ((by_target / 3) ** 0.125 * (by_regulator / 3) ** 0.125)
    own, stand_ins = slice(len(pairs.regulators)), len(pairs.regulators) + repeats
    null = np.sort(np.abs(z[stand_ins][is_counted[stand_ins]]))
    # The pair itself counts as one random pair, and those are repeated with their genes.
    itself = len(random_genes) / len(distinct) if random_genes else 1
    p = 1 - np.searchsorted(null, np.abs(z[own])) / (len(null) + itself)
    return z[own], np.where(is_counted[own] & (len(null) > 0), p, np.nan)
