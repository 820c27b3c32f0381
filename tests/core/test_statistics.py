import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from grn_dash.core.statistics import benjamini_hochberg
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
