"""What the posterior of β says about whether a time series agrees with its priors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.networks.dbn.posterior import BetaPosterior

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
    """Of all the priors together, since those that hold the same information share the credit."""
    if not names:
        return ""
    priors = " and ".join(name.replace("_", " ") for name in names) + " prior"
    priors += "s" * (len(names) > 1)
    if not beta.curves:
        return f"β was fixed at {beta.nodes[0, 0]:g} for the {priors}."
    # Each further β lets chance raise the peak, by about a factor of two.
    support = beta.peak_over_zero / 2 ** (len(names) - 1)
    highest = max(_interval(*curve)[1] for curve in beta.curves)
    return _SENTENCES[_agreement(support, highest)].format(priors)


def beta_tables(names: Sequence[str], beta: BetaPosterior) -> dict[str, pd.DataFrame]:
    """The tables `priors` and `beta_density`; neither exists unless β was learned."""
    if not beta.curves:
        return {}
    rows, curves = [], []
    for name, mean, curve in zip(names, beta.masses @ beta.nodes, beta.curves, strict=True):
        values, density = curve
        low, high = _interval(values, density)
        # A curve that starts above 0 has already fallen to nothing there.
        agreement = _agreement(density.max() / density[0], high)
        rows.append((name, mean, low, high, agreement))
        curves.append(pd.DataFrame({"prior": name, "beta": values, "density": density}))
    return {
        "priors": pd.DataFrame(
            rows, columns=["prior", "beta", "beta_low", "beta_high", "agreement"]
        ),
        "beta_density": pd.concat(curves, ignore_index=True),
    }


def _interval(values: np.ndarray, density: np.ndarray) -> np.ndarray:
    cumulative = np.cumsum([0, *(np.diff(values) * (density[1:] + density[:-1]) / 2)])
    return np.interp([0.025, 0.975], cumulative, values)


def _agreement(peak_over_zero: float, highest: float) -> str:
    if peak_over_zero >= AGREES:
        return "agrees"
    if peak_over_zero >= LEANS:
        return "leans"
    return "unsupported" if highest < SMALL_BETA else "undecided"
