import numpy as np
import pytest
from scipy.stats import norm

from grn_dash.core.context import Context
from grn_dash.paradigm.compare.rewiring import correlations, couplings, rewiring_test

LINKS = 1500


def paired_genes(states, context):
    """Stands in for the engine: link i joins genes i and i + LINKS."""
    return states[0].reshape(2, LINKS, -1).astype(np.float32)


def leaking(states, context):
    """As round a loop, some of the parent's evidence comes back from the child."""
    parent, child = paired_genes(states, context)
    return np.stack([parent, child + 0.5 * parent])


def cohort(random, size, r, cuts=(-0.43, 0.43)):
    parent, noise = random.normal(size=(2, LINKS, size))
    values = np.concatenate([parent, r * parent + np.sqrt(1 - r**2) * noise])
    return np.digitize(values, cuts).astype(np.int8)[None]


def coupled(groups, messages=paired_genes, designs=None):
    random = np.random.default_rng(1)
    designs = designs or [np.ones((group.shape[-1], 1)) for group in groups]
    pairs = zip(groups, designs, strict=True)
    return couplings([correlations(messages, [x], d, 0, random, Context()) for x, d in pairs])


@pytest.mark.parametrize(
    ("sizes", "r", "cuts"),
    [
        ((40, 160), 0.0, (-0.43, 0.43)),
        ((60, 120), 0.7, (-0.43, 0.43)),
        ((150, 300), 0.6, (-1.3, 1.3)),
        ((40, 60, 80, 50), 0.4, (-0.43, 0.43)),
    ],
)
def test_equal_dependence_is_calibrated(sizes, r, cuts):
    random = np.random.default_rng(0)
    _, p = rewiring_test(*coupled([cohort(random, size, r, cuts) for size in sizes]))
    assert 0.025 < (p < 0.05).mean() < 0.07


def test_a_changed_dependence_is_found_with_its_sign():
    random = np.random.default_rng(0)
    z, p = rewiring_test(*coupled([cohort(random, 80, 0.0), cohort(random, 80, 0.8)]))
    assert (z < -2).mean() > 0.95
    assert p == pytest.approx(2 * norm.sf(np.abs(z)))


def test_evidence_that_leaks_round_a_loop_is_not_coupling():
    estimate, _ = coupled([cohort(np.random.default_rng(0), 100, 0.0)], leaking)
    assert abs(estimate.mean()) < 0.02


def test_a_covariate_removes_the_rewiring_that_it_causes():
    random = np.random.default_rng(0)
    batch = np.arange(100) % 2
    groups = [
        np.maximum(cohort(random, 100, 0.0) - 1, 0) + batch.astype(np.int8),
        cohort(random, 100, 0.0),
    ]
    design = np.column_stack([np.ones(100), batch])
    _, plain = rewiring_test(*coupled(groups))
    _, adjusted = rewiring_test(*coupled(groups, designs=[design, design]))
    assert (plain < 0.05).mean() > 0.9
    assert 0.025 < (adjusted < 0.05).mean() < 0.07


def test_a_link_needs_two_groups_in_which_it_varies():
    random = np.random.default_rng(0)
    groups = [cohort(random, 30, 0.5) for _ in range(3)]
    groups[0][0, :2] = groups[1][0, 0] = 1
    estimate, variance = coupled(groups)
    z, p = rewiring_test(estimate, variance)
    assert np.isnan(p).tolist() == np.isnan(z).tolist() == [True] + [False] * (LINKS - 1)
    assert p[1] == pytest.approx(rewiring_test(estimate[1:], variance[1:])[1][1])
