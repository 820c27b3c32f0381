"""The paper's Metropolis–Hastings sampler, over the same posterior that is summed exactly."""

import math
from dataclasses import dataclass

import numpy as np

from grn_dash.core.context import Context
from grn_dash.core.kernels import cached_kernel
from grn_dash.networks.dbn.parent_sets import sums_by_size
from grn_dash.networks.dbn.posterior import LARGEST_BETA, Model

PROPOSALS_PER_GENE = 50
_RENEWAL_SHARE = 0.2
_EVERY_TARGET = slice(None)


@dataclass(frozen=True)
class Chain:
    """`halves` is each edge's frequency in the two halves of what follows the burn-in.

    `trace` has the number of edges and then each β, for every sweep.
    """

    halves: np.ndarray
    trace: np.ndarray
    edge_acceptance: float
    beta_acceptance: float


class Sampler:
    """A network is `parents`: targets × most parents, ascending, padded with the
    number of regulators, which stands for nobody.
    """

    def __init__(self, model: Model, fixed_beta: float | None) -> None:
        self.prior, self.fixed_beta = model.prior, fixed_beta
        blocks = model.blocks
        self.most_parents = blocks[0].most_parents
        candidates = np.vstack([block.candidates for block in blocks])
        places = np.full(self.prior.base.shape, -1)
        np.put_along_axis(places, candidates, np.arange(candidates.shape[1]), axis=1)
        regulators = self.prior.base.shape[1]
        binomials = [
            [math.comb(n, k) for k in range(self.most_parents + 1)] for n in range(regulators)
        ]
        self._tables = (
            np.vstack([np.concatenate(block.likelihoods, axis=1) for block in blocks]),
            np.concatenate([block.empty for block in blocks]),
            np.vstack([block.outside for block in blocks]),
            places,
            np.cumsum([0, *(level.shape[1] for level in blocks[0].likelihoods)]),
            np.array(binomials),
        )

    def chains(self, count: int, sweeps: int, seed: int, context: Context) -> list[Chain]:
        return context.map(
            lambda i: self._chain(np.random.default_rng([seed, i]), sweeps), range(count)
        )

    def _chain(self, rng: np.random.Generator, sweeps: int) -> Chain:
        targets, regulators, priors = self.prior.leanings.shape
        learned = priors if self.fixed_beta is None else 0
        # Chains start far apart, so that R-hat can tell whether they met.
        beta = rng.uniform(0, LARGEST_BETA, size=(priors,))
        if self.fixed_beta is not None:
            beta[:] = self.fixed_beta
        parents = np.full((targets, self.most_parents), regulators)
        parents[:, 0] = (rng.random((targets, regulators)) * (self.prior.base > 0)).argmax(axis=1)
        parents[~self.prior.base.any(axis=1)] = regulators
        weights, log_z = self._prior_at(beta)
        counts = np.zeros((4, targets, regulators + 1))
        quarters = np.arange(sweeps) * 4 // sweeps
        trace = np.empty((sweeps, 1 + priors))
        edge_moves = beta_moves = 0
        for sweep, quarter in enumerate(quarters):
            uniforms = rng.random((targets, PROPOSALS_PER_GENE, 3 + self.most_parents))
            edge_moves += _move_edges(parents, weights, self._tables, uniforms, counts[quarter])
            edges = np.nonzero(parents < regulators)[0], parents[parents < regulators]
            for _ in range(2 * learned):
                # Steps of many sizes, since the posterior may be a needle or a plateau.
                proposed = beta + rng.normal(size=priors) * 10 ** rng.uniform(-0.7, 1.1)
                if proposed.min() < 0 or proposed.max() > LARGEST_BETA:
                    continue
                new_weights, new_log_z = self._prior_at(proposed)
                ratio = np.log(new_weights[edges] / weights[edges]).sum() - new_log_z + log_z
                if rng.exponential() > -ratio:
                    beta, weights, log_z = proposed, new_weights, new_log_z
                    beta_moves += 1
            trace[sweep] = len(edges[0]), *beta
        draws = np.bincount(quarters)[2:, None, None] * PROPOSALS_PER_GENE
        return Chain(
            counts[2:, :, :-1] / draws,
            trace,
            edge_moves / (sweeps * targets * PROPOSALS_PER_GENE),
            beta_moves / (sweeps * 2 * learned) if learned else math.nan,
        )

    def _prior_at(self, beta: np.ndarray) -> tuple[np.ndarray, float]:
        """The edge weights and ln Z(β)."""
        weights = self.prior.weights(_EVERY_TARGET, beta[None], self.prior.offsets(beta[None]))
        return weights[..., 0], np.log(sums_by_size(weights, self.most_parents).sum(axis=0)).sum()


