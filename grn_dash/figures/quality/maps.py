"""Heat maps: traits against components, samples against each other, and cell mixture."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping
from grn_dash.figures.quality.colouring import SEQUENTIAL, coloured_groups
from grn_dash.figures.rows import row_axis
from grn_dash.figures.tracks import MOST_COLUMNS, track
from grn_dash.quality.stored import ranked_traits, sample_traits, samples_of
from grn_dash.quality.traits import is_grouping

MOST_TRAITS = 12
_MOST_NAMED, _LEAST_BRACKETED = 24, 10
_ASPECT = 0.72
_THIRDS = {"1 low": "#440154", "2 middle": "#21918c", "3 high": "#fde725"}


def associations_map(run: Run, trait: str = "") -> Drawing:
    """The strongest traits, every batch, and the chosen trait."""
    ranked, table = ranked_traits(run).index, run.tables["associations"]
    ranked = ranked[ranked.isin(table["trait"])]
    wanted = list(
        dict.fromkeys(n for n in [trait, *run.summary["batches"], *ranked] if n in ranked)
    )
    names = ranked[ranked.isin(wanted[:MOST_TRAITS])]
    components = run.tables["components"]
    data = table[table["trait"].isin(names)]
    x = pd.Index(components["component"]).get_indexer(data["component"])
    y = names.get_indexer(data["trait"])
    # Shapes stay vectors in an export, which a heat map would not.
    cells = [
        {"type": "rect", "x0": column - 0.48, "x1": column + 0.48, "y0": row - 0.46}
        | {"y1": row + 0.46, "layer": "below", "line": {"width": 0}}
        | {"fillcolor": theme.HIGHLIGHT, "opacity": round(0.04 + 0.9 * share, 2)}
        for column, row, share in zip(x.tolist(), y.tolist(), data["share"], strict=True)
    ]
    numbers = {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y,
        "text": [_printed(row.share, row.q) for row in data.itertuples()],
        "hovertext": [
            f"{theme.label(r.trait, 60)} and {r.component}: {r.share:.0%}, {p_text(r.q, 'q')}"
            for r in data.itertuples()
        ],
        "hoverinfo": "text",
        "customdata": data["trait"].to_numpy(str)[:, None],
    }
    layout = {
        "xaxis": {
            "range": [-0.5, len(components) - 0.5],
            "tickvals": list(range(len(components))),
            "ticktext": [f"{n + 1}<br>{share:.0%}" for n, share in enumerate(components["share"])],
            "tickangle": 0,
            "ticks": "",
            "showline": False,
            "title": {"text": "Component, and its share of variance"},
        },
        "yaxis": row_axis(list(names), 22) | {"showgrid": False},
        "shapes": cells,
    }
    caption = (
        "The percentage of each component that a trait explains (adjusted R²). Brackets and "
        "blanks do not reach q < 0.05 (F-test, Benjamini–Hochberg). Shown are "
        f"{len(names)} of {counted(len(ranked), 'trait')}, the strongest first, in up to "
        f"{counted(run.summary['samples'], 'sample')}."
    )
    title = "What goes with each component"
    return Drawing(title, Figure([numbers], layout), data, caption, _ASPECT, "quality.trait")


def _printed(share: float, q: float) -> str:
    percent = round(100 * share)
    if q < SIGNIFICANCE and percent:
        return str(percent)
    return f"({percent})" if percent >= _LEAST_BRACKETED else " "


def correlation_map(run: Run, trait: str = "") -> Drawing:
    names, r = run.summary["mapped"], np.array(run.arrays["correlations"])
    data = pd.DataFrame(r.copy(), pd.Index(names, name="sample"), names)
    np.fill_diagonal(r, np.nan)
    low, high = np.nanquantile(r, [0.005, 0.999])
    cells = _cells(r.round(4), "r", low, high, SEQUENTIAL)
    samples = samples_of(run).loc[names]
    is_named = (samples["outlier"] | samples["duplicate"]) | (len(names) <= _MOST_NAMED)
    rows = np.flatnonzero(is_named)
    # Duplicates lie side by side, where their names would overlap.
    rows = rows[np.diff(rows, prepend=-len(names)) >= len(names) / _MOST_NAMED / 1.2]
    y_axis = row_axis(samples.index[rows], 18) | {"tickvals": rows, "ticks": "outside"}
    figure = _under_track(run, trait, cells, y_axis, names, "Samples, in the same order")
    total = run.summary["samples"]
    some = f"{len(names):,} of {total:,} samples, the outliers and duplicates and others evenly "
    some = some + "spaced along PC1" if len(names) < total else counted(total, "sample")
    caption = (
        f"Pearson’s r over {run.summary['genes']:,} genes between {some}, ordered by "
        f"average-linkage clustering. The median is {np.nanmedian(r):z.3f}."
    )
    data = data.reset_index(allow_duplicates=True)
    return Drawing("Correlation between samples", figure, data, caption, _ASPECT)


def mixture_map(run: Run, trait: str = "") -> Drawing:
    traits = sample_traits(run)
    scores = traits[run.summary["cell_types"]]
    keys = pd.DataFrame({"trait": _groups(run, trait)[0], "score": scores.iloc[:, 0]})
    order = keys.sort_values(["trait", "score"]).index
    step = -(-len(order) // MOST_COLUMNS)
    shown = order[::step]
    cells = _cells(
        scores.loc[shown].to_numpy(np.float32).T.round(2), "Score", -2, 2, theme.DIVERGING
    )
    y_axis = row_axis([name.removesuffix(" score") for name in scores])
    by = f"{theme.label(trait)}, then " * bool(trait) + scores.columns[0]
    figure = _under_track(run, trait, cells, y_axis, list(shown), f"Samples, by {by}")
    caption = (
        f"The mean z-score of each cell type’s markers in {counted(len(order), 'sample')}"
        f"{f', of which one in {step} is drawn' * (step > 1)}. Scores compare samples and are no "
        "fractions of cells. Only cell types whose markers move together are scored."
    )
    data = traits.loc[order, list(dict.fromkeys([*filter(None, [trait]), *scores]))]
    return Drawing("Cell mixture", figure, data.reset_index(), caption, _ASPECT)


def _cells(z: np.ndarray, name: str, low: float, high: float, colours: Any) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": np.ascontiguousarray(z),
        "zmin": float(low),
        "zmax": float(high),
        "colorscale": colours,
        "colorbar": {"title": {"text": name}, "y": 0, "yanchor": "bottom", "len": 0.32},
        "hovertemplate": f"{name} %{{z:.3f}}<extra></extra>",
        "hoverongaps": False,
    }


def _groups(run: Run, trait: str) -> tuple[pd.Series, Grouping]:
    """A number is drawn by thirds."""
    if not trait:
        return pd.Series("", samples_of(run).index), Grouping("", ())
    values = sample_traits(run)[trait]
    if is_grouping(values):
        return coloured_groups(values)
    thirds = ((values.rank() - 0.5) * 3 // values.count()).map(dict(enumerate(_THIRDS)))
    return thirds, Grouping(trait, _THIRDS, palette=_THIRDS)


def _under_track(
    run: Run, trait: str, cells: dict[str, Any], y_axis: dict, samples: list[str], title: str
) -> Figure:
    rows, columns = cells["z"].shape
    layout = {
        "xaxis": {"range": [-0.5, columns - 0.5], "title": {"text": title}}
        | {"showticklabels": False, "ticks": "", "showline": False},
        "yaxis": y_axis | {"range": [rows - 0.5, -0.5], "showgrid": False},
    }
    if not trait:
        return Figure([cells], layout)
    labels, grouping = _groups(run, trait)
    strip = {"domain": [0.955, 1], "range": [0.5, -0.5], "showgrid": False, "anchor": "x"}
    layout["yaxis"]["domain"] = [0, 0.945]
    others: dict[str, Any] = {
        "yaxis2": row_axis([trait], 18) | strip,
        "legend": {"y": 1, "yanchor": "top", "itemclick": False, "itemdoubleclick": False},
    }
    return Figure([cells, *track(labels[samples], grouping, 0, in_legend=True)], layout | others)
