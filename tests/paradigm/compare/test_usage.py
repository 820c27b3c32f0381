import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, rankdata

from grn_dash.core.context import Context
from grn_dash.paradigm.compare.usage import ranks, usage_p


def random_joints(links, samples, seed=0):
    cells = np.random.default_rng(seed).dirichlet(np.full(9, 0.3), (links, samples))
    return np.moveaxis(cells, 1, 2).reshape(links, 3, 3, samples).astype(np.float32)


def spread_by_scipy(joints, codes):
    tables = [joints[..., codes == code].sum(axis=-1, dtype=float) for code in np.unique(codes)]
    g = [[chi2_contingency(t, lambda_="log-likelihood")[0] for t in group] for group in tables]
    return np.ptp(rankdata(g, axis=1), axis=0)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_ranks_equal_scipys_with_ties(values):
    values = np.array(values, np.float32)
    assert ranks(values).tolist() == rankdata(-values).tolist()


@pytest.mark.parametrize("codes", [(0, 0, 0, 0, 1, 1, 1), (0, 1, 1, 2, 2)])
def test_p_converges_to_that_of_enumerating_every_labelling(codes):
    joints = random_joints(12, len(codes))
    observed = spread_by_scipy(joints, np.array(codes))
    every = [spread_by_scipy(joints, np.array(c)) for c in set(itertools.permutations(codes))]
    exact = (np.array(every) >= observed).mean(axis=0)
    assert usage_p(joints, np.array(codes), 20_000, 0, Context()) == pytest.approx(exact, abs=0.015)


def test_random_labels_are_calibrated_and_a_planted_link_reaches_the_floor():
    joints, codes = random_joints(1000, 120), np.arange(120) % 3 // 2
    joints[0] = 1 / 9
    joints[0][..., codes == 1] = np.eye(3)[..., None] / 3
    p = usage_p(joints, codes, 999, 0, Context())
    assert p[0] == 1 / 1000
    assert 0.03 < (p[1:] < 0.05).mean() < 0.07


def test_identical_links_get_one_p_whatever_the_thread_count():
    joints, codes = np.tile(random_joints(50, 30), (3, 1, 1, 1)), np.arange(30) % 2
    one, three = (usage_p(joints, codes, 600, 1, Context(threads=count)) for count in (1, 3))
    assert one.tolist() == three.tolist()
    assert one[:50] == pytest.approx(one[100:], abs=0.01)
