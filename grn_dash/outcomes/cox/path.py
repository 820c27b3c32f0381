"""The lasso path of Cox's model (Simon et al. 2011), for many subsets of patients at once.

Each subset minimises −(log partial likelihood) / n + λ Σ|β|, with Breslow's ties, as glmnet does.
Coordinate descent visits only a few features; one matrix product then checks all the others, for
every subset together.
"""

from typing import NamedTuple

import numpy as np

from grn_dash.core.kernels import cached_kernel

MOST_ROUNDS = 2000
MOST_SWEEPS = 20


class Deaths(NamedTuple):
    """Per event, its patient and the first one at risk; per patient, the events `seen` by then."""

    patients: np.ndarray
    first_at_risk: np.ndarray
    seen: np.ndarray


class Scratch(NamedTuple):
    """The kernels' work space: by patient or event, and from `chosen` on by feature."""

    risks: np.ndarray
    totals: np.ndarray
    hazards: np.ndarray
    curvature: np.ndarray
    chosen: np.ndarray
    bends: np.ndarray
    changes: np.ndarray


class Paths:
    """Patients are sorted by time. `features` is float32, features × patients.

    `subsets` has a row of booleans for each fit. `coefficients` and `predictors` hold the fits
    at the penalty that was last asked for.
    """

    def __init__(
        self, features: np.ndarray, time: np.ndarray, event: np.ndarray, subsets: np.ndarray
    ) -> None:
        self.features = features
        deaths = np.flatnonzero(event)
        self._deaths = Deaths(
            deaths.astype(np.uint32),
            np.searchsorted(time, time[deaths]).astype(np.uint32),
            np.searchsorted(time[deaths], time, "right").astype(np.uint32),
        )
        self.weights = subsets / subsets.sum(axis=1, keepdims=True)
        self.coefficients = np.zeros((len(subsets), len(features)))
        self.predictors = np.zeros(subsets.shape)
        self._residuals = np.zeros(subsets.shape, np.float32)
        self._scratch = Scratch(
            risks=np.zeros(len(time)),
            totals=np.zeros(len(time)),
            hazards=np.zeros(len(deaths) + 1),
            curvature=np.zeros(len(time), np.float32),
            chosen=np.zeros(len(features), np.uint32),
            bends=np.zeros(len(features)),
            changes=np.zeros(len(features)),
        )
        for own in zip(self.weights, self.predictors, self._residuals, strict=True):
            _linearise(self._deaths, *own, self._scratch)
        self.gradients = self._residuals @ features.T

    def largest_penalty(self) -> float:
        """Before the first step: the penalty below which some fit is no longer empty."""
        return float(np.abs(self.gradients).max())

    def step(self, penalty: float, tolerance: float, fits: np.ndarray) -> None:
        """Move `fits` to a lower penalty, until no gradient is off by `tolerance` of it."""
        working = self.coefficients != 0
        working[fits] |= np.abs(self.gradients[fits]) > penalty
        fits = fits[working[fits].any(axis=1)]
        while len(fits):
            _descend(
                self.features,
                self._deaths,
                fits,
                working,
                penalty,
                tolerance * penalty,
                self.weights,
                self.coefficients,
                self.predictors,
                self._residuals,
                self._scratch,
            )
            self.gradients[fits] = gradients = self._residuals[fits] @ self.features.T
            missed = (np.abs(gradients) > penalty * (1 + tolerance)) & ~working[fits]
            working[fits] |= missed
            fits = fits[missed.any(axis=1)]

    def log_likelihoods(self, fits: np.ndarray, subsets: np.ndarray) -> np.ndarray:
        """The log partial likelihood of each fit, on the matching row of `subsets`."""
        values = np.zeros(len(fits))
        _log_likelihoods(self._deaths, self.predictors, fits, subsets, self._scratch, values)
        return values


# These allocate nothing, so they can do without numba's costly reference counts.
_kernel = cached_kernel(error_model="numpy", fastmath={"reassoc", "contract"}, _nrt=False)


