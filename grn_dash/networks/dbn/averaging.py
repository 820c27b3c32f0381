"""Scores that average several others, so that no edge rests on one guess at the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, softmax

from grn_dash.networks.dbn.parent_sets import Enumeration, Score, Screening, normalised, prefixes


@dataclass(frozen=True)
class Averaged:
    """Bayesian model averaging. `log_shares` is scores × targets: the odds of each score, up to a
    constant, for a target without regulators.
    """

    scores: Sequence[Score]
    log_shares: np.ndarray

    def screen(self, log_weights: np.ndarray, most_parents: int) -> Screening:
        screenings = [score.screen(log_weights, most_parents) for score in self.scores]
        merit, log_factor, positive, log_odds = map(np.array, zip(*screenings, strict=True))
        log_odds += self.log_shares - logsumexp(self.log_shares, axis=0)
        shares = softmax(log_odds, axis=0)[..., None]
        top = log_factor.max(axis=0)
        factors = shares * np.exp(log_factor - top) + 1e-300
        total = factors.sum(axis=0)
        return Screening(
            (shares * merit).sum(axis=0),
            top + np.log(total),
            (factors * positive).sum(axis=0) / total,
            logsumexp(log_odds, axis=0),
        )

    def enumerate(self, candidates: np.ndarray, most_parents: int) -> Enumeration:
        each = (score.enumerate(candidates, most_parents) for score in self.scores)
        return _mixed(each, self.log_shares)


@dataclass(frozen=True)
class Blended:
    """Under the edge weights `log_weights`, `share` of the posterior is that of the `second` score.

    The two describe different data, values and their tertiles, so their evidence cannot decide.
    """

    first: Score
    second: Score
    share: float
    log_weights: np.ndarray

    def screen(self, log_weights: np.ndarray, most_parents: int) -> Screening:
        return self.first.screen(log_weights, most_parents)

    def enumerate(self, candidates: np.ndarray, most_parents: int) -> Enumeration:
        both = [score.enumerate(candidates, most_parents) for score in (self.first, self.second)]
        log_weights = np.take_along_axis(self.log_weights, candidates, axis=1)
        evidence = np.array([_log_evidence(scores, log_weights) for scores, _ in both])
        return _mixed(both, np.log([[1 - self.share], [self.share]]) - evidence)


def _mixed(enumerations: Iterable[Enumeration], log_shares: np.ndarray) -> Enumeration:
    """The mean Bayes factor of each set, and the part of it in which the last member activates."""
    top = np.full((log_shares.shape[1], 1, 1), -np.inf)
    totals: list[np.ndarray] = []
    rising: list[np.ndarray] = []
    for (scores, positive), log_share in zip(
        enumerations, log_shares - logsumexp(log_shares, axis=0), strict=True
    ):
        best, likelihoods = normalised(scores)
        peak = (best + log_share)[:, None, None]
        former, top = top, np.maximum(top, peak)
        if not totals:
            totals, rising = ([np.zeros_like(level) for level in scores] for _ in range(2))
        for total, rises, likelihood, sign in zip(
            totals, rising, likelihoods, positive, strict=True
        ):
            likelihood *= np.exp(peak - top)
            for sums, part in ((total, likelihood), (rises, likelihood * sign)):
                sums *= np.exp(former - top)
                sums += part
    with np.errstate(divide="ignore"):
        return (
            [np.log(total) + top for total in totals],
            [
                (rises / np.maximum(total, 1e-300)).astype(np.float32)
                for rises, total in zip(rising, totals, strict=True)
            ],
        )


def _log_evidence(scores: list[np.ndarray], log_weights: np.ndarray) -> np.ndarray:
    """Per target, ln Σ over sets of the Bayes factor times the members' weights."""
    levels = prefixes(log_weights.shape[1], len(scores)).levels
    sums = [np.zeros(len(log_weights))]
    for size, (score, level) in enumerate(zip(scores, levels, strict=True), start=1):
        weights = log_weights[:, level].sum(axis=2)[..., None] + log_weights[:, None]
        sums.append(logsumexp(score + weights, axis=(1, 2)) - np.log(size))
    return logsumexp(sums, axis=0)
