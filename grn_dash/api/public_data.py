"""Public data, downloaded once into a cache and read into a dataset."""

from collections.abc import Sequence
from pathlib import Path

from grn_dash.api.loading import add_files
from grn_dash.api.tasks import Outcome
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.public.catalogue import Entry, find_entry
from grn_dash.workspace.files import staged, sweep
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace


def is_downloaded(entry: Entry, cache: Path) -> bool:
    return all((cache / entry.key / remote.name).is_file() for remote in entry.files)


def download(key: str, cache: Path, context: Context) -> Path:
    """The folder of an entry's files inside `cache`. It appears whole or not at all."""
    from grn_dash.data.public.download import fetch

    entry = find_entry(key)
    if not is_downloaded(entry, cache):
        sweep(cache, shared=True)
        if (cache / entry.key).exists():
            raise InputError(f"{cache / entry.key} is there but incomplete. Remove it, and repeat.")
        with staged(cache / entry.key) as folder:
            fetch(entry, folder, context)
    return cache / entry.key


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
