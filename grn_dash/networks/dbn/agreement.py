"""What the posterior of β says about whether a time series agrees with its priors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.networks.dbn.posterior import BetaPosterior
from grn_dash.networks.declarations import prior_label

# How much likelier the best β must be than β = 0.
AGREES, LEANS = 20, 4
# A prior is unsupported, and not merely unproven, if β is surely below this.
SMALL_BETA = 5
_SENTENCES = {
    "agrees": "The time series agrees with the {}, favouring the same edges.",
    "leans": "The time series leans towards the {}, but chance could explain that.",
    "unsupported": "The time series does not support the {}, so β is near 0.",
    "undecided": "The time series says too little to judge the {}.",
}


def agreement_sentence(names: Sequence[str], beta: BetaPosterior) -> str:
    """Whether the time series supports the named priors, in words, from the posterior of β."""
    if not names:
        return ""
    if not beta.curves:
        return f"β was fixed at {beta.nodes[0, 0]:g} for the {_named(names)}."
    together = _joint_agreement(beta)
    if together != "agrees" or len(names) == 1:
        return _SENTENCES[together].format(_named(names))
    needed = [name for name, word in zip(names, _agreements(beta), strict=True) if word == "agrees"]
    if not needed:
        return f"The time series agrees with the {_named(names)} taken together."
    rest = [name for name in names if name not in needed]
    beyond = f" It is not shown to gain more from the {_named(rest)}." if rest else ""
    return _SENTENCES[together].format(_named(needed)) + beyond


def beta_tables(names: Sequence[str], beta: BetaPosterior) -> dict[str, pd.DataFrame]:
    """The tables `priors` and `beta_density`; neither exists unless β was learned."""
    if not beta.curves:
        return {}
    rows, curves = [], []
    for name, agreement, curve in zip(names, _agreements(beta), beta.curves, strict=True):
        values, density = curve
        rows.append((name, np.trapezoid(values * density, values), *_interval(*curve), agreement))
        curves.append(pd.DataFrame({"prior": name, "beta": values, "density": density}))
    return {
        "priors": pd.DataFrame(
            rows, columns=["prior", "beta", "beta_low", "beta_high", "agreement"]
        ),
        "beta_density": pd.concat(curves, ignore_index=True),
    }


def _named(names: Sequence[str]) -> str:
    return prior_label(" and ".join(names)) + (" priors" if len(names) > 1 else " prior")


def _joint_agreement(beta: BetaPosterior) -> str:
    # Each further β lets chance raise the peak, by about a factor of two.
    support = beta.peak_over_zero / 2 ** (len(beta.curves) - 1)
    return _agreement(support, max(_interval(*curve)[1] for curve in beta.curves))


def _agreements(beta: BetaPosterior) -> list[str]:
    """Of each prior, given the others: a small β may only mean that they say the same."""
    if len(beta.curves) == 1:
        return [_joint_agreement(beta)]
    # A curve that starts above 0 has already fallen to nothing there.
    words = [_agreement(y.max() / y[0], _interval(x, y)[1]) for x, y in beta.curves]
    if _joint_agreement(beta) == "agrees":
        return ["adds little" if word == "unsupported" else word for word in words]
    return words


def _interval(values: np.ndarray, density: np.ndarray) -> np.ndarray:
    cumulative = np.cumsum([0, *(np.diff(values) * (density[1:] + density[:-1]) / 2)])
    return np.interp([0.025, 0.975], cumulative, values)


def _agreement(peak_over_zero: float, highest: float) -> str:
    if peak_over_zero >= AGREES:
        return "agrees"
    if peak_over_zero >= LEANS:
        return "leans"
    return "unsupported" if highest < SMALL_BETA else "undecided"
