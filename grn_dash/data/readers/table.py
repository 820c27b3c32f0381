"""One view of a table, whether it came as text, a workbook, Parquet or a DataFrame."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.cells import decimal_mark, is_number, mostly_numbers, number

TOTALS = re.compile(r"(grand )?totals?:?|sum|mean|average", re.I)
_PLAIN = {mark: re.compile(rf"[-+0-9eE\t{mark}]+") for mark in ".,"}
HEAD_ROWS = 120
HEAD_CELLS = 100_000


class Row(NamedTuple):
    line: int
    cells: list[str]


class Block(NamedTuple):
    """Some rows of a matrix: their text columns, their numbers, and the share of the file read."""

    labels: pd.DataFrame
    values: np.ndarray
    done: float


class Table(ABC):
    """Rows of stripped text. `preamble` has the comment lines that open the file.

    `name` is that of its file, or of its sheet if that names a layer. `title` is what the file
    calls its content, and `samples` a table of the samples that came with a matrix.
    """

    name = title = ""
    samples: Table | None = None
    delimiter = "\t"
    preamble: Sequence[list[str]] = ()

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Every row that is neither blank nor a comment."""

    @abstractmethod
    def blocks(
        self, first: int, text: Sequence[int], numbers: Sequence[int], decimal: str
    ) -> Iterator[Block]:
        """The given columns, from row `first` of `body` on."""

    @abstractmethod
    def require_size(self, width: int, most: int, what: str) -> None:
        """Refuse a table whose rows, of `width` cells each, hold more than `most`."""

    @cached_property
    def head(self) -> list[Row]:
        head, cells = [], 0
        for row in islice(self.rows(), HEAD_ROWS):
            limits.require_within(len(row.cells), limits.COLUMNS, "number of columns")
            head.append(row)
            cells += len(row.cells)
            if cells > HEAD_CELLS and len(head) >= 12:
                break
        if not head:
            raise InputError("The file is empty.")
        return head

    @cached_property
    def titles(self) -> int:
        """How many rows stand above the header: they fill far fewer cells than those below."""
        if self.is_gct and all(cell.isdecimal() for cell in self.head[0].cells if cell):
            return min(1, len(self.head) - 1)
        filled = [sum(map(bool, row.cells)) for row in self.head]
        usual = sorted(filled)[len(filled) * 3 // 4]
        least = min(usual, max(2, usual // 2 + 1))
        for index, row in enumerate(self.head):
            # A header may leave its corner empty.
            is_full = filled[index] + (not row.cells[0] and filled[index] == usual - 1) >= least
            if is_full and not self._spans_columns(index):
                return index
        return 0

    @property
    def is_gct(self) -> bool:
        return bool(self.preamble) and self.preamble[0][0] in ("#1.2", "#1.3")

    def _spans_columns(self, index: int) -> bool:
        """Whether a row has gaps, and labels groups of the columns that the next row names."""
        if index + 2 >= len(self.head):
            return False
        row, below, data = (trimmed(r.cells) for r in self.head[index : index + 3])
        has_gaps = not all(row[1:]) and all(below[1:])
        return has_gaps and not any(map(is_number, below)) and any(map(is_number, data))

    @cached_property
    def body(self) -> list[Row]:
        """The first rows under the header."""
        return self.head[self.titles + 1 :]

    @cached_property
    def header(self) -> list[str]:
        names = trimmed(self.head[self.titles].cells)
        widths = Counter(len(trimmed(row.cells)) for row in self.body)
        # R leaves out the name of the column of row names.
        if names[0] and 2 * widths[len(names) + 1] > len(self.body):
            return ["", *names]
        return names

    def column(self, index: int) -> list[str]:
        """The first cells of a column."""
        return list(self._columns[index]) if index < len(self._columns) else [""] * len(self.body)

    @cached_property
    def _columns(self) -> list[tuple[str, ...]]:
        return list(zip_longest(*(row.cells for row in self.body), fillvalue=""))

    @cached_property
    def numeric(self) -> list[int]:
        """Those of the first 200 columns that hold numbers."""
        first = (self.column(index)[:40] for index in range(min(len(self.header), 200)))
        return [
            index
            for index, cells in enumerate(first)
            if any(map(is_number, cells)) and mostly_numbers(cells[1:] or cells)
        ]

    def decimal(self, columns: Sequence[int], reading: Reading) -> str:
        cells = [cell for index in columns[:40] for cell in self.column(index)]
        return decimal_mark(cells, self.delimiter, reading)

    def records(self, reading: Reading, names: Sequence[str] | None = None) -> pd.DataFrame:
        """The whole table as text, indexed by line. With `names`, the file has no header."""
        header = list(names or self.header)
        self.require_size(len(header), limits.TEXT_CELLS, "number of cells")
        self.note_titles(reading)
        lines, rows, remarks = [], [], []
        for row in islice(self.rows(), self.titles + (names is None), None):
            cells = trimmed(row.cells)
            if is_remark(cells, len(header)) or cells == header:
                remarks.append(f"line {row.line}")
                continue
            if len(cells) > len(header) and names is None:
                raise surplus(row, len(header))
            lines.append(row.line)
            rows.append(cells[: len(header)] + [""] * (len(header) - len(cells)))
        reading.count(remarks, "line", "Skipped {} of remarks, totals or repeated headers")
        if not rows:
            raise InputError("The table has a header but no rows.")
        return pd.DataFrame(rows, index=lines, columns=distinct(header), dtype=object)

    def note_titles(self, reading: Reading) -> None:
        titles = [f"line {row.line}" for row in self.head[: self.titles]]
        reading.count(titles, "title line", "Skipped {} above the table")


class FrameTable(Table):
    """A DataFrame, read as if it had been saved with its labels."""

    titles = 0

    def __init__(self, frame: pd.DataFrame) -> None:
        if frame.empty:
            raise InputError("The table is empty.")
        if frame.columns.nlevels > 1:
            raise InputError("The table has several levels of column names; keep one.")
        # Row numbers are no labels, even after rows were filtered or reordered.
        numbered = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
        has_text = not all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
        if not (numbered and (has_text or frame.index.max() < len(frame))):
            names = ["" if name is None else name for name in frame.index.names]
            labels = frame.index.to_frame(index=False).set_axis(names, axis=1)
            frame = pd.concat([labels, frame.reset_index(drop=True)], axis=1)
        self.frame = frame

    @cached_property
    def header(self) -> list[str]:
        return [as_text(name) for name in self.frame.columns]

    def require_size(self, width: int, most: int, what: str) -> None:
        limits.require_within(len(self.frame) * width, most, what)

    def rows(self) -> Iterator[Row]:
        yield Row(1, self.header)
        step = max(1, 20_000 // self.frame.shape[1])
        for start in range(0, len(self.frame), step):
            for offset, values in enumerate(self.frame.iloc[start : start + step].to_numpy(object)):
                yield Row(start + offset + 2, [as_text(value) for value in values])

    def blocks(
        self, first: int, text: Sequence[int], numbers: Sequence[int], decimal: str
    ) -> Iterator[Block]:
        values = self.frame.iloc[first:, list(numbers)]
        if not all(map(pd.api.types.is_numeric_dtype, values.dtypes)):
            rows = list(islice(self.rows(), first + 1, None))
            yield Block(*parse_rows(rows, self.header, text, numbers, decimal), 1.0)
            return
        labels = self.frame.iloc[first:, list(text)].map(as_text).set_axis(text, axis=1)
        yield Block(labels, values.to_numpy(float, copy=True, na_value=np.nan), 1.0)


def parse_rows(
    rows: Sequence[Row],
    header: Sequence[str],
    text: Sequence[int],
    numbers: Sequence[int],
    decimal: str,
) -> tuple[pd.DataFrame, np.ndarray]:
    """Read cell by cell what a fast parser would not, and name the first cell that is wrong."""
    labels, values = [], []
    for row in rows:
        cells = trimmed(row.cells)
        is_header = cells[-2:] == header[-2:] and cells[0] in (header[0], header[1])
        if is_header or (is_remark(cells, len(header)) and not TOTALS.fullmatch(cells[0])):
            continue
        if len(cells) > len(header):
            raise surplus(row, len(header))
        if len(row.cells) <= max(numbers):
            raise InputError(
                f"Line {row.line} has {len(row.cells):,} cells where the header has "
                f"{len(header):,}. The file may have been cut short; missing values need a "
                "cell of their own, empty or NA."
            )
        parsed = _numbers([row.cells[index] for index in numbers], decimal)
        if None in parsed:
            index = numbers[parsed.index(None)]
            raise not_a_number(row.line, header[index], row.cells[index])
        labels.append([row.cells[index] if index < len(cells) else "" for index in text])
        values.append(parsed)
    frame = pd.DataFrame(labels, columns=list(text), dtype=object)
    return frame, np.array(values, float).reshape(len(labels), len(numbers))


def _numbers(cells: list[str], decimal: str) -> list[float | None]:
    # Most rows hold only plain numbers, even in a file that needs this slower road.
    if _PLAIN[decimal].fullmatch(joined := "\t".join(cells)):
        with suppress(ValueError):
            return list(map(float, joined.replace(",", ".").split("\t", len(cells) - 1)))
    return [number(cell, decimal) for cell in cells]


def not_a_number(line: int, column: object, cell: str) -> InputError:
    return InputError(
        f"Line {line}, column “{column}”: “{cell[:60]}” is not a number. Correct it, or write NA "
        "for a missing value."
    )


def surplus(row: Row, width: int) -> InputError:
    return InputError(
        f"Line {row.line} has {len(trimmed(row.cells)):,} cells where the header has {width:,}."
    )


def is_remark(cells: Sequence[str], width: int) -> bool:
    """A footnote, a rule across the table, or a row of totals."""
    is_sentence = len(cells) == 1 and " " in cells[0] and not is_number(cells[0])
    is_rule = not any(character.isalnum() for cell in cells[:20] for character in cell)
    return width > 1 and (is_sentence or is_rule or bool(TOTALS.fullmatch(cells[0])))


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end > 1 and not cells[end - 1]:
        end -= 1
    return cells[:end]


def distinct(names: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique


def as_text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value).strip()
