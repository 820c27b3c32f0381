"""Every run of the dataset: its settings, tables and report, and the command that remakes it."""

import pandas as pd
from dash import html

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.importing import import_run
from grn_dash.api.provenance import methods_of
from grn_dash.api.record import Record
from grn_dash.api.report import report_html
from grn_dash.api.script import checked
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.ui.components.controls import Select, Text
from grn_dash.ui.components.layout import (
    button,
    card,
    facts,
    folded,
    heading,
    note,
    notices,
    toolbar,
)
from grn_dash.ui.components.outdated import run_notices
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.components.transfer import download, download_button, file_stem
from grn_dash.ui.pages.runs.pair import side_by_side
from grn_dash.ui.pages.runs.state import all_runs, as_text, chosen, labels
from grn_dash.ui.panels import Content, Page, Reply, action, panel
from grn_dash.ui.view import View
from grn_dash.workspace.runs import open_run


def layout(view: View) -> Content:
    question = "What was computed, with which settings, and how to do it again."
    return [
        heading("Runs", question),
        listing(view),
        details(view),
        side_by_side(view),
        contents(view),
        elsewhere(view),
    ]


@table_panel("runs")
def listing(view: View) -> Table:
    named = labels(view)
    rows = [
        (run.id, ANALYSES[run.analysis].title, named[run.id], run.seconds, len(run.warnings))
        for run in all_runs(view)
    ]
    frame = pd.DataFrame(rows, columns=["run", "analysis", "settings", "seconds", "warnings"])
    shown = [
        Column("analysis", format=html.Span),
        Column("settings"),
        Column("seconds", help="How long the computation took.", format=".1f"),
        Column("warnings"),
    ]
    return Table("Runs of this dataset", frame, shown, {"run": "run"})


@panel("run-details")
def details(view: View) -> Content:
    if not view.dataset.run_ids():
        view.watch("runs")
        return None
    run = chosen(view)
    declared = ANALYSES[run.analysis].parameters
    settings = {p.label: as_text(run.parameters.get(p.name)) for p in declared}
    later = [ANALYSES[r.analysis].title for r in view.workspace.made_from(view.dataset, run.id)]
    question = (
        "Delete this run" + f", and those made from it ({examples(later)})" * bool(later) + "?"
    )
    tools = [
        download_button("Report", report, "One HTML file that opens without GRN Dash"),
        button("Delete", delete, style="quiet", confirm=question, run_id=run.id),
    ]
    return card(
        f"{ANALYSES[run.analysis].title}: {labels(view)[run.id]}",
        run_notices(view, run),
        toolbar(_name(view, run).field(), button("Save", rename, style="primary")),
        html.H3("Methods"),
        html.P(methods_of(run)),
        html.H3("The commands that remake it"),
        html.Pre(checked(Record([run], view.dataset).commands)),
        folded("Every setting", facts(settings, {p.label: p.help for p in declared})),
        folded("How the files were read", html.Ul([html.Li(text) for text in run.notes])),
        tools=tools,
    )


def _name(view: View, run: Run) -> Text:
    name = view.dataset.run_names().get(run.id, "")
    help = "It stands for the run wherever runs are listed."
    return Text(view, f"run.name.{run.id}", "Your name for it", name, help=help)


@table_panel("run-table")
def contents(view: View) -> Table:
    run = chosen(view)
    name = Select(view, "run.table", "Table", list(run.tables))
    return Table(f"Table “{name.value}”", run.tables[name.value], controls=toolbar(name.field()))


@panel("run-import")
def elsewhere(view: View) -> Content:
    view.watch("runs")
    problems = notices(view.workspace.problems())
    if not view.may_read_paths:
        return problems
    form = toolbar(_path(view).field(), button("Open", bring_in, style="primary"))
    about = note("A folder that `grn-dash … --out` wrote, on this machine or copied from a server.")
    return [card("Open a run made elsewhere", about, form), problems]


def _path(view: View) -> Text:
    return Text(view, "run.path", "Folder of the run", placeholder="/path/to/run")


@download("report")
def report(view: View) -> tuple[str, bytes]:
    run = chosen(view)
    return f"{file_stem(f'{run.analysis} report', simulated=run.simulated)}.html", report_html(
        run, view.dataset
    )


@action("delete-run")
def delete(view: View, run_id: str) -> Reply:
    view.workspace.delete_run(view.dataset, run_id)
    return Reply({"run": None}, "Deleted.")


@action("name-run")
def rename(view: View) -> Reply:
    name = _name(view, run := chosen(view))
    view.dataset.name_run(run.id, " ".join(name.value.split())[:100])
    return Reply({name.key: None}, "Saved.")


@action("import-run")
def bring_in(view: View) -> Reply:
    run = open_run(view.typed_path(_path(view).value))
    dataset = import_run(view.workspace, run)
    return Reply(
        {"dataset": dataset.id, "run": run.id, run.analysis: run.id}, f"Opened in “{dataset.name}”."
    )


PAGE = Page("runs", "Runs", layout)
