"""Working out what a table is, from its first rows and its file's name."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from grn_dash.data.gene_names import known_genes
from grn_dash.data.genes import looks_like_gene
from grn_dash.data.readers import annotations, edges, lists, series, signature
from grn_dash.data.readers.cells import find_column, is_number, mostly_numbers, number
from grn_dash.data.readers.clinical import (
    PATIENT_COLUMN,
    SAMPLE_COLUMN,
    geo_samples,
    has_samples_in_columns,
)
from grn_dash.data.readers.layout import (
    FOLD_CHANGE,
    ONE_SAMPLE,
    SYMBOL,
    annotation_columns,
)
from grn_dash.data.readers.matrix import Known, are_transcripts, long_columns
from grn_dash.data.readers.pathway import is_paradigm_format
from grn_dash.data.readers.probes import are_probes
from grn_dash.data.readers.segments import is_segments
from grn_dash.data.readers.survival import has_survival
from grn_dash.data.readers.table import TOTALS, Table, distinct, trimmed
from grn_dash.data.reading import Reading
from grn_dash.data.samples import barcode

_LAYER_NAMES = {
    "methylation": r"methyl|(?<![a-z])(meth|betas?|hm27|hm450|450k|rrbs)(?![a-z])",
    "copy_number": r"copy.?n|gistic|thresholded|by.genes|(?<![a-z])(s?cn[av]?|genome)(?![a-z])"
    r"|(?<!wg)cna",
    "protein": r"rppa|proteom|protein(?!.?coding)",
    "expression": r"expr|(?<![a-z])(m|mi|lnc)?rna|rna.?seq|hiseq|counts|rsem|tpm|[fr]pkm",
}
_CLINICAL_WORDS = (
    "age.*|sex|gender|.*stage|grade|.*subtype|pam50.*|group|condition|batch|cluster|class|label"
    "|.*status|histology|tissue|treatment"
)
_ABOUT = re.compile(r"(readme|licen[cs]e|manifest|changelog|md5sum)\b.*|info|meta_.*\.txt"
                    r"|.*sj\.out\.tab|.*\.(out|summary)"
                    r"|.*\.(md|json|ya?ml|py|r|sh|log|xml|ipynb|rst|toml)", re.I)  # fmt: skip
_MUTATIONS = r"(^|/)(data_)?mutations?[^/]*$|mc3_gene_level|\.(maf|vcf)(\.gz)?$"
_CBIOPORTAL_ROLES = {
    "MRNA_EXPRESSION": "expression",
    "COPY_NUMBER_ALTERATION": "copy_number",
    "METHYLATION": "methylation",
    "PROTEIN_LEVEL": "protein",
    "SAMPLE_ATTRIBUTES": "clinical",
    "PATIENT_ATTRIBUTES": "clinical",
}


def is_about_data(path: Path) -> bool:
    """A file that describes a study without holding any of it."""
    return bool(_ABOUT.fullmatch(path.name))


def cbioportal_roles(folder: Path) -> dict[str, str | None]:
    """The role of each file that a cBioPortal meta file describes; None if it has no use here."""
    roles = {}
    for meta in sorted(folder.glob("meta_*.txt")):
        with meta.open(encoding="utf_8_sig", errors="replace") as file:
            lines = (line.partition(":") for line in file.read(100_000).splitlines())
        fields = {key.strip(): value.strip() for key, _, value in lines}
        keys = ("datatype", "generic_assay_type", "genetic_alteration_type")
        found = (_CBIOPORTAL_ROLES.get(fields.get(key, "")) for key in keys)
        role = next(filter(None, found), None)
        # Discrete expression is a call of outliers, and no measurement.
        is_calls = role == "expression" and fields.get("datatype") == "DISCRETE"
        if "data_filename" in fields:
            roles[fields["data_filename"]] = None if is_calls else role
    return roles


def layers_named(name: str) -> list[str]:
    return [role for role, pattern in _LAYER_NAMES.items() if re.search(pattern, name, re.I)]


def why_unusable(table: Table, name: str) -> str | None:
    """Familiar files that look like data here, and are not."""
    header = table.header
    if header[0].startswith("version") and "git-lfs" in " ".join(header):
        return "It is a Git LFS pointer, not the data. Fetch the file itself, with git lfs pull."
    if any(row.cells[0].startswith("cancer_study_identifier:") for row in table.head):
        return "It is one of cBioPortal's descriptions of a study. Load the study's folder."
    is_by_sample = find_column(header[:3], *SAMPLE_COLUMN, *PATIENT_COLUMN) and not barcode(
        header[-1]
    )
    is_named = re.search(_MUTATIONS, name, re.I) and not is_by_sample
    if is_named or find_column(header[:200], "variantclassification"):
        return "It holds mutations, which no analysis here reads."
    if find_column(header[:20], "entitytype") and find_column(header[:20], "entityid"):
        return "It holds the GDC's remarks on a file."
    return None


def recognise(table: Table, name: str) -> str | None:
    """The table's role, or None if it has none."""
    if why_unusable(table, name):
        return None
    if not table.body and geo_samples(table) is not None:
        # GEO keeps sequencing counts in other files.
        return "clinical"
    if is_paradigm_format(table):
        return "pathway"
    if ".gmt" in name.lower() or lists.set_columns(table):
        return "gene_sets"
    if edges.has_edge_header(table):
        return _edge_role(table)
    if _is_signature(table, name):
        return "signature"
    if is_segments(table):
        return "copy_number"
    if long_columns(table) and not series.time_column(table):
        return _layer_role(table, name)
    if table.is_gct:
        return _layer_role(table, name)
    if has_samples_in_columns(table) and find_column(table.column(0), "(patient)?vitalstatus"):
        return "clinical"
    if role := _annotation_role(table):
        return role
    if edges.is_bare_edge_list(table):
        return _edge_role(table)
    if role := _sample_role(table):
        return role
    if lists.is_gmt(table):
        return "gene_sets"
    if _is_matrix(table):
        role = _layer_role(table, name)
        return "series" if role == "expression" and _has_timed_names(table) else role
    return _list_role(table, name)


