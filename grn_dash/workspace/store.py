"""The per-user folder that keeps datasets, runs, uploads, saved views and the job queue."""

import functools
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from grn_dash.core.errors import StorageError
from grn_dash.core.result import Run
from grn_dash.data.model import Study
from grn_dash.workspace import datasets, files, runs
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.jobs import JobQueue

T = TypeVar("T")

_WATCHED = {
    "datasets": "datasets/[!.]*/dataset.json",
    "runs": "datasets/[!.]*/runs/*",
    "board": "board/*.json",
}


def default_root() -> Path:
    return platformdirs.user_data_path("grn-dash")


class Workspace:
    def __init__(self, root: Path | None = None) -> None:
        self.root = (root or default_root()).expanduser().resolve()
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.jobs = JobQueue(self.root / "cache")
        self.downloads = self.root / "downloads"
        self.uploads = self.root / "uploads"

    def dataset(self, dataset_id: str) -> Dataset:
        return datasets.open_dataset(files.child(self.root / "datasets", dataset_id))

    def datasets(self) -> list[Dataset]:
        """Every dataset that opens, by name."""
        found = _readable(self.dataset, self._ids("datasets"))
        return sorted(found, key=lambda dataset: dataset.name.casefold())

    def create_dataset(self, name: str, study: Study | None = None, *, id: str = "") -> Dataset:
        """An empty dataset to `read` files into, or one that holds a derived study."""
        id = id or secrets.token_hex(4)
        with files.staged(self.root / "datasets" / id) as folder:
            datasets.write_dataset(folder, name, study or Study({}))
        return self.dataset(id)

    def delete_dataset(self, dataset_id: str) -> None:
        """Delete a dataset with the runs and uploaded files that no other dataset has."""
        dataset = self.dataset(dataset_id)
        run_ids, uploads = set(dataset.run_ids()), self._uploads_of(dataset)
        files.remove(dataset.folder)
        for other in self.datasets():
            run_ids -= set(other.run_ids())
            uploads -= self._uploads_of(other)
        for folder in [*map(self.run_folder, run_ids), *uploads]:
            files.remove(folder)

    def run_folder(self, run_id: str) -> Path:
        return files.child(self.root / "runs", run_id)

    def run(self, run_id: str) -> Run:
        folder = self.run_folder(run_id)
        if not folder.is_dir():
            raise StorageError("That run is no longer in this workspace.")
        return _open_run(folder, folder.stat().st_mtime_ns)

    def runs(self, dataset: Dataset) -> list[Run]:
        """A dataset's runs that open, the most recently requested first."""
        return _readable(self.run, dataset.run_ids())

    def import_run(self, run: Run) -> Dataset:
        """Copy in a run that was stored elsewhere; it joins its relatives' dataset or a new one."""
        source, target = Path(str(run.folder)), self.run_folder(run.id)
        if not target.exists():
            with files.staged(target) as folder:
                runs.copy_run(source, folder)
        related = [d for d in self.datasets() if {run.id, run.parent} & set(d.run_ids())]
        if run.parent and not related:
            files.remove(target)
            raise StorageError("This run was made from another run. Open that one first.")
        study = Study({}, simulated=run.simulated)
        dataset = related[0] if related else self.create_dataset(source.name, study)
        dataset.attach(run.id)
        return dataset

    def delete_run(self, dataset: Dataset, run_id: str) -> None:
        """Take a run and its descendants off a dataset, and delete those that no other has."""
        for run in self.runs(dataset):
            if run.parent == run_id:
                self.delete_run(dataset, run.id)
        dataset.detach(run_id)
        if not any(run_id in other.run_ids() for other in self.datasets()):
            files.remove(self.run_folder(run_id))

    def problems(self) -> list[str]:
        """Why each stored dataset or run that does not open is missing from the lists."""
        messages = []
        for kind, open_ in (("datasets", self.dataset), ("runs", self.run)):
            for stored_id in self._ids(kind):
                try:
                    open_(stored_id)
                except StorageError as error:
                    messages.append(str(error))
        return messages

    def document(self, kind: str, name: str) -> dict[str, Any]:
        """Something small that the user arranged, such as a layout; empty if there is none."""
        path = files.child(self.root / kind, f"{name}.json")
        return files.read_manifest(path)["content"] if path.exists() else {}

    def save_document(self, kind: str, name: str, content: dict[str, Any]) -> None:
        files.write_manifest(files.child(self.root / kind, f"{name}.json"), {"content": content})

    def delete_document(self, kind: str, name: str) -> None:
        files.remove(files.child(self.root / kind, f"{name}.json"))

    def revisions(self) -> dict[str, str]:
        """For each kind of content, text that changes whenever that content does."""
        return {kind: _stamp(self.root.glob(pattern)) for kind, pattern in _WATCHED.items()}

    def sweep(self) -> None:
        """Free the space that cancelled and killed jobs had filled."""
        files.sweep(self.root)
        for pattern in ("datasets", "datasets/*/parts", "runs", "uploads/*", "downloads"):
            for folder in self.root.glob(pattern):
                files.sweep(folder)

    def _ids(self, kind: str) -> list[str]:
        return [folder.name for folder in self.root.glob(f"{kind}/[!.]*")]

    def _uploads_of(self, dataset: Dataset) -> set[Path]:
        paths = [Path(file.path) for file in dataset.files]
        inside = [path.relative_to(self.uploads) for path in paths if self.uploads in path.parents]
        return {self.uploads / path.parts[0] for path in inside}


# An open run keeps the tables that it has read, which is what makes a second click quick.
@functools.lru_cache(maxsize=64)
def _open_run(folder: Path, _modified: int) -> Run:
    return runs.open_run(folder)


def _readable(open_: Callable[[str], T], ids: Iterable[str]) -> list[T]:
    opened = []
    for stored_id in ids:
        with suppress(StorageError):
            opened.append(open_(stored_id))
    return opened


def _stamp(paths: Iterable[Path]) -> str:
    times = []
    for path in paths:
        with suppress(FileNotFoundError):
            times.append((str(path), path.stat().st_mtime_ns))
    return files.digest(sorted(times))
