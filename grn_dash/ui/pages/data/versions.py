"""Files that wait to replace others or join them, what each edit changed, and outdated runs."""

from collections import defaultdict

from dash import html

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.loading import start_anew
from grn_dash.api.provenance import changed_roles, lineage, run_labels
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.data.roles import ROLES
from grn_dash.ui.components.layout import button, card, folded, note, stack, toolbar
from grn_dash.ui.components.outdated import again_button
from grn_dash.ui.pages.data.current import open_dataset, queue_edit
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import View
from grn_dash.workspace.datasets import Dataset, Version
from grn_dash.workspace.edits import Accept, Decline, Offer

MOST_EARLIER = 20


@panel("data-versions")
def versions(view: View) -> Content:
    if (dataset := open_dataset(view)) is None:
        return None
    by_roles = defaultdict(list)
    for offer in dataset.origin.offers:
        by_roles[tuple(offer.roles)].append(offer)
    questions = [_question(dataset, offers) for offers in by_roles.values()]
    history = _history(view, dataset) if len(dataset.versions) > 1 else None
    return stack(*questions, history) if questions or history else None


def _question(dataset: Dataset, offers: list[Offer]) -> Content:
    roles, paths = offers[0].roles, [offer.file.path for offer in offers]
    labels = " and ".join(ROLES[role].label.lower() for role in roles)
    old = examples((report.name for report in dataset.reports if report.role in roles), 3)
    text = (
        f"{examples((offer.file.name for offer in offers), 3)} is not used yet, because this "
        f"dataset already has its {labels}{f' from {old}' if old else ''}."
    )
    choices = toolbar(
        button("Replace", accept, style="primary", paths=paths, is_replacement=True),
        button("Add", accept, paths=paths, is_replacement=False),
        button("Start a new dataset", separate, paths=paths),
        button("Discard", decline, style="quiet", paths=paths),
    )
    about = (
        "Replace a corrected file. Add further samples, columns or links; where two clinical "
        "tables overlap, the newer one counts. Runs already made are kept either way."
    )
    return card("Replace or add?", html.P(text, role="alert"), choices, note(about))


def _history(view: View, dataset: Dataset) -> Content:
    view.watch("runs")
    *earlier, latest = dataset.versions
    runs = view.workspace.runs(dataset)
    labels = run_labels(runs, dataset)
    outdated = [
        html.Li([f"{ANALYSES[run.analysis].title}: {labels[run.id]} ", again_button(run)])
        for run in _not_yet_repeated(runs, dataset)
    ]
    past = [
        html.Div([html.H3(f"Version {number}"), _changes(version)])
        for number, version in reversed(list(enumerate(earlier, 1))[-MOST_EARLIER:])
    ]
    return card(
        "The last change to this dataset",
        _changes(latest),
        html.H3("Made from an earlier version") if outdated else None,
        html.Ul(outdated, className="notices") if outdated else None,
        folded("Earlier versions", *past),
    )


def _not_yet_repeated(runs: list[Run], dataset: Dataset) -> list[Run]:
    outdated = [run for run in runs if changed_roles(run, dataset)]
    repeated = [_recipe(run) for run in runs if run not in outdated]
    return [run for run in outdated if _recipe(run) not in repeated]


def _recipe(run: Run) -> list[object]:
    """What a run shares with its repeat on other data."""
    return [[made.analysis, made.parameters, sorted(made.inputs)] for made in lineage([run])]


def _changes(version: Version) -> Content:
    return html.Ul([html.Li(text) for text in version.changes or ["As it was first stored."]])


@action("accept-files")
def accept(view: View, paths: list[str], is_replacement: bool) -> Reply:
    return queue_edit(view, Accept(paths, is_replacement))


@action("decline-files")
def decline(view: View, paths: list[str]) -> Reply:
    return queue_edit(view, Decline(paths))


@action("separate-files")
def separate(view: View, paths: list[str]) -> Reply:
    call = {"dataset_id": view.dataset.id, "offered": paths}
    return Reply(job=view.workspace.jobs.submit("Reading your files", start_anew, **call))
