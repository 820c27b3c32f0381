"""The tabs of regulators and of gene sets: the ranking, and the evidence for one call."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from grn_dash.core.text import shortened
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.regulators import samples, wording
from grn_dash.figures.regulators.heat_map import member_heat_map
from grn_dash.figures.regulators.network import target_network
from grn_dash.figures.regulators.ranking import ROWS, ranking_plot
from grn_dash.figures.regulators.time_course import activities_plot
from grn_dash.regulators.comparison import SCORES, SIGNATURE, TIME
from grn_dash.regulators.stored import (
    GENE_SETS,
    REGULATORS,
    Kind,
    genes_of,
    members_of,
    sharers_of,
)
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import badge, columns, stack, toolbar
from grn_dash.ui.components.network import network_panel
from grn_dash.ui.components.replication import (
    captioned,
    replicated_table,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.regulators import state
from grn_dash.ui.pages.regulators.call import call_summary, next_steps
from grn_dash.ui.panels import Content, Panel, panel
from grn_dash.ui.view import Missing, View

_TESTS = [
    Column("z", "z", "Of the difference in activity, with samples as the unit.", "+.1f"),
    Column("q", "q", "The false discovery rate of that difference."),
    Column("specificity_z", "z vs random", "Against random sets of genes. It ranks.", "+.1f"),
    Column("specificity_q", "q vs random", "It treats genes as independent."),
    Column("verdict", help="Differs: q < 0.05. Stands out: it also beats random sets."),
    Column(
        "disagrees",
        "Against it",
        "Sources that point the other way at q < 0.05.",
        lambda sources: badge(sources) if sources else "",
    ),
]
_SIGNS = {1: "+", -1: "−", 0: "unknown"}


def _percent(share: float) -> str:
    return wording.signed(share, ".1%")


class Panels(NamedTuple):
    """The main panels of one tab, and the function that places them all."""

    ranking: Panel
    table: Panel
    evidence: Panel
    section: Callable[[View], list[Content]]


def _declare(kind: Kind) -> Panels:
    prefix, key = f"regulators-{kind.table}", f"regulators.{kind.column}"
    noun, member = kind.noun.capitalize(), kind.member.capitalize()

    def name_column(name: str) -> Column:
        return Column(name, noun, format=str if kind is REGULATORS else wording.set_name)

    @figure_panel(f"{prefix}-ranking")
    def ranking(view: View) -> Drawing:
        state.listed(view, kind)
        run = state.tested_run(view)
        return captioned(view, run, ranking_plot(run, kind, state.contrast(view).value), kind.table)

    @table_panel(f"{prefix}-table")
    def table(view: View) -> Table:
        rows = state.listed(view, kind)
        shown = [Column("rank", "#"), name_column(kind.column), *_TESTS]
        hidden = "specificity_q" if "q" in rows else ""
        shown = [column for column in shown if column.name in rows and column.name != hidden]
        caption = f"Click a {kind.noun} for its evidence, below."
        listed = Table(f"{noun}s", rows, shown, {key: kind.column}, caption, rows=ROWS)
        return replicated_table(view, state.tested_run(view), kind.table, listed, len(shown) - 1)

    @table_panel(f"{prefix}-scores")
    def scores(view: View) -> Table:
        if (rows := state.shown_run(view).tables.get(kind.activity)) is None:
            raise Missing(f"This run has no {kind.noun}s.")
        shown = [name_column(kind.column), *(Column(s, s, format=".2f") for s in rows.columns[1:7])]
        caption = "Downloads hold every sample."
        return Table(f"{noun} scores", rows, shown, caption=caption, rows=6)

    @figure_panel(f"{prefix}-time")
    def over_time(view: View) -> Drawing:
        state.listed(view, kind)
        if (run := state.tested_run(view)).summary["question"] != TIME:
            raise Missing("This run is no time course.")
        return activities_plot(run, kind)

    @figure_panel(f"{prefix}-activity")
    def activity(view: View) -> Drawing:
        return samples.activity_plot(state.sampled_run(view), kind, state.chosen(view, kind).name)

    @figure_panel(f"{prefix}-map")
    def heat_map(view: View) -> Drawing:
        return member_heat_map(state.sampled_run(view), kind, state.chosen(view, kind).name)

    @table_panel(f"{prefix}-members")
    def members(view: View) -> Table:
        run, call = state.tested_run(view), state.chosen(view, kind)
        rows = members_of(run, kind, call.name, call["contrast"])
        shown = [
            Column("gene", member),
            Column("sign", help="As curated.", format=_SIGNS.__getitem__),
            Column("weight", help="Learned or curated; the largest is 1.", format="+.2f"),
            Column("statistic", wording.statistic_name(run), call["contrast"], "+.1f"),
            Column("share", help="Of the call. Negative: it speaks against it.", format=_percent),
        ]
        title = f"{member}s that carry {shortened(wording.set_name(call.name))}"
        return Table(title, rows, shown, {"gene": "gene"}, rows=8)

    @table_panel(f"{prefix}-sharers")
    def sharers(view: View) -> Table:
        call = state.chosen(view, kind)
        rows = sharers_of(state.tested_run(view), kind, call.name, call["contrast"])
        shown = [
            name_column("name"),
            Column("genes", "Shared", "Its genes among those that carry the call."),
            Column("share", help="How much of the call rests on them.", format=_percent),
            Column("rank", "Its rank"),
            Column("verdict", "Its verdict"),
        ]
        caption = "Expression cannot tell apart two that rest on the same genes."
        return Table(f"{noun}s that share them", rows, shown, {key: "name"}, caption, rows=8)

    @panel(f"{prefix}-evidence")
    def evidence(view: View) -> Content:
        run, call = state.tested_run(view), state.chosen(view, kind)
        network = [_network(view)] if kind is REGULATORS else []
        if run.summary["question"] == SIGNATURE:
            pictures = network
        elif kind is REGULATORS:
            pictures = [columns(activity(view), *_own_layers(view, call))]
            pictures.append(columns(heat_map(view), *network, widths="2 3"))
        else:
            pictures = [columns(activity(view), heat_map(view))]
        tables = columns(members(view), sharers(view))
        return stack(call_summary(view, run, kind, call), *pictures, tables)

    def section(view: View) -> list[Content]:
        run = state.shown_run(view)
        if run.summary["question"] == SCORES:
            return [toolbar(*next_steps(view, run, kind)), scores(view)]
        top = columns(ranking(view), table(view), widths="2 3")
        if run.summary["question"] == TIME:
            return [top, columns(over_time(view), scores(view)), evidence(view)]
        return [top, evidence(view), scores(view)]

    return Panels(ranking, table, evidence, section)


def _own_layers(view: View, call: pd.Series) -> list[Content]:
    run = state.sampled_run(view)
    has_copies = samples.has_copy_number(run, call.name)
    shown = {_mrna: call.name in genes_of(run).index, _copy_number: has_copies}
    return [figure(view) for figure, is_measured in shown.items() if is_measured]


@figure_panel("regulators-mrna")
def _mrna(view: View) -> Drawing:
    run, name = state.sampled_run(view), state.chosen(view, REGULATORS).name
    if name not in genes_of(run).index:
        raise Missing(f"The mRNA of {name} is not measured.")
    return samples.expression_plot(run, name)


@figure_panel("regulators-copy-number")
def _copy_number(view: View) -> Drawing:
    run, name = state.sampled_run(view), state.chosen(view, REGULATORS).name
    if not samples.has_copy_number(run, name):
        raise Missing(f"The copy number of {name} is not measured.")
    return samples.copy_number_plot(run, name)


@network_panel("regulators-network")
def _network(view: View) -> Diagram:
    name = state.chosen(view, REGULATORS).name
    return target_network(state.tested_run(view), name, state.contrast(view).value)


PANELS = {kind: _declare(kind) for kind in (REGULATORS, GENE_SETS)}
