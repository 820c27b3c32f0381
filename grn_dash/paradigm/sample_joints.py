"""Each sample's joint beliefs about links, as links × 3 × 3 × samples: their storage and scores."""

import numpy as np

from grn_dash.paradigm.joint_statistics import pointwise_information

_LEVELS = np.iinfo(np.uint16).max
_LINKS_AT_ONCE = 32


def packed(joints: np.ndarray) -> np.ndarray:
    """Probabilities as 65,535 · √p in 16 bits, which is right to within 1.6e-5 · √p + 6e-11.

    The root keeps small probabilities, whose logarithms are taken, from rounding to zero.
    """
    return np.rint(_LEVELS * np.sqrt(joints)).astype(np.uint16)


def unpacked(joints: np.ndarray) -> np.ndarray:
    """Probabilities from `packed` ones. Earlier runs hold floats, which are returned as given."""
    if joints.dtype != np.uint16:
        return np.asarray(joints)
    roots = np.multiply(np.asarray(joints), np.float32(1 / _LEVELS))
    return np.square(roots, out=roots)


def link_scores(joints: np.ndarray) -> np.ndarray:
    """Links × samples of Σ P_sample(x, y) · ln(P(x, y) / (P(x) P(y))), where P is their mean."""
    scores = np.empty((len(joints), joints.shape[-1]), np.float32)
    for start in range(0, len(joints), _LINKS_AT_ONCE):
        some = unpacked(joints[start : start + _LINKS_AT_ONCE])
        information = pointwise_information(some.sum(axis=-1, dtype=float)).astype(np.float32)
        scores[start : start + len(some)] = np.einsum("lxy,lxys->ls", information, some)
    return scores
