"""The per-user folder that keeps datasets, runs, uploads, saved views and the job queue."""

import math
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from grn_dash.core.errors import StorageError
from grn_dash.core.result import Run
from grn_dash.data.model import Study
from grn_dash.workspace import datasets, files, runs
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.jobs import Job, JobQueue

_WATCHED = {
    "datasets": ("datasets/[!.]*/dataset.json",),
    "runs": ("datasets/[!.]*/runs/*", "datasets/[!.]*/names.json"),
    "groups": ("datasets/[!.]*/groups.json",),
    "board": ("board/*.json",),
}
# Some file systems round a file's time down by this much.
_CLOCK_STEP_SECONDS = 2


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
        """An empty dataset, or one that holds a derived study."""
        id = id or secrets.token_hex(4)
        with self.new_dataset(name, study, id=id):
            pass
        return self.dataset(id)

    @contextmanager
    def new_dataset(self, name: str, study: Study | None = None, *, id: str) -> Iterator[Dataset]:
        """A dataset to fill, which appears only if the block ends well."""
        with files.staged(self.root / "datasets" / id) as folder:
            datasets.write_dataset(folder, name, study or Study({}))
            yield datasets.open_dataset(folder)

    def delete_dataset(self, dataset_id: str) -> None:
        """Delete a dataset with its jobs, and the runs and uploads that no other dataset has."""
        folder = self.dataset(dataset_id).folder
        for job in self.jobs.all():
            if job.dataset_id == dataset_id:
                self.jobs.cancel(job.id)
        files.remove(folder)
        self.tidy()

    def run_folder(self, run_id: str) -> Path:
        return files.child(self.root / "runs", run_id)

    def run(self, run_id: str) -> Run:
        folder = self.run_folder(run_id)
        if not folder.is_dir():
            raise StorageError("That run is no longer in this workspace.")
        return runs.shared_run(folder)

    def runs(self, dataset: Dataset) -> list[Run]:
        """A dataset's runs that open, the most recently requested first."""
        return _readable(self.run, dataset.run_ids())

    def add_run(self, dataset: Dataset, run: Run) -> None:
        """Copy in a run that is stored elsewhere."""
        target = self.run_folder(run.id)
        with files.unfinished(target) as folder:
            if is_new := not target.exists():
                runs.copy_run(Path(str(run.folder)), folder)
            with self.jobs.paused():
                if is_new:
                    folder.rename(target)
                dataset.attach(run.id)

    def made_from(self, dataset: Dataset, run_id: str) -> list[Run]:
        """The dataset's runs that took this one as an input, directly or through others."""
        children = [run for run in self.runs(dataset) if run_id in run.input_runs]
        later = [run for child in children for run in self.made_from(dataset, child.id)]
        return list(dict.fromkeys(children + later))

    def delete_run(self, dataset: Dataset, run_id: str) -> None:
        """Take a run and those made from it off a dataset, and delete those that no other has."""
        dataset.note_tested(self.runs(dataset))
        for doomed in [*(run.id for run in self.made_from(dataset, run_id)), run_id]:
            dataset.detach(doomed)
        self.tidy()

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

    def has_document(self, kind: str, name: str) -> bool:
        return files.child(self.root / kind, f"{name}.json").exists()

    def save_document(self, kind: str, name: str, content: dict[str, Any]) -> None:
        files.write_manifest(files.child(self.root / kind, f"{name}.json"), {"content": content})

    def delete_document(self, kind: str, name: str) -> None:
        files.remove(files.child(self.root / kind, f"{name}.json"))

    def revisions(self) -> dict[str, str]:
        """For each kind of content, text that changes whenever that content does."""
        return {
            kind: _stamp(path for pattern in patterns for path in self.root.glob(pattern))
            for kind, patterns in _WATCHED.items()
        }

    def tidy(self) -> None:
        """Delete all that no dataset or job needs, and what killed processes left unfinished.

        Whatever cannot go now, as Windows refuses while a file is open, goes the next time.
        """
        with self.jobs.paused():
            jobs = [job for job in self.jobs.all() if job.active]
            since = min((job.started for job in jobs if job.state == "running"), default=math.inf)
            for path in list(self._unneeded(jobs)):
                with suppress(OSError):
                    if path.stat().st_mtime < since - _CLOCK_STEP_SECONDS:
                        files.remove(path)
        files.sweep(self.root)
        for pattern in ("[!.]*", "datasets/[!.]*", "datasets/[!.]*/*"):
            for folder in self.root.glob(f"{pattern}/"):
                files.sweep(folder)

    def _unneeded(self, jobs: Sequence[Job]) -> Iterator[Path]:
        attached = {mark.name for mark in self.root.glob(_WATCHED["runs"][0])}
        yield from map(self.run_folder, set(self._ids("runs")) - attached)
        paths, opened = [path for job in jobs for path in job.paths], self.datasets()
        for dataset in opened:
            origin = dataset.origin
            paths += [Path(file.path) for file in (*origin.files, *(o.file for o in origin.offers))]
            read = (
                key for run in self.runs(dataset) for keys in run.inputs.values() for key in keys
            )
            used = {*dataset.hashes.values(), *origin.derived.values(), *read, dataset.details}
            for kind in ("parts", "details"):
                yield from (p for p in dataset.folder.glob(f"{kind}/[!.]*") if p.name not in used)
        # A dataset that does not open may be the one that needs an upload.
        if len(opened) == len(self._ids("datasets")):
            # By name, since the workspace may have been moved.
            yield from map(
                self.uploads.joinpath,
                set(self._ids("uploads")) - {name for path in paths for name in path.parts},
            )

    def _ids(self, kind: str) -> list[str]:
        return [folder.name for folder in self.root.glob(f"{kind}/[!.]*")]


def _readable[T](open_: Callable[[str], T], ids: Iterable[str]) -> list[T]:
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
