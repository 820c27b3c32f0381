"""Telling clinical tables, sample sheets and time series apart: each has a row per sample."""

import pandas as pd

from grn_dash.data.gene_names import known_genes
from grn_dash.data.genes import looks_like_gene
from grn_dash.data.readers import series
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.clinical import (
    PATIENT_COLUMN,
    SAMPLE_COLUMN,
    geo_samples,
    has_samples_in_columns,
    read_clinical,
)
from grn_dash.data.readers.layout import SYMBOL, numeric_columns
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.survival import has_survival
from grn_dash.data.readers.table import Table, distinct
from grn_dash.data.samples import barcode

_CLINICAL_WORDS = (
    "age.*|sex|gender|.*stage|grade|.*subtype|pam50.*|group|condition|batch|cluster|class|label"
    "|.*status|histology|tissue|treatment"
)


def _turned_role(table: Table) -> str | None:
    """Firehose's clinical files, and GEO's series whose sequencing counts are in other files."""
    is_firehose = has_samples_in_columns(table) and find_column(
        table.column(0), "(patient)?vitalstatus"
    )
    is_geo = not table.body and geo_samples(table) is not None
    return "clinical" if is_firehose or is_geo else None


def _sample_role(table: Table) -> str | None:
    """A table with a row for each sample: clinical, a sample sheet or a time series."""
    header, numeric = table.header, numeric_columns(table)
    if not table.body or (len(header) > 500 and len(numeric) > 0.9 * min(len(header), 200)):
        return "series" if table.body and series.is_in_time(table) else None
    head = pd.DataFrame({name: table.column(i) for i, name in enumerate(distinct(header))})
    if has_survival(head):
        # Survival beside many genes is a matrix that carries its own clinical table.
        familiar = sum(looks_like_gene(header[index]) for index in numeric)
        return None if familiar >= 5 and 2 * len(numeric) > min(len(header), 200) else "clinical"
    is_keyed = bool(find_column(header, *SAMPLE_COLUMN, *PATIENT_COLUMN))
    described = sum(bool(find_column([name], _CLINICAL_WORDS)) for name in header[1:])
    if time := series.time_column(table):
        if not any(map(series.is_time, table.column(header.index(time)))):
            # "Before" and "after" are groups.
            return "clinical"
        labels = (*series.TIME_COLUMN, series.SERIES_COLUMN, _CLINICAL_WORDS)
        genes = [i for i in numeric if i and not find_column([header[i]], *labels)]
        is_long = find_column(header, *SYMBOL)
        varied = [i for i in genes if len(set(table.column(i))) * 2 > len(table.body)]
        return "series" if len(varied) > 1 or is_long or (genes and not is_keyed) else "samples"
    first = table.column(0)
    if 4 * sum(map(looks_like_gene, first)) > len(first) or len(header) < 2:
        return None
    texts = min(len(header), 200) - 1 - len([i for i in numeric if i])
    is_keyed = is_keyed or all(map(barcode, first))
    if any(map(barcode, header)) or find_column(header[:1], *SYMBOL, "name|idref"):
        return None
    if (is_keyed and 3 * texts >= len(numeric) and texts) or 4 * described > len(header) - 1:
        return "clinical"
    return "clinical" if is_keyed and _has_traits_not_genes(table) else None


def _has_traits_not_genes(table: Table) -> bool:
    """Scores such as purity and ploidy: a few columns of numbers, named in words."""
    names = table.header[1:]
    is_numbering = len({name.rstrip("0123456789") for name in names}) == 1 < len(names)
    if is_numbering or len(names) > len(table.body):
        return False
    return all(
        4 * len({*filter(looks_like_gene, some), *known_genes(some)}) < len(some)
        for some in (names, table.column(0))
    )


SAMPLES_IN_COLUMNS = Reader(_turned_role, {"clinical": read_clinical})
SAMPLE_ROWS = Reader(_sample_role, {"clinical": read_clinical})
