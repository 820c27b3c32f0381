"""The model's conditional probability tables, all held in one vector of parameters."""

import functools
import itertools
import math

import numpy as np
from scipy.special import ndtr, ndtri, softmax

from grn_dash.paradigm.graph import SHARED_AT, SHARED_TABLES, FactorGraph
from grn_dash.paradigm.joint_statistics import LEVELS
from grn_dash.paradigm.states import COPY_NUMBER, GRADES, LAYERS, MISSING, STATE_LEVELS

WINNER, LOSER = 0.999, 0.0005
AGREEMENT = np.full((3, 3), 0.1) + 0.7 * np.eye(3)
# Each input's pull on the child's level, then the preference for normal. Learning barely moves
# a near-certain vote, in which a lost copy overrules any regulator; from these it gets further.
_GRADED_STEPS = {
    "unregulated transcription": ((1,), 0.3),
    "transcription": ((1, 3), 1),
    "translation": ((2, 2), 1),
    "activation": ((2, 2), 1),
}
_GRADED_AGREEMENT = np.full((3, 3), 0.05) + 0.85 * np.eye(3)
# How well a grade's normal score correlates with the true level. The tests assume less, which
# keeps their messages nearly linear in it.
GRADE_FIDELITY, TEST_FIDELITY = 0.85, 0.6


def shared_table(parameters: np.ndarray, name: str) -> np.ndarray:
    """A view of one shared table, with an axis per variable."""
    axes = len(SHARED_TABLES[name])
    return parameters[SHARED_AT[name] : SHARED_AT[name] + 3**axes].reshape((3,) * axes)


@functools.cache
def _grade_likelihoods(fidelity: float) -> np.ndarray:
    """P(grade | true tertile), as grades × tertiles."""
    cuts = ndtri(np.linspace(0, 1, 4)) - fidelity * GRADES[:, None]
    chances = np.diff(ndtr(cuts / np.sqrt(1 - fidelity**2))).clip(0.01)
    return chances / chances.sum(axis=0)


def evidence_likelihoods(parameters: np.ndarray, fidelity: float = GRADE_FIDELITY) -> np.ndarray:
    """Layers × observed state × hidden state, the genome's prior included."""
    likelihoods = np.ones((len(LAYERS), len(STATE_LEVELS), 3), parameters.dtype)
    likelihoods[:, MISSING + 1 :] = _grade_likelihoods(fidelity)
    for layer, name in enumerate(LAYERS):
        likelihoods[layer, :MISSING] = shared_table(parameters, name).T
    likelihoods[COPY_NUMBER] *= shared_table(parameters, "genome")
    return likelihoods


def noisy(winner: np.ndarray) -> np.ndarray:
    """Tables that all but certainly give the state of level `winner`."""
    return np.where(winner[..., None] == LEVELS, WINNER, LOSER)


def parent_levels(parents: int) -> np.ndarray:
    """3 × … × 3 × parents: each parent's level in every setting."""
    return np.stack(np.meshgrid(*[LEVELS] * parents, indexing="ij"), axis=-1)


def vote(signs: np.ndarray) -> np.ndarray:
    """Vote tables for factors × parents of signs. Normal abstains, and a tie goes to down."""
    levels = parent_levels(signs.shape[1])
    balance = np.tensordot(signs, levels, axes=(1, -1))
    return noisy(np.where(balance > 0, 1, np.where(levels.any(axis=-1), -1, 0)))


def graded(pulls: tuple[float, ...], towards_normal: float) -> np.ndarray:
    """P(y | x) ∝ exp(y · Σ pullᵢ · xᵢ − towards_normal · y²), for the levels −1, 0 and 1."""
    drive = parent_levels(len(pulls)) @ pulls
    return softmax(drive[..., None] * LEVELS - towards_normal * LEVELS**2, axis=-1)


def naive_bayes(prior: np.ndarray, links: np.ndarray) -> np.ndarray:
    """P(Y | X₁ … Xₖ) from P(Y), factors × 3, and P(Xᵢ | Y), factors × k × X × Y."""
    table = prior
    for parent in range(links.shape[1]):
        table = table[..., None, :] * links[:, parent].reshape(-1, *[1] * parent, 3, 3)
    return table / table.sum(axis=-1, keepdims=True)


def starting_links(signs: np.ndarray) -> np.ndarray:
    """P(X | Y) for each sign: mirrored for −1, and flat for 0."""
    return np.stack([AGREEMENT[::-1], np.full((3, 3), 1 / 3), AGREEMENT])[signs + 1]


def starting_parameters(
    graph: FactorGraph, model: str = "independent", start: str = "curated", chain: str = "vote"
) -> np.ndarray:
    """Every table before learning; by default the paper's curated ones, which the tests use."""
    parameters = np.empty(graph.parameter_count)
    shared_table(parameters, "genome")[:] = 1 / 3
    for layer in LAYERS:
        is_sharp = chain == "graded" and layer != "copy_number"
        shared_table(parameters, layer)[:] = _GRADED_AGREEMENT if is_sharp else AGREEMENT
    for step, (pulls, towards_normal) in _GRADED_STEPS.items():
        shared_table(parameters, step)[:] = (
            graded(pulls, towards_normal) if chain == "graded" else vote(np.ones((1, len(pulls))))
        )
    for group in graph.regulations:
        if model == "independent":
            tables = naive_bayes(np.full((len(group.signs), 3), 1 / 3), starting_links(group.signs))
        else:
            tables = vote(group.signs)
        if start == "flat":
            # An intermediate node is not a curated claim, so it keeps its meaning.
            tables[group.links[:, 0] >= 0] = 1 / 3
        parameters[group.cells()] = tables
    return parameters


def margins(counts: np.ndarray, size: int) -> np.ndarray:
    """Factors' full tables summed down to the child and each set of `size` parents.

    The result is factors × sets × 3 × … × 3, with the sets in the order of `combinations`.
    """
    sums = _margin_matrix(counts.ndim - 2, size)
    return (counts.reshape(-1, len(sums)) @ sums).reshape(
        len(counts), math.comb(counts.ndim - 2, size), *(3,) * (size + 1)
    )


@functools.cache
def _margin_matrix(parents: int, size: int) -> np.ndarray:
    """Cells of a table × cells of its margins: one product is far faster than many sums."""
    states = np.indices((3,) * (parents + 1)).reshape(parents + 1, -1)
    cells = [
        np.ravel_multi_index(tuple(states[[*kept, parents]]), (3,) * (size + 1))
        for kept in itertools.combinations(range(parents), size)
    ]
    by_set = np.eye(3 ** (size + 1))[np.array(cells, int).reshape(-1, states.shape[1]).T]
    return by_set.reshape(len(by_set), -1)
