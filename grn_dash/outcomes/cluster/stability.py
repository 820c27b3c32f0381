"""Clustering a cohort of any size, and how far its clusters can be trusted."""

import numpy as np

from grn_dash.core.context import Context
from grn_dash.data.correlation import unit_rows
from grn_dash.outcomes.cluster.algorithms import Method, correlation_distances
from grn_dash.outcomes.cluster.medoids import silhouettes
from grn_dash.outcomes.declarations import MOST_AT_ONCE


def cluster_points(points: np.ndarray, method: Method, clusters: int, seed: int) -> np.ndarray:
    """Labels 0, 1, ... from the largest cluster down.

    A larger cohort is clustered on a random part, and the others join the nearest centroid.
    """
    random = np.random.default_rng(seed)
    fitted = np.sort(random.permutation(len(points))[:MOST_AT_ONCE])
    found = method(points[fitted], clusters, random)
    centroids = np.array([points[fitted[found == k]].mean(axis=0) for k in range(found.max() + 1)])
    labels = (points @ unit_rows(centroids).T).argmax(axis=1)
    labels[fitted] = found
    return np.argsort(np.argsort(-np.bincount(labels), stable=True))[labels]


def silhouette_widths(points: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """Exact up to `MOST_AT_ONCE` samples, and beyond that within random parts of the cohort."""
    widths = np.empty(len(points))
    shuffled = np.random.default_rng(seed).permutation(len(points))
    for part in np.array_split(shuffled, -(-len(points) // MOST_AT_ONCE)):
        widths[part] = silhouettes(correlation_distances(points[part]), labels[part])
    return widths


def bootstrap_stability(
    points: np.ndarray,
    labels: np.ndarray,
    method: Method,
    bootstraps: int,
    seed: int,
    context: Context,
) -> tuple[np.ndarray, np.ndarray]:
    """Hennig 2007: cluster resamples afresh, and match each cluster to its most similar one.

    Returns each cluster's mean Jaccard index with its match, and how often each sample, when
    drawn, is in that match.
    """
    count = labels.max() + 1

    def resampled(bootstrap: int) -> tuple[np.ndarray, np.ndarray]:
        random = np.random.default_rng([seed, bootstrap])
        drawn = np.arange(0)
        while len(drawn) <= count:
            drawn = np.unique(random.integers(len(points), size=len(points)))
        again = cluster_points(points[drawn], method, count, int(random.integers(2**32)))
        shared = np.zeros((count, again.max() + 1))
        np.add.at(shared, (labels[drawn], again), 1)
        sizes = shared.sum(axis=1)
        jaccard = shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)
        stayed = np.full(len(points), np.nan)
        stayed[drawn] = again == jaccard.argmax(axis=1)[labels[drawn]]
        return np.where(sizes > 0, jaccard.max(axis=1), np.nan), stayed

    jaccards, stays = zip(*context.map(resampled, range(bootstraps)), strict=True)
    return _mean_where_drawn(np.array(jaccards)), _mean_where_drawn(np.array(stays))


def _mean_where_drawn(values: np.ndarray) -> np.ndarray:
    return np.nansum(values, axis=0) / np.maximum(np.isfinite(values).sum(axis=0), 1)
