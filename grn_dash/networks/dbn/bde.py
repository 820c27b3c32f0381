"""The BDe score on three levels of expression (Heckerman et al. 1995; Husmeier 2003)."""

import math
from dataclasses import dataclass

import numpy as np

from grn_dash.core.kernels import cached_kernel
from grn_dash.networks.dbn.parent_sets import Enumeration, Screening, prefixes
from grn_dash.networks.dbn.transitions import Transitions

LEVELS = 3
# Spread evenly over a family's cells (BDeu).
PRIOR_SAMPLE_SIZE = 1.0


@dataclass(frozen=True)
class Contingencies:
    """A block of targets' next levels (−1 where unusable), and every regulator's present level."""

    responses: np.ndarray
    predictors: np.ndarray

    @classmethod
    def of(
        cls, transitions: Transitions, levels: np.ndarray, regulators: np.ndarray, genes: np.ndarray
    ) -> Contingencies:
        after = levels[genes][:, transitions.after]
        responses = np.where(transitions.seen[genes][:, transitions.after], after, -1)
        predictors = levels[regulators][:, transitions.before]
        return cls(np.ascontiguousarray(responses), np.ascontiguousarray(predictors))

    def screen(self, _weights: np.ndarray, _most: int) -> Screening:
        """Each regulator as the only parent: its merit, its log Bayes factor and its sign."""
        everyone = np.tile(np.arange(len(self.predictors)), (len(self.responses), 1))
        (score,), (positive,) = self.enumerate(everyone, 1)
        return Screening(score[:, 0], score[:, 0], positive[:, 0], np.zeros(len(score)))

    def enumerate(self, candidates: np.ndarray, most_parents: int) -> Enumeration:
        """Log Bayes factors, and signs from each parent's correlation with the next level."""
        levels = prefixes(candidates.shape[1], most_parents).levels
        scores = [np.empty((len(candidates), len(level), candidates.shape[1])) for level in levels]
        rises = np.empty(candidates.shape, bool)
        for i, (response, chosen) in enumerate(zip(self.responses, candidates, strict=True)):
            seen = response >= 0
            child, parents = response[seen], np.ascontiguousarray(self.predictors[chosen][:, seen])
            rises[i] = parents @ (child - child.mean()) > 0
            for level, score in zip(levels, scores, strict=True):
                _score_sets(child, parents, np.ascontiguousarray(level), score[i])
        return scores, [np.broadcast_to(rises[:, None], score.shape) for score in scores]


@dataclass(frozen=True)
class BesideOwnPast:
    """BDe for sets of other genes: each is summed with and without the target's own last level.

    `contingencies` has every gene as a predictor, and `regulators` and `genes` index them.
    """

    contingencies: Contingencies
    regulators: np.ndarray
    genes: np.ndarray
    own_weight: float

    def screen(self, log_weights: np.ndarray, most_parents: int) -> Screening:
        found = self.contingencies.screen(log_weights, most_parents)
        merit, log_factor, positive = (part[:, self.regulators] for part in found[:3])
        return Screening(merit, log_factor, positive, found.log_odds)

    def enumerate(self, candidates: np.ndarray, most_parents: int) -> Enumeration:
        chosen = self.regulators[candidates]
        without, positive = self.contingencies.enumerate(chosen, most_parents)
        # The sets that hold the last candidate, which is the target, come last in each level.
        alone, *larger = self.contingencies.enumerate(np.c_[chosen, self.genes], most_parents)[0]
        for score, beside in zip(without, larger, strict=False):
            with_own = beside[:, -score.shape[1] :, :-1] + math.log(self.own_weight)
            np.logaddexp(score, with_own, out=score)
        empty = np.logaddexp(0, alone[:, :, -1:] + math.log(self.own_weight))
        return [score - empty for score in without], positive


@cached_kernel()
def _score_sets(child: np.ndarray, parents: np.ndarray, sets: np.ndarray, out: np.ndarray) -> None:
    """Adds up each transition's predictive probability, whose product is the BDe likelihood."""
    settings = LEVELS ** (sets.shape[1] + 1)
    cell = PRIOR_SAMPLE_SIZE / (settings * LEVELS)
    log_cell, log_row = np.empty(len(child)), np.empty(len(child))
    counts, totals = np.empty((settings, LEVELS), np.int64), np.empty(settings, np.int64)
    counts[:] = 0
    empty = 0.0
    for t in range(len(child)):
        log_cell[t], log_row[t] = math.log(cell + t), math.log(LEVELS * cell + t)
        alone = PRIOR_SAMPLE_SIZE / LEVELS + counts[0, child[t]]
        empty += math.log(alone / (PRIOR_SAMPLE_SIZE + t))
        counts[0, child[t]] += 1
    setting = np.empty(len(child), np.int64)
    for row in range(len(sets)):
        setting[:] = 0
        for member in sets[row]:
            for t in range(len(child)):
                setting[t] = (setting[t] + parents[member, t]) * LEVELS
        for last in range(len(parents)):
            counts[:] = 0
            totals[:] = 0
            score = -empty
            for t in range(len(child)):
                j = setting[t] + parents[last, t]
                score += log_cell[counts[j, child[t]]] - log_row[totals[j]]
                counts[j, child[t]] += 1
                totals[j] += 1
            out[row, last] = score
        for member in sets[row]:
            out[row, member] = -np.inf
