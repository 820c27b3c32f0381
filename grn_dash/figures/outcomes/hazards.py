"""Hazard ratios with their intervals."""

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.groups import Grouping, renamed
from grn_dash.figures.outcomes.wording import rows_of, short_name, split_text, survival_grouping
from grn_dash.figures.rows import row_axis, rows_aspect, vertical_line
from grn_dash.outcomes.methods_text import subset_text

LABEL_CHARACTERS = 24
_TICKS = np.outer(10.0 ** np.arange(-4, 5), [1, 2, 5]).ravel()


def forest(result: Result, grouping: str | None = None) -> Drawing:
    name = grouping or result.tables["tests"]["grouping"].iat[0]
    table, test = rows_of(result, "hazard_ratios", name), rows_of(result, "tests", name).iloc[0]
    groups = survival_grouping(result, name)
    places = {level: place for place, level in enumerate(groups.ordered(table["level"]))}
    places_of_groups = table["level"].map(places).where(table["kind"] == "group")
    table = table.iloc[np.argsort(places_of_groups.to_numpy(), kind="stable")]
    ratio, lower, upper = (table[key].to_numpy() for key in ("hazard_ratio", "lower", "upper"))
    rows = list(table.itertuples())
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": ratio,
        "y": np.arange(len(table)),
        "error_x": {
            "array": upper - ratio,
            "arrayminus": ratio - lower,
            "color": theme.NEUTRAL,
            "thickness": 1,
            "width": 0,
        },
        "marker": {
            "symbol": "square",
            "size": 7,
            "color": [groups.colour(r.level) if r.kind == "group" else theme.NEUTRAL for r in rows],
        },
        "hovertext": [
            f"{theme.label(f'{row.variable} {row.level}', 80)}: {_interval(row)}, {p_text(row.p)}"
            for row in rows
        ],
        "hoverinfo": "text",
    }
    # Plotly draws an axis only if a trace uses it.
    on_right = {"type": "scatter", "x": [], "y": [], "yaxis": "y2"}
    layout = {
        "xaxis": _ratio_axis(np.nanmin(np.r_[lower, 0.5]), np.nanmax(np.r_[upper, 2])),
        "yaxis": row_axis([_term(row, groups) for row in rows], LABEL_CHARACTERS),
        "yaxis2": row_axis([_interval(row) for row in rows])
        | {"side": "right", "overlaying": "y", "showgrid": False},
        "shapes": [vertical_line(1)],
        "showlegend": False,
    }
    covariates = ", ".join(result.summary["covariates"])
    references = {r.variable: renamed(r.variable, r.reference) for r in rows if r.reference}
    against = "; ".join(f"{level} for {short_name(of, 60)}" for of, level in references.items())
    trend = " The ratio per SD is from a model of the unsplit values."
    caption = (
        f"Hazard ratios for {result.summary['endpoint_title'].lower()} with 95% Wald intervals, "
        f"from a Cox model of {counted(test['cox_patients'], 'patient')}"
        f"{subset_text(result.summary['within'])} by {split_text(result, name)}"
        f"{f', adjusted for {covariates}' if covariates else ''}. "
        f"Reference groups: {against or 'none'}. "
        f"Likelihood-ratio test of the groups: {p_text(test['cox_p'])}; test of proportional "
        f"hazards: {p_text(test['proportional_hazards_p'])}. Neither is corrected for multiple "
        f"testing.{trend if (table['kind'] == 'trend').any() else ''}"
    )
    figure = Figure([points, on_right], layout)
    return Drawing("Hazard ratios", figure, table, caption, rows_aspect(len(rows)))


def _ratio_axis(lowest: float, highest: float) -> dict[str, object]:
    ticks = _TICKS[(lowest <= _TICKS) & (highest >= _TICKS)]
    if len(ticks) > 5:
        powers = np.log10(ticks).round(9)
        ticks = ticks[powers % np.ceil(np.ptp(powers) / 3) == 0]
    return {
        "type": "log",
        "range": np.log10([lowest / 1.15, highest * 1.15]),
        "tickvals": ticks,
        "ticktext": [f"{tick:g}" for tick in ticks],
        "tickangle": 0,
        "title": {"text": "Hazard ratio (95% CI)"},
    }


def _term(row: pd.Series, groups: Grouping) -> str:
    if row.kind == "trend":
        return "Per SD"
    if row.kind != "group":
        level = renamed(row.variable, row.level)
        room = max(LABEL_CHARACTERS - len(level) - 2, 9)
        return f"{short_name(row.variable, room)}{':' if row.reference else ','} {level}"
    both = f"{groups.name(row.level)} vs {groups.name(row.reference)}"
    return both if len(both) <= LABEL_CHARACTERS else groups.name(row.level)


def _interval(row: pd.Series) -> str:
    if np.isnan(row.hazard_ratio):
        return "not estimable"
    values = row.hazard_ratio, row.lower, row.upper
    return "{} ({}–{})".format(*(f"{v:.2f}" if 0.01 <= v < 100 else f"{v:.3g}" for v in values))
