"""Learning from a cohort which of a regulator's curated targets follow it."""

from dataclasses import dataclass

import numpy as np

from grn_dash.data.programmes import broad_programmes, programme_count, without_programmes
from grn_dash.regulators.sets import Sets

# Evenly spaced samples and genes give the same weights as all would, within noise.
MOST_SAMPLES, GENES_FOR_PROGRAMMES = 1000, 2000


@dataclass(frozen=True)
class Residuals:
    """Unit-length profiles without the broad programmes. `row_of` maps a gene to its row."""

    profiles: np.ndarray
    row_of: np.ndarray
    programmes: int


def residual_profiles(values: np.ndarray, regulons: Sets) -> Residuals:
    """The regulons' genes as unit rows, less the cohort's leading principal components.

    Subtype and cell mixture make any genes correlate, so they are removed first.
    """
    values = np.ascontiguousarray(values[:, :: -(-values.shape[1] // MOST_SAMPLES)], np.float32)
    count = programme_count(*values.shape)
    programmes = broad_programmes(values[:: -(-len(values) // GENES_FOR_PROGRAMMES)], count)
    own = regulons.genes.get_indexer(regulons.names)
    needed = np.union1d(regulons.pool, own[own >= 0])
    profiles = without_programmes(values[needed], programmes)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(1e-6)
    row_of = np.full(len(values), -1)
    row_of[needed] = np.arange(len(needed))
    return Residuals(profiles, row_of, count)


def learned(regulons: Sets, residuals: Residuals) -> Sets:
    """Weight each target by r², its squared correlation with the rest of the evidence.

    The rest is the signed sum of the regulator's other targets plus its own mRNA, in equal parts.
    A target that goes against its curated sign gets 0; one of unknown sign takes that of r.
    """
    curated, starts = regulons.weights.data, regulons.weights.indptr
    rows = residuals.row_of[regulons.weights.indices]
    r = np.zeros(len(curated))
    for place, own in enumerate(regulons.genes.get_indexer(regulons.names)):
        entries = slice(starts[place], starts[place + 1])
        targets = residuals.profiles[rows[entries]]
        weights = curated[entries].astype(np.float32)
        weights /= max(float(np.linalg.norm(weights @ targets)), 1e-6)
        evidence = weights @ targets
        if own >= 0:
            evidence += residuals.profiles[residuals.row_of[own]]
        # Each target is left out of the sum that it is compared with.
        products, own_part = targets @ evidence, weights * np.vecdot(targets, targets)
        lengths = evidence @ evidence - weights * (2 * products - own_part)
        r[entries] = (products - own_part) / np.sqrt(lengths.clip(1e-6))
    weights = np.where(r * regulons.signs < 0, 0, r * np.abs(r * curated))
    # Where no target follows, there is nothing to prefer to the curated weights.
    is_empty = np.bincount(regulons.owners, np.abs(weights)) == 0
    return regulons.with_weights(np.where(is_empty[regulons.owners], curated, weights))
