"""The list of readers, and finding the one that fits a file or a table.

A `Format` turns a file into tables, and a `Reader` turns a table into a part of a study.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from grn_dash.data import limits
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.packing import open_bytes
from grn_dash.data.readers.table import Table

# The first that recognises a file, or a table, reads it.
_DECLARED_AS = (
    "opening:WORKBOOK",
    "opening:PARQUET",
    "h5ad:ANNDATA",
    "gpml:GPML",
    "kgml:KGML",
    "diagrams:BIOPAX",
    "cx:CX",
    "opening:TEXT",
    # Tables that their headings give away.
    "omnipath:INTERACTIONS",
    "omnipath:PROGENY",
    "mutations:VARIANTS",
    "pathway:PARADIGM_LINES",
    "lists:NAMED_SETS",
    "pathway:HEADED_LINKS",
    "signature:SIGNATURE",
    "segments:SEGMENTS",
    "measurements:LONG_OR_GCT",
    "sample_rows:SAMPLES_IN_COLUMNS",
    "annotations:ANNOTATION",
    # Tables that are known by their shape and values.
    "pathway:BARE_LINKS",
    "sample_rows:SAMPLE_ROWS",
    "mutations:MATRIX",
    "lists:GMT",
    "measurements:MATRIX",
    "lists:NAMES",
)
START_BYTES = 4096


@dataclass(frozen=True)
class Format:
    """`recognises` is given a file and its first bytes, unpacked. `open` names its tables.

    `role` is for a format that holds one kind of thing. `objects` reads the same content from
    memory, by the name of its class.
    """

    recognises: Callable[[Path, bytes], bool]
    open: Callable[[Path, Reading], dict[str, Table]]
    role: str | None = None
    objects: Mapping[str, Callable[[Any, Reading], Table]] = field(default_factory=dict)


@dataclass(frozen=True)
class Reader:
    """`recognise` gives a table's role, or None; `reads` has the function for each role."""

    recognise: Callable[[Table], str | None]
    reads: Mapping[str, Callable[[Table, Reading], Any]]


@cache
def _declared[Kind: (Format, Reader)](kind: type[Kind]) -> list[Kind]:
    found = (resolve_name(f"{__package__}.{name}") for name in _DECLARED_AS)
    return [one for one in found if isinstance(one, kind)]


def format_of(path: Path) -> Format:
    with open_bytes(path)[0] as stream:
        start = stream.read(START_BYTES)
    return next(form for form in _declared(Format) if form.recognises(path, start))


def is_plain_text(path: Path) -> bool:
    return format_of(path) is _declared(Format)[-1]


def open_tables(path: Path, reading: Reading) -> dict[str, Table]:
    """A file's tables by sheet name; most files have one, named ""."""
    limits.require_within(path.stat().st_size, limits.FILE_BYTES, "size of the file")
    form = format_of(path)
    reading.role = reading.role or form.role
    return form.open(path, reading)


def object_table(content: object, reading: Reading) -> Table | None:
    """The table of an object such as AnnData, whose library need not be imported to tell."""
    names = [f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(content).mro()]
    for form in _declared(Format):
        for name in form.objects.keys() & names:
            reading.role = reading.role or form.role
            return form.objects[name](content, reading)
    return None


def role_of(table: Table) -> str | None:
    return next(filter(None, (reader.recognise(table) for reader in _declared(Reader))), None)


def read_table(role: str, table: Table, reading: Reading) -> Any:
    """A table that no reader of this role recognises is left to the last, the most general."""
    *special, general = (reader for reader in _declared(Reader) if role in reader.reads)
    read = general.reads[role]
    others = (r.reads[role] for r in special if r.reads[role] is not read and r.recognise(table))
    return next(others, read)(table, reading)
