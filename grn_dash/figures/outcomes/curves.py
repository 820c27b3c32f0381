"""Kaplan–Meier curves over their at-risk table, for any result of `compare_survival`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping
from grn_dash.figures.outcomes.wording import rows_of, short_name, split_text, survival_grouping
from grn_dash.figures.rows import ABOVE
from grn_dash.outcomes.methods_text import subset_text

# Heights in lines of text, and how many such lines make the width of one panel.
PLOT_LINES, AXIS_LINES, MARGIN_LINES, LINES_PER_WIDTH = 13, 3.6, 3.5, 27
# More bands than this hide one another.
MOST_BANDS = 4
MOST_PANELS = 3
LEGEND_CHARACTERS = 50


def kaplan_meier(
    result: Result, grouping: str | None = None, *, bands: bool | None = None
) -> Drawing:
    """The curves of one grouping, by default the first."""
    name = grouping or result.tables["tests"]["grouping"].iat[0]
    test = rows_of(result, "tests", name).iloc[0]
    groups = rows_of(result, "groups", name)["group"].map(survival_grouping(result, name).name)
    rows = len(groups)
    bands = rows <= MOST_BANDS if bands is None else bands
    traces, layout = _panel(result, name, 0, (0, 1), rows, bands)
    layout["legend"] = ABOVE | {"x": 0, "xanchor": "left", "traceorder": "normal"}
    # The at-risk table is a key too, and serves alone where a legend would take several lines.
    layout["showlegend"] = bool(rows * (groups.str.len().max() + 6) <= LEGEND_CHARACTERS)
    caption = (
        f"{result.summary['endpoint_title']} of {counted(test['patients'], 'patient')}"
        f"{subset_text(result.summary['within'])} ({counted(test['events'], 'event')}) by "
        f"{split_text(result, name)}. {_marks_text(bands)} {_test_sentence(test)}"
    )
    if name.endswith(" score"):
        caption += (
            " A score is high where a patient's two ends agree with the link, whether they are "
            "active or inactive."
        )
    return Drawing(
        title=f"{result.summary['endpoint_title']} by {short_name(name, 60)}",
        figure=Figure(traces, layout),
        data=_plotted(result, [name]),
        caption=caption,
        aspect=(PLOT_LINES + AXIS_LINES + MARGIN_LINES + rows) / LINES_PER_WIDTH,
    )


def side_by_side(result: Result, groupings: Sequence[str] = (), *, bands: bool = False) -> Drawing:
    """Several groupings in a row, as in Figure 5 of Sedgewick et al.; meant for a full page."""
    names = list(groupings or result.tables["tests"]["grouping"])
    rows = max(len(rows_of(result, "groups", name)) for name in names)
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"showlegend": False}
    notes, gap = [], 0.075
    for position, name in enumerate(names):
        start, end = (np.array([position, position + 1]) * (1 + gap) / len(names)) - [0, gap]
        panel_traces, panel = _panel(result, name, position, (start, min(end, 1)), rows, bands)
        title = {"text": theme.label(short_name(name, 110 // len(names)), 110), "yanchor": "bottom"}
        notes += [*panel.pop("annotations"), _note((start + end) / 2, 1, xanchor="center", **title)]
        traces += panel_traces
        layout |= panel
    tests = result.tables["tests"].set_index("grouping")
    subset = subset_text(result.summary["within"])
    each = "; ".join(
        f"{name}: n = {tests.at[name, 'patients']:,}, {p_text(tests.at[name, 'logrank_p'])}, "
        f"{p_text(tests.at[name, 'logrank_q'], 'q')}"
        for name in names
    )
    return Drawing(
        title=f"{result.summary['endpoint_title']}, {len(names)} groupings side by side",
        figure=Figure(traces, layout | {"annotations": notes}),
        data=_plotted(result, names),
        caption=(
            f"{result.summary['endpoint_title']} of patients{subset}. "
            f"{_marks_text(bands)} Log-rank tests, with Benjamini–Hochberg q over the "
            f"{len(tests)} groupings. {each}."
        ),
        aspect=(PLOT_LINES + AXIS_LINES + MARGIN_LINES + rows) / LINES_PER_WIDTH,
    )


def _panel(
    result: Result,
    name: str,
    position: int,
    span: tuple[float, float],
    rows: int,
    bands: bool,
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Traces and layout of one grouping, with room for `rows` groups in its at-risk table."""
    grouping = survival_grouping(result, name)
    curves, at_risk = rows_of(result, "curves", name), rows_of(result, "at_risk", name)
    groups = grouping.ordered(dict.fromkeys(curves["group"]))
    plot, table = ("" if position == 0 else str(2 * position + 1)), str(2 * position + 2)
    on_plot = {"xaxis": f"x{plot}", "yaxis": f"y{plot}"}
    by_group = {group: curves[curves["group"] == group] for group in groups}
    traces = [_band(by_group[g], grouping.colour(g), g) | on_plot for g in groups if bands]
    traces += [t | on_plot for g in groups for t in _steps(by_group[g], grouping, g)]
    traces.append(_counts(at_risk, groups) | {"xaxis": f"x{plot}", "yaxis": f"y{table}"})
    height = PLOT_LINES + AXIS_LINES + rows
    floor, longest = (AXIS_LINES + rows) / height, max(curves["time"].max(), 1e-9)
    layout = {
        f"xaxis{plot}": {
            "domain": span,
            "anchor": f"y{plot}",
            "range": [-0.06 * longest, 1.04 * longest],
            "tickvals": at_risk["time"].unique(),
            "tickangle": 0,
            "title": {"text": result.summary["time_unit"].capitalize()},
        },
        f"yaxis{plot}": {
            "domain": [floor, 1],
            "anchor": f"x{plot}",
            "range": [0, 1.03],
            "dtick": 0.25,
            "tickformat": ".0%",
            "title": {"text": "" if position else theme.label(result.summary["endpoint_title"])},
        },
        f"yaxis{table}": _table_axis(groups, grouping, rows, 20 if span == (0, 1) else 8)
        | {"domain": [0, rows / height], "anchor": f"x{plot}"},
        "annotations": [
            _note(span[0], rows / height, text="At risk", xanchor="left", yanchor="bottom"),
            _p_note(rows_of(result, "tests", name).iloc[0], curves, span, floor),
        ],
    }
    return traces, layout


