"""The header's list of jobs, and the background callback that drains their queue."""

from pathlib import Path
from typing import Any

from dash import Dash, Input, Output, State, html, no_update

from grn_dash.api.catalogue import ANALYSES
from grn_dash.ui.components.layout import button
from grn_dash.ui.panels import Content, Reply, action
from grn_dash.ui.view import View
from grn_dash.workspace.jobs import Job
from grn_dash.workspace.worker import drain

# A worker that is already up starts a job at once; after this long it gives its memory back.
IDLE_SECONDS = 600
BUSY_POLL_MS, IDLE_POLL_MS = 300, 2000


@action("cancel-job")
def cancel(view: View, job: str) -> Reply:
    view.workspace.jobs.cancel(job)
    view.workspace.tidy()
    return Reply()


def register(app: Dash) -> None:
    @app.callback(
        Output("jobs", "children"),
        Output("status", "data"),
        Output("poll", "interval"),
        Input("poll", "n_intervals"),
        Input("reply", "data"),
        State("status", "data"),
        prevent_initial_call=False,
    )
    def poll(_ticks: int | None, _reply: Any, before: dict[str, Any]) -> tuple[Any, ...]:
        workspace = View("").workspace
        jobs = workspace.jobs.all()
        active = [job for job in jobs if job.active]
        failed, busy = [job for job in jobs if job.state == "failed"], bool(active)
        status = {
            "revisions": workspace.revisions(),
            "jobs": {job.id: [job.state, job.title, job.outcome] for job in jobs},
            "worker": workspace.jobs.has_worker(),
            "busy": busy,
        }
        if status == before and not busy:
            return no_update, no_update, no_update
        names = {dataset.id: dataset.name for dataset in workspace.datasets()} if failed else {}
        notices = [_failure(job, names.get(job.dataset_id or "")) for job in failed]
        entries = [*map(_entry, active), html.Div(notices, className="failures", key="failures")]
        return entries, status, BUSY_POLL_MS if busy else IDLE_POLL_MS

    app.clientside_callback(
        "status => { grn.polled(status); }", Input("status", "data"), prevent_initial_call=False
    )
    app.server.add_url_rule("/alive", "alive", lambda: ("", 204))
    root = str(app.server.config["WORKSPACE"].root)

    # It has no output and is triggered only when there is no worker: a second trigger would kill
    # the first one's job.
    @app.callback(Input("wake", "data"), background=True, interval=5000)
    def work(_when: float) -> None:
        functions = [analysis.function for analysis in ANALYSES.values()]
        drain(Path(root), IDLE_SECONDS, ["lifelines", *functions])


def _failure(job: Job, dataset: str | None) -> Content:
    where = f" in “{dataset}”" if dataset else ""
    text = [html.Strong(f"{job.title} failed{where}"), html.P(job.error)]
    close = button("Dismiss", cancel, style="quiet", job=job.id)
    return html.Div([html.Div(text), close], className="job failed", role="alert", key=job.id)


def _entry(job: Job) -> Content:
    detail = "Queued" if job.state == "queued" else f"{job.stage} · {job.fraction:.0%}"
    if (left := job.seconds_left) is not None:
        detail += f" · about {left / 60:.0f} min left" if left > 90 else f" · {left:.0f} s left"
    bar = html.Progress(value=f"{job.fraction:.3f}", max="1", **{"aria-label": job.title})
    text = [html.Strong(job.title), html.P(detail), bar]
    stop = button("Cancel", cancel, style="quiet", job=job.id)
    return html.Div([html.Div(text), stop], className=f"job {job.state}", key=job.id)
