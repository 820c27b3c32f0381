"""What distinguishes each cluster: in pathway activity, and in the clinical table."""

import numpy as np
import pandas as pd
from scipy.stats import random_table

from grn_dash.core.statistics import benjamini_hochberg, rank_aucs
from grn_dash.data.correlation import unit_rows

REPRESENTATIVES = 32
# Complexes echo their components, so without this a figure shows one gene many times.
REDUNDANT_CORRELATION = 0.9
ASSOCIATION_PERMUTATIONS = 999


def markers(features: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Each entity in each cluster against the other samples, the most distinct first.

    The best that do not echo a better one are `representative`. There is no p-value: the clusters
    were made from these very numbers, so any would be tiny.
    """
    values = features.to_numpy()
    tables = []
    for label, aucs in enumerate(rank_aucs(values, labels)):
        inside = labels == label
        table = pd.DataFrame(
            {
                "cluster": label + 1,
                "entity": features.index,
                "auc": aucs,
                "mean_inside": values[:, inside].mean(axis=1),
                "mean_outside": values[:, ~inside].mean(axis=1),
            }
        )
        table.insert(2, "direction", np.where(table["auc"] >= 0.5, "higher", "lower"))
        table = table.sort_values("auc", key=lambda auc: -abs(auc - 0.5), kind="stable")
        tables.append(table.assign(representative=_unlike_earlier(values[table.index])))
    return pd.concat(tables, ignore_index=True)


def heat_map_rows(features: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """The clusters take turns to choose their best marker that is unlike those already chosen."""
    best = found[found["representative"]]
    in_turn = best.iloc[np.argsort(best.groupby("cluster").cumcount().to_numpy(), stable=True)]
    chosen = in_turn[_unlike_earlier(features.loc[in_turn["entity"]].to_numpy())]
    ordered = chosen.sort_values(["cluster", "auc"], ascending=[True, False])
    return features.loc[ordered["entity"]].rename_axis("entity").reset_index()


def _unlike_earlier(rows: np.ndarray) -> np.ndarray:
    """Marks the first `REPRESENTATIVES` rows that correlate little with those already marked."""
    unit = unit_rows(rows)
    marked: list[int] = []
    for row in range(len(rows)):
        if np.all(np.abs(unit[marked] @ unit[row]) <= REDUNDANT_CORRELATION):
            marked.append(row)
        if len(marked) == REPRESENTATIVES:
            break
    return np.isin(np.arange(len(rows)), marked)


def associations(tracks: pd.DataFrame, labels: np.ndarray, seed: int) -> pd.DataFrame:
    """Cramér's V of the clusters with each clinical column, the strongest first.

    The p-value is by permutation, since rare levels make the χ² distribution unreliable.
    """
    rows = []
    for column, values in tracks.items():
        counts = pd.crosstab(labels, values.to_numpy()).to_numpy()
        if (freedom := min(counts.shape) - 1) < 1:
            continue
        # Tables with the same margins are what permuting the samples gives, at any cohort size.
        permuted = random_table(counts.sum(axis=1), counts.sum(axis=0))
        null = permuted.rvs(ASSOCIATION_PERMUTATIONS, random_state=np.random.default_rng(seed))
        expected = permuted.mean()
        chi_squared = np.sum((np.r_[counts[None], null] - expected) ** 2 / expected, axis=(1, 2))
        p = np.mean(chi_squared >= chi_squared[0] - 1e-9)
        rows.append((column, counts.sum(), np.sqrt(chi_squared[0] / counts.sum() / freedom), p))
    table = pd.DataFrame(rows, columns=["column", "samples", "cramers_v", "p"])
    table["q"] = benjamini_hochberg(table["p"])
    return table.sort_values("cramers_v", ascending=False, kind="stable", ignore_index=True)
