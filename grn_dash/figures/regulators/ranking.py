"""The regulators or gene sets that stand out most, with their effects."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.regulators import wording
from grn_dash.figures.rows import ABOVE, row_axis, rows_aspect, vertical_line
from grn_dash.regulators.comparison import SIGNATURE, TIME
from grn_dash.regulators.stored import REGULATORS, Kind, ranking
from grn_dash.regulators.testing import DIFFERS, NO_EVIDENCE, STANDS_OUT

ROWS = 15
_SYMBOLS = {STANDS_OUT: "square", DIFFERS: "square-open", NO_EVIDENCE: "circle-open"}


def ranking_plot(run: Run, kind: Kind, contrast: str = "", count: int = ROWS) -> Drawing:
    table = ranking(run, kind, contrast)
    rows = table.dropna(subset="specificity_z").head(count)
    is_signature = run.summary["question"] == SIGNATURE
    rows = rows.assign(x=rows["specificity_z" if is_signature else "effect"], y=range(len(rows)))
    traces = [
        _points(rows[rows["verdict"] == verdict], verdict, symbol)
        for verdict, symbol in _SYMBOLS.items()
        if (rows["verdict"] == verdict).any()
    ]
    names = [name if kind is REGULATORS else wording.set_name(name) for name in rows.index]
    layout: dict[str, Any] = {
        "xaxis": {"rangemode": "tozero"},
        "yaxis": row_axis(names, 34),
        "shapes": [vertical_line(0)],
        "legend": ABOVE | {"itemclick": False, "itemdoubleclick": False},
        "showlegend": True,
    }
    traces += [_key(verdict) for verdict in _SYMBOLS if (rows["verdict"] == verdict).any()]
    caption = (
        f"The first {len(rows)} of {counted(len(table), kind.noun)}: those that stand out, and "
        "then the rest, each by z against random sets of genes. Red is more active, blue less, "
        "and a grey circle has no evidence. "
    )
    if is_signature:
        title = f"z against random sets<br>{theme.label(table['contrast'].iat[0], 34)}"
        caption += (
            f"Filled squares have q < 0.05 after {wording.CORRECTION}, in a test that has no "
            "samples and treats genes as independent."
        )
    else:
        title = wording.effect_title(run, "Change in activity")
        # Plotly draws an axis only if a trace uses it.
        traces.append({"type": "scatter", "x": [], "y": [], "yaxis": "y2", "showlegend": False})
        right = {"side": "right", "overlaying": "y", "showgrid": False}
        layout["yaxis2"] = row_axis([wording.signed(z) for z in rows["specificity_z"]]) | right
        layout["yaxis2"]["title"] = {"text": "z against random sets"}
        chosen = ", widened for the choice of a time" * (run.summary["question"] == TIME)
        caption += (
            f"Lines are 95% intervals{chosen}. Squares differ at q < 0.05 (moderated test of the "
            f"samples' scores, {wording.CORRECTION}); filled ones also beat random sets at "
            f"q < 0.05. {wording.design(run)}"
        )
    layout["xaxis"]["title"] = {"text": title}
    return Drawing(
        f"{kind.noun.capitalize()}s that stand out most",
        Figure(traces, layout),
        rows.drop(columns=["x", "y"]),
        caption,
        aspect=rows_aspect(len(rows)) + 0.2,
        selects=f"regulators.{kind.column}",
    )


def _key(verdict: str) -> dict[str, Any]:
    """In grey, since red and blue are signs."""
    marker = {"symbol": _SYMBOLS[verdict], "size": 7, "color": theme.NEUTRAL}
    point = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    return point | {"name": verdict.capitalize(), "marker": marker}


def _points(rows: pd.DataFrame, verdict: str, symbol: str) -> dict[str, Any]:
    colours = np.where(rows["x"] > 0, theme.ACTIVATES, theme.INHIBITS)
    q = rows["q" if "q" in rows else "specificity_q"]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "showlegend": False,
        "x": rows["x"].to_numpy(float),
        "y": rows["y"].to_numpy(),
        "marker": {
            "symbol": symbol,
            "size": 7,
            "color": theme.NO_EVIDENCE if verdict == NO_EVIDENCE else colours.tolist(),
        },
        "customdata": rows.index.to_numpy(str)[:, None],
        "hovertext": [f"{theme.label(n, 90)}: {verdict}, {p_text(p, 'q')}" for n, p in q.items()],
        "hoverinfo": "text",
    }
    if "high" not in rows:
        return trace
    line = {"color": theme.NEUTRAL, "thickness": 1, "width": 0}
    return trace | {"error_x": {"array": (rows["high"] - rows["effect"]).to_numpy(), **line}}
