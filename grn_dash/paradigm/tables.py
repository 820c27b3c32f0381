"""The model's conditional probability tables, all held in one vector of parameters."""

import numpy as np

from grn_dash.paradigm.graph import SHARED_AT, SHARED_TABLES, FactorGraph
from grn_dash.paradigm.joint_statistics import LEVELS
from grn_dash.paradigm.states import LAYERS

WINNER, LOSER = 0.999, 0.0005
AGREEMENT = np.full((3, 3), 0.1) + 0.7 * np.eye(3)


def shared_table(parameters: np.ndarray, name: str) -> np.ndarray:
    """A view of one shared table, with an axis per variable."""
    axes = len(SHARED_TABLES[name])
    return parameters[SHARED_AT[name] : SHARED_AT[name] + 3**axes].reshape((3,) * axes)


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
    graph: FactorGraph, model: str = "independent", start: str = "curated"
) -> np.ndarray:
    parameters = np.empty(graph.parameter_count)
    for name, axes in SHARED_TABLES.items():
        if name in LAYERS:
            table = AGREEMENT
        elif name == "genome":
            table = np.full(3, 1 / 3)
        else:
            table = vote(np.ones((1, len(axes) - 1)))[0]
        shared_table(parameters, name)[:] = table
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


def margin(counts: np.ndarray, *parents: int) -> np.ndarray:
    """Factors' full tables summed down to the given parents and the child."""
    others = tuple(axis + 1 for axis in range(counts.ndim - 2) if axis not in parents)
    return counts.sum(axis=others)
