"""The Prognostic model tab."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.data.doubts import doubts_of, with_doubts
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.outcomes import cox
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.outcomes.wording import marked_name
from grn_dash.outcomes.declarations import CoxOptions
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import card, columns, facts, note, stack
from grn_dash.ui.components.replication import (
    captioned,
    validation_link,
)
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.patients import shared
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View

_FEATURES = {"both": "Activities and links", "activities": "Activities", "links": "Link scores"}
_HELPS = {
    "C-index": "How often, of two patients that the model had not seen, it gave the higher risk "
    "to the one whose event came first. Chance is 0.5.",
    "Against chance": "How often the whole procedure does as well on permuted survival.",
}


def _setup(view: View) -> Setup:
    clinical = shared.clinical_with_survival(view)
    endpoints = shared.endpoint_choices(clinical)
    choices = {"within": shared.subset_choices(clinical), "features": _FEATURES}
    of_ipls = {"features": CoxOptions.features, "top_percent": CoxOptions.top_percent}
    fixed = of_ipls if shared.source(view).value == "regulators" else {}
    return Setup(fixed=fixed, choices=choices | {"endpoint": endpoints})


form = RunForm("cox", _setup, verb="Fit", parent=shared.require_activity_run)


@panel("model-tab")
def tab(view: View) -> Content:
    run = view.run("cox", shared.require_activity_run(view))
    if run is None:
        return form(view)
    summary = run.summary
    values = {
        "Patients": f"{summary['patients']:,}",
        "Events": f"{summary['events']:,}",
        "Features kept": f"{summary['selected']:,} of {summary['offered']:,}",
        "C-index": f"{summary['c_index']:.2f}",
        "Against chance": p_text(summary["c_index_p"]),
    }
    reminder = (
        f"This cohort has {counted(len(view.runs('cox')), 'stored model')}; each is another chance "
        "of a small p, and any signature needs a second cohort."
    )
    return stack(
        form(view),
        card(
            "Summary",
            facts(values, _HELPS),
            note([f"{cox.verdict(run)} {reminder} ", validation_link(run)]),
        ),
        columns(risk_groups(view), against_chance(view)),
        columns(coefficients(view), features(view)),
        columns(path(view), deviance(view)),
    )


def _model(view: View) -> Run:
    return view.require_run("cox", shared.require_activity_run(view))


@figure_panel("model-risk-groups")
def risk_groups(view: View) -> Drawing:
    return captioned(view, _model(view), kaplan_meier(_model(view)))


@figure_panel("model-against-chance")
def against_chance(view: View) -> Drawing:
    return cox.null_plot(_model(view))


@figure_panel("model-coefficients")
def coefficients(view: View) -> Drawing:
    return cox.coefficient_plot(_model(view))


@figure_panel("model-path")
def path(view: View) -> Drawing:
    return cox.path_plot(_model(view))


@figure_panel("model-deviance")
def deviance(view: View) -> Drawing:
    return cox.deviance_plot(_model(view))


@table_panel("model-features")
def features(view: View) -> Table:
    run = _model(view)
    model = with_doubts(run.tables["coefficients"], "feature", doubts_of(run))
    frame = model.assign(entity=model["feature"].where(model["kind"] == "activity", ""))
    shown = [
        Column("feature", format=lambda name: marked_name(run, name, 60)),
        Column("coefficient", help="Log hazard ratio per SD, shrunk by the lasso.", format=".4f"),
        Column("selected_share", "Folds", "The share of folds whose model has it.", ".0%"),
    ]
    return Table("Features of the model", frame, shown, {"link": "link", "gene": "entity"}, rows=16)
