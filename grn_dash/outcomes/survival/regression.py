"""Cox's proportional hazards model, with Efron's handling of ties as in R's `coxph`.

lifelines' model lacks R's present test of proportional hazards, and gives a number for a ratio
that is infinite.
"""

from dataclasses import dataclass

import numpy as np

from grn_dash.outcomes.survival.estimates import chi_squared_p

MOST_STEPS = 50
# Keeps the information invertible when a coefficient is redundant or infinite. Such a coefficient
# then shows itself by a standard error that no real one has.
RIDGE = 1e-10
MAX_STANDARD_ERROR = 10.0


@dataclass(frozen=True)
class CoxFit:
    """Coefficients and errors are NaN where they are infinite or cannot be told apart."""

    coefficients: np.ndarray
    errors: np.ndarray
    log_likelihood: float
    degrees: int
    proportional_p: float


def fit_cox(time: np.ndarray, event: np.ndarray, design: np.ndarray, tested: int = 0) -> CoxFit:
    """Fit patients × terms, and test the first `tested` terms for proportional hazards."""
    spread = np.where(np.ptp(design, axis=0) > 0, design.std(axis=0), 1)
    likelihood = _PartialLikelihood(time, event, (design - design.mean(axis=0)) / spread)
    beta = likelihood.maximum()
    _, information = likelihood.derivatives(beta)
    errors = np.sqrt(np.abs(np.diag(_inverse(information))))
    finite = errors < MAX_STANDARD_ERROR
    _, initial_information = likelihood.derivatives(np.zeros_like(beta))
    testable = tested and finite[:tested].all()
    return CoxFit(
        coefficients=np.where(finite, beta / spread, np.nan),
        errors=np.where(finite, errors / spread, np.nan),
        log_likelihood=likelihood.value(beta),
        degrees=int(np.sum(np.linalg.eigvalsh(initial_information) > 1e-8)),
        proportional_p=likelihood.proportional_p(beta, tested) if testable else np.nan,
    )


class _PartialLikelihood:
    def __init__(self, time: np.ndarray, event: np.ndarray, design: np.ndarray) -> None:
        order = np.argsort(time, stable=True)
        self.time, self.event, self.design = time[order], event[order], design[order]
        self.deaths = self.time[self.event]
        _, self.tie_start, self.tie, tied = np.unique(
            self.deaths, return_index=True, return_inverse=True, return_counts=True
        )
        # Efron: the k-th of d tied events sees a risk set without k/d of all the tied.
        self.gone = (np.arange(len(self.deaths)) - self.tie_start[self.tie]) / tied[self.tie]
        self.first_at_risk = np.searchsorted(self.time, self.deaths)
        self.deaths_seen = np.searchsorted(self.deaths, self.time, side="right")

    def maximum(self) -> np.ndarray:
        """Newton's method, halving any step that goes too far."""
        beta = np.zeros(self.design.shape[1])
        value = self.value(beta)
        for _ in range(MOST_STEPS):
            score, information = self.derivatives(beta)
            step = _inverse(information) @ score
            while not (reached := self.value(beta + step)) >= value - 1e-9:
                step /= 2
            beta, gain, value = beta + step, reached - value, reached
            if gain < 1e-9:
                break
        return beta

    def value(self, beta: np.ndarray) -> float:
        """Minus infinity for a step so long that risks would leave floating point."""
        predictor = self.design @ beta
        if np.abs(predictor).max() > 300:
            return -np.inf
        totals = self._risk_set_sums(np.exp(predictor)[:, None])
        return float(predictor[self.event].sum() - np.log(totals).sum())

    def derivatives(
        self, beta: np.ndarray, weights: np.ndarray | float = 1.0
    ) -> tuple[np.ndarray, np.ndarray]:
        """The score and the information, with each event's share multiplied by its weight."""
        weights = np.broadcast_to(weights, self.deaths.shape)
        risk = np.exp(self.design @ beta)[:, None]
        totals = self._risk_set_sums(risk)
        means = self._risk_set_sums(risk * self.design) / totals
        hazard = weights / totals[:, 0]
        exposure = np.r_[0, hazard.cumsum()][self.deaths_seen]
        exposure[self.event] -= np.add.reduceat(hazard * self.gone, self.tie_start)[self.tie]
        squares = (self.design * risk).T @ (self.design * exposure[:, None])
        return weights @ (self.design[self.event] - means), squares - (means.T * weights) @ means

    def proportional_p(self, beta: np.ndarray, terms: int) -> float:
        """Grambsch and Therneau's score test for a trend with Kaplan–Meier time (`cox.zph`)."""
        first_tied = self.tie_start[self.tie]
        at_risk = len(self.time) - self.first_at_risk - (np.arange(len(self.deaths)) - first_tied)
        trend = 1 - np.r_[1, np.cumprod(1 - 1 / at_risk)][first_tied]
        trend -= trend.mean()
        score, mixed = self.derivatives(beta, trend)
        plain, squared = self.derivatives(beta)[1], self.derivatives(beta, trend**2)[1]
        variance = (squared - mixed @ _inverse(plain) @ mixed)[:terms, :terms]
        return chi_squared_p(score[:terms] @ _inverse(variance) @ score[:terms], terms)

    def _risk_set_sums(self, values: np.ndarray) -> np.ndarray:
        at_risk = values[::-1].cumsum(axis=0)[::-1][self.first_at_risk]
        tied = np.add.reduceat(values[self.event], self.tie_start)[self.tie]
        return at_risk - self.gone[:, None] * tied


def _inverse(information: np.ndarray) -> np.ndarray:
    return np.linalg.inv(information + RIDGE * np.eye(len(information)))
