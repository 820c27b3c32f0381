"""Hashing and storing one part of a study: a matrix, or a dataclass of tables."""

import dataclasses
import hashlib
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from grn_dash.data.model import Part
from grn_dash.workspace.files import read_manifest, reading, staged, to_json, write_manifest

_KINDS = {kind.__name__: kind for kind in get_args(Part.__value__)}


def part_hash(part: Part) -> str:
    content = hashlib.sha256(type(part).__name__.encode())
    if isinstance(part, pd.DataFrame):
        content.update(to_json([list(part.index), list(part.columns), part.attrs]))
        content.update(np.ascontiguousarray(part.to_numpy()).data)
    else:
        for table in _tables(part).values():
            content.update(to_json(list(table.columns)))
            content.update(pd.util.hash_pandas_object(table).to_numpy().data)
    return content.hexdigest()[:16]


def write_part(part: Part, target: Path) -> None:
    manifest: dict[str, object] = {"kind": type(part).__name__}
    with staged(target) as folder:
        folder.mkdir()
        if isinstance(part, pd.DataFrame):
            np.save(folder / "values.npy", part.to_numpy(), allow_pickle=False)
            manifest |= {
                "rows": list(part.index),
                "columns": list(part.columns),
                "attrs": part.attrs,
            }
        else:
            for name, table in _tables(part).items():
                table.to_parquet(folder / f"{name}.parquet")
        write_manifest(folder / "part.json", manifest)


def read_part(folder: Path) -> Part:
    manifest = read_manifest(folder / "part.json")
    with reading(folder):
        kind = _KINDS[manifest["kind"]]
        if kind is pd.DataFrame:
            values = np.load(folder / "values.npy", allow_pickle=False)
            matrix = pd.DataFrame(values, manifest["rows"], manifest["columns"], copy=False)
            matrix.attrs = manifest["attrs"]
            return matrix
        names = [field.name for field in dataclasses.fields(kind)]
        return kind(*(pd.read_parquet(folder / f"{name}.parquet") for name in names))


def _tables(part: Part) -> dict[str, pd.DataFrame]:
    return {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
