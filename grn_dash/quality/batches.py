"""Batches that shift expression or go with a group, and splits that no trait accounts for."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from grn_dash.quality.traits import LEVEL_TRAIT, is_grouping
from grn_dash.quality.variation import best_split, explained, explained_each, terms_of

# Shares are adjusted R². A batch is named from this share of expression, if chance is unlikely.
LEAST_EFFECT, EFFECT_P = 0.05, 0.01
# An imbalance this strong biases a comparison even if chance made it. A weaker one needs its p.
STRONG_CONFOUNDING, LEAST_CONFOUNDING, CONFOUNDING_P = 1 / 3, 0.1, 0.001
COMPLETE = 1 - 1e-6
# A share of the samples, within these bounds. A rarer group may fall into one batch by chance.
_SMALLEST_SHARE, _SMALLEST_GROUP = 0.05, (2, 20)
# Cutting a normal component in two explains 0.64 of it, and cutting a uniform one 0.75.
CLEAN_SPLIT = 0.88
LEAST_LEVEL_SHARE, _LEAST_LEVEL_VARIANCE = 0.8, 0.1
_LEAST_SPLIT_VARIANCE, _SMALLEST_SIDE, _ACCOUNTED_FOR = 0.05, 4, 0.5


def confounding(
    traits: pd.DataFrame, batches: Sequence[str], groups: Sequence[str]
) -> pd.DataFrame:
    """For each `batch` and `column`, the `group` whose membership the batch predicts best.

    `p` is Bonferroni-corrected for that choice.
    """
    rows = []
    for batch, column in itertools.product(batches, groups):
        known = traits[[batch, column]].dropna()
        members = pd.get_dummies(known[column], dtype=float)
        sides = np.minimum(members.sum(), len(known) - members.sum())
        members = members.loc[:, sides >= np.clip(len(known) * _SMALLEST_SHARE, *_SMALLEST_GROUP)]
        if 2 * len(known) < len(traits) or members.empty:
            continue
        shares, p = explained_each(members.to_numpy(), terms_of(known[batch]))
        best = np.nan_to_num(shares).round(9).argmax()
        rows.append((batch, column, members.columns[best], shares[best], min(p[best] * len(p), 1)))
    table = pd.DataFrame(rows, columns=["batch", "column", "group", "share", "p"])
    table = table.astype({"share": float, "p": float})
    is_likely = (table["share"] >= LEAST_CONFOUNDING) & (table["p"] < CONFOUNDING_P)
    table["confounded"] = is_likely | (table["share"] >= STRONG_CONFOUNDING)
    return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)


def effects(
    z: np.ndarray, traits: pd.DataFrame, batches: Sequence[str], groups: Sequence[str]
) -> pd.DataFrame:
    """Each `batch`'s `share` of the variation in samples × genes, `beyond` the strongest group.

    Otherwise a batch that happens to hold one subtype would be blamed for that subtype's biology.
    """
    strengths = {name: np.nan_to_num(_strength(z, traits[name])) for name in groups if batches}
    beyond = max(strengths, key=strengths.__getitem__, default="")
    given = terms_of(traits[beyond]) if beyond else None
    rows = []
    for batch in batches:
        known = traits[batch].notna().to_numpy()
        terms = terms_of(traits[batch][known])
        rows.append((batch, *explained(z[known], terms, None if given is None else given[known])))
    table = pd.DataFrame(rows, columns=["batch", "share", "p"]).astype({"share": float, "p": float})
    shifts = (table["share"] >= LEAST_EFFECT) & (table["p"] < EFFECT_P)
    return table.assign(beyond=beyond, shifts_expression=shifts)


def unexplained_splits(
    components: pd.DataFrame, shares: np.ndarray, associations: pd.DataFrame, traits: pd.DataFrame
) -> dict[str, np.ndarray]:
    """The components with a clear gap that no group accounts for, and each one's smaller side."""
    groupings = [name for name in traits if is_grouping(traits[name])]
    by_group = associations[associations["trait"].isin(groupings) & (associations["q"] < EFFECT_P)]
    accounted = set(by_group["component"][by_group["share"] >= _ACCOUNTED_FOR])
    splits = {}
    for name in components.columns[shares >= _LEAST_SPLIT_VARIANCE].difference(accounted):
        is_above, fit = best_split(components[name].to_numpy())
        smaller = is_above if is_above.mean() <= 0.5 else ~is_above
        if fit >= CLEAN_SPLIT and smaller.sum() >= _SMALLEST_SIDE:
            splits[name] = smaller
    return splits


def led_by_level(associations: pd.DataFrame, shares: Mapping[str, float]) -> pd.DataFrame:
    """The associations of large components that are little but the samples' overall level."""
    own = associations[associations["trait"] == LEVEL_TRAIT]
    is_large = own["component"].map(shares) >= _LEAST_LEVEL_VARIANCE
    return own[is_large & (own["share"] >= LEAST_LEVEL_SHARE)]


def _strength(z: np.ndarray, trait: pd.Series) -> float:
    return float(np.nanmean(explained_each(z, terms_of(trait))[0]))
