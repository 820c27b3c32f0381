"""The last pass over the cohort: each sample's activities and its beliefs about each link."""

from typing import NamedTuple

import numpy as np

from grn_dash.core.context import Context
from grn_dash.paradigm.engine.block import Block
from grn_dash.paradigm.engine.cohort import Engine, Expectation
from grn_dash.paradigm.graph import MOST_PARENTS, FactorGraph
from grn_dash.paradigm.sample_joints import packed, unpacked


class Activities(NamedTuple):
    """The last E-step, the IPLs (entities × samples), and the kept links' joint beliefs."""

    expectation: Expectation
    ipl: np.ndarray
    packed_joints: np.ndarray

    @property
    def joints(self) -> np.ndarray:
        """P(parent, regulation node) in each sample: kept links × 3 × 3 × samples."""
        return unpacked(self.packed_joints)


def log_odds(beliefs: np.ndarray) -> np.ndarray:
    """log10(p / (1 − p)) of entities × 3 × samples; 1 − p is summed, since it would round."""
    return np.log10(beliefs / (beliefs[:, [1, 0, 0]] + beliefs[:, [2, 2, 1]]))


def integrated_level(posterior: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The IPL (Vaske et al. 2010), from beliefs with and without evidence.

    With L the posterior less the prior log-odds of a state, it is L(up) if up has the largest L,
    −L(down) if down has, and otherwise 0.
    """
    down, normal, up = (log_odds(posterior) - log_odds(prior)).swapaxes(0, 1)
    is_up, is_down = (up > down) & (up > normal), (down > up) & (down > normal)
    return up * is_up - down * is_down


def infer_activities(
    engine: Engine, parameters: np.ndarray, states: np.ndarray, kept: np.ndarray, context: Context
) -> Activities:
    """Each sample's IPLs, and its joint beliefs about the links listed in `kept`, in that order."""
    graph, size = engine.graph, states.shape[2]
    prior = np.empty((len(graph.active), 3, 1), np.float32)
    engine.propagate(
        parameters,
        engine.no_evidence,
        Context(),
        lambda block, _: np.copyto(prior, block.beliefs(graph.active)),
    )
    ipl = context.array("ipl", (len(graph.active), size), np.float32)
    joints = context.array("packed_joints", (len(kept), 3, 3, size), np.uint16)
    factors, rows = _joint_rows(graph, kept)

    def read(block: Block, samples: slice) -> None:
        ipl[:, samples] = integrated_level(block.beliefs(graph.active), prior)
        joints[..., samples] = packed(block.joints(factors, rows, len(kept)))

    expectation = engine.expect(parameters, states, context, read, whole=True)
    return Activities(expectation, ipl, joints)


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
