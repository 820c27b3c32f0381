"""Matrices of measurements, turned into genes × samples with one row for each gene."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.memory import require_memory
from grn_dash.data import limits
from grn_dash.data.file_record import Reading
from grn_dash.data.gene_names import identifier_symbols
from grn_dash.data.genes import is_date, looks_like_gene, plain_symbol, transcript_of
from grn_dash.data.readers.cells import find_column, is_missing
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.layout import ENTREZ, SAMPLE, SYMBOL, Layout, Rows, read_rows
from grn_dash.data.readers.table import Table
from grn_dash.data.readers.units import LARGEST_LOG
from grn_dash.data.samples import barcode

LONG_VALUE = "values?|expression|expr|counts?|tpm|fpkm|beta|cna|copynumber|log2(ratio)?"
# GENE|antibody, unless the antibody is for a phosphorylated form.
_ANTIBODY = re.compile(r"^([^|\s]+)\|(?!.*[_-]p[STY]\d).+$")
_SAMPLE_NAME = re.compile(
    r"(GSM|[SED]R[RSX]|MB|GTEX|TARGET|ACH|sample|patient|case|ctrl|control|tumou?r|normal|pt|s|p)"
    r"[-_. ]?\d+([-_.].*)?",
    re.I,
)


def genes_are_in_rows(
    rows: Sequence[str], columns: Sequence[str], corner: str, reading: Reading
) -> bool:
    """Settle the orientation by known names first, and by how names look only after that."""
    evidence = [
        (
            _share(rows, reading.known.genes) + _share(columns, reading.known.samples),
            _share(columns, reading.known.genes) + _share(rows, reading.known.samples),
            "their names match the other files",
        ),
        (_genes_not_samples(rows), _genes_not_samples(columns), "the names look so"),
        # Xena writes "sample" above its genes, so this word alone does not turn a long table.
        (
            bool(find_column([corner], *SYMBOL, ENTREZ, "probes?(id)?|idref|features?")),
            bool(find_column([corner], SAMPLE)) and len(columns) > len(rows),
            f"the first column is headed “{corner}”",
        ),
    ]
    inferred, reason = next(
        (("rows" if a > b else "columns", why) for a, b, why in evidence if abs(a - b) > 0.02),
        ("rows", "as is usual; nothing in the names confirms it"),
    )
    chosen = reading.choose("orientation", ("rows", "columns"), inferred)
    reason = "by the file's format" if "orientation" in reading.stated else reason
    reason = "as chosen" if reading.answer("orientation") else reason
    turned = "" if chosen == "rows" else ", so the matrix was transposed"
    reading.note(f"Genes are in {chosen} ({reason}){turned}.")
    return chosen == "rows"


def read_matrix(table: Table, layout: Layout, reading: Reading) -> pd.DataFrame:
    """Genes × samples, still under the file's own names, which may repeat."""
    blocks: list[Rows] = []
    for block in read_rows(table, layout, reading, limits.MATRIX_VALUES):
        if not blocks and block.done < 0.5:
            # The matrix exists twice while its blocks are joined, and again when it is sorted.
            advice = "Use a computer with more, or fewer samples."
            require_memory(3 * block.values.nbytes / max(block.done, 1e-3), "Its values", advice)
        blocks.append(block)
        reading.context.report(block.done)
    rows = [name for block in blocks for name in row_names(block, reading)]
    if not rows:
        raise InputError("No row has a name; the first column should name genes or samples.")
    matrix = pd.DataFrame(np.concatenate([b.values for b in blocks]), rows, layout.names)
    if layout.symbol is not None:
        reading.note(f"Genes are named by the column “{table.header[layout.symbol]}”.")
        return matrix
    corner = table.header[layout.identifier]
    if len(layout.names) == 1 or genes_are_in_rows(rows, layout.names, corner, reading):
        return matrix
    return matrix.T


