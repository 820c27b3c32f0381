"""The network and the table of a run's edges."""

import functools

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.verdicts import SPECIFIC
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.networks.network import (
    best_edges,
    claim_of,
    has_tests,
    passing,
    passing_text,
    shown_sign,
)
from grn_dash.figures.networks.wording import probability_text, setting_label
from grn_dash.ui.components.layout import badge, toolbar
from grn_dash.ui.components.network import network_panel
from grn_dash.ui.components.network.state import asked_for
from grn_dash.ui.components.replication import (
    replicated_network,
    replicated_table,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.inference.controls import diagram_of, most_edges, shown_run, threshold
from grn_dash.ui.panels import Content
from grn_dash.ui.view import View

MOST_LISTED, FEWEST_LISTED = 100_000, 1_000
STATUS = Column(
    "status", "Known network", "Whether it has this edge, only its reverse, or neither."
)


def sign_badge(sign: int) -> Content:
    effect = {1: "activates", -1: "inhibits"}.get(sign)
    return badge(effect, effect) if effect else "–"


def _network_controls(view: View) -> Content:
    run = shown_run(view)
    if not has_tests(run):
        return None
    return toolbar(threshold(view, run.analysis).field(), most_edges(view).field())


def _layout(view: View) -> str:
    """What is hidden in one method's network stays in the other's."""
    return f"{shown_run(view).analysis}-network"


@network_panel("inference-network", _network_controls, layout=_layout)
def network(view: View) -> Diagram:
    run, also = shown_run(view), asked_for(view, _layout(view), "edge", "gene", "add")
    return replicated_network(view, run, "edges", diagram_of(view, run, also))


@table_panel("inference-edges")
def edge_table(view: View) -> Table:
    run = shown_run(view)
    level = float(threshold(view, run.analysis).value)
    edges, passed = _listed(run, level), len(passing(run, level))
    columns = [Column("regulator"), Column("effect", "Effect", format=sign_badge), Column("target")]
    columns += _cca_columns(run) if run.analysis == "cca" else _dbn_columns(run)
    columns += [STATUS] * ("status" in edges)
    caption = passing_text(run, level)
    if passed != len(edges):
        caption += f" These are the best {len(edges):,}; the Runs page has every pair."
    table = Table("Edges", edges, columns, {"edge": "edge"}, caption)
    return replicated_table(view, run, "edges", table, after=3)


@functools.lru_cache(maxsize=4)
def _listed(run: Run, level: float) -> pd.DataFrame:
    edges = best_edges(run, level, MOST_LISTED, FEWEST_LISTED)
    return edges.assign(effect=shown_sign(edges))


def _cca_columns(run: Run) -> list[Column]:
    layers, claim = list(run.summary["layers"]), claim_of(run)
    score = "The paper's CCA score, from 0 to 1, averaged over layers."
    columns = [Column("score", help=score, format=".2f")]
    columns += [Column(f"score_{name}", setting_label(name), format=".2f") for name in layers] * (
        len(layers) > 1
    )
    if not claim:
        columns.append(Column("q", "q", "The lowest FDR at which this edge passes."))
        help = "Both genes share a copy-number segment, so copy number is no evidence here."
        return columns + [Column("same_segment", help=help)] * ("copy_number" in layers)
    standing = "Ranks the edges: adjusted correlation, over what the two genes reach with others."
    columns.insert(0, Column("specificity_z", "Stands out", standing, ".1f"))
    if has_tests(run):
        columns.insert(0, Column("verdict", help="At a false discovery rate of 5%."))
        columns.append(Column("support_q", "Support q", "Of the association, after adjustment."))
    if claim == SPECIFIC:
        columns.append(Column("specificity_q", "Specificity q", "Against random genes."))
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
