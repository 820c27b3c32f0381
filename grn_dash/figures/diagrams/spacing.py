"""Keeping boxes off each other, and off edges that are not theirs."""

import numpy as np

# Offsets that fill a disc evenly, nearest first.
_TURNS = np.arange(240)
_SPIRAL = np.sqrt(_TURNS)[:, None] * np.c_[np.cos(2.39996 * _TURNS), np.sin(2.39996 * _TURNS)]
_MOST_TO_UNTANGLE = 160
# How far a box will go, in font sizes, to get off one edge.
_FAULT_COST = 6.0
_SHORTEST_EDGE = 1.6


def by_degree(pairs: np.ndarray, count: int) -> np.ndarray:
    """The nodes, those with the most edges first."""
    return np.argsort(-np.bincount(pairs.ravel(), minlength=count), kind="stable")


def settle(
    wanted: np.ndarray, sizes: np.ndarray, fixed: np.ndarray, frame: np.ndarray | None = None
) -> np.ndarray:
    """Give each box that is not `fixed`, in turn, the free place nearest to the one it wants.

    Within a `frame` (a width and height from the origin) a box does not go far, and its place is
    NaN if there is none.
    """
    places = np.where(fixed[:, None], wanted, np.nan)
    for box in np.flatnonzero(~fixed):
        step = 0.3
        while np.isnan(places[box, 0]):
            spots = wanted[box] + step * _SPIRAL
            places[box] = _first_free(spots, sizes[box], places, sizes, frame)
            if frame is not None and step > 0.5:
                break
            step *= 2
    return places


def untangle(
    places: np.ndarray,
    sizes: np.ndarray,
    gap: np.ndarray,
    edges: np.ndarray,
    fixed: np.ndarray,
    *,
    frame: np.ndarray | None = None,
    sway: float = 1,
) -> np.ndarray:
    """Nudge boxes so that few edges pass behind one, or are too short to show their head.

    With a `sway` of 0 they move only up and down.
    """
    edges = edges[edges[:, 0] != edges[:, 1]]
    if max(len(places), len(edges)) > _MOST_TO_UNTANGLE:
        return places
    start, places = places, places.copy()
    offsets = 0.6 * _SPIRAL[:90] * (sway, 1)
    for _ in range(3):
        hits = _hits(places[edges[:, :1]], places[edges[:, 1:]], places, sizes)
        hits[np.arange(len(edges))[:, None], edges] = False
        short = _shortfall(*places[edges.T], *sizes[edges.T]) > 0
        involved = np.union1d(np.flatnonzero(hits.any(axis=0)), edges[hits.any(axis=1) | short])
        before = places.copy()
        for box in involved[~fixed[involved]]:
            spots, others = places[box] + offsets, np.arange(len(places)) != box
            free = _free(spots, sizes[box] + gap, places[others], sizes[others] + gap, frame)
            spots = np.vstack([places[box], spots[free]])
            cost = _FAULT_COST * _faults(box, spots, places, sizes, edges)
            places[box] = spots[np.argmin(cost + np.linalg.norm(spots - start[box], axis=1))]
        if (places == before).all():
            break
    return places


def _first_free(
    spots: np.ndarray,
    size: np.ndarray,
    places: np.ndarray,
    sizes: np.ndarray,
    frame: np.ndarray | None,
) -> np.ndarray:
    free = _free(spots, size, places, sizes, frame)
    return spots[free.argmax()] if free.any() else np.full(2, np.nan)


def _free(
    spots: np.ndarray,
    size: np.ndarray,
    places: np.ndarray,
    sizes: np.ndarray,
    frame: np.ndarray | None,
) -> np.ndarray:
    reach = (sizes + size) / 2 - 1e-6
    near = np.abs(places - spots[0]) < reach + np.abs(spots - spots[0]).max()
    near = np.flatnonzero(near[:, 0] & near[:, 1])
    across, down = (
        np.abs(spots[:, axis, None] - places[near, axis]) < reach[near, axis] for axis in (0, 1)
    )
    free = ~(across & down).any(axis=1)
    if frame is not None:
        free &= (np.abs(spots - frame / 2) <= (frame - size) / 2 + 1e-6).all(axis=1)
    return free


def _faults(
    box: int, spots: np.ndarray, places: np.ndarray, sizes: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    """At each spot: edges behind the box, boxes over its own edges, and how short those are."""
    own = (edges == box).any(axis=1)
    foreign = _hits(places[edges[~own, :1]], places[edges[~own, 1:]], spots, sizes[box])
    partners = np.setdiff1d(edges[own], box)
    behind = _hits(spots[:, None, None], places[partners, None], places, sizes)
    behind[:, np.arange(len(partners)), partners] = behind[:, :, box] = False
    short = _shortfall(spots[:, None], places[partners], sizes[box], sizes[partners])
    return foreign.sum(axis=0) + behind.sum(axis=(1, 2)) + 1.5 * short.sum(axis=1)


def _shortfall(
    start: np.ndarray, end: np.ndarray, start_size: np.ndarray, end_size: np.ndarray
) -> np.ndarray:
    """By how much the part of an edge that lies between its two boxes is too short."""
    along = np.abs(end - start) + 1e-9
    hidden = (start_size / along).min(axis=-1) / 2 + (end_size / along).min(axis=-1) / 2
    return np.maximum(_SHORTEST_EDGE - (1 - hidden) * np.linalg.norm(along, axis=-1), 0)


def _hits(start: np.ndarray, end: np.ndarray, centre: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Whether segments come close to boxes: they do unless some axis separates them."""
    half_x, half_y = np.moveaxis((end - start) / 2, -1, 0)
    apart_x, apart_y = np.moveaxis((end + start) / 2 - centre, -1, 0)
    reach_x, reach_y = np.moveaxis(size / 2 + 0.25, -1, 0)
    sideways = np.abs(apart_x * half_y - apart_y * half_x)
    return (
        (np.abs(apart_x) < reach_x + np.abs(half_x))
        & (np.abs(apart_y) < reach_y + np.abs(half_y))
        & (sideways < reach_x * np.abs(half_y) + reach_y * np.abs(half_x))
    )
