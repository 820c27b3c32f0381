import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import rankdata

from grn_dash.paradigm.states import (
    DOWN,
    GRADES,
    MISSING,
    NORMAL,
    UP,
    against_controls,
    grades,
    measured,
    relabelled,
    shuffled,
    tertiles,
)


@pytest.mark.parametrize("seed", range(20))
def test_tertiles_follow_each_values_middle_rank(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, rng.integers(2, 40), (30, rng.integers(3, 25))).astype(float)
    values[rng.random(values.shape) < 0.2] = np.nan
    for row, states in zip(values, tertiles(values), strict=True):
        known = row[~np.isnan(row)]
        thirds = 3 * (rankdata(known) - 0.5)
        expected = NORMAL + (thirds > 2 * len(known)) - (thirds < len(known))
        assert_array_equal(states[~np.isnan(row)], expected if len(set(known)) > 1 else MISSING)
        assert (states[np.isnan(row)] == MISSING).all()


def test_calls_against_controls():
    controls = np.array([[4.9, 5.0, 5.1], [4, 5, 6], [5, 5, 5], [5, np.nan, np.nan]])
    values = np.tile([4.5, 5.05, 9, np.nan], (4, 1))
    assert against_controls(values, controls).tolist() == [
        [DOWN, NORMAL, UP, MISSING],
        [NORMAL, NORMAL, UP, MISSING],
        [DOWN, NORMAL, UP, MISSING],
        [MISSING] * 4,
    ]


def test_shuffles_keep_a_genes_layers_together():
    rng = np.random.default_rng(0)
    states = np.repeat(rng.integers(0, 3, (1, 20, 50)), 3, axis=0).astype(np.int8)
    states[2, :7] = MISSING
    for scramble in (shuffled, relabelled):
        result = scramble(states, rng)
        assert_array_equal(result[0], result[1])
        assert_array_equal(measured(result), measured(states))
        assert (result[0] != states[0]).mean() > 0.5
    assert_array_equal(np.sort(shuffled(states, rng)), np.sort(states))


@pytest.mark.parametrize("seed", range(3))
def test_grades_follow_the_ranks_and_keep_ties_and_gaps(seed):
    random = np.random.default_rng(seed)
    values = np.where(random.random(300) < 0.1, np.nan, random.normal(size=300).clip(-0.5))
    found = pd.Series(grades(values[None])[0])
    assert ((found == MISSING) == np.isnan(values)).all()
    by_rank = pd.Series(values).rank(pct=True) * len(GRADES)
    assert (found - MISSING - 0.5 - by_rank).abs().max() <= 1
    assert found[values == -0.5].nunique() == 1
