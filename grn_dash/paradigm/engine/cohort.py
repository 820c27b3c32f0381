"""Belief propagation over all of a cohort's samples, block by block on threads."""

import math
import queue
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.paradigm.engine.block import Block
from grn_dash.paradigm.engine.lanes import LANES, aligned_zeros
from grn_dash.paradigm.engine.plan import Wiring, curated_wiring, fast_plan
from grn_dash.paradigm.engine.readout import leanings
from grn_dash.paradigm.engine.schedule import BRIEF, QUICK, schedule_of
from grn_dash.paradigm.graph import FactorGraph
from grn_dash.paradigm.states import LAYERS, MISSING
from grn_dash.paradigm.tables import TEST_FIDELITY, starting_parameters

# Each task sums counts of its own, so their number bounds the memory.
_MOST_TASKS = 24

# Called with a settled block and the samples that it holds.
Reader = Callable[[Block, slice], None]


@dataclass(frozen=True)
class Expectation:
    """Expected counts, laid out like the parameters, and each sample's fit and convergence."""

    counts: np.ndarray
    log_likelihood: np.ndarray
    largest_change: np.ndarray
    sweeps: np.ndarray


class Engine:
    """For evidence on `genes`, of which `measured` (layers × genes) says what may be observed."""

    def __init__(self, graph: FactorGraph, genes: pd.Index, measured: np.ndarray) -> None:
        self.graph = graph
        self.no_evidence = np.full((len(LAYERS), len(genes), 1), MISSING, np.int8)
        rows = genes.get_indexer(graph.genes) % (len(genes) + 1)
        self.plan = fast_plan(graph, rows, np.pad(measured, ((0, 0), (0, 1)))[:, rows])
        self._schedule = schedule_of(self.plan)
        self._idle: queue.SimpleQueue[Block] = queue.SimpleQueue()

        # Per link, the plan's edges into its factor: from the parent and from the regulation node.
        self.link_edges = np.zeros((2, len(graph.links)), int)
        first_edge = self.plan.wiring.first_edge
        for group in graph.regulations:
            member, slot = np.nonzero(group.links >= 0)
            factors = self.plan.factor_at[group.factors[member]]
            edges = first_edge[factors] + slot, first_edge[factors + 1] - 1
            self.link_edges[:, group.links[member, slot]] = edges
        # Only a link with evidence downstream can be learned or tested.
        self.informed_links = self.link_edges[1] < first_edge[self.plan.wiring.two_way]

    def is_informed(self, factors: np.ndarray) -> np.ndarray:
        """Whether each of these factors of the graph has evidence downstream."""
        return self.plan.factor_at[factors] < self.plan.wiring.two_way

    def propagate(
        self, parameters: np.ndarray, states: np.ndarray, context: Context, read: Reader
    ) -> None:
        """Bring each block of samples to a fixed point of the whole graph, and `read` it."""
        single = parameters.astype(np.float32)

        def settle(task: list[slice]) -> None:
            with self._block(self.plan.wiring) as block:
                for samples in task:
                    block.begin(single, states[:, :, samples])
                    block.propagate(whole=True)
                    read(block, samples)

        context.map(settle, _tasks(states.shape[2]))

    def expect(
        self,
        parameters: np.ndarray,
        states: np.ndarray,
        context: Context,
        read: Reader | None = None,
        *,
        whole: bool = False,
        brief: bool = False,
    ) -> Expectation:
        """The E-step: each table's expected counts, and Bethe's estimate of each log-likelihood.

        `whole` settles the whole graph. Otherwise the part upstream of the evidence gets `QUICK`
        sweeps, or `BRIEF` ones. `read` is called on each block afterwards.
        """
        size, single = states.shape[2], parameters.astype(np.float32)
        attempt = BRIEF if brief else QUICK
        log_z, change, sweeps = np.empty(size), np.empty(size), np.empty(size, int)

        def count(task: list[slice]) -> np.ndarray:
            counts = np.zeros(len(parameters), np.float32)

            with self._block(self.plan.wiring) as block:
                for samples in task:
                    block.begin(single, states[:, :, samples])
                    block.propagate(whole=whole, attempt=attempt)
                    log_z[samples] = block.tally(counts, whole=whole)
                    change[samples] = block.largest_change[: block.size]
                    sweeps[samples] = block.sweeps[: block.size]
                    if read:
                        read(block, samples)
            return counts

        counts = np.zeros(len(parameters))
        for some in context.map(count, _tasks(size)):
            counts += some
        return Expectation(counts, log_z - self.plan.roots * math.log(3), change, sweeps)

    def link_messages(self, states: np.ndarray, links: np.ndarray, context: Context) -> np.ndarray:
        """P(up) − P(down) of the messages into each link's factor: 2 × links × samples.

        The first is from the parent, and the second from the regulation node. Both are taken
        under the curated tables, after `BRIEF` sweeps.
        """
        edges, blocks = self.link_edges[:, links].ravel(), math.ceil(states.shape[2] / LANES)
        rows = aligned_zeros(len(edges), blocks, LANES)
        wiring, parameters = self._curated

        def fill(task: list[slice]) -> None:
            with self._block(wiring) as block:
                for samples in task:
                    block.begin(parameters, states[:, :, samples], TEST_FIDELITY)
                    block.propagate(whole=False, attempt=BRIEF)
                    leanings(wiring, block.memory, edges, rows, samples.start // LANES)

        context.map(fill, _tasks(states.shape[2]))
        return rows.reshape(2, len(links), blocks * LANES)[..., : states.shape[2]]

    @cached_property
    def _curated(self) -> tuple[Wiring, np.ndarray]:
        parameters = starting_parameters(self.graph).astype(np.float32)
        return curated_wiring(self.plan, self.graph), parameters

    @contextmanager
    def _block(self, wiring: Wiring) -> Iterator[Block]:
        """Borrow a block that no other thread is using."""
        try:
            block = self._idle.get_nowait()
        except queue.Empty:
            block = Block(self.plan, self._schedule)
        block.wiring = wiring
        yield block
        self._idle.put(block)


def _tasks(samples: int) -> list[list[slice]]:
    """The samples of each block, in runs of blocks."""
    blocks = [slice(start, start + LANES) for start in range(0, samples, LANES)]
    size = math.ceil(len(blocks) / _MOST_TASKS)
    return [blocks[first : first + size] for first in range(0, len(blocks), size)]
