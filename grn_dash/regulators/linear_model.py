"""The moderated linear model of limma (Smyth 2004, Stat Appl Genet Mol Biol 3:3), on arrays."""

from typing import NamedTuple

import numpy as np
import scipy
from scipy import special
from scipy.linalg import orth

_ROWS_AT_ONCE = 2000


class Design(NamedTuple):
    """Samples × terms: those that are `tested`, and those `adjusted` for, with the intercept."""

    tested: np.ndarray
    adjusted: np.ndarray

    def of(self, samples: np.ndarray) -> Design:
        return Design(self.tested[samples], self.adjusted[samples])


class Fit(NamedTuple):
    """Least squares per row; all but `mean` are NaN for a row whose effect cannot be estimated.

    `effects` and `unscaled` (standard errors at unit variance) are rows × tested terms.
    `explained` is the sum of squares of the tested terms together.
    """

    effects: np.ndarray
    unscaled: np.ndarray
    explained: np.ndarray
    variance: np.ndarray
    df: np.ndarray
    mean: np.ndarray


def fit_rows(values: np.ndarray, design: Design) -> Fit:
    """Least squares for each row of rows × samples that varies, where it is known."""
    shape = (len(values), design.tested.shape[1])
    fit = Fit(*(np.full(size, np.nan) for size in (shape, shape, *[len(values)] * 4)))
    for known, rows in _blocks_by_known_samples(values):
        block = values[rows][:, known].astype(float)
        fit.mean[rows] = block.mean(axis=1)
        basis = orth(design.adjusted[known])
        tested = design.tested[known] - basis @ (basis.T @ design.tested[known])
        df = len(tested) - basis.shape[1] - shape[1]
        if df < 1 or not is_estimable(design.of(known)):
            continue
        block -= block @ basis @ basis.T
        covariance = np.linalg.inv(tested.T @ tested)
        products = block @ tested
        fit.effects[rows] = effects = products @ covariance
        fit.unscaled[rows] = np.sqrt(covariance.diagonal())
        fit.explained[rows] = np.vecdot(effects, products)
        block -= effects @ tested.T
        fit.variance[rows], fit.df[rows] = np.vecdot(block, block) / df, df
    # Genes that only other samples express would make the prior of the variance useless.
    is_constant = np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1)
    for estimate in fit[:-1]:
        estimate[is_constant] = np.nan
    return fit


def is_estimable(design: Design) -> bool:
    """Whether the tested terms can be told from each other and from the adjusted ones."""
    whole, adjusted = (np.linalg.matrix_rank(x) for x in (np.hstack(design), design.adjusted))
    return whole == adjusted + design.tested.shape[1]


def moderated(fit: Fit, *, trend: bool, most_prior_df: float = np.inf) -> Fit:
    """Shrink each variance s² on d degrees of freedom to (d₀s₀² + d s²) / (d₀ + d).

    With `trend`, s₀² is a natural cubic spline of the row's mean, as in eBayes(trend = TRUE).
    """
    known = ~np.isnan(fit.variance)
    if known.sum() < 3:
        return fit
    variance, df = fit.variance[known], fit.df[known]
    prior, prior_df = _variance_prior(variance, df, fit.mean[known] * trend)
    prior_df = min(prior_df, most_prior_df)
    share = df / (df + prior_df)
    result = fit._replace(variance=fit.variance.copy(), df=fit.df.copy())
    result.variance[known] = share * variance + (1 - share) * prior
    result.df[known] = np.minimum(df + prior_df, df.sum())
    return result


def t_values(fit: Fit) -> np.ndarray:
    """Rows × tested terms: each effect over its standard error."""
    return fit.effects / standard_errors(fit)


def standard_errors(fit: Fit) -> np.ndarray:
    """Rows × tested terms: s √diag((X′X)⁻¹)."""
    return fit.unscaled * np.sqrt(fit.variance)[:, None]


def f_values(fit: Fit) -> np.ndarray:
    """Per row, the mean square of the tested terms over the residual variance."""
    return fit.explained / fit.effects.shape[1] / fit.variance


def p_values(fit: Fit) -> np.ndarray:
    """Of the F-test of all tested terms, which for one term is the two-sided t-test."""
    return special.fdtrc(fit.effects.shape[1], fit.df, f_values(fit))


def t_as_z(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    """The normal deviate with the same tail. Where that underflows, Wallace's (1959) formula."""
    exact = -special.ndtri(special.stdtr(df, -np.abs(t)))
    far = (8 * df + 1) / (8 * df + 3) * np.sqrt(df * np.log1p(t**2 / df))
    return np.sign(t) * np.where(exact < 37, exact, far)


def _blocks_by_known_samples(values: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    rows_of: dict[bytes, list[int]] = {}
    for row, pattern in enumerate(np.packbits(~np.isnan(values), axis=1)):
        rows_of.setdefault(pattern.tobytes(), []).append(row)
    return [
        (known, np.array(rows[start : start + _ROWS_AT_ONCE]))
        for rows in rows_of.values()
        if (known := ~np.isnan(values[rows[0]])).any()
        for start in range(0, len(rows), _ROWS_AT_ONCE)
    ]


def _variance_prior(
    variance: np.ndarray, df: np.ndarray, level: np.ndarray
) -> tuple[np.ndarray, float]:
    """s₀² and d₀ of a scaled F distribution, from the mean and variance of log s²."""
    floored = np.maximum(variance, 1e-5 * (np.median(variance) or 1))
    logs = np.log(floored) - special.digamma(df / 2) + np.log(df / 2)
    basis = orth(_spline_basis(level))
    centre = basis @ (basis.T @ logs)
    spread = np.sum((logs - centre) ** 2) / (len(logs) - basis.shape[1])
    excess = spread - special.polygamma(1, df / 2).mean()
    if excess <= 1e-8:
        return np.exp(centre) if basis.shape[1] > 1 else floored.mean(keepdims=True), np.inf
    half = scipy.optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-6, 1e9)
    return np.exp(centre + special.digamma(half) - np.log(half)), 2 * half


def _spline_basis(level: np.ndarray) -> np.ndarray:
    """Natural cubic splines with up to four knots at the quantiles, as many as limma takes."""
    count = min(1 + sum(len(level) >= least for least in (3, 6, 30)), len(np.unique(level)))
    knots = np.unique(np.quantile(level, np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((len(level), 1))
    return scipy.interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(level)
