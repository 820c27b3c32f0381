"""Where a matrix keeps its names and its numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.file_record import Reading
from grn_dash.data.genes import looks_like_gene
from grn_dash.data.readers.cells import find_column, is_missing, is_number, mostly_numbers, number
from grn_dash.data.readers.table import TOTALS, Table
from grn_dash.data.samples import INTENSITIES, MEASURES

SYMBOL = (
    "hugo(symbol)?|hgncsymbol|(gene|approved|official)symbols?|symbol",
    "(external|ucscref)?gene(short)?names?|common",
    "genes?",
)
ENTREZ = "(entrez|ncbi)(gene)?(ids?)?|geneid|locus(link)?id"
SAMPLE = "(tumou?r)?samples?(id|name|barcode)?|(patient|case|subject)s?(id)?|barcode"
FOLD_CHANGE = "log2?(fc|foldchange)|foldchange"
# Columns that describe a gene even when they hold numbers.
ANNOTATION = re.compile(
    rf"{ENTREZ}|{'|'.join(SYMBOL)}|cytoband|desc(ription)?|hgncid|taxid|taxonid"
    r"|(gene|effective|eff|exon(ic)?|transcript|tx|feature)?(width|length|len)|(gene|exon)size"
    r"|chr(om(osome)?)?(name)?|(chrom|gene)?(start|end|stop)(pos(ition)?|bp)?|strand|pos(ition)?"
    r"|genomiccoordinate|mapinfo|gc(content)?|gweight|.*detectionp(val(ue)?)?\d*"
    rf"|{FOLD_CHANGE}|basemean.*|lfcse|stat|logcpm|aveexpr|padj|(adj)?[pq]val(ue)?|fdr"
    r"|(row|grand)?(totals?|sums?|means?|average|avg|median)|sd|std(ev)?|variance"
)
_OTHER_NAMES = "id|name|probes?(id)?|idref|geneid"
# Columns that describe a sample, in a matrix that has a row for each.
_OF_SAMPLES = (
    "(os|dss|dfs|pfs|pfi|rfs|surv(ival)?|fu)(time|days|months|stat(us)?|event)|os|time|status|event"
    "|vitalstatus|censored|age|sex|gender|stage|grade|batch|group|cluster|class|label|subtype"
)
# The measurement to take from a file that holds one sample, best first.
ONE_SAMPLE = (
    "unstranded",
    "normalizedcount",
    "expectedcount",
    "numreads|estcounts",
    "rawcounts?|readcount",
    "betavalue",
    "copynumber",
    "tpm",
    "[fr]pkm",
)
DIFFERENCES = (
    "It holds the results of a differential-expression test, not each sample's values. Load the "
    "matrix that went into the test; this file can serve as a signature for Regulators."
)
_TALLY = re.compile(
    rf"N_(unmapped|multimapping|noFeature|ambiguous)|__[a-z_]+|{TOTALS.pattern}",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    """Column positions, and the first row of the table's body that holds measurements."""

    identifier: int
    symbol: int | None
    numbers: list[int]
    names: list[str]
    first: int
    decimal: str


@dataclass(frozen=True)
class Rows:
    """`symbols` is empty text where the file gives none."""

    identifiers: np.ndarray
    symbols: np.ndarray
    values: np.ndarray
    done: float


def find_layout(table: Table, reading: Reading, sample_name: str) -> Layout:
    """`sample_name` names the only column of a file that holds a single sample."""
    header = table.header
    if not table.body:
        raise InputError("The table has a header but no rows.")
    table.note_titles(reading)
    if _lacks_header(header):
        if len(header) > 2 and not header[0].startswith("N_"):
            raise InputError(
                f"The first row, of {header[0]}, holds measurements. Add a header that names "
                "the samples."
            )
        return Layout(0, None, [1], [sample_name], -1, table.decimal([1], reading))
    described = annotation_columns(header)
    described |= {i for i, name in enumerate(header) if i and find_column([name], _OF_SAMPLES)}
    first = _first_measurement(table, [i for i in range(1, len(header)) if i not in described])
    text = described | _text_columns(table, first, described)
    identifier = _identifier(table, text)
    numbers = [i for i in range(len(header)) if i not in text and i != identifier and header[i]]
    if not numbers:
        raise InputError(
            DIFFERENCES
            if find_column(header, FOLD_CHANGE)
            else "No column holds measurements: a matrix has names and then numbers."
        )
    reading.count(
        (row.cells[0] for row in table.body[:first]), "row", "Skipped {} of text under the header"
    )
    names = [header[index] for index in numbers]
    if len(names) < 10 and (measure := find_column(names, *ONE_SAMPLE)):
        reading.note(f"The file holds one sample; its column “{measure}” was read.")
        numbers, names = [header.index(measure)], [sample_name]
    elif len(set(names)) < len(names):
        numbers = _one_measure_per_sample(table, first, numbers, reading)
        names = [header[index] for index in numbers]
    elif measured := _named_measure(names, reading):
        numbers, names = [header.index(name) for name in measured], measured
    symbol = _symbol(table, text - {identifier}, identifier)
    if symbol is None and first:
        # Firehose's methylation names its column of symbols in the second header row.
        kinds = table.body[0].cells[: len(header)]
        symbol = kinds.index(kind) if (kind := find_column(kinds[1:], SYMBOL[0])) else None
    entrez = find_column([header[index] for index in sorted(text)], ENTREZ)
    if symbol is None and entrez and find_column([header[identifier]], "hugosymbol"):
        # cBioPortal leaves some symbols out, and gives those rows only an Entrez id.
        identifier, symbol = header.index(entrez), identifier
    unused = sorted(set(range(len(header))) - {identifier, symbol, *numbers})
    reading.count(
        (header[i] or f"column {i + 1}" for i in unused if header[i] or any(table.column(i))),
        "column",
        "Set aside {} of annotation",
    )
    return Layout(identifier, symbol, numbers, names, first, table.decimal(numbers, reading))


