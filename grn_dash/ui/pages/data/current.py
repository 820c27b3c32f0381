"""The open dataset, on a page that must also work without one."""

from grn_dash.ui.view import Missing, View
from grn_dash.workspace.datasets import Dataset


def open_dataset(view: View) -> Dataset | None:
    try:
        return view.dataset
    except Missing:
        return None
