"""The paper's statistics of each link, and the counts that summarise a run."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.paradigm import joint_statistics
from grn_dash.paradigm.graph import FactorGraph
from grn_dash.paradigm.stored import (
    AS_CURATED,
    EXPLAINED_AWAY,
    SPECIFIC,
    SUPPORTED,
    UNTESTABLE,
    VERDICTS,
)
from grn_dash.paradigm.tables import margins

KINDS = {1: "activators", -1: "inhibitors", 0: "ambiguous"}
G_TEST = "G-test q < 0.05"


def link_counts(graph: FactorGraph, counts: np.ndarray) -> np.ndarray:
    """Links × parent state × regulation state, from expected counts of the whole tables."""
    joints = np.zeros((len(graph.links), 3, 3))
    for group in graph.regulations:
        is_curated = group.links[:, 0] >= 0
        joints[group.links[is_curated]] = margins(counts[group.cells(is_curated)], 1)
    return joints


def fitted_statistics(joints: np.ndarray, signs: pd.Series, samples: int) -> pd.DataFrame:
    """Each link's G, correlation and WPMI, with p and q, from links × 3 × 3 joint counts.

    They describe the fitted link, its starting table included (Sedgewick et al. 2013).
    """
    g = joint_statistics.g_statistic(joints, samples)
    correlation = joint_statistics.correlation(joints)
    g_p, correlation_p = (
        joint_statistics.g_p(g),
        joint_statistics.correlation_p(correlation, samples),
    )
    wpmi = joint_statistics.wpmi(joints).reshape(-1, 9).T
    return pd.DataFrame(
        {
            "g": g,
            "g_p": g_p,
            "g_q": benjamini_hochberg(g_p),
            "correlation": correlation,
            "correlation_p": correlation_p,
            "correlation_q": benjamini_hochberg(correlation_p),
            "sign_agrees": correlation * signs > 0,
            **dict(zip(joint_statistics.WPMI_COLUMNS, wpmi, strict=True)),
        }
    )


def most_specific_first(tests: pd.DataFrame) -> np.ndarray:
    """The order of the links: by verdict, then by how far they stand out from random genes.

    Those that adjustment explains away come by their correlation before it.
    """
    standing = tests["specificity_z"] * np.sign(tests["support_z"])
    is_explained = tests["verdict"].isin(EXPLAINED_AWAY)
    standing = standing.mask(is_explained, tests["unadjusted_correlation"].abs())
    return np.lexsort([-standing, tests["verdict"].map(VERDICTS.index)])


def passes_g_test(links: pd.DataFrame) -> pd.Series:
    """Whether each link's G has a Benjamini–Hochberg q below 0.05."""
    return links["g_q"] < SIGNIFICANCE


def count_table(cohorts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`count` and `kind` of link, then a column for each cohort's table of links.

    The tests count twins once. The G-test's count is empty for a cohort that was not learned.
    """
    columns = {}
    for cohort, links in cohorts.items():
        is_specific, as_curated = links["verdict"] == SPECIFIC, links["direction"] == AS_CURATED
        tests = {
            "testable": links["verdict"] != UNTESTABLE,
            "support p < 0.05": links["support_p"] < SIGNIFICANCE,
            "supported": links["verdict"].isin(SUPPORTED),
            "supported, as curated": as_curated,
            "specific": is_specific,
            "specific, as curated": is_specific & as_curated,
        }
        passes = {
            "links": links["link"] != "",
            **({G_TEST: passes_g_test(links)} if "g_q" in links else {}),
            **{count: passed & (links["twin_of"] == "") for count, passed in tests.items()},
        }
        columns[cohort] = {
            (count, kind): int((passed & (links["sign"] == sign)).sum())
            for count, passed in passes.items()
            for sign, kind in KINDS.items()
            if sign or (links["sign"] == 0).any()
        }
    return pd.DataFrame(columns).rename_axis(["count", "kind"]).reset_index()
