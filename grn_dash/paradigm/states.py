"""Measurements as discrete evidence, and the shuffles that the tests make of it.

Evidence is an int8 array of `LAYERS` × genes × samples that holds `DOWN`, `NORMAL`, `UP` or
`MISSING`. Activities and the rewiring test use finer `grades`, which are further states.
"""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import ndtri

from grn_dash.core import statistics

LAYERS = ("copy_number", "expression", "protein")
COPY_NUMBER, EXPRESSION, PROTEIN = range(3)
DOWN, NORMAL, UP, MISSING = range(4)
# The normal score of each grade, which are the states after `MISSING`; then that of every state.
GRADES = ndtri((np.arange(15) + 0.5) / 15)
STATE_LEVELS = np.array([-1, 0, 1, 0, *GRADES], np.float32)

CONTROL_DEVIATIONS = 2.0


def tertiles(values: np.ndarray) -> np.ndarray:
    """Each row's states by thirds. Equal values share a state; a constant row is unobserved."""
    thirds = statistics.tertiles(values)
    varies = np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)
    return _states(thirds == 0, thirds == 2, (thirds >= 0) & varies[:, None])


def grades(values: np.ndarray) -> np.ndarray:
    """Each row's states by as many quantiles as there are `GRADES`. Equal values share a state."""
    ordered = np.sort(values, axis=1)
    counts = np.count_nonzero(~np.isnan(values), axis=1)[:, None]
    passed = np.zeros(values.shape, np.int8)
    for step in range(1, len(GRADES)):
        cut = np.take_along_axis(ordered, counts * step // len(GRADES), axis=1)
        passed += values > cut
        passed += values >= cut
    return np.where(np.isnan(values), np.int8(MISSING), MISSING + 1 + (passed + 1) // 2)


def against_controls(values: np.ndarray, controls: np.ndarray) -> np.ndarray:
    """Up or down beyond two standard deviations of the gene's controls; it needs two of them.

    A few controls can agree by chance, so each gene's variance is shrunk to the median gene's.
    """
    known = np.ma.masked_invalid(controls)
    counts = known.count(axis=1)
    usable = counts >= 2
    variance = known.var(axis=1, ddof=1).filled(0)
    typical = np.median(variance[usable]) if usable.any() else 0.0
    shrunk = ((counts - 1).clip(0) * variance + 2 * typical) / (counts + 1)
    limit = CONTROL_DEVIATIONS * np.sqrt(shrunk)[:, None]
    change = values - known.mean(axis=1).filled(0)[:, None]
    return _states(change < -limit, change > limit, ~np.isnan(values) & usable[:, None])


def beyond(values: np.ndarray, threshold: float) -> np.ndarray:
    """Down below −`threshold` and up above it."""
    return _states(values < -threshold, values > threshold, ~np.isnan(values))


def shuffled(states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each gene's samples in an order of its own, the same in all its layers."""
    return reordered(states, rng.random(states.shape[1:], np.float32).argsort(axis=1))


def reordered(states: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """Each gene's samples in its row of `orders`."""
    return np.stack([states[:, gene].take(order, axis=1) for gene, order in enumerate(orders)], 1)


def redrawn(
    states: np.ndarray,
    values: Mapping[str, np.ndarray],
    rule: Callable[[np.ndarray], np.ndarray] = tertiles,
) -> np.ndarray:
    """A copy of the states in which these layers are `rule(values)`, wherever they are observed."""
    states = states.copy()
    for layer, numbers in values.items():
        own = states[LAYERS.index(layer)]
        np.copyto(own, rule(numbers), where=own != MISSING)
    return states


def relabelled(states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Gene names reassigned at random among the genes that have the same layers."""
    return states[:, relabelling(measured(states), rng)]


def relabelling(is_measured: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each gene, the one with the same layers whose evidence it takes."""
    layers_held = 2 ** np.arange(len(LAYERS)) @ is_measured
    source = np.arange(is_measured.shape[1])
    for pattern in np.unique(layers_held):
        genes = np.flatnonzero(layers_held == pattern)
        source[genes] = rng.permutation(genes)
    return source


def measured(states: np.ndarray) -> np.ndarray:
    """Layers × genes: whether any sample has evidence."""
    return (states != MISSING).any(axis=2)


def _states(down: np.ndarray, up: np.ndarray, observed: np.ndarray) -> np.ndarray:
    return np.where(observed, np.int8(NORMAL) + up - down, np.int8(MISSING))
