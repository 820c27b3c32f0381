"""What the dashboard queues. Each returns the changes to the view that show its result."""

from collections.abc import Mapping, Sequence

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.command import command_for
from grn_dash.api.inputs import leave_out
from grn_dash.api.runner import Request, is_stored, run_or_reuse
from grn_dash.core.context import Context
from grn_dash.core.options import Options
from grn_dash.workspace.datasets import Dataset, File
from grn_dash.workspace.files import remove
from grn_dash.workspace.store import Workspace

Outcome = dict[str, str | None]


def read_files(
    workspace: Workspace, context: Context, *, dataset_id: str, files: Sequence[File]
) -> Outcome:
    """Make these the dataset's files, and read them."""
    workspace.dataset(dataset_id).read(files, context)
    return {"dataset": dataset_id}


def dataset_request(
    workspace: Workspace,
    dataset_id: str,
    analysis: str,
    options: Options,
    earlier: Mapping[str, Sequence[str]],
    without: Sequence[str] = (),
    data_from: str = "",
) -> Request:
    """`earlier` holds, for each input that takes runs, their ids or a role of the dataset.

    `data_from` is another dataset to read the data from, as a validation does.
    """
    dataset = workspace.dataset(data_from or dataset_id)
    parts = dataset.study.parts
    loaded = {
        name: [parts[key] if key in parts else workspace.run(key) for key in keys]
        for name, keys in earlier.items()
    }
    flags = {
        name: [str(dataset.folder if key in parts else workspace.run_folder(key)) for key in keys]
        for name, keys in earlier.items()
    }
    if set(parts) - set(without):
        flags |= {"study": _study_paths(dataset), "without": list(without)}
    return Request(
        ANALYSES[analysis],
        options,
        leave_out(dataset.study, without),
        loaded,
        dataset.hashes,
        command_for(ANALYSES[analysis], options, flags),
    )


def analyse(
    workspace: Workspace,
    context: Context,
    *,
    dataset_id: str,
    analysis: str,
    options: Options,
    earlier: Mapping[str, Sequence[str]],
    without: Sequence[str] = (),
    data_from: str = "",
) -> Outcome:
    request = dataset_request(workspace, dataset_id, analysis, options, earlier, without, data_from)
    context = context.part(0, 1, request.analysis.title)
    folder = workspace.run_folder(request.id)
    if not is_stored(request, folder):
        # Whatever lies under this id is a damaged copy of this very run.
        remove(folder)
    run = run_or_reuse(request, folder, context, overwrite=True)
    workspace.dataset(dataset_id).attach(run.id)
    shown: Outcome = {"dataset": dataset_id, analysis: run.id}
    if run.parent:
        shown[workspace.run(run.parent).analysis] = run.parent
    return shown


def _study_paths(dataset: Dataset) -> list[str]:
    """The user's own files where reading them anew gives this dataset, else its stored folder."""
    corrected = any(file.role or file.choices for file in dataset.files)
    if dataset.derived or corrected or not dataset.is_complete:
        return [str(dataset.folder)]
    return [file.path for file in dataset.files]
