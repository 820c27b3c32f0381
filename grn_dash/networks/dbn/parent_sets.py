"""Sums over every parent set of a gene.

Given the prior weight of each edge, the posterior factorises by target, and a target's evidence is
Σ likelihood(set) · Π weight(parent). Each set is stored once per member, as a prefix plus that
member, so that the sum and every edge's share of it are one matrix product.
"""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

# For sets of each size, laid out as in `Families`: log Bayes factors against the empty set, and the
# probability that the last member activates.
Enumeration = tuple[list[np.ndarray], list[np.ndarray]]


class Screening(NamedTuple):
    """Targets × regulators: how promising each is, and its log Bayes factor and probability of
    activating beside the best set, whose log posterior odds against the empty one are `log_odds`.
    """

    merit: np.ndarray
    log_factor: np.ndarray
    positive: np.ndarray
    log_odds: np.ndarray


class Score(Protocol):
    """The likelihood of a block of targets."""

    def screen(self, log_weights: np.ndarray, most_parents: int, /) -> Screening: ...

    def enumerate(self, candidates: np.ndarray, most_parents: int) -> Enumeration: ...


@dataclass(frozen=True)
class Prefixes:
    """`levels[k]` lists every set of k candidates; `shorter[k]` finds each without its last."""

    levels: tuple[np.ndarray, ...]
    shorter: tuple[np.ndarray, ...]

    def contains(self, level: int, candidates: int) -> np.ndarray:
        return (self.levels[level][:, :, None] == np.arange(candidates)).any(axis=1)


@functools.cache
def prefixes(candidates: int, most_parents: int) -> Prefixes:
    """Each level is in colexicographic order, in which a set's rank is Σ C(member, position)."""
    levels, shorter = [], []
    for size in range(min(most_parents, candidates)):
        descending = itertools.combinations(range(candidates - 1, -1, -1), size)
        level = np.array(list(descending), np.int64)[::-1, ::-1]
        levels.append(level)
        ranks = [
            sum(map(math.comb, members[:-1], range(1, size), strict=True))
            for members in level.tolist()
        ]
        shorter.append(np.array(ranks))
    return Prefixes(tuple(levels), tuple(shorter))


def count_sets(candidates: int, most_parents: int) -> int:
    """The number of parent sets: Σ C(candidates, k) for k from 0 to `most_parents`."""
    return sum(math.comb(candidates, size) for size in range(most_parents + 1))


@dataclass(frozen=True)
class Families:
    """The likelihoods of the parent sets of a block of targets, relative to each target's best.

    Sets of `candidates` (targets × m, indices of regulators) are enumerated: `likelihoods[k]` is
    targets × prefixes of size k × m, and `positive[k]` is how surely the last member activates.
    Any other regulator multiplies a set's likelihood by its Bayes factor in `outside` (targets ×
    regulators), which is 0 for candidates.
    """

    targets: slice
    most_parents: int
    candidates: np.ndarray
    empty: np.ndarray
    likelihoods: list[np.ndarray]
    positive: list[np.ndarray]
    outside: np.ndarray
    outside_positive: np.ndarray

    def log_evidence(self, weights: np.ndarray) -> np.ndarray:
        """ln P(series | weights), up to a constant, for weights of targets × regulators × nodes."""
        totals = self._totals(self._masses(weights, self.likelihoods))
        evidence = (totals * self._room(weights)).sum(axis=0)
        return (np.log(evidence) - np.log(sums_by_size(weights, self.most_parents).sum(0))).sum(0)

    def probabilities(self, weights: np.ndarray, *, activating: bool = False) -> np.ndarray:
        """Each edge's posterior probability, or that of its being present and activating."""
        masses = self._masses(weights, self.likelihoods)
        totals, room = self._totals(masses), self._room(weights)
        if activating:
            masses = self._masses(
                weights, list(map(np.multiply, self.likelihoods, self.positive, strict=True))
            )
        shares = np.zeros_like(weights)
        if self.outside.any():
            factors = weights * self.outside[..., None]
            others = _sums_without_each(factors, self.most_parents - 1).cumsum(axis=0)
            shares = factors * (totals[-2::-1, :, None] * others).sum(axis=0)
            if activating:
                shares *= self.outside_positive[..., None]
        inside = sum(mass * room[size + 1][:, None] for size, mass in enumerate(masses))
        np.put_along_axis(shares, self.candidates[..., None], inside, axis=1)
        return shares / (totals * room).sum(axis=0)[:, None]

    def _masses(self, weights: np.ndarray, likelihoods: list[np.ndarray]) -> list[np.ndarray]:
        """For sets of 1, 2, … candidates, the weighted likelihood of those that hold each one."""
        own = np.take_along_axis(weights, self.candidates[..., None], axis=1)
        sets = prefixes(own.shape[1], self.most_parents)
        product = np.ones_like(own[:, :1])
        masses = []
        for size, likelihood in enumerate(likelihoods):
            if size:
                product = product[:, sets.shorter[size]] * own[:, sets.levels[size][:, -1]]
            masses.append(own * (likelihood.transpose(0, 2, 1) @ product))
        return masses

    def _totals(self, masses: list[np.ndarray]) -> np.ndarray:
        totals = np.zeros((self.most_parents + 1, *masses[0][:, 0].shape))
        totals[0] = self.empty[:, None]
        for size, mass in enumerate(masses, start=1):
            totals[size] = mass.sum(axis=1) / size
        return totals

    def _room(self, weights: np.ndarray) -> np.ndarray:
        """For a set of each size, the sum over the outsiders that could join it."""
        factors = weights * self.outside[..., None] if self.outside.any() else weights[:, :1] * 0
        return sums_by_size(factors, self.most_parents).cumsum(axis=0)[::-1]


def normalised(log_likelihoods: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each target's best log Bayes factor, and `Families.likelihoods` in place of the input."""
    best = np.max([level.max(axis=(1, 2), initial=0) for level in log_likelihoods], axis=0)
    for level in log_likelihoods:
        level -= best[:, None, None]
        np.exp(level, out=level)
    return best, log_likelihoods


def sums_by_size(weights: np.ndarray, most: int) -> np.ndarray:
    """Σ over sets of 0, 1, … `most` members of axis 1 of the product of their weights."""
    return _running_sums(weights, most)[:, :, -1]


def _running_sums(weights: np.ndarray, most: int) -> np.ndarray:
    """`sums_by_size` of the first 0, 1, 2, … weights. Only adding, it never loses digits."""
    sums = np.zeros((most + 1, len(weights), weights.shape[1] + 1, weights.shape[2]))
    sums[0] = 1
    for size in range(most):
        np.cumsum(weights * sums[size, :, :-1], axis=1, out=sums[size + 1, :, 1:])
    return sums


def _sums_without_each(weights: np.ndarray, most: int) -> np.ndarray:
    before = _running_sums(weights, most)[:, :, :-1]
    after = _running_sums(weights[:, ::-1], most)[:, :, -2::-1]
    return np.array([(before[: size + 1] * after[size::-1]).sum(0) for size in range(most + 1)])