def _steps(curve: pd.DataFrame, grouping: Grouping, group: str) -> list[dict[str, Any]]:
    changes = curve[(curve["events"] > 0) | (curve["time"] == curve["time"].iat[-1])]
    censored = curve[curve["censored"] > 0]
    colour, name = grouping.colour(group), theme.label(grouping.name(group))
    shared = {"type": "scatter", "legendgroup": group, "name": name}
    line = {
        "x": np.r_[0, changes["time"]],
        "y": np.r_[1, changes["survival"]],
        "mode": "lines",
        "line": {"color": colour, "shape": "hv", "width": 1.5},
        "hovertemplate": "%{y:.1%} at %{x:.3~r}",
    }
    marks = {
        "x": censored["time"].to_numpy(),
        "y": censored["survival"].to_numpy(),
        "mode": "markers",
        "marker": {"symbol": "line-ns-open", "color": colour, "size": 4.5, "line": {"width": 0.8}},
        "showlegend": False,
        "hovertemplate": "censored at %{x:.3~r}",
    }
    return [shared | line, shared | marks]


def _band(curve: pd.DataFrame, colour: str, group: str) -> dict[str, Any]:
    """The outline of the confidence band, which ends where survival reaches 0."""
    changes = curve[(curve["events"] > 0) & (curve["survival"] > 0)]
    times = np.repeat(np.r_[changes["time"], curve["time"].iat[-1]], 2)[1:-1]
    upper, lower = (np.repeat(changes[limit].to_numpy(), 2) for limit in ("upper", "lower"))
    return {
        "type": "scatter",
        "x": np.r_[times, times[::-1]],
        "y": np.r_[upper, lower[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.1,
        "legendgroup": group,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _counts(at_risk: pd.DataFrame, groups: list[str]) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": at_risk["time"].to_numpy(),
        "y": [groups.index(group) for group in at_risk["group"]],
        "text": [str(count) for count in at_risk["at_risk"]],
        "mode": "text",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _table_axis(groups: list[str], grouping: Grouping, rows: int, most: int) -> dict[str, Any]:
    return {
        "range": [rows - 0.5, -0.5],
        "tickvals": list(range(len(groups))),
        "ticktext": [
            f"{theme.label(grouping.name(group), most)} "
            f'<span style="color:{grouping.colour(group)}">■</span>'
            for group in groups
        ],
        "ticks": "",
        "showline": False,
        "fixedrange": True,
    }


def _p_note(
    test: pd.Series, curves: pd.DataFrame, span: tuple[float, float], floor: float
) -> dict[str, Any]:
    """In the lower left corner, or the upper right if curves fall through that."""
    kind = "Permutation" if "permutations" in test else "Log-rank"
    text = f" {kind} {p_text(test['logrank_p'])}"
    early = curves["time"] < 0.45 * curves["time"].max()
    if (curves["survival"][early] > 0.15).all():
        return _note(span[0], floor, text=text, xanchor="left", yanchor="bottom")
    return _note(span[1], 1, text=text, xanchor="right", yanchor="top")


def _note(x: float, y: float, **more: str) -> dict[str, Any]:
    return {"x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False, **more}


def _marks_text(bands: bool) -> str:
    band = ", bands are pointwise 95% confidence intervals" if bands else ""
    return f"Curves are Kaplan–Meier estimates{band} and ticks mark censoring."


def _test_sentence(test: pd.Series) -> str:
    if "permutations" in test:
        return (
            "Each patient's risk comes from models that never saw that patient. The log-rank "
            f"statistic has {p_text(test['logrank_p'])} against {test['permutations']:,} refits "
            "on permuted survival (one-sided)."
        )
    return (
        f"Log-rank test: χ² = {test['chi_squared']:.2f}, {test['degrees']} df, "
        f"{p_text(test['logrank_p'])}, not corrected for other groupings that were tried."
    )


def _plotted(result: Result, names: list[str]) -> pd.DataFrame:
    """The curves' points, then the rows of the at-risk table, which have no survival."""
    table = pd.concat([result.tables["curves"], result.tables["at_risk"]], ignore_index=True)
    return table[table["grouping"].isin(names)]