def _is_signature(table: Table, name: str) -> bool:
    """Results beside each sample's values are a matrix. Seurat and scanpy add a few numbers."""
    if name.lower().removesuffix(".gz").endswith(".rnk"):
        return True
    is_test = signature.is_test_table(table) or find_column(table.header[:200], FOLD_CHANGE)
    samples = [index for index in _numeric_columns(table) if index]
    return bool(is_test) and all(signature.is_result(table.header[index]) for index in samples)


def _edge_role(table: Table) -> str:
    """Signalling databases are pathways; regulator → target lists are known networks."""
    is_signalling = find_column(table.header, "entitya|isstimulation|interaction|effect")
    is_sif = not edges.has_edge_header(table) and edges.relation_position(table) == 1
    cells = [cell for row in table.head for cell in row.cells[1:12]]
    # A SIF file is sorted by relation, so its signed ones may all lie further down.
    signed = any(map(edges.sign_of, cells)) or (is_sif and any(c.endswith("ates") for c in cells))
    return "pathway" if (is_signalling or is_sif) and signed else "gold"


def _annotation_role(table: Table) -> str | None:
    header = table.header
    if annotations.is_bed(table):
        return "gene_coordinates"
    if any(cells[0] == "!platform_table_begin" for cells in table.preamble):
        return "probe_map"
    if len(header) in (2, 3) and are_transcripts(table.column(0)) and not _numeric_columns(table):
        return "probe_map"
    gene = find_column(header, *annotations.APPROVED)
    if gene is None or len(header) > 80 or find_column(header, *ONE_SAMPLE):
        return None
    if find_column(header, annotations.PREVIOUS, annotations.ALIAS, annotations.HUMAN):
        return "aliases"
    measured = [i for i in _numeric_columns(table) if not find_column([header[i]], ".*(pos|tss).*")]
    if len(measured) > 1 or any(barcode(name) for name in header):
        return None
    start, end = find_column(header, annotations.START), find_column(header, annotations.END)
    if start and end and find_column(header, annotations.CHROMOSOME):
        lengths = np.subtract(*(_numbers(table, header.index(name)) for name in (end, start)))
        if (lengths > 200).any() or not find_column(header, *annotations.PROBE):
            return "gene_coordinates"
    if measured and not find_column(header, "probe.*|ilmnid"):
        return None
    if find_column(header, *annotations.PROBE):
        return "probe_map"
    others = [name for name in header if name != gene]
    return "aliases" if find_column(others, annotations.IDENTIFIER) else None


