"""A run as a folder: `run.json` beside Parquet tables and `.npy` arrays. Nothing is pickled."""

import dataclasses
import functools
import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.core.errors import StorageError
from grn_dash.core.result import Run
from grn_dash.workspace.files import Lazy, child, read_manifest, reading, staged, write_manifest
from grn_dash.workspace.migration import upgraded_run

MANIFEST = "run.json"
_PROVENANCE = [
    f.name for f in dataclasses.fields(Run) if f.name not in ("tables", "arrays", "folder")
]


def write_run(run: Run, folder: Path) -> None:
    """Fill a folder, which may already hold arrays that `Context.array` placed there."""
    files = []
    for name, table in run.tables.items():
        files.append(folder / f"{name}.parquet")
        # Dictionaries and statistics only cost time on a column of floats per sample.
        text = list(table.select_dtypes(exclude="number"))
        table.to_parquet(files[-1], index=False, use_dictionary=text, write_statistics=False)
    for name, array in run.arrays.items():
        files.append(folder / f"{name}.npy")
        if not _fills_file(array, files[-1]):
            with staged(files[-1]) as temporary, temporary.open("wb") as file:
                # NumPy's own way of writing to a file would hide why it failed.
                np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)
    for scratch in set(folder.iterdir()) - set(files):
        scratch.unlink()
    write_manifest(
        folder / MANIFEST,
        {
            **{name: getattr(run, name) for name in _PROVENANCE},
            "seed": run.parameters["seed"],
            "files": {file.name: file.stat().st_size for file in files},
        },
    )


def open_run(folder: str | Path) -> Run:
    """Open a run's folder. Tables are read when first used.

    Arrays are mapped anew on each use, since Windows cannot rename a folder with an open map.
    """
    folder = Path(folder).expanduser().resolve()
    if not (folder / MANIFEST).is_file():
        raise StorageError(f"{folder} is not a run: it has no {MANIFEST}.")
    manifest = read_manifest(folder / MANIFEST)
    with reading(folder / MANIFEST):
        manifest = upgraded_run(manifest)
        files = {child(folder, name): size for name, size in manifest["files"].items()}
        provenance = {name: manifest[name] for name in _PROVENANCE}
    for file, size in files.items():
        if not file.is_file() or file.stat().st_size != size:
            raise StorageError(f"{file} is missing or cut short. Run the analysis again.")
    load = functools.partial(_load, folder, manifest["id"])
    return Run(
        tables=Lazy(_stems(files, ".parquet"), functools.cache(lambda n: load(f"{n}.parquet"))),
        arrays=Lazy(_stems(files, ".npy"), lambda name: load(f"{name}.npy")),
        folder=folder,
        **provenance,
    )


def shared_run(folder: Path) -> Run:
    """`open_run`, remembered, so that a second click finds the tables already read."""
    with reading(folder):
        return _opened(folder, folder.stat().st_mtime_ns)


@functools.lru_cache(maxsize=64)
def _opened(folder: Path, _modified: int) -> Run:
    return open_run(folder)


def copy_run(source: Path, target: Path) -> None:
    """Copy the files that the manifest lists, and nothing else that lies in the folder."""
    target.mkdir()
    for name in [MANIFEST, *read_manifest(source / MANIFEST)["files"]]:
        shutil.copyfile(child(source, name), target / name)


def foreign_files(folder: Path) -> list[Path]:
    """What a folder holds beside a run, whole or damaged, and so must not be deleted with it."""
    held = list(folder.glob("*"))
    manifest = folder / MANIFEST
    if not manifest.is_file() or b"format_version" not in manifest.read_bytes():
        return held
    try:
        own = read_manifest(manifest).get("files", ())
    except StorageError:
        own = [path.name for path in held if path.suffix in (".parquet", ".npy")]
    return [path for path in held if path.name not in (MANIFEST, *own)]


def _fills_file(array: np.ndarray, file: Path) -> bool:
    """Whether the array is the file's whole memory map, rather than a slice or a transpose."""
    return (
        isinstance(array, np.memmap)
        and not isinstance(array.base, np.ndarray)
        and Path(str(array.filename)) == file.resolve()
    )


def _stems(files: dict[Path, int], suffix: str) -> list[str]:
    return [file.stem for file in files if file.suffix == suffix]


def _load(folder: Path, run_id: str, name: str) -> Any:
    with reading(file := folder / name):
        if read_manifest(folder / MANIFEST)["id"] != run_id:
            raise StorageError(f"The run in {folder} has been replaced by another. Open it again.")
        return pd.read_parquet(file) if file.suffix == ".parquet" else np.load(file, mmap_mode="r")
