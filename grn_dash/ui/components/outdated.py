"""The offer to run again what no longer fits the data or the method."""

from dash import html

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import staleness
from grn_dash.core.result import Run
from grn_dash.ui.components.layout import button
from grn_dash.ui.panels import Content, Reply, action
from grn_dash.ui.view import View


def run_notices(view: View, run: Run) -> Content:
    """A run's warnings, under the reasons to run it again."""
    reasons = staleness(run, view.dataset)
    offer = [html.Li([" ".join(reasons), " ", again_button(run)])] if reasons else []
    items = [*offer, *map(html.Li, run.warnings)]
    return html.Ul(items, className="notices") if items else None


def again_button(run: Run) -> Content:
    return button("Run again", run_again, style="link", run_id=run.id)


@action("run-again")
def run_again(view: View, run_id: str) -> Reply:
    title = ANALYSES[view.workspace.run(run_id).analysis].title
    call = {"dataset_id": view.dataset.id, "run_id": run_id}
    return Reply(job=view.workspace.jobs.submit(title, tasks.run_again, **call))
