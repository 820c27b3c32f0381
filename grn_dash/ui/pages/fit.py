"""The Model fit page: can this PARADIGM run be trusted?"""

from grn_dash.core.result import Run
from grn_dash.core.text import counted
from grn_dash.data.doubts import MARK, doubts_of, with_doubts
from grn_dash.data.traits import scores_of
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.paradigm import controls, learning
from grn_dash.paradigm.export import factor_graph_text
from grn_dash.paradigm.methods_text import adjustment_text
from grn_dash.paradigm.stored import EXPLAINED_AWAY
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm
from grn_dash.ui.components.layout import (
    button,
    card,
    columns,
    facts,
    heading,
    note,
    stack,
    toolbar,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.components.transfer import download, download_button, file_stem, table_file
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import Missing, View

form = RunForm("paradigm", name="fit")


def _run(view: View) -> Run:
    return view.require_run("paradigm")


def _headline(view: View) -> Content:
    summary = _run(view).summary
    supported, specific = (summary["counts"][name] for name in ("supported", "specific"))
    values = {
        "Samples converged": f"{summary['samples'] - summary['unconverged']:,} of "
        f"{summary['samples']:,}",
        "Genes with expression": f"{summary['measured_genes']['expression']:,} of "
        f"{summary['pathway_genes']:,}",
        "Testable links": f"{summary['testable']:,} of {summary['links']:,}",
        "Supported": f"{supported['real']:,} ({supported['shuffled']:,} if shuffled)",
        "Specific": f"{specific['real']:,} ({specific['relabelled']:,} if relabelled)",
    }
    if not summary["testable"]:
        values |= dict.fromkeys(["Supported", "Specific"], "Not tested")
    helps = {
        "Testable links": "Links with measured genes both upstream and downstream.",
        "Supported": "Links whose two ends move together, at q < 0.05.",
        "Specific": "Supported links that also do so more than random genes in their place.",
    }
    explained = sum(summary["verdicts"].get(verdict, 0) for verdict in EXPLAINED_AWAY)
    tests = f"The tests are {adjustment_text(_run(view))}."
    if summary.get("adjusted_for"):
        tests += f" That explains away {counted(explained, 'link')}."
    return card("At a glance", facts(values, helps), note(tests))


_relearning = RunForm("controls")


def _counted(view: View) -> Run:
    return view.run("controls", _run(view)) or _run(view)


def _g_test_offer(view: View) -> Content:
    if _counted(view).tables["counts"].notna().all(axis=None):
        return None
    return toolbar(
        button("Add the paper’s G-test", _relearning.submit),
        note("This learns the model again on both controls."),
    )


@figure_panel("fit-counts", _g_test_offer)
def _counts(view: View) -> Drawing:
    return controls.counts_beside_controls(_counted(view))


def _scope(view: View) -> Select:
    help = "Count every link, or only those that join two measured genes."
    return Select(view, "fit.scope", "Links", controls.SCOPES, "with complexes", help=help)


@figure_panel("fit-signs", lambda view: toolbar(_scope(view).buttons()))
def _signs(view: View) -> Drawing:
    return controls.sign_agreement(_run(view), _scope(view).value)


@table_panel("fit-gene-pairs")
def _gene_pairs(view: View) -> Table:
    shown = [
        Column("parent"),
        Column("child"),
        Column("sign", "Curated", format={1: "activates", -1: "inhibits", 0: "both"}.get),
        Column("direct", help="No: the parent acts through a complex or family."),
        Column("correlation", help="Pearson's, of the two genes' expression.", format=".2f"),
        Column("q", "q", "Benjamini–Hochberg, over all these pairs."),
    ]
    caption = "The paper's baseline, which needs no model."
    pairs = _run(view).tables["gene_pairs"]
    return Table("Expression correlation of linked genes", pairs, shown, {"gene": "child"}, caption)


@figure_panel("fit-likelihood")
def _likelihood(view: View) -> Drawing:
    return learning.likelihood_by_round(_run(view))


@figure_panel("fit-convergence")
def _convergence(view: View) -> Drawing:
    return learning.convergence(_run(view))


@table_panel("fit-samples")
def _samples(view: View) -> Table:
    samples = _run(view).tables["samples"].sort_values("largest_change", ascending=False)
    shown = [
        Column("sample"),
        Column("converged"),
        Column("largest_change", help="Of any belief, in the last full sweep.", format=".2g"),
        Column("log_likelihood", "Log-likelihood", "Of the sample's evidence.", ",.0f"),
    ]
    return Table("Samples", samples, shown, caption="The least settled come first.", rows=9)


@table_panel("fit-tables")
def _shared_tables(view: View) -> Table:
    shown = [
        Column("given"),
        Column("outcome"),
        Column("start", help="The outcome's probability before learning.", format=".3f"),
        Column("learned", help="Its probability after learning.", format=".3f"),
    ]
    rows = _run(view).tables["shared_tables"]
    names = {name: name.capitalize() for name in rows["table"]}
    chosen = Select(view, "fit.table", "Table", names, "expression")
    rows = rows[rows["table"] == chosen.value]
    return Table(
        "Tables that all genes share", rows, shown, rows=9, controls=toolbar(chosen.field())
    )


@figure_panel("fit-independence")
def _independence(view: View) -> Drawing:
    return learning.coregulator_failures(_run(view))


@table_panel("fit-coregulators")
def _coregulators(view: View) -> Table:
    coherent = "Whether their correlation has the sign that their effects on the child imply."
    shown = [
        Column("child"),
        Column("parent", "Regulator"),
        Column("other_parent", "Co-regulator"),
        Column("g", "G", "How far the two are from independent, given the child.", ",.1f"),
        Column("g_q", "G-test q", "Of the fitted model, which includes its starting tables."),
        Column("correlation", help="Of the two regulators, given the child.", format=".2f"),
        Column("coherent", help=coherent),
    ]
    return Table(
        "Pairs of co-regulators", _run(view).tables["coregulators"], shown, {"link": "link"}
    )


def _sample(view: View) -> Select:
    options = {"": "No evidence"} | {name: name for name in _run(view).tables["samples"]["sample"]}
    return Select(view, "fit.sample", "With the evidence of", options)


@download("ipl")
def _ipl_file(view: View) -> tuple[str, bytes]:
    run = _run(view)
    return table_file(view, "IPL", with_doubts(run.tables["ipl"], "entity", doubts_of(run)))


@download("factor-graph")
def _graph_file(view: View) -> tuple[str, bytes]:
    run, sample = _run(view), _sample(view).value
    name = file_stem(f"factor graph {sample}", simulated=run.simulated)
    return f"{name}.fg", factor_graph_text(run, sample or None).encode()


@panel("fit-exports")
def _exports(view: View) -> Content:
    summary = _run(view).summary
    ipl = card(
        "Activities",
        note(
            f"The integrated pathway level (IPL) of {summary['entities']:,} entities in each "
            "sample, as PARADIGM's entity × sample table. Above 0 is up and below 0 is down. "
            "If any activity is doubtful, a last column says what it runs against."
        ),
        tools=download_button("Download TSV", _ipl_file),
    )
    graph = card(
        "Factor graph",
        note("The learned model in libDAI's format, with its variables named in comments."),
        toolbar(_sample(view).field()),
        tools=download_button("Download .fg", _graph_file),
    )
    return columns(ipl, graph)


@table_panel("fit-doubts")
def _doubts(view: View) -> Table:
    if "activity_checks" not in _run(view).tables:
        raise Missing("This run did not check its activities. A new run will.")
    checks = _run(view).tables["activity_checks"].query("disagrees_with != ''")
    shown = [
        Column("entity"),
        Column("mrna_correlation", "With its mRNA", "For a complex, its genes' mean.", ".2f"),
        Column("target_correlation", "With its targets", "Their mean, signed as curated.", ".2f"),
    ]
    worst = checks[["mrna_correlation", "target_correlation"]].min(axis=1).sort_values().index
    caption = f"These activities run against the data, and are marked {MARK} wherever they appear."
    return Table("Doubtful activities", checks.loc[worst], shown, {"gene": "entity"}, caption)


@table_panel("fit-traits")
def _traits(view: View) -> Table:
    scores = scores_of(_run(view))
    if scores.empty:
        raise Missing("This run scored neither sample level nor any cell type.")
    shown = [Column("sample"), *(Column(name, name, format=".2f") for name in scores)]
    caption = (
        "A cell type is scored only where its model-labelled markers move together. Each score is "
        "also offered wherever a clinical column is, as a number and by tertiles."
    )
    return Table("Sample level and cell mixture", scores.reset_index(), shown, caption=caption)


_TABS = {
    "controls": (
        "Controls",
        lambda view: [columns(_counts(view), _signs(view)), _gene_pairs(view)],
    ),
    "mixture": ("Cell mixture", lambda view: [_traits(view)]),
    "doubts": ("Doubtful activities", lambda view: [_doubts(view)]),
    "learning": (
        "Learning",
        lambda view: [
            columns(_likelihood(view), _convergence(view)),
            columns(_shared_tables(view), _samples(view)),
        ],
    ),
    "coregulators": (
        "Co-regulators",
        lambda view: [columns(_independence(view), _coregulators(view), widths="2 3")],
    ),
    "exports": ("Exports", lambda view: [_exports(view)]),
}


@panel("fit-tab")
def _tab(view: View) -> Content:
    tabs = Select(view, "fit.tab", "View", {key: label for key, (label, _) in _TABS.items()})
    return stack(tabs.buttons("tabs"), *_TABS[tabs.value][1](view))


def _layout(view: View) -> Content:
    question = "Did the model settle, and does it find more than it would in scrambled data?"
    top = [heading("Model fit", question), form(view)]
    return [*top, _headline(view), _tab(view)] if view.run("paradigm") else top


PAGE = Page("fit", "Model fit", _layout)
