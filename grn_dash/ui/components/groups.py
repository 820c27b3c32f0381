"""The grouping of samples that the inspector and the pathway network share."""

import functools
from typing import NamedTuple

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.data.model import Clinical
from grn_dash.figures.groups import Grouping
from grn_dash.paradigm.stored import view_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.view import Changes, View

# A clinical column's option is its name after "column:".
_CLUSTERS, _SELECTION = "clusters", "selection"


class Groups(NamedTuple):
    """`labels` follows the run's samples, is NaN where unknown and is named after the grouping."""

    labels: pd.Series
    grouping: Grouping


def grouping(view: View, run: Run) -> Select:
    options = {f"column:{name}": name for name in _columns(view.described(run))}
    if view.runs("cluster", run):
        options[_CLUSTERS] = "Clusters"
    if view.many("samples"):
        options[_SELECTION] = "Selected samples"
    help = "A clinical column, the clusters on the Patients page, or samples selected in a plot."
    return Select(view, "groups.by", "Groups", options, help=help)


def to_comparison(view: View, run: Run) -> Changes:
    """Opens the Subtypes form on the groups that are on display."""
    source, _, column = grouping(view, run).value.partition(":")
    form = {"compare.source": source, "compare.column": column or None, "compare.groups": None}
    return {"page": "subtypes", "compare.open": "1", **form}


def groups_of(view: View, run: Run) -> Groups:
    """All samples are one group when there is nothing to divide them by."""
    chosen, samples = grouping(view, run).value, view_of(run).samples
    if chosen == _CLUSTERS:
        clusters = view.require_run("cluster", run).tables["samples"].set_index("sample")
        labels = "Cluster " + clusters["cluster"].astype(str)
    elif chosen == _SELECTION:
        is_selected = pd.Series(samples.isin(view.many("samples")), samples, name="selection")
        labels = is_selected.map({True: "selected", False: "unselected"})
    elif chosen:
        labels, levels = _by_column(view.described(run), chosen.removeprefix("column:"), run)
        return Groups(labels, Grouping(labels.name, levels))
    else:
        labels = pd.Series("All", samples, name="cohort")
    return Groups(labels.reindex(samples), Grouping(labels.name, labels.unique()))


@functools.lru_cache(maxsize=4)
def _columns(clinical: Clinical | None) -> list[str]:
    return clinical.groupings if clinical else []


@functools.lru_cache(maxsize=8)
def _by_column(clinical: Clinical, column: str, run: Run) -> tuple[pd.Series, set[str]]:
    """The run's labels, and the levels of the whole column."""
    labels = clinical.labels(column, view_of(run).samples).astype(object)
    return labels, set(clinical.labels(column).dropna())