def annotation_columns(header: list[str]) -> set[int]:
    """limma and edgeR name their statistics by single letters, which could be samples elsewhere."""
    pattern = ANNOTATION.pattern + "|[tbf]|lr" * bool(find_column(header[:200], "logfc"))
    # Among genes, GC is the vitamin D binding protein and not the GC content.
    gene = "GC" if "GC" in header and any(map(looks_like_gene, header)) else None
    return {i for i, name in enumerate(header) if name != gene and find_column([name], pattern)}


def read_rows(table: Table, layout: Layout, reading: Reading, most: int) -> Iterator[Rows]:
    """The measurements in blocks, without tallies and rows that have no name."""
    text = [layout.identifier] + ([] if layout.symbol is None else [layout.symbol])
    table.require_size(len(layout.numbers), most, "number of values")
    tallies, unnamed, infinite = [], 0, 0
    for labels, values, done in table.blocks(layout.first, text, layout.numbers, layout.decimal):
        # A spreadsheet's failed look-up names no gene.
        identifiers = labels[layout.identifier].replace(r"^#[A-Z/]+[!?]?$", "", regex=True)
        symbols = labels[text[-1]] if len(text) > 1 else pd.Series("", labels.index, object)
        is_tally = identifiers.str.fullmatch(_TALLY).to_numpy(bool)
        is_unnamed = ((identifiers == "") & (symbols == "")).to_numpy()
        tallies += list(identifiers[is_tally])
        unnamed += int((~np.isnan(values[is_unnamed])).any(axis=1).sum())
        is_infinite = np.isinf(values)
        infinite += int(is_infinite.sum())
        values[is_infinite] = np.nan
        keep = ~(is_tally | is_unnamed)
        kept = values if keep.all() else values[keep]
        yield Rows(identifiers.to_numpy()[keep], symbols.to_numpy()[keep], kept, done)
    reading.count(tallies, "row", "Left out {} of totals")
    if unnamed:
        reading.note(f"Rows without a name were left out: {unnamed:,}.")
    if infinite:
        reading.note(f"Infinite values were taken as missing: {infinite:,}.")


def _lacks_header(header: list[str]) -> bool:
    """HTSeq, STAR and the GDC's beta values begin with a gene's row, or with a tally."""
    if len(header) < 2 or not all(is_number(cell) or is_missing(cell) for cell in header[1:]):
        return False
    is_heading = not header[0] or find_column(header[:1], *SYMBOL, ENTREZ, "id.*|name|probe.*")
    return (
        looks_like_gene(header[0])
        or header[0] == "N_unmapped"
        or (len(header) == 2 and not is_heading)
    )


def _first_measurement(table: Table, columns: list[int]) -> int:
    """Firehose has a second header row, and GCT 1.3 rows that describe the samples."""
    if size := gct_size(table):
        return min(size[3], len(table.body) - 1)
    for index, row in enumerate(table.body[:30]):
        cells = [row.cells[i] for i in columns[-50:] if i < len(row.cells)]
        if any(map(is_number, cells)) or all(map(is_missing, cells)):
            return index
    return 0


def gct_size(table: Table) -> list[int] | None:
    """Genes, samples, and the annotations of each."""
    if table.preamble and table.preamble[0][0] == "#1.3":
        cells = [cell for cell in table.head[0].cells if cell]
        if len(cells) == 4 and all(cell.isdecimal() and len(cell) < 9 for cell in cells):
            return [int(cell) for cell in cells]
    return None


