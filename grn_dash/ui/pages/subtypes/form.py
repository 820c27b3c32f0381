"""Choosing the groups: by a clinical column, by clusters, or by drawing round samples."""

import pandas as pd

from grn_dash.api.provenance import run_labels
from grn_dash.core.text import sorted_levels
from grn_dash.figures.compare.sample_map import sample_map
from grn_dash.figures.drawing import Drawing
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import note, toolbar
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View

SOURCES = {"column": "Clinical column", "clusters": "Clusters", "selection": "Selected samples"}


def _source(view: View) -> Select:
    has_clusters = view.runs("cluster", view.require_run("paradigm"))
    possible = {"column": _groupings(view), "clusters": has_clusters, "selection": True}
    options = {source: text for source, text in SOURCES.items() if possible[source]}
    return Select(view, "compare.source", "Groups from", options)


def _groupings(view: View) -> list[str]:
    clinical = view.described(view.run("paradigm"))
    return clinical.groupings if clinical else []


def _setup(view: View) -> Setup:
    source = _source(view)
    unused = {"column": None, "clusters": None, "selected": ()}
    if source.value == "selection":
        fixed = unused | {"selected": view.many("samples"), "groups": ()}
        return Setup(fixed=fixed, extra=source.buttons())
    if source.value == "column":
        del unused["column"]
        defaults = {"column": next(iter(_groupings(view)), None)}
        return Setup(defaults=defaults, fixed=unused, extra=source.buttons())
    parent = view.require_run("paradigm")
    clusters = view.require_run("cluster", parent)
    labels = run_labels(view.runs("cluster", parent), view.dataset)
    sizes = clusters.tables["samples"]["cluster"].astype(str).value_counts()
    return Setup(
        fixed=unused | {"clusters": [clusters.id]},
        choices={
            "groups": {name: f"{name} ({sizes[name]:,})" for name in sorted_levels(sizes.index)}
        },
        extra=toolbar(source.buttons(), Select(view, "cluster", "Clustering", labels).field()),
    )


form = RunForm("compare", _setup, verb="Compare")


def _colouring(view: View) -> Select:
    return Select(view, "subtypes.colour", "Colour by", _groupings(view))


def _sample_controls(view: View) -> Content:
    colouring = _colouring(view).field() if _groupings(view) else None
    advice = note("Drag round some samples, then press Compare to set them against the others.")
    return toolbar(colouring, advice)


@figure_panel("subtypes-samples", _sample_controls)
def _samples(view: View) -> Drawing:
    run, column = view.require_run("paradigm"), _colouring(view).value
    clinical = view.described(run)
    labels = clinical.labels(column) if clinical and column else pd.Series(dtype=object)
    return sample_map(run, labels, view.many("samples"))


@panel("subtypes-picker")
def picker(view: View) -> Content:
    """The map of samples, while the form is open and asks for a selection."""
    is_open = view.get("compare.open") or not view.run("compare", view.require_run("paradigm"))
    return _samples(view) if is_open and _source(view).value == "selection" else None
