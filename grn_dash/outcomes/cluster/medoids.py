"""Partitioning around medoids (PAM) and silhouettes, on a symmetric distance matrix.

The kernels use scalar loops and leave allocation to NumPy, which keeps compilation short.
"""

import numpy as np

from grn_dash.core.kernels import cached_kernel


def partitions(distances: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels and silhouette widths of PAM with 2, 3, ... `most` clusters, one row for each.

    Each solution starts from the one before, with the medoid that helps most added.
    """
    size = len(distances)
    labels = np.zeros((most - 1, size), np.int64)
    widths = np.zeros((most - 1, size))
    medoids = np.full(most, distances.sum(axis=0).argmin())
    _partitions(distances, medoids, labels, widths, np.zeros((4, size)))
    return labels, widths


def silhouettes(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rousseeuw's width of each point, for labels 0, 1, ...; 0 for a point that is alone."""
    widths = np.zeros(len(labels))
    count = int(labels.max()) + 1
    _silhouettes(distances, labels, count, widths, np.zeros(count), np.zeros(count))
    return widths


def medoid(distances: np.ndarray, members: np.ndarray) -> int:
    return int(members[distances[np.ix_(members, members)].sum(axis=0).argmin()])


@cached_kernel(error_model="numpy")
def _partitions(
    distances: np.ndarray,
    medoids: np.ndarray,
    labels: np.ndarray,
    widths: np.ndarray,
    scratch: np.ndarray,
) -> None:
    nearest, second, sums, sizes = scratch[0], scratch[1], scratch[2], scratch[3]
    for point in range(len(distances)):
        nearest[point] = distances[medoids[0], point]
    for row in range(len(labels)):
        count = row + 2
        medoids[count - 1] = _best_addition(distances, nearest)
        _swap_until_best(distances, medoids, count, labels[row], nearest, second, sums)
        _silhouettes(distances, labels[row], count, widths[row], sums, sizes)


@cached_kernel(error_model="numpy")
def _best_addition(distances: np.ndarray, nearest: np.ndarray) -> int:
    best, best_gain = 0, -1.0
    for candidate in range(len(distances)):
        gain = 0.0
        for point in range(len(distances)):
            saved = nearest[point] - distances[candidate, point]
            gain += saved if saved > 0 else 0.0
        if gain > best_gain:
            best, best_gain = candidate, gain
    return best


@cached_kernel(error_model="numpy")
def _swap_until_best(
    distances: np.ndarray,
    medoids: np.ndarray,
    count: int,
    labels: np.ndarray,
    nearest: np.ndarray,
    second: np.ndarray,
    losses: np.ndarray,
) -> None:
    """Make every swap that lowers the total distance, pricing all medoids in one pass."""
    size = len(distances)
    candidate, untried = 0, size
    while untried:
        if untried == size:
            _assign(distances, medoids, count, labels, nearest, second)
        for cluster in range(count):
            losses[cluster] = 0.0
        gain = 0.0
        for point in range(size):
            distance = distances[candidate, point]
            saved = nearest[point] - distance
            saved = saved if saved > 0 else 0.0
            fallback = distance if distance < second[point] else second[point]
            gain += saved
            losses[labels[point]] += fallback - nearest[point] + saved
        cheapest = 0
        for cluster in range(count):
            if losses[cluster] < losses[cheapest]:
                cheapest = cluster
        untried -= 1
        if gain - losses[cheapest] > 1e-9:
            medoids[cheapest] = candidate
            untried = size
        candidate = candidate + 1 if candidate + 1 < size else 0


@cached_kernel(error_model="numpy")
def _assign(
    distances: np.ndarray,
    medoids: np.ndarray,
    count: int,
    labels: np.ndarray,
    nearest: np.ndarray,
    second: np.ndarray,
) -> None:
    for point in range(len(distances)):
        nearest[point] = np.inf
        for cluster in range(count):
            distance = distances[medoids[cluster], point]
            if distance < nearest[point]:
                second[point] = nearest[point]
                nearest[point] = distance
                labels[point] = cluster
            elif distance < second[point]:
                second[point] = distance


@cached_kernel(error_model="numpy")
def _silhouettes(
    distances: np.ndarray,
    labels: np.ndarray,
    count: int,
    widths: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for cluster in range(count):
        sizes[cluster] = 0.0
    for point in range(len(labels)):
        sizes[labels[point]] += 1.0
    for point in range(len(labels)):
        for cluster in range(count):
            sums[cluster] = 0.0
        for other in range(len(labels)):
            sums[labels[other]] += distances[point, other]
        own = labels[point]
        outside = np.inf
        for cluster in range(count):
            if cluster != own and sums[cluster] < outside * sizes[cluster]:
                outside = sums[cluster] / sizes[cluster]
        if sizes[own] > 1 and 0 < outside < np.inf:
            inside = sums[own] / (sizes[own] - 1)
            widths[point] = (outside - inside) / (outside if outside > inside else inside)
