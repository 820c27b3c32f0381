"""The runs that the Runs page lists, and the one that it describes."""

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import run_labels
from grn_dash.core.result import Run
from grn_dash.ui.view import Missing, View


def all_runs(view: View) -> list[Run]:
    view.watch("runs")
    runs = [run for run in view.workspace.runs(view.dataset) if run.analysis in ANALYSES]
    if not runs:
        raise Missing("This dataset has no runs yet.", "Learn its pathway links", {"page": "links"})
    return runs


def labels(view: View) -> dict[str, str]:
    return run_labels(all_runs(view), view.dataset)


def chosen(view: View, key: str = "run") -> Run:
    runs = all_runs(view)
    run = next((run for run in runs if run.id == view.get(key)), runs[0])
    return view.used_runs.setdefault(run.id, run)


def as_text(value: object) -> str:
    """A setting or a headline number."""
    if value in (None, "", []):
        return "–"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)
