"""The number of sweeps, the damping and the thresholds for each part of a plan."""

from typing import NamedTuple

import numpy as np

from grn_dash.paradigm.engine.plan import Plan
from grn_dash.paradigm.engine.sweeps import HUB_MESSAGES

# A sample has converged when a full sweep changes no belief by more than this.
TOLERANCE = 0.001


class Attempt(NamedTuple):
    """Sweeps that skip a factor until one of its variables has moved by `threshold`.

    A full sweep follows, and the samples that it changes by more than `goal` go on to the next.
    """

    most_sweeps: int
    damping: float
    threshold: float
    goal: float = TOLERANCE


FULL_SWEEP = Attempt(1, 0.0, 3e-4)
# Skipped changes can add up over the next sweep, so the first goals leave room for them.
LOOP_ATTEMPTS = (
    Attempt(30, 0.0, 3e-4, goal=5e-4),
    Attempt(60, 0.2, 2e-4, goal=6e-4),
    Attempt(100, 0.5, 1e-4),
    Attempt(200, 0.7, 5e-5),
)
# Learning averages over samples, for which one unchecked attempt is close enough.
QUICK = Attempt(16, 0.0, 1e-3)
# Twice in and out. A test is valid after any number of sweeps, since its nulls get the same,
# and learning without the broad programmes does as well as with more.
BRIEF = Attempt(4, 0.0, 3e-3)
# Onward cycles are small but drift slowly, so they get many cheap sweeps.
ONWARD_ATTEMPTS = (Attempt(1000, 0.0, 2e-4), Attempt(2000, 0.5, 5e-5))


class Stage(NamedTuple):
    """A range of factors, the orders and runs to sweep it in, and the beliefs that it changes."""

    factors: slice
    orders: np.ndarray
    runs: np.ndarray
    variables: np.ndarray
    hubs: np.ndarray
    attempts: tuple[Attempt, ...]


class Schedule(NamedTuple):
    inwards: Stage
    loops: Stage
    outwards: Stage
    onward: Stage


def schedule_of(plan: Plan) -> Schedule:
    """The four stages of a plan: in along the trees, round the loops, out again, and onward."""
    trees, loops = np.array([0, plan.trees]), np.array([plan.trees, plan.wiring.two_way])
    return Schedule(
        inwards=stage(plan, trees),
        loops=stage(plan, loops, (-1, 1)),
        outwards=stage(plan, trees, (-1,)),
        onward=stage(plan, plan.runs, attempts=ONWARD_ATTEMPTS),
    )


def stage(
    plan: Plan,
    bounds: np.ndarray,
    directions: tuple[int, ...] = (1,),
    attempts: tuple[Attempt, ...] = LOOP_ATTEMPTS,
) -> Stage:
    """The stage of the factors from the first of `bounds` to the last, swept in `directions`."""
    wiring = plan.wiring
    start, stop = bounds[0], bounds[-1]
    order = np.arange(start, stop, dtype=np.uint32)
    edges = np.arange(wiring.first_edge[start], wiring.first_edge[stop])
    if start >= wiring.two_way:
        edges = wiring.first_edge[order + 1] - 1
    variables = np.unique(wiring.variable[edges])
    return Stage(
        factors=slice(start, stop),
        orders=np.stack([order[::direction] for direction in directions]),
        runs=bounds - start,
        variables=variables,
        hubs=variables[np.diff(wiring.incoming.first)[variables] > HUB_MESSAGES],
        attempts=attempts,
    )
