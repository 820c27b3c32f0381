"""The Gaussian score: regression under Zellner's g-prior.

Against the empty set, k parents with partial R² have the log Bayes factor
    −k/2 · ln(1 + g) − n/2 · ln(1 − R² · g / (1 + g)),
where n is the residual degrees of freedom.
"""

from dataclasses import dataclass

import numpy as np

from grn_dash.networks.dbn.parent_sets import Enumeration, Screening, prefixes

# A regulator with less than this share of its variance left adds nothing to a set.
SPENT = 1e-9


@dataclass(frozen=True)
class Selection:
    """The outcome of forward selection, with one row per target.

    `merit` is each predictor's best log Bayes factor at any step, so that one which is masked by a
    look-alike, or shows only beside another, still ranks high. `log_factor`, `positive` and
    `partial_r2` are given the `chosen` predictors, whose log posterior odds are `log_odds`.
    """

    chosen: np.ndarray
    log_odds: np.ndarray
    merit: np.ndarray
    log_factor: np.ndarray
    positive: np.ndarray
    partial_r2: np.ndarray


class Regressions:
    """A block of targets against shared `predictors` (predictors × transitions).

    Each target has its `responses`, its `own` terms (targets × terms × transitions), which every
    parent set includes, and `rows` that weigh its transitions; a row of 0 is left out. `worth`
    scales the number of transitions, where they hold less than that many independent ones. g is
    that number times `effect_size`.
    """

    def __init__(
        self,
        responses: np.ndarray,
        own: np.ndarray,
        predictors: np.ndarray,
        rows: np.ndarray,
        worth: float = 1.0,
        effect_size: float = 1.0,
    ) -> None:
        self.predictors, self.rows = predictors, rows
        self.basis = _orthonormal(own * rows[:, None])
        transitions = np.count_nonzero(rows, axis=1)
        self.own_terms = np.count_nonzero(self.basis.any(axis=2), axis=1)
        self.degrees = (transitions - self.own_terms) * worth
        self.g = np.maximum(transitions * worth * effect_size, 1)
        self.responses, self.residual_norm = _residual(
            responses[:, None] * rows[:, None], self.basis
        )
        total = rows**2 @ predictors.T**2
        weighted = (self.basis * rows[:, None]).reshape(-1, rows.shape[1])
        along_own = (weighted @ predictors.T).reshape(*own.shape[:2], -1)
        left = total - (along_own**2).sum(axis=1)
        self._scale = 1 / np.sqrt(np.where(left > SPENT * total, left, np.inf))

    def log_bayes_factor(self, unexplained: np.ndarray, parents: np.ndarray | int) -> np.ndarray:
        """From 1 − R², whose first axis is the target."""
        shape = (-1, *[1] * (unexplained.ndim - 1))
        g, n = self.g.reshape(shape), self.degrees.reshape(shape)
        score = np.maximum(unexplained, 0)
        score += 1 / g
        np.log(score, out=score)
        score *= -n / 2
        score += n / 2 * np.log1p(1 / g) - parents / 2 * np.log1p(g)
        return score

    def select(self, log_weights: np.ndarray, steps: int) -> Selection:
        """Add the best predictor up to `steps` times, while it makes a set more probable."""
        targets = np.arange(len(self.rows))
        covariance = self._correlations(self.responses[:, 0])
        variance, merit = np.ones_like(covariance), np.full_like(covariance, -np.inf)
        unexplained, log_odds = np.ones((len(targets), 1)), np.zeros(len(targets))
        chosen = np.zeros(covariance.shape, bool)
        directions: list[np.ndarray] = []
        while True:
            gain = covariance**2 / np.where(variance > SPENT, variance, np.inf)
            factor = self.log_bayes_factor(unexplained - gain, 1)
            factor -= self.log_bayes_factor(unexplained, 0)
            merit = np.maximum(merit, factor)
            odds = np.where(gain > 0, factor + log_weights, -np.inf)
            best = odds.argmax(axis=1)
            joins = odds[targets, best] > 0
            if len(directions) == steps or not joins.any():
                r2 = gain / np.maximum(unexplained, SPENT)
                return Selection(chosen, log_odds, merit, factor, covariance > 0, r2)
            chosen[targets, best] |= joins
            log_odds += np.where(joins, odds[targets, best], 0)
            scale = (joins / np.sqrt(np.maximum(variance[targets, best], SPENT)))[:, None]
            direction = self._correlations(self._columns(best[:, None])[:, 0])
            direction -= sum(earlier * earlier[targets, best, None] for earlier in directions)
            directions.append(direction * scale)
            along = covariance[targets, best, None] * scale
            covariance = covariance - directions[-1] * along
            variance, unexplained = variance - directions[-1] ** 2, unexplained - along**2

    def screen(self, log_weights: np.ndarray, most_parents: int) -> Screening:
        selection = self.select(log_weights, most_parents - 1)
        return Screening(
            selection.merit, selection.log_factor, selection.positive, selection.log_odds
        )

    def enumerate(self, candidates: np.ndarray, most_parents: int) -> Enumeration:
        """Log Bayes factors and signs, laid out as in `Families`.

        Each prefix is one step of a Cholesky factorisation beyond a shorter one, so a set costs a
        few operations whatever the number of transitions.
        """
        chosen = self._columns(candidates)
        correlation = chosen @ chosen.transpose(0, 2, 1)
        covariance = self.responses @ chosen.transpose(0, 2, 1)
        variance, unexplained = np.ones_like(covariance), np.ones_like(covariance[..., :1])
        sets = prefixes(candidates.shape[1], most_parents)
        directions: list[np.ndarray] = []
        scores, positive = [], []
        for size, (level, shorter) in enumerate(zip(sets.levels, sets.shorter, strict=True)):
            if size:
                last = level[:, -1]
                pivot = variance[:, shorter, last, None]
                scale = 1 / np.sqrt(np.where(pivot > SPENT, pivot, np.inf))
                along = covariance[:, shorter, last, None] * scale
                direction = correlation[:, last]
                for i, earlier in enumerate(directions):
                    directions[i] = earlier[:, shorter]
                    direction -= directions[i] * earlier[:, shorter, last, None]
                direction *= scale
                directions.append(direction)
                covariance = covariance[:, shorter] - direction * along
                variance = variance[:, shorter] - direction**2
                unexplained = unexplained[:, shorter] - along**2
            left = unexplained - covariance**2 / np.maximum(variance, SPENT)
            score = self.log_bayes_factor(left, size + 1)
            score[:, np.arange(len(level))[:, None], level] = -np.inf
            scores.append(score)
            positive.append(covariance > 0)
        return scores, positive

    def _columns(self, indices: np.ndarray) -> np.ndarray:
        """The predictors that `indices` names for each target, as unit residuals."""
        return _residual(self.predictors[indices] * self.rows[:, None], self.basis)[0]

    def _correlations(self, residuals: np.ndarray) -> np.ndarray:
        """Every predictor's partial correlation with one unit residual per target."""
        return (residuals * self.rows) @ self.predictors.T * self._scale


def _residual(columns: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What `basis` leaves of each column, at unit length or as 0, and its former length."""
    left = columns - columns @ basis.transpose(0, 2, 1) @ basis
    total, squares = (np.einsum("tkn,tkn->tk", values, values) for values in (columns, left))
    scale = 1 / np.sqrt(np.where(squares > SPENT * total, squares, np.inf))
    return left * scale[..., None], np.sqrt(squares)


def _orthonormal(terms: np.ndarray) -> np.ndarray:
    basis = np.zeros_like(terms)
    for k in range(terms.shape[1]):
        basis[:, k : k + 1] = _residual(terms[:, k : k + 1], basis[:, :k])[0]
    return basis
