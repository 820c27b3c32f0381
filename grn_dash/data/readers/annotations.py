"""Tables that only help to read others: aliases, probe maps and gene coordinates."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.file_record import Reading
from grn_dash.data.genes import Aliases, plain_symbol, transcript_of
from grn_dash.data.readers.cells import find_column, is_missing, number
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.layout import ENTREZ, ONE_SAMPLE, SYMBOL, first_numbers, numeric_columns
from grn_dash.data.readers.matrix import are_transcripts
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import Table, as_text
from grn_dash.data.samples import barcode

PREVIOUS = "(prev(ious)?|old)(symbols?|names?)"
ALIAS = "alias(es)?(symbols?)?|(gene)?synonyms?|mouse(gene)?(symbol|name)"
# A table of orthologs gives mouse genes their human symbols.
HUMAN = "human(gene)?(symbol|name)"
APPROVED = (HUMAN, *SYMBOL)
IDENTIFIER = (
    rf"(mouse|human)?(({ENTREZ}).*|ensembl(gene)?(id)?.*|genestableid)|ensgene|uniprot.*|hgncid"
)
PROBE = (
    "probe(set)?(id|name)?|(ensembl)?(transcript|tx)(stable)?(id|name)?",
    "cpg(id)?|compositeelementref|id|idref|name",
    "ilmnid",
)
CHROMOSOME = "chr(om(osome)?)?(name)?|seqnames?|chromosomescaffoldname"
START = "(chrom|loc|gene|tx)?start(pos(ition)?|bp)?"
END = "(chrom|loc|gene|tx)?(end|stop)(pos(ition)?|bp)?"


def read_aliases(table: Table, reading: Reading) -> Aliases:
    """An earlier symbol outranks an alias, and a name that fits several genes is not used."""
    records = table.records(reading)
    symbol = required_column(table, "gene symbols", *APPROVED)
    if status := find_column(records, "status"):
        records = records[~records[status].str.contains("withdrawn", case=False)]
    records = records[records[symbol] != ""]
    approved = {name.upper(): name for name in records[symbol]}

    def unambiguous(pattern: str) -> dict[str, str]:
        genes = defaultdict(set)
        for column in records.columns.drop(symbol):
            if find_column([column], pattern):
                for gene, cell in zip(records[symbol], records[column], strict=True):
                    for name in _identifiers(cell):
                        genes[plain_symbol(name).upper()].add(gene)
        return {name: found.pop() if len(found) == 1 else "" for name, found in genes.items()}

    identifiers = {k: v for k, v in unambiguous(IDENTIFIER).items() if v and k not in approved}
    earlier = {
        k: v
        for k, v in (unambiguous("|".join([ALIAS, *SYMBOL])) | unambiguous(PREVIOUS)).items()
        if v
    }
    if not identifiers and not earlier:
        raise InputError("No column has aliases, previous symbols, or Ensembl or Entrez ids.")
    reading.note(f"It has {len(earlier):,} other symbols and {len(identifiers):,} identifiers.")
    return Aliases(identifiers, earlier | approved)


def read_probe_map(table: Table, reading: Reading) -> dict[str, list[str]]:
    if transcript_of(table.header[0]):
        # A table of transcripts without a header ends in the gene, or its symbol.
        records = table.records(reading, [str(index) for index in range(len(table.header))])
        gene = records.columns[-1]
    else:
        records = table.records(reading)
        gene = required_column(table, "genes", *SYMBOL, "(ensembl)?gene(stable)?id")
    others = records.columns.drop(gene)
    if others.empty:
        raise InputError("A probe map needs a column of probes beside its genes.")
    probe = find_column(others, *PROBE) or others[0]
    genes: dict[str, list[str]] = defaultdict(list)
    for written, cell in zip(records[probe], records[gene], strict=True):
        if name := transcript_of(written) or written:
            genes[name] = sorted({*genes[name], *_split(cell)})
    reading.note(f"{sum(map(bool, genes.values())):,} of {len(genes):,} probes have a gene.")
    return dict(genes)


def is_bed(table: Table) -> bool:
    first = "\t".join(table.header[:4])
    return bool(re.fullmatch(r"(chr)?(\d+|[XY])\t\d+\t\d+\t[A-Za-z].*", first))


def read_coordinates(table: Table, reading: Reading) -> pd.DataFrame:
    """`gene`, `chromosome`, `start` and `end`. A gene listed twice keeps its longest place."""
    if is_bed(table):
        records = table.records(reading, ["chrom", "start", "end", "gene"])
        gene = "gene"
    else:
        records = table.records(reading)
        gene = required_column(table, "genes", *SYMBOL, "name|id")
    places = read_places(records, table, reading).assign(gene=records[gene].map(plain_symbol))
    places = places[places["gene"] != ""]
    merit = places.assign(
        patch=~places["chromosome"].str.fullmatch(r"\d+|X|Y|MT?"),
        length=places["start"] - places["end"],
    )
    places = places.loc[merit.sort_values(["patch", "length", "chromosome", "start"]).index]
    repeated = places["gene"].duplicated()
    reading.count(set(places["gene"][repeated]), "gene", "Kept the longest place of {}")
    return places[~repeated].sort_values("gene", ignore_index=True)


def read_places(records: pd.DataFrame, table: Table, reading: Reading) -> pd.DataFrame:
    """The `chromosome`, `start` and `end` of the rows that have all three."""
    chromosome, start, end = (find_column(records, p) for p in (CHROMOSOME, START, END))
    if not (chromosome and start and end):
        raise InputError(
            f"Columns for chromosome, start and end are needed; it has {examples(records, 8)}."
        )
    names = records[chromosome].str.upper().str.removeprefix("CHR")
    names = names.replace({name: f"{value:g}" for name in set(names) if (value := number(name))})
    places = pd.DataFrame(
        {
            "chromosome": names.replace({"23": "X", "24": "Y"}),
            "start": numbers_of(_ungrouped(records[start]), table, reading),
            "end": numbers_of(_ungrouped(records[end]), table, reading),
        }
    )
    placed = places["start"] <= places["end"]
    lines = (f"line {line}" for line in places.index[~placed])
    reading.count(lines, "row", "Left out {} without a start before an end")
    if not placed.any():
        raise InputError("No row has a start before an end.")
    return places[placed]


def required_column(table: Table, what: str, *patterns: str) -> str:
    column = find_column(table.header, *patterns)
    if column is None:
        raise InputError(f"No column of {what} was found among {examples(table.header, 8)}.")
    return column


def _ungrouped(positions: pd.Series) -> pd.Series:
    """Positions are whole, so 1,000 and 1.000 can only be a thousand."""
    grouped = positions.str.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+")
    return positions.mask(grouped, positions[grouped].str.replace("[.,]", "", regex=True))


def _identifiers(cell: str) -> list[str]:
    """A spreadsheet may have formatted an Entrez id as a number."""
    if cell[:1].isdigit() and (value := number(cell)):
        return [as_text(value)]
    return _split(cell)


def _split(cell: str) -> list[str]:
    names = (name.strip() for name in re.split(r"///|[,;|]", cell)) if cell else ()
    return [name for name in names if not is_missing(name) and name != "---"]


def _annotation_role(table: Table) -> str | None:
    header = table.header
    if is_bed(table):
        return "gene_coordinates"
    if any(cells[0] == "!platform_table_begin" for cells in table.preamble):
        return "probe_map"
    if len(header) in (2, 3) and are_transcripts(table.column(0)) and not numeric_columns(table):
        return "probe_map"
    gene = find_column(header, *APPROVED)
    if gene is None or len(header) > 80 or find_column(header, *ONE_SAMPLE):
        return None
    if find_column(header, PREVIOUS, ALIAS, HUMAN):
        return "aliases"
    measured = [i for i in numeric_columns(table) if not find_column([header[i]], ".*(pos|tss).*")]
    if len(measured) > 1 or any(barcode(name) for name in header):
        return None
    start, end = find_column(header, START), find_column(header, END)
    if start and end and find_column(header, CHROMOSOME):
        lengths = np.subtract(*(first_numbers(table, header.index(name)) for name in (end, start)))
        if (lengths > 200).any() or not find_column(header, *PROBE):
            return "gene_coordinates"
    if measured and not find_column(header, "probe.*|ilmnid"):
        return None
    if find_column(header, *PROBE):
        return "probe_map"
    others = [name for name in header if name != gene]
    return "aliases" if find_column(others, IDENTIFIER) else None


ANNOTATION = Reader(
    _annotation_role,
    {"aliases": read_aliases, "probe_map": read_probe_map, "gene_coordinates": read_coordinates},
)
