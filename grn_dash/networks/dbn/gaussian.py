"""The Gaussian score: regression under Zellner's g-prior.

Against the empty set, k parents with partial R² have the log Bayes factor
    −k/2 · ln(1 + g) − n/2 · ln(1 − R² · g / (1 + g)),
where n is the residual degrees of freedom.
"""

from dataclasses import dataclass

import numpy as np

from grn_dash.networks.dbn.parent_sets import prefixes

# A regulator with less than this share of its variance left adds nothing to a set.
SPENT = 1e-9


@dataclass(frozen=True)
class Regressions:
    """A block of targets, after each one's own terms are projected out.

    `responses` (targets × transitions) and `predictors` (targets × regulators × transitions) have
    unit length, or are 0. `degrees` and `g` have one value per target.
    """

    responses: np.ndarray
    predictors: np.ndarray
    degrees: np.ndarray
    g: np.ndarray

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

    def screen(
        self, log_weights: np.ndarray, most_parents: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Forward selection: each regulator's merit, and its last log Bayes factor and sign.

        Merit is the best log Bayes factor at any step, so that a gene which is masked by a
        look-alike, or shows only beside another, stays a candidate.
        """
        rows = np.arange(len(self.responses))
        covariance = (self.predictors @ self.responses[..., None])[..., 0]
        variance = np.ones_like(covariance)
        unexplained, size = np.ones((len(rows), 1)), np.zeros((len(rows), 1))
        merit = np.full_like(covariance, -np.inf)
        directions: list[np.ndarray] = []
        for step in range(most_parents):
            gain = covariance**2 / np.where(variance > SPENT, variance, np.inf)
            factor = self.log_bayes_factor(unexplained - gain, size + 1)
            factor -= self.log_bayes_factor(unexplained, size)
            merit = np.maximum(merit, factor)
            if step == most_parents - 1:
                break
            best = (factor + log_weights).argmax(axis=1)
            joins = ((factor + log_weights)[rows, best] > 0) & (variance[rows, best] > SPENT)
            scale = (joins / np.sqrt(np.maximum(variance[rows, best], SPENT)))[:, None]
            direction = (self.predictors @ self.predictors[rows, best][..., None])[..., 0]
            direction -= sum(earlier * earlier[rows, best, None] for earlier in directions)
            directions.append(direction * scale)
            along = covariance[rows, best, None] * scale
            covariance = covariance - directions[-1] * along
            variance = variance - directions[-1] ** 2
            unexplained, size = unexplained - along**2, size + joins[:, None]
        return merit, factor, covariance > 0

    def enumerate(
        self, candidates: np.ndarray, most_parents: int
    ) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Log Bayes factors and signs, laid out as in `Families`.

        Each prefix is one step of a Cholesky factorisation beyond a shorter one, so a set costs a
        few operations whatever the number of transitions.
        """
        chosen = np.take_along_axis(self.predictors, candidates[..., None], axis=1)
        correlation = chosen @ chosen.transpose(0, 2, 1)
        covariance = (chosen @ self.responses[..., None]).transpose(0, 2, 1)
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
