"""The network and the table of a run's edges."""

import functools

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures.inference.network import edge_ids, passing, threshold_text
from grn_dash.figures.inference.wording import probability_text, setting_label
from grn_dash.figures.network.diagram import Diagram
from grn_dash.ui.components.layout import badge, toolbar
from grn_dash.ui.components.network import network_panel
from grn_dash.ui.components.replication import (
    replicated_network,
    replicated_table,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.inference.controls import diagram_of, most_edges, shown_run, threshold
from grn_dash.ui.panels import Content
from grn_dash.ui.view import View

MOST_LISTED = 100_000
STATUS = Column(
    "status", "Known network", "Whether it has this edge, only its reverse, or neither."
)


def sign_badge(sign: int) -> Content:
    effect = {1: "activates", -1: "inhibits"}.get(sign)
    return badge(effect, effect) if effect else "–"


def _network_controls(view: View) -> Content:
    return toolbar(threshold(view, shown_run(view).analysis).field(), most_edges(view).field())


@network_panel("inference-network", _network_controls)
def network(view: View) -> Diagram:
    return replicated_network(view, shown_run(view), "edges", diagram_of(view, shown_run(view)))


@table_panel("inference-edges")
def edge_table(view: View) -> Table:
    run = shown_run(view)
    level = float(threshold(view, run.analysis).value)
    edges, passed = _listed(run, level)
    columns = [Column("regulator"), Column("sign", "Effect", format=sign_badge), Column("target")]
    columns += _cca_columns(run) if run.analysis == "cca" else _dbn_columns(run)
    columns += [STATUS] * ("status" in edges)
    caption = f"The pairs that pass at {threshold_text(run, level)}."
    if passed > len(edges):
        caption += f" These are the best {len(edges):,} of {passed:,}; the Runs page has them all."
    table = Table("Edges", edges, columns, {"edge": "edge"}, caption)
    return replicated_table(view, run, "edges", table, after=3)


@functools.lru_cache(maxsize=4)
def _listed(run: Run, level: float) -> tuple[pd.DataFrame, int]:
    rows = passing(run, level)
    edges = run.tables["edges"].iloc[rows[:MOST_LISTED]]
    return edges.assign(edge=edge_ids(edges)), len(rows)


def _cca_columns(run: Run) -> list[Column]:
    layers = list(run.summary["layers"])
    columns = [
        Column(
            "score", help="The paper's CCA score, from 0 to 1, averaged over layers.", format=".2f"
        ),
        Column("q", "q", "The lowest FDR at which this edge passes."),
    ]
    columns += [Column(f"score_{name}", setting_label(name), format=".2f") for name in layers] * (
        len(layers) > 1
    )
    if "copy_number" in layers:
        help = "Both genes share a copy-number segment, so copy number is no evidence here."
        columns.append(Column("same_segment", help=help))
    return columns


def _dbn_columns(run: Run) -> list[Column]:
    columns = [
        Column("score", "Probability", "The posterior probability of the edge.", probability_text),
        Column(
            "expected_fdr",
            "Expected FDR",
            "If every edge down to this one is kept.",
            probability_text,
        ),
        Column(
            "sign_probability", "Sure of effect", "Given that the edge exists.", probability_text
        ),
    ]
    help = "Above 0.5 the prior favours the edge, and below it speaks against it."
    return columns + [
        Column(f"prior_{name.replace(' ', '_')}", f"{setting_label(name)} prior", help, ".2f")
        for name in run.summary["priors"]
    ]
