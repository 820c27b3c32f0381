"""Outliers and duplicates, from each sample's distance to its nearest neighbours.

A sample is judged against its neighbours and not against the cohort's centre, so that a subtype or
a treated group is no outlier.
"""

from typing import NamedTuple

import numpy as np
import scipy

from grn_dash.core.context import Context

# An experiment's replicates may be all that a sample resembles, and its few distances vary widely.
FEWEST_IN_COHORT = 40
NEIGHBOURS = 5
# Multiples of the usual distance. Between its bounds, the outliers' limit follows the spread.
OUTLIER_IN_COHORT, OUTLIER_IN_EXPERIMENT = (1.75, 2.0), (2.0, 2.5)
DUPLICATE_IN_COHORT, DUPLICATE_IN_EXPERIMENT = 0.5, 0.3
IDENTICAL = 0.02
OUTLIER_DEVIATIONS = 5
_SAMPLES_PER_BLOCK = 500


class Neighbours(NamedTuple):
    """Per sample: its `nearest` other, and two distances as multiples of the usual ones.

    `isolation` is the distance to its third neighbour, or in an experiment to its first.
    `separation` is the distance to its first.
    """

    nearest: np.ndarray
    isolation: np.ndarray
    separation: np.ndarray
    is_identical: np.ndarray
    outlier_from: float
    duplicate_below: float


def neighbours_of(values: np.ndarray, context: Context) -> Neighbours:
    """Each sample's distances to its nearest others, from log expression as genes × samples."""
    scaled, is_cohort = robustly_scaled(values), values.shape[1] >= FEWEST_IN_COHORT
    nearest, distances = nearest_distances(scaled, context)
    # Rounding leaves copies a little apart, and a cohort of copies must not divide by zero.
    floor = max(IDENTICAL * np.sqrt(2 * np.nanmean(scaled**2)), 1e-9)
    is_identical, distances = distances[:, 0] <= floor, distances.clip(floor)
    far = distances[:, 2 if is_cohort else 0]
    isolation = far / _usual(far, floor)
    # In a dense part of the cohort every pair is close, so the pair's own surroundings count too.
    surroundings = np.minimum(distances[:, -1], distances[nearest, -1])
    separation = distances[:, 0] / np.minimum(_usual(distances[:, 0], floor), surroundings)
    spread = scipy.stats.median_abs_deviation(np.log(far), scale="normal")
    bounds = OUTLIER_IN_COHORT if is_cohort else OUTLIER_IN_EXPERIMENT
    return Neighbours(
        nearest,
        isolation,
        np.where(is_identical, 0, separation),
        is_identical,
        outlier_from=float(np.clip(np.exp(OUTLIER_DEVIATIONS * spread), *bounds)),
        duplicate_below=DUPLICATE_IN_COHORT if is_cohort else DUPLICATE_IN_EXPERIMENT,
    )


def robustly_scaled(values: np.ndarray) -> np.ndarray:
    """Each gene less its mean, over its interquartile range; then each sample less its mean.

    No gene is divided by less than the median range, so the steadiest do not magnify their noise.
    """
    ranges = np.subtract(*quantiles(values, [0.75, 0.25]))
    scale = np.maximum(ranges, np.median(ranges) or 1)[:, None]
    scaled = ((values - np.nanmean(values, axis=1, keepdims=True)) / scale).astype(np.float32)
    return scaled - np.nanmean(scaled, axis=0)


def quantiles(values: np.ndarray, shares: list[float]) -> np.ndarray:
    """Shares × rows, of each row's known values: many times faster than `np.nanquantile`."""
    places = np.outer(np.count_nonzero(~np.isnan(values), axis=1) - 1, shares).clip(0)
    ordered, below = np.sort(values, axis=1), places.astype(int)
    low, high = (np.take_along_axis(ordered, at, 1) for at in (below, np.ceil(places).astype(int)))
    return (low + (high - low) * (places - below)).T


def nearest_distances(values: np.ndarray, context: Context) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's nearest other, and samples × the distances to its nearest few.

    A distance is the root mean square difference over the genes that both samples have.
    """
    size, is_known = values.shape[1], ~np.isnan(values)
    known = None if is_known.all() else is_known.astype(np.float32)
    filled = np.nan_to_num(values)
    squares, count = filled**2, min(NEIGHBOURS, size - 1)
    lengths = squares.sum(axis=0, dtype=float).astype(np.float32)

    def of_block(first: int) -> tuple[np.ndarray, np.ndarray]:
        block = slice(first, first + _SAMPLES_PER_BLOCK)
        squared = -2 * (filled[:, block].T @ filled)
        if known is None:
            squared = (squared + lengths[block, None] + lengths) / len(values)
        else:
            squared += squares[:, block].T @ known + known[:, block].T @ squares
            shared = known[:, block].T @ known
            # A handful of shared genes could agree by chance, so such a pair counts as far apart.
            is_enough = 2 * shared >= np.minimum(known[:, block].sum(axis=0)[:, None], counts)
            squared /= shared.clip(1)
            squared[~is_enough] = squared.max()
        np.fill_diagonal(squared[:, block], np.inf)
        closest = np.sort(np.partition(squared, count - 1, axis=1)[:, :count], axis=1)
        return squared.argmin(axis=1), np.sqrt(closest.clip(0), dtype=float)

    counts = is_known.sum(axis=0)
    nearest, distances = zip(
        *context.map(of_block, range(0, size, _SAMPLES_PER_BLOCK)), strict=True
    )
    return np.concatenate(nearest), np.concatenate(distances)


def duplicate_sets(nearest: np.ndarray, is_duplicate: np.ndarray) -> list[np.ndarray]:
    """The samples that are joined by being a duplicate of their nearest."""
    marked = np.flatnonzero(is_duplicate)
    joins = scipy.sparse.coo_array(
        (np.ones(len(marked)), (marked, nearest[marked])), (len(nearest),) * 2
    )
    labels = scipy.sparse.csgraph.connected_components(joins, directed=False)[1]
    return [np.flatnonzero(labels == label) for label in np.unique(labels[marked])]


def _usual(distances: np.ndarray, floor: float) -> float:
    """The median, which copies do not pull down."""
    apart = distances[distances > floor]
    return float(np.median(apart)) if len(apart) else np.inf
