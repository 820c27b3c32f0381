"""Which of a run's hits hold in a second run, and how often its other findings do as well."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.validation.declarations import FAILED, NOT_TESTABLE, REPLICATED
from grn_dash.validation.findings import Findings
from grn_dash.validation.stored import HITS, OTHERS


def replication(kinds: Mapping[str, Findings]) -> Result:
    """A table for each kind of finding, and the table `rates`."""
    tables, rates, described = {}, [], {}
    for name, findings in kinds.items():
        tables[name], own = _judged(findings)
        rates.append(own.assign(table=name))
        words = {key: getattr(findings, key) for key in ("noun", "hit", "effect", "keys")}
        described[name] = words | {"by_rank": not _has_p(findings.second)}
    stacked = pd.concat(rates, ignore_index=True)
    stacked.insert(0, "table", stacked.pop("table"))
    main = stacked.iloc[0]
    summary = {"findings": described, "hits": int(main["findings"])}
    summary |= {key: int(main[key]) for key in ("tested", "replicated")}
    return Result(tables={**tables, "rates": stacked}, summary=summary)


def _judged(findings: Findings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two-sided p of the second run counts only with the same sign; twins count once."""
    first = findings.first.drop(columns="p", errors="ignore")
    second = findings.second.reindex(columns=[*findings.keys, "effect", "p"])
    table = first.merge(second, "left", findings.keys, suffixes=("_first", "_second"))
    if not _has_p(findings.second):
        table["p"] = rank_p(table["effect_second"].abs().to_numpy(), table["hit"].to_numpy())
    is_tested = table[["effect_first", "effect_second", "p"]].notna().all(axis=1)
    agrees = table["effect_first"] * table["effect_second"] > 0
    table["same_sign"] = agrees.astype("boolean").where(is_tested)
    table["p"] = table.pop("p").where(agrees, 1).where(is_tested)

    twins = pd.Series(table.index)
    if "twin_of" in table:
        twins = table["twin_of"].mask(table["twin_of"] == "", table["link"])
    ranking = pd.DataFrame({"hit": table["hit"], "tested": is_tested})
    ranking = ranking.sort_values(["hit", "tested"], ascending=False, kind="stable")
    table["counted"] = ~twins[ranking.index].duplicated()
    leads = table["counted"] & table["hit"]
    q = pd.Series(benjamini_hochberg(table["p"][leads]), twins[leads])
    table["q"] = twins.map(q).where(table["hit"] & is_tested)
    holds = (table["q"] < SIGNIFICANCE) & agrees
    table["replicated"] = holds.astype("boolean").where(table["q"].notna())
    verdicts = np.select([holds, table["q"].notna()], [REPLICATED, FAILED], NOT_TESTABLE)
    table["replication"] = np.where(table["hit"], verdicts, "")

    # The others are held to the p that the correction asked of the hits.
    bar = SIGNIFICANCE * max((holds & leads).sum(), 1) / max(q.count(), 1)
    counts = pd.DataFrame(
        {
            "findings": table["effect_first"].notna(),
            "tested": is_tested,
            "same_sign": agrees & is_tested,
            "nominal": table["p"] < SIGNIFICANCE,
            "replicated": holds.where(table["hit"], table["p"] < bar),
        }
    )[table["counted"]]
    sets = table["hit"].map({True: HITS, False: OTHERS})
    rates = counts.groupby(sets).sum().reindex([HITS, OTHERS], fill_value=0).astype(int)
    ordered = table.sort_values(["hit", "q"], ascending=[False, True], kind="stable")
    return ordered.reset_index(drop=True), rates.assign(p_needed=bar).reset_index(names="set")


def rank_p(strength: np.ndarray, is_hit: np.ndarray) -> np.ndarray:
    """The share of the first run's non-hits that are at least as strong in the second."""
    others = np.sort(strength[~is_hit & ~np.isnan(strength)])
    stronger = len(others) - np.searchsorted(others, strength) + is_hit
    return np.where(np.isnan(strength), np.nan, stronger / (len(others) + 1))


def _has_p(second: pd.DataFrame) -> bool:
    return "p" in second and (second.empty or second["p"].notna().any())
