"""Candidate links: each method's evidence for them, and the network of those that survive."""

import functools
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.diagrams.diagram import Diagram, Stroke
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_names import entity_name, link_names
from grn_dash.figures.networks.network import edge_ids
from grn_dash.figures.validation.findings import HOLDS
from grn_dash.validation.extend.declarations import INDIRECT, NEW, NOT_TESTABLE, UNCONFIRMED
from grn_dash.validation.extend.methods_text import design_text

_MARKS = {
    UNCONFIRMED: {"color": theme.NO_EVIDENCE},
    INDIRECT: {"color": HOLDS, "symbol": "circle-open"},
    NEW: {"color": HOLDS},
}
_KINDS = {1: "New link, activates", -1: "New link, inhibits"}


@functools.lru_cache(maxsize=4)
def candidates_of(run: Run) -> pd.DataFrame:
    table = run.tables["candidates"]
    return table.assign(edge=edge_ids(table))


def score_name(run: Run) -> str:
    return "CCA score" if run.summary["of"] == "cca" else "DBN probability"


def outcome_sentence(run: Run) -> str:
    counts = run.summary["verdicts"]
    return (
        f"{design_text(run)} Of {counted(sum(counts.values()), 'candidate')}, "
        f"{counts[NEW]:,} passed PARADIGM's tests at q < 0.05 (Benjamini–Hochberg over the "
        "candidates), and were not explained by other regulators."
    )


def evidence_sentence(run: Run, row: pd.Series) -> str:
    """One candidate's verdict, with what each method says of it."""
    inferred = f"{score_name(run)} {row['score']:.2f}"
    if row["verdict"] == NOT_TESTABLE:
        return f"As a link of the pathway, PARADIGM could not test it ({inferred})."
    r = f"{row['message_correlation']:.2f}".replace("-", "−")
    text = (
        f"{row['verdict'].capitalize()}: {inferred}; in {run.summary['samples']:,} other samples, "
        f"PARADIGM's r = {r}, {p_text(row['q'], 'q')}"
    )
    if row["rival"]:
        rival = entity_name(row["rival"])
        return f"{text}, but other regulators explain most of that, above all {rival}."
    is_short = row["verdict"] == UNCONFIRMED and pd.notna(row["kept"])
    return text + ", but too little is left beside other regulators" * is_short + "."


def evidence_scatter(run: Run) -> Drawing:
    table = candidates_of(run)
    along = table["message_correlation"] * table["sign"]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"{verdict.capitalize()} ({len(rows):,})",
            "x": rows["score"],
            "y": along[rows.index],
            "text": [theme.label(name, 48) for name in link_names(rows, 48)],
            "customdata": rows[["edge"]].to_numpy(str),
            "marker": {"size": 6} | marker,
            "hovertemplate": "%{text}<extra></extra>",
        }
        for verdict, marker in _MARKS.items()
        if len(rows := table[table["verdict"] == verdict])
    ]
    layout: dict[str, Any] = {
        "xaxis": {"title": {"text": f"{score_name(run)}, where it was suggested"}},
        "yaxis": {"title": {"text": "PARADIGM's r, along the inferred sign"}, "zeroline": True},
        "legend": theme.LEGEND,
        "showlegend": True,
    }
    figure, caption = Figure(traces, layout), outcome_sentence(run)
    return Drawing("Evidence from each method", figure, table, caption, 0.85, "edge")


@functools.lru_cache(maxsize=4)
def new_link_diagram(run: Run) -> Diagram:
    table = candidates_of(run)
    new = table[table["verdict"] == NEW]
    edges = new[["sign", "edge", "score", "q"]].assign(
        source=new["parent"],
        target=new["child"],
        strength=np.abs(new["message_correlation"]),
        kind=new["sign"].map(_KINDS),
        hover=[evidence_sentence(run, row) for _, row in new.iterrows()],
    )
    strokes = {_KINDS[1]: Stroke(theme.ACTIVATES), _KINDS[-1]: Stroke(theme.INHIBITS)}
    caption = f"{outcome_sentence(run)} Neither method shows causation."
    nodes = run.tables["entities"].set_index("name")
    return Diagram("New links", caption, edges, nodes, strokes, "|r|", 0.8, scope=run.id)
