"""Partitioning around medoids (PAM) and silhouettes, on a symmetric distance matrix.

Sums over points are taken for many candidates side by side, down the columns of the matrix, so that
the innermost loops use vector instructions.
"""

import numpy as np

from grn_dash.core.kernels import cached_kernel

_kernel = cached_kernel(error_model="numpy")
# Candidates priced at once. Those after one that is swapped in must be priced again.
_CANDIDATES = 64


@_kernel
def partitions(distances: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels and silhouette widths of PAM with 2, 3, ... `most` clusters, one row for each.

    Each solution starts from the one before, with the medoid that helps most added.
    """
    size = len(distances)
    labels, widths = np.zeros((most - 1, size), np.int64), np.zeros((most - 1, size))
    medoids, nearest, second = np.zeros(most, np.int64), np.zeros(size), np.zeros(size)
    medoids[0] = _central(distances)
    _assign(distances, medoids[:1], labels[0], nearest, second)
    for row in range(most - 1):
        medoids[row + 1] = _best_addition(distances, nearest)
        _swap_until_best(distances, medoids[: row + 2], labels[row], nearest, second)
        _silhouettes(distances, labels[row], row + 2, widths[row])
    return labels, widths


def silhouettes(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rousseeuw's width of each point, for labels 0, 1, ...; 0 for a point that is alone."""
    widths = np.zeros(len(labels))
    _silhouettes(distances, labels, int(labels.max()) + 1, widths)
    return widths


def medoid(distances: np.ndarray, members: np.ndarray) -> int:
    """The member with the least total distance to the others."""
    return int(members[_central(distances_among(distances, members))])


@_kernel
def distances_among(distances: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The rows and columns of `members`, several times faster than by `np.ix_`."""
    among = np.empty((len(members), len(members)))
    for i in range(len(members)):
        for j in range(len(members)):
            among[i, j] = distances[members[i], np.uint64(members[j])]
    return among


@_kernel
def _central(distances: np.ndarray) -> int:
    totals = np.zeros(len(distances))
    for point in range(len(distances)):
        for candidate in range(len(distances)):
            totals[candidate] += distances[point, candidate]
    return int(totals.argmin())


@_kernel
def _best_addition(distances: np.ndarray, nearest: np.ndarray) -> int:
    changes = np.zeros(len(distances))
    for point in range(len(distances)):
        near = nearest[point]
        for candidate in range(len(distances)):
            changes[candidate] += min(distances[point, candidate] - near, 0.0)
    return int(changes.argmin())


@_kernel
def _swap_until_best(
    distances: np.ndarray,
    medoids: np.ndarray,
    labels: np.ndarray,
    nearest: np.ndarray,
    second: np.ndarray,
) -> None:
    """Make every swap that lowers the total distance, pricing all medoids in one pass."""
    size = len(distances)
    first, untried = 0, size
    while untried:
        if untried == size:
            _assign(distances, medoids, labels, nearest, second)
        count = min(_CANDIDATES, size - first, untried)
        gains, losses = np.zeros(count), np.zeros((len(medoids), count))
        for point in range(size):
            near, fallback, own = nearest[point], second[point], np.uint64(labels[point])
            for candidate in range(count):
                distance = distances[point, np.uint64(first + candidate)]
                saved = max(near - distance, 0.0)
                gains[candidate] += saved
                losses[own, candidate] += min(distance, fallback) - near + saved
        for candidate in range(count):
            cheapest = 0
            for cluster in range(len(medoids)):
                if losses[cluster, candidate] < losses[cheapest, candidate]:
                    cheapest = cluster
            first, untried = first + 1, untried - 1
            if gains[candidate] - losses[cheapest, candidate] > 1e-9:
                medoids[cheapest], untried = first - 1, size
                break
        first %= size


@_kernel
def _assign(
    distances: np.ndarray,
    medoids: np.ndarray,
    labels: np.ndarray,
    nearest: np.ndarray,
    second: np.ndarray,
) -> None:
    for point in range(len(distances)):
        nearest[point] = np.inf
        for cluster in range(len(medoids)):
            distance = distances[medoids[cluster], point]
            if distance < nearest[point]:
                second[point] = nearest[point]
                nearest[point] = distance
                labels[point] = cluster
            elif distance < second[point]:
                second[point] = distance


@_kernel
def _silhouettes(distances: np.ndarray, labels: np.ndarray, count: int, widths: np.ndarray) -> None:
    sums, sizes = np.zeros((count, len(labels))), np.zeros(count)
    for other, label in enumerate(labels):
        sizes[label] += 1
        for point in range(len(labels)):
            sums[label, point] += distances[other, point]
    for point, own in enumerate(labels):
        outside = np.inf
        for cluster in range(count):
            if cluster != own and sums[cluster, point] < outside * sizes[cluster]:
                outside = sums[cluster, point] / sizes[cluster]
        if sizes[own] > 1 and 0 < outside < np.inf:
            inside = sums[own, point] / (sizes[own] - 1)
            widths[point] = (outside - inside) / max(outside, inside)
