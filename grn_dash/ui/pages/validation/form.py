"""Choosing what to validate, where, and under which names."""

from typing import Any

from dash import html

from grn_dash.api.provenance import run_labels
from grn_dash.core.result import Run
from grn_dash.core.text import sorted_levels
from grn_dash.data.model import Clinical
from grn_dash.data.roles import ROLES
from grn_dash.outcomes.survival.patients import chosen_endpoint, endpoint_title
from grn_dash.regulators.comparison import SCORES
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import link, note, toolbar
from grn_dash.ui.pages.patients.shared import subset_choices
from grn_dash.ui.pages.validation.state import candidates, kind, validated_run
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View
from grn_dash.validation import naming
from grn_dash.validation.declarations import COHORT, HALVES, MODELS, RUN
from grn_dash.validation.stored import main_role, named_groups
from grn_dash.workspace.datasets import Dataset

_WAYS = {COHORT: "A second dataset", HALVES: "Halves of this one", RUN: "Another run"}
_UNUSED = {"column": None, "groups": (), "covariates": None, "endpoint": None, "within": ()}


@panel("validation-chooser")
def chooser(view: View) -> Content:
    run = validated_run(view)
    labels = run_labels(candidates(view, run.analysis), view.dataset)
    runs = Select(view, run.analysis, "Run", labels, run.id)
    rows = [kind(view).buttons("tabs"), html.Div(runs.field(), className="toolbar chooser")]
    return html.Section(rows, className="card run")


def _setup(view: View) -> Setup:
    run = validated_run(view)
    datasets = [d for d in view.workspace.datasets() if main_role(run) in d.hashes]
    datasets.sort(key=lambda dataset: not _has_the_groups(run, dataset))
    offered = {COHORT: {d.id: d.name for d in datasets if d.id != view.dataset.id}}
    offered[RUN] = _other_runs(view, run)
    ways = {way: text for way, text in _WAYS.items() if offered.get(way, True)}
    help = "Halves find anew in half of the patients, and test in the rest."
    way = Select(view, "validate.way", "Test in", ways, help=help)
    fixed: dict[str, Any] = {"use": list(ROLES), "made_from": [], "against": None}
    fixed |= {"halves": way.value == HALVES, "name": None}
    if way.value == RUN:
        against = Select(view, "validate.against", "Against", offered[RUN])
        other = view.workspace.run(against.value)
        groups = _groups(
            view, run, list(other.summary.get("groups", ())) if named_groups(run) else []
        )
        fixed |= _UNUSED | {"against": [other.id], "groups": _named(run, groups)}
        fields = [against.field(), *(group.field() for group in groups)]
        return Setup(
            fixed=fixed, extra=toolbar(way.buttons(), *fields), task={"without": list(ROLES)}
        )
    if way.value == HALVES:
        more = None if offered[COHORT] else link("Load a second dataset", {"page": "data"})
        return _with_data(view, run, view.dataset, fixed, [way.buttons(), more])
    second = Select(view, "validate.dataset", "Dataset", offered[COHORT])
    dataset = view.workspace.dataset(second.value)
    fixed["name"] = dataset.name
    return _with_data(view, run, dataset, fixed, [way.buttons(), second.field()])


def _has_the_groups(run: Run, dataset: Dataset) -> bool:
    clinical: Any = dataset.study.parts.get("clinical")
    if not (clinical and (groups := named_groups(run))):
        return bool(clinical and clinical.endpoints)
    return bool(naming.likely_column(run.parameters.get("column") or "", groups, clinical))


def _with_data(
    view: View, run: Run, dataset: Dataset, fixed: dict[str, Any], fields: list[Content]
) -> Setup:
    """Only what the run and this dataset give a use for is shown."""
    clinical: Any = dataset.study.parts.get("clinical")
    fixed = fixed | _UNUSED
    choices: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    is_second = not fixed["halves"]
    if clinical and run.analysis in MODELS and clinical.endpoints:
        usual = run.summary.get("endpoint") or chosen_endpoint(clinical, None)
        # The run's own is blank, so that the form asks for the command's own run.
        named = {name * (name != usual): endpoint_title(name) for name in clinical.endpoints}
        choices["endpoint"], defaults["endpoint"] = named, min(named)
        defaults["covariates"] = naming.usual_covariates(clinical)
    elif clinical and is_second and run.parameters.get("covariates"):
        same = (naming.same_column(name, clinical) for name in run.parameters["covariates"])
        defaults["covariates"] = [column for column in same if column]
    if "covariates" in defaults:
        survival = [f"{name}_{part}" for name in clinical.endpoints for part in ("days", "event")]
        choices["covariates"] = list(
            clinical.table.columns.difference(["patient", *survival], False)
        )
    if clinical and is_second and main_role(run) == "expression":
        choices["within"] = subset_choices(clinical)
        if (column := _column(view, run, clinical)) is not None:
            levels = clinical.labels(column.value).dropna() if column.value else ()
            groups = _groups(view, run, sorted_levels(levels))
            fields += [column.field(), *(group.field() for group in groups)]
            differs = column.value != run.parameters["column"]
            fixed |= {"column": column.value if differs else None, "groups": _named(run, groups)}
    elif is_second and run.parameters.get("column"):
        fields.append(note("That dataset has no clinical table, which this run needs."))
    fixed = {name: value for name, value in fixed.items() if name not in choices}
    return Setup(defaults, fixed, choices, toolbar(*fields), task={"data_from": dataset.id})


def _column(view: View, run: Run, clinical: Clinical) -> Select | None:
    """None if the run compares nothing, or compares what is computed anew there."""
    own, groups = run.parameters.get("column"), named_groups(run)
    is_trait = run.analysis == "regulators" and own and not groups
    if not (groups or is_trait) or "clusters" in run.inputs:
        return None
    columns = list(clinical.table.select_dtypes("number")) if is_trait else clinical.groupings
    likely = naming.likely_column(own or "", groups, clinical)
    label = f"Its column for {own or 'the groups'}"
    return Select(
        view, f"validate.column:{own}", label, {"": "Choose…"} | {c: c for c in columns}, likely
    )


def _groups(view: View, run: Run, levels: list[str]) -> list[Select]:
    names = named_groups(run) if levels else []
    likely, options = naming.same_levels(names, levels), {"": "None"} | {x: x for x in levels}
    return [
        Select(view, f"validate.group:{name}", f"{name} is", options, likely.get(name))
        for name in names
    ]


def _named(run: Run, groups: list[Select]) -> list[str]:
    chosen = [group.value for group in groups]
    return [] if chosen == named_groups(run) else chosen


def _other_runs(view: View, run: Run) -> dict[str, str]:
    view.watch("runs")
    offered: dict[str, str] = {}
    for dataset in sorted(view.workspace.datasets(), key=lambda d: d.id != view.dataset.id):
        prefix = "" if dataset.id == view.dataset.id else f"{dataset.name}: "
        alike = [r for r in view.workspace.runs(dataset) if r.analysis == run.analysis]
        labels = run_labels(alike, dataset)
        for other in alike:
            if other != run and other.summary.get("question") != SCORES:
                offered.setdefault(other.id, prefix + labels[other.id])
    return offered


form = RunForm("validate", _setup, verb="Validate", parent=validated_run)
