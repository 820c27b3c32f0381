"""What distinguishes each cluster: in pathway activity, and in the clinical table."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from grn_dash.core.statistics import benjamini_hochberg

HEAT_MAP_ROWS = 32
# Complexes echo their components, so without this a heat map shows one gene many times.
REDUNDANT_CORRELATION = 0.9
ASSOCIATION_PERMUTATIONS = 999


def markers(features: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Each entity in each cluster against the other samples, the most distinct first.

    There is no p-value: the clusters were made from these very numbers, so any would be tiny.
    """
    values = features.to_numpy()
    ranks = rankdata(values, axis=1)
    tables = []
    for label in range(labels.max() + 1):
        inside = labels == label
        size, others = inside.sum(), (~inside).sum()
        table = pd.DataFrame(
            {
                "cluster": label + 1,
                "entity": features.index,
                "auc": (ranks[:, inside].mean(axis=1) - (size + 1) / 2) / others,
                "mean_inside": values[:, inside].mean(axis=1),
                "mean_outside": values[:, ~inside].mean(axis=1),
            }
        )
        table.insert(2, "direction", np.where(table["auc"] >= 0.5, "higher", "lower"))
        tables.append(table.sort_values("auc", key=lambda auc: -abs(auc - 0.5), kind="stable"))
    return pd.concat(tables, ignore_index=True)


def heat_map_rows(features: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """The clusters take turns to choose their best marker that is unlike those already chosen."""
    values = features.to_numpy()
    centred = values - values.mean(axis=1, keepdims=True)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    rows = features.index.get_indexer(found["entity"])
    queues = [iter(index) for index in found.groupby("cluster").indices.values()]
    chosen: list[int] = []

    def is_new(marker: int) -> bool:
        return not np.any(np.abs(unit[rows[chosen]] @ unit[rows[marker]]) > REDUNDANT_CORRELATION)

    for queue in queues * max(1, HEAT_MAP_ROWS // len(queues)):
        if (marker := next(filter(is_new, queue), None)) is not None:
            chosen.append(marker)
    ordered = found.iloc[chosen].sort_values(["cluster", "auc"], ascending=[True, False])
    return features.loc[ordered["entity"]].rename_axis("entity").reset_index()


def associations(tracks: pd.DataFrame, labels: np.ndarray, seed: int) -> pd.DataFrame:
    """Cramér's V of the clusters with each clinical column, the strongest first.

    The p-value is by permutation, since rare levels make the χ² distribution unreliable.
    """
    rows = []
    for column, values in tracks.items():
        levels, known = pd.factorize(values)[0], values.notna().to_numpy()
        clusters, levels = pd.factorize(labels[known])[0], levels[known]
        if not known.any() or not (freedom := min(clusters.max(), levels.max())):
            continue
        random = np.random.default_rng(seed)
        observed = _chi_squared(clusters, levels)
        null = np.array(
            [
                _chi_squared(random.permutation(clusters), levels)
                for _ in range(ASSOCIATION_PERMUTATIONS)
            ]
        )
        p = (1 + np.sum(null >= observed - 1e-9)) / (1 + len(null))
        rows.append((column, len(levels), np.sqrt(observed / len(levels) / freedom), p))
    table = pd.DataFrame(rows, columns=["column", "samples", "cramers_v", "p"])
    table["q"] = benjamini_hochberg(table["p"])
    return table.sort_values("cramers_v", ascending=False, kind="stable", ignore_index=True)


def _chi_squared(first: np.ndarray, second: np.ndarray) -> float:
    expected = np.outer(np.bincount(first), np.bincount(second)) / len(first)
    counts = np.bincount(first * expected.shape[1] + second, minlength=expected.size)
    return float(np.sum((counts - expected.ravel()) ** 2 / expected.ravel()))
