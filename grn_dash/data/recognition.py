"""Working out what a file or a table is for."""

import re
from pathlib import Path

from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.clinical import (
    PATIENT_COLUMN,
    SAMPLE_COLUMN,
)
from grn_dash.data.readers.registry import role_of
from grn_dash.data.readers.table import Table
from grn_dash.data.roles import LAYERS
from grn_dash.data.samples import barcode

_ABOUT = re.compile(r"(readme|licen[cs]e|manifest|changelog|md5sum)\b.*|info|meta_.*\.txt"
                    r"|.*sj\.out\.tab|.*\.(out|summary)"
                    r"|.*\.(md|json|ya?ml|py|r|sh|log|xml|ipynb|rst|toml)", re.I)  # fmt: skip
_MUTATIONS = r"(^|/)(data_)?mutations?[^/]*$|mc3_gene_level|\.(maf|vcf)(\.gz)?$"


_CBIOPORTAL_ROLES = {
    **{layer.cbioportal: name for name, layer in LAYERS.items() if layer.cbioportal},
    "SAMPLE_ATTRIBUTES": "clinical",
    "PATIENT_ATTRIBUTES": "clinical",
}


def recognise(table: Table) -> str | None:
    """The table's role, or None if it has none."""
    return None if why_unusable(table) else role_of(table)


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


def why_unusable(table: Table) -> str | None:
    """Familiar files that look like data here, and are not."""
    header = table.header
    if header[0].startswith("version") and "git-lfs" in " ".join(header):
        return "It is a Git LFS pointer, not the data. Fetch the file itself, with git lfs pull."
    if any(row.cells[0].startswith("cancer_study_identifier:") for row in table.head):
        return "It is one of cBioPortal's descriptions of a study. Load the study's folder."
    is_by_sample = find_column(header[:3], *SAMPLE_COLUMN, *PATIENT_COLUMN) and not barcode(
        header[-1]
    )
    is_named = re.search(_MUTATIONS, table.name, re.I) and not is_by_sample
    if is_named or find_column(header[:200], "variantclassification"):
        return "It holds mutations, which no analysis here reads."
    if find_column(header[:20], "entitytype") and find_column(header[:20], "entityid"):
        return "It holds the GDC's remarks on a file."
    return None
