"""A run's findings beside their controls, activators and inhibitors apart."""

from typing import Any

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.paradigm.links import G_TEST

# Each kind of link has its colour and its side of the figure.
_KINDS = {"activators": (theme.ACTIVATES, "x"), "inhibitors": (theme.INHIBITS, "x2")}
_COUNTS = {
    G_TEST: "Pass the<br>G-test",
    "supported": "Supported",
    "supported, as curated": "Supported,<br>as curated",
    "specific": "Specific",
}
_CONTROLS = {"shuffled": theme.NO_EVIDENCE, "relabelled": theme.NEUTRAL}
_METHODS = {
    "expression correlation": "Expression<br>correlation",
    "support test": "Support<br>test",
    "fitted correlation": "Fitted<br>correlation",
}
SCOPES = {"gene to gene": "Gene to gene", "with complexes": "With complexes"}


def counts_beside_controls(run: Run) -> Drawing:
    """Of a paradigm run, or of a controls run, which has the G-test's counts too."""
    counts = run.tables["counts"].dropna()
    shown_counts = {
        count: label for count, label in _COUNTS.items() if count in set(counts["count"])
    }
    bars = []
    for kind, (colour, axis) in _KINDS.items():
        rows = counts[counts["kind"] == kind].set_index("count").loc[list(shown_counts)]
        for cohort, fill in {"real": colour, **_CONTROLS}.items():
            name = f"Real {kind}" if cohort == "real" else cohort.capitalize()
            bar = _bars(list(shown_counts.values()), rows[cohort], axis, fill, "%{x:,}")
            shown = cohort == "real" or kind == "inhibitors"
            bars.append(bar | {"name": name, "offsetgroup": cohort, "showlegend": shown})
    totals = counts[counts["count"] == "links"].set_index("kind")["real"]
    largest = counts[counts["count"].isin(_COUNTS)].groupby("kind")[["real", *_CONTROLS]].max()
    layout = _side_by_side(
        [
            {
                "title": {"text": f"{kind.capitalize()}, of {totals[kind]:,}"},
                "range": [0, 1.45 * max(largest.loc[kind].max(), 3)],
                "nticks": 4,
            }
            for kind in _KINDS
        ]
    )
    caption = (
        f"Links at Benjamini–Hochberg q < 0.05 in {run.summary['samples']:,} samples, of which "
        f"{run.summary['testable']:,} links could be tested for support and specificity. Shuffled: "
        "each gene's samples in a random order, so that no association is real. Relabelled: gene "
        "names reassigned at random, so that co-expression remains but the pathway is wrong. A "
        "count says something only by how far it exceeds those."
    )
    if G_TEST in shown_counts:
        caption += (
            " The controls' G-test counts are estimated by relearning on some of the samples."
        )
    figure = Figure(bars, layout | {"legend": theme.LEGEND})
    return Drawing("Links found, beside controls", figure, counts, caption, aspect=0.75)


def sign_agreement(run: Run, scope: str = "with complexes") -> Drawing:
    """`scope` is a key of `SCOPES`."""
    table = run.tables["baseline"]
    table = table[table["links"] == scope]
    table = table.assign(percent=100 * table["as_curated"] / table["significant"])
    bars = []
    for kind, (colour, axis) in _KINDS.items():
        rows = table[table["kind"] == kind]
        labels = [
            f"{row.percent:.0f}%<br>of {row.significant:,}" if row.significant else "none"
            for row in rows.itertuples()
        ]
        names = list(rows["method"].map(_METHODS))
        bar = _bars(names, rows["percent"].fillna(0), axis, colour, "")
        bars.append(bar | {"showlegend": False})
        # Beyond 100%, so that no label lies on the line of chance.
        beside = {"type": "scatter", "mode": "text", "textposition": "middle right", "xaxis": axis}
        quiet = {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
        bars.append(beside | quiet | {"x": [102] * len(names), "y": names, "text": labels})
    axis_style = {"range": [0, 165], "tickvals": [0, 50, 100]}
    layout = _side_by_side(
        [
            {"title": {"text": f"{kind.capitalize()}<br>as curated, %"}, **axis_style}
            for kind in _KINDS
        ]
    )
    chance = {"type": "line", "x0": 50, "x1": 50, "yref": "paper", "y0": 0, "y1": 1}
    line = {"color": theme.NO_EVIDENCE, "dash": "dot", "width": 1}
    layout["shapes"] = [
        chance | {"xref": axis, "line": line, "layer": "below"} for _, axis in _KINDS.values()
    ]
    which = {
        "gene to gene": "Only links between two measured genes are counted.",
        "with complexes": "For expression correlation, a complex or family is replaced by each "
        "of its genes.",
    }[scope]
    caption = (
        "Of the links that each method finds at Benjamini–Hochberg q < 0.05 in "
        f"{run.summary['samples']:,} samples, the share with the curated sign; the dotted line is "
        f"chance. {which}"
    )
    if run.summary["start"] == "curated":
        caption += (
            " The fitted correlation, which the paper reports, starts from the curated sign and "
            "so favours it; the other two do not."
        )
    title = "Agreement with the curated sign"
    return Drawing(title, Figure(bars, layout), table, caption, aspect=0.55)


def _bars(names: list[str], values: pd.Series, axis: str, colour: str, text: str) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "x": values.tolist(),
        "y": names,
        "xaxis": axis,
        "marker": {"color": colour},
        "texttemplate": text,
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _side_by_side(axes: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "xaxis": axes[0] | {"domain": [0, 0.47]},
        "xaxis2": axes[1] | {"domain": [0.53, 1], "anchor": "y"},
        "yaxis": {"autorange": "reversed", "ticks": "", "ticklabelstandoff": 4},
    }
