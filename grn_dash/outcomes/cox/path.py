"""The lasso path of Cox's model (Simon et al. 2011), for many subsets of patients at once.

Each subset minimises −(log partial likelihood) / n + λ Σ|β|, with Breslow's ties, as glmnet does.
Coordinate descent visits only a few features; one matrix product then checks all the others, for
every subset together.
"""

import numpy as np

from grn_dash.core.kernels import cached_kernel

MOST_ROUNDS = 2000
MOST_SWEEPS = 20


class Paths:
    """Patients are sorted by time. `features` is float32, features × patients.

    `subsets` has a row of booleans for each fit. `coefficients` and `predictors` hold the fits
    at the penalty that was last asked for.
    """

    def __init__(
        self, features: np.ndarray, time: np.ndarray, event: np.ndarray, subsets: np.ndarray
    ) -> None:
        self.features, self.event = features, event
        self.first_at_risk = np.searchsorted(time, time)
        self.weights = subsets / subsets.sum(axis=1, keepdims=True)
        self.coefficients = np.zeros((len(subsets), len(features)))
        self.predictors = np.zeros(subsets.shape)
        self.gradients = np.zeros(self.coefficients.shape, np.float32)
        self._residuals = np.zeros(subsets.shape, np.float32)
        self._scratch = np.zeros((3, len(time)))
        self._refit(np.arange(len(subsets)), np.inf, 0.0)

    def largest_penalty(self) -> float:
        """Before the first step: the penalty below which some fit is no longer empty."""
        return float(np.abs(self.gradients).max())

    def step(self, penalty: float, tolerance: float, fits: np.ndarray) -> None:
        """Move `fits` to a lower penalty, until no gradient is off by `tolerance` of it."""
        working = self.coefficients != 0
        working[fits] |= np.abs(self.gradients[fits]) > penalty
        while len(fits):
            self._refit(fits, penalty, tolerance * penalty, working)
            missed = (np.abs(self.gradients[fits]) > penalty * (1 + tolerance)) & ~working[fits]
            working[fits] |= missed
            fits = fits[missed.any(axis=1)]

    def log_likelihoods(self, fits: np.ndarray, subsets: np.ndarray) -> np.ndarray:
        """Of each fit, on the matching row of `subsets`."""
        predictors = self.predictors[fits]
        totals = (np.exp(predictors) * subsets)[:, ::-1].cumsum(axis=1)[:, ::-1]
        died = subsets[:, self.event]
        totals = np.where(died, totals[:, self.first_at_risk[self.event]], 1)
        return np.sum(died * predictors[:, self.event] - np.log(totals), axis=1)

    def _refit(
        self, fits: np.ndarray, penalty: float, tolerance: float, working: np.ndarray | None = None
    ) -> None:
        for fit in fits:
            chosen = np.flatnonzero(working[fit] if working is not None else [])
            _descend(
                self.features,
                chosen,
                self.weights[fit],
                self.event,
                self.first_at_risk,
                penalty,
                tolerance,
                self.coefficients[fit],
                self.predictors[fit],
                self._residuals[fit],
                self._scratch,
            )
        self.gradients[fits] = self._residuals[fits] @ self.features.T


_kernel = cached_kernel(error_model="numpy", fastmath={"reassoc", "contract"})


@_kernel
def _descend(
    features: np.ndarray,
    chosen: np.ndarray,
    weights: np.ndarray,
    event: np.ndarray,
    first_at_risk: np.ndarray,
    penalty: float,
    tolerance: float,
    coefficients: np.ndarray,
    predictor: np.ndarray,
    residuals: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Descend on a quadratic model, and renew it until a fresh one has nothing left to gain."""
    curvature = scratch[0]
    for _ in range(MOST_ROUNDS):
        _linearise(weights, event, first_at_risk, predictor, residuals, scratch)
        sweeps = 0
        while sweeps < MOST_SWEEPS:
            largest = _sweep(
                features, chosen, curvature, penalty, coefficients, predictor, residuals
            )
            if largest <= tolerance:
                break
            sweeps += 1
        if not sweeps:
            break


@_kernel
def _linearise(
    weights: np.ndarray,
    event: np.ndarray,
    first_at_risk: np.ndarray,
    predictor: np.ndarray,
    residuals: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Observed less expected events per patient; the expected also bound the curvature."""
    expected, totals, jumps = scratch[0], scratch[1], scratch[2]
    total = 0.0
    for patient in range(len(weights) - 1, -1, -1):
        expected[patient] = weights[patient] * np.exp(predictor[patient])
        total += expected[patient]
        totals[patient] = total
        jumps[patient] = 0.0
    for patient in range(len(weights)):
        if event[patient] and weights[patient] > 0:
            jumps[first_at_risk[patient]] += weights[patient] / totals[first_at_risk[patient]]
    hazard = 0.0
    for patient in range(len(weights)):
        hazard += jumps[patient]
        expected[patient] *= hazard
        residuals[patient] = weights[patient] * event[patient] - expected[patient]


@_kernel
def _sweep(
    features: np.ndarray,
    chosen: np.ndarray,
    curvature: np.ndarray,
    penalty: float,
    coefficients: np.ndarray,
    predictor: np.ndarray,
    residuals: np.ndarray,
) -> float:
    """Soft-threshold each chosen coefficient once, and return the largest gradient removed."""
    largest = 0.0
    for feature in chosen:
        values, old = features[feature], coefficients[feature]
        gradient = np.float32(0)
        for patient in range(len(values)):
            gradient += values[patient] * residuals[patient]
        if old == 0 and abs(gradient) <= penalty:
            continue
        bend = 1e-12
        for patient in range(len(values)):
            bend += curvature[patient] * values[patient] * values[patient]
        target = old * bend + gradient
        shrunk = abs(target) - penalty
        coefficients[feature] = np.copysign(shrunk, target) / bend if shrunk > 0 else 0.0
        change = coefficients[feature] - old
        for patient in range(len(values)):
            predictor[patient] += change * values[patient]
            residuals[patient] -= change * values[patient] * curvature[patient]
        largest = max(largest, abs(change) * bend)
    return largest
