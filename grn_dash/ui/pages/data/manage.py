"""The open dataset: what it is ready for, and renaming, filtering, combining and deleting it."""

import math
from collections.abc import Iterator

from dash import html

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.loading import combine_datasets, filter_dataset
from grn_dash.api.plan import remaining_steps
from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples, sorted_levels
from grn_dash.data import cohorts
from grn_dash.data.model import Clinical
from grn_dash.data.overview import suspects, unshared_layers
from grn_dash.data.roles import ROLES
from grn_dash.ui.components.controls import MultiSelect, Select, Text
from grn_dash.ui.components.layout import badge, button, card, link, note, notices, toolbar
from grn_dash.ui.pages.data.current import open_dataset
from grn_dash.ui.pages.data.readiness import readiness
from grn_dash.ui.pages.findings import analyse
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import View, number_or
from grn_dash.workspace.datasets import Dataset

_TOOLS = {"filter": "Filter samples", "combine": "Combine cohorts", "rename": "Rename"}


@panel("data-summary")
def summary(view: View) -> Content:
    dataset = open_dataset(view)
    if dataset is None:
        return None
    chosen = view.get("data.tool")
    question = (
        f"Delete “{dataset.name}” with its runs and uploaded files? Files loaded by path, and "
        "pinned figures, are not deleted."
    )
    only_runs = note(
        "This holds runs that were made elsewhere. They can be explored and built on; add their "
        "files above to see the data, or to compare groups and survival."
    )
    tools = [
        link(name, {"data.tool": None if chosen == key else key}, "quiet")
        for key, name in _TOOLS.items()
    ]
    forms = {"filter": _filter_form, "combine": _combine_form, "rename": _rename_form}
    mark = badge("Simulated", "simulated") if dataset.study.simulated else None
    view.watch("runs")
    to_do = [ANALYSES[step.analysis].title for step in remaining_steps(view.workspace, dataset)]
    about = f"Runs these with the usual settings, and opens Findings: {', '.join(to_do)}."
    return card(
        html.Span([dataset.name, " ", mark]),
        html.Div(forms[chosen](view), className="data-tool") if chosen in forms else None,
        notices(_warnings(dataset)),
        readiness(view) if dataset.hashes or not dataset.run_ids() else only_runs,
        toolbar(button("Analyse", analyse, style="primary"), note(about)) if to_do else None,
        tools=[*tools, button("Delete", delete, style="quiet", confirm=question)],
    )


def _warnings(dataset: Dataset) -> Iterator[str]:
    if problems := sum(bool(report.problem) for report in dataset.reports):
        yield f"{counted(problems, 'file')} could not be used yet; see Files below."
    among = "pathway gene" if "pathway" in dataset.hashes else "gene"
    for role in unshared_layers(dataset.overview.genes):
        yield f"{ROLES[role].label} has no {among} in common with expression."
    if len(swapped := suspects(dataset.overview.identity)):
        yield (
            f"{counted(len(swapped), 'sample')} may be mislabelled: {examples(swapped['sample'])}. "
            "See “Are the samples matched?” below."
        )


def _name(view: View) -> Text:
    return Text(view, "data.name", "Name", view.dataset.name)


def _rename_form(view: View) -> Content:
    return toolbar(_name(view).field(), button("Save", rename, style="primary"))


def _filter_column(view: View, clinical: Clinical) -> Select:
    numbers = clinical.table.select_dtypes("number").columns
    columns = dict.fromkeys([*clinical.groupings, *numbers])
    return Select(view, "data.column", "Keep samples by", list(columns))


def _levels(view: View, clinical: Clinical, column: str) -> MultiSelect:
    counts = clinical.labels(column).value_counts()
    options = {level: f"{level} ({counts[level]:,})" for level in sorted_levels(counts.index)}
    return MultiSelect(view, "data.levels", "Groups", options, placeholder="Choose")


def _bounds(view: View) -> list[Text]:
    ends = {"data.low": "From", "data.high": "To"}
    return [Text(view, key, label, placeholder="any") for key, label in ends.items()]


def _filter_form(view: View) -> Content:
    clinical = view.clinical
    if clinical is None or not (column := _filter_column(view, clinical)).options:
        return note("Filtering needs a clinical table with groups or numbers.")
    by_level = column.value in clinical.groupings
    controls = [_levels(view, clinical, column.value)] if by_level else _bounds(view)
    make = button("Make a filtered copy", keep_samples, style="primary")
    return toolbar(column.field(), *(control.field() for control in controls), make)


def _others(view: View) -> MultiSelect:
    usable = [d for d in view.workspace.datasets() if "expression" in d.hashes]
    options = {other.id: other.name for other in usable if other.id != view.dataset.id}
    return MultiSelect(view, "data.others", "Combine with", options, placeholder="Choose")


def _platform(view: View) -> Select:
    about = (
        "Only values from one platform and pipeline can be pooled. Otherwise each gene is ranked "
        "within its own cohort."
    )
    options = {"different": "Different", "same": "The same"}
    return Select(view, "data.platform", "Their platforms are", options, help=about)


def _combine_form(view: View) -> Content:
    if not _others(view).options:
        return note("Load a second cohort first. The two can then be compared as groups.")
    make = button("Make a combined dataset", combine, style="primary")
    return toolbar(_others(view).field(), _platform(view).buttons(), make)


@action("rename-dataset")
def rename(view: View) -> Reply:
    if not (name := " ".join(_name(view).value.split())[:100]):
        raise InputError("A dataset needs a name.")
    view.dataset.rename(name)
    return Reply({"data.tool": None, "data.name": None}, "Renamed.")


@action("delete-dataset")
def delete(view: View) -> Reply:
    view.workspace.delete_dataset(view.dataset.id)
    return Reply({"dataset": None}, "Deleted.")


@action("filter-dataset")
def keep_samples(view: View) -> Reply:
    clinical = view.require_part("clinical")
    column = _filter_column(view, clinical).value
    if column in clinical.groupings:
        if not (levels := _levels(view, clinical, column).value):
            raise InputError("Choose the groups to keep.")
        samples, rule = (
            cohorts.with_levels(clinical, column, levels),
            f"{column} {examples(levels)}",
        )
    else:
        low, high = (number_or(bound.value, math.nan) for bound in _bounds(view))
        typed = [bound.value.strip() for bound in _bounds(view)]
        if not any(typed) or any(
            t and math.isnan(n) for t, n in zip(typed, (low, high), strict=True)
        ):
            raise InputError("Give a number to filter from, to, or both.")
        low, high = (low if typed[0] else -math.inf), (high if typed[1] else math.inf)
        samples = cohorts.within_range(clinical, column, low, high)
        rule = column + f" from {low:g}" * bool(typed[0]) + f" to {high:g}" * bool(typed[1])
    job = view.workspace.jobs.submit(
        "Filtering", filter_dataset, dataset_id=view.dataset.id, samples=list(samples), rule=rule
    )
    return Reply(job=job)


@action("combine-datasets")
def combine(view: View) -> Reply:
    if not (others := _others(view).value):
        raise InputError("Choose the datasets to combine with this one.")
    job = view.workspace.jobs.submit(
        "Combining",
        combine_datasets,
        dataset_ids=[view.dataset.id, *others],
        same_platform=_platform(view).value == "same",
    )
    return Reply(job=job)
