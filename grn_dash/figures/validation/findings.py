"""Findings in two runs: effect against effect, and the rates of hits beside those of the rest."""

from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_names import link_names
from grn_dash.figures.link_points import dot, point_labels
from grn_dash.figures.networks.network import edge_ids
from grn_dash.figures.rows import ABOVE, row_axis
from grn_dash.figures.validation.wording import rate_sentence, share, sides, verdict_words
from grn_dash.validation.declarations import FAILED, REPLICATED
from grn_dash.validation.stored import HITS, OTHERS, rates_of, tables_of

# A green that no group or cluster has.
HOLDS = "#2f8a2f"
MOST_POINTS, _LABELLED, _ALL_LABELLED = 1500, 5, 16
_MARKS: dict[str, dict[str, Any]] = {
    "": {"color": theme.NO_EVIDENCE, "size": 4, "opacity": 0.5},
    FAILED: {"color": HOLDS, "symbol": "circle-open", "opacity": 1},
    REPLICATED: {"color": HOLDS},
}


def selection(words: dict[str, Any], rows: pd.DataFrame) -> tuple[str, pd.Series]:
    """The key of the view that a click on a finding sets, and each row's value for it."""
    if words["noun"] == "edge":
        return "edge", edge_ids(rows)
    return "link" if words["noun"] == "link" else "gene", rows[words["keys"][0]]


def effect_scatter(validation: Run, table: str) -> Drawing:
    words, (first, second) = tables_of(validation)[table], sides(validation)
    rows = validation.tables[table]
    rows = rows[rows["counted"] & rows["same_sign"].notna()]
    kinds = {verdict: rows[rows["replication"] == verdict] for verdict in _MARKS}
    # Evenly spaced rows stand for a crowd.
    kinds = {verdict: some[:: len(some) // MOST_POINTS + 1] for verdict, some in kinds.items()}
    points = pd.concat(kinds.values())
    points = points.assign(x=points["effect_first"], y=points["effect_second"])
    names = {"": f"other {words['noun']}s"} | verdict_words(validation)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": names[verdict].capitalize(),
            "x": some["effect_first"].to_numpy(np.float32),
            "y": some["effect_second"].to_numpy(np.float32),
            "text": [theme.label(name, 48) for name in _names(words, some, 48)],
            "customdata": selection(words, some)[1].to_numpy(str)[:, None],
            "marker": dot(some) | _MARKS[verdict],
            "hovertemplate": "%{text}<br>%{x:.2f}, then %{y:.2f}<extra></extra>",
        }
        for verdict, some in kinds.items()
        if len(some)
    ]
    layout: dict[str, Any] = {"legend": theme.LEGEND, "showlegend": True}
    for axis, side in (("x", first), ("y", second)):
        limit = 1.08 * np.max(points[axis].abs().to_numpy(), initial=0.01)
        title = f"{theme.label(words['effect'], 48)}<br>in {theme.label(side, 40)}"
        line = {"zeroline": True, "zerolinecolor": theme.NO_EVIDENCE}
        layout[f"{axis}axis"] = {"title": {"text": title}, "range": [-limit, limit], **line}
    best = _to_name(points, has_short_names=words["noun"] not in ("link", "edge"))
    layout["annotations"] = point_labels(points, layout, best, _names(words, points.iloc[best], 22))
    hits = rates_of(validation, table).loc[HITS]
    caption = rate_sentence(validation, table)
    if hits["tested"]:
        caption += (
            f" {hits['same_sign']:,} kept their sign. The test asks for the same sign and "
            "q < 0.05, by Benjamini–Hochberg over those hits alone."
        )
    if len(points) < len(rows):
        caption += f" {len(points):,} of the {len(rows):,} points are drawn, evenly chosen."
    return Drawing(
        f"Effects of {words['noun']}s, side by side",
        Figure(traces, layout),
        rows,
        caption,
        aspect=0.85,
        selects=selection(words, rows[:0])[0],
    )


def failures(validation: Run) -> list[str]:
    """A sentence that names the hits which did not replicate, and one for those that reversed."""
    table, words = next(iter(tables_of(validation).items()), (None, {}))
    if table is None:
        return []
    rows = validation.tables[table]
    rows = rows[rows["counted"] & (rows["replication"] == FAILED)]
    is_reversed = ~rows["same_sign"].fillna(True).astype(bool)
    kinds = {
        "Not shown again": rows[~is_reversed],
        "With the opposite sign there": rows[is_reversed],
    }
    return [
        f"{what}: {examples(_names(words, some, 30), 5)}."
        for what, some in kinds.items()
        if len(some)
    ]


def _to_name(points: pd.DataFrame, *, has_short_names: bool) -> np.ndarray:
    """Every hit if there is room, failed ones too; or else the strongest that replicated."""
    hits = np.flatnonzero(points["replication"] != "")
    if len(hits) <= (_ALL_LABELLED if has_short_names else _LABELLED):
        return hits
    strength = (points["x"] * points["y"]).where(points["replication"] == REPLICATED, 0).to_numpy()
    return np.argsort(-strength)[: min(_LABELLED, np.count_nonzero(strength))]


def rate_bars(validation: Run, table: str) -> Drawing:
    words, rates = tables_of(validation)[table], rates_of(validation, table)
    last = verdict_words(validation)[REPLICATED].capitalize()
    steps = {"same_sign": "Same sign", "nominal": "Also p < 0.05", "replicated": last}
    sets = {HITS: (f"{words['hit']}s", HOLDS), OTHERS: ("others", theme.NO_EVIDENCE)}
    traces = []
    for name, (label, colour) in sets.items():
        counts, tested = rates.loc[name, list(steps)].to_numpy(int), int(rates.at[name, "tested"])
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": f"{label.capitalize()} ({tested:,})",
                "x": counts / max(tested, 1),
                "y": list(range(len(steps))),
                "text": [share(count, tested) for count in counts],
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": colour},
                "hovertext": [f"{count:,} of {tested:,}" for count in counts],
                "hoverinfo": "text",
            }
        )
    title = {"text": f"Share of those tested in {theme.label(validation.summary['second'], 40)}"}
    layout = {
        "xaxis": {"range": [0, 1.12], "tickformat": ".0%", "dtick": 0.25, "title": title},
        "yaxis": row_axis(list(steps.values())) | {"showgrid": False},
        "legend": ABOVE | {"x": 0, "xanchor": "left"},
    }
    caption = (
        f"{rate_sentence(validation, table)} A finding's p is the largest of its tests. "
        "In the last pair, the others are held to the p that "
        f"the correction asked of the hits ({rates.at[HITS, 'p_needed']:.2g}). Chance keeps half "
        "of the signs."
    )
    figure = Figure(traces, layout)
    return Drawing("Rates of replication", figure, rates.reset_index(), caption, aspect=0.8)


def _names(words: dict[str, Any], rows: pd.DataFrame, most: int) -> list[str]:
    if words["noun"] == "link":
        return link_names(rows, most)
    return [name[:most] for name in selection(words, rows)[1]]