def row_names(rows: Rows, reading: Reading) -> list[str]:
    """Each row's symbol, or failing that its identifier. A symbol of NA beside one is missing."""
    names, dates = [], []
    for identifier, symbol in zip(rows.identifiers, rows.symbols, strict=True):
        if identifier and symbol and is_date(symbol):
            dates.append(symbol)
            symbol = ""
        is_absent = not symbol or (identifier and (is_missing(symbol) or symbol == "---"))
        names.append(identifier if is_absent else symbol)
    what = "A spreadsheet has turned {} into dates, so their identifiers are used"
    reading.count(dates, "symbol", what)
    return names


def long_columns(table: Table) -> tuple[str, str, str] | None:
    """The gene, sample and value columns of a table with one measurement on each row."""
    if len(table.header) > 30:
        return None
    gene = find_column(table.header, *SYMBOL, ENTREZ)
    sample, value = find_column(table.header, SAMPLE), find_column(table.header, LONG_VALUE)
    return (gene, sample, value) if gene and sample and value else None


def read_long(table: Table, columns: tuple[str, str, str], reading: Reading) -> pd.DataFrame:
    gene, sample, value = columns
    records = table.records(reading)
    if entrez := find_column(table.header, ENTREZ):
        records[gene] = records[gene].where(records[gene] != "", records[entrez])
    records["value "] = numbers_of(records[value], table, reading)
    records = records[(records[gene] != "") & (records[sample] != "")]
    records = records.drop_duplicates([gene, sample, "value "])
    clashes = records[records.duplicated([gene, sample])]
    if len(clashes):
        raise InputError(
            f"Line {clashes.index[0]} gives a second, different value for "
            f"{clashes[gene].iloc[0]} in {clashes[sample].iloc[0]}."
        )
    size = records[gene].nunique() * records[sample].nunique()
    limits.require_within(size, limits.MATRIX_VALUES, "number of values")
    reading.note("Each row holds one gene in one sample; the rows were gathered into a matrix.")
    return records.pivot(index=gene, columns=sample, values="value ")


