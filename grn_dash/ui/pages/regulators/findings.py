"""The headline numbers of a regulators run."""

from dash import html

from grn_dash.core.result import Run
from grn_dash.figures.regulators.wording import group_colours, grouping_of
from grn_dash.regulators.comparison import GROUPS, SCORES, SIGNATURE, TIME, TRAIT
from grn_dash.regulators.stored import Kind, kinds_of, ranking
from grn_dash.regulators.testing import STANDS_OUT
from grn_dash.ui.components.layout import facts
from grn_dash.ui.components.replication import validation_link
from grn_dash.ui.pages.regulators import state
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View

HELP = {
    "Genes that differ": "At q < 0.05.",
    "Regulators": "One differs if its activity does, at q < 0.05 with samples as the unit. It "
    "stands out if its targets also change more than random sets of genes do.",
}


def _compared(run: Run) -> dict[str, Content]:
    summary = run.summary
    if summary["question"] == GROUPS:
        colours = group_colours(run)
        first, second = (
            html.Span(
                [
                    html.I(style={"background": colours[name]}),
                    grouping_of(run).name(name),
                    html.Small(f" n = {n:,}"),
                ]
            )
            for name, n in zip(summary["groups"], summary["group_sizes"], strict=True)
        )
        return {f"Groups by {summary['column']}": [first, html.Span("vs"), second]}
    if summary["question"] == TRAIT:
        return {f"Samples with {summary['column']}": f"{summary['tested_samples']:,}"}
    if summary["question"] == TIME:
        return {"Time course": f"{summary['series']:,} series, {summary['samples']:,} samples"}
    return {"Samples": f"{summary['samples']:,}"} if summary["question"] == SCORES else {}


def _count(view: View, run: Run, kind: Kind) -> str:
    total = f"{run.summary[kind.table]:,}"
    if run.summary["question"] == SCORES:
        return f"{total} scored"
    verdicts = ranking(run, kind, state.contrast(view).value)["verdict"]
    differ = run.summary.get(f"{kind.table}_differ")
    differing = "" if differ is None else f", {differ:,} differ"
    return f"{(verdicts == STANDS_OUT).sum():,} stand out{differing}, of {total}"


def counts(view: View, run: Run) -> dict[str, Content]:
    values = _compared(run)
    if "genes_differ" in run.summary:
        values["Genes that differ"] = f"{run.summary['genes_differ']:,} of {run.summary['genes']:,}"
    return values | {
        f"{kind.noun.capitalize()}s": _count(view, run, kind) for kind in kinds_of(run)
    }


@panel("regulators-findings")
def findings(view: View) -> Content:
    run, contrast = state.shown_run(view), state.contrast(view)
    helps = HELP if run.summary["question"] not in (SIGNATURE, SCORES) else None
    chooser = contrast.field() if len(contrast.options) > 1 else None
    onward = validation_link(run) if run.summary["question"] != SCORES else None
    return html.Div([facts(counts(view, run), helps), chooser, onward], className="card findings")
