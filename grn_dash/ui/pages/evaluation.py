"""The Evaluation page: which method and prior recover a known network?"""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.networks import comparison, curves
from grn_dash.figures.networks.network import edge_ids
from grn_dash.figures.networks.wording import method_label, setting_label, with_interval
from grn_dash.networks.evaluate.accuracy import methods_of
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import columns, heading, stack, toolbar
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.inference.controls import model_choices, scope
from grn_dash.ui.pages.inference.edges import STATUS
from grn_dash.ui.panels import Content, Page, panel
from grn_dash.ui.view import View

form = RunForm(
    "evaluate", lambda view: Setup(choices=model_choices(view)), verb="Compare all methods"
)


def _run(view: View) -> Run:
    return view.require_run("evaluate")


def _methods(view: View) -> Select:
    names = {name: name for name in _run(view).tables["accuracy"]["method"]}
    return Select(
        view, "evaluation.method", "Methods", {"": "All"} | (names if len(names) > 1 else {})
    )


def _chosen(view: View) -> tuple[Run, str, str]:
    run = _run(view)
    return run, scope(view, run).value, _methods(view).value


@figure_panel("evaluation-roc")
def _roc(view: View) -> Drawing:
    return curves.roc(*_chosen(view))


@figure_panel("evaluation-precision")
def _precision(view: View) -> Drawing:
    return curves.precision_recall(*_chosen(view))


@figure_panel("evaluation-intervals")
def _intervals(view: View) -> Drawing:
    return comparison.auc_intervals(*_chosen(view))


@figure_panel("evaluation-known")
def _known(view: View) -> Drawing:
    return comparison.known_against_other(*_chosen(view))


@figure_panel("evaluation-direction")
def _direction(view: View) -> Drawing:
    return comparison.directionality(_run(view), _methods(view).value)


@table_panel("evaluation-grid")
def _grid(view: View) -> Table:
    run = _run(view)
    among = scope(view, run).value
    grid = comparison.accuracy_grid(run, among)
    shown = [Column("setting", "Layer or prior")]
    labels = {"cca_auc": "CCA AUC", "dbn_auc": "DBN AUC", "gain": "DBN − CCA"}
    for name, label in labels.items():
        if name in grid:
            bounds = grid[[name, f"{name}_low", f"{name}_high"]].dropna()
            text = [with_interval(*row, digits=3) for row in bounds.to_numpy()]
            grid[f"{name}_interval"] = pd.Series(text, bounds.index, object)
            shown.append(Column(f"{name}_interval", label))
    if "p" in grid:
        help = "Paired, two-sided and uncorrected. A β for each is set against the mean of layers."
        shown.append(Column("p", "p of the gain", help))
    areas = {"cca_aupr": "CCA AUPR", "dbn_aupr": "DBN AUPR"}
    shown += [Column(name, label, format=".3f") for name, label in areas.items() if name in grid]
    caption = (
        f"The paper's Table 2, for {curves.pairs_text(run, among)}. Intervals are 95%, "
        f"{comparison.CLUSTERED}."
    )
    return Table("Accuracy by layer and prior", grid, shown, caption=caption)


@table_panel("evaluation-priors")
def _priors(view: View) -> Table:
    shown = [
        Column("setting", format=setting_label),
        Column("prior", format=setting_label),
        Column("beta", "β", "The prior's posterior mean weight; 0 ignores it.", ".1f"),
        Column("beta_low", "2.5%", format=".1f"),
        Column("beta_high", "97.5%", format=".1f"),
        Column("agreement", "Time series", "Priors that say the same share the credit."),
    ]
    return Table("Trust in each prior", _run(view).tables["priors"], shown)


def _candidate_scores(run: Run) -> dict[str, str]:
    return {method.column: method_label(*method) for method in methods_of(run)}


def _ranking(view: View) -> Select:
    options = {"": "Support"} | _candidate_scores(_run(view))
    help = "One layer or prior gives the paper's Tables 3–6."
    return Select(view, "evaluation.rank", "Rank by", options, help=help)


@table_panel("evaluation-candidates")
def _candidates(view: View) -> Table:
    candidates, ranking = _run(view).tables["candidates"], _ranking(view)
    if ranking.value:
        candidates = candidates.sort_values(ranking.value, ascending=False, kind="stable")
    supports = [
        Column(
            "priors_supporting", "Priors", "How many priors give it a probability of 0.5 or more."
        ),
        Column("layers_supporting", "Layers", "How many layers have it among their best 15."),
    ]
    shown = [Column("regulator"), Column("target"), STATUS]
    shown += [column for column in supports if column.name in candidates]
    shown += [
        Column(name, label, format=".2f") for name, label in _candidate_scores(_run(view)).items()
    ]
    caption = (
        "The 15 best pairs of each layer and prior that the known network lacks. Each is either "
        "an error or a discovery. The priors share one time series, so they are not independent "
        "evidence."
    )
    frame = candidates.assign(edge=edge_ids(candidates))
    return Table(
        "Candidate edges", frame, shown, {"edge": "edge"}, caption, 15, toolbar(ranking.field())
    )


@panel("evaluation-filters")
def _filters(view: View) -> Content:
    methods = _methods(view)
    return toolbar(
        scope(view, _run(view)).buttons(), methods.buttons() if len(methods.options) > 1 else None
    )


@panel("evaluation-results")
def _results(view: View) -> Content:
    run = view.run("evaluate")
    if run is None:
        return None
    options = {"accuracy": "Accuracy", "scores": "Scores and direction", "candidates": "Candidates"}
    tabs = Select(view, "evaluation.tab", "View", options)
    if tabs.value == "candidates":
        content = [_candidates(view)]
    elif tabs.value == "scores":
        content = [_filters(view), columns(_known(view), _direction(view))]
    else:
        priors = _priors(view) if "priors" in run.tables else None
        content = [
            _filters(view),
            columns(_roc(view), _precision(view)),
            _grid(view),
            columns(_intervals(view), priors),
        ]
    return stack(tabs.buttons("tabs"), *content)


def _layout(view: View) -> Content:
    question = "Which method and which prior recover a known network, and what else do they find?"
    return [heading("Evaluation", question), form(view), _results(view)]


PAGE = Page("evaluation", "Evaluation", _layout)
