"""The paper's statistics of each link, and the counts that summarise a run."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.paradigm import joint_statistics
from grn_dash.paradigm.graph import FactorGraph
from grn_dash.paradigm.stored import AS_CURATED, SPECIFIC, UNTESTABLE, VERDICTS, link_ids
from grn_dash.paradigm.tables import margin

KINDS = {1: "activators", -1: "inhibitors"}


def link_counts(graph: FactorGraph, counts: np.ndarray) -> np.ndarray:
    """Links × parent state × regulation state, from expected counts of the whole tables."""
    joints = np.zeros((len(graph.links), 3, 3))
    for group in graph.regulations:
        is_curated = group.links[:, 0] >= 0
        tables = counts[group.cells()[is_curated]]
        for parent, links in enumerate(group.links[is_curated].T):
            joints[links] = margin(tables, parent)
    return joints


def links_table(
    graph: FactorGraph, tested: pd.DataFrame, counts: np.ndarray, samples: int
) -> pd.DataFrame:
    """Each link's name, its tests and the statistics of these expected counts."""
    ids = pd.DataFrame({"link": link_ids(graph.links)}, dtype=object)
    fitted = fitted_statistics(link_counts(graph, counts), graph.links["sign"], samples)
    return pd.concat([ids, graph.links, tested, fitted], axis=1)


def fitted_statistics(joints: np.ndarray, signs: pd.Series, samples: int) -> pd.DataFrame:
    """G, correlation and WPMI. They describe the fitted link, its starting table included."""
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
    """The order of the links: by verdict, then by how far they stand out from random genes."""
    standing = tests["specificity_z"] * np.sign(tests["support_z"])
    return np.lexsort([-standing, tests["verdict"].map(VERDICTS.index)])


def count_table(cohorts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`count` and `kind` of link, then a column for each cohort's table of links."""
    columns = {}
    for cohort, links in cohorts.items():
        is_specific, as_curated = links["verdict"] == SPECIFIC, links["direction"] == AS_CURATED
        passes = {
            "links": links["sign"] != 0,
            "G-test q < 0.05": links["g_q"] < SIGNIFICANCE,
            "testable": links["verdict"] != UNTESTABLE,
            "support p < 0.05": links["support_p"] < SIGNIFICANCE,
            "supported": links["support_q"] < SIGNIFICANCE,
            "supported, as curated": as_curated,
            "specific": is_specific,
            "specific, as curated": is_specific & as_curated,
        }
        columns[cohort] = {
            (count, kind): int((passed & (links["sign"] == sign)).sum())
            for count, passed in passes.items()
            for sign, kind in KINDS.items()
        }
    return pd.DataFrame(columns).rename_axis(["count", "kind"]).reset_index()
