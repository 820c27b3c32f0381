"""Belief propagation over a plan's factors, for one block of samples.

A lane is only ever updated for its own reasons, so a sample's result does not depend on which
others share its block.
"""

from typing import NamedTuple

import numpy as np

from grn_dash.paradigm.engine.curated import curated_messages
from grn_dash.paradigm.engine.factors import (
    CAVITY,
    INCOMING,
    OUTGOING,
    extreme_messages,
    table_messages,
)
from grn_dash.paradigm.engine.lanes import (
    LANES,
    Triple,
    exceeding,
    inlined,
    kernel,
    larger,
    prefetch,
    spread,
    store,
)
from grn_dash.paradigm.engine.plan import CURATED, Lists, Wiring
from grn_dash.paradigm.engine.triples import (
    blended,
    chosen,
    constant,
    distance,
    floored,
    normalised,
    over,
    read,
    times,
    write,
)
from grn_dash.paradigm.graph import MAXIMUM, TABLE

# A hub's belief is a product of hundreds of messages, which would underflow float32.
BELIEF_FLOOR = 1e-30
# No table can tell a smaller input from zero, and five of these still multiply without underflow.
INPUT_FLOOR = 1e-7
# A hub has more messages than this. It wakes its factors once a sweep, not once a message.
HUB_MESSAGES = 6


class Memory(NamedTuple):
    """A block's state. All but `waiting` are rows × 3 × lanes.

    `announced` is the belief of which a variable's factors were last told, and `waiting` the
    lanes in which each factor has news.
    """

    messages: np.ndarray
    beliefs: np.ndarray
    announced: np.ndarray
    checked: np.ndarray
    waiting: np.ndarray
    work: np.ndarray


@inlined
def span(lists: Lists, index: int) -> range:
    """The positions in `lists.items` of list `index`."""
    return range(lists.first[index], lists.first[index + np.uint32(1)])


@inlined
def with_noise(message: Triple, noise: float) -> Triple:
    """A normalised message after copies that replace this share of it by a random state."""
    return blended(message, constant(1 / 3), noise)


@inlined
def gather(wiring: Wiring, memory: Memory, factor: int, backward: bool) -> int:
    """Put a factor's incoming messages in the work array; return the number of its parents."""
    first = wiring.first_edge[factor]
    parents = wiring.first_edge[factor + 1] - first - 1
    work = memory.work
    for slot in range(parents + 1):
        cavity = read(memory.beliefs, wiring.variable[first + slot])
        if backward:
            cavity = normalised(over(cavity, read(memory.messages, first + slot)))
        elif slot == parents:
            cavity = constant(1 / 3)
        write(work, CAVITY + slot, cavity)
        write(work, INCOMING + slot, floored(cavity, INPUT_FLOOR))
    write(work, INCOMING + parents, with_noise(read(work, CAVITY + parents), wiring.noise[factor]))
    return parents


@inlined
def respond(
    wiring: Wiring,
    parameters: np.ndarray,
    work: np.ndarray,
    factor: int,
    parents: int,
    backward: bool,
) -> None:
    """Put a factor's outgoing messages in the work array."""
    if wiring.kind[factor] == TABLE:
        table_messages(parameters, np.intp(wiring.table[factor]), parents, work, backward)
    elif wiring.kind[factor] == CURATED:
        curated_messages(np.intp(wiring.table[factor]), parents, work, backward)
    else:
        extreme_messages(parents, wiring.kind[factor] == MAXIMUM, work, backward)
    to_child = read(work, OUTGOING + parents)
    write(work, OUTGOING + parents, with_noise(to_child, wiring.noise[factor]))


@inlined
def _announce(
    wiring: Wiring, memory: Memory, variable: int, belief: Triple, lanes: int, threshold: float
) -> None:
    """Wake the variable's factors in those of `lanes` where it has moved since they last heard."""
    announced = read(memory.announced, variable)
    moved = np.uint16(lanes & exceeding(distance(belief, announced), spread(threshold)))
    if moved:
        write(memory.announced, variable, chosen(moved, belief, announced))
        for at in span(wiring.listeners, variable):
            memory.waiting[wiring.listeners.items[at]] |= moved


