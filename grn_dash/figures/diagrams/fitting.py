"""Fitting a layout into a printed frame, where text takes more room than it does on screen.

Each remedy is used only if the one before is not enough: scale the layout; move its unconnected
parts, whole; move single boxes aside; draw the least connected nodes as dots.
"""

from typing import NamedTuple

import numpy as np

from grn_dash.figures.diagrams.layouts import repacked
from grn_dash.figures.diagrams.spacing import by_degree, settle, untangle

DOT = 0.5
_GAP = np.array([0.8, 0.6])
# Narrowed more than this, a layout's boxes run into each other.
_TIGHT = 0.6
_MOST_STRETCH = 1.7
_TALLEST = 1.25
# The share of the frame that boxes may cover: if all are named, and if some must be dots.
_FULL, _AMONG_DOTS = 0.62, 0.22


class Fit(NamedTuple):
    """`named` says which nodes have room for their box."""

    places: np.ndarray
    named: np.ndarray
    height: float


def fit(
    points: np.ndarray,
    sizes: np.ndarray,
    pairs: np.ndarray,
    width: float,
    height: float | None,
    *,
    arranged: bool = False,
) -> Fit:
    """Places between the origin and (`width`, `height`); a height of None is chosen to suit.

    The parts of a layout that the user `arranged` keep their order.
    """
    if not len(points):
        return Fit(points, np.zeros(0, bool), height or 4)
    room = sizes + _GAP
    if not arranged and width / _span(points, room)[0] < _TIGHT:
        upright = repacked(points, sizes, pairs, (height or width) / width * _TIGHT)
        points = min(points, upright, key=lambda layout: _span(layout, room)[0])
    frame = np.array([width, height or _natural_height(points, room, width)])
    wanted = _scaled(points, room, frame)

    order = by_degree(pairs, len(points))
    covered = room[order].prod(axis=1).cumsum() / frame.prod()
    order = order if covered[-1] < _FULL else order[covered < _AMONG_DOTS]
    places = np.full_like(points, np.nan)
    places[order] = settle(wanted[order], room[order], np.zeros(len(order), bool), frame)
    named = ~np.isnan(places[:, 0])
    if not named.all():
        room = np.where(named[:, None], sizes, DOT) + 0.15
        places = settle(np.where(named[:, None], places, wanted), room, named)
        places = np.clip(places, room / 2, frame - room / 2)
    elif (places != wanted).any():
        places = untangle(places, sizes, _GAP, pairs, ~named, frame=frame)
    return Fit(places, named, frame[1])


def _span(points: np.ndarray, room: np.ndarray) -> np.ndarray:
    return (points + room / 2).max(axis=0) - (points - room / 2).min(axis=0)


def _natural_height(points: np.ndarray, room: np.ndarray, width: float) -> float:
    """What is lost across is made up in height."""
    across, down = _span(points, room)
    narrowing = min(width / across, 1.3)
    needed = 3 * room.prod(axis=1).sum() / width
    stretch = max(narrowing, min(0.7 / narrowing, 1.25))
    return min(max(down * stretch, min(needed, down * _MOST_STRETCH)), _TALLEST * width) + 0.5


def _scaled(points: np.ndarray, room: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """As far apart as the frame allows; the boxes themselves do not shrink."""
    scale = np.ones(2)
    for axis in (0, 1):
        apart = np.abs(points[:, axis, None] - points[:, axis])
        spare = frame[axis] - (room[:, axis, None] + room[:, axis]) / 2
        scale[axis] = np.clip((spare / np.maximum(apart, 1e-9)).min(), 0, _MOST_STRETCH)
    points = points * scale
    return points + (frame - _span(points, room)) / 2 - (points - room / 2).min(axis=0)
