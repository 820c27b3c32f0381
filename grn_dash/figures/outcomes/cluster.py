"""How good the clusters are, and what they are made of."""

import numpy as np

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.data.doubts import doubt_sentence, doubts_of, with_doubts
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping
from grn_dash.figures.outcomes.wording import by_silhouette, cluster_grouping, marked_name, measure
from grn_dash.figures.rows import ABOVE, row_axis, rows_aspect, vertical_line


def silhouette_plot(run: Run) -> Drawing:
    samples, grouping = by_silhouette(run), cluster_grouping(run)
    clusters = run.tables["clusters"].set_index("cluster", drop=False)
    clusters, gap = clusters.loc[samples["cluster"].unique()], 0.03 * len(samples)
    starts = np.r_[0, (clusters["samples"] + gap).cumsum()[:-1]]
    traces = []
    for start, cluster in zip(starts, clusters.index, strict=True):
        widths = samples[samples["cluster"] == cluster]
        traces.append(
            {
                "type": "scatter",
                "x": np.r_[widths["silhouette"], widths["silhouette"].iat[-1]],
                "y": start + np.arange(len(widths) + 1),
                "mode": "lines",
                "line": {"width": 0, "shape": "vh"},
                "fill": "tozerox",
                "fillcolor": grouping.colour(str(cluster)),
                "hovertemplate": f"Cluster {cluster}: %{{x:.2f}}<extra></extra>",
            }
        )
    names = [
        f"{grouping.name(str(row.cluster))}: n = {row.samples:,}, stability {row.stability:.2f}"
        for row in clusters.itertuples()
    ]
    rows = {"tickvals": starts + clusters["samples"] / 2, "showgrid": False}
    layout = {
        "xaxis": {"title": {"text": "Silhouette width"}},
        "yaxis": row_axis(names, 40) | rows | {"range": [len(samples) + gap * len(names), -gap]},
        "shapes": [vertical_line(run.summary["silhouette"])],
        "showlegend": False,
    }
    caption = (
        f"Silhouette width of each of {counted(len(samples), 'sample')}, from −1 (nearer another "
        f"cluster) to 1; the dotted line is the mean, {run.summary['silhouette']:.2f}. Stability "
        f"is the mean Jaccard index over {run.parameters['bootstraps']} bootstrap resamples: above "
        "0.75 is stable, and below 0.6 should not be trusted."
    )
    return Drawing("Silhouette and stability", Figure(traces, layout), samples, caption)


def cluster_count_plot(run: Run) -> Drawing:
    table = run.tables["cluster_counts"]
    chosen = table["clusters"] == run.summary["clusters"]
    trace = {
        "type": "scatter",
        "x": table["clusters"].to_numpy(),
        "y": table["silhouette"].to_numpy(),
        "mode": "lines+markers",
        "line": {"color": theme.NEUTRAL, "width": 1},
        "marker": {
            "color": list(np.where(chosen, theme.HIGHLIGHT, theme.NEUTRAL)),
            "size": np.where(chosen, 10, 6),
            "opacity": 1,
        },
        "hovertemplate": "%{x} clusters: %{y:.3f}<extra></extra>",
    }
    layout = {
        "xaxis": {"title": {"text": "Number of clusters"}, "tickvals": trace["x"]},
        "yaxis": {"title": {"text": "Mean silhouette width"}, "rangemode": "tozero"},
    }
    caption = (
        f"Mean silhouette width of {counted(run.summary['samples'], 'sample')} when the same "
        f"method makes other numbers of clusters; this run has {run.summary['clusters']}. Choose "
        "the number here, not by its survival curves."
    )
    return Drawing("How many clusters?", Figure([trace], layout), table, caption)


def composition_plot(run: Run, column: str) -> Drawing:
    """The share of each level of a clinical column in each cluster."""
    tracks = run.tables["tracks"]
    known = tracks[tracks["column"] == column].merge(run.tables["samples"], on="sample")
    counts = known.groupby(["cluster", "level"]).size().unstack(fill_value=0)
    levels, clusters = Grouping(column, run.summary["track_levels"][column]), cluster_grouping(run)
    counts = counts.loc[list(map(int, clusters.ordered(counts.index.astype(str))))]
    totals = counts.sum(axis=1)
    rows = [f"{clusters.name(str(k), f'Cluster {k}')} ({n:,})" for k, n in totals.items()]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": theme.label(levels.name(level), 18),
            "legendgroup": level,
            "x": (counts[level] / totals).to_numpy(),
            "y": np.arange(len(counts)),
            "customdata": counts[level].to_numpy(),
            "marker": {"color": colour},
            "hovertemplate": "%{customdata} samples, %{x:.0%}",
        }
        for level, colour in levels.colours.items()
        if level in counts
    ]
    layout = {
        "barmode": "stack",
        "xaxis": {"title": {"text": "Share of samples"}, "tickformat": ".0%", "range": [0, 1.04]},
        "yaxis": row_axis(rows),
        "legend": ABOVE | {"traceorder": "normal"},
    }
    test = run.tables["associations"].set_index("column").loc[column]
    caption = (
        f"{column} in each cluster, among the {counted(len(known), 'sample')} where it is known. "
        f"Cramér's V = {test['cramers_v']:.2f}; permutation {p_text(test['p'])} (the least "
        f"possible is 0.001), {p_text(test['q'], 'q')} over all clinical columns."
    )
    data = counts.stack().rename("samples").reset_index()
    aspect = rows_aspect(len(counts) + len(traces) // 2)
    return Drawing(f"Clusters by {column}", Figure(traces, layout), data, caption, aspect)


def marker_plot(run: Run, cluster: int, most: int = 12) -> Drawing:
    """The entities that best tell one cluster from the rest."""
    markers = run.tables["markers"]
    best = markers[(markers["cluster"] == cluster) & markers["representative"]].head(most)
    grouping = cluster_grouping(run)
    inside = theme.label(grouping.name(str(cluster), f"Cluster {cluster}"))
    sides = {
        "mean_inside": (inside, {"color": grouping.colour(str(cluster))}),
        "mean_outside": ("Other samples", {"color": theme.NEUTRAL, "symbol": "circle-open"}),
    }
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": best[column].to_numpy(),
            "y": np.arange(len(best)),
            "marker": marker | {"size": 7},
            "customdata": [[entity] for entity in best["entity"]],
            "hovertext": [
                f"{theme.label(row.entity, 80)}: AUC {row.auc:.2f}" for row in best.itertuples()
            ],
            "hoverinfo": "text",
        }
        for column, (name, marker) in sides.items()
    ]
    layout = {
        "xaxis": {"title": {"text": f"Mean {measure(run)}"}},
        "yaxis": row_axis([marked_name(run, name, 27) for name in best["entity"]]),
        "shapes": [vertical_line(0)],
        "legend": ABOVE,
    }
    size = run.tables["clusters"]["samples"].iat[cluster - 1]
    caption = (
        f"The {len(best)} entities whose activity best separates cluster {cluster} (n = {size:,}) "
        f"from the other {run.summary['samples'] - size:,} samples, by area under the ROC curve, "
        "omitting any that correlates above 0.9 with one shown. There is no test, because the "
        "clusters were made from these activities."
        f"{doubt_sentence(best['entity'], doubts_of(run))}"
    )
    return Drawing(
        f"What distinguishes {grouping.name(str(cluster), f'cluster {cluster}')}",
        Figure(traces, layout),
        with_doubts(best, "entity", doubts_of(run)),
        caption,
        rows_aspect(len(best)),
        selects="gene",
    )
