"""An array as an Arrow file of zstd-compressed batches of rows, so that one row is read alone."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa

_BATCH_BYTES = 2**17


def write_compressed(array: np.ndarray, path: Path) -> None:
    """Store the values exactly, in one column, in C order."""
    rows = max(_BATCH_BYTES // max(array[:1].nbytes, 1), 1)
    layout = {"shape": json.dumps(array.shape), "batch_rows": str(rows)}
    schema = pa.schema([("values", pa.from_numpy_dtype(array.dtype))], layout)
    options = pa.ipc.IpcWriteOptions(compression=pa.Codec("zstd", 5), use_threads=False)
    with path.open("wb") as file, pa.ipc.new_file(file, schema, options=options) as writer:
        for start in range(0, len(array), rows):
            writer.write_batch(pa.record_batch([array[start : start + rows].ravel()], schema))


def read_compressed(path: Path, row: int | None = None) -> np.ndarray:
    """The whole array, or one row of it."""
    with pa.OSFile(str(path)) as file:
        reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))
        layout = reader.schema.metadata
        shape, rows = json.loads(layout[b"shape"]), int(layout[b"batch_rows"])

        def batch(number: int) -> np.ndarray:
            return reader.get_batch(number)["values"].to_numpy().reshape(-1, *shape[1:])

        if row is not None:
            return batch(row // rows)[row % rows]
        array = np.empty(shape, reader.schema.types[0].to_pandas_dtype())
        for number, start in enumerate(range(0, len(array), rows)):
            array[start : start + rows] = batch(number)
        return array
