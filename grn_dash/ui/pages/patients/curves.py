"""The Survival curves tab. Everything here is computed on the click, without a job."""

import functools
from dataclasses import replace

from grn_dash.api import tasks
from grn_dash.core.result import Result, Run
from grn_dash.data.model import Clinical
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.outcomes.hazards import forest
from grn_dash.outcomes import parent
from grn_dash.outcomes.declarations import SurvivalOptions
from grn_dash.outcomes.methods_text import SPLITS
from grn_dash.outcomes.survival import analysis
from grn_dash.ui.components.controls import MultiSelect, Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import button, card, columns, note, notices, stack, toolbar
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.patients import picker, shared
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import Missing, View

_SOURCES = {"clusters": "Clusters", "column": "Clinical column", "selection": "Gene or link"}


@panel("survival-tab")
def tab(view: View) -> Content:
    shared.clinical_with_survival(view)
    return stack(controls(view), results(view))


@panel("survival-controls")
def controls(view: View) -> Content:
    source = _source(view)
    by_column = source.value == "column"
    column = by_column and _column(view).value
    is_number = source.value == "selection" or (
        column and shared.clinical_with_survival(view).is_measurement(column)
    )
    first = [
        source.buttons(),
        _column(view).field() if by_column else None,
        picker.search(view).field() if source.value == "selection" else None,
        _split(view).field() if is_number else None,
    ]
    second = [control(view).field() for control in (shared.endpoint, _within, _covariates)]
    tools = button("Keep as a run", keep, style="quiet") if shared.activity_run(view) else None
    return card(
        "What to compare",
        toolbar(*first),
        picker.matches(view) if source.value == "selection" else None,
        toolbar(*second, shared.time_unit(view).buttons()),
        tools=tools,
    )


@panel("survival-results")
def results(view: View) -> Content:
    result = _result(view)
    tested = note(shared.tally(view)) if _source(view).value == "clusters" else None
    return stack(
        notices(result.warnings),
        tested,
        columns(curves(view), stack(ratios(view), groups(view))),
        pairwise(view) if len(result.tables["pairwise"]) > 1 else None,
    )


def _source(view: View) -> Select:
    run = shared.activity_run(view)
    default = "clusters" if run and view.runs("cluster", run) else "column"
    return Select(view, "survival.by", "Group patients by", _SOURCES, default)


@functools.lru_cache(maxsize=4)
def _usable_columns(clinical: Clinical) -> list[str]:
    survival = {f"{name}_{part}" for name in clinical.endpoints for part in ("days", "event")}
    measured = [column for column in clinical.table if clinical.is_measurement(column)]
    return [c for c in dict.fromkeys([*clinical.groupings, *measured]) if c not in survival]


def _column(view: View) -> Select:
    return Select(
        view, "survival.column", "Column", _usable_columns(shared.clinical_with_survival(view))
    )


def _split(view: View) -> Select:
    help = "The cut is fixed beforehand: choosing it by survival would make any gene significant."
    splits = {name: text.capitalize() for name, text in SPLITS.items()}
    return Select(view, "survival.split", "Split", splits, help=help)


def _within(view: View) -> MultiSelect:
    choices = shared.subset_choices(shared.clinical_with_survival(view))
    help = "Patients need one of the chosen values in each chosen column."
    return MultiSelect(view, "survival.within", "Only", choices, (), "All patients", help=help)


def _covariates(view: View) -> MultiSelect:
    help = "Hazard ratios are adjusted for these. The curves and the log-rank test are not."
    choices = _usable_columns(shared.clinical_with_survival(view))
    return MultiSelect(view, "survival.covariates", "Adjust for", choices, help=help)


