"""The Patients page: clusters of pathway activity, survival curves and a prognostic model."""

from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.layout import heading, toolbar
from grn_dash.ui.pages.patients import clusters, curves, model, runs, shared
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import View

_TITLES = {
    "clusters": "Clusters",
    "survival": "Survival curves",
    "runs": "Clusterings side by side",
    "model": "Prognostic model",
}
_TABS = {"clusters": clusters.tab, "survival": curves.tab, "runs": runs.tab, "model": model.tab}


@panel("patients-source")
def _source(view: View) -> Content:
    view.watch("datasets")
    if not view.workspace.datasets() or len((source := shared.source(view)).options) < 2:
        return None
    return toolbar(source.buttons())


def layout(view: View) -> Content:
    tabs = Select(view, "patients.tab", "View", _TITLES)
    question = "Does pathway activity divide the patients, and does it matter to their survival?"
    return [
        heading("Patients", question),
        _source(view),
        tabs.buttons("tabs"),
        _TABS[tabs.value](view),
    ]


PAGE = Page("patients", "Patients", layout)
