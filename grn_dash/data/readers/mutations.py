"""Mutations: a MAF or a like table with a row for each variant, or a matrix of 0 and 1."""

import re
from itertools import compress, islice
from pathlib import Path

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import Reading
from grn_dash.data.gene_names import current_symbols, known_genes
from grn_dash.data.genes import is_date
from grn_dash.data.model import Mutations
from grn_dash.data.mutations import MUTANT, NOT_SEQUENCED, mutations_from
from grn_dash.data.readers.cells import find_column, is_missing, number
from grn_dash.data.readers.layout import (
    ENTREZ,
    SAMPLE,
    SYMBOL,
    annotation_columns,
    find_layout,
    numeric_columns,
)
from grn_dash.data.readers.matrix import name_genes, read_matrix, symbols_of
from grn_dash.data.readers.measurements import layers_named
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import TOTALS, Table, is_remark, surplus, trimmed
from grn_dash.data.readers.variant_effects import HARMLESS, effect_of

_COLUMNS = {
    "gene": ("hugo(gene)?symbol", *SYMBOL, "generefgene", ENTREZ),
    "sample": ("tumou?rsamplebarcode", "sample(id|name)?", SAMPLE, "(model|depmap)id"),
    "effect": (
        "variantclassification",
        "(mutation|variant)(type|class|effect|info)|(one)?consequence|effect|exonicfunc.*",
    ),
    "entrez": (ENTREZ,),
    "status": ("mutationstatus",),
    "filter": ("filter",),
}
_NAMED = re.compile(r"(?<![a-z])mut(at|ant|s?(?![a-z]))|mc3|(?<![a-z])snvs?(?![a-z])", re.I)
_NOT_CALLED = ("none", "wildtype", "loh", "uncalled")
# TCGA's own calls keep the variants of whole-genome-amplified samples.
_PASSED = r"|\.|pass|((wga|native_wga_mix),?)+"
# Up to these shares of the variants are left out with a note; more are asked about.
_FEW_UNKNOWN, _FEW_FAILED = 0.01, 0.05
_MOST_PER_GENE = 50
_SEQUENCED = re.compile(r"(?:#\s*sequenced_samples|case_list_ids):(.*)", re.I)


def read_mutations(table: Table, reading: Reading) -> Mutations:
    columns = _variant_columns(table)
    if {"gene", "sample"} <= columns.keys():
        return _read_variants(table, columns, reading)
    return _read_matrix(table, reading)


def case_list_in(folder: Path) -> list[str]:
    """The sequenced samples of a cBioPortal study, among them those with no mutation."""
    listing = folder / "case_lists" / "cases_sequenced.txt"
    if not listing.is_file():
        return []
    with listing.open(encoding="utf_8_sig", errors="replace") as file:
        return _listed(file.read(10**7).splitlines())


def _listed(lines: list[str]) -> list[str]:
    found = filter(None, map(_SEQUENCED.match, lines))
    return [name for match in found for name in re.findall(r"[^\s,;]+", match[1])]


def _variant_columns(table: Table) -> dict[str, int]:
    header = table.header[:500]
    names = {key: find_column(header, *patterns) for key, patterns in _COLUMNS.items()}
    columns = {key: header.index(name) for key, name in names.items() if name}
    # Variant_Type may be the effect, or else SNP or DEL beside a column that is.
    if "effect" in columns and not _has_effects(table, columns["effect"]):
        named = (i for i, name in enumerate(header) if find_column([name], *_COLUMNS["effect"]))
        columns["effect"] = next((i for i in named if _has_effects(table, i)), columns["effect"])
    return columns


def _has_effects(table: Table, place: int) -> bool:
    return any(map(effect_of, table.column(place)))


def _read_variants(table: Table, columns: dict[str, int], reading: Reading) -> Mutations:
    rows = _rows(table, columns, reading)
    listed = _listed([" ".join(cells) for cells in table.preamble])
    if listed:
        reading.note(f"Its heading lists {counted(len(set(listed)), 'sample')} as sequenced.")
    samples = [*rows["sample"].unique(), *listed]
    if "status" in rows:
        is_called = ~rows["status"].str.lower().isin(_NOT_CALLED)
        rows = _only(rows, is_called, "status", "whose status is no mutation", reading)
    if "filter" in rows:
        rows = _passed(rows, reading)
    rows = _changing_the_protein(rows, reading) if "effect" in rows else rows.assign(kind=MUTANT)
    return mutations_from(_with_symbols(rows, reading), samples)


def _rows(table: Table, columns: dict[str, int], reading: Reading) -> pd.DataFrame:
    """Only the columns that are needed: a MAF may have a hundred more, and millions of rows."""
    header, places, rows = table.header, list(columns.values()), []
    needed = max(columns.get(key, 0) for key in ("gene", "sample", "effect"))
    table.note_titles(reading)
    for row in islice(table.rows(), table.titles + 1, None):
        cells = trimmed(row.cells)
        if cells == header or is_remark(cells, len(header)):
            continue
        if len(cells) > len(header):
            raise surplus(row, len(header))
        if len(row.cells) <= needed or is_missing(row.cells[columns["sample"]]):
            raise InputError(
                f"Line {row.line} lacks its sample, gene or effect. The file may be cut short."
            )
        rows.append([cells[place] if place < len(cells) else "" for place in places])
    return pd.DataFrame(rows, columns=list(columns), dtype=object)


def _only(
    rows: pd.DataFrame, is_kept: pd.Series, column: str, why: str, reading: Reading
) -> pd.DataFrame:
    if not is_kept.all():
        left = rows[column][~is_kept].replace("", "blank")
        words = examples(left.value_counts().sort_index().sort_values(kind="stable").index[::-1], 6)
        reading.note(f"Did not count {counted(len(left), 'variant')} {why}: {words}.")
    return rows[is_kept.astype(bool)]