def _request(view: View) -> tuple[SurvivalOptions, Run | None, tuple[Run, ...]]:
    """The options, the run of activities and the clusterings of what the controls say."""
    source = _source(view).value
    if source == "column" and not _column(view).value:
        raise Missing("The clinical table has no column that divides the patients.")
    chosen = picker.chosen(view) if source == "selection" else {}
    options = SurvivalOptions(
        column=(_column(view).value,) if source == "column" else (),
        entity=chosen.get("entity", ()),
        link=chosen.get("link", ()),
        split=_split(view).value,
        endpoint=shared.endpoint(view).value or None,
        time_unit=shared.time_unit(view).value,
        covariates=_covariates(view).value,
        within=_within(view).value,
    )
    clusterings = (shared.chosen_clustering(view),) if source == "clusters" else ()
    return options, shared.activity_run(view), clusterings


@functools.lru_cache(maxsize=16)
def compared(
    options: SurvivalOptions, run: Run | None, clusterings: tuple[Run, ...], clinical: Clinical
) -> Result:
    """Clinical groups can be compared before there is any run."""
    samples = list(parent.samples(run) if run else clinical.table.index)
    groupings = analysis.clustering_groupings(clusterings)
    groupings |= analysis.column_groupings(options, clinical, samples)
    groupings |= analysis.run_groupings(options, run) if run else {}
    return analysis.compare_all(groupings, clinical, options)


def _result(view: View) -> Result:
    return compared(*_request(view), shared.clinical_with_survival(view))


@figure_panel("survival-curves", lambda view: shared.bands(view, _result(view)).field())
def curves(view: View) -> Drawing:
    result = _result(view)
    drawing = shared.of_result(kaplan_meier(result, bands=shared.bands(view, result).value), result)
    return shared.with_tally(view, drawing) if _source(view).value == "clusters" else drawing


def _reference(view: View) -> Select:
    tables = _result(view).tables
    usual = next(iter(tables["hazard_ratios"]["reference"]), None)
    return Select(view, "survival.reference", "Relative to", list(tables["groups"]["group"]), usual)


def _with_reference(view: View) -> tuple[SurvivalOptions, Run | None, tuple[Run, ...]]:
    options, run, clusterings = _request(view)
    reference = _reference(view)
    if reference.value != reference.default:
        options = replace(options, reference=reference.value)
    return options, run, clusterings


@figure_panel("survival-ratios", lambda view: _reference(view).field())
def ratios(view: View) -> Drawing:
    result = compared(*_with_reference(view), shared.clinical_with_survival(view))
    return shared.of_result(forest(result), result)


@table_panel("survival-groups")
def groups(view: View) -> Table:
    result = _result(view)
    shown = [
        Column("group"),
        Column("patients"),
        Column("events"),
        Column("median", help="When the curve reaches 50%."),
        Column("median_lower", "95% from"),
        Column("median_upper", "to"),
    ]
    caption = f"Times are in {result.summary['time_unit']}. A dash means not reached."
    return Table("Median survival", result.tables["groups"], shown, caption=caption)


@table_panel("survival-pairwise")
def pairwise(view: View) -> Table:
    shown = [
        Column("group_a", "Group"),
        Column("group_b", "Against"),
        Column("chi_squared", "χ²", format=".2f"),
        Column("p", "p"),
        Column("q", "q", "Benjamini–Hochberg over these pairs."),
    ]
    return Table("Pairwise log-rank tests", _result(view).tables["pairwise"], shown)


@action("keep-survival")
def keep(view: View) -> Reply:
    return keep_as_run(view, *_with_reference(view))


def keep_as_run(
    view: View, options: SurvivalOptions, run: Run | None, clusterings: tuple[Run, ...]
) -> Reply:
    source = run or shared.require_activity_run(view)
    job = view.workspace.jobs.submit(
        "Survival curves",
        tasks.analyse,
        dataset_id=view.dataset.id,
        analysis="survival",
        options=options,
        earlier={"run": [source.id], "clusters": [clustering.id for clustering in clusterings]},
    )
    return Reply(message="Its tables, methods, command and report will be under Runs.", job=job)
