"""Samples as points: on principal components, by depth, and by distance to their neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.data.depth import READS
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.quality.colouring import SEQUENTIAL, UNKNOWN, coloured_groups
from grn_dash.figures.rows import vertical_line
from grn_dash.quality.neighbours import FEWEST_IN_COHORT
from grn_dash.quality.stored import sample_traits, samples_of
from grn_dash.quality.traits import is_grouping

_MOST_LABELS = 8
_ASPECT = 0.72
_RINGS = " Rings mark outliers and duplicates."
_DEPTHS = {READS: "Reads in genes", "median": "Median expression"}
_SPREADS = {"genes_detected": "Genes detected", "interquartile_range": "Interquartile range"}


def components_plot(run: Run, trait: str = "", x: str = "PC1", y: str = "PC2") -> Drawing:
    shares = run.tables["components"].set_index("component")["share"]
    y = y if y in shares else x
    titles = [f"{name} ({shares[name]:.1%} of the variance)" for name in (x, y)]
    figure, data = _scatter(run, trait, x, y, titles)
    caption = (
        f"{counted(len(data), 'sample')}, on the centred log expression of the "
        f"{run.summary['variable_genes']:,} most variable genes."
    )
    tests = run.tables["associations"].set_index(["trait", "component"])["share"]
    if parts := [f"{tests[trait, n]:.0%} of {n}" for n in {x: 0, y: 0} if (trait, n) in tests]:
        caption += f" Colours show {trait}, which explains {' and '.join(parts)} (adjusted R²)."
    return Drawing("Principal components", figure, data, caption + _ringed(run), _ASPECT)


def depth_plot(run: Run, trait: str = "") -> Drawing:
    samples = samples_of(run)
    x, y = (next(name for name in names if name in samples) for names in (_DEPTHS, _SPREADS))
    figure, data = _scatter(run, trait, x, y, [_DEPTHS[x], _SPREADS[y]])
    low, middle, high = data[x].quantile([0, 0.5, 1])
    caption = (
        f"Each of {counted(len(data), 'sample')} has {low:,.0f} to {high:,.0f} reads, with a "
        f"median of {middle:,.0f}. All other figures use normalised values."
        if x == READS
        else f"The level and breadth of expression in {counted(len(data), 'sample')}. Reads are "
        "known only from a file of raw counts."
    )
    if x == READS:
        figure.layout["xaxis"]["rangemode"] = "tozero"
    title = "Depth" if x == READS else "Level and breadth"
    return Drawing(title, figure, data, caption + _ringed(run), _ASPECT)


def neighbours_plot(run: Run, trait: str = "") -> Drawing:
    summary = run.summary
    which = "third nearest" if summary["samples"] >= FEWEST_IN_COHORT else "nearest"
    titles = ["Separation from the nearest sample (× usual)", "Isolation (× usual)"]
    figure, data = _scatter(run, trait, "separation", "isolation", titles)
    near, far = summary["duplicate_below"], summary["outlier_from"]
    across = {"x0": 0, "x1": 1, "xref": "paper", "y0": far, "y1": far, "yref": "y"}
    figure.layout["shapes"] = [vertical_line(near), vertical_line(0) | across]
    figure.layout["xaxis"]["range"] = [-0.08, 1.15 * max(data["separation"].max(), 1)]
    figure.layout["yaxis"]["range"] = [-0.08, 1.15 * max(data["isolation"].max(), far)]
    caption = (
        f"Distances over {summary['genes']:,} genes in {counted(len(data), 'sample')}. Outliers "
        f"lie above the horizontal line: their {which} sample is at least {far:.2f} times as far "
        f"as is usual. Duplicates lie left of the vertical line, at under {near} times, unless "
        "they are known to be of one patient."
    )
    data = data.assign(nearest=samples_of(run)["nearest"].to_numpy())
    return Drawing("Outliers and duplicates", figure, data, caption, _ASPECT)


def _scatter(
    run: Run, trait: str, x: str, y: str, titles: list[str]
) -> tuple[Figure, pd.DataFrame]:
    samples = samples_of(run)
    size = 9 if len(samples) < FEWEST_IN_COHORT else 5.5 if len(samples) < 2000 else 3

    def points(rows: pd.DataFrame, **marker: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": rows[x].to_numpy(np.float32),
            "y": rows[y].to_numpy(np.float32),
            "text": [theme.label(name, 40) for name in rows.index],
            "hoverinfo": "text",
            "marker": {"size": size, "opacity": 0.85, **marker},
            "showlegend": False,
        }

    layout: dict[str, Any] = {
        "xaxis": {"title": {"text": titles[0]}},
        "yaxis": {"title": {"text": titles[1]}},
        "legend": theme.LEGEND,
    }
    values = sample_traits(run)[trait] if trait else pd.Series(np.nan, samples.index)
    traces = []
    if len(unknown := samples[values.isna()]):
        colour = UNKNOWN if trait else theme.NEUTRAL
        traces.append(
            points(unknown, color=colour) | {"name": "Unknown", "showlegend": bool(trait)}
        )
    if trait and is_grouping(values):
        labels, grouping = coloured_groups(values)
        layout["legend"] = theme.LEGEND | {"title": {"text": theme.label(trait, 20)}}
        for level, colour in grouping.colours.items():
            named: dict[str, Any] = {
                "name": theme.label(grouping.name(level), 18),
                "legendgroup": level,
            }
            named |= {"showlegend": True, "hoverinfo": "text+name"}
            traces.append(points(samples[labels == level], color=colour) | named)
    elif trait:
        known = values.dropna()
        traces.append(
            points(samples.loc[known.index], color=known.to_numpy(), coloraxis="coloraxis")
        )
        bar = {"title": {"text": theme.label(trait), "side": "right"}}
        layout["coloraxis"] = {"colorscale": SEQUENTIAL, "colorbar": bar}
    if len(named_rows := samples[samples["outlier"] | samples["duplicate"]]):
        traces.append(points(named_rows, size=size + 7, symbol="circle-open", color=theme.NEUTRAL))
        layout["annotations"] = _names(run, x, y)
    data = samples[list(dict.fromkeys([x, y, "outlier", "duplicate"]))]
    if trait:
        data = data.join(values, rsuffix=" (trait)")
    return Figure(traces, layout), data.reset_index()


def _names(run: Run, x: str, y: str) -> list[dict[str, Any]]:
    """One label for each outlier and each set of duplicates, on the side with more room."""
    samples = samples_of(run)
    sets = [[name] for name in samples.index[samples["outlier"]]]
    # Elsewhere duplicates lie in the crowd, which their names would hide.
    sets += run.summary["duplicates"] if x == "separation" else []
    middle = (samples[x].min() + samples[x].max()) / 2
    labels = []
    for names in sets if len(sets) <= _MOST_LABELS else []:
        at = samples.loc[names[0]]
        is_left = at[x] < middle
        labels.append(
            {
                "x": float(at[x]),
                "y": float(at[y]),
                "text": "<br>".join(theme.label(name, 18) for name in names[:3]),
                "showarrow": False,
                "xanchor": "left" if is_left else "right",
                "xshift": 8 if is_left else -8,
            }
        )
    return labels


def _ringed(run: Run) -> str:
    return _RINGS * bool(samples_of(run)[["outlier", "duplicate"]].any(axis=None))