@_kernel
def _descend(
    features: np.ndarray,
    deaths: Deaths,
    fits: np.ndarray,
    working: np.ndarray,
    penalty: float,
    tolerance: float,
    weights: np.ndarray,
    coefficients: np.ndarray,
    predictors: np.ndarray,
    residuals: np.ndarray,
    scratch: Scratch,
) -> None:
    """Descend on a quadratic model, and renew it until a fresh one has nothing left to gain."""
    for fit in fits:
        count, predictor = 0, predictors[fit]
        for feature in range(len(features)):
            scratch.chosen[count] = feature
            count += working[fit, feature]
        chosen = scratch.chosen[:count]
        for _ in range(MOST_ROUNDS):
            _linearise(deaths, weights[fit], predictor, residuals[fit], scratch)
            for feature in chosen:
                scratch.bends[feature] = scratch.changes[feature] = 0.0
            sweeps = 0
            while sweeps < MOST_SWEEPS:
                largest = _sweep(
                    features, chosen, penalty, coefficients[fit], residuals[fit], scratch
                )
                if largest <= tolerance:
                    break
                sweeps += 1
            for feature in chosen:
                change = scratch.changes[feature]
                if change != 0:
                    for patient in range(len(predictor)):
                        predictor[patient] += change * features[feature, patient]
            if not sweeps:
                break


@_kernel
def _sweep(
    features: np.ndarray,
    chosen: np.ndarray,
    penalty: float,
    coefficients: np.ndarray,
    residuals: np.ndarray,
    scratch: Scratch,
) -> float:
    """Soft-threshold each chosen coefficient once, and return the largest gradient removed."""
    largest, curvature = 0.0, scratch.curvature
    for feature in chosen:
        values, old = features[feature], coefficients[feature]
        gradient = np.float32(0)
        for patient in range(len(values)):
            gradient += values[patient] * residuals[patient]
        if old == 0 and abs(gradient) <= penalty:
            continue
        if not scratch.bends[feature]:
            squares = np.float32(1e-12)
            for patient in range(len(values)):
                squares += curvature[patient] * values[patient] * values[patient]
            scratch.bends[feature] = squares
        bend = scratch.bends[feature]
        target = old * bend + gradient
        shrunk = abs(target) - penalty
        coefficients[feature] = np.copysign(shrunk, target) / bend if shrunk > 0 else 0.0
        change = coefficients[feature] - old
        scratch.changes[feature] += change
        for patient in range(len(values)):
            residuals[patient] -= np.float32(change) * values[patient] * curvature[patient]
        largest = max(largest, abs(change) * bend)
    return largest


@_kernel
def _linearise(
    deaths: Deaths,
    weights: np.ndarray,
    predictor: np.ndarray,
    residuals: np.ndarray,
    scratch: Scratch,
) -> None:
    """Observed less expected events per patient; the expected also bound the curvature."""
    _sum_risks(weights, predictor, scratch)
    hazard = 0.0
    for death, patient in enumerate(deaths.patients):
        # A patient outside the subset has weight 0, and may have an empty risk set.
        hazard += weights[patient] / (scratch.totals[deaths.first_at_risk[death]] + 1e-300)
        scratch.hazards[death + 1] = hazard
    for patient in range(len(weights)):
        scratch.curvature[patient] = scratch.risks[patient] * scratch.hazards[deaths.seen[patient]]
    for patient in range(len(weights)):
        residuals[patient] = -scratch.curvature[patient]
    for patient in deaths.patients:
        residuals[patient] += weights[patient]


@_kernel
def _log_likelihoods(
    deaths: Deaths,
    predictors: np.ndarray,
    fits: np.ndarray,
    subsets: np.ndarray,
    scratch: Scratch,
    values: np.ndarray,
) -> None:
    """Σ ln(own risk / total risk of those at risk) over events, with few calls of the logarithm."""
    for row, fit in enumerate(fits):
        _sum_risks(subsets[row], predictors[fit], scratch)
        product = 1.0
        for death, patient in enumerate(deaths.patients):
            total = scratch.totals[deaths.first_at_risk[death]]
            product *= scratch.risks[patient] / total if subsets[row, patient] else 1.0
            if product < 1e-100:
                values[row] += np.log(product)
                product = 1.0
        values[row] += np.log(product)


@_kernel
def _sum_risks(weights: np.ndarray, predictor: np.ndarray, scratch: Scratch) -> None:
    """Each patient's weight × exp(predictor), and the sum of those from that patient on."""
    for patient in range(len(weights)):
        # exp(x / 1024)¹⁰²⁴ by its series uses vector instructions, which libm's exp cannot. The
        # relative error is below 10⁻⁷ for |x| < 25.
        x = predictor[patient] / 1024
        risk = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
        for _ in range(10):
            risk *= risk
        scratch.risks[patient] = weights[patient] * risk
    total = 0.0
    for patient in range(len(weights) - 1, -1, -1):
        total += scratch.risks[np.uint64(patient)]
        scratch.totals[np.uint64(patient)] = total
