"""Principal components and k-means clusters of WPMI vectors (Sedgewick et al., Figure 2)."""

from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from grn_dash.paradigm.joint_statistics import LEVELS
from grn_dash.paradigm.landscape.declarations import RESTARTS

# A vector's product with this is the weight on its activating diagonal less its inhibiting one.
ACTIVATION = np.outer(LEVELS, LEVELS).ravel()


class Projection(NamedTuple):
    coordinates: np.ndarray
    explained: np.ndarray


def project(vectors: np.ndarray) -> Projection:
    """The first two principal components, each pointing towards activation."""
    fit = PCA(2, svd_solver="full").fit(vectors)
    signs = np.where(fit.components_ @ ACTIVATION < 0, -1, 1)
    return Projection(fit.transform(vectors) * signs, fit.explained_variance_ratio_)


def cluster(vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Each vector's cluster, numbered from 1, the most inhibiting, to the most activating."""
    # Threads would change the order of sums, and with it the odd borderline link.
    with threadpool_limits(1):
        fit = KMeans(count, n_init=RESTARTS, random_state=seed).fit(vectors)
    return 1 + np.argsort(np.argsort(fit.cluster_centers_ @ ACTIVATION))[fit.labels_]
