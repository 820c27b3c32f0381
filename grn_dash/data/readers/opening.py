"""From a file to a table, by what its first bytes say that it is."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as parquet
from python_calamine import CalamineError, CalamineWorkbook

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.readers.table import FrameTable, Table, as_text
from grn_dash.data.readers.text import TextTable

COMPRESSIONS: dict[bytes, Callable[..., IO[bytes]]] = {
    b"\x1f\x8b": gzip.open,  # type: ignore[dict-item]
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
OTHER_FORMATS = {
    ".rds .rdata .rda": "an R data file; in R, save the table with write.csv",
    ".h5 .h5ad .hdf5 .gctx .loom": "an HDF5 file; save the matrix as TSV or Parquet",
    ".mtx": "a sparse single-cell matrix; sum its cells by sample, and save that as TSV",
    ".cel .idat .bam .fastq .fq": "raw instrument data; process it into a matrix first",
    ".pdf .doc .docx .pptx .png .jpg .jpeg .svg .html": "a document or a picture, not a table",
}
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


class Damaged(InputError):
    """A packed file is corrupt or cut short."""


@contextmanager
def damage_reported() -> Iterator[None]:
    """Turn the complaints of decompressors and parsers into a message for the user."""
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise Damaged(f"The file is damaged or was cut short ({error}).") from None
    except (
        CalamineError,
        pa.ArrowException,
        csv.Error,
        UnicodeError,
        NotImplementedError,
    ) as error:
        raise InputError(f"The file cannot be read ({error}).") from None
    except OSError as error:
        raise InputError(f"The file cannot be read ({error.strerror or error}).") from None


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4)
    if start != b"PK\x03\x04":
        return start == b"\xd0\xcf\x11\xe0"
    with zipfile.ZipFile(path) as archive:
        return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(
            archive.namelist()
        )


def open_tables(path: Path) -> dict[str, Table]:
    """A file's tables by sheet name; anything but a workbook has one, named ""."""
    limits.require_within(path.stat().st_size, limits.FILE_BYTES, "size of the file")
    for suffixes, advice in OTHER_FORMATS.items():
        if Path(path.name.lower().removesuffix(".gz")).suffix in suffixes.split():
            raise InputError(f"This is {advice}.")
    if is_workbook(path):
        return _sheets(path)
    with path.open("rb") as file:
        start = file.read(6)
    if start.startswith(b"PAR1"):
        shape = parquet.read_metadata(path)
        limits.require_within(
            shape.num_rows * shape.num_columns, limits.MATRIX_VALUES, "number of values"
        )
        return {"": FrameTable(pd.read_parquet(path))}
    return {"": TextTable(lambda: open_bytes(path))}


def open_bytes(path: Path) -> tuple[IO[bytes], Callable[[], float]]:
    """A file's content, unpacked if it is compressed, and the share of it that has been read."""
    file, size = path.open("rb"), max(1, path.stat().st_size)
    unpack = next((f for magic, f in COMPRESSIONS.items() if file.peek().startswith(magic)), None)
    return (_Unpacked(unpack(file), file) if unpack else file), lambda: file.tell() / size


class _Unpacked(io.BufferedReader):
    """A decompressed stream that closes the file beneath it."""

    def __init__(self, stream: IO[bytes], file: IO[bytes]) -> None:
        super().__init__(stream, 2**20)  # type: ignore[arg-type]
        self.file = file

    def close(self) -> None:
        super().close()
        self.file.close()


def _sheets(path: Path) -> dict[str, Table]:
    if zipfile.is_zipfile(path):
        _require_small_workbook(path)
    tables: dict[str, Table] = {}
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for name in workbook.sheet_names:
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows(map(as_text, row) for row in rows)
        if text.getvalue().strip():
            tables[name] = _text_table(text.getvalue())
    if not tables:
        raise InputError("The workbook is empty.")
    return tables


def _require_small_workbook(path: Path) -> None:
    """A sheet is held as one block up to its last cell, however empty it is."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.require_within(size, limits.WORKBOOK_BYTES, "unpacked size of the workbook")
        for name in archive.namelist():
            with archive.open(name) as member:
                last = _LAST_CELL.search(member.read(4096))
            if last:
                columns = sum((c - 64) * 26**place for place, c in enumerate(reversed(last[1])))
                what = f"number of cells up to the sheet's last, {(last[1] + last[2]).decode()},"
                limits.require_within(columns * int(last[2]), limits.TEXT_CELLS, what)


def _text_table(text: str) -> Table:
    content = text.encode("utf_8_sig")
    return TextTable(lambda: (io.BytesIO(content), lambda: 1.0), "\t")
