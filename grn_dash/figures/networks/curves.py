"""ROC and precision–recall curves against a known network."""

from typing import Any

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.networks.wording import method_label, setting_colour
from grn_dash.networks.evaluate.accuracy import ALL_PAIRS

_CHANCE = {
    "type": "line",
    "line": {"color": theme.NO_EVIDENCE, "dash": "dot", "width": 1},
    "layer": "below",
}
DIAGONAL = _CHANCE | {"x0": 0, "y0": 0, "x1": 1, "y1": 1}
# A longer legend would be cut off beside the curves in one printed column.
_MOST_BESIDE = 8
_BELOW = {
    "orientation": "h",
    "yref": "container",
    "y": 0,
    "x": 0,
    "maxheight": 0.78,
}
_UNIT_AXIS = {"range": [-0.02, 1.02], "nticks": 4}


def rows_of(run: Run, name: str, scope: str, method: str = "") -> pd.DataFrame:
    """A table's rows for one scope, and for one method if it is given."""
    table = run.tables[name]
    return table[(table["scope"] == scope) & ((table["method"] == method) | (not method))]


def pairs_text(run: Run, scope: str) -> str:
    row = rows_of(run, "accuracy", scope).iloc[0]
    among = "" if scope == ALL_PAIRS else " of known regulators"
    return f"{counted(row['known'], 'known edge')} among {row['pairs']:,} ordered pairs{among}"


def roc(run: Run, scope: str = ALL_PAIRS, method: str = "") -> Drawing:
    table = rows_of(run, "curves", scope, method).drop(columns="precision")
    traces = [
        trace | {"x": [0, *rows["false_positive_rate"]], "y": [0, *rows["recall"]]}
        for trace, rows in _lines(run, table, scope, "auc")
    ]
    layout = _layout("False positive rate", "True positive rate", "AUC", DIAGONAL)
    caption = (
        f"{pairs_text(run, scope)}; a reversed edge counts as false. A method should beat both "
        "plain correlation and itself on shuffled data."
    )
    return _drawing("ROC", traces, layout, table, caption)


def precision_recall(run: Run, scope: str = ALL_PAIRS, method: str = "") -> Drawing:
    table = rows_of(run, "curves", scope, method).drop(columns="false_positive_rate")
    traces = [
        trace
        | {"x": [0, *rows["recall"]], "y": [rows["precision"].iat[0], *rows["precision"]]}
        | {"line": trace["line"] | {"shape": "vh"}}
        for trace, rows in _lines(run, table, scope, "aupr")
    ]
    chance = rows_of(run, "accuracy", scope)["aupr_by_chance"].iat[0]
    level = _CHANCE | {"x0": 0, "x1": 1, "y0": chance, "y1": chance}
    caption = (
        f"{pairs_text(run, scope)}. AUPR is the average precision; by chance it is {chance:.2g}, "
        "the dotted level."
    )
    layout = _layout("Recall", "Precision", "AUPR", level)
    return _drawing("Precision and recall", traces, layout, table, caption)


def _drawing(
    title: str, traces: list[Any], layout: dict[str, Any], table: pd.DataFrame, caption: str
) -> Drawing:
    if len(traces) <= _MOST_BESIDE:
        return Drawing(title, Figure(traces, layout), table, caption, 0.62)
    legend = _BELOW | {"title": layout["legend"]["title"] | {"side": "top"}}
    return Drawing(title, Figure(traces, layout | {"legend": legend}), table, caption, 1.1)


def _lines(
    run: Run, table: pd.DataFrame, scope: str, area: str
) -> list[tuple[dict[str, Any], pd.DataFrame]]:
    areas = rows_of(run, "accuracy", scope).set_index(["method", "setting"])[area].to_dict()
    both = table["method"].nunique() > 1
    lines = []
    for (method, setting), rows in table.groupby(["method", "setting"], sort=False):
        dash = "dash" if both and method == "CCA" else "solid"
        trace = {
            "type": "scatter",
            "mode": "lines",
            "name": f"{areas[method, setting]:.3f} {method_label(method, setting)}",
            "line": {"color": setting_colour(setting), "dash": dash, "width": 1.5},
            "hovertemplate": "%{x:.2f}, %{y:.2f}",
        }
        lines.append((trace, rows))
    return lines


def _layout(x: str, y: str, area: str, chance: dict[str, Any]) -> dict[str, Any]:
    return {
        "xaxis": _UNIT_AXIS | {"title": {"text": x}},
        "yaxis": _UNIT_AXIS | {"title": {"text": y}},
        "legend": {"title": {"text": area}},
        "shapes": [chance],
    }
