"""The mutations of each cluster's samples."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, examples, p_text
from grn_dash.data import mutations
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.outcomes.wording import cluster_grouping
from grn_dash.figures.rows import row_axis
from grn_dash.figures.tracks import cluster_axis, cluster_places, stretches, track

_COLOURS = {
    mutations.MISSENSE: "#009e73",
    mutations.TRUNCATING: "#7b4fb3",
    mutations.IN_FRAME: "#e69f00",
    mutations.MUTANT: "#882255",
    mutations.WILD_TYPE: "rgba(111, 119, 130, 0.2)",
}


def oncoprint(run: Run, cells: pd.DataFrame) -> Drawing:
    """`cells` is the cluster run's samples × genes, from `oncoprint_cells`."""
    clusters = run.tables["samples"].set_index("sample")["cluster"]
    is_known = cells != mutations.NOT_SEQUENCED
    is_mutant = is_known & (cells != mutations.WILD_TYPE)
    grouping = cluster_grouping(run)
    places = cluster_places(clusters[cells.index], grouping)
    keys = [places, ~is_known.any(axis=1), *(~is_mutant[gene] for gene in cells)]
    ordered = cells.iloc[np.lexsort(keys[::-1])]
    clusters = clusters[ordered.index]
    traces = track(clusters.astype(str), grouping, 0, in_legend=False)
    rows = pd.concat([stretches(ordered[gene]).assign(y=y) for y, gene in enumerate(cells)])
    traces += [
        {
            "type": "bar",
            "orientation": "h",
            "base": own["start"].to_numpy() - 0.5,
            "x": own["length"].to_numpy(),
            "y": own["y"].to_numpy(),
            "width": 0.8,
            "marker": {"color": colour, "line": {"width": 0}},
            "name": kind.capitalize(),
            "hovertemplate": "%{y}: %{fullData.name}<extra></extra>",
        }
        for kind, colour in _COLOURS.items()
        if len(own := rows[rows["label"] == kind])
    ]
    count = cells.shape[1]
    top = count / (count + 1.3)
    shares = is_mutant.sum() / is_known.sum().clip(1)
    names = [f"{theme.label(gene, 14)} {share:.0%}" for gene, share in shares.items()]
    layout = {
        **cluster_axis(clusters, grouping, len(ordered)),
        "yaxis": row_axis(names) | {"ticktext": names, "domain": [0, top], "showgrid": False},
        "yaxis2": row_axis(["Cluster"])
        | {"domain": [1 - 1 / (count + 1.3), 1], "showgrid": False, "anchor": "x"},
        "barmode": "overlay",
        "legend": theme.LEGEND | {"itemclick": False, "itemdoubleclick": False},
    }
    caption = (
        f"Mutations that change the protein. Percentages are of the samples that were sequenced, "
        f"{is_known.any(axis=1).sum():,} of {len(cells):,}; gaps are those that were not."
        f"{_tests(run, list(cells))}"
    )
    data = pd.concat([clusters, ordered], axis=1).rename_axis("sample").reset_index()
    aspect = max(0.45, 0.22 + 0.036 * count)
    return Drawing("Mutations by cluster", Figure(traces, layout), data, caption, aspect)


def _tests(run: Run, genes: list[str]) -> str:
    table = run.tables.get("associations", pd.DataFrame(columns=["column", "q"]))
    q = (
        table.set_index("column")["q"]
        .reindex(list(map(mutations.trait_name, genes)))
        .set_axis(genes)
    )
    if q.isna().all():
        return " Cluster again to test them against the clusters."
    found = [f"{gene} ({p_text(value, 'q')})" for gene, value in q[q < SIGNIFICANCE].items()]
    verdict = f"Uneven between clusters: {examples(found, 6)}" if found else "None has q < 0.05"
    return (
        f" {verdict}, by permutation, with Benjamini–Hochberg correction over "
        f"{counted(len(table), 'trait')}."
    )
