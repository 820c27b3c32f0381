"""The formats that hold tables as they are: workbooks, Parquet and text."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow.parquet as parquet
from python_calamine import CalamineWorkbook

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.packing import open_bytes
from grn_dash.data.readers.registry import Format
from grn_dash.data.readers.table import FrameTable, Table, as_text
from grn_dash.data.readers.text import TextTable

OTHER_FORMATS = {
    ".rds .rdata .rda": "an R data file; in R, save the table with write.csv",
    ".mtx": "a sparse single-cell matrix; open it in scanpy and save it as .h5ad",
    ".cel .idat .bam .fastq .fq": "raw instrument data; process it into a matrix first",
    ".pdf .doc .docx .pptx .png .jpg .jpeg .svg .html": "a document or a picture, not a table",
}
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4)
    if start != b"PK\x03\x04":
        return start == b"\xd0\xcf\x11\xe0"
    with zipfile.ZipFile(path) as archive:
        return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(
            archive.namelist()
        )


def _parquet(path: Path, reading: Reading) -> dict[str, Table]:
    shape = parquet.read_metadata(path)
    values = shape.num_rows * shape.num_columns
    limits.require_within(values, limits.MATRIX_VALUES, "number of values")
    return {"": FrameTable(pd.read_parquet(path))}


def _text(path: Path, reading: Reading) -> dict[str, Table]:
    for suffixes, advice in OTHER_FORMATS.items():
        if Path(path.name.lower().removesuffix(".gz")).suffix in suffixes.split():
            raise InputError(f"This is {advice}.")
    return {"": TextTable(lambda: open_bytes(path))}


def _sheets(path: Path, reading: Reading) -> dict[str, Table]:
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


WORKBOOK = Format(lambda path, _: is_workbook(path), _sheets)
PARQUET = Format(lambda _, start: start.startswith(b"PAR1"), _parquet)
TEXT = Format(lambda path, start: True, _text)
