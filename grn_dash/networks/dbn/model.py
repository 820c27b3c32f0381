"""From transitions and priors to a fitted network."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grn_dash.core.context import Context
from grn_dash.core.statistics import tertiles
from grn_dash.networks.dbn.averaging import Blended
from grn_dash.networks.dbn.dynamics import Design, Dynamics, learn_dynamics
from grn_dash.networks.dbn.network_prior import EdgePrior
from grn_dash.networks.dbn.out_degrees import effective_counts, learn_degrees
from grn_dash.networks.dbn.parent_sets import Families, Score, count_sets, normalised
from grn_dash.networks.dbn.posterior import BetaPosterior, Model
from grn_dash.networks.dbn.transitions import Transitions
from grn_dash.networks.declarations import ModelOptions
from grn_dash.networks.pairs import Pairs

# Parent sets to enumerate over all targets; with three parents, this is all of them to 65 genes,
# or to 35 where each set is scored in twelve forms.
SET_BUDGET = 3_000_000
# Out-degrees are learned from this many sets per target, and no target gets fewer.
FEWEST_SETS = 700
USUAL_PARENTS = 2
# Out-degrees change which stimuli and candidates are chosen, and those change the out-degrees.
_DEGREE_PASSES = 2
_BLOCK_VALUES = 100_000
# How far a prior's leaning lifts a regulator in screening, as if β were this.
_SCREENING_BETA = 3
_LARGEST_LOG_FACTOR = 50
# BDe has half of the posterior where transitions × regulators² is this. Its tables grow so quickly
# that with more genes it only adds noise, and a longer series settles the form of a regression.
_EVEN_BDE_SIZE, _LEAST_BDE_SHARE = 160, 0.05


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
        self.regulators = np.searchsorted(pairs.genes, pairs.regulators)
        is_bde = options.score == "bde"
        self._columns = np.arange(len(pairs.genes)) if is_bde else self.regulators
        self._regulator_columns = np.searchsorted(self._columns, self.regulators)
        itself = self.targets[:, None] == self._columns
        allowed = np.where(itself, is_bde, np.isin(self._columns, self.regulators))
        usual = 1 if options.sparsity == "none" else min(USUAL_PARENTS / len(self._columns), 1)
        self._even_weights = allowed * float(usual)
        self._learned_weights: np.ndarray | None = None
        self.possible = int(allowed.sum(axis=1).max())

    @functools.cached_property
    def candidates(self) -> int:
        sets = SET_BUDGET / len(self.targets) / len(self.dynamics.forms)
        return self._candidates_within(max(sets, FEWEST_SETS))

    @property
    def is_screened(self) -> bool:
        return self.candidates < self.possible

    @property
    def is_adaptive(self) -> bool:
        return self.options.score == "gaussian" and self.options.dynamics == "adaptive"

    @property
    def bde_share(self) -> float:
        """The share of an adaptive posterior that comes from the paper's score."""
        size = len(self.transitions.before) * self.transitions.worth * self.possible**2
        share = _EVEN_BDE_SIZE / (_EVEN_BDE_SIZE + max(size, _EVEN_BDE_SIZE))
        return share if self.is_adaptive and share >= _LEAST_BDE_SHARE else 0

    @functools.cached_property
    def dynamics(self) -> Dynamics:
        if not self.is_adaptive:
            return Dynamics()
        sparse = np.where(self._even_weights > 0, USUAL_PARENTS / len(self._columns), 0)
        return learn_dynamics(self.transitions, self._columns, self.targets, _log(sparse))

    def fit(self, priors: Sequence[np.ndarray], context: Context) -> Fit:
        """Each prior is B as regulators × targets, NaN where it says nothing."""
        options = self.options
        weights = self._edge_weights(context.part(0, 0.45, "Learning dynamics and out-degrees"))
        leanings = np.zeros((*weights.shape, len(priors)))
        for k, matrix in enumerate(priors):
            matrix = np.where(self.pairs.distinct(), matrix, np.nan)
            leanings[:, self._regulator_columns, k] = np.nan_to_num(2 * matrix.T - 1)
        prior = EdgePrior(weights, leanings, keeps_density=options.sparsity == "learned")
        model = self._model(prior, self.candidates, context.part(0.45, 0.6, "Scoring regulators"))
        beta = BetaPosterior.fixed(options.beta or 0, len(priors))
        if priors and options.beta is None:
            beta = model.beta_posterior(context.part(0.6, 0.85, "Weighing the priors"))
        summing = context.part(0.85, 1, "Summing over networks")
        return Fit(model, beta, model.probabilities(beta, summing))

    def by_pair(self, matrix: np.ndarray) -> np.ndarray:
        """A matrix of the model as `pairs` lays it out, with NaN where a gene meets itself."""
        return np.where(self.pairs.distinct(), matrix[:, self._regulator_columns].T, np.nan)

    def _edge_weights(self, context: Context) -> np.ndarray:
        """Learned once and without any prior, so that β is judged against the series alone."""
        if self.options.sparsity != "learned":
            return self._even_weights
        if self._learned_weights is None:
            prior = EdgePrior(self._even_weights, np.zeros((*self._even_weights.shape, 0)), False)
            usual = self._even_weights.max()
            design = Design(self.transitions, self._columns, self.dynamics)
            counts = effective_counts(design.changes(self.targets))
            for i in range(_DEGREE_PASSES):
                part = context.part(i / _DEGREE_PASSES, (i + 1) / _DEGREE_PASSES)
                model = self._model(prior, self._candidates_within(FEWEST_SETS), part.part(0, 0.2))
                prior = replace(prior, base=learn_degrees(model, usual, counts, part.part(0.2, 1)))
            self._learned_weights = prior.base
        return self._learned_weights

    def _candidates_within(self, sets: float) -> int:
        most = self.options.most_parents
        fitting = (m for m in range(self.possible, 0, -1) if count_sets(m, most) <= sets)
        return next(fitting)

    def _model(self, prior: EdgePrior, candidates: int, context: Context) -> Model:
        per_target = max(
            count_sets(candidates, self.options.most_parents),
            2 * len(self._columns),
            candidates * len(self.transitions.before) // 4,
        )
        step = max(1, _BLOCK_VALUES // per_target)
        blocks = [slice(start, start + step) for start in range(0, len(self.targets), step)]
        score_of = self._scorer
        most = self.options.most_parents

        def families(block: slice) -> Families:
            log_weights = _log(prior.base[block])
            score = score_of(self.targets[block], log_weights)
            merit, log_factor, positive, _ = score.screen(log_weights, most)
            lift = _SCREENING_BETA * prior.leanings[block].clip(min=0).sum(axis=2)
            ranked = np.argsort(-(merit + log_weights + lift), axis=1, kind="stable")
            chosen = np.sort(ranked[:, :candidates], axis=1)
            outside = np.exp(np.minimum(log_factor, _LARGEST_LOG_FACTOR)) * (prior.base[block] > 0)
            np.put_along_axis(outside, chosen, 0, axis=1)
            scores, signs = score.enumerate(chosen, most)
            best, likelihoods = normalised(scores)
            return Families(
                block, most, chosen, np.exp(-best), likelihoods, signs, outside, positive
            )

        return Model(context.map(families, blocks), prior)

    @functools.cached_property
    def _scorer(self) -> Callable[[np.ndarray, np.ndarray], Score]:
        gaussian = Design(self.transitions, self._columns, self.dynamics).score
        if self.options.score == "gaussian" and not self.bde_share:
            return gaussian
        # Only BDe needs numba, which takes a while to import.
        from grn_dash.networks.dbn.bde import BesideOwnPast, Contingencies

        levels = tertiles(self.transitions.values).astype(int)

        def bde(genes: np.ndarray, _: np.ndarray) -> Contingencies:
            return Contingencies.of(self.transitions, levels, np.arange(len(levels)), genes)

        def blended(genes: np.ndarray, log_weights: np.ndarray) -> Score:
            usual = self._even_weights.max()
            tables = BesideOwnPast(bde(genes, log_weights), self._columns, genes, usual)
            return Blended(gaussian(genes, log_weights), tables, self.bde_share, log_weights)

        return blended if self.bde_share else bde


def _log(weights: np.ndarray) -> np.ndarray:
    return np.log(weights, out=np.full_like(weights, -np.inf), where=weights > 0)
