"""A frozen model in a second cohort: its assignments, curves and C-index."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.outcomes.wording import cluster_grouping, short_name
from grn_dash.figures.rows import row_axis, rows_aspect, vertical_line
from grn_dash.figures.tracks import cluster_places
from grn_dash.figures.validation.findings import HOLDS
from grn_dash.figures.validation.wording import interval, model_sentence, sides
from grn_dash.validation.declarations import NEIGHBOURS
from grn_dash.validation.stored import BOTH, CLINICAL, MODEL

MOST_FEATURES = 15


def frozen_curves(validation: Run) -> Drawing:
    drawing, (first, second) = kaplan_meier(validation), sides(validation)
    what = "clusters" if validation.summary["of"] == "cluster" else "model and its median cut"
    caption = f"{drawing.caption} The patients are those of {second}; the {what} come from {first}."
    return replace(drawing, caption=caption)


def c_index_plot(validation: Run) -> Drawing:
    table, summary = validation.tables["discrimination"], validation.summary
    own = "Clusters" if summary["of"] == "cluster" else "Model"
    names = {MODEL: own, CLINICAL: "Clinical", BOTH: f"Clinical + {own.lower()}"}
    c = table["c_index"].to_numpy()
    holds = [summary["replicated"], False, bool(summary["adds_to_covariates"])][: len(table)]
    bars = {"array": table["upper"] - c, "arrayminus": c - table["lower"], "width": 0}
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": c,
        "y": np.arange(len(table)),
        "error_x": bars | {"color": theme.NEUTRAL, "thickness": 1},
        "marker": {
            "symbol": "square",
            "size": 7,
            "color": np.where(holds, HOLDS, theme.NEUTRAL),
        },
        "hovertext": [
            f"{row['patients']:,} patients, {row['events']:,} events" for _, row in table.iterrows()
        ],
        "hoverinfo": "text",
    }
    # Plotly draws an axis only if a trace uses it.
    on_right = {"type": "scatter", "x": [], "y": [], "yaxis": "y2"}
    limits = [min(table["lower"].min(), 0.45) - 0.02, max(table["upper"].max(), 0.7) + 0.02]
    layout = {
        "xaxis": {"title": {"text": "C-index (95% CI)"}, "range": limits},
        "yaxis": row_axis([names[name] for name in table["predictor"]]),
        "yaxis2": row_axis([interval(row) for _, row in table.iterrows()])
        | {"side": "right", "overlaying": "y", "showgrid": False},
        "shapes": [vertical_line(0.5)],
        "showlegend": False,
    }
    caption = f"{model_sentence(validation)} Chance is 0.5."
    if summary["of"] == "cluster":
        caption += f" Clusters are ordered by their survival in {sides(validation)[0]}."
    if len(table) > 1:
        caption += (
            f" The clinical rows are fitted to the {counted(table['patients'].iat[-1], 'patient')} "
            "with every covariate, which flatters them a little."
        )
    if summary["first_p"] is not None:
        c_index = (
            f"C = {summary['first_c_index']:.2f}, " if summary["first_c_index"] else "log-rank "
        )
        caption += f" In {sides(validation)[0]}: {c_index}{p_text(summary['first_p'])}."
    figure = Figure([points, on_right], layout)
    return Drawing("C-index", figure, table, caption, rows_aspect(len(table)))


def assignment_plot(validation: Run) -> Drawing:
    samples, clusters = validation.tables["samples"], validation.tables["clusters"]
    grouping = cluster_grouping(validation)
    places = cluster_places(samples["cluster"], grouping)
    ordered = samples.iloc[np.lexsort([-samples["confidence"], places])]
    ordered = ordered.assign(place=np.arange(len(ordered)) + 1)
    traces = [
        {
            "type": "bar",
            "name": f"{theme.label(grouping.name(str(cluster)))} (n = {len(rows):,})",
            "legendgroup": str(cluster),
            "x": rows["place"],
            "y": rows["confidence"],
            "hovertext": [theme.label(name, 48) for name in rows["sample"]],
            "marker": {"color": grouping.colour(str(cluster)), "line": {"width": 0}},
            "hovertemplate": "%{hovertext}: %{y:.0%}<extra></extra>",
        }
        for cluster, rows in ordered.groupby("cluster", sort=False)
    ]
    layout = {
        "xaxis": {"title": {"text": "Samples, by assigned cluster"}, "showticklabels": False},
        "yaxis": {"title": {"text": "Confidence"}, "range": [0, 1], "tickformat": ".0%"},
        "legend": theme.LEGEND,
        "showlegend": True,
        "bargap": 0,
    }
    first, second = sides(validation)
    before = np.average(clusters["silhouette_first"], weights=clusters["samples_first"])
    caption = (
        f"{counted(len(samples), 'sample')} of {second}. Confidence is the weighted share of a "
        f"sample's {NEIGHBOURS} nearest in {first} that belong to its cluster. Every sample is "
        "placed somewhere, so judge whether the clusters exist there by their mean silhouette: "
        f"{samples['silhouette'].fillna(0).mean():.2f}, against {before:.2f} in {first}."
    )
    return Drawing("Assigned clusters", Figure(traces, layout), samples, caption, aspect=0.5)


def measured_plot(validation: Run) -> Drawing:
    features = validation.tables["features"]
    weights = features["weight" if "weight" in features else "coefficient"].abs()
    shown = features.loc[weights.nlargest(MOST_FEATURES).index]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shown["measured"],
        "y": np.arange(len(shown)),
        "marker": {"color": theme.NEUTRAL},
        "hovertemplate": "%{x:.0%}<extra></extra>",
    }
    layout = {
        "xaxis": {"title": {"text": "Share measured"}, "range": [0, 1], "tickformat": ".0%"},
        "yaxis": row_axis([short_name(name) for name in shown["feature"]], 30),
    }
    caption = (
        f"The genes of {validation.summary['second']} measure {validation.summary['measured']:.0%} "
        f"of the model, by weight; these are the heaviest {len(shown):,} of its "
        f"{counted(len(features), 'feature')}. For an activity or a link, the share is how much of "
        "its variance in the first cohort those genes recover; for a score, that of its weights."
    )
    figure = Figure([bars], layout)
    return Drawing("How much is measured", figure, features, caption, rows_aspect(len(shown)))


def agreement_plot(validation: Run) -> Drawing:
    samples, second = validation.tables["samples"], theme.label(validation.summary["second"], 40)
    if "risk" in samples:
        marker = {"color": theme.NEUTRAL, "size": 5, "opacity": 0.7}
        ends = {"x": samples["risk"], "y": samples["risk_other"]}
        traces = [{"type": "scatter", "mode": "markers", "marker": marker, **ends}]
        titles, more = ("Cross-validated risk in this run", f"In {second}"), {}
    else:
        counts = pd.crosstab(samples["cluster"], samples["cluster_other"])
        colours = theme.group_colours(counts.columns.astype(str))
        traces = [
            {"type": "bar", "name": name, "x": counts.index, "y": counts[int(name)]}
            | {"marker": {"color": colour}}
            for name, colour in colours.items()
        ]
        titles = "Cluster in this run", "Samples"
        more = {"barmode": "stack", "legend": theme.LEGEND | {"title": {"text": f"In {second}"}}}
    layout: dict[str, Any] = {
        f"{axis}axis": {"title": {"text": text}} for axis, text in zip("xy", titles, strict=True)
    }
    if more:
        layout["xaxis"] |= {"type": "category"}
    return Drawing("Agreement", Figure(traces, layout | more), samples, model_sentence(validation))
