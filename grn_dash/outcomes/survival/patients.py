"""Which patients enter a survival analysis, and in which group."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples, sorted_levels
from grn_dash.data.model import Clinical
from grn_dash.outcomes.declarations import Split

MOST_GROUPS = 40
DAYS_PER = {"years": 365.25, "months": 365.25 / 12, "days": 1.0}
_ENDPOINTS = {
    "os": "Overall survival",
    "pfs": "Progression-free survival",
    "pfi": "Progression-free interval",
    "dfs": "Disease-free survival",
    "dfi": "Disease-free interval",
    "dss": "Disease-specific survival",
    "rfs": "Relapse-free survival",
}


def endpoint_title(endpoint: str) -> str:
    """An endpoint's name in full: "Overall survival" for "os"."""
    return _ENDPOINTS.get(endpoint, f"Survival ({endpoint})")


def chosen_endpoint(clinical: Clinical, endpoint: str | None) -> str:
    """The endpoint asked for, if the table has it; by default overall survival, or the first."""
    endpoints = clinical.endpoints
    if not endpoints:
        raise InputError("The clinical table has no survival times with an event status.")
    if endpoint is None:
        return "os" if "os" in endpoints else min(endpoints)
    if endpoint.lower() not in endpoints:
        raise InputError(f"There is no endpoint {endpoint!r}. Choose from {examples(endpoints)}.")
    return endpoint.lower()


def require_shared_samples(clinical: Clinical, samples: Sequence[str]) -> None:
    """Refuse a clinical table that has none of these samples."""
    if not clinical.rows_of(samples):
        raise InputError(
            f"The clinical table ({examples(clinical.table.index, 3)}) shares no sample with "
            f"the run ({examples(samples, 3)})."
        )


def samples_within(clinical: Clinical, samples: pd.Index, conditions: Sequence[str]) -> pd.Index:
    """The samples that have, in each column of the COLUMN=VALUE conditions, one of its values."""
    wanted = defaultdict(list)
    for condition in conditions:
        column, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f"Write a subset as COLUMN=VALUE, not {condition!r}.")
        wanted[column.strip()].append(value.strip())
    for column, values in wanted.items():
        present = levels_of(clinical.labels(column))
        if absent := [value for value in values if value not in present]:
            raise InputError(f"No sample has {column} {absent[0]!r}. It has {examples(present)}.")
        samples = samples[clinical.labels(column, list(samples)).isin(values)]
    if samples.empty:
        raise InputError(f"No sample is left by the subset {', '.join(conditions)}.")
    return samples


def follow_up(
    clinical: Clinical, samples: pd.Index, endpoint: str
) -> tuple[pd.DataFrame, list[str]]:
    """`days` and `event` for one sample per patient, the first by name, and who was left out."""
    require_shared_samples(clinical, list(samples))
    table = clinical.for_samples(sorted(samples))
    days, event = table[f"{endpoint}_days"], table[f"{endpoint}_event"]
    known = (days >= 0) & event.notna()
    repeated = table["patient"].where(known).duplicated() & known
    reasons = {"without a survival time and status": ~known, "of a patient already in": repeated}
    notes = [
        f"Left out {counted(int(left.sum()), 'sample')} {reason}."
        for reason, left in reasons.items()
        if left.any()
    ]
    patients = pd.DataFrame({"days": days, "event": event == 1})[known & ~repeated]
    if not patients["event"].any():
        raise InputError(
            f"{endpoint_title(endpoint)} has no event among {counted(len(patients), 'patient')}, "
            "so there is nothing to compare."
        )
    return patients.rename_axis("sample"), notes


def clinical_values(clinical: Clinical, column: str, samples: Sequence[str]) -> pd.Series:
    """A column as group labels, or as numbers if it is a measurement such as age.

    Labels are categorical over the whole table, so that a group keeps its colour in any subset.
    """
    require_shared_samples(clinical, samples)
    levels = levels_of(clinical.labels(column))
    if clinical.is_measurement(column):
        return clinical.for_samples(samples)[column]
    return clinical.labels(column, samples).astype(pd.CategoricalDtype(levels))


def covariate_values(
    clinical: Clinical, columns: Sequence[str], samples: Sequence[str]
) -> pd.DataFrame:
    """`clinical_values` of the samples that have one in every column."""
    for column in columns:
        if len(levels_of(clinical.labels(column, samples))) < 2:
            raise InputError(f"The covariate {column} does not vary among these patients.")
    values = {column: clinical_values(clinical, column, samples) for column in columns}
    return pd.DataFrame(values, pd.Index(samples)).dropna()


def levels_of(labels: pd.Series) -> list[str]:
    """The distinct labels, in their categorical order or else sorted."""
    if isinstance(labels.dtype, pd.CategoricalDtype):
        return list(labels.cat.categories)
    return sorted_levels(labels.dropna())


def split_values(values: pd.Series, split: Split) -> pd.Series:
    """Groups from low to high. Equal values stay together, and survival never picks a cut."""
    if split == "sign":
        names = ["Negative", "Zero", "Positive"]
        codes = np.sign(values).astype(int) + 1
    elif split == "median":
        names, codes = ["Low", "High"], _above(values, 1 / 2)
    elif split == "tertiles":
        names, codes = ["Low", "Middle", "High"], _above(values, 1 / 3) + _above(values, 2 / 3)
    else:
        names = ["Low", "High"]
        codes = (_above(values, 1 / 4) + _above(values, 3 / 4)).map({0: 0, 1: -1, 2: 1})
    return pd.Series(pd.Categorical.from_codes(codes, names), index=values.index)


def _above(values: pd.Series, share: float) -> pd.Series:
    """1 above the cut between distinct values that leaves nearest to `share` below it, else 0."""
    distinct, counts = np.unique(values, return_counts=True)
    below = counts.cumsum()[:-1] / len(values)
    cut = distinct[np.abs(below - share).argmin()] if len(below) else distinct[0]
    return (values > cut).astype(int)
