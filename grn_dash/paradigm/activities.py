"""The last pass over the cohort: each sample's activities and its beliefs about each link."""

from typing import NamedTuple

import numpy as np

from grn_dash.core.context import Context
from grn_dash.paradigm.engine.block import Block
from grn_dash.paradigm.engine.cohort import Engine, Expectation
from grn_dash.paradigm.graph import MOST_PARENTS, FactorGraph
from grn_dash.paradigm.joint_statistics import pointwise_information

_LINKS_AT_ONCE = 256


class Activities(NamedTuple):
    expectation: Expectation
    ipl: np.ndarray
    joints: np.ndarray
    link_scores: np.ndarray


def log_odds(beliefs: np.ndarray) -> np.ndarray:
    """Of each state in entities × 3 × samples. The other two are summed, as 1 − p would round."""
    return np.log10(beliefs / (beliefs[:, [1, 0, 0]] + beliefs[:, [2, 2, 1]]))


def integrated_level(posterior: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The IPL: the log-odds gained by up, or minus those gained by down, whichever gains most."""
    down, normal, up = (log_odds(posterior) - log_odds(prior)).swapaxes(0, 1)
    is_up, is_down = (up > down) & (up > normal), (down > up) & (down > normal)
    return up * is_up - down * is_down


def infer_activities(
    engine: Engine, parameters: np.ndarray, states: np.ndarray, kept: np.ndarray, context: Context
) -> Activities:
    """`kept` lists the links whose beliefs are wanted per sample, in the order wanted."""
    graph, size = engine.graph, states.shape[2]
    prior = np.empty((len(graph.active), 3, 1), np.float32)
    engine.propagate(
        parameters,
        engine.no_evidence,
        Context(),
        lambda block, _: np.copyto(prior, block.beliefs(graph.active)),
    )
    ipl = context.array("ipl", (len(graph.active), size), np.float32)
    joints = context.array("joints", (len(kept), 3, 3, size), np.float32)
    factors, rows = _joint_rows(graph, kept)

    def read(block: Block, samples: slice) -> None:
        ipl[:, samples] = integrated_level(block.beliefs(graph.active), prior)
        joints[..., samples] = block.joints(factors, rows, len(kept))

    expectation = engine.expect(parameters, states, context, read, whole=True)
    scores = context.array("link_scores", (len(kept), size), np.float32)
    for start in range(0, len(kept), _LINKS_AT_ONCE):
        some = slice(start, start + _LINKS_AT_ONCE)
        information = pointwise_information(joints[some].sum(axis=-1, dtype=float))
        scores[some] = np.einsum("lxy,lxys->ls", information.astype(np.float32), joints[some])
    return Activities(expectation, ipl, joints, scores)


def _joint_rows(graph: FactorGraph, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The factors that hold a kept link, and each parent's row; `len(kept)` if it has none."""
    row_of = np.full(len(graph.links) + 1, len(kept))
    row_of[kept] = np.arange(len(kept))
    factors, rows = [np.zeros(0, int)], [np.zeros((0, MOST_PARENTS), int)]
    for group in graph.regulations:
        wanted = (row_of[group.links] < len(kept)).any(axis=1)
        factors.append(group.factors[wanted])
        spare = MOST_PARENTS - group.links.shape[1]
        rows.append(np.pad(row_of[group.links[wanted]], ((0, 0), (0, spare))))
    return np.concatenate(factors), np.concatenate(rows)
