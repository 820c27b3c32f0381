"""The volcano plot."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_points import point_labels
from grn_dash.figures.regulators import wording
from grn_dash.regulators.comparison import SIGNATURE

LABELS_PER_SIDE = 4
# Points closer than one part in this many of an axis cover each other, so one stands for all.
_GRID = 130


def has_volcano(run: Run) -> bool:
    genes = run.tables["genes"]
    return "log2_fold_change" in genes and ("p" in genes or "q" in genes)


def volcano(run: Run, chosen: str = "") -> Drawing:
    table = run.tables["genes"].drop(columns="row")
    height = "p" if "p" in table else "q"
    genes = table.dropna(subset=["log2_fold_change", height]).reset_index(drop=True)
    genes["x"], genes["y"] = genes["log2_fold_change"], -np.log10(genes[height].clip(1e-300))
    side = np.sign(genes["x"]) * (genes["q"] < SIGNIFICANCE if "q" in genes else 0)
    reach, top = 1.08 * genes["x"].abs().max() or 1, 1.1 * genes["y"].max() or 1
    named = genes[side != 0].groupby(side).head(LABELS_PER_SIDE).index
    named = named.union(genes.index[genes["gene"] == chosen])
    cells = (genes[["x", "y"]] / (2 * reach, top) * _GRID).round().assign(side=side)
    is_drawn = ~cells.duplicated() | genes.index.isin(named)
    kinds = {
        0: ("Other", theme.NO_EVIDENCE),
        -1: ("Down", theme.INHIBITS),
        1: ("Up", theme.ACTIVATES),
    }
    traces = [
        _points(genes[is_drawn & (side == sign)], f"{name} ({(side == sign).sum():,})", colour)
        for sign, (name, colour) in kinds.items()
    ]
    if (ringed := genes[genes["gene"] == chosen]).size:
        ring = {"symbol": "circle-open", "size": 10, "color": theme.HIGHLIGHT}
        traces.append(_points(ringed, "", "") | {"marker": ring, "showlegend": False})
    x_title = wording.effect_title(run, "log<sub>2</sub> fold change")
    layout = {
        "xaxis": {"title": {"text": x_title}, "range": [-reach, reach]},
        "yaxis": {"title": {"text": f"−log<sub>10</sub> {height}"}, "range": [-0.02 * top, top]},
        "legend": theme.LEGEND,
    }
    rows = named.to_numpy()
    labels = point_labels(genes, layout, rows, list(genes["gene"][rows]))
    test = (
        "as in the table that was loaded."
        if run.summary["question"] == SIGNATURE
        else f"by a moderated linear model with {wording.CORRECTION}. {wording.design(run)}"
    )
    caption = (
        f"{counted(len(genes), 'gene')}; coloured ones have q < 0.05, {test} Of points that "
        "cover each other, one is drawn."
    )
    figure = Figure(traces, layout | {"annotations": labels})
    return Drawing("Volcano plot", figure, table, caption, 0.85, selects="regulators.gene")


def _points(genes: pd.DataFrame, name: str, colour: str) -> dict:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": genes["x"].to_numpy(np.float32),
        "y": genes["y"].to_numpy(np.float32),
        "text": [theme.label(gene) for gene in genes["gene"]],
        "customdata": genes[["gene"]].to_numpy(str),
        "marker": {"color": colour, "size": 3.5, "opacity": 0.75},
        "hovertemplate": "%{text}: %{x:.2f}<extra></extra>",
    }
