"""Public data, downloaded once into a cache and read into a dataset."""

from collections.abc import Sequence
from pathlib import Path

from grn_dash.api.loading import add_files
from grn_dash.api.tasks import Outcome
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.public.catalogue import Entry, find_entry
from grn_dash.workspace.edits import ReadAgain
from grn_dash.workspace.files import remove, staged, sweep
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace


def is_downloaded(entry: Entry, cache: Path) -> bool:
    return all((cache / entry.key / remote.name).is_file() for remote in entry.files)


def download(key: str, cache: Path, context: Context, *, again: bool = False) -> Path:
    """The folder of an entry's files inside `cache`. It appears whole or not at all."""
    from grn_dash.data.public.download import fetch

    entry = find_entry(key)
    target = cache / entry.key
    if again or not is_downloaded(entry, cache):
        sweep(cache, shared=True)
        if {path.name for path in target.glob("*")} - {remote.name for remote in entry.files}:
            raise InputError(f"{target} holds other files too. Move them, and repeat.")
        with staged(target) as folder:
            fetch(entry, folder, context)
            remove(target)
    return target


def add_public_data(
    workspace: Workspace,
    context: Context,
    *,
    keys: Sequence[str],
    dataset_id: str | None,
    role: str | None = None,
) -> Outcome:
    """Add entries to a dataset, or to a new one. `role` overrides the one that they give."""
    files = []
    entries = [find_entry(key) for key in keys]
    for index, entry in enumerate(entries):
        share = context.part(0.7 * index / len(entries), 0.7 * (index + 1) / len(entries))
        folder = download(entry.key, workspace.downloads, share)
        files += [File(str(folder / remote.name), role or remote.role) for remote in entry.files]
    dataset_id = add_files(workspace, dataset_id, files, entries[0].title, context.part(0.7, 1))
    return {"dataset": dataset_id, "data.from": None}


def refresh_public_data(workspace: Workspace, context: Context, *, key: str) -> Outcome:
    """Fetch an entry again, and read it anew in every dataset that has it."""
    folder = download(key, workspace.downloads, context.part(0, 0.7), again=True)
    for dataset in workspace.datasets():
        if any(Path(file.path).parent == folder for file in dataset.origin.files):
            dataset.edit(ReadAgain(), context.part(0.7, 1))
    return {}
