"""Every run of the dataset: its settings, tables and report, and the command that remakes it."""

import shlex

import pandas as pd
from dash import html

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import methods_of, run_label, warnings_of
from grn_dash.api.report import report_html
from grn_dash.core.result import Run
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
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.components.transfer import download, download_button, file_stem
from grn_dash.ui.panels import Content, Page, Reply, action, panel
from grn_dash.ui.view import Missing, View
from grn_dash.workspace.runs import open_run


def layout(view: View) -> Content:
    question = "What was computed, with which settings, and how to do it again."
    return [
        heading("Runs", question),
        listing(view),
        details(view),
        contents(view),
        elsewhere(view),
    ]


def _all_runs(view: View) -> list[Run]:
    view.watch("runs")
    runs = [run for run in view.workspace.runs(view.dataset) if run.analysis in ANALYSES]
    if not runs:
        raise Missing("This dataset has no runs yet.", "Learn its pathway links", {"page": "links"})
    return runs


def _chosen(view: View) -> Run:
    runs = _all_runs(view)
    run = next((run for run in runs if run.id == view.get("run")), runs[0])
    return view.used_runs.setdefault(run.id, run)


@table_panel("runs")
def listing(view: View) -> Table:
    rows = [
        (run.id, ANALYSES[run.analysis].title, run_label(run), run.seconds, len(warnings_of(run)))
        for run in _all_runs(view)
    ]
    frame = pd.DataFrame(rows, columns=["run", "analysis", "settings", "seconds", "warnings"])
    columns = [
        Column("analysis", format=html.Span),
        Column("settings"),
        Column("seconds", help="How long the computation took.", format=".1f"),
        Column("warnings"),
    ]
    return Table("Runs of this dataset", frame, columns, {"run": "run"})


@panel("run-details")
def details(view: View) -> Content:
    if not view.dataset.run_ids():
        view.watch("runs")
        return None
    run = _chosen(view)
    declared = ANALYSES[run.analysis].parameters
    settings = {p.label: _setting(run.parameters.get(p.name)) for p in declared}
    question = "Delete this run, and the runs that were made from it?"
    tools = [
        download_button("Report", report, "One HTML file that opens without GRN Dash"),
        button("Delete", delete, style="quiet", confirm=question, run_id=run.id),
    ]
    return card(
        f"{ANALYSES[run.analysis].title}: {run_label(run)}",
        notices(warnings_of(run)),
        html.H3("Methods"),
        html.P(methods_of(run)),
        html.H3("The command that remakes it"),
        html.Pre(shlex.join(run.command)),
        folded("Every setting", facts(settings, {p.label: p.help for p in declared})),
        folded("How the files were read", html.Ul([html.Li(text) for text in run.notes])),
        tools=tools,
    )


@table_panel("run-table")
def contents(view: View) -> Table:
    run = _chosen(view)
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


def _setting(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return "–" if value in (None, "", []) else text


@download("report")
def report(view: View) -> tuple[str, bytes]:
    run = _chosen(view)
    return f"{file_stem(f'{run.analysis} report', simulated=run.simulated)}.html", report_html(run)


@action("delete-run")
def delete(view: View, run_id: str) -> Reply:
    view.workspace.delete_run(view.dataset, run_id)
    return Reply({"run": None}, "Deleted.")


@action("import-run")
def bring_in(view: View) -> Reply:
    run = open_run(view.typed_path(_path(view).value))
    dataset = view.workspace.import_run(run)
    return Reply(
        {"dataset": dataset.id, "run": run.id, run.analysis: run.id}, f"Opened in “{dataset.name}”."
    )


PAGE = Page("runs", "Runs", layout)
