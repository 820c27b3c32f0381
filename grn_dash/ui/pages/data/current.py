"""The open dataset, on a page that must also work without one, and edits to it."""

from grn_dash.api.tasks import edit_dataset
from grn_dash.ui.panels import Reply
from grn_dash.ui.view import Changes, Missing, View
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.edits import Edit


def open_dataset(view: View) -> Dataset | None:
    try:
        return view.dataset
    except Missing:
        return None


def queue_edit(view: View, edit: Edit, changes: Changes | None = None) -> Reply:
    call = {"dataset_id": view.dataset.id, "edit": edit}
    return Reply(changes or {}, job=view.workspace.jobs.submit("Reading", edit_dataset, **call))
