import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from grn_dash.core.statistics import benjamini_hochberg, tertiles
from grn_dash.core.text import p_text, sorted_levels


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_values_equal_scipys_and_ignore_untested_entries(p):
    q = benjamini_hochberg([np.nan, *p])
    assert np.isnan(q[0])
    np.testing.assert_allclose(q[1:], false_discovery_control(p), atol=1e-300)


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (0.031, "p = 0.031"),
        (0.0496, "p = 0.0496"),
        (0.04999, "p = 0.04999"),
        (2e-4, "p = 2.0 × 10⁻⁴"),
        (0.0, "p < 10⁻³⁰⁰"),
        (1.0, "p = 1.0"),
    ],
)
def test_p_values_print_as_in_a_paper(p, text):
    assert p_text(p) == text


def test_numbered_levels_sort_by_number():
    assert sorted_levels(["C 10", "C 2", "Basal", "C 2"]) == ["Basal", "C 2", "C 10"]


def test_nothing_tested_gives_no_q_values():
    assert np.isnan(benjamini_hochberg([[np.nan, np.nan]])).all()
    assert benjamini_hochberg([]).shape == (0,)


def test_tertiles_treat_ties_alike_at_both_cuts():
    values = np.array([[1, 2, 2, 3, 3, 4, np.nan], [6, 5, 4, np.nan, 3, 2, 1], [7] * 7])
    expected = [[0, 1, 1, 1, 1, 2, -1], [2, 2, 1, -1, 1, 0, 0], [1] * 7]
    assert tertiles(values).tolist() == expected
