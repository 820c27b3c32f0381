"""Delimited text, read in batches so that a file's size does not decide the memory needed."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

import charset_normalizer
import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.readers.cells import tidied
from grn_dash.data.readers.table import Block, Row, Table, parse_rows, trimmed

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLE_BYTES = 2**20
BATCH_CHARACTERS = 2**24
# GEO marks its metadata with ! and ^. Patient #12 and a spreadsheet's #N/A begin rows of data.
is_comment = re.compile(r"[!^]|#(?!(\d+|N/A|REF!|VALUE!|NAME\?)($|[\t,;]))").match
COMMON_MISSING = ["", "NA", "NaN", "nan", "N/A", "null", "NULL", "#N/A"]

# Opens the bytes afresh, and gives a function for the share of them that has been read.
Opener = Callable[[], tuple[IO[bytes], Callable[[], float]]]


class TextTable(Table):
    def __init__(self, opener: Opener, delimiter: str | None = None) -> None:
        self.opener = opener
        with opener()[0] as stream:
            self.encoding = _encoding(stream.read(SAMPLE_BYTES))
        with self._open()[0] as text:
            sample = _sample(_lines(text))
        self.delimiter = delimiter or _delimiter(sample)
        self.quoted = self.delimiter != "\t" or _quotes_are_balanced(sample)
        self.margin = self.opening_lines = 0
        self.preamble, self.header_comment = self._opening(sample)
        rows = list(self._content(self._split(sample[:-1] or sample, 0, strict=False)))
        # A spreadsheet's table may begin some columns in.
        self.margin = min((next(i for i, c in enumerate(r.cells) if c) for r in rows), default=0)

    def rows(self) -> Iterator[Row]:
        with self._open()[0] as text:
            yield from self._content(self._split(_lines(text), 0))

    def require_size(self, width: int, most: int, what: str) -> None:
        """Count lines, far faster than they are parsed, until the file is plainly small enough."""
        stream, done = self.opener()
        lines = size = 0
        with stream:
            # A decompressor reads ahead, which in a small file is much of it.
            stream.read(1)
            ahead = 2 * done()
            while chunk := stream.read(BATCH_CHARACTERS):
                lines += chunk.count(b"\n") or chunk.count(b"\r")
                size += len(chunk)
                _require_lines(lines, size)
                limits.require_within(lines * width, most, what)
                if 4 * max(lines * width / most, lines / limits.ROWS) < done() - ahead:
                    return

    def blocks(
        self, first: int, text: Sequence[int], numbers: Sequence[int], decimal: str
    ) -> Iterator[Block]:
        stream, done = self._open()
        with stream:
            lines, passed = _lines(stream), self.head[self.titles + 1 + first].line - 1
            for batch in _batches(islice(lines, passed, None)):
                try:
                    labels, values = self._parse_regular(batch, first, text, numbers, decimal)
                except pa.ArrowInvalid:
                    rows = list(self._content(self._split(batch, passed)))
                    labels, values = parse_rows(rows, self.header, text, numbers, decimal)
                passed += len(batch)
                yield Block(labels, values, done())

    def _parse_regular(
        self,
        batch: list[str],
        first: int,
        text: Sequence[int],
        numbers: Sequence[int],
        decimal: str,
    ) -> tuple:
        width = max(len(self.head[self.titles + 1 + first].cells), len(self.header))
        types = {str(index): pa.string() for index in text}
        types |= {str(index): pa.float64() for index in numbers}
        # Cells beyond the header must be empty.
        types |= {str(index): pa.null() for index in range(len(self.header), width)}
        content = "".join(line for line in batch if not is_comment(line)).encode()
        table = arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(
                column_names=[str(index) for index in range(-self.margin, width)],
                block_size=len(content) + 1,
                use_threads=False,
            ),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter, quote_char='"' if self.quoted else False
            ),
            arrow_csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=COMMON_MISSING,
                decimal_point=decimal,
            ),
        )
        labels = table.select(range(len(text))).to_pandas().set_axis(text, axis=1).map(tidied)
        measured = table.select(range(len(text), len(text) + len(numbers))).combine_chunks()
        if not len(measured):
            return labels, np.empty((0, len(numbers)))
        tensor = measured.to_batches()[0].to_tensor(null_to_nan=True)
        return labels, np.array(tensor)

    def _open(self) -> tuple[IO[str], Callable[[], float]]:
        stream, done = self.opener()
        return io.TextIOWrapper(stream, self.encoding, errors="replace"), done

    def _split(self, lines: Iterable[str], passed: int, strict: bool = True) -> Iterator[Row]:
        """Every row that has any text, comments included."""
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        # A stray quote in a comment must not swallow the lines below it.
        tidy = (
            line.replace('"', "") if is_comment(line) else line.strip(" \n") + "\n"
            for line in lines
        )
        reader = csv.reader(
            tidy, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=strict
        )
        line = passed + 1
        try:
            for cells in reader:
                cells = list(map(str.strip if "".join(cells).isascii() else tidied, cells))
                if any(cells):
                    yield Row(line, cells)
                line = passed + reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"Line {line} has a quote that is not closed ({error}).") from None

    def _content(self, rows: Iterable[Row]) -> Iterator[Row]:
        for line, cells in rows:
            if line == self.header_comment:
                yield Row(line, [cells[0].lstrip("# "), *cells[1:]])
            elif line > self.opening_lines and not (is_comment(cells[0]) or cells[0][:4] == "sep="):
                yield Row(line, cells[self.margin :] or [""])

    def _opening(self, sample: list[str]) -> tuple[list[list[str]], int | None]:
        """The opening comments, and the line of one that is really the header, as in "#id"."""
        comments: list[Row] = []
        for row in self._split(sample, 0, strict=False):
            # Above the header, even cBioPortal's row of priorities, #1, is a comment.
            if row.cells[0].startswith(("#", "!", "^")):
                self.opening_lines = row.line
                comments.append(Row(row.line, trimmed(row.cells)))
                continue
            wide = [c for c in comments if len(c.cells) >= max(2, len(trimmed(row.cells)))]
            if len(wide) == 1 and wide[0] is comments[-1] and wide[0].cells[0].startswith("#"):
                first = wide[0].cells[0]
                is_prose = self.delimiter != "\t" and first.startswith("# ")
                if not is_prose and not first[1:2].isdigit():
                    return [c.cells for c in comments[:-1]], wide[0].line
            break
        return [comment.cells for comment in comments], None


def _encoding(data: bytes) -> str:
    if len(data) == SAMPLE_BYTES:
        data = data[: data.rfind(b"\n")]
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise InputError("This is not a text file, a workbook or Parquet.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _lines(text: IO[str]) -> Iterator[str]:
    count = size = 0
    while line := text.readline(limits.LINE_CHARACTERS + 1):
        count += 1
        size += len(line)
        if len(line) > limits.LINE_CHARACTERS or count > limits.ROWS or size > limits.FILE_BYTES:
            limits.require_within(len(line), limits.LINE_CHARACTERS, "length of a line")
            _require_lines(count, size)
        yield line


def _require_lines(count: int, size: int) -> None:
    limits.require_within(count, limits.ROWS, "number of lines")
    limits.require_within(size, limits.FILE_BYTES, "unpacked size of the file")


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _sample(lines: Iterable[str]) -> list[str]:
    """The opening comments and enough lines after them to tell how the file is laid out."""
    sample, count, size = [], 0, 0
    for line in islice(lines, 20_000):
        sample.append(line)
        if not is_comment(line):
            count += 1
            size += len(line)
        if size > 100_000 and count > 8:
            break
    return sample


def _delimiter(sample: list[str]) -> str:
    """A tab if most lines have one; else the mark that cuts the most lines into equal parts."""
    lines = [line for line in sample if line.strip() and not is_comment(line)][:200]
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    cut: dict[str, int] = {}
    for mark in ";,| ":
        rows = (next(csv.reader([line[:100_000].strip()], delimiter=mark)) for line in lines)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() > len(lines) and not (mark in "| " and cut):
            # One more than the usual width is allowed for, because R's header is a cell short.
            cut[mark] = max(widths[width] + min(widths[width - 1], 1) for width in list(widths))
    # Names such as TP53|7157 hold one bar; a table cut by bars has one in its header too.
    if "|" in cut and cut["|"] < len(lines):
        del cut["|"]
        return " " if all(" " in line.strip() for line in lines) else "\t"
    return max(cut, key=cut.__getitem__, default="\t")


def _quotes_are_balanced(sample: list[str]) -> bool:
    """Tab-separated files often use quotes as ordinary characters."""
    lines = (line for line in sample if '"' in line and not is_comment(line))
    try:
        return all(True for _ in csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        return False
