"""Whether two regulators of one node are independent given that node, as the model assumes."""

import itertools

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.paradigm import joint_statistics
from grn_dash.paradigm.graph import FactorGraph
from grn_dash.paradigm.links import link_counts
from grn_dash.paradigm.tables import margins

# The four curves of the paper's Figure 4: shares of the children that have co-regulators.
FAILURES = ("dependent", "dependent_significant", "dependent_incoherent", "dependent_all")


def conditional_g(triples: np.ndarray, samples: int) -> np.ndarray:
    """G(i, j | Y) = Σ_y G of the table given Y = y, for tables of … × Xᵢ × Xⱼ × Y."""
    shares, given = _by_child(triples)
    return joint_statistics.g_statistic(given, samples * shares).sum(axis=-1)


def conditional_correlation(triples: np.ndarray) -> np.ndarray:
    """The correlation of Xᵢ and Xⱼ about their means within each state of Y."""
    shares, given = _by_child(triples)
    covariance, first, second = (
        (shares * term).sum(axis=-1) for term in joint_statistics.covariance_terms(given)
    )
    return covariance / np.sqrt(np.maximum(first * second, 1e-18))


def coregulator_pairs(
    graph: FactorGraph, counts: np.ndarray, samples: int, among: np.ndarray
) -> pd.DataFrame:
    """The conditional G-test (12 degrees of freedom) of each pair of links into one factor.

    Only the links marked in `among` are paired; `first` and `second` are rows of `graph.links`.
    """
    pairs, tables = [np.zeros((0, 2), int)], [np.zeros((0, 3, 3, 3))]
    for group in graph.regulations:
        kept = (group.links[:, 0] >= 0) & among[group.links[:, 0]]
        for parents in itertools.combinations(range(group.links.shape[1]), 2):
            pairs.append(group.links[kept][:, parents])
        tables.extend(margins(counts[group.cells(kept)], 2).swapaxes(0, 1))
    (first, second), triples = np.concatenate(pairs).T, np.concatenate(tables)
    g, between = conditional_g(triples, samples), conditional_correlation(triples)
    with_child = [joint_statistics.correlation(triples.sum(axis)) for axis in (2, 1)]
    p = joint_statistics.g_p(g, degrees=12)
    return pd.DataFrame(
        {
            "first": first,
            "second": second,
            "g": g,
            "g_p": p,
            "g_q": benjamini_hochberg(p),
            "correlation": between,
            "coherent": with_child[0] * with_child[1] * between >= 0,
        }
    )


def failure_shares(
    graph: FactorGraph, counts: np.ndarray, samples: int, among: np.ndarray
) -> dict[str, float]:
    """Of the children with co-regulators, the shares that have a pair failing in each way."""
    pairs = coregulator_pairs(graph, counts, samples, among)
    g = joint_statistics.g_statistic(link_counts(graph, counts)[among], samples)
    is_significant = np.zeros(len(among), bool)
    is_significant[among] = benjamini_hochberg(joint_statistics.g_p(g)) < SIGNIFICANCE
    dependent = pairs["g_q"] < SIGNIFICANCE
    significant = dependent & (is_significant[pairs["first"]] | is_significant[pairs["second"]])
    incoherent = dependent & ~pairs["coherent"]
    children = graph.links["child"].to_numpy()[pairs["first"]]
    failing = dependent, significant, incoherent, significant & incoherent
    return {
        name: len(set(children[fails])) / max(len(set(children)), 1)
        for name, fails in zip(FAILURES, failing, strict=True)
    }


def labelled_pairs(pairs: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """The pairs under their links' names, the most dependent first."""
    first, second = (links.iloc[pairs[end]].reset_index(drop=True) for end in ("first", "second"))
    labels = first[["link", "parent"]].join(second[["link", "parent"]].add_prefix("other_"))
    table = labels.assign(child=first["child"]).join(pairs.drop(columns=["first", "second"]))
    return table.sort_values("g", ascending=False, kind="stable", ignore_index=True)


def _by_child(triples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    given = np.moveaxis(triples, -1, -3)
    totals = given.sum(axis=(-2, -1))
    return totals / totals.sum(axis=-1, keepdims=True), given
