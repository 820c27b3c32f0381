"""Where data comes in: dropped files, a path, or the public catalogue."""

from pathlib import Path

from dash import html

from grn_dash.api.loading import load_files
from grn_dash.api.sample import EXPERIMENT_ID, SAMPLE_ID, add_sample, add_sample_study
from grn_dash.core.errors import InputError
from grn_dash.core.text import shortened
from grn_dash.ui.components.controls import Select, Text
from grn_dash.ui.components.layout import button, note, toolbar
from grn_dash.ui.components.transfer import dropzone, uploaded
from grn_dash.ui.pages.data.current import open_dataset
from grn_dash.ui.pages.data.public import catalogue
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import View


@panel("data-loader")
def loader(view: View) -> Content:
    tab = Select(view, "data.from", "Source", {"files": "Your files", "public": "Public data"})
    content = catalogue(view) if tab.value == "public" else _own_files(view)
    return html.Section([tab.buttons("tabs"), content], className="card")


def _own_files(view: View) -> Content:
    dataset = open_dataset(view)
    by_path = [_path(view).field(), button("Load", load_path, style="primary")]
    is_own = dataset is not None and dataset.id not in (SAMPLE_ID, EXPERIMENT_ID)
    has_sample = any(other.id == SAMPLE_ID for other in view.workspace.datasets())
    offer = button("Open the simulated sample study", restore_sample, style="link")
    return html.Div(
        [
            dropzone("Drop files, a folder or an archive here", load_upload),
            toolbar(
                *(by_path if view.may_read_paths else []),
                _target(view).buttons() if is_own else None,
            ),
            note(
                [
                    "Expression, copy number, methylation, clinical tables, time series, DESeq2 or "
                    "limma results, pathways, regulons and gene sets, as text, Excel or Parquet. "
                    "Each is recognised by its content. ",
                    None if has_sample else offer,
                    None if has_sample else " · ",
                    button("Open the simulated experiment", load_experiment, style="link"),
                ]
            ),
        ],
        className="stack data-loader",
    )


def _path(view: View) -> Text:
    about = "Read in place, without a copy. Quicker for large files."
    return Text(view, "data.path", "Or a path on this computer", "", "/path/to/study", help=about)


def _target(view: View) -> Select:
    dataset = open_dataset(view)
    options = {
        "fit": "Automatic",
        "this": shortened(dataset.name if dataset else "", 18),
        "new": "A new dataset",
    }
    about = (
        "Automatic: files join the open dataset, but expression of other samples or another time "
        "series starts a new one."
    )
    return Select(view, "data.into", "Add files to", options, help=about)


def _load(view: View, paths: list[Path]) -> Reply:
    dataset, target = open_dataset(view), _target(view).value
    job = view.workspace.jobs.submit(
        f"Reading {shortened(paths[0].name) if len(paths) == 1 else 'your files'}",
        load_files,
        paths=paths,
        dataset_id=dataset.id if dataset and target != "new" else None,
        only_if_they_fit=target == "fit",
        after=view.get("~following").split() if target == "fit" else [],
    )
    return Reply({"data.path": None, "data.into": None}, job=job)


@action("load-upload")
def load_upload(view: View, batch: str) -> Reply:
    # Once in the workspace, files that no job is waiting for would be tidied away.
    with view.workspace.jobs.paused():
        if not (paths := uploaded(view, batch)):
            raise InputError("Nothing was read, because those are hidden files.")
        return _load(view, paths)


@action("load-path")
def load_path(view: View) -> Reply:
    return _load(view, [view.typed_path(_path(view).value)])


@action("load-experiment")
def load_experiment(view: View) -> Reply:
    return Reply(job=add_sample(view.workspace, EXPERIMENT_ID))


@action("restore-sample")
def restore_sample(view: View) -> Reply:
    reading = add_sample(view.workspace, SAMPLE_ID)
    add_sample_study(view.workspace)
    return Reply(job=reading)
