"""The engine's kernel in libDAI's order, and a fixed-point check, for comparisons and tests."""

from collections import Counter

import numpy as np

from grn_dash.paradigm.engine.block import Block
from grn_dash.paradigm.engine.plan import wire
from grn_dash.paradigm.engine.schedule import schedule_of, stage
from grn_dash.paradigm.graph import FactorGraph
from grn_dash.paradigm.states import measured


def plain_block(graph: FactorGraph, states: np.ndarray) -> Block:
    """Every message of every factor, in the order of the exported file, with nothing folded.

    `states` has a row for each of the graph's genes.
    """
    factors, rows = dict(enumerate(graph.factors)), np.arange(len(graph.genes))
    plan = wire(graph, rows, measured(states), factors, Counter(), [], list(factors), [])
    in_file_order = stage(plan, np.array([0, len(factors)]))
    return Block(plan, schedule_of(plan)._replace(loops=in_file_order))


def plain_beliefs(
    block: Block, parameters: np.ndarray, states: np.ndarray, sweeps: int
) -> np.ndarray:
    """Variables × 3 × samples after this many full sweeps; NaN for a variable in no factor."""
    block.begin(parameters, states)
    for _ in range(sweeps):
        block.checking_sweep(block.schedule.loops)
    beliefs = block.beliefs(np.arange(len(block.plan.variable_at)))
    beliefs[block.plan.variable_at >= block.wiring.informed] = np.nan
    return beliefs


def change_in_one_full_sweep(block: Block) -> np.ndarray:
    """Each sample's largest change when a settled block sends every message, in both directions."""
    before, fast = block.memory.beliefs.copy(), block.wiring
    block.wiring = fast._replace(two_way=len(fast.kind))
    block.full_sweep(stage(block.plan, np.array([0, len(fast.kind)])))
    block.wiring = fast
    return np.abs(block.memory.beliefs - before).max(axis=(0, 1))[: block.size]
