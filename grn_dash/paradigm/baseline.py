"""The paper's baseline: plain expression correlation of the genes that a link joins."""

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.paradigm.joint_statistics import correlation_p
from grn_dash.paradigm.links import KINDS

_VALUES_AT_ONCE = 200_000


def gene_pairs(
    links: pd.DataFrame, entity_genes: pd.DataFrame, genes: pd.Index, expression: np.ndarray
) -> pd.DataFrame:
    """Each regulated gene with each gene of its regulators, the most correlated first.

    A pair is `direct` when the pathway links the two genes themselves.
    """
    opened = links[links["child"].isin(genes)].merge(
        entity_genes[entity_genes["gene"].isin(genes)], left_on="parent", right_on="entity"
    )
    pairs = opened.assign(direct=opened["parent"] == opened["gene"], parent=opened["gene"])
    pairs = pairs[pairs["parent"] != pairs["child"]]
    pairs = pairs.groupby(["parent", "child", "sign"], as_index=False)["direct"].any()
    rows = [genes.get_indexer(pairs[end]) for end in ("parent", "child")]
    correlation, samples = pair_correlation(expression, *rows)
    pairs = pairs.assign(correlation=correlation, p=correlation_p(correlation, samples)).dropna()
    pairs["q"] = benjamini_hochberg(pairs["p"])
    return pairs.sort_values(
        "correlation", key=lambda r: -r.abs(), kind="stable", ignore_index=True
    )


def pair_correlation(
    values: np.ndarray, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's r of pairs of rows over the samples that have both, and the number of those.

    r is NaN with fewer than four such samples, or if either row is constant on them.
    """
    is_known = ~np.isnan(values)
    is_used = is_known.any(axis=1)
    usable = np.flatnonzero(is_used[first] & is_used[second])
    correlation, samples = np.full(len(first), np.nan), np.zeros(len(first))
    centred = np.where(is_known, values, 0)
    centred -= centred.sum(axis=1, keepdims=True) / is_known.sum(axis=1, keepdims=True).clip(1)
    for pairs in np.array_split(usable, len(usable) * values.shape[1] // _VALUES_AT_ONCE + 1):
        both = is_known[first[pairs]] & is_known[second[pairs]]
        a, b = centred[first[pairs]] * both, centred[second[pairs]] * both
        samples[pairs] = n = both.sum(axis=1)
        aa, bb, ab = (
            np.vecdot(x, y) - x.sum(axis=1) * y.sum(axis=1) / n.clip(1)
            for x, y in ((a, a), (b, b), (a, b))
        )
        defined = (n >= 4) & (aa > 1e-5 * np.vecdot(a, a)) & (bb > 1e-5 * np.vecdot(b, b))
        correlation[pairs[defined]] = (ab[defined] / np.sqrt((aa * bb)[defined])).clip(-1, 1)
    return correlation, samples


def direct_correlation(links: pd.DataFrame, pairs: pd.DataFrame) -> np.ndarray:
    """Per link, the correlation of its two ends; NaN unless both are measured genes."""
    keys = ["parent", "child", "sign"]
    return links[keys].merge(pairs[pairs["direct"]], "left", keys)["correlation"].to_numpy()


def sign_agreement(links: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """For each method, how many links it finds significant and how many have the curated sign."""
    fitted = links.assign(q=links[["g_q", "correlation_q"]].max(axis=1))
    support = links.assign(q=links["support_q"], correlation=links["support_z"])
    is_direct = links["expression_correlation"].notna()
    methods = {
        ("gene to gene", "expression correlation"): pairs[pairs["direct"]],
        ("gene to gene", "support test"): support[is_direct],
        ("gene to gene", "fitted correlation"): fitted[is_direct],
        ("with complexes", "expression correlation"): pairs,
        ("with complexes", "support test"): support,
        ("with complexes", "fitted correlation"): fitted,
    }
    rows = []
    for (scope, method), table in methods.items():
        for sign in (1, -1):
            tested = table[(table["sign"] == sign) & table["q"].notna()]
            found = tested["correlation"][tested["q"] < SIGNIFICANCE]
            rows.append(
                (scope, method, KINDS[sign], len(tested), len(found), (found * sign > 0).sum())
            )
    return pd.DataFrame(
        rows, columns=["links", "method", "kind", "tested", "significant", "as_curated"]
    )
