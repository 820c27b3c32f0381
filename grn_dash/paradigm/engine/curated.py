"""The messages of a regulation factor under its curated table, which the two tests use.

With inhibitors mirrored, that table depends only on how many parents are in each state. So five
parents have 21 settings to sum over, where a dense table has 243.
"""

import itertools

import numpy as np

from grn_dash.paradigm.engine.factors import INCOMING, OUTGOING, SUMS, WEIGHTS
from grn_dash.paradigm.engine.lanes import Triple, inlined, load, spread, store
from grn_dash.paradigm.engine.triples import constant, dot, plus, read, scaled, table_row, write
from grn_dash.paradigm.graph import MOST_PARENTS
from grn_dash.paradigm.tables import AGREEMENT

# A node is a count of parents that are down, normal and up. Those of k parents start at _FIRST[k].
_COUNTS = sorted(
    (c for c in itertools.product(range(MOST_PARENTS + 1), repeat=3) if sum(c) <= MOST_PARENTS),
    key=sum,
)
_FIRST = np.searchsorted(np.sum(_COUNTS, axis=1), np.arange(MOST_PARENTS + 2))
_NO_NODE = len(_COUNTS)


def _neighbours(step: int) -> np.ndarray:
    """Nodes × states: the node that has `step` more parents in that state."""
    node_of = {counts: node for node, counts in enumerate(_COUNTS)}
    moved = np.array(_COUNTS)[:, None] + step * np.eye(3, dtype=int)
    return np.array([[node_of.get(tuple(c), _NO_NODE) for c in row] for row in moved])


_BEFORE, _AFTER = _neighbours(-1), _neighbours(1)
# P(child | counts) is proportional to the product of P(parent | child) over the parents.
_PRODUCTS = np.prod(AGREEMENT ** np.array(_COUNTS)[:, :, None], axis=1)
_TABLE = (_PRODUCTS / _PRODUCTS.sum(axis=1, keepdims=True)).astype(np.float32).ravel()


@inlined
def _rows(work: np.ndarray, region: int, neighbours: np.ndarray, node: int) -> Triple:
    return (
        load(work, 3 * region + neighbours[np.uintp(node), 0]),
        load(work, 3 * region + neighbours[np.uintp(node), 1]),
        load(work, 3 * region + neighbours[np.uintp(node), 2]),
    )


@inlined
def _incoming(work: np.ndarray, parent: int, inhibitors: int) -> Triple:
    row, turn = 3 * (INCOMING + parent), 2 * (inhibitors >> parent & 1)
    return load(work, row + turn), load(work, row + 1), load(work, row + 2 - turn)


@inlined
def curated_messages(inhibitors: int, parents: int, work: np.ndarray, backward: bool) -> None:
    """Fill `work` with the messages out of the factor; `inhibitors` has a bit per parent."""
    store(work, 3 * WEIGHTS, spread(1.0))
    store(work, 3 * WEIGHTS + _NO_NODE, spread(0.0))
    for parent in range(parents):
        incoming = _incoming(work, parent, inhibitors)
        for node in range(_FIRST[parent + 1], _FIRST[parent + 2]):
            store(work, 3 * WEIGHTS + node, dot(incoming, _rows(work, WEIGHTS, _BEFORE, node)))
    child, to_child = read(work, INCOMING + parents), constant(0.0)
    for node in range(_FIRST[parents], _FIRST[parents + 1]):
        row = table_row(_TABLE, 3 * node)
        to_child = plus(to_child, scaled(row, load(work, 3 * WEIGHTS + node)))
        store(work, 3 * SUMS + node, dot(row, child))
    write(work, OUTGOING + parents, to_child)
    if not backward:
        return
    for parent in range(parents - 1, -1, -1):
        incoming, message = _incoming(work, parent, inhibitors), constant(0.0)
        for node in range(_FIRST[parent], _FIRST[parent + 1]):
            after = _rows(work, SUMS, _AFTER, node)
            message = plus(message, scaled(after, load(work, 3 * WEIGHTS + node)))
            store(work, 3 * SUMS + node, dot(incoming, after))
        row, turn = 3 * (OUTGOING + parent), 2 * (inhibitors >> parent & 1)
        store(work, row + turn, message[0])
        store(work, row + 1, message[1])
        store(work, row + 2 - turn, message[2])
