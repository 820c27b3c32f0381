import numpy as np
from numpy.testing import assert_allclose

from grn_dash.paradigm.sample_joints import link_scores, packed, unpacked


def random_joints(concentration):
    cells = np.random.default_rng(0).dirichlet([concentration] * 9, (40, 50))
    return cells.swapaxes(1, 2).reshape(40, 3, 3, 50).astype(np.float32)


def test_packing_is_as_precise_as_it_says():
    joints = random_joints(0.05)
    joints[0, 0, 0, :2] = 0, 1
    assert (abs(unpacked(packed(joints)) - joints) <= 1.6e-5 * np.sqrt(joints) + 6e-11).all()


def test_link_scores_follow_their_equation_packed_or_not():
    joints = random_joints(0.5)
    mean = joints.mean(axis=3, keepdims=True, dtype=float)
    independent = mean.sum(axis=1, keepdims=True) * mean.sum(axis=2, keepdims=True)
    expected = (joints * np.log(mean / independent)).sum(axis=(1, 2))
    assert_allclose(link_scores(joints), expected, atol=1e-6)
    assert_allclose(link_scores(packed(joints)), expected, atol=2e-5)
