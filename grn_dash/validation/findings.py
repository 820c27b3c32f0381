"""Each kind of finding in one shape: whether it is a hit, its signed effect, and its p.

A finding is retested by all that its claim rests on. A link is called specific if it is supported
and stands out from random genes, so its p is the larger of those two.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE, two_sided_p
from grn_dash.networks.dbn.analysis import LIKELY
from grn_dash.paradigm.compare.stored import compared_links, group_column, group_sizes
from grn_dash.paradigm.stored import SPECIFIC, SUPPORTED, UNTESTABLE, view_of
from grn_dash.regulators.comparison import SCORES
from grn_dash.regulators.stored import kinds_of
from grn_dash.regulators.testing import STANDS_OUT

_LINK = ["link", "parent", "child", "interaction", "sign", "twin_of"]


class Findings(NamedTuple):
    """`first` has labels, `hit` and `effect`; `second` the `keys`, `effect` and `p`.

    Where `second` has no `p`, findings are judged by their rank among the others.
    """

    noun: str
    hit: str
    effect: str
    keys: list[str]
    first: pd.DataFrame
    second: pd.DataFrame


def require_findings(run: Run) -> None:
    """Refuse a regulators run that tested nothing."""
    if run.summary.get("question") == SCORES:
        raise InputError(
            "This run only scored samples, so it has no findings. Validate a comparison of groups, "
            "or the clusters or the lasso model that were made from it."
        )


def findings_of(first: Run, second: Run, groups: Mapping[str, str]) -> dict[str, Findings]:
    """Two runs' findings, by the name of their table.

    `groups` has the second run's name for each of the first's.
    """
    if first.analysis == "paradigm":
        words = "link", "specific link", "Correlation r"
        return {"links": Findings(*words, ["link"], _links(first), _links(second))}
    if first.analysis == "compare":
        return _differences(first, second, groups)
    if first.analysis == "regulators":
        return _regulators(first, second, groups)
    words = (
        "edge",
        "specific edge" if _has_random_genes(first) else "supported edge",
        "Signed score",
    )
    if first.analysis == "dbn":
        words = "edge", "likely edge", "Signed probability"
    ends = _edges(first), _edges(second, _has_random_genes(first))
    return {"edges": Findings(*words, ["regulator", "target"], *ends)}


def largest_p(table: pd.DataFrame, effect: pd.Series, *tests: tuple[str, str]) -> pd.Series:
    """The largest p of the tests, each a column of z and of p; 1 if one points the other way."""
    p = [table[p].mask(table[z] * effect <= 0, 1) for z, p in tests if p in table]
    return pd.concat(p, axis=1).max(axis=1, skipna=False)


def _links(run: Run) -> pd.DataFrame:
    links = view_of(run).links.reset_index(drop=True)
    effect = links["message_correlation"]
    p = largest_p(links, effect, ("support_z", "support_p"), ("specificity_z", "specificity_p"))
    return links[[*_LINK, "verdict"]].assign(hit=links["verdict"] == SPECIFIC, effect=effect, p=p)


def _differences(first: Run, second: Run, groups: Mapping[str, str]) -> dict[str, Findings]:
    """Among several groups, what is retested is the difference of the two that differed most."""
    one = compared_links(first)
    other = compared_links(second).set_index("link").reindex(one["link"]).reset_index()
    names = list(group_sizes(first))

    def contrast(statistic: str, at: str = "") -> list[np.ndarray]:
        """Per run, 2 × links: `statistic` in the two groups where the first's `at` is extreme."""
        order = one[[group_column(at or statistic, name) for name in names]].to_numpy(float)
        extremes = (
            np.nan_to_num(order, nan=np.inf).argmin(1),
            np.nan_to_num(order, nan=-9).argmax(1),
        )
        pair = np.sort(extremes, axis=0)
        theirs = [group_column(statistic, groups[n]) if n in groups else "" for n in names]
        tables = one[[group_column(statistic, n) for n in names]], other.reindex(columns=theirs)
        return [np.take_along_axis(table.to_numpy(float).T, pair, axis=0) for table in tables]

    def findings(words: tuple[str, str], test: str, effects: list, p: np.ndarray) -> Findings:
        is_testable = one["verdict"] != UNTESTABLE
        hit = is_testable & (one[f"{test}_q"] < SIGNIFICANCE)
        ours = one[_LINK].assign(hit=hit, effect=np.where(is_testable, effects[0], np.nan))
        theirs = other[["link"]].assign(effect=effects[1], p=p)[other["verdict"] != UNTESTABLE]
        return Findings("link", *words, ["link"], ours, theirs)

    between = " − ".join(names) if len(names) == 2 else "between its two extreme groups"
    ranks = [pair[1] - pair[0] for pair in contrast("rank")]
    usage = findings(("shifted link", f"Places gained, {between}"), "rank", ranks, other["rank_p"])
    if not first.summary["tested_for_rewiring"]:
        return {"links": usage}
    coupling, high = contrast("coupling"), contrast("coupling_high", "coupling")[1]
    fisher = np.arctanh(coupling[1])
    error = np.hypot(*(np.arctanh(high) - fisher)) / 1.96
    effects, p = [c[0] - c[1] for c in coupling], two_sided_p((fisher[0] - fisher[1]) / error)
    rewired = findings(("rewired link", f"Coupling, {between}"), "rewiring", effects, p)
    return {"links": rewired, "usage": usage}


