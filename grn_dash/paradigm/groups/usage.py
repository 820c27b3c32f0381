"""The paper's test of link usage: rank links by G within each group, and permute the labels.

The statistic is a link's largest rank less its smallest, which for two groups is the size of the
rank difference of Sedgewick et al. (2013).
"""

import numba
import numpy as np

from grn_dash.core.context import Context

# A block's sums over groups, for one chunk of links, fit in the processor's cache.
GROUPS_PER_BLOCK = 500
LINKS_PER_CHUNK = 64


def ranks(strength: np.ndarray) -> np.ndarray:
    """Ranks along the last axis: 1 is the strongest, and ties share their mean rank."""
    rows = strength.reshape(-1, strength.shape[-1])
    return _ranks_from_order(rows, np.argsort(rows, axis=1)).reshape(strength.shape)


@numba.njit(cache=True, nogil=True)
def _ranks_from_order(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    result = np.empty(values.shape, np.float32)
    count = values.shape[1]
    for row in range(len(values)):
        start = 0
        while start < count:
            end = start + 1
            while end < count and values[row, order[row, end]] == values[row, order[row, start]]:
                end += 1
            for place in range(start, end):
                result[row, order[row, place]] = count - (start + end - 1) / 2
            start = end
    return result


def usage_p(
    joints: np.ndarray, codes: np.ndarray, permutations: int, seed: int, context: Context
) -> np.ndarray:
    """Each link's permutation p, from `joints` (links × 3 × 3 × samples) and samples' groups."""
    cells = joints.reshape(len(joints), 9, -1)
    totals = cells.sum(axis=-1, dtype=np.float64).astype(np.float32)
    observed = _rank_spreads(cells, totals, codes[None])
    per_block = GROUPS_PER_BLOCK // (codes.max() + 1)

    def count_as_extreme(first: int) -> np.ndarray:
        labellings = np.tile(codes, (min(per_block, permutations - first), 1))
        labellings = np.random.default_rng([seed, first]).permuted(labellings, axis=1)
        return (_rank_spreads(cells, totals, labellings) >= observed).sum(axis=0)

    counts = context.map(count_as_extreme, range(0, permutations, per_block))
    return (1 + np.sum(counts, axis=0)) / (1 + permutations)


def _rank_spreads(cells: np.ndarray, totals: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """Labellings × links. One matrix product sums every group of every labelling."""
    sizes = np.bincount(labellings[0])
    # The largest group is what the others leave of the total, which costs the least precision.
    *summed, _ = order = np.argsort(sizes, kind="stable")
    members = np.concatenate([labellings == group for group in summed]).T.astype(np.float32)
    information = np.empty((len(sizes), len(labellings), len(cells)), np.float32)
    for first in range(0, len(cells), LINKS_PER_CHUNK):
        chunk = slice(first, first + LINKS_PER_CHUNK)
        sums = cells[chunk].reshape(-1, len(members)) @ members
        groups = np.split(sums.reshape(-1, 9, members.shape[1]), len(summed), axis=-1)
        groups.append(totals[chunk, :, None] - sum(groups))
        for group, table in zip(order, groups, strict=True):
            information[group, :, chunk] = _information(table / np.float32(sizes[group])).T
    return np.ptp(ranks(information), axis=0)


def _information(p: np.ndarray) -> np.ndarray:
    """Mutual information of links × 9 × labellings, which ranks links as G does.

    This is `joint_statistics.g_statistic` with the long axis innermost, many times faster.
    """
    np.maximum(p, np.float32(1e-12), out=p)
    table = p.reshape(len(p), 3, 3, -1)
    return _p_log_p(p) - _p_log_p(table.sum(axis=1)) - _p_log_p(table.sum(axis=2))


def _p_log_p(p: np.ndarray) -> np.ndarray:
    return np.einsum("lsp,lsp->lp", p, np.log(p))
