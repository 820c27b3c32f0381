"""Every method and prior side by side, one to a row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import p_text
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.networks.curves import pairs_text, rows_of
from grn_dash.figures.networks.wording import SETTINGS, method_label, setting_colour, setting_label
from grn_dash.figures.rows import ABOVE, row_axis, rows_aspect, vertical_line
from grn_dash.networks.evaluate.accuracy import ALL_PAIRS

CLUSTERED = "with errors clustered by regulator and by target"


def auc_intervals(run: Run, scope: str = ALL_PAIRS, method: str = "") -> Drawing:
    table = rows_of(run, "accuracy", scope, method)
    table = table[["method", "setting", "auc", "auc_low", "auc_high"]]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": table["auc"],
        "y": np.arange(len(table)),
        "error_x": {
            "array": table["auc_high"] - table["auc"],
            "arrayminus": table["auc"] - table["auc_low"],
            "color": theme.NEUTRAL,
            "thickness": 1,
            "width": 0,
        },
        "marker": {"size": 8, "color": [setting_colour(name) for name in table["setting"]]},
        "hovertemplate": "AUC %{x:.3f}<extra></extra>",
    }
    axis = {"title": {"text": "AUC (95% CI)"}}
    figure = _rows_figure(table, [points], axis, [f"{auc:.3f}" for auc in table["auc"]])
    figure.layout.update(shapes=[vertical_line(0.5)], showlegend=False)
    caption = f"Area under the ROC curve for {pairs_text(run, scope)}, {CLUSTERED}."
    return Drawing("Accuracy of each method", figure, table, caption, rows_aspect(len(table)))


def known_against_other(run: Run, scope: str = ALL_PAIRS, method: str = "") -> Drawing:
    accuracy = rows_of(run, "accuracy", scope, method)
    table = rows_of(run, "distributions", scope, method)
    table = table.merge(accuracy[["method", "setting", "rank_sum_p"]])
    boxes = []
    for group, shift, colour in (("known", -0.2, theme.HIGHLIGHT), ("other", 0.2, theme.NEUTRAL)):
        rows = table[table["group"] == group]
        boxes.append(
            {
                "type": "box",
                "orientation": "h",
                "name": group.capitalize(),
                "y": np.arange(len(rows)) + shift,
                **{name: rows[name] for name in ("q1", "median", "q3")},
                "lowerfence": rows["p5"],
                "upperfence": rows["p95"],
                "width": 0.32,
                "line": {"color": colour, "width": 1},
                "hoverinfo": "x",
            }
        )
    notes = _p_notes(accuracy["rank_sum_p"])
    figure = _rows_figure(accuracy, boxes, {"title": {"text": "Score"}}, notes)
    caption = (
        f"Scores of {pairs_text(run, scope)}: median, quartiles, and 5th to 95th percentile. p is "
        "from the paper's one-sided rank-sum test, uncorrected. It takes pairs to be independent, "
        "so it is optimistic: go by the AUC's interval."
    )
    return Drawing(
        "Known against other pairs", figure, table, caption, rows_aspect(len(accuracy)) + 0.1
    )


def directionality(run: Run, method: str = "") -> Drawing:
    table = rows_of(run, "accuracy", ALL_PAIRS, method)
    counts = ["forward_higher", "reverse_higher", "forward_minus_reverse", "direction_p"]
    table = table[["method", "setting", *counts]]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": table[column],
            "y": np.arange(len(table)),
            "marker": {"color": colour},
            "customdata": table["forward_minus_reverse"],
            "hovertemplate": "%{x} edges; mean forward − reverse score %{customdata:.3f}",
        }
        for column, name, colour in (
            ("forward_higher", "Known direction", theme.HIGHLIGHT),
            ("reverse_higher", "Reverse", theme.NO_EVIDENCE),
        )
    ]
    notes = _p_notes(table["direction_p"])
    figure = _rows_figure(table, bars, {"title": {"text": "Known edges"}}, notes)
    figure.layout.update(barmode="stack", legend=ABOVE | {"traceorder": "normal"})
    caption = (
        "For each edge known in one direction only, which direction scores higher. p is from a "
        f"two-sided sign test {CLUSTERED}, uncorrected."
    )
    return Drawing("Directionality", figure, table, caption, rows_aspect(len(table)) + 0.1)


def accuracy_grid(run: Run, scope: str) -> pd.DataFrame:
    """The paper's Table 2: a row per layer or prior, with the DBN's gain over CCA."""
    grid = pd.DataFrame(index=list(SETTINGS))
    for method, rows in rows_of(run, "accuracy", scope).groupby("method"):
        areas = rows.set_index("setting")[["auc", "auc_low", "auc_high", "aupr"]]
        grid = grid.join(areas.add_prefix(f"{method.lower()}_"))
    if "gains" in run.tables:
        gains = run.tables["gains"]
        gains = gains[(gains["scope"] == scope) & (gains["over"] == "CCA")].set_index("setting")
        grid = grid.join(gains[["gain", "gain_low", "gain_high", "p"]])
    return grid.dropna(how="all").rename(index=setting_label).reset_index(names="setting")


def _p_notes(p_values: pd.Series) -> list[str]:
    return ["" if np.isnan(p) else "p < 0.001" if p < 0.001 else p_text(p) for p in p_values]


def _rows_figure(
    rows: pd.DataFrame, traces: list[dict[str, Any]], x_axis: dict[str, Any], notes: Sequence[str]
) -> Figure:
    labels = list(map(method_label, rows["method"], rows["setting"], strict=True))
    # Plotly draws an axis only if a trace uses it.
    on_right = {"type": "scatter", "x": [], "y": [], "yaxis": "y2", "showlegend": False}
    layout = {
        "xaxis": x_axis,
        "yaxis": row_axis(labels),
        "yaxis2": row_axis(notes) | {"side": "right", "overlaying": "y", "showgrid": False},
        "legend": ABOVE,
    }
    return Figure([*traces, on_right], layout)
