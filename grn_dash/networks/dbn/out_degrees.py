"""How many targets each regulator has, learned from the series.

Each regulator has one edge weight, drawn from a distribution that all regulators share and that is
learned too. An edge's weight is the mean of its regulator's, given that regulator's *other* edges,
so no evidence is counted twice.
"""

from dataclasses import replace

import numpy as np

from grn_dash.core.context import Context
from grn_dash.networks.dbn.parent_sets import sums_by_size
from grn_dash.networks.dbn.posterior import BetaPosterior, Model

ROUNDS = 2
_WEIGHTS = 12
# The starting distribution of weights, an exponential, counts as this many regulators.
_START_WORTH = 5
_EM_STEPS = 10


def effective_counts(changes: np.ndarray) -> np.ndarray:
    """What each target adds to the effective number of targets, from its changes as unit rows.

    That is 1 / Σ r² over all targets, less what chance gives, and at most 1.

    A regulator that matches one target by chance matches all that move with it. Two targets' t²
    correlate as the square of their own correlation, which is 1 / transitions by chance.
    """
    targets, transitions = changes.shape
    overlap = (np.linalg.multi_dot([changes, changes.T, changes]) * changes).sum(axis=1)
    return 1 / np.maximum(overlap - (targets - 1) / transitions, 1)


def learn_degrees(model: Model, usual: float, counts: np.ndarray, context: Context) -> np.ndarray:
    """Edge weights for a model that has no priors, starting from its own and a `usual` weight."""
    beta = BetaPosterior.fixed(0, priors=0)
    weights = np.geomspace(usual / 64, 1.5, _WEIGHTS)
    start = weights * np.exp(-weights / usual)
    start /= start.sum()
    for round_ in range(ROUNDS):
        base = model.prior.base
        part = context.part(round_ / ROUNDS, (round_ + 1) / ROUNDS)
        probability = np.minimum(model.probabilities(beta, part), 1 - 1e-12)
        # Odds per unit of weight, after and before the data; the latter is below 1 because a
        # target has room for few parents.
        odds = probability / (1 - probability) / np.maximum(base, 1e-300)
        sums = sums_by_size(base[..., None], model.blocks[0].most_parents)
        room = (base > 0) * (sums[:-1].sum(axis=0) / sums.sum(axis=0))
        learned = _weights_given_other_edges(odds, room, counts, weights, start) * (base > 0)
        model = replace(model, prior=replace(model.prior, base=learned))
    return model.prior.base


def _weights_given_other_edges(
    odds: np.ndarray, room: np.ndarray, counts: np.ndarray, weights: np.ndarray, start: np.ndarray
) -> np.ndarray:
    evidence = np.array([counts @ np.log((1 + odds * w) / (1 + room * w)) for w in weights]).T
    evidence = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    shared = start
    for _ in range(_EM_STEPS):
        posterior = evidence * shared / (evidence @ shared)[:, None]
        shared = (posterior.sum(axis=0) + _START_WORTH * start) / (len(evidence) + _START_WORTH)
    total, weighted = np.zeros_like(odds), np.zeros_like(odds)
    for weight, mass in zip(weights, posterior.T, strict=True):
        without_own_edge = mass / (1 + odds * weight) ** counts[:, None]
        total += without_own_edge
        weighted += weight * without_own_edge
    return weighted / total