def name_genes(matrix: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Give every row its symbol, keep one row per gene and one column per sample, and sort."""
    written = list(matrix.index)
    if are_transcripts(written):
        matrix = _transcripts_as_genes(matrix, reading)
    elif any(name in reading.known.probes for name in written):
        matrix = _probes_as_genes(matrix, reading)
    names = symbols_of(list(matrix.index), reading)
    is_dated = np.array([is_date(name) for name in names], bool)
    reading.count(
        np.array(names)[is_dated],
        "gene",
        "Left out {} that a spreadsheet has turned into dates; restore the symbols to use them",
    )
    # `set_axis` and `rename_axis` would each copy the values.
    genes, samples = pd.Index(names, name="gene"), matrix.columns.rename(None)
    matrix = pd.DataFrame(matrix.to_numpy(), genes, samples, copy=False)
    if is_dated.any():
        matrix = matrix[~is_dated]
    if matrix.empty:
        raise InputError("No row is named by a gene.")
    matrix = one_of_each(matrix, "gene", reading)
    return one_of_each(matrix.T, "sample", reading).T


def symbols_of(written: Sequence[str], reading: Reading) -> list[str]:
    plain = [plain_symbol(name) for name in written]
    if reading.role == "protein":
        plain = [_ANTIBODY.sub(r"\1", name) for name in plain]
    changed = [(old, new) for old, new in zip(written, plain, strict=True) if old != new]
    if changed:
        old, new = max(changed)
        reading.note(f"Shortened {len(changed):,} of the gene names, such as {old} to {new}.")
    own = reading.known.aliases.identifiers
    names = [own.get(name.upper(), name) for name in plain] if own else plain
    if translated := sum(old != new for old, new in zip(plain, names, strict=True)):
        reading.note(f"The alias table gave symbols to {translated:,} of {len(names):,} genes.")
    symbols, is_mouse = identifier_symbols(names)
    # A few identifiers among symbols are of genes that the file's own annotation left unnamed.
    if 10 * (translated + len(symbols)) <= len(names) or not symbols:
        return names
    what = "mouse genes the symbols of their human orthologs" if is_mouse else "genes their symbols"
    rest = [name for name in names if name not in symbols]
    reading.note(f"The built-in table gave {len(names) - len(rest):,} of {len(names):,} {what}.")
    reading.count(rest, "gene", "It has no single symbol for {}, kept as written")
    return [symbols.get(name, name) for name in names]


def one_of_each(matrix: pd.DataFrame, noun: str, reading: Reading) -> pd.DataFrame:
    """Of rows that share a name, keep the most complete, and of those the highest on average."""
    repeated = matrix.index.duplicated(keep=False)
    if repeated.any():
        rivals = matrix[repeated]
        # Sorted values make the sums, and so the winner, independent of the order of columns.
        ordered = np.sort(rivals.to_numpy(), axis=1)
        by_name = rivals.iloc[:, np.argsort(rivals.columns, kind="stable")]
        merit = pd.DataFrame(
            {
                "missing": np.isnan(ordered).sum(axis=1),
                "level": -np.nansum(ordered, axis=1),
                "tie": pd.util.hash_pandas_object(by_name, index=False).to_numpy(),
            }
        )
        ranked = rivals.iloc[merit.sort_values(list(merit)).index]
        winners = ranked[~ranked.index.duplicated()]
        reading.count(
            winners.index,
            f"repeated {noun}",
            "Of {}, kept the entry with the fewest missing values, then the highest mean",
        )
        matrix = pd.concat([matrix[~repeated], winners])
    return matrix if matrix.index.is_monotonic_increasing else matrix.sort_index()


def are_transcripts(names: Sequence[str]) -> bool:
    return 2 * sum(transcript_of(name) is not None for name in names[:200]) > len(names[:200])


def _transcripts_as_genes(matrix: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """A gene is the sum of its transcripts. GENCODE's own names hold the symbol, sixth of many."""
    probes = reading.known.probes
    genes = pd.Series(
        [
            next(
                iter(name.split("|")[5:6] or probes.get(transcript_of(name) or "", [])),
                "",
            )
            for name in matrix.index
        ]
    )
    named = (genes != "").to_numpy()
    if not named.any():
        reading.note("Rows are transcripts. For genes, add a table of each transcript's gene.")
        return matrix
    reading.count(matrix.index[~named], "transcript", "Left out {} of no known gene")
    matrix = matrix[named].set_axis(list(genes[named]))
    if not (matrix > LARGEST_LOG).any(axis=None):
        # Logs cannot be added, so the rule for repeated genes applies.
        return matrix
    summed = matrix.groupby(level=0).sum(min_count=1)
    reading.note(f"{len(matrix):,} transcripts were summed into {len(summed):,} genes.")
    return summed


def _probes_as_genes(matrix: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    genes = [reading.known.probes.get(name, []) for name in matrix.index]
    if sum(name in reading.known.probes for name in matrix.index) * 2 < len(matrix):
        return matrix
    single = np.array([len(names) == 1 for names in genes])
    reading.note(f"The probe map named the gene of {single.sum():,} of {len(matrix):,} probes.")
    reading.count(matrix.index[~single], "probe", "Left out {} of no gene or of several")
    return matrix[single].set_axis([names[0] for names in genes if len(names) == 1])


def _share(names: Collection[str], known: set[str]) -> float:
    if not known:
        return 0.0
    found = sum(plain_symbol(name).upper() in known for name in names)
    return found / min(len(names), len(known))


def _genes_not_samples(names: Iterable[str]) -> float:
    ordered = sorted(names)
    some = ordered[:: len(ordered) // 2000 + 1]
    genes = sum(map(looks_like_gene, some))
    samples = sum(bool(barcode(name) or _SAMPLE_NAME.fullmatch(name)) for name in some)
    # Names such as CD1, CD2, CD3 ... with one stem are a numbering, whatever they resemble.
    if len({name.rstrip("0123456789") for name in some}) == 1 and len(some[0]) < 7 < len(some):
        genes = 0
    return (genes - samples) / len(some)
