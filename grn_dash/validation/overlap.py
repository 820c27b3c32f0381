"""Finding the patients who are in both cohorts, whatever they are called there."""

import re

import numpy as np
import pandas as pd
import scipy

from grn_dash.core.memory import require_memory
from grn_dash.data.model import Clinical
from grn_dash.data.programmes import broad_programmes, z_scores
from grn_dash.data.samples import barcode, match_samples, patient_of
from grn_dash.data.traits import patients_of

BY_NAME, BY_VALUES = "name", "measurements"
MOST_GENES, FEWEST_GENES, FEWEST_SAMPLES = 2000, 20, 10
# Of a pair's correlation: in deviations of all pairs', and as a multiple of either one's next best.
_OUTLYING, _LEAD, _IDENTICAL = 5, 2, 0.9
_NAMESAKES_AGREE = 3


def shared_patients(
    first: pd.DataFrame, second: pd.DataFrame, clinical: Clinical | None
) -> pd.DataFrame:
    """The second's `sample`s whose patient is in the first, with that `match` and `found_by`.

    Both are genes × samples, and `clinical` is the second's. Two studies may each have an "S1", so
    a name that is no barcode or accession counts only if such namesakes resemble each other.
    """
    patients = patients_of(second.columns, clinical)
    genes = first.index.intersection(second.index).sort_values()
    genes = genes[:: len(genes) // MOST_GENES + 1]
    one, other = first.loc[genes].to_numpy(), second.loc[genes].to_numpy()
    require_memory(16 * one.shape[1] * other.shape[1], "Matching the cohorts", "Use fewer samples.")
    pairs, likeness = _copies(one, other), None
    if len(genes) >= FEWEST_GENES and min(one.shape[1], other.shape[1]) >= FEWEST_SAMPLES:
        r = _residual_correlations(one, other)
        likeness = (r - r.mean()) / max(r.std(), 1e-6)
        pairs |= _outlying(r, likeness)
    found = {second.columns[j]: (first.columns[i], BY_VALUES) for j, i in pairs.items()}

    named = _namesakes(first.columns, patients)
    doubtful = {s: m for s, m in named.items() if not _is_registered(m) and s not in found}
    if doubtful and not _resemble(likeness, doubtful, first.columns, second.columns):
        named = {sample: match for sample, match in named.items() if sample not in doubtful}
    found = {sample: (match, BY_NAME) for sample, match in named.items()} | found
    of_patient = {patients[sample]: how for sample, how in found.items()}
    rows = [(s, *found.get(s, of_patient[p])) for s, p in patients.items() if p in of_patient]
    return pd.DataFrame(rows, columns=["sample", "match", "found_by"], dtype=object)


def _namesakes(first: pd.Index, patients: pd.Series) -> dict[str, str]:
    sample_of = {patient_of(sample): sample for sample in first}
    by_patient = match_samples(patients, sample_of)
    named = {s: sample_of[by_patient[p]] for s, p in patients.items() if p in by_patient}
    return named | match_samples(patients.index, first)


def _is_registered(name: str) -> bool:
    return bool(barcode(name) or re.match(r"GSM\d+|[SED]R[RSX]\d{6}|MB[-.]\d{4}$", name))


def _copies(one: np.ndarray, other: np.ndarray) -> dict[int, int]:
    """Columns of `other` that repeat one of `one`, but for rounding."""
    complete = ~(np.isnan(one).any(axis=1) | np.isnan(other).any(axis=1))
    one, other = one[complete][:200], other[complete][:200]
    if len(one) < 3:
        return {}
    distances = scipy.spatial.distance.cdist(other.T, one.T, "chebyshev")
    is_copy = distances.min(axis=1) <= 0.01 * one.std()
    return {int(j): int(distances[j].argmin()) for j in np.flatnonzero(is_copy)}


def _residual_correlations(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Second × first samples, without the programmes by which strangers of one subtype agree."""
    z = np.hstack([z_scores(one), z_scores(other)])
    count = min(20, one.shape[1] // 5, other.shape[1] // 5, len(z) // 10)
    programmes = broad_programmes(z, count)
    z = z_scores((z - z @ programmes @ programmes.T).T)
    return z[one.shape[1] :] @ z[: one.shape[1]].T / z.shape[1]


def _outlying(r: np.ndarray, likeness: np.ndarray) -> dict[int, int]:
    rows, best = np.arange(len(r)), r.argmax(axis=1)
    rival = np.maximum(np.partition(r, -2, axis=1)[:, -2], np.partition(r, -2, axis=0)[-2, best])
    leads = (r[rows, best] >= _LEAD * rival) | (r[rows, best] >= _IDENTICAL)
    return {int(j): int(best[j]) for j in rows[leads & (likeness[rows, best] >= _OUTLYING)]}


def _resemble(
    likeness: np.ndarray | None, named: dict[str, str], first: pd.Index, second: pd.Index
) -> bool:
    if likeness is None:
        return False
    own = likeness[second.get_indexer(list(named)), first.get_indexer(list(named.values()))]
    return bool(own.mean() >= max(_NAMESAKES_AGREE / np.sqrt(len(own)), 0.5))