def _sample_role(table: Table) -> str | None:
    """A table with a row for each sample: clinical, a sample sheet or a time series."""
    header, numeric = table.header, _numeric_columns(table)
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


def _is_matrix(table: Table) -> bool:
    numeric = [index for index in _numeric_columns(table) if index]
    if len(numeric) >= 2 and all(c.lower().endswith((".tab", ".txt")) for c in table.column(0)):
        return False
    return bool(numeric) and (len(table.header) < 12 or len(numeric) > 2)


def _layer_role(table: Table, name: str) -> str:
    """By the file's name where its values allow it; else calls and beta values are unmistakable."""
    names = (table.column(0), table.column(len(table.header) - 1), table.header[1:])
    if any(are_probes(some, Known()) for some in names):
        return "methylation"
    measured = [not TOTALS.fullmatch(cell) for cell in table.column(0)[:40]]
    columns = [_numbers(table, index)[measured] for index in _numeric_columns(table) if index]
    values = np.concatenate([[], *columns])
    values = values[np.isfinite(values)]
    are_calls = np.isin(values, [-2, -1, 0, 1, 2]).all()
    are_betas = ((values >= 0) & (values <= 1)).all()
    name = Path(name).name
    named = layers_named(name)
    # TGF-beta_counts is no methylation, and whole_genome_array no copy number.
    is_plain = "expression" not in named and not re.search("beta|genome", name, re.I)
    are_ratios = "expression" not in named and (values < 0).any()
    only_if = {
        "methylation": are_betas or is_plain or bool(re.search("m.?val", name, re.I)),
        "copy_number": are_calls or is_plain or are_ratios,
    }
    if role := next((role for role in named if only_if.get(role, True)), None):
        return role
    # No gene is much higher than another, and all are near the 1 that stands for two copies.
    are_near_one = len(values) >= 200 and not named and _are_copy_ratios(values)
    if (
        find_column(table.header, "cytoband|copynumber")
        or (len(values) >= 20 and are_calls)
        or are_near_one
    ):
        return "copy_number"
    return "methylation" if len(values) >= 20 and are_betas else "expression"


def _are_copy_ratios(values: np.ndarray) -> bool:
    low, median, high = np.quantile(values, [0.1, 0.5, 0.9])
    return values.min() >= 0 and low > 0.5 and 0.9 < median < 1.1 and high < 1.6


def _has_timed_names(table: Table) -> bool:
    """T1, T2 and T3 may be tumours, so a time course needs a unit or a time zero."""
    names = [table.header[index] for index in _numeric_columns(table) if index]
    if (described := geo_samples(table)) is not None and "title" in described:
        names = list(described["title"])
    design = series.design_from_names(names, Reading(""))
    if design is None or design.groupby("series")["time"].nunique().median() < 3:
        return False
    timed = design.index[design["time"] > 0]
    has_unit = all(re.search(r"\d[ _]?(min|h|day)|day|hour", name, re.I) for name in timed)
    # Bare numbers from 0 in steps of 1 are more likely a numbering of samples.
    is_numbering = design["time"].max() == len(design) - 1 and names[0][:1] not in "tT"
    return has_unit or (design["time"].min() == 0 and not is_numbering)


def _list_role(table: Table, name: str) -> str | None:
    rows = [trimmed(row.cells) for row in table.head[table.titles :]]
    cells = [cell for cells in rows for cell in cells]
    if 5 * sum(" " in cell for cell in cells) > len(cells) or any(map(barcode, cells)):
        return None
    if not any(map(looks_like_gene, cells)) and not re.search("gene|gold|net|edge", name, re.I):
        return "genes" if len(table.header) == 1 and all(map(str.isupper, cells[1:])) else None
    if len(rows) > 1 and all(len(cells) == 2 for cells in rows):
        return "gold"
    return "genes" if len(rows) == 1 or len(table.header) == 1 else None


def _numeric_columns(table: Table) -> list[int]:
    """Among the first columns, those of numbers that are not a gene's annotation."""
    described = annotation_columns(table.header[:200])
    return [
        index
        for index in range(min(len(table.header), 200))
        if any(map(is_number, cells := table.column(index)[:40]))
        and mostly_numbers(cells[1:] or cells)
        and index not in described
    ]


def _numbers(table: Table, index: int) -> np.ndarray:
    return np.array([number(cell.replace(",", ".")) for cell in table.column(index)[:40]], float)
