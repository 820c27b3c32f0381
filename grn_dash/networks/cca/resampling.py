"""Scores from many resamples, and the same for shuffled genes as a null."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.networks.cca.kernel import add_scores, draw_subsets, first_canonical_pairs

PAPER_RESAMPLES = 10_000
# How often the paper's 10,000 resamples of 5 + 5 among 25 genes draw each ordered pair.
PAPER_DRAWS_PER_PAIR = PAPER_RESAMPLES * 5 * 5 / (25 * 24)
ROUNDS = 20
LANES = 504
DECOYS = 24
DECOY_DRAWS = 80
_TALLY_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Plan:
    """The sizes of each subset, how many of its regulators are scored, and how many are drawn."""

    regulators: int
    targets: int
    kept: int
    resamples: int


@dataclass(frozen=True)
class Variables:
    """Unit-length rows over the same samples; equal numbers in `genes` mark one gene."""

    regulators: np.ndarray
    targets: np.ndarray
    regulator_genes: np.ndarray
    target_genes: np.ndarray

    def plan(self, subset_size: int, kept_share: float, resamples: int | None) -> Plan:
        """The side with fewer genes is drawn first.

        Where the sides share genes it gives up at most half of its own, so that every pair can
        be drawn and the other side is left enough.
        """
        n_regulators, n_targets = len(self.regulators), len(self.targets)
        shared = len(np.intersect1d(self.regulator_genes, self.target_genes))
        fewer, more = sorted([n_regulators, n_targets])
        first = min(subset_size, max(fewer // 2, 1) if shared else fewer)
        second = min(subset_size, more - min(first, shared))
        if second < 1:
            raise InputError("CCA needs a regulator and a different gene as its target.")
        size, target_size = (first, second) if n_regulators <= n_targets else (second, first)
        pairs = n_regulators * n_targets - shared
        paper = round(PAPER_DRAWS_PER_PAIR * pairs / (size * target_size))
        kept = math.ceil(round(kept_share * size, 9))
        return Plan(size, target_size, kept, resamples or max(PAPER_RESAMPLES, paper))


@dataclass(frozen=True)
class Scores:
    """`values` is NaN where a pair was never scored.

    `convergence` has rows of: resamples so far, the correlation between the scores of their two
    independent halves, and the standard error of a score.
    """

    values: np.ndarray
    convergence: np.ndarray


class Resampler:
    """Variables are laid out as regulators, targets, then the shuffled decoys of each."""

    def __init__(self, variables: Variables, plan: Plan, seed: int) -> None:
        self.plan, self.seed = plan, seed
        rng = np.random.default_rng([seed, 0])
        sides = [variables.regulators, variables.targets]
        decoys = [
            rng.permuted(side[rng.integers(len(side), size=DECOYS)], axis=1) for side in sides
        ]
        rows = np.vstack(sides + decoys)
        self.correlation = rows @ rows.T
        self.gene_of = np.concatenate(
            [variables.regulator_genes, variables.target_genes, -1 - np.arange(2 * DECOYS)]
        )
        bounds = np.cumsum([0, *(len(part) for part in sides + decoys)])
        self.regulators, self.targets, self.regulator_decoys, self.target_decoys = (
            (int(start), int(end)) for start, end in itertools.pairwise(bounds)
        )

    def scores(self, context: Context) -> Scores:
        shape = (_size(self.regulators), _size(self.targets), 2)
        halves = np.zeros((2, *shape))
        sizes = np.diff(np.linspace(0, self.plan.resamples, ROUNDS + 1).astype(int))
        # Rounds are summed in order, so the number that fit in memory at once changes nothing.
        at_once = max(context.threads, _TALLY_BYTES // halves[0].nbytes)
        convergence = []
        for first in range(0, ROUNDS, at_once):
            rounds = range(first, min(first + at_once, ROUNDS))
            tallies = context.part(first / ROUNDS, rounds.stop / ROUNDS).map(
                lambda i: self._tally(self.regulators, self.targets, sizes[i], i), rounds
            )
            for i, tally in zip(rounds, tallies, strict=True):
                halves[i % 2] += tally
                if i % 2:
                    convergence.append((sizes[: i + 1].sum(), *_agreement(halves)))
        return Scores(_ratio(halves.sum(axis=0)), np.array(convergence))

    def shuffle_p(self, scores: np.ndarray, context: Context) -> np.ndarray:
        """The larger of two p-values: against a shuffled regulator, and a shuffled target.

        A decoy takes one place in each subset and the other genes stay real, as ρ comes from them.
        """
        plan = self.plan
        per_subset = plan.regulators * plan.targets
        draws = plan.resamples * per_subset / (_size(self.regulators) * _size(self.targets))
        # Fewer draws than a real pair's only widen the null, so p errs on the safe side.
        draws = min(draws, DECOY_DRAWS)
        sides = [
            (self.regulator_decoys, self.targets, _size(self.targets) / plan.targets),
            (self.regulators, self.target_decoys, _size(self.regulators) / plan.regulators),
        ]

        def one_round(job: int) -> np.ndarray:
            rows, cols, subsets_per_draw = sides[job % 2]
            resamples = math.ceil(draws * DECOYS * subsets_per_draw / ROUNDS)
            return self._tally(rows, cols, resamples, ROUNDS + job)

        tallies = context.map(one_round, range(2 * ROUNDS))
        by_target, by_regulator = (_ratio(np.sum(tallies[side::2], axis=0)) for side in (0, 1))
        z = np.minimum(_z(scores, by_target), _z(scores.T, by_regulator.T).T)
        return stdtr(DECOYS - 1, -z)

    def _tally(
        self, rows: tuple[int, int], cols: tuple[int, int], resamples: int, stream: int
    ) -> np.ndarray:
        """S and C for `rows` × `cols`, which fill the first place of each side of a subset."""
        split = self.plan.regulators
        pools = np.array([self.regulators] * split + [self.targets] * self.plan.targets)
        pools[0], pools[split] = rows, cols
        order = np.arange(len(pools))
        if _size(self.targets) < _size(self.regulators):
            order = order[::-1]
        rng = np.random.default_rng([self.seed, 1 + stream])
        tally = np.zeros((_size(rows), _size(cols), 2))
        for done in range(0, resamples, LANES):
            subsets = np.empty((len(pools), min(LANES, resamples - done)), np.int64)
            draw_subsets(rng, pools[order], self.gene_of, subsets)
            regulators, targets = subsets[order[:split]], subsets[order[split:]]
            u, v, rho = first_canonical_pairs(self.correlation, regulators, targets)
            add_scores(u, v, rho, regulators - rows[0], targets - cols[0], self.plan.kept, tally)
        return tally


def _size(pool: tuple[int, int]) -> int:
    return pool[1] - pool[0]


def _ratio(tally: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return tally[..., 0] / tally[..., 1]


def _agreement(halves: np.ndarray) -> tuple[float, float]:
    first, second = _ratio(halves[:, (halves[..., 1] > 0).all(axis=0)])
    if len(first) < 3 or min(first.std(), second.std()) == 0:
        return math.nan, math.nan
    return np.corrcoef(first, second)[0, 1], math.sqrt(np.mean((first - second) ** 2)) / 2


def _z(scores: np.ndarray, decoys: np.ndarray) -> np.ndarray:
    """Each score against its column's decoys, as a new draw from a normal sample.

    Where fewer than two decoys were scored there is no null, and z is −∞.
    """
    null = np.ma.masked_invalid(decoys)
    spread = null.std(axis=0, ddof=1) * math.sqrt(1 + 1 / DECOYS)
    return np.ma.filled((scores - null.mean(axis=0)) / spread, -np.inf)
