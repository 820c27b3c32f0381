"""The lasso Cox model: its path, its coefficients, and how it compares with chance."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, p_text
from grn_dash.data.doubts import doubt_sentence, doubts_of, with_doubts
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.outcomes.wording import marked_name
from grn_dash.figures.rows import ABOVE, row_axis, rows_aspect, vertical_line
from grn_dash.outcomes.methods_text import subset_text


def verdict(run: Run) -> str:
    """One sentence on whether the model is worth anything."""
    summary = run.summary
    is_better = summary["c_index_p"] < SIGNIFICANCE
    return (
        f"On patients it had not seen, the model predicts {'' if is_better else 'no '}better than "
        f"chance: C-index {summary['c_index']:.2f}, against {summary['null_c_index']:.2f} with "
        f"permuted survival ({p_text(summary['c_index_p'])}, "
        f"{run.parameters['permutations']:,} permutations)."
    )


def coefficient_plot(run: Run, most: int = 20) -> Drawing:
    """Table 3 of Sedgewick et al. as a figure."""
    model = run.tables["coefficients"]
    shown = model.loc[sorted(model["coefficient"].abs().nlargest(most).index)]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shown["coefficient"].to_numpy(),
        "y": np.arange(len(shown)),
        "width": 0.65,
        "marker": {"color": [_sign_colour(value) for value in shown["coefficient"]]},
        "hovertext": [
            f"{theme.label(row.feature, 90)}<br>{row.coefficient:.3g}, chosen in "
            f"{row.selected_share:.0%} of folds"
            for row in shown.itertuples()
        ],
        "hoverinfo": "text",
    }
    names = [
        f"{marked_name(run, r.feature, 28)} ({r.selected_share:.0%})" for r in shown.itertuples()
    ]
    layout = {
        "xaxis": {"title": {"text": "Log hazard ratio per SD"}, "nticks": 5},
        "yaxis": row_axis(names, 40),
        "shapes": [vertical_line(0)],
    }
    part = f"the {len(shown)} largest of " if len(shown) < len(model) else ""
    caption = (
        f"Coefficients of {part}the {counted(len(model), 'feature')} that the lasso kept, of "
        f"{run.summary['offered']:,} offered, {_cohort(run)}. Red goes with shorter survival. "
        "Arrows mark link scores, and percentages the share of cross-validation folds that chose "
        f"the feature. {verdict(run)}{doubt_sentence(shown['feature'], doubts_of(run))}"
    )
    figure = Figure([bars], layout)
    return Drawing(
        "Lasso coefficients",
        figure,
        with_doubts(shown, "feature", doubts_of(run)),
        caption,
        rows_aspect(len(shown)),
    )


def path_plot(run: Run) -> Drawing:
    path, penalties = run.tables["path"], run.tables["penalties"]
    kept = run.tables["coefficients"].set_index("feature")["coefficient"]
    colours = path["feature"].map(kept.map(_sign_colour)).fillna(theme.NO_EVIDENCE)
    traces = []
    for colour in (theme.NO_EVIDENCE, theme.INHIBITS, theme.ACTIVATES):
        lines = path[colours == colour]
        # A missing point after each feature breaks the line, so that one trace draws them all.
        breaks = np.arange(len(penalties), len(lines), len(penalties))
        names = {
            name: theme.label(marked_name(run, name, 60), 61) for name in lines["feature"].unique()
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": np.insert(lines["penalty"].to_numpy(), breaks, np.nan),
                "y": np.insert(lines["coefficient"].to_numpy(), breaks, np.nan),
                "hovertext": np.insert(lines["feature"].map(names).to_numpy(object), breaks, ""),
                "hoverinfo": "text+y",
                "line": {"color": colour, "width": 0.7 if colour == theme.NO_EVIDENCE else 1.3},
            }
        )
    caption = (
        f"Each feature's coefficient as the penalty λ falls, {_cohort(run)}. The dotted line is "
        "the penalty that cross-validation chose; grey features are not in that model."
    )
    entering = penalties["penalty"][penalties["features"].shift(-1, fill_value=1).cummax() > 0]
    figure = Figure(traces, _along_penalties(run, entering, "Log hazard ratio per SD"))
    return Drawing("Lasso path", figure, path, caption)


def deviance_plot(run: Run) -> Drawing:
    table = run.tables["penalties"]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": table["penalty"].to_numpy(),
        "y": table["deviance"].to_numpy(),
        "error_y": {
            "array": (table["highest_deviance"] - table["deviance"]).to_numpy(),
            "arrayminus": (table["deviance"] - table["lowest_deviance"]).to_numpy(),
            "color": theme.NO_EVIDENCE,
            "thickness": 1,
            "width": 0,
        },
        "marker": {"color": theme.NEUTRAL, "size": 5},
        "customdata": table["features"].to_numpy(),
        "hovertemplate": "%{customdata} features: %{y:.3f}<extra></extra>",
    }
    caption = (
        f"Five-fold cross-validated deviance at each penalty, {_cohort(run)}; bars span the "
        f"{counted(run.parameters['repeats'], 'repeat')}. The first point is the model without "
        "features, and the dotted line the best model with any."
    )
    figure = Figure([trace], _along_penalties(run, table["penalty"], "Deviance per event"))
    return Drawing("Choice of penalty", figure, table, caption)


def null_plot(run: Run) -> Drawing:
    null, observed = run.tables["null"], run.summary["c_index"]
    counts, edges = np.histogram(null["c_index"], bins=15)
    traces = [
        {
            "type": "bar",
            "name": "Permuted survival",
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": counts,
            "marker": {"color": theme.NO_EVIDENCE},
            "hoverinfo": "y",
        },
        {
            "type": "scatter",
            "mode": "lines",
            "name": f"Real: {observed:.2f}, {p_text(run.summary['c_index_p'])}",
            "x": [observed, observed],
            "y": [0, counts.max()],
            "line": {"color": theme.HIGHLIGHT, "width": 2.5},
            "hoverinfo": "x",
        },
    ]
    layout = {
        "xaxis": {"title": {"text": "Cross-validated C-index"}},
        "yaxis": {"title": {"text": "Permutations"}},
        "bargap": 0.05,
        "legend": ABOVE,
    }
    caption = f"Harrell's C from nested cross-validation, {_cohort(run)}. {verdict(run)}"
    return Drawing("Against chance", Figure(traces, layout), null.assign(real=observed), caption)


def _along_penalties(run: Run, shown: pd.Series, title: str) -> dict[str, Any]:
    penalties = shown.to_numpy()
    ticks = [float(f"{tick:.2g}") for tick in np.geomspace(penalties[0], penalties[-1], 5)]
    return {
        "xaxis": {
            "type": "log",
            "range": np.log10([penalties[0] * 1.06, penalties[-1] / 1.06]),
            "tickvals": ticks,
            "title": {"text": "Penalty λ"},
        },
        "yaxis": {"title": {"text": title}},
        "shapes": [vertical_line(run.summary["penalty"])],
        "showlegend": False,
    }


def _sign_colour(coefficient: float) -> str:
    return theme.ACTIVATES if coefficient > 0 else theme.INHIBITS


def _cohort(run: Run) -> str:
    summary = run.summary
    return (
        f"for {summary['endpoint_title'].lower()} of {counted(summary['patients'], 'patient')}"
        f"{subset_text(summary['within'])} ({counted(summary['events'], 'event')})"
    )
