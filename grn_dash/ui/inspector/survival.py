"""Survival by the inspected link's score or entity's activity."""

import functools

from grn_dash.core.result import Result, Run
from grn_dash.core.text import shortened
from grn_dash.data.doubts import activity_name, doubts_of
from grn_dash.data.model import Clinical
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import entity_name
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.paradigm.maps import name_of
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.paradigm.stored import view_of
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import link, notices
from grn_dash.ui.inspector.parts import paradigm_run
from grn_dash.ui.pages.patients.shared import of_result
from grn_dash.ui.panels import Content
from grn_dash.ui.view import View

_FULL_PAGE = {
    "page": "patients",
    "patients.tab": "survival",
    "survival.by": "selection",
    "patients.from": "paradigm",
}


@functools.lru_cache(maxsize=8)
def _compared(run: Run, clinical: Clinical, link: str, entity: str) -> Result:
    if link:
        return compare_survival(
            view_of(run).link_score(link), clinical, f"{name_of(run, link)} score"
        )
    name = activity_name(shortened(entity_name(entity), 40), entity, doubts_of(run))
    return compare_survival(view_of(run).activity(entity), clinical, name)


def _result(view: View) -> Result:
    chosen = view.get("link"), view.get("gene")
    return _compared(paradigm_run(view), view.require_part("clinical"), *chosen)


@figure_panel("inspector-survival", lambda view: notices(_result(view).warnings))
def _curves(view: View) -> Drawing:
    return of_result(kaplan_meier(_result(view)), _result(view))


def survival(view: View) -> Content:
    return [_curves(view), link("Hazard ratios, covariates and subsets", _FULL_PAGE, "")]
