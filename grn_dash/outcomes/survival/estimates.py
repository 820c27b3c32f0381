"""The Kaplan–Meier estimate and the log-rank test, with the conventions of R's `survival`.

The log-rank test is not lifelines', which would take longer than a whole click may.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

Z_95 = float(ndtri(0.975))


class Curve(NamedTuple):
    """One value for each distinct time. The limits are NaN once survival is 0."""

    time: np.ndarray
    at_risk: np.ndarray
    events: np.ndarray
    censored: np.ndarray
    survival: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


class RiskSets(NamedTuple):
    """Counts as groups × distinct event times."""

    at_risk: np.ndarray
    events: np.ndarray


class LogRank(NamedTuple):
    """`p` is NaN when no event happens while two groups are at risk."""

    chi_squared: float
    degrees: int
    p: float
    expected: np.ndarray


def kaplan_meier(time: np.ndarray, event: np.ndarray) -> Curve:
    """lifelines' estimate, with R's 95% limits: Greenwood's on the log scale, not log–log."""
    # Imported here so that starting the dashboard does not wait for it.
    from lifelines import KaplanMeierFitter

    fitted = KaplanMeierFitter().fit(time, event)
    counts = fitted.event_table[["at_risk", "observed", "censored"]]
    # lifelines begins with a row for time 0, whether or not anybody leaves then.
    is_time = counts.index.isin(time)
    at_risk, events, censored = counts.to_numpy(int)[is_time].T
    survival = fitted.survival_function_.to_numpy()[is_time, 0]
    survivors = np.where(at_risk > events, at_risk - events, np.nan)
    spread = np.exp(Z_95 * np.sqrt(np.cumsum(events / (at_risk * survivors))))
    lower, upper = survival / spread, np.minimum(survival * spread, 1)
    return Curve(
        counts.index.to_numpy()[is_time], at_risk, events, censored, survival, lower, upper
    )


def median_time(time: np.ndarray, survival: np.ndarray) -> float:
    """When a curve first reaches one half, or the middle of a step that is exactly one half."""
    reached, passed = (time[survival <= 0.5 + slack] for slack in (1e-9, -1e-9))
    if not len(reached):
        return np.nan
    return float(reached[0] + (passed[0] if len(passed) else reached[0])) / 2


def count_at_risk(time: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """How many patients are still followed at each moment: those whose time is no earlier."""
    return len(time) - np.searchsorted(np.sort(time), moments)


def risk_sets(time: np.ndarray, event: np.ndarray, group: np.ndarray) -> RiskSets:
    """Each group's patients at risk and events at each event time. `group` holds 0, 1, ..."""
    moments = np.unique(time[event])
    members = [group == code for code in range(group.max() + 1)]
    at_risk = [count_at_risk(time[member], moments) for member in members]
    events = [
        np.bincount(np.searchsorted(moments, time[member & event]), minlength=len(moments))
        for member in members
    ]
    return RiskSets(np.array(at_risk), np.array(events))


def log_rank(at_risk: np.ndarray, events: np.ndarray) -> LogRank:
    """The log-rank test of the rows of a `RiskSets`, or of any selection of them.

    χ² = (O − E)′ V⁻ (O − E), for observed and expected events and their hypergeometric covariance.
    """
    everyone, deaths = at_risk.sum(axis=0), events.sum(axis=0)
    share = at_risk / np.maximum(everyone, 1)
    expected = share @ deaths
    weight = deaths * (everyone - deaths) / np.maximum(everyone - 1, 1)
    variance = np.diag(share @ weight) - (share * weight) @ share.T
    scales, axes = np.linalg.eigh(variance)
    informative = scales > 1e-9
    excess = (events.sum(axis=1) - expected) @ axes[:, informative]
    chi_squared, degrees = float(np.sum(excess**2 / scales[informative])), int(informative.sum())
    return LogRank(chi_squared, degrees, chi_squared_p(chi_squared, degrees), expected)


def chi_squared_p(statistic: float, degrees: int) -> float:
    """The upper tail of χ²; NaN without a degree of freedom."""
    return float(chdtrc(degrees, max(statistic, 0))) if degrees else np.nan
