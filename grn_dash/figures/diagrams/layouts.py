"""Where nodes go. Lengths are in units of the font size, and y points down."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import scipy

from grn_dash.figures.diagrams.spacing import by_degree, settle, untangle

ARRANGEMENTS = {"organic": "Organic", "layers": "Layers", "circle": "Circle"}

Positions = Mapping[str, Sequence[float]]

# Room between boxes for an arrow.
_GAP = np.array([1.3, 0.9])
# Boxes are wide, so distances are measured on a plane that is then stretched.
_STRETCH = np.array([1.55, 1.0])
_DENSE_FROM = 40


def lay_out(
    sizes: Positions,
    edges: Sequence[Sequence[str]],
    arrangement: str = "organic",
    known: Positions | None = None,
    aspect: float = 0.6,
) -> dict[str, list[float]]:
    """A place for each box of `sizes`. Those that are `known` stay; the rest fit in around them.

    Unconnected parts are packed into a whole whose height over its width is near `aspect`.
    """
    if not sizes:
        return {}
    names = pd.Index(list(sizes))
    boxes = np.array(list(sizes.values()), float)
    pairs = names.get_indexer(np.array(edges, object).ravel()).reshape(-1, 2)
    pairs = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)
    given = np.array([(known or {}).get(name, (np.nan, np.nan)) for name in names], float)
    fixed = ~np.isnan(given[:, 0])
    if arrangement == "circle" and not fixed.any():
        places = _circle(boxes, pairs)
    else:
        places = _by_component(boxes, pairs, given, arrangement == "layers", aspect)
    return dict(zip(names, places.round(3).tolist(), strict=True))


def repacked(places: np.ndarray, boxes: np.ndarray, pairs: np.ndarray, aspect: float) -> np.ndarray:
    """The same layout, with its unconnected parts moved whole to suit another `aspect`."""
    count, component = scipy.sparse.csgraph.connected_components(
        _graph(pairs, len(boxes)), directed=False
    )
    parts = [np.flatnonzero(component == part) for part in range(count)]
    return _packed(places.copy(), boxes, np.zeros(len(boxes), bool), parts, aspect)


def _by_component(
    boxes: np.ndarray, pairs: np.ndarray, given: np.ndarray, layered: bool, aspect: float
) -> np.ndarray:
    fixed = ~np.isnan(given[:, 0])
    count, component = scipy.sparse.csgraph.connected_components(
        _graph(pairs, len(boxes)), directed=False
    )
    places, loose = given.copy(), []
    for part in range(count):
        members = np.flatnonzero(component == part)
        if fixed[members].all():
            continue
        own = np.searchsorted(members, pairs[component[pairs[:, 0]] == part])
        if fixed[members].any():
            places[members] = _organic(boxes[members], own, given[members])
            continue
        loose.append(members)
        if layered:
            places[members] = _layers(boxes[members], own)
        else:
            wanted = _loosened(_organic(boxes[members], own, given[members]), boxes[members])
            places[members] = _spaced(wanted, boxes[members], own, fixed[members])
    anchored = np.isin(component, component[fixed])
    if (anchored & ~fixed).any():
        own = np.searchsorted(np.flatnonzero(anchored), pairs[anchored[pairs[:, 0]]])
        places[anchored] = _spaced(places[anchored], boxes[anchored], own, fixed[anchored])
    return _packed(places, boxes, anchored, loose, aspect)


def _loosened(places: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """A dense network is enlarged until the boxes of its inner half have room."""
    if len(places) < _DENSE_FROM:
        return places
    radius = np.median(np.linalg.norm((places - np.median(places, axis=0)) / _STRETCH, axis=1))
    covered = (boxes + _GAP).prod(axis=1).sum() / 2 / (np.pi * radius**2 * _STRETCH.prod())
    return places * max(np.sqrt(covered / 0.45), 1)


def _spaced(
    wanted: np.ndarray, boxes: np.ndarray, pairs: np.ndarray, fixed: np.ndarray
) -> np.ndarray:
    """Hubs settle first, so that it is their leaves that give way."""
    order = by_degree(pairs, len(boxes))
    places = settle(wanted[order], boxes[order] + _GAP, fixed[order])[np.argsort(order)]
    return untangle(places, boxes, _GAP, pairs, fixed)


def _packed(
    places: np.ndarray,
    boxes: np.ndarray,
    anchored: np.ndarray,
    loose: list[np.ndarray],
    aspect: float,
) -> np.ndarray:
    """Move each loose part, largest first, to where it enlarges the picture least."""
    low, high = (places - boxes / 2 - _GAP)[anchored], (places + boxes / 2 + _GAP)[anchored]
    for members in sorted(loose, key=len, reverse=True):
        corner = (places[members] - boxes[members] / 2 - _GAP * 0.6).min(axis=0)
        size = (places[members] + boxes[members] / 2 + _GAP * 0.6).max(axis=0) - corner
        spot = _best_corner(low, high, size, aspect) if len(low) else -size / 2
        places[members] += spot - corner
        low, high = np.vstack([low, spot]), np.vstack([high, spot + size])
    return places


def _best_corner(low: np.ndarray, high: np.ndarray, size: np.ndarray, aspect: float) -> np.ndarray:
    """Among the places that touch a recent rectangle or the outside of them all."""
    least, most = low.min(axis=0), high.max(axis=0)
    starts, ends = np.vstack([low[-60:], least]), np.vstack([high[-60:], most])
    beside, below = np.c_[ends[:, 0], starts[:, 1]], np.c_[starts[:, 0], ends[:, 1]]
    spots = np.vstack([beside, below, starts - size * (1, 0), starts - size * (0, 1)])
    across, down = (
        (spots[:, axis, None] < high[:, axis] - 1e-6)
        & (spots[:, axis, None] + size[axis] > low[:, axis] + 1e-6)
        for axis in (0, 1)
    )
    spots = spots[~(across & down).any(axis=1)]
    extent = (np.maximum(most, spots + size) - np.minimum(least, spots)) * (aspect, 1)
    return spots[np.argmin(extent.max(axis=1) + 0.1 * extent.sum(axis=1))]


def _organic(boxes: np.ndarray, pairs: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Stress majorisation (Gansner, Koren and North 2004) of one connected part."""
    count, moving = len(boxes), np.isnan(given[:, 0])
    if count == 1:
        return np.zeros((1, 2))
    # A hub's edges are longer, to make room for its neighbours.
    crowd = np.bincount(pairs.ravel())[pairs].max(axis=1)
    lengths = 1.0 + 0.45 * boxes[pairs, 0].mean(axis=1) + 1.05 * np.sqrt(crowd)
    ideal = scipy.sparse.csgraph.shortest_path(_graph(pairs, count, lengths), "D", directed=False)
    jitter = np.random.default_rng(0).normal(size=(count, 2))
    if moving.all():
        points = _spread(ideal) + 0.3 * jitter
    else:
        points = given / _STRETCH
        nearest = ideal[np.ix_(moving, ~moving)].argmin(axis=1)
        points[moving] = points[~moving][nearest] + 2 * jitter[moving]
    ideal = ideal[moving].astype(np.float32)
    pull = np.divide(1, ideal, out=np.zeros_like(ideal), where=ideal > 0)
    weight = pull**2
    # A node that stays, wherever it was dragged to, pulls only on its own neighbours.
    is_far = _undirected(pairs, count).toarray()[moving] == 0
    slack = np.where(is_far & ~moving, weight, 0)
    total = weight.sum(axis=1, keepdims=True)
    points = points.astype(np.float32, order="F")
    for _ in range(min(10 + 6 * count, 80, 8 + 16_000 // count)):
        own = points[moving]
        push = np.square(own[:, :1] - points[:, 0])
        push += np.square(own[:, 1:] - points[:, 1]) + 1e-9
        np.divide(pull, np.sqrt(push, out=push), out=push)
        np.maximum(push, slack, out=push)
        away = push.sum(axis=1, keepdims=True) * own - push @ points
        # Whole steps would make a pair of nodes swing for ever.
        points[moving] = own + 0.85 * ((weight @ points + away) / total - own)
    return np.where(moving[:, None], points * _STRETCH, given)


def _spread(distances: np.ndarray) -> np.ndarray:
    """Classical scaling from a sample of the nodes, with the longest direction across."""
    squared = distances[:, :: max(len(distances) // 40, 1)] ** 2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1, keepdims=True) + squared.mean()
    axes, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = axes[:, :2] * np.sqrt(sizes[:2])
    return points * distances.max() / max(np.ptp(points[:, 0]), 1e-9)


def _layers(boxes: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Regulators to the left of their targets; each column is ordered to keep edges short."""
    count = len(boxes)
    depth = _depths(pairs, count)
    linked = _undirected(pairs, count)
    columns = [np.flatnonzero(depth == level) for level in np.unique(depth)]
    places = np.c_[np.zeros(count), np.argsort(_walk(pairs, count))]
    for column in [*columns, *columns[::-1], *columns]:
        middle = (linked @ places[:, 1])[column] / np.maximum(linked.sum(axis=1)[column], 1)
        column[:] = column[np.argsort(middle, kind="stable")]
        heights = boxes[column, 1] + _GAP[1]
        stacked = heights.cumsum() - heights / 2
        places[column, 1] = stacked - stacked.mean() + middle.mean()
    left = 0.0
    for column in columns:
        left += 2.5 + 0.12 * np.ptp(places[column, 1])
        places[column, 0] = left + boxes[column, 0] / 2
        left += boxes[column, 0].max()
    return untangle(places, boxes, _GAP / 2, pairs, np.zeros(count, bool), sway=0)


def _depths(pairs: np.ndarray, count: int) -> np.ndarray:
    """The longest chain of regulators above each node, ignoring edges that close a loop."""
    graph = _graph(pairs, count)
    _, loop = scipy.sparse.csgraph.connected_components(graph, connection="strong")
    rank = np.argsort(_walk(pairs, count))
    source, target = pairs.T
    source, target = pairs[(loop[source] != loop[target]) | (rank[source] < rank[target])].T
    depth = np.zeros(count, int)
    while (depth[target] <= depth[source]).any():
        np.maximum.at(depth, target, depth[source] + 1)
    # A node that nothing regulates stands just before its first target.
    first_target = np.full(count, depth.max() + 1)
    np.minimum.at(first_target, source, depth[target])
    return np.where(depth == 0, first_target - 1, depth)


def _circle(boxes: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Hubs inside a ring of the other nodes, on which neighbours sit together."""
    count = len(boxes)
    is_hub = np.bincount(pairs.ravel(), minlength=count) >= 4
    is_hub[by_degree(pairs, count)[count // 5 :]] = False
    ring = [node for node in _walk(pairs, count) if not is_hub[node]]
    # Boxes lie end to end at the top and bottom, so fewer fit there.
    turn = np.linspace(0, 2 * np.pi, 720)
    width, height = boxes[ring].mean(axis=0) + _GAP
    room = np.maximum(np.abs(_STRETCH[0] * np.sin(turn)) / width, np.abs(np.cos(turn)) / height)
    held = np.cumsum(room) * turn[1]
    angles = np.interp(np.arange(len(ring)) / len(ring), held / held[-1], turn)
    places = np.zeros((count, 2))
    places[ring] = max(len(ring) / held[-1], 7) * _STRETCH * np.c_[np.cos(angles), np.sin(angles)]
    places[ring] = settle(places[ring], boxes[ring] + _GAP / 4, np.zeros(len(ring), bool))
    linked = _undirected(pairs, count)
    places[is_hub] = 0.7 * (linked @ places)[is_hub] / linked.sum(axis=1)[is_hub, None]
    return _spaced(places, boxes, pairs, ~is_hub)


def _walk(pairs: np.ndarray, count: int) -> np.ndarray:
    """Every node, depth first."""
    graph, order = _graph(pairs, count), []
    seen = np.zeros(count, bool)
    while not seen.all():
        order.append(scipy.sparse.csgraph.depth_first_order(graph, seen.argmin(), False, False))
        seen[order[-1]] = True
    return np.concatenate(order)


def _graph(
    pairs: np.ndarray, count: int, lengths: np.ndarray | None = None
) -> scipy.sparse.csr_array:
    values = np.ones(len(pairs)) if lengths is None else lengths
    return scipy.sparse.csr_array((values, tuple(pairs.astype(np.int32).T)), shape=(count, count))


def _undirected(pairs: np.ndarray, count: int) -> scipy.sparse.csr_array:
    return _graph(np.vstack([pairs, pairs[:, ::-1]]), count)