def _regulators(first: Run, second: Run, groups: Mapping[str, str]) -> dict[str, Findings]:
    require_findings(second)
    ours, theirs = first.summary.get("groups") or [], second.summary.get("groups") or []
    is_reversed = bool(ours and theirs) and groups.get(ours[0]) == theirs[1]
    side = -1 if is_reversed else 1
    contrasts = first.summary["contrasts"]
    of = f", {contrasts[0]}" if len(contrasts) == 1 else ""
    found = {}
    for kind in kinds_of(first):
        one = first.tables[kind.table]
        other = second.tables[kind.table] if kind in kinds_of(second) else one[:0]
        has_effects = "effect" in one and "effect" in other
        column, label = (
            ("effect", "Activity") if has_effects else ("specificity_z", "Specificity z")
        )
        has_several = one[kind.column].duplicated().any() or other[kind.column].duplicated().any()
        keys = [kind.column, *["contrast"] * bool(has_several)]
        p = largest_p(other, other[column], ("z", "p"), ("specificity_z", "specificity_p"))
        found[kind.table] = Findings(
            kind.noun,
            f"stand-out {kind.noun}",
            label + of,
            keys,
            one[[*keys, "verdict"]].assign(hit=one["verdict"] == STANDS_OUT, effect=one[column]),
            other[keys].assign(effect=side * other[column], p=p),
        )
    one, other = first.tables["genes"], second.tables["genes"]
    if all({"log2_fold_change", "p", "q"} <= set(genes) for genes in (one, other)):
        found["genes"] = Findings(
            "gene",
            "differential gene",
            f"log₂ fold change{of}",
            ["gene"],
            one[["gene"]].assign(hit=one["q"] < SIGNIFICANCE, effect=one["log2_fold_change"]),
            other[["gene", "p"]].assign(effect=side * other["log2_fold_change"]),
        )
    return found


def _has_random_genes(run: Run) -> bool:
    return bool(run.summary.get("random_genes"))


def _edges(run: Run, for_specificity: bool = True) -> pd.DataFrame:
    is_specific = for_specificity and _has_random_genes(run)
    edges = run.tables["edges"]
    found = edges[["regulator", "target", "sign"]].assign(effect=edges["score"] * edges["sign"])
    if run.analysis == "dbn":
        return found.assign(hit=edges["score"] >= LIKELY)
    if "verdict" not in edges:
        return found.assign(hit=edges["q"] < SIGNIFICANCE, p=edges["p"])
    tests = ["support_p", *["specificity_p"] * is_specific]
    hit = edges["verdict"].isin([SPECIFIC] if is_specific else SUPPORTED)
    return found.assign(hit=hit, p=edges[tests].max(axis=1, skipna=False))


def claimed_edges(run: Run) -> pd.DataFrame:
    """A run's supported or likely edges, the best first, with their `score` and `inferred_q`."""
    edges = run.tables["edges"]
    hits = edges[_edges(run, for_specificity=False)["hit"]]
    q = next(hits[name] for name in ("expected_fdr", "support_q", "q") if name in hits)
    return hits[["regulator", "target", "sign", "score"]].assign(inferred_q=q)
