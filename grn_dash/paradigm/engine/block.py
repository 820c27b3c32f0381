"""One block of samples: its schedule of sweeps, and what can be read from it afterwards."""

import math

import numpy as np

from grn_dash.paradigm.engine import readout, sweeps
from grn_dash.paradigm.engine.factors import WORK_SIZE
from grn_dash.paradigm.engine.lanes import ALL_LANES, LANES, aligned_zeros
from grn_dash.paradigm.engine.plan import Plan
from grn_dash.paradigm.engine.schedule import FULL_SWEEP, QUICK, Attempt, Schedule, Stage
from grn_dash.paradigm.states import COPY_NUMBER, LAYERS, MISSING, STATE_LEVELS
from grn_dash.paradigm.tables import GRADE_FIDELITY, evidence_likelihoods, shared_table


class Block:
    """Reusable memory for `LANES` samples. What it returns has the samples on the last axis."""

    def __init__(self, plan: Plan, schedule: Schedule) -> None:
        self.plan, self.wiring, self.schedule = plan, plan.wiring, schedule
        wiring = plan.wiring
        variables = len(wiring.incoming.first) - 1
        self.memory = sweeps.Memory(
            messages=aligned_zeros(len(wiring.variable), 3, LANES),
            beliefs=aligned_zeros(variables, 3, LANES),
            announced=aligned_zeros(variables, 3, LANES),
            checked=aligned_zeros(variables, 3, LANES),
            waiting=np.zeros(len(wiring.kind), np.uint16),
            work=aligned_zeros(WORK_SIZE, 3, LANES),
        )
        self.observed = wiring.variable[wiring.first_edge[-1] :]

    def begin(
        self, parameters: np.ndarray, states: np.ndarray, fidelity: float = GRADE_FIDELITY
    ) -> None:
        """Forget every message, and take the evidence of up to `LANES` samples."""
        self.parameters = parameters.astype(np.float32, copy=False)
        self.size = states.shape[2]
        # One more row, never measured, stands for the genes that the evidence lacks.
        self.states = np.full((len(LAYERS), states.shape[1] + 1, LANES), MISSING, np.int8)
        self.states[:, :-1, : self.size] = states
        self.sweeps = np.zeros(LANES, np.int32)
        self.largest_change = np.zeros(LANES, np.float32)
        self._forget(0, self.wiring.two_way, slice(self.wiring.informed))
        sweeps.enter_evidence(
            self.wiring, self.memory, evidence_likelihoods(self.parameters, fidelity), self.states
        )
        sweeps.multiply_messages(self.wiring, self.memory, self.observed, ALL_LANES)

    def propagate(self, *, whole: bool, attempt: Attempt = QUICK) -> None:
        """Reach a checked fixed point of the `whole` graph.

        Otherwise make one `attempt`, upstream of the evidence: all that learning and tests need.
        """
        schedule = self.schedule
        self.full_sweep(schedule.inwards)
        if whole:
            self.sweeps = self._settle(schedule.loops)
        else:
            self.memory.waiting[schedule.loops.factors] = ALL_LANES
            self._relax(schedule.loops, schedule.loops.runs, attempt)
        self.full_sweep(schedule.outwards)
        if whole:
            wiring = self.wiring
            self._forget(wiring.two_way, len(wiring.kind), slice(wiring.informed, None))
            self._settle(schedule.onward)

    def full_sweep(self, stage: Stage, lanes: int = ALL_LANES) -> None:
        """Update every factor of the stage once, without damping."""
        self.memory.waiting[stage.factors] = lanes
        self._relax(stage, stage.runs[[0, -1]], FULL_SWEEP)

    def checking_sweep(self, stage: Stage, lanes: int = ALL_LANES) -> np.ndarray:
        """Each lane's largest change of belief in one full, undamped sweep."""
        change = np.empty(LANES, np.float32)
        sweeps.note_changes(self.memory, stage.variables, change)
        sweeps.multiply_messages(self.wiring, self.memory, stage.hubs, lanes)
        self.full_sweep(stage, lanes)
        sweeps.note_changes(self.memory, stage.variables, change)
        return change

    def _forget(self, first_factor: int, stop_factor: int, variables: slice) -> None:
        first_edge = self.wiring.first_edge
        self.memory.messages[first_edge[first_factor] : first_edge[stop_factor]] = 1
        self.memory.beliefs[variables] = self.memory.announced[variables] = 1 / 3

    def _settle(self, stage: Stage) -> np.ndarray:
        """Make attempts until every lane passes its check; return each lane's sweeps."""
        used = np.zeros(LANES, np.int32)
        change = np.full(LANES, np.inf, np.float32)
        lanes, is_open = ALL_LANES, np.ones(LANES, bool)
        self.memory.waiting[stage.factors] = lanes
        for attempt in stage.attempts:
            used += self._relax(stage, stage.runs, attempt)
            change = np.where(is_open, self.checking_sweep(stage, lanes), change)
            is_open &= change > attempt.goal
            lanes = int(is_open @ 2 ** np.arange(LANES))
            if not lanes:
                break
            self.memory.waiting[stage.factors] &= lanes
        np.maximum(self.largest_change, change, out=self.largest_change)
        return used

    def _relax(self, stage: Stage, runs: np.ndarray, attempt: Attempt) -> np.ndarray:
        used = np.zeros(LANES, np.int32)
        sweeps.relax(
            self.wiring,
            self.parameters,
            self.memory,
            stage.orders,
            runs,
            stage.hubs,
            attempt.most_sweeps,
            attempt.damping,
            attempt.threshold,
            used,
        )
        return used

    def beliefs(self, variables: np.ndarray) -> np.ndarray:
        """The marginal beliefs of these variables of the graph: variables × 3 × samples."""
        return self.memory.beliefs[self.plan.variable_at[variables], :, : self.size]

    def tally(self, counts: np.ndarray, *, whole: bool) -> np.ndarray:
        """Add the expected counts, laid out like the parameters; return each sample's ln Z."""
        weights = (np.arange(LANES) < self.size).astype(np.float32)
        partition = np.empty((2, LANES), np.float32)
        factors = len(self.wiring.kind) if whole else self.wiring.two_way
        readout.tally(
            self.wiring, self.parameters, self.memory, factors, weights, counts, partition
        )
        pairs = np.zeros((len(LAYERS), len(STATE_LEVELS), 3))
        readout.count_observations(self.wiring, self.memory, self.states, pairs)
        for layer, name in enumerate(LAYERS):
            shared_table(counts, name)[:] += pairs[layer, :MISSING].T
        shared_table(counts, "genome")[:] += pairs[COPY_NUMBER, :MISSING].sum(axis=0)
        mantissa, exponent = partition[:, : self.size].astype(float)
        return np.log(mantissa) + exponent * math.log(2)

    def joints(self, factors: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
        """Normalised P(parent, child) of these factors: `count` × 3 × 3 × samples.

        `rows` is factors × parents of rows in the result; a row of `count` is discarded.
        """
        joints = np.empty((count + 1, 3, 3, LANES), np.float32)
        readout.pair_beliefs(
            self.wiring, self.parameters, self.memory, self.plan.factor_at[factors], rows, joints
        )
        joints = joints[:count, ..., : self.size].swapaxes(1, 2)
        return joints / joints.sum(axis=(1, 2), keepdims=True)
