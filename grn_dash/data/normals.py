"""Telling normal tissue from tumours, by the samples' names or by their descriptions."""

import re
from collections.abc import Sequence

import pandas as pd

from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import Reading, remaining
from grn_dash.data.known import TissueLabels
from grn_dash.data.samples import is_normal, match_samples

# "Normal-like" is a subtype of breast tumours.
_NORMAL = re.compile(
    r"(?<![a-z])(normal(?![-_ ]?like)|healthy|adjacent|nat(?![. ])"
    r"|non[-_ ]?(tumou?r|cancer|malignant)\w*)(?![a-z])",
    re.I,
)
_TUMOUR = re.compile(r"tumou?r|cancer|carcinoma|sarcoma|melanoma|malignan|metasta|^primary$", re.I)
_KIND_OF_TISSUE = re.compile(r"tissue|source|(sample|specimen).?(type|class)", re.I)


def labelled_normal(records: pd.DataFrame) -> pd.DataFrame:
    """For each column of text that divides rows into tumour and normal, which rows are normal."""
    found = {}
    for name, cells in records.items():
        if len(labels := cells.unique()) <= 20:
            normal = [label for label in labels if _NORMAL.search(label)]
            if normal and any(_TUMOUR.search(label) for label in set(labels) - set(normal)):
                found[name] = cells.isin(normal)
    return pd.DataFrame(found, records.index, dtype=bool)


def surely_normal(labelled: pd.DataFrame) -> pd.Series:
    """Under a name such as "group", tumour against normal may be the very question."""
    return labelled[[name for name in labelled if _KIND_OF_TISSUE.search(name)]].any(axis=1)


def without_normals(
    matrix: pd.DataFrame, tables: Sequence[TissueLabels], reading: Reading
) -> pd.DataFrame:
    samples = list(matrix.columns)
    sure = set(filter(is_normal, samples))
    likely = _named_normal(samples)
    for labelled in (of_samples(set(samples)) for of_samples in tables):
        for found, rows in ((sure, surely_normal(labelled)), (likely, labelled.any(axis=1))):
            matches = match_samples(samples, labelled.index)
            found |= {name for name, row in matches.items() if rows[row]}
    normals = sorted(sure | likely)
    if not 0 < len(normals) < len(samples):
        return matrix
    doubt = (
        f"{counted(len(normals), 'sample')} may be normal tissue: {examples(normals, 3)}. Leave "
        "them out to study the tumours, or keep them as controls or as a group to compare."
    )
    outcomes = remaining(len(samples) - len(normals), len(samples), "sample")
    inferred = "drop" if likely <= sure else None
    if reading.choose("normals", outcomes, inferred, doubt, outcomes) == "keep":
        reading.count(normals, "sample", "Kept {} of normal tissue")
        return matrix
    reading.count(normals, "sample", "Left out {} of normal tissue")
    reading.note("Keep normal tissue to use it as controls, or to compare tumours with it.")
    return matrix.drop(columns=normals)


def _named_normal(samples: list[str]) -> set[str]:
    """Normal_3; or P3_N, if every other name has a T in the same way."""
    with_n, with_t = (
        {name for name in samples if re.search(f"(?<![A-Za-z]){letter}(?![A-Za-z])", name)}
        for letter in "NT"
    )
    is_lettered = len(with_n ^ with_t) == len(samples)
    return set(filter(_NORMAL.search, samples)) | (with_n if is_lettered else set())
