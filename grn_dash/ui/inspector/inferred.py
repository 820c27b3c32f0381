"""The inspector of an inferred edge, and of a gene's place in the inferred networks."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from dash import html

from grn_dash.core.result import Run
from grn_dash.core.text import shortened
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.networks import evidence
from grn_dash.figures.networks.findings import finding
from grn_dash.figures.networks.network import edge_ends, edge_ids, passing
from grn_dash.figures.networks.wording import probability_text, setting_label
from grn_dash.networks.measurements import layers_measuring
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import note, stack, toolbar
from grn_dash.ui.components.replication import (
    candidate_lines,
    verdict_lines,
)
from grn_dash.ui.inspector.parts import MOST_NEIGHBOURS, neighbour_list
from grn_dash.ui.pages.inference.controls import method, threshold
from grn_dash.ui.panels import Content, panel, sets
from grn_dash.ui.view import Missing, View

_STATUS = {
    "known": "The known network has this edge.",
    "reversed": "The known network has only the reverse of this edge.",
    "new": "The known network does not have this edge.",
}
_SIGNS = {1: ("→", "activates"), -1: ("┤", "inhibits"), 0: ("→", "")}


def describe_edge(view: View, edge: str) -> Content:
    found = _scored(view, edge)
    if not found:
        return [html.H2("Unknown edge"), note("No run on display has scored this pair.")]
    regulator, target = (
        html.Button(shortened(gene, 40), className="link", **sets({"gene": gene}))
        for gene in edge_ends(edge)
    )
    first = next(iter(found.values()))
    ends = first[["regulator", "target"]].to_dict()
    return [
        html.H2([regulator, f" {_SIGNS[first.get('sign', 0)][0]} ", target]),
        note(_STATUS[first["status"]]) if "status" in first else None,
        *(html.P(finding(run, row), className="finding") for run, row in found.items()),
        *(line for run in found for line in verdict_lines(view, run, **ends)),
        *candidate_lines(view, "edge", edge),
        _data(view),
    ]


def describe_gene(view: View, gene: str) -> Content:
    """The gene's regulators and targets at the page's thresholds; None if no run has it."""
    lists = []
    for run in _networks(view):
        if gene not in _genes(run):
            continue
        name = run.analysis.upper()
        passed = passing(run, float(threshold(view, run.analysis).value))
        found = []
        for end, other in (("target", "regulator"), ("regulator", "target")):
            rows = passed[_codes(run)[end][passed] == _genes(run).get_loc(gene)]
            best = run.tables["edges"].iloc[rows[:MOST_NEIGHBOURS]]
            found.append(
                neighbour_list(
                    f"{other.capitalize()}s by {name}", _rows(run, best, other), len(rows)
                )
            )
        lists += [item for item in found if item] or [
            note(f"No {name} edge of it passes the threshold.")
        ]
    return lists or None


def gene_names(view: View) -> Sequence[str]:
    return sorted({gene for run in _networks(view) for gene in _genes(run)})


def _networks(view: View) -> list[Run]:
    order = ("dbn", "cca") if method(view).value == "dbn" else ("cca", "dbn")
    return [run for analysis in order if (run := view.run(analysis))]


def _scored(view: View, edge: str) -> dict[Run, pd.Series]:
    """The edge's row in each run on display. The comparison stands in where it is the page."""
    runs = [view.run("evaluate")] if view.get("page") == "evaluation" else []
    rows = {run: _row(run, edge) for run in [*runs, *_networks(view)] if run}
    return {run: row for run, row in rows.items() if row is not None}


@functools.lru_cache(maxsize=8)
def _genes(run: Run) -> pd.Index:
    return pd.Index(run.tables["genes"]["gene"])


@functools.lru_cache(maxsize=8)
def _codes(run: Run) -> dict[str, np.ndarray]:
    """Numbers compare quickly enough for a click, over millions of edges."""
    edges = run.tables["edges"]
    return {end: _genes(run).get_indexer(edges[end]) for end in ("regulator", "target")}


def _row(run: Run, edge: str) -> pd.Series | None:
    regulator, target = _genes(run).get_indexer(list(edge_ends(edge)))
    codes = _codes(run)
    rows = np.flatnonzero((codes["regulator"] == regulator) & (codes["target"] == target))
    return run.tables["edges"].iloc[rows[0]] if len(rows) else None


def _rows(run: Run, edges: pd.DataFrame, other: str) -> list[tuple]:
    rows = []
    for row in edges.assign(edge=edge_ids(edges)).to_dict("records"):
        arrow, effect = _SIGNS[row["sign"]]
        attributes = {"data-tip": "Inspect this edge", **sets({"edge": row["edge"]})}
        text = probability_text(row["score"]) if run.analysis == "dbn" else f"{row['score']:.2f}"
        score = html.Button(f"{arrow} {text}", className=f"badge {effect}", **attributes)
        rows.append((row[other], score, {"gene": row[other]}))
    return rows


def _run_with(view: View, table: str) -> Run:
    for run in _scored(view, view.get("edge")):
        if table in run.tables:
            return run
    raise Missing("No run on display has these measurements of the pair.")


def _layer(view: View) -> Select:
    layers = layers_measuring(_run_with(view, "samples"), *edge_ends(view.get("edge")))
    return Select(
        view, "inspector.layer", "Regulator's layer", {n: setting_label(n) for n in layers}
    )


def _if_a_choice(select: Select) -> Content:
    return toolbar(select.field()) if len(select.options) > 1 else None


@figure_panel("inspector-cohort", lambda view: _if_a_choice(_layer(view)))
def _cohort(view: View) -> Drawing:
    run = _run_with(view, "samples")
    return evidence.cohort_scatter(run, _layer(view).value, *edge_ends(view.get("edge")))


def _series(view: View) -> Select:
    names = _run_with(view, "points").tables["points"]["series"].unique()
    return Select(view, "inspector.series", "Series", list(names))


@figure_panel("inspector-course", lambda view: _if_a_choice(_series(view)))
def _course(view: View) -> Drawing:
    run = _run_with(view, "points")
    return evidence.time_course(run, *edge_ends(view.get("edge")), _series(view).value)


@figure_panel("inspector-step")
def _step(view: View) -> Drawing:
    return evidence.next_step(_run_with(view, "points"), *edge_ends(view.get("edge")))


@panel("inspector-edge")
def _data(view: View) -> Content:
    kinds = {"samples": "Cohort", "points": "Time series"}
    runs = _scored(view, view.get("edge"))
    options = {
        table: label for run in runs for table, label in kinds.items() if table in run.tables
    }
    tabs = Select(view, "inspector.data", "The data behind it", options)
    figures = [_cohort(view)] if tabs.value == "samples" else [_step(view), _course(view)]
    return stack(tabs.buttons("tabs") if len(options) > 1 else None, *figures)
