import numpy as np
import pandas as pd
import pytest

from grn_dash.data.model import Clinical
from grn_dash.validation.halves import in_first_half
from grn_dash.validation.naming import same_levels
from grn_dash.validation.overlap import shared_patients


@pytest.mark.parametrize(
    ("names", "levels", "expected"),
    [
        (["Positive", "Negative"], ["neg", "pos"], ["pos", "neg"]),
        (["ER+", "ER-"], ["er negative", "ER_positive"], ["ER_positive", "er negative"]),
        (["Basal", "LumA"], ["Basal-like", "Lum A", "LumB"], ["Basal-like", "Lum A"]),
        (["Stage I"], ["Stage II", "Stage IIIA"], []),
        (["HER2"], ["HER2-negative"], []),
        (["Lum"], ["Luminal A", "Luminal B"], []),
    ],
)
def test_groups_are_matched_only_where_that_is_sure(names, levels, expected):
    assert list(same_levels(names, levels).values()) == expected


def tumours(rng, names):
    """Two subtypes, so that strangers resemble each other."""
    programme = np.random.default_rng(0).normal(size=(600, 1))
    values = 2 * programme * rng.choice([-1, 1], len(names)) + rng.normal(size=(600, len(names)))
    return pd.DataFrame(values, [f"g{n}" for n in range(600)], names)


@pytest.mark.parametrize("seed", range(3))
def test_patients_are_found_on_another_platform_and_namesakes_are_not(seed):
    rng, names = np.random.default_rng(seed), [f"S{n}" for n in range(80)]
    first, second = tumours(rng, names), tumours(rng, names)
    assert shared_patients(first, second, None).empty
    second[names[:5]] = 3 + 0.5 * (first[names[10:15]].to_numpy() + rng.normal(size=(600, 5)))
    patients = Clinical(pd.DataFrame({"patient": ["P0", "P1", *names[2:-1], "P1"]}, names))
    found = shared_patients(first, second, patients).set_index("sample")["match"]
    assert found.to_dict() == dict(zip(names[:5], names[10:15], strict=True)) | {"S79": "S11"}


def test_a_barcode_names_its_patient_in_any_study():
    rng = np.random.default_rng(0)
    first = tumours(rng, ["TCGA-A1-0001-01", "TCGA-A1-0002-01", "ctrl"])
    second = tumours(rng, ["TCGA.A1.0002.06A", "TCGA-A1-0003-01", "ctrl"])
    assert list(shared_patients(first, second, None)["match"]) == ["TCGA-A1-0002-01"]


@pytest.mark.parametrize("seed", range(5))
def test_halves_keep_a_patient_together_and_each_group_even(seed):
    rng = np.random.default_rng(seed)
    patients = pd.Series(rng.integers(60, size=100))
    groups = (patients % 3).astype(str)
    is_first = pd.Series(in_first_half(patients, groups, rng))
    assert is_first.groupby(patients).nunique().max() == 1
    counts = patients.groupby([groups, is_first]).nunique().unstack()
    assert (counts[True] - counts[False]).abs().max() <= 1
