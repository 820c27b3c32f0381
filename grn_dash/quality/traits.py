"""What is known of each sample, and which of it tells how the sample was processed."""

import re
from collections.abc import Sequence

import pandas as pd

from grn_dash.data.covariates import MOST_LEVELS, checked_column
from grn_dash.data.mixture import LEVEL
from grn_dash.data.model import Clinical
from grn_dash.data.mutations import trait_name
from grn_dash.data.samples import barcode

SOURCE_SITE, PLATE = "TCGA source site", "TCGA plate"
LEVEL_TRAIT = f"{LEVEL} score"
_BATCH = re.compile(
    r"batch|flow ?cell|sentrix|^site( id)?$|^(study|dataset|lab)( id| name)?$"
    r"|\b(plate|lane|slide|chip|run|kit|lot|cent(er|re)|tss|cohort|platform|instrument|sequencer"
    r"|operator|technician|hospital|institution|laboratory)(id|no)?\d*\b"
    r"|\b(source|collection|study) site\b"
    r"|^(?=.*\bdate\b).*\b(scan|seq|hyb|extract|process|prep|librar)"
)


def traits_of(clinical: Clinical | None, samples: pd.Index, batches: Sequence[str]) -> pd.DataFrame:
    """Samples × traits that vary: measurements as numbers, and groups as text.

    Follow-up times are censored and identifiers explain nothing, so neither is a trait.
    """
    for column in batches:
        checked_column(clinical, column)
    traits = {}
    if clinical is not None:
        own = Clinical(clinical.for_samples(list(samples)))
        skipped = {"patient", "sample", *(f"{name}_days" for name in own.endpoints)}
        names = [
            name for name in dict.fromkeys([*own.groupings, *own.table]) if name not in skipped
        ]
        for name in names:
            is_number = clinical.is_measurement(name)
            traits[name] = own.table[name] if is_number else own.labels(name).astype(object)
    traits = traits | {name: v for name, v in _in_barcodes(samples).items() if name not in traits}
    return pd.DataFrame({name: v for name, v in traits.items() if _is_trait(v)}, samples)


def likely_batches(traits: pd.DataFrame) -> list[str]:
    """The traits whose names say that they are technical."""
    words = {name: re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower() for name in traits}
    # Genes have such names too.
    named = (name for name in traits if not name.endswith(trait_name("")))
    return [name for name in named if _BATCH.search(words[name].strip())]


def is_grouping(trait: pd.Series) -> bool:
    """Whether a trait holds groups, and not measurements."""
    return not pd.api.types.is_numeric_dtype(trait)


def _in_barcodes(samples: pd.Index) -> pd.DataFrame:
    """TCGA-A1-A0SD-01A-11R-A115-07 is from site A1, and was on plate A115."""
    rows = {}
    for name in samples:
        if (code := barcode(name)) and code.patient.startswith("TCGA"):
            aliquot = code.rest.split("-")
            rows[name] = code.patient.split("-")[1], aliquot[2] if len(aliquot) > 2 else None
    return pd.DataFrame(rows.values(), list(rows), [SOURCE_SITE, PLATE], object).reindex(samples)


def _is_trait(values: pd.Series) -> bool:
    count = values.nunique()
    return count > 1 and not (is_grouping(values) and count > min(MOST_LEVELS, values.count() - 1))
