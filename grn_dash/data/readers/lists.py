"""Lists of genes and sets of genes."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.file_record import Reading
from grn_dash.data.gene_names import known_genes
from grn_dash.data.genes import is_date, looks_like_gene, plain_symbol
from grn_dash.data.model import GeneList, GeneSets
from grn_dash.data.readers.cells import find_column, is_number, mostly_numbers
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.edges import edge_columns
from grn_dash.data.readers.layout import ENTREZ, SYMBOL
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import Table, trimmed
from grn_dash.data.samples import barcode

SET_COLUMN = "(gene)?set(name)?|gsname|pathway(name)?|term|signature"
WEIGHT = "weight|coef(ficient)?|mor"


def set_columns(table: Table) -> tuple[str, str] | None:
    """The set and gene columns of a table with one member on each row."""
    name, gene = find_column(table.header, SET_COLUMN), find_column(table.header, *SYMBOL)
    return (name, gene) if name and gene else None


def is_gmt(table: Table) -> bool:
    """Rows of a name, a description and then genes, in no two rows alike in number."""
    rows = [trimmed(row.cells) for row in table.head[table.titles :]]
    if find_column(table.header[:1], SET_COLUMN) and find_column(table.header[1:2], "desc.*"):
        return True
    if table.delimiter == " ":
        # Lines of prose have the same shape.
        return False
    names = [cell for cells in rows for cell in cells[2:12]]
    return (
        len({len(cells) for cells in rows}) > min(2, max(1, len(rows) - 1))
        and all(all(cells[2:]) for cells in rows)
        and not mostly_numbers(names)
        and not any(" " in name for name in names)
        and len(names) > 2 * len(rows)
    )


def read_gene_sets(table: Table, reading: Reading) -> GeneSets:
    weights = {}
    if columns := set_columns(table) or edge_columns(table):
        records = table.records(reading)
        pairs = list(records[list(columns)].itertuples(index=False, name=None))
        if column := find_column(records, WEIGHT):
            weights["weight"] = _weights(records[column], table, reading)
    else:
        rows = [trimmed(cells) for _, cells in table.rows()]
        rows = [c for c in rows if len(c) < 2 or not find_column(c[:1], SET_COLUMN)]
        reading.count((c[0] for c in rows if len(c) < 3), "row", "Skipped {} without genes")
        pairs = [(cells[0], gene) for cells in rows for gene in cells[2:]]
    members = pd.DataFrame(pairs, columns=["gene_set", "gene"], dtype=object)
    members = members.assign(**weights)[(members != "").all(axis=1)]
    symbols = _symbols(members["gene"].unique(), reading)
    members = members.assign(gene=members["gene"].map(symbols)).dropna()
    if members.empty:
        raise InputError("No gene set was found: each row needs a name, a description and genes.")
    if members["gene"][:200].str.fullmatch(r"-?\d*\.\d+").mean() > 0.5:
        raise InputError("The rows hold measurements, not the genes of gene sets.")
    return merged_sets(members)


def merged_sets(members: pd.DataFrame) -> GeneSets:
    """A gene that a set lists twice has the mean of its weights."""
    pairs = members.groupby(["gene_set", "gene"], as_index=False)
    return GeneSets(pairs.mean().fillna({"weight": 1.0}))


def _weights(cells: pd.Series, table: Table, reading: Reading) -> np.ndarray:
    weights = numbers_of(cells, table, reading)
    lines = (f"line {line}" for line in weights.index[weights.isna()])
    reading.count(lines, "row", "Left out {} without a weight")
    reading.note(f"Genes are weighted by the column “{cells.name}”.")
    return weights.to_numpy()


def read_gene_list(table: Table, reading: Reading) -> GeneList:
    column = find_column(table.header, *SYMBOL, ENTREZ, "ensembl(gene)?(id)?|name|id|x")
    if column and table.body and table.delimiter != " ":
        return gene_list(table.records(reading)[column], reading)
    cells = [cell for _, row in table.rows() for cell in row]
    if len(table.header) > 1 and any(is_number(cell) and "." in cell for cell in cells[:200]):
        cells = [row.cells[0] for row in table.rows()]
        reading.note("The genes were taken from the first column.")
    sentences = [cell for cell in cells if " " in cell and re.search(r"\b[a-z]{2,}\b", cell)]
    reading.count(sentences, "remark", "Skipped {}")
    words = (word for cell in cells if cell not in sentences for word in _words(cell))
    return gene_list(words, reading)


def gene_list(names: Iterable[str], reading: Reading) -> GeneList:
    listed = [name for name in names if name]
    genes = sorted(set(_symbols(listed, reading).values()))
    if not genes:
        raise InputError("The gene list is empty.")
    counts = pd.Series(listed).value_counts()
    reading.count(counts.index[counts > 1], "repeated gene", "Listed {} once")
    return GeneList(pd.DataFrame({"gene": genes}))


def _words(cell: str) -> list[str]:
    return [cell] if is_date(cell) else re.split(r"[\s,;]+", cell)


def _symbols(names: Iterable[str], reading: Reading) -> dict[str, str]:
    names = set(names)
    dates = set(filter(is_date, names))
    reading.count(dates, "gene", "Left out {} that a spreadsheet has turned into dates")
    return {name: plain_symbol(name) for name in names - dates}


def _named_sets_role(table: Table) -> str | None:
    return "gene_sets" if ".gmt" in table.name.lower() or set_columns(table) else None


def _list_role(table: Table) -> str | None:
    rows = [trimmed(row.cells) for row in table.head[table.titles :]]
    cells = [cell for cells in rows for cell in cells]
    if 5 * sum(" " in cell for cell in cells) > len(cells) or any(map(barcode, cells)):
        return None
    are_capitals = all(map(str.isupper, cells[len(table.header) :])) and len(table.header) < 3
    if not (are_capitals or any(map(looks_like_gene, cells)) or known_genes(cells)):
        return None
    if len(rows) > 1 and all(len(cells) == 2 for cells in rows):
        return "gold"
    return "genes" if len(rows) == 1 or len(table.header) == 1 else None


_SETS = {"gene_sets": read_gene_sets}
NAMED_SETS = Reader(_named_sets_role, _SETS)
GMT = Reader(lambda table: "gene_sets" if is_gmt(table) else None, _SETS)
NAMES = Reader(_list_role, {"genes": read_gene_list})