@inlined
def _prefetch_factor(wiring: Wiring, parameters: np.ndarray, memory: Memory, factor: int) -> None:
    """Start to load a factor's messages, beliefs and table: a large graph outgrows the cache."""
    cells = 1
    for edge in range(wiring.first_edge[factor], wiring.first_edge[factor + np.uint32(1)]):
        cells *= 3
        for state in range(3):
            prefetch(memory.messages, 3 * edge + state)
            prefetch(memory.beliefs, 3 * wiring.variable[edge] + state)
    if wiring.kind[factor] == TABLE:
        first = wiring.table[factor]
        for row in range(first // LANES, (first + cells) // LANES + 1):
            prefetch(parameters, row)


@inlined
def _sweep(
    wiring: Wiring,
    parameters: np.ndarray,
    memory: Memory,
    factors: np.ndarray,
    damping: float,
    threshold: float,
) -> int:
    """Update the waiting lanes of these factors, in order; return the lanes that were updated."""
    updated = 0
    for place, factor in enumerate(factors):
        lanes = memory.waiting[factor]
        if not lanes:
            continue
        _prefetch_factor(wiring, parameters, memory, factors[min(place + 1, len(factors) - 1)])
        updated |= lanes
        memory.waiting[factor] = 0
        backward = factor < wiring.two_way
        parents = gather(wiring, memory, np.intp(factor), backward)
        respond(wiring, parameters, memory.work, np.intp(factor), parents, backward)
        for slot in range(0 if backward else parents, parents + 1):
            edge = wiring.first_edge[factor] + slot
            variable = wiring.variable[edge]
            old = read(memory.messages, edge)
            message = blended(read(memory.work, OUTGOING + slot), old, damping)
            belief = normalised(times(read(memory.work, CAVITY + slot), message))
            belief = chosen(lanes, floored(belief, BELIEF_FLOOR), read(memory.beliefs, variable))
            write(memory.messages, edge, chosen(lanes, message, old))
            write(memory.beliefs, variable, belief)
            if not (backward and len(span(wiring.incoming, variable)) > HUB_MESSAGES):
                _announce(wiring, memory, variable, belief, lanes, threshold)
        if damping == 0:
            # Undamped, a factor's messages do not depend on its own last ones.
            memory.waiting[factor] = 0
    return updated


@kernel
def relax(
    wiring: Wiring,
    parameters: np.ndarray,
    memory: Memory,
    orders: np.ndarray,
    runs: np.ndarray,
    hubs: np.ndarray,
    most_sweeps: int,
    damping: float,
    threshold: float,
    sweeps: np.ndarray,
) -> None:
    """Sweep each run of factors until none waits, in the given orders by turns.

    `sweeps` takes the most sweeps that each lane needed in any run.
    """
    for run in range(len(runs) - 1):
        for turn in range(most_sweeps):
            factors = orders[turn % len(orders), runs[run] : runs[run + 1]]
            updated = _sweep(wiring, parameters, memory, factors, damping, threshold)
            if not updated:
                break
            for hub in hubs:
                belief = read(memory.beliefs, hub)
                _announce(wiring, memory, hub, belief, np.uint16(updated), threshold)
            for lane in range(LANES):
                if updated >> lane & 1:
                    sweeps[lane] = max(sweeps[lane], turn + 1)


@kernel
def multiply_messages(wiring: Wiring, memory: Memory, variables: np.ndarray, lanes: int) -> None:
    """Recompute beliefs from their messages, which undoes whatever the floor has cut off."""
    for variable in variables:
        belief = constant(1 / 3)
        for at in span(wiring.incoming, variable):
            belief = times(belief, read(memory.messages, wiring.incoming.items[at]))
            belief = floored(normalised(belief), BELIEF_FLOOR)
        write(memory.beliefs, variable, chosen(lanes, belief, read(memory.beliefs, variable)))


@kernel
def note_changes(memory: Memory, variables: np.ndarray, largest: np.ndarray) -> None:
    """Each lane's largest change of belief since the last call."""
    change = spread(0.0)
    for variable in variables:
        belief = read(memory.beliefs, variable)
        change = larger(change, distance(belief, read(memory.checked, variable)))
        write(memory.checked, variable, belief)
    store(largest, 0, change)


@kernel
def enter_evidence(
    wiring: Wiring, memory: Memory, likelihoods: np.ndarray, states: np.ndarray
) -> None:
    """Evidence is a constant message, held after those of the factors."""
    first = wiring.first_edge[-1]
    for observation in range(len(wiring.layer)):
        layer, gene = wiring.layer[observation], wiring.gene[observation]
        for lane in range(LANES):
            observed = states[layer, gene, lane]
            for state in range(3):
                memory.messages[first + observation, state, lane] = likelihoods[
                    layer, observed, state
                ]
