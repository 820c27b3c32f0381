"""From transitions and priors to a fitted network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from grn_dash.core.context import Context
from grn_dash.networks.dbn.degrees import learn_degrees
from grn_dash.networks.dbn.dynamics import Design
from grn_dash.networks.dbn.parent_sets import Families, count_sets, normalised
from grn_dash.networks.dbn.posterior import BetaPosterior, Model
from grn_dash.networks.dbn.priors import EdgePrior
from grn_dash.networks.dbn.transitions import Transitions
from grn_dash.networks.declarations import ModelOptions
from grn_dash.networks.pairs import Pairs

# Parent sets to enumerate over all targets; with three parents, this is all of them to 65 genes.
SET_BUDGET = 3_000_000
FEWEST_SETS_PER_TARGET = 1_400
USUAL_PARENTS = 2
_BLOCK_VALUES = 400_000
# How far a prior's leaning lifts a regulator in screening, as if β were this.
_SCREENING_BETA = 3
_LARGEST_LOG_FACTOR = 50


class Score(Protocol):
    def screen(
        self, log_weights: np.ndarray, most_parents: int, /
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...

    def enumerate(
        self, candidates: np.ndarray, most_parents: int
    ) -> tuple[list[np.ndarray], list[np.ndarray]]: ...


@dataclass(frozen=True)
class Fit:
    """`probability` is targets × regulators."""

    model: Model
    beta: BetaPosterior
    probability: np.ndarray


class Problem:
    """A time series, ready to be fitted under any priors.

    `transitions` holds `pairs.genes`. The Gaussian score always includes a gene's own past; under
    BDe a gene is one of its own possible parents, so every gene is a column of the model.
    """

    def __init__(self, transitions: Transitions, pairs: Pairs, options: ModelOptions) -> None:
        self.transitions, self.pairs, self.options = transitions, pairs, options
        self.targets = np.searchsorted(pairs.genes, pairs.targets)
        regulators = np.searchsorted(pairs.genes, pairs.regulators)
        self.columns = np.arange(len(pairs.genes)) if options.score == "bde" else regulators
        self._regulator_columns = np.searchsorted(self.columns, regulators)
        itself = self.targets[:, None] == self.columns
        self.allowed = np.where(itself, options.score == "bde", np.isin(self.columns, regulators))
        self.possible = int(self.allowed.sum(axis=1).max())
        budget = max(SET_BUDGET / len(self.targets), FEWEST_SETS_PER_TARGET)
        self.candidates = 1
        while self.candidates < self.possible and self._sets(self.candidates + 1) <= budget:
            self.candidates += 1
        self.design = None
        if options.score == "gaussian":
            self.design = Design(transitions, self.columns)

    @property
    def is_screened(self) -> bool:
        return self.candidates < self.possible

    def fit(self, priors: Sequence[np.ndarray], context: Context) -> Fit:
        """Each prior is B as regulators × targets, NaN where it says nothing."""
        options = self.options
        prior = self._edge_prior(priors)
        size = max(
            self._sets(self.candidates), len(self.columns) * len(self.transitions.before) // 4
        )
        step = max(1, _BLOCK_VALUES // size // 4)
        blocks = [slice(start, start + step) for start in range(0, len(self.targets), step)]
        scoring = context.part(0, 0.3, "Scoring sets of regulators")
        model = Model(scoring.map(lambda block: self._families(block, prior), blocks), prior)
        if options.sparsity == "learned":
            silent = BetaPosterior.fixed(0, len(priors))
            model = learn_degrees(model, silent, context.part(0.3, 0.55, "Learning out-degrees"))
        beta = BetaPosterior.fixed(options.beta or 0, len(priors))
        if priors and options.beta is None:
            beta = model.beta_posterior(context.part(0.55, 0.85, "Weighing the priors"))
        summing = context.part(0.85, 1, "Summing over networks")
        return Fit(model, beta, model.probabilities(beta, summing))

    def by_pair(self, matrix: np.ndarray) -> np.ndarray:
        """A matrix of the model as `pairs` lays it out, with NaN where a gene meets itself."""
        return np.where(self.pairs.distinct(), matrix[:, self._regulator_columns].T, np.nan)

    def _sets(self, candidates: int) -> int:
        return count_sets(candidates, self.options.most_parents)

    def _edge_prior(self, priors: Sequence[np.ndarray]) -> EdgePrior:
        sparsity = self.options.sparsity
        usual = min(USUAL_PARENTS / len(self.columns), 1)
        leanings = np.zeros((*self.allowed.shape, len(priors)))
        for k, beliefs in enumerate(priors):
            beliefs = np.where(self.pairs.distinct(), beliefs, np.nan)
            leanings[:, self._regulator_columns, k] = np.nan_to_num(2 * beliefs.T - 1)
        base = self.allowed * (1.0 if sparsity == "none" else usual)
        return EdgePrior(base, leanings, keeps_density=sparsity == "learned")

    def _families(self, block: slice, prior: EdgePrior) -> Families:
        score, most = self._score(self.targets[block]), self.options.most_parents
        with np.errstate(divide="ignore"):
            log_weights = np.log(prior.base[block])
        merit, log_factor, positive = score.screen(log_weights, most)
        lift = _SCREENING_BETA * prior.leanings[block].clip(min=0).sum(axis=2)
        ranked = np.argsort(-(merit + log_weights + lift), axis=1, kind="stable")
        candidates = np.sort(ranked[:, : self.candidates], axis=1)
        outside = np.exp(np.minimum(log_factor, _LARGEST_LOG_FACTOR)) * self.allowed[block]
        np.put_along_axis(outside, candidates, 0, axis=1)
        scores, signs = score.enumerate(candidates, most)
        return Families(block, most, candidates, *normalised(scores), signs, outside, positive)

    def _score(self, genes: np.ndarray) -> Score:
        if self.design:
            return self.design.regressions(genes)
        # Only BDe needs numba, which takes a while to import.
        from grn_dash.networks.dbn.bde import Contingencies, tertiles

        levels = tertiles(self.transitions.values)
        return Contingencies.of(self.transitions, levels, self.columns, genes)
