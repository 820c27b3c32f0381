"""Priors from CCA scores and curated networks, and what the time series makes of them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.text import examples
from grn_dash.data.model import Network
from grn_dash.networks.curated import edge_matrix
from grn_dash.networks.dbn.posterior import BetaPosterior
from grn_dash.networks.declarations import PriorSetting
from grn_dash.networks.pairs import Pairs, mean_of

# How much likelier the best β must be than β = 0.
AGREES, LEANS = 20, 4


def layer_priors(
    scores: Mapping[str, np.ndarray], setting: PriorSetting, *, centred: bool
) -> dict[str, np.ndarray]:
    """The paper's settings, from each layer's CCA scores (NaN where they say nothing).

    CCA scores mostly lie below the 0.5 that says nothing. Unless they are `centred` on it, a pair
    without a score is favoured over most that have one.
    """
    if centred:
        scores = {name: _centred(matrix) for name, matrix in scores.items()}
    if setting == "none":
        return {}
    if setting == "each" or (setting == "mean" and len(scores) == 1):
        return dict(scores)
    if setting == "mean":
        return {"mean": mean_of(list(scores.values()))}
    if setting not in scores:
        raise InputError(f"The CCA run has no {setting} scores, only {examples(scores)}.")
    return {setting: scores[setting]}


def cca_scores(run: Result, pairs: Pairs) -> dict[str, np.ndarray]:
    """Each layer's scores; copy number says nothing of genes in one segment."""
    edges = run.tables["edges"]
    return {
        layer: edge_matrix(
            edges[~edges["same_segment"]] if layer == "copy_number" else edges,
            f"score_{layer}",
            pairs.regulators,
            pairs.targets,
        )
        for layer in run.summary["layers"]
    }


def network_prior(network: Network, pairs: Pairs) -> np.ndarray:
    """Listed pairs take their score, which is 1 in a plain edge list; the rest say nothing."""
    scores = network.edges["score"]
    if not scores.dropna().between(0, 1).all():
        raise InputError(
            f"A prior's scores must lie between 0 and 1, but these run from {scores.min():g} to "
            f"{scores.max():g}."
        )
    return edge_matrix(network.edges, "score", pairs.regulators, pairs.targets)


def describe_betas(names: Sequence[str], beta: BetaPosterior) -> dict[str, pd.DataFrame]:
    """The tables `priors` and, if β was learned, `beta_density`."""
    if not beta.curves:
        value = beta.nodes[0]
        sentences = [f"The {_words(name)} prior was given β = {value[0]:g}." for name in names]
        bounds = {"beta": value, "beta_low": value, "beta_high": value}
        fixed = {"prior": names, **bounds, "agreement": "fixed", "sentence": sentences}
        return {"priors": pd.DataFrame(fixed)}
    rows, curves = [], []
    for name, mean, (values, density) in zip(
        names, beta.masses @ beta.nodes, beta.curves, strict=True
    ):
        cumulative = np.cumsum([0, *(np.diff(values) * (density[1:] + density[:-1]) / 2)])
        low, high = np.interp([0.025, 0.975], cumulative, values)
        # A curve that starts above 0 has already fallen to nothing there.
        agreement = _agreement(density.max() / density[0], high)
        sentence = _SENTENCES[agreement].format(_words(name))
        if len(names) > 1 and agreement != "agrees":
            sentence += " This is beside the other priors, which may hold the same information."
        bounds = {"beta": mean, "beta_low": low, "beta_high": high}
        rows.append({"prior": name, **bounds, "agreement": agreement, "sentence": sentence})
        curves.append(pd.DataFrame({"prior": name, "beta": values, "density": density}))
    return {"priors": pd.DataFrame(rows), "beta_density": pd.concat(curves, ignore_index=True)}


_SENTENCES = {
    "agrees": "The time series agrees with the {} prior: it favours the same edges.",
    "leans": "The time series leans towards the {} prior, but chance could explain that.",
    "unsupported": "The time series does not support the {} prior, which gets little weight.",
    "undecided": "The time series says too little to judge the {} prior.",
}


def _agreement(peak_over_zero: float, highest: float) -> str:
    if peak_over_zero >= AGREES:
        return "agrees"
    if peak_over_zero >= LEANS:
        return "leans"
    return "unsupported" if highest < 5 else "undecided"


def _centred(scores: np.ndarray) -> np.ndarray:
    return scores if np.isnan(scores).all() else np.clip(scores - np.nanmean(scores) + 0.5, 0, 1)


def _words(name: str) -> str:
    return name.replace("_", " ")
