"""Clinical columns as a design matrix, and their removal from per-sample values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import orth

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.model import Clinical

MOST_LEVELS = 100
# Keeps a fit defined for a gene that is missing in a whole batch.
_RIDGE = 1e-6


def checked_column(clinical: Clinical | None, column: str) -> Clinical:
    """The clinical table, once it is known to have this column."""
    if clinical is None:
        raise InputError(f"The column {column!r} needs a clinical table, and none was given.")
    if column not in clinical.table:
        raise InputError(
            f"The clinical table has no column {column!r}. It has {examples(clinical.table, 12)}."
        )
    return clinical


def covariate_design(
    clinical: Clinical | None, columns: Sequence[str], samples: Sequence[str]
) -> np.ndarray:
    """Samples × terms, the intercept first.

    A measurement enters as it is, and text or codes as one term per value. "Unknown" gets a term of
    its own, so that no sample is lost.
    """
    terms = [np.ones((len(samples), 1))]
    for column in columns:
        clinical = checked_column(clinical, column)
        values = clinical.for_samples(samples)[column]
        if values.nunique() < 2:
            raise InputError(f"The covariate {column!r} does not vary among the analysed samples.")
        if clinical.is_measurement(column):
            scaled = (values - values.mean()) / values.std()
            terms.append(np.column_stack([scaled.fillna(0), values.isna()]))
        elif values.nunique() > MOST_LEVELS:
            raise InputError(
                f"The covariate {column!r} has {values.nunique():,} different labels; "
                f"at most {MOST_LEVELS} can be adjusted for."
            )
        else:
            terms.append(pd.get_dummies(values).to_numpy())
    return np.hstack(terms, dtype=float)


def residuals(values: np.ndarray, design: np.ndarray) -> np.ndarray:
    """Rows × samples, less each row's least-squares fit; an intercept alone centres them.

    A row with missing values is fitted on the samples that it has.
    """
    basis = orth(design).astype(values.dtype)
    slopes = values @ basis
    if len(partial := np.flatnonzero(np.isnan(slopes[:, 0]))):
        is_known = ~np.isnan(values[partial])
        terms = basis.shape[1]
        outer = (basis[:, :, None] * basis[:, None]).reshape(len(basis), -1).astype(float)
        normal = (is_known @ outer).reshape(-1, terms, terms) + _RIDGE * np.eye(terms)
        moments = np.where(is_known, values[partial], 0) @ basis
        slopes[partial] = np.linalg.solve(normal, moments[..., None])[..., 0]
    return values - slopes @ basis.T
