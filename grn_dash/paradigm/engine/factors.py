"""The messages out of one factor, from the messages into it.

They pass through `work`, a small array of triples that stays in the fastest cache. Slot i of
each of its regions belongs to parent i, and the slot after the last parent to the child.
"""

import numpy as np

from grn_dash.paradigm.engine.lanes import Triple, inlined, load, spread, store
from grn_dash.paradigm.engine.triples import (
    constant,
    dot,
    plus,
    read,
    scaled,
    table_row,
    write,
)
from grn_dash.paradigm.graph import MOST_PARENTS

_SLOTS = MOST_PARENTS + 1
# The settings of all but the last parent form a tree: node n has the children 3n+1, 3n+2, 3n+3.
# Node n lies in row n + 2 of its region, so that its children are the region's triple n + 1.
_TREE = (3**MOST_PARENTS - 1) // 6 + 1
CAVITY, INCOMING, OUTGOING = 0, _SLOTS, 2 * _SLOTS
WEIGHTS = 3 * _SLOTS
SUMS = WEIGHTS + _TREE
WORK_SIZE = SUMS + _TREE


@inlined
def node_row(region: int, node: int) -> int:
    """The row of `work` that holds this node of the tree of settings."""
    return 3 * region + node + 2


@inlined
def weigh_settings(work: np.ndarray, parents: int) -> int:
    """Give each setting of all but the last parent its probability; return the first leaf."""
    store(work, node_row(WEIGHTS, 0), spread(1.0))
    first = 0
    for parent in range(parents - 1):
        incoming = read(work, INCOMING + parent)
        for node in range(first, 3 * first + 1):
            write(work, WEIGHTS + node + 1, scaled(incoming, load(work, node_row(WEIGHTS, node))))
        first = 3 * first + 1
    return first


@inlined
def table_messages(
    parameters: np.ndarray, table: int, parents: int, work: np.ndarray, backward: bool
) -> None:
    """Sum-product messages out of a dense table, in two multiplications per entry.

    The message to a variable is the table times all other incoming messages, summed over those
    variables. Without `backward`, only the child's is computed.
    """
    first = weigh_settings(work, parents)
    last, child = read(work, INCOMING + parents - 1), read(work, INCOMING + parents)
    # P(child | the last parent is down, normal, up), the other parents summed out.
    if_down = if_normal = if_up = constant(0.0)
    for node in range(first, 3 * first + 1):
        at = table + 9 * (node - first)
        down, normal = table_row(parameters, at), table_row(parameters, at + 3)
        up = table_row(parameters, at + 6)
        weight = load(work, node_row(WEIGHTS, node))
        if_down = plus(if_down, scaled(down, weight))
        if_normal = plus(if_normal, scaled(normal, weight))
        if_up = plus(if_up, scaled(up, weight))
        if backward:
            fit = dot(last, (dot(down, child), dot(normal, child), dot(up, child)))
            store(work, node_row(SUMS, node), fit)
    to_child = plus(
        plus(scaled(if_down, last[0]), scaled(if_normal, last[1])), scaled(if_up, last[2])
    )
    write(work, OUTGOING + parents, to_child)
    if not backward:
        return
    to_last = dot(if_down, child), dot(if_normal, child), dot(if_up, child)
    write(work, OUTGOING + parents - 1, to_last)
    for parent in range(parents - 2, -1, -1):
        stop, first = first, (first - 1) // 3
        incoming, message = read(work, INCOMING + parent), constant(0.0)
        for node in range(first, stop):
            below = read(work, SUMS + node + 1)
            message = plus(message, scaled(below, load(work, node_row(WEIGHTS, node))))
            store(work, node_row(SUMS, node), dot(incoming, below))
        write(work, OUTGOING + parent, message)


@inlined
def _mirrored(a: Triple, mirror: bool) -> Triple:
    return (a[2], a[1], a[0]) if mirror else a


@inlined
def extreme_messages(parents: int, maximum: bool, work: np.ndarray, backward: bool) -> None:
    """The messages of an exact minimum, or of its mirror image, in time linear in the parents."""
    one = spread(1.0)
    none_down = all_up = one
    for parent in range(parents):
        _, normal, up = _mirrored(read(work, INCOMING + parent), maximum)
        none_down, all_up = none_down * (normal + up), all_up * up
    to_child = one - none_down, none_down - all_up, all_up
    write(work, OUTGOING + parents, _mirrored(to_child, maximum))
    if not backward:
        return
    child = _mirrored(read(work, INCOMING + parents), maximum)
    for parent in range(parents):
        _, normal, up = _mirrored(read(work, INCOMING + parent), maximum)
        if_normal = child[0] + (child[1] - child[0]) * (none_down / (normal + up))
        if_up = if_normal + (child[2] - child[1]) * (all_up / up)
        write(work, OUTGOING + parent, _mirrored((child[0], if_normal, if_up), maximum))
