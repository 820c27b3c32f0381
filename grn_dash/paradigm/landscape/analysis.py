"""The link landscape of a PARADIGM run.

Tables
    links         the included links, strongest first, with `cluster`, `pc1` and `pc2`
    centroids     per cluster: its size, its mean place and WPMI, and the `activation` of that WPMI
    membership    per cluster and curated sign: all links, the supported ones, and those passing G
    strongest     the links with the highest G
    contradicted  links whose data or fitted correlation has the opposite of the curated sign
"""

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.paradigm.joint_statistics import WPMI_COLUMNS
from grn_dash.paradigm.landscape import kinds
from grn_dash.paradigm.landscape.declarations import LandscapeOptions
from grn_dash.paradigm.stored import OPPOSITE, SUPPORTED, view_of

STRONGEST = 50
LINK_COLUMNS = [
    *("link", "parent", "child", "interaction", "sign", "g", "g_q", "correlation"),
    *("correlation_q", "verdict", "direction", "support_z", "support_q", "specificity_q"),
]


def compute(options: LandscapeOptions, context: Context, *, run: Run) -> Result:
    """k-means clusters and principal components of links' WPMI (Sedgewick et al., Figure 2)."""
    view = view_of(run)
    included = view.links if options.include == "all" else view.links.loc[view.testable]
    included = included.sort_values(["g", "link"], ascending=[False, True], ignore_index=True)
    vectors = included[WPMI_COLUMNS].to_numpy(float)
    if (distinct := len(np.unique(vectors, axis=0))) < options.clusters:
        raise InputError(
            f"{options.clusters} kinds of link need as many different links, but the run has "
            f"{distinct} among {options.include} links. Ask for fewer kinds, or include all links."
        )
    context.part(0, 1, "Clustering links")
    projection = kinds.project(vectors)
    links = included[LINK_COLUMNS].assign(
        cluster=kinds.cluster(vectors, options.clusters, options.seed),
        pc1=projection.coordinates[:, 0],
        pc2=projection.coordinates[:, 1],
    )
    with_wpmi = links.join(included[WPMI_COLUMNS])
    contradicted = _contradicted(links)
    tables = {
        "links": with_wpmi,
        "centroids": _centroids(with_wpmi),
        "membership": _membership(links),
        "strongest": links.head(STRONGEST),
        "contradicted": contradicted,
    }
    summary = {
        "samples": len(view.samples),
        "start": run.summary["start"],
        "links": len(links),
        "explained_variance": projection.explained.tolist(),
        "supported": int((links["verdict"].isin(SUPPORTED)).sum()),
        "contradicted_by_data": int((contradicted["contradicted_by"] != "fit").sum()),
        "contradicted_by_fit": int((contradicted["contradicted_by"] != "data").sum()),
    }
    return Result(tables=tables, summary=summary)


def _centroids(links: pd.DataFrame) -> pd.DataFrame:
    clusters = links.groupby("cluster")
    centroids = clusters[["pc1", "pc2", *WPMI_COLUMNS]].mean()
    centroids.insert(0, "links", clusters.size())
    centroids.insert(1, "activation", centroids[WPMI_COLUMNS] @ kinds.ACTIVATION)
    return centroids.reset_index()


def _membership(links: pd.DataFrame) -> pd.DataFrame:
    flags = links[["cluster", "sign"]].assign(
        links=1,
        supported=links["verdict"].isin(SUPPORTED),
        pass_g_test=links["g_q"] < SIGNIFICANCE,
    )
    counts = flags.groupby(["cluster", "sign"]).sum()
    signs = [1, -1, 0] if (links["sign"] == 0).any() else [1, -1]
    every_pair = pd.MultiIndex.from_product([sorted(set(links["cluster"])), signs])
    return counts.reindex(every_pair.set_names(counts.index.names), fill_value=0).reset_index()


def _contradicted(links: pd.DataFrame) -> pd.DataFrame:
    """By the support test ("data"), by the paper's criterion ("fit"), or by both."""
    by_data = links["direction"] == OPPOSITE
    by_fit = (links["correlation"] * links["sign"] < 0) & (
        links[["g_q", "correlation_q"]].max(axis=1) < SIGNIFICANCE
    )
    marked = links.assign(contradicted_by=np.select([~by_fit, ~by_data], ["data", "fit"], "both"))
    return marked[by_data | by_fit].sort_values(
        "support_z", key=lambda z: -z.abs(), kind="stable", ignore_index=True
    )
