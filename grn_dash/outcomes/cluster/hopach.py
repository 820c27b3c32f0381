"""HOPACH: hierarchical partitioning with collapsing (van der Laan and Pollard 2003).

A cluster's *split silhouette* is the best mean silhouette that PAM reaches by splitting it, so it
is low when the cluster is homogeneous. Every choice minimises its mean over clusters, the MSS:
how many children a cluster gets, whether the closest two clusters merge, and the final level.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grn_dash.outcomes.cluster.medoids import distances_among, medoid, partitions, silhouettes

MOST_CHILDREN = 9
MOST_LEVELS = 16
FEWEST_TO_SPLIT = 3


def hopach(distances: np.ndarray, at_least: int = 2) -> np.ndarray:
    """Labels of the first level with `at_least` clusters that the next level does not improve."""
    return _chosen_level(_Cluster(distances, np.arange(len(distances))), at_least)


def collapsed_hopach(distances: np.ndarray, clusters: int) -> np.ndarray:
    """The chosen level collapsed, unless a split of the root collapses to a better silhouette.

    The chosen level often cuts a large cluster in two. Keeping both halves then loses a small,
    real cluster, which one of the coarser splits still has.
    """
    root = _Cluster(distances, np.arange(len(distances)))
    splits, _ = root.splits if clusters <= MOST_CHILDREN else partitions(distances, clusters)
    candidates = [_chosen_level(root, clusters), *splits[clusters - 2 :]]
    collapsed = [collapse(distances, labels, clusters) for labels in candidates]
    return max(collapsed, key=lambda labels: silhouettes(distances, labels).mean())


def collapse(distances: np.ndarray, labels: np.ndarray, clusters: int) -> np.ndarray:
    """Keep the largest clusters, and give every other point to the nearest of their medoids."""
    names, sizes = np.unique(labels, return_counts=True)
    kept = [np.flatnonzero(labels == name) for name in names[np.argsort(-sizes, stable=True)]]
    kept = kept[:clusters]
    collapsed = distances[:, [medoid(distances, members) for members in kept]].argmin(axis=1)
    for label, members in enumerate(kept):
        collapsed[members] = label
    return collapsed


@dataclass(eq=False)
class _Cluster:
    distances: np.ndarray
    members: np.ndarray

    @cached_property
    def medoid(self) -> int:
        return medoid(self.distances, self.members)

    @cached_property
    def splits(self) -> tuple[np.ndarray, np.ndarray]:
        within = distances_among(self.distances, self.members)
        return partitions(within, min(MOST_CHILDREN, len(within) - 1))

    @cached_property
    def split_silhouette(self) -> float:
        return float(self.splits[1].sum(axis=1).max()) / len(self.members)

    def children(self) -> list[_Cluster]:
        if len(self.members) < FEWEST_TO_SPLIT:
            return [self]
        # Splits into k and k + 1 children share most of them, and each is scored only once.
        parts: dict[bytes, _Cluster] = {}

        def part(members: np.ndarray) -> _Cluster:
            return parts.setdefault(members.tobytes(), _Cluster(self.distances, members))

        levels = ([part(self.members[own == k]) for k in np.unique(own)] for own in self.splits[0])
        return min(levels, key=_mss)


def _chosen_level(root: _Cluster, at_least: int) -> np.ndarray:
    level = [root]
    for _ in range(MOST_LEVELS):
        deeper = _merged([child for cluster in level for child in cluster.children()], at_least)
        if len(level) >= at_least and _mss(deeper) >= _mss(level):
            break
        level = deeper
    labels = np.empty(len(root.members), np.int64)
    for label, cluster in enumerate(level):
        labels[cluster.members] = label
    return labels


def _mss(level: list[_Cluster]) -> float:
    # Scoring clusters that are too small to split as 0 would reward shattering the cohort.
    scores = [c.split_silhouette for c in level if len(c.members) >= FEWEST_TO_SPLIT]
    return sum(scores) / len(scores) if scores else np.inf


def _merged(level: list[_Cluster], at_least: int) -> list[_Cluster]:
    """Merge the two clusters with the closest medoids for as long as that lowers the MSS."""
    distances = level[0].distances
    while len(level) > at_least:
        medoids = [cluster.medoid for cluster in level]
        between = distances[np.ix_(medoids, medoids)]
        np.fill_diagonal(between, np.inf)
        pair = [level[i] for i in divmod(between.argmin(), len(level))]
        union = _Cluster(distances, np.union1d(pair[0].members, pair[1].members))
        fewer = [cluster for cluster in level if cluster not in pair] + [union]
        if _mss(fewer) >= _mss(level):
            break
        level = fewer
    return level
