"""How well one vector of scores separates known pairs from the others."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

CURVE_POINTS = 200


class Ranking:
    """Pairs by falling score. Tied pairs form one step, so their order never matters."""

    def __init__(self, scores: np.ndarray, known: np.ndarray) -> None:
        _, self.step = np.unique(-scores, return_inverse=True)
        self.known = known
        self.hits = np.bincount(self.step, known)
        self.misses = np.bincount(self.step, ~known)
        self.n_known, self.n_other = float(self.hits.sum()), float(self.misses.sum())
        self.recall = self.hits.cumsum() / self.n_known
        self.fallout = self.misses.cumsum() / self.n_other
        self.precision = self.hits.cumsum() / (self.hits + self.misses).cumsum()
        self._beaten = 1 - self.fallout + self.misses / self.n_other / 2
        self.auc = float(self.hits @ self._beaten) / self.n_known
        self.aupr = float(self.hits @ self.precision) / self.n_known

    def influence(self) -> np.ndarray:
        """Each pair's share of the error of the AUC (DeLong's placement values, centred)."""
        beaten_by = self.recall - self.hits / self.n_known / 2
        of_known = (self._beaten - self.auc) / self.n_known
        of_other = (beaten_by - self.auc) / self.n_other
        return np.where(self.known, of_known[self.step], of_other[self.step])

    def rank_sum_p(self) -> float:
        """Wilcoxon's one-sided test that known pairs score higher, with ties and continuity."""
        n, ties = self.n_known + self.n_other, self.hits + self.misses
        products = self.n_known * self.n_other
        variance = products / 12 * (n + 1 - (ties**3 - ties).sum() / (n * (n - 1)))
        if variance <= 0:
            return 1.0
        return float(ndtr(-((self.auc - 0.5) * products - 0.5) / np.sqrt(variance)))

    def curve(self) -> dict[str, np.ndarray]:
        """The steps at and just before each hit, thinned evenly if there are many."""
        at_hits = np.flatnonzero(self.hits)
        thinned = at_hits[np.linspace(0, len(at_hits) - 1, CURVE_POINTS).round().astype(int)]
        steps = np.unique([0, *thinned, *np.maximum(thinned - 1, 0), len(self.hits) - 1])
        return {
            "false_positive_rate": self.fallout[steps],
            "recall": self.recall[steps],
            "precision": self.precision[steps],
        }


@dataclass(frozen=True)
class Clusters:
    """Pairs that share a regulator or a target are not independent, so errors cluster by both."""

    regulator: np.ndarray
    target: np.ndarray
    known: np.ndarray

    @property
    def degrees(self) -> int:
        sides = (self.regulator, self.target)
        return max(min(len(np.unique(side[self.known])) for side in sides) - 1, 1)

    def standard_error(self, influence: np.ndarray) -> float:
        alone = (influence**2).sum()
        by_regulator = (np.bincount(self.regulator, influence) ** 2).sum()
        by_target = (np.bincount(self.target, influence) ** 2).sum()
        variance = max(by_regulator + by_target - alone, by_regulator, by_target, alone)
        return float(np.sqrt(variance * (self.degrees + 1) / self.degrees))

    def margin(self, influence: np.ndarray) -> float:
        """Half the width of a 95% interval."""
        return float(stdtrit(self.degrees, 0.975)) * self.standard_error(influence)

    def p_value(self, estimate: float, influence: np.ndarray, least_error: float = 0) -> float:
        """Two-sided, against zero."""
        error = max(self.standard_error(influence), least_error)
        return float(2 * stdtr(self.degrees, -abs(estimate) / error)) if error else 1.0
