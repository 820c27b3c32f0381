"""A run as a folder: `run.json` beside Parquet tables and arrays. Nothing is pickled.

An array is a `.npy` file, or an `.arrow` file if it is compressed. A table that only labels the
array of the same name is stored as `<name>.labels.parquet`, and the manifest's `labelled` names the
array's columns.
"""

import dataclasses
import functools
import shutil
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from grn_dash.core.errors import StorageError
from grn_dash.core.result import Run
from grn_dash.workspace.compressed import read_compressed, write_compressed
from grn_dash.workspace.files import Lazy, child, read_manifest, reading, staged, write_manifest
from grn_dash.workspace.migration import upgraded_run

MANIFEST = "run.json"
_LABELS = ".labels"
_PROVENANCE = [
    f.name
    for f in dataclasses.fields(Run)
    if f.name not in ("tables", "arrays", "compressed", "folder", "held_runs")
]


def write_run(run: Run, folder: Path) -> None:
    """Fill a folder, which may already hold arrays that `Context.array` placed there."""
    files, labelled = [], {}
    for name, table in run.tables.items():
        if name in run.arrays and (columns := _array_columns(table, run.arrays[name])):
            labelled[name] = columns
        files.append(folder / f"{name}{_LABELS * (name in labelled)}.parquet")
        _write_table(table.drop(columns=labelled.get(name, [])), files[-1])
    for name, array in run.arrays.items():
        files.append(folder / f"{name}.{'arrow' if name in run.compressed else 'npy'}")
        if name in run.compressed:
            write_compressed(array, files[-1])
        elif not _fills_file(array, files[-1]):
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
            "labelled": labelled,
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
    arrays = _Arrays({file.stem: file.name for file in files if file.suffix != ".parquet"}, load)

    @functools.cache
    def table(name: str) -> pd.DataFrame:
        if not (columns := manifest.get("labelled", {}).get(name)):
            return load(f"{name}.parquet")
        values = pd.DataFrame(np.array(arrays[name]), columns=columns, copy=False)
        return pd.concat([load(f"{name}{_LABELS}.parquet"), values], axis=1)

    names = [file.stem.removesuffix(_LABELS) for file in files if file.suffix == ".parquet"]
    return Run(
        tables=Lazy(names, table),
        arrays=arrays,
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
        own = [path.name for path in held if path.suffix in (".parquet", ".npy", ".arrow")]
    return [path for path in held if path.name not in (MANIFEST, *own)]


def _fills_file(array: np.ndarray, file: Path) -> bool:
    """Whether the array is the file's whole memory map, rather than a slice or a transpose."""
    return (
        isinstance(array, np.memmap)
        and not isinstance(array.base, np.ndarray)
        and Path(str(array.filename)) == file.resolve()
    )


def _write_table(table: pd.DataFrame, file: Path) -> None:
    # Dictionaries and statistics only cost time on a column of floats per sample.
    text = list(table.select_dtypes(exclude="number"))
    table.to_parquet(
        file, index=False, compression="zstd", use_dictionary=text, write_statistics=False
    )


def _array_columns(table: pd.DataFrame, array: np.ndarray) -> list[str]:
    """The table's last columns if they are the array, after at least one other; or else none."""
    if array.ndim != 2 or not 0 < array.shape[1] < table.shape[1]:
        return []
    last = table.iloc[:, -array.shape[1] :]
    is_same = (last.dtypes == array.dtype).all() and np.array_equal(last.to_numpy(), array)
    return list(last.columns) if is_same else []


class _Arrays(Lazy[np.ndarray]):
    """A run's arrays; `files` has the name of each one's file."""

    def __init__(self, files: dict[str, str], load: Callable[..., np.ndarray]) -> None:
        super().__init__(files, lambda name: load(files[name]))
        self._files, self._load_file = files, load

    def row(self, name: str, index: int) -> np.ndarray:
        return self._load_file(self._files[name], index)


def _load(folder: Path, run_id: str, name: str, row: int | None = None) -> Any:
    with reading(file := folder / name):
        if read_manifest(folder / MANIFEST)["id"] != run_id:
            raise StorageError(f"The run in {folder} has been replaced by another. Open it again.")
        if file.suffix == ".parquet":
            # Arrow's threads can hang Python's exit if they are left to release a Python file.
            with pa.OSFile(str(file)) as source:
                return pd.read_parquet(source)
        if file.suffix == ".arrow":
            return read_compressed(file, row)
        array = np.load(file, mmap_mode="r")
        return array if row is None else np.array(array[row])
