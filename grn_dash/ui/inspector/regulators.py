"""What the run on the Regulators page says of the inspected gene."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.regulators.samples import expression_plot
from grn_dash.figures.regulators.wording import signed
from grn_dash.regulators.comparison import SCORES
from grn_dash.regulators.stored import genes_of, kinds_of, ranking, statistics_of
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import facts, link
from grn_dash.ui.components.replication import (
    verdict_lines,
)
from grn_dash.ui.pages.regulators import state
from grn_dash.ui.pages.regulators.call import call_facts
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Missing, View


def names(view: View) -> pd.Index:
    """Every measured gene, and the regulators that are not measured."""
    if (run := _tested(view)) is None:
        return pd.Index([], dtype=object)
    regulators = run.tables["activity"]["regulator"] if "activity" in run.tables else []
    return genes_of(run).index.union(regulators, sort=False)


def describe(view: View, name: str) -> list[Content]:
    if (run := _tested(view)) is None:
        return []
    keys = dict.fromkeys(["regulator", "gene_set", "gene"], name)
    content = verdict_lines(view, run, **keys, contrast=state.contrast(view).value)
    for kind in kinds_of(run):
        if name in (table := ranking(run, kind, state.contrast(view).value)).index:
            shown = {"regulators.tab": kind.table, f"regulators.{kind.column}": name}
            evidence = link(f"Its evidence as a {kind.noun}", {"page": "regulators", **shown}, "")
            content += [call_facts(table.loc[name]), evidence]
    if name in genes_of(run).index and "expression" in run.arrays:
        content.append(_expression(view))
    elif name in genes_of(run).index:
        contrast = state.contrast(view).value
        statistic = signed(statistics_of(run, contrast)[name], ".3g")
        content.append(facts({f"Statistic in {contrast}": statistic}))
    return content


@figure_panel("inspector-expression")
def _expression(view: View) -> Drawing:
    run, gene = state.sampled_run(view), view.get("gene")
    if gene not in genes_of(run).index:
        raise Missing("This gene is not measured.")
    return expression_plot(run, gene)


def _tested(view: View) -> Run | None:
    run = view.run("regulators")
    return run if run and run.summary["question"] != SCORES else None
