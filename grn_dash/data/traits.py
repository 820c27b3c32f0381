"""What was worked out about each sample, as further columns of the clinical table."""

import functools

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.statistics import tertiles
from grn_dash.data.model import Clinical
from grn_dash.data.samples import patient_of

_THIRDS = {0: "low", 1: "middle", 2: "high"}


def scores_of(run: Result) -> pd.DataFrame:
    """Samples × the run's scores of sample level and cell types."""
    if "traits" in run.tables:
        return run.tables["traits"].set_index("sample")
    return pd.DataFrame(index=run.tables["samples"]["sample"] if "samples" in run.tables else [])


@functools.lru_cache(maxsize=4)
def with_traits(clinical: Clinical | None, run: Result) -> Clinical | None:
    """Each score as a number, "T cells score", and by tertiles, "T cells group"."""
    scores = scores_of(run)
    if scores.empty:
        return clinical
    thirds = pd.DataFrame(tertiles(scores.to_numpy().T).T, scores.index, scores.columns)
    groups = thirds.map(lambda third: _THIRDS.get(third, np.nan))
    return with_columns(clinical, scores.add_suffix(" score").join(groups.add_suffix(" group")))


def with_columns(clinical: Clinical | None, traits: pd.DataFrame) -> Clinical:
    """The clinical table with these columns of samples × traits, and a row for each such sample.

    A clinical column of the same name stands, and a table of other samples is left as it is.
    """
    if clinical is None:
        return Clinical(traits.assign(patient=traits.index.map(patient_of)))
    if not (rows := clinical.rows_of(traits.index)):
        return clinical
    own = clinical.for_samples(traits.index)
    described = own.join(traits.drop(columns=own.columns, errors="ignore"))
    others = clinical.table.drop(list(set(rows.values())))
    return Clinical(described.reindex(sorted([*described.index, *others.index])).fillna(others))


def first_of_each_patient(clinical: Clinical | None, samples: pd.Index) -> pd.Series:
    """By sample, whether it is its patient's first."""
    return ~patients_of(samples, clinical).duplicated()


def patients_of(samples: pd.Index, clinical: Clinical | None) -> pd.Series:
    """Each sample's patient, from the clinical table or else from its barcode or name."""
    if clinical is not None and "patient" in clinical.table:
        return clinical.for_samples(list(samples))["patient"]
    return samples.to_series().map(patient_of)
