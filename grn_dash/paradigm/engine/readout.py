"""What learning and the link statistics read from a block's messages."""

import numpy as np

from grn_dash.paradigm.engine.factors import (
    CAVITY,
    INCOMING,
    OUTGOING,
    WEIGHTS,
    node_row,
    table_messages,
)
from grn_dash.paradigm.engine.lanes import (
    LANES,
    Lanes,
    inlined,
    kernel,
    lane_sum,
    load,
    prefetch,
    split_exponent,
    spread,
    store,
)
from grn_dash.paradigm.engine.plan import Wiring
from grn_dash.paradigm.engine.sweeps import BELIEF_FLOOR, Memory, gather, respond, span
from grn_dash.paradigm.engine.triples import (
    constant,
    dot,
    floored,
    normalised,
    over,
    read,
    scaled,
    times,
    total,
    write,
)
from grn_dash.paradigm.graph import TABLE

_ROWS_AHEAD = 8


@inlined
def _multiply(product: tuple[Lanes, Lanes], term: Lanes) -> tuple[Lanes, Lanes]:
    """A running product as mantissa and exponent, which cannot underflow."""
    mantissa, exponent = split_exponent(product[0] * term)
    return mantissa, product[1] + exponent


@kernel
def tally(
    wiring: Wiring,
    parameters: np.ndarray,
    memory: Memory,
    factors: int,
    weights: np.ndarray,
    counts: np.ndarray,
    partition: np.ndarray,
) -> None:
    """Add the expected counts of the first `factors`, and give Bethe's estimate of Z.

    Z is the product of every factor's and variable's normaliser over every edge's. It is written
    as a row of mantissas and a row of exponents.
    """
    work = memory.work
    product = spread(1.0), spread(0.0)
    for factor in range(factors):
        parents = gather(wiring, memory, factor, factor >= 0)
        respond(wiring, parameters, work, factor, parents, factor < 0)
        normaliser = dot(read(work, OUTGOING + parents), read(work, CAVITY + parents))
        if factor < wiring.two_way:
            product = _multiply(product, normaliser)
            for slot in range(parents + 1):
                message = read(memory.messages, wiring.first_edge[factor] + slot)
                overlap = dot(message, read(work, CAVITY + slot))
                product = _multiply(product, spread(1.0) / overlap)
        if wiring.kind[factor] == TABLE:
            weight = load(weights, 0) / normaliser
            _add_counts(parameters, wiring.table[factor], parents, work, weight, counts)
    for variable in range(wiring.informed):
        belief = constant(1.0)
        for at in span(wiring.incoming, variable):
            belief = times(belief, read(memory.messages, wiring.incoming.items[at]))
            product = _multiply(product, total(belief))
            belief = floored(normalised(belief), BELIEF_FLOOR)
    store(partition, 0, product[0])
    store(partition, 1, product[1])


@inlined
def _add_counts(
    parameters: np.ndarray,
    table: int,
    parents: int,
    work: np.ndarray,
    weight: Lanes,
    counts: np.ndarray,
) -> None:
    child = scaled(read(work, INCOMING + parents), weight)
    settings = 3 ** (parents - 1)
    for setting in range(settings):
        others = load(work, node_row(WEIGHTS, settings // 2 + setting))
        for state in range(3):
            joint = scaled(child, others * load(work, 3 * (INCOMING + parents - 1) + state))
            at = table + 9 * setting + 3 * state
            counts[at] += parameters[at] * lane_sum(joint[0])
            counts[at + 1] += parameters[at + 1] * lane_sum(joint[1])
            counts[at + 2] += parameters[at + 2] * lane_sum(joint[2])


@kernel
def count_observations(
    wiring: Wiring, memory: Memory, states: np.ndarray, counts: np.ndarray
) -> None:
    """Add each observed variable's belief to layers × observed state × hidden state."""
    for observation in range(len(wiring.layer)):
        layer, gene = wiring.layer[observation], wiring.gene[observation]
        variable = wiring.variable[wiring.first_edge[-1] + observation]
        for lane in range(LANES):
            for state in range(3):
                counts[layer, states[layer, gene, lane], state] += memory.beliefs[
                    variable, state, lane
                ]


@kernel
def leanings(
    wiring: Wiring, memory: Memory, edges: np.ndarray, rows: np.ndarray, block: int
) -> None:
    """P(up) − P(down) of the message into the factor along each edge.

    `rows` is edges × blocks × lanes, of which this block is filled.
    """
    for row, edge in enumerate(edges):
        later = min(row + _ROWS_AHEAD, len(edges) - 1)
        prefetch(rows, later * rows.shape[1] + block)
        for state in range(3):
            prefetch(memory.messages, 3 * edges[later] + state)
            prefetch(memory.beliefs, 3 * wiring.variable[edges[later]] + state)
        cavity = over(read(memory.beliefs, wiring.variable[edge]), read(memory.messages, edge))
        store(rows, row * rows.shape[1] + block, (cavity[2] - cavity[0]) / total(cavity))


@kernel
def pair_beliefs(
    wiring: Wiring,
    parameters: np.ndarray,
    memory: Memory,
    factors: np.ndarray,
    rows: np.ndarray,
    joints: np.ndarray,
) -> None:
    """Unnormalised joint beliefs of each parent and the child, for factors × parents of rows.

    `joints` is rows × child state × parent state × lanes. With the child held in one state, the
    messages to the parents are that slice of every joint belief.
    """
    work = memory.work
    for number, factor in enumerate(factors):
        parents = gather(wiring, memory, np.intp(factor), factor >= 0)
        child = read(work, INCOMING + parents)
        for state in range(3):
            held = spread(state == 0), spread(state == 1), spread(state == 2)
            write(work, INCOMING + parents, times(child, held))
            table_messages(parameters, np.intp(wiring.table[factor]), parents, work, factor >= 0)
            for slot in range(parents):
                joint = times(read(work, INCOMING + slot), read(work, OUTGOING + slot))
                write(joints, 3 * rows[number, slot] + state, joint)
