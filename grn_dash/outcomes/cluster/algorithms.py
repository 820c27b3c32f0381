"""The three ways to cluster. Each takes samples as rows of unit length, and returns labels."""

from collections.abc import Callable

import numpy as np
import scipy
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from grn_dash.outcomes.cluster.hopach import collapsed_hopach

CONSENSUS_RUNS = 40
CONSENSUS_SHARE = 0.8

Method = Callable[[np.ndarray, int, np.random.Generator], np.ndarray]


def clusterer(method: str, components: int) -> Method:
    """The named method on the leading principal components, or on all features if that is 0."""

    def cluster(points: np.ndarray, clusters: int, random: np.random.Generator) -> np.ndarray:
        kept = max(components, clusters)
        if components and kept < min(points.shape):
            points = normalize(_leading_components(points, kept))
        return _METHODS[method](points, clusters, random)

    return cluster


def correlation_distances(points: np.ndarray) -> np.ndarray:
    """1 − r. Rounding makes identical samples exactly 0 apart."""
    distances = np.abs(1 - points @ points.T).round(12)
    np.fill_diagonal(distances, 0)
    return distances


def hopach(points: np.ndarray, clusters: int, _: np.random.Generator) -> np.ndarray:
    """HOPACH (van der Laan and Pollard 2003) on 1 − r, collapsed to this many clusters."""
    return collapsed_hopach(correlation_distances(points), clusters)


def ward(points: np.ndarray, clusters: int, _: np.random.Generator) -> np.ndarray:
    """Ward's hierarchy on √(1 − r), cut into this many clusters."""
    # Ward's criterion needs Euclidean distances, and the square root of 1 − r is one.
    return _cut(np.sqrt(correlation_distances(points)), "ward", clusters)


def consensus_k_means(points: np.ndarray, clusters: int, random: np.random.Generator) -> np.ndarray:
    """Monti et al. 2003: link samples by how often k-means on a subsample puts them together."""
    # Imported here because the default method should not wait for it.
    from sklearn.cluster import KMeans

    size = len(points)
    memberships = np.zeros((size, CONSENSUS_RUNS, clusters), np.float32)
    # OpenMP's limit is per thread, so the one that `Context.map` sets does not reach here.
    with threadpool_limits(1, "openmp"):
        for run in range(CONSENSUS_RUNS):
            drawn = random.permutation(size)[: max(clusters, round(CONSENSUS_SHARE * size))]
            k_means = KMeans(clusters, random_state=random.integers(2**31)).fit(points[drawn])
            memberships[drawn, run, k_means.labels_] = 1
    clustered, drawn_in = memberships.reshape(size, -1), memberships.sum(axis=2)
    consensus = (clustered @ clustered.T) / np.maximum(drawn_in @ drawn_in.T, 1)
    return _cut(1 - consensus, "average", clusters)


def _leading_components(points: np.ndarray, count: int) -> np.ndarray:
    """A medoid is a single sample, so its noise blurs every distance unless it is removed."""
    # Projecting, unlike taking the left vectors, keeps identical samples identical.
    return points @ randomized_svd(points, count, n_oversamples=2 * count, random_state=0)[2].T


def _cut(distances: np.ndarray, method: str, clusters: int) -> np.ndarray:
    tree = scipy.cluster.hierarchy.linkage(
        scipy.spatial.distance.squareform(distances, checks=False), method
    )
    return scipy.cluster.hierarchy.fcluster(tree, clusters, "maxclust").astype(np.int64) - 1


_METHODS: dict[str, Method] = {
    "hopach": hopach,
    "consensus": consensus_k_means,
    "hierarchical": ward,
}