def _text_columns(table: Table, first: int, described: set[int]) -> set[int]:
    if size := gct_size(table):
        return set(range(min(size[2] + 1, len(table.header))))
    # Annotation stands at either side; text in the middle is a fault, and is reported as one.
    width = len(table.header)
    columns = range(width) if width < 200 else [*range(60), *range(width - 30, width)]
    return {
        index
        for index in columns
        if index not in described
        and not any(map(is_number, cells := table.column(index)[first:][:30]))
        and not mostly_numbers(cells)
    } | {i for i in columns[:6] if not mostly_numbers(table.column(i)[first:])}


def _identifier(table: Table, text: set[int]) -> int:
    """The first column, unless it only numbers the rows or places them on the genome."""
    first = table.column(0)
    counts_rows = all(cell.isdecimal() for cell in first) and not find_column(
        table.header[:1], ENTREZ, SAMPLE
    )
    repeats = len(set(first)) * 2 < len(first) and not find_column(table.header[:1], *SYMBOL)
    named = find_column([table.header[i] for i in sorted(text)], *SYMBOL, SAMPLE, _OTHER_NAMES)
    if counts_rows and 1 in text and not named:
        text.add(0)
        return 1
    is_measured = 0 not in text and not counts_rows and mostly_numbers(first)
    if named and (counts_rows or repeats or is_measured):
        if counts_rows and table.header[0].lower() in ("", "#", "index", "no", "unnamed: 0"):
            text.add(0)
        return table.header.index(named)
    stems = [re.sub(r"[\d_.-]+", "", name) for name in table.header[:2]]
    is_like_next = len(stems) == 2 and stems[0] == stems[1] != ""
    are_whole = all(cell.removesuffix(".0").isdecimal() for cell in first)
    if all(map(is_number, first)) and (is_like_next or not are_whole):
        raise InputError("The first column holds measurements; it should name genes or samples.")
    return 0


def _symbol(table: Table, text: set[int], identifier: int) -> int | None:
    """A second column of names: symbols beside identifiers, or identifiers beside symbols."""
    names = {table.header[index]: index for index in sorted(text)}
    if find_column([table.header[identifier]], *SYMBOL[:1]):
        return None
    if symbol := find_column(names, *SYMBOL):
        cells = table.column(names[symbol])
        return names[symbol] if 2 * sum(" " in cell for cell in cells) < len(cells) else None
    # GCT files and cBioPortal's methylation keep symbols under a vaguer name.
    vague = find_column(names, "name", "desc(ription)?")
    if vague and not any(map(_is_symbol, table.column(identifier))):
        cells = table.column(names[vague])
        if all(" " not in cell for cell in cells) and any(map(_is_symbol, cells)):
            return names[vague]
    return None


def _is_symbol(name: str) -> bool:
    return bool(re.fullmatch(r"(?!ENS|cg\d|ILMN|ch\.)[A-Za-z][A-Za-z0-9-]{1,11}", name)) and (
        not is_missing(name)
    )


def _named_measure(names: list[str], reading: Reading) -> list[str]:
    """The columns of one measure, if the samples have several; else nothing."""
    found = [
        [name for name in names if re.search(rf"^({word})[._ ]|[._ ]({word})$", name, re.I)]
        for word in MEASURES
    ]
    measured = [columns for columns in found if columns]
    # Beside a mass spectrometer's intensities stand scores and numbers of peptides.
    if not measured or len(measured[0]) == len(names):
        return []
    if len(measured) < 2 and not any(len(columns) > 1 for columns in found[: len(INTENSITIES)]):
        return []
    reading.note(f"Each sample has several columns; those like “{measured[0][0]}” were read.")
    return measured[0]


def _one_measure_per_sample(
    table: Table, first: int, numbers: list[int], reading: Reading
) -> list[int]:
    """Firehose repeats each sample, and says in its second header row what each column holds."""
    if not first:
        return numbers
    kinds = dict(enumerate(table.body[0].cells))
    measure = find_column({kinds.get(index, ""): None for index in numbers}, *ONE_SAMPLE)
    if measure is None:
        return numbers
    reading.note(f"Each sample has several columns; “{measure}” was read.")
    return [index for index in numbers if kinds.get(index) == measure]


def numeric_columns(table: Table) -> list[int]:
    """Among the first columns, those of numbers that are not a gene's annotation."""
    described = annotation_columns(table.header[:200])
    return [index for index in table.numeric if index not in described]


def first_numbers(table: Table, index: int) -> np.ndarray:
    return np.array([number(cell.replace(",", ".")) for cell in table.column(index)[:40]], float)
