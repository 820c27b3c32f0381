"""Filtering and combining studies, and their overview."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from grn_dash.data import cohorts
from grn_dash.data.model import Clinical, Study
from grn_dash.data.overview import events_by_group, overview_of, suspects
from tests.data.files import GENES, load, matrix, said
from tests.real_data import SAMPLE_DATA


@pytest.fixture(scope="module")
def sample():
    return load(SAMPLE_DATA)


def cohort(letter, shift, **parts):
    samples = [f"{letter}{n}" for n in range(9)]
    return Study({"expression": matrix(samples=samples, seed=shift) + shift, **parts})


def test_filtering_keeps_the_same_samples_in_every_part(sample):
    table = sample.parts["clinical"].table
    chosen = cohorts.with_levels(sample.parts["clinical"], "subtype", ["Basal"])
    kept = cohorts.filter_samples(sample, chosen, "subtype Basal")
    assert list(kept.parts["methylation"]) == list(table.index[table["subtype"] == "Basal"])
    assert set(kept.parts["clinical"].table["subtype"]) == {"Basal"}
    assert kept.simulated
    with pytest.raises(InputError, match="No sample has age 200"):
        cohorts.filter_samples(sample, [], "age 200")


def test_across_platforms_each_cohort_fills_each_tertile():
    both = cohorts.combine({"A": cohort("a", 0), "B": cohort("b", 100)}, same_platform=False)
    labels = both.parts["clinical"].labels("cohort")
    for _, levels in both.parts["expression"].iterrows():
        assert (pd.crosstab(pd.qcut(levels, 3), labels) == 3).all(axis=None)


def test_on_one_platform_values_are_pooled_as_they_are():
    second = cohort("b", 100)
    both = cohorts.combine({"A": cohort("a", 0), "B": second}, same_platform=True)
    assert_frame_equal(both.parts["expression"].filter(like="b"), second.parts["expression"])


def test_samples_of_one_name_stay_apart():
    both = cohorts.combine({"A": cohort("a", 0), "B": cohort("a", 1)}, same_platform=True)
    assert both.parts["expression"].shape == (len(GENES), 18)
    assert both.parts["clinical"].table["patient"].is_unique
    assert list(both.parts["clinical"].table.index) == list(both.parts["expression"])


def test_calls_and_ratios_become_gains_and_losses():
    calls = pd.DataFrame([[2, 0, -1.0]], ["TP53"], ["a0", "a1", "a2"])
    ratios = pd.DataFrame([[0.5, -0.1, np.nan]], ["TP53"], ["b0", "b1", "b2"])
    studies = {"A": cohort("a", 0, copy_number=calls), "B": cohort("b", 1, copy_number=ratios)}
    joined = cohorts.combine(studies, same_platform=False).parts["copy_number"]
    np.testing.assert_array_equal(joined, [[1, 0, -1, 1, 0, np.nan]])


def test_the_overview_counts_overlap():
    study = cohort("a", 0, protein=matrix(["TP53", "MYC"], ["a0", "x"]))
    overview = overview_of(study)
    assert overview.samples.to_numpy().tolist() == [[1, 1, 1], [1, 0, 8], [0, 1, 1]]
    assert overview.genes.to_numpy().tolist() == [[1, 1, 1], [1, 0, 5], [0, 1, 1]]


def test_dosage_equals_pandas_correlation(sample):
    expected = sample.parts["expression"].corrwith(sample.parts["copy_number"], axis=1).dropna()
    dosage = overview_of(sample).dosage.set_index("gene")["r"]
    np.testing.assert_allclose(dosage[expected.index], expected)


def test_most_of_20_swapped_samples_are_found_among_300(sample):
    assert suspects(overview_of(sample).identity).empty
    names = list(sample.parts["expression"].columns[::15])
    swapped = sample.parts["expression"].rename(columns=dict(zip(names, names[::-1], strict=True)))
    study = Study({**sample.parts, "expression": swapped})
    found = set(suspects(overview_of(study).identity)["sample"])
    assert len(found & set(names)) >= 10 and len(found - set(names)) <= 3


def test_events_are_counted_by_group():
    table = pd.DataFrame({"g": ["x", "x", None], "os_days": 1.0, "os_event": [1, 0, np.nan]})
    counts = events_by_group(Clinical(table), "os", "g").set_index("group")
    assert counts.T.to_dict("list") == {"Not given": [0, 0, 1], "x": [1, 1, 0]}


def test_a_patients_name_in_two_cohorts_is_pointed_out():
    studies = {
        x: cohort(x, 0, clinical=Clinical(pd.DataFrame({"patient": ["P1"]}, [f"{x}0"])))
        for x in "ab"
    }
    assert said(cohorts.combine(studies, same_platform=True), "1 patient")