def r_hat(means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Gelman and Rubin's statistic for long chains, from each half-chain's mean and variance."""
    return np.sqrt(1 + means.var(axis=0, ddof=1) / np.maximum(variances.mean(axis=0), 1e-6))


@cached_kernel()
def _posterior(target: int, members: np.ndarray, weights: np.ndarray, tables: tuple) -> float:
    """One parent set's likelihood times its prior weight; see `Families` for the layout."""
    likelihoods, empty, outside, places, level_starts, binomials = tables
    value, rank, size, last = 1.0, 0, 0, -1
    for member in members:
        if member == weights.shape[1]:
            break
        value *= weights[target, member]
        if places[target, member] < 0:
            value *= outside[target, member]
            continue
        if size:
            rank += binomials[last, size]
        last, size = places[target, member], size + 1
    if not size:
        return value * empty[target]
    return value * likelihoods[target, level_starts[size - 1] + rank, last]


@cached_kernel()
def _propose(members: np.ndarray, nobody: int, uniforms: np.ndarray, proposed: np.ndarray) -> float:
    """Fill `proposed` and return the Hastings factor, which is 0 if the move is impossible.

    Adding, deleting and swapping a parent are symmetric. They can be trapped by a set whose
    neighbours are all far worse, as under BDe, so some moves draw the whole set anew.
    """
    most = len(members)
    gene, slot = int(uniforms[2] * nobody), int(uniforms[3] * most)
    held, size = -1, 0
    for i in range(most):
        proposed[i] = members[i]
        size += members[i] != nobody
        if members[i] == gene:
            held = i
    factor = 1.0
    if uniforms[1] < _RENEWAL_SHARE:
        drawn = 0
        for i in range(most):
            proposed[i] = int(uniforms[3 + i] * (nobody + 1))
            # A set of k parents can be drawn in most! / (most − k)! orders.
            factor *= most - i if i < size else 1
            if proposed[i] != nobody:
                factor /= most - drawn
                drawn += 1
    elif uniforms[1] < (1 + _RENEWAL_SHARE) / 2:
        if held >= 0 or slot >= size:
            return 0.0
        proposed[slot] = gene
    elif held >= 0:
        proposed[held] = nobody
    elif size < most:
        proposed[size] = gene
    else:
        return 0.0
    for i in range(1, most):
        while i and proposed[i] <= proposed[i - 1] and proposed[i] != nobody:
            if proposed[i] == proposed[i - 1]:
                return 0.0
            proposed[i], proposed[i - 1] = proposed[i - 1], proposed[i]
            i -= 1
    return factor


@cached_kernel()
def _move_edges(
    parents: np.ndarray,
    weights: np.ndarray,
    tables: tuple,
    uniforms: np.ndarray,
    counts: np.ndarray,
) -> int:
    """Step each target's parents, counting every state; returns the accepted proposals."""
    proposed = np.empty(parents.shape[1], np.int64)
    accepted = 0
    for target in range(len(parents)):
        members = parents[target]
        current = _posterior(target, members, weights, tables)
        for step in uniforms[target]:
            factor = _propose(members, weights.shape[1], step, proposed)
            value = _posterior(target, proposed, weights, tables) if factor else 0.0
            if step[0] * current < value * factor:
                current = value
                accepted += 1
                for i in range(len(members)):
                    members[i] = proposed[i]
            for member in members:
                counts[target, member] += 1
    return accepted
