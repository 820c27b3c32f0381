"""A cohort's broad expression programmes, and what is left of each gene without them."""

import numpy as np
from scipy.linalg import eigh

MOST_PROGRAMMES = 20
# With fewer samples or genes than this per component, the components are single regulons.
_SAMPLES_PER_PROGRAMME, _GENES_PER_PROGRAMME = 8, 100
# Evenly spaced genes find the leading components as well as all would.
_MOST_VALUES = 20_000_000


def z_scores(values: np.ndarray) -> np.ndarray:
    """Each row less its mean, over its standard deviation; 0 where missing or constant."""
    is_known = ~np.isnan(values)
    counts = is_known.sum(axis=1, keepdims=True, dtype=np.float32).clip(1)
    centred = np.where(is_known, values, 0).astype(np.float32, copy=False)
    centred -= centred.sum(axis=1, keepdims=True) / counts
    centred *= is_known
    deviation = np.sqrt(np.vecdot(centred, centred)[:, None] / counts)
    centred /= np.where(deviation > 1e-5, deviation, np.inf)
    return centred


def programme_count(genes: int, samples: int) -> int:
    """How many principal components a cohort of this size can spare."""
    return min(MOST_PROGRAMMES, samples // _SAMPLES_PER_PROGRAMME, genes // _GENES_PER_PROGRAMME)


def broad_programmes(expression: np.ndarray, count: int | None = None) -> np.ndarray:
    """The leading principal components of genes × samples, as orthonormal samples × components."""
    count = programme_count(*expression.shape) if count is None else count
    if not count:
        return np.zeros((expression.shape[1], 0), np.float32)
    z = z_scores(expression[:: expression.size // _MOST_VALUES + 1])
    is_tall = len(z) >= z.shape[1]
    gram = z.T @ z if is_tall else z @ z.T
    vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))[1][:, ::-1]
    return vectors if is_tall else np.linalg.qr(z.T @ vectors)[0]


def without_programmes(values: np.ndarray, programmes: np.ndarray) -> np.ndarray:
    """The rows' z-scores less their projection on the programmes; missing values stay missing."""
    z = z_scores(values)
    return np.where(np.isnan(values), np.nan, z - z @ programmes @ programmes.T)
