"""AnnData, as a file or an object: its matrix as expression, and `obs` as the clinical table."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from grn_dash.core.errors import InputError
from grn_dash.core.memory import require_memory
from grn_dash.data import limits, pseudobulk
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.clinical import SAMPLE_COLUMN
from grn_dash.data.readers.layout import SYMBOL
from grn_dash.data.readers.packing import Damaged
from grn_dash.data.readers.registry import Format
from grn_dash.data.readers.table import FrameTable, Table
from grn_dash.data.readers.units import LARGEST_LOG

BLOCK_VALUES = 50_000_000


def _open(path: Path, reading: Reading) -> dict[str, Table]:
    import anndata

    with ExitStack() as stack, warnings.catch_warnings(action="ignore"):
        try:
            _require_readable(path)
            data = anndata.read_h5ad(path, backed="r")
        except InputError:
            raise
        # The library has no one class for a file that it cannot read.
        except Exception as error:
            raise Damaged(f"The AnnData file is damaged or was cut short ({error}).") from None
        stack.callback(data.file.close)
        return {"": _table_of(data, reading)}


def _require_readable(path: Path) -> None:
    """All but the main matrices is read into memory at once."""
    import h5py

    with h5py.File(path) as file:
        links: dict[str, Any] = {}
        file.visititems_links(links.__setitem__)
        if any(isinstance(link, h5py.ExternalLink) for link in links.values()):
            raise InputError("It links to other files. Save it again as one file.")
        if not {"obs", "var"} <= links.keys():
            raise InputError(
                "This is an HDF5 file, but no AnnData. Open it in scanpy and save it as .h5ad, or "
                "save the matrix as TSV or Parquet."
            )
        held = (file[name] for name in links if name.split("/")[0] not in ("X", "raw", "raw.X"))
        size = sum(item.nbytes for item in held if isinstance(item, h5py.Dataset))
    require_memory(size, "Its layers and annotations", "Save it with only the counts, as X.")


def _table_of(data: Any, reading: Reading) -> Table:
    """Genes × samples, with the samples' descriptions; or only those, if they were asked for."""
    obs = data.obs.rename(columns=str, index=str)
    matrices = {"X": (data.X, data.var)} | {
        f"layers/{name}": (data.layers[name], data.var) for name in data.layers if name
    }
    matrices |= {"raw": (data.raw.X, data.raw.var)} if data.raw is not None else {}
    matrices = {n: (x, var) for n, (x, var) in matrices.items() if x is not None and all(x.shape)}
    if not matrices:
        raise InputError("It has no matrix.")
    firsts = {name: _dense(x[:200]) for name, (x, _) in matrices.items()}
    zeros = max(float(np.mean(first == 0)) for first in firsts.values())
    if pseudobulk.are_cells(obs, zeros, reading):
        name = _chosen(sorted(firsts, key=lambda name: _fitness(name, firsts[name])), reading)
        groups, described = pseudobulk.cell_groups(obs, reading)
        values = _summed(matrices[name][0], firsts[name], groups, reading)
    else:
        name = _chosen(list(matrices), reading)
        _require_room(*matrices[name][0].shape)
        values = _dense(matrices[name][0][:])
        described = _by_sample(obs)
    samples = FrameTable(described) if described.shape[1] > 1 else None
    if reading.role == "clinical" and samples:
        return samples
    reading.stated["orientation"] = "rows"
    table = FrameTable(pd.DataFrame(values.T, _genes(matrices[name][1]), described["sample"]))
    table.samples = samples
    return table


def _by_sample(obs: pd.DataFrame) -> pd.DataFrame:
    """Where `obs` only numbers its rows, a column may have the samples' names."""
    column = find_column(obs, *SAMPLE_COLUMN)
    if column and obs[column].is_unique and list(obs.index) == list(map(str, range(len(obs)))):
        obs = obs.set_index(column).rename(index=str)
    return obs.rename(columns={"sample": "sample of origin"}).reset_index(names="sample")


def _chosen(names: list[str], reading: Reading) -> str:
    if len(names) == 1:
        return names[0]
    name = reading.choose("matrix", names, names[0])
    reading.note(f"Of its matrices ({', '.join(names)}), {name} was read.")
    return name


def _fitness(name: str, values: np.ndarray) -> tuple[bool, ...]:
    """For summing, best first: counts, then what is not scaled. Other layers may be of introns."""
    is_other = name.startswith("layers/") and not any(w in name.lower() for w in ("count", "raw"))
    return bool((values < 0).any()), is_other, not _are_whole(values), name != "raw"


def _are_whole(values: np.ndarray) -> bool:
    return not np.nan_to_num(values % 1).any()


def _summed(matrix: Any, first: np.ndarray, groups: np.ndarray, reading: Reading) -> np.ndarray:
    _require_room(groups.max() + 1, matrix.shape[1])
    is_whole = _are_whole(first)
    is_log = not is_whole and np.nanmax(first) <= LARGEST_LOG

    def blocks() -> Iterator[sparse.csr_array]:
        # A matrix stored by gene would be read whole for every block of cells.
        is_by_gene = getattr(matrix, "format", "") == "csc"
        step = matrix.shape[0] if is_by_gene else BLOCK_VALUES // matrix.shape[1] + 1
        for start in range(0, matrix.shape[0], step):
            block = sparse.csr_array(matrix[start : start + step], dtype=float)
            if (block.data < 0).any():
                raise InputError(
                    "The cells' values are scaled, and cannot be summed. Save the counts too, as "
                    "the layer “counts”."
                )
            yield block.expm1() if is_log else block

    if is_log:
        reading.note("The cells' values are no counts, so log(1 + x) was undone before summing.")
    reading.stated["units"] = "counts" if is_whole else "unnormalised"
    return pseudobulk.summed(blocks(), groups, matrix.shape[1])


def _require_room(samples: int, genes: int) -> None:
    limits.require_within(int(samples) * genes, limits.MATRIX_VALUES, "number of values")
    require_memory(24 * int(samples) * genes, "Its values", "Use a computer with more.")


def _dense(block: Any) -> np.ndarray:
    return np.asarray(block.toarray() if sparse.issparse(block) else block, float)


def _genes(var: pd.DataFrame) -> pd.Index:
    """Symbols where `var` has a column of them, and otherwise its own names."""
    var = var.rename(columns=str, index=str)
    names = var.index.to_series()
    if column := find_column(var, *SYMBOL[:2], "featurenames?"):
        symbols = var[column].astype(object)
        names = symbols.where(symbols.notna() & (symbols != ""), names)
    return pd.Index(names.astype(str), name="gene")


ANNDATA = Format(
    lambda _, start: start.startswith(b"\x89HDF"),
    _open,
    "expression",
    objects={"anndata.AnnData": _table_of},
)
