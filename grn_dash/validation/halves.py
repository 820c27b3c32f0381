"""Dividing a run's own data in two: by patient, and within groups."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.data.model import TimeSeries
from grn_dash.data.traits import patients_of
from grn_dash.validation.cohort import Cohort


def halves_of(run: Run, whole: Cohort, seed: int) -> tuple[Cohort, Cohort]:
    """The cohort in two random halves, which keep patients and pairs whole and balance groups."""
    rng = np.random.default_rng(seed)
    if whole.role == "signature":
        raise InputError("A signature has no samples to divide. Give a second signature.")
    if whole.role == "series":
        return _of_series(whole, rng)
    samples, own = whole.samples, run.tables["patients" if run.analysis == "cox" else "samples"]
    own = own.set_index("sample")
    units = patients_of(samples, whole.clinical)
    if "pair" in own:
        units = _joined(units, own["pair"].reindex(samples))
    is_first = in_first_half(units, _strata(run, own, whole), rng)
    return whole.of(samples[is_first]), whole.of(samples[~is_first])


def in_first_half(units: pd.Series, strata: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """Whether each sample is in the first half.

    Units are shuffled, sorted by their samples' strata, and dealt in turn.
    """
    kinds = strata.groupby(units).agg(lambda own: "\t".join(sorted(own)))
    dealt = kinds.iloc[rng.permutation(len(kinds))].sort_values(kind="stable")
    return units.isin(dealt.index[::2]).to_numpy()


def _strata(run: Run, own: pd.DataFrame, whole: Cohort) -> pd.Series:
    """The run's groups, events or clusters; or else its column, or the cohort's subtypes."""
    samples, clinical = whole.samples, whole.clinical
    controls = samples.isin(run.parameters.get("control_samples", ()))
    strata = pd.Series(samples.isin(own.index) + 2 * controls, samples).astype(str)
    if column := next((c for c in ("event", "group", "cluster") if c in own), None):
        return strata + own[column].astype(str).reindex(samples, fill_value="")
    if "value" in own:
        return strata + (own["value"].rank(pct=True) * 4 // 1).reindex(samples).astype(str)
    for column in [run.parameters.get("column"), *clinical.groupings] if clinical else ():
        if clinical and column and column in clinical.table:
            return strata + clinical.labels(column, list(samples)).astype(str)
    return strata


def _joined(patients: pd.Series, pairs: pd.Series) -> pd.Series:
    """Units that keep together both a patient's samples and a pair's."""
    units = patients
    while True:
        merged = units.groupby(pairs).transform("min").reindex(units.index).fillna(units)
        merged = merged.groupby(patients).transform("min")
        if merged.equals(units):
            return units
        units = merged


def _of_series(whole: Cohort, rng: np.random.Generator) -> tuple[Cohort, Cohort]:
    series = whole.parts["series"]
    assert isinstance(series, TimeSeries)
    names = series.values.index.unique("series")
    if len(names) < 2:
        raise InputError("One time series cannot be divided in halves. Give a second one.")
    dealt = names[rng.permutation(len(names))]
    return whole.of(dealt[::2]), whole.of(dealt[1::2])