def _outcomes(is_doubtful: pd.Series) -> dict[str, str]:
    return {"drop": counted(int((~is_doubtful).sum()), "variant"), "keep": f"{len(is_doubtful):,}"}


def _passed(rows: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    failed = ~rows["filter"].str.fullmatch(_PASSED, case=False).astype(bool)
    if not failed.any():
        return rows
    doubt = (
        f"The caller's FILTER marks {counted(int(failed.sum()), 'variant')} as "
        f"{examples(rows['filter'][failed].unique(), 4)}. Do they count?"
    )
    inferred = "drop" if failed.mean() < _FEW_FAILED else None
    if reading.choose("filtered", ("drop", "keep"), inferred, doubt, _outcomes(failed)) == "keep":
        return rows
    return _only(rows, ~failed, "filter", "that failed a filter", reading)


def _changing_the_protein(rows: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    rows = rows.assign(kind=rows["effect"].map(effect_of))
    rows = _only(
        rows, rows["kind"] != HARMLESS, "effect", "outside or silent in the protein", reading
    )
    if not (unknown := rows["kind"].isna()).any():
        return rows
    words = examples(rows["effect"][unknown].replace("", "blank").unique(), 4)
    doubt = f"The effect of {counted(int(unknown.sum()), 'variant')} is {words}. Do they count?"
    inferred = "drop" if unknown.mean() < _FEW_UNKNOWN else None
    outcomes = _outcomes(unknown)
    if reading.choose("other_effects", outcomes, inferred, doubt, outcomes) == "keep":
        return rows.assign(kind=rows["kind"].mask(unknown, MUTANT))
    return _only(rows, ~unknown, "effect", "of unknown effect", reading)


def _with_symbols(rows: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    def is_name(name: str) -> bool:
        return not (is_missing(name) or is_date(name) or name == "0")

    is_named = rows["gene"].isin(list(filter(is_name, rows["gene"].unique())))
    if "entrez" in rows:
        symbols = current_symbols(set(rows["entrez"][~is_named]) - {"", "0"})
        restored = rows["entrez"].map(symbols)
        rows = rows.assign(gene=rows["gene"].where(is_named | restored.isna(), restored))
        is_named |= restored.notna()
    rows = _only(rows, is_named, "gene", "whose gene is missing or became a date", reading)
    written = list(rows["gene"].unique())
    symbols = dict(zip(written, symbols_of(written, reading), strict=True))
    return rows.assign(gene=rows["gene"].map(symbols))


def _read_matrix(table: Table, reading: Reading) -> Mutations:
    matrix = name_genes(read_matrix(table, find_layout(table, reading, ""), reading), reading)
    values = matrix.to_numpy()
    if len(odd := np.argwhere((values < 0) | (values % 1 > 0))):
        gene, sample = odd[0]
        raise InputError(
            f"{matrix.index[gene]} in {matrix.columns[sample]} is {values[gene, sample]:g}. A "
            "matrix of mutations holds 0, 1 or a count, and NA where a gene was not sequenced."
        )
    is_unknown, is_mutant = np.isnan(values), values > 0
    if is_unknown.any() and not (values == 0).any():
        raise InputError("The matrix has no 0. Write 0 for wild type, and NA for not sequenced.")
    is_sequenced = ~is_unknown.all(axis=0)
    genes, samples = np.nonzero(is_mutant | (is_unknown & is_sequenced & is_mutant.any(1)[:, None]))
    kinds = np.where(is_mutant[genes, samples], MUTANT, NOT_SEQUENCED)
    calls = {"gene": matrix.index[genes], "sample": matrix.columns[samples], "kind": kinds}
    reading.note("0 is wild type, 1 or more is mutant, and a missing value is not sequenced.")
    return mutations_from(pd.DataFrame(calls), matrix.columns[is_sequenced])


def _variants_role(table: Table) -> str | None:
    columns = _variant_columns(table)
    if {"gene", "sample", "effect"} <= columns.keys():
        is_maf = find_column(table.header[:500], "variantclassification")
        if is_maf or _has_effects(table, columns["effect"]):
            return "mutations"
    return None


def _matrix_role(table: Table) -> str | None:
    return "mutations" if _is_matrix_of_mutations(table) else None


def _is_matrix_of_mutations(table: Table) -> bool:
    """Zeros and ones with genes along one side, unless the file's name says what else they are."""
    name, header = Path(table.name).name, table.header[:200]
    places = sorted(set(numeric_columns(table)) - annotation_columns(header) - {0})
    is_named, numbers = bool(_NAMED.search(name)), set()
    is_data = [not TOTALS.fullmatch(cell) for cell in table.column(0)]
    for place in places:
        cells = compress(table.column(place), is_data)
        numbers |= {number(cell) for cell in cells if not is_missing(cell)}
        # Only a name can tell counts of mutations from other small counts.
        if not numbers <= set(range(_MOST_PER_GENE if is_named else 2)):
            return False
    if 0 not in numbers or layers_named(name) or "clinic" in name.lower():
        return False
    texts = [table.column(place) for place in range(len(header)) if place not in places]
    in_rows = any(map(_are_genes, texts))
    in_columns = _are_genes([header[place] for place in places])
    return is_named or (1 in numbers and in_rows != in_columns)


def _are_genes(names: list[str]) -> bool:
    return 2 * len(known_genes(names)) > len(names)


VARIANTS = Reader(_variants_role, {"mutations": read_mutations})
MATRIX = Reader(_matrix_role, {"mutations": read_mutations})
