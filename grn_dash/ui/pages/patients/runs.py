"""The tab that sets the survival of several clusterings side by side."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes.curves import MOST_PANELS, side_by_side
from grn_dash.outcomes.declarations import SurvivalOptions
from grn_dash.outcomes.survival.analysis import clustering_groupings
from grn_dash.ui.components.controls import MultiSelect
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import button, stack, toolbar
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.patients import shared
from grn_dash.ui.pages.patients.curves import compared, keep_as_run
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import Missing, View


@panel("clusterings-tab")
def tab(view: View) -> Content:
    shared.clinical_with_survival(view)
    if len(view.runs("cluster")) < 2:
        raise Missing(
            "This needs two clusterings of the cohort. To compare regulation models as the paper "
            "does, run Pathway links with each model, and cluster each run.",
            "Make a clustering",
            {"patients.tab": "clusters", "cluster.open": "1"},
        )
    controls = [control(view).field() for control in (_chooser, shared.endpoint, shared.time_unit)]
    return stack(
        toolbar(*controls, button("Keep as a run", keep, style="quiet")),
        curves(view),
        listing(view),
    )


def _chooser(view: View) -> MultiSelect:
    runs = view.runs("cluster")[::-1]
    names = dict(zip((run.id for run in runs), clustering_groupings(runs), strict=True))
    help = f"Up to {MOST_PANELS}, from any run of this dataset."
    latest = list(names)[-MOST_PANELS:]
    return MultiSelect(view, "clusterings.shown", "Clusterings", names, latest, help=help)


def _request(view: View) -> tuple[SurvivalOptions, None, tuple[Run, ...]]:
    runs = {run.id: run for run in view.runs("cluster")}
    shown = {key: runs[key] for key in _chooser(view).value}
    if not 1 <= len(shown) <= MOST_PANELS:
        raise Missing(f"Choose up to {MOST_PANELS} clusterings.")
    view.used_runs.update(shown)
    options = SurvivalOptions(
        endpoint=shared.endpoint(view).value or None, time_unit=shared.time_unit(view).value
    )
    return options, None, tuple(shown.values())


@figure_panel("clusterings-curves")
def curves(view: View) -> Drawing:
    result = compared(*_request(view), view.require_part("clinical"))
    return shared.with_tally(view, shared.of_result(side_by_side(result), result))


@table_panel("clusterings-table")
def listing(view: View) -> Table:
    runs = view.runs("cluster")[::-1]
    names = ("endpoint", "silhouette", "stability", "logrank_p")
    frame = pd.DataFrame([{name: run.summary.get(name) for name in names} for run in runs])
    frame.insert(0, "clustering", list(clustering_groupings(runs)))
    shown = [
        Column("clustering"),
        Column("silhouette", format=".2f"),
        Column("stability", format=".2f"),
        Column("endpoint", format=str.upper),
        Column("logrank_p", "Log-rank p"),
    ]
    return Table("Every clustering of this cohort", frame, shown, caption=shared.tally(view))


@action("keep-clusterings")
def keep(view: View) -> Reply:
    return keep_as_run(view, *_request(view))
