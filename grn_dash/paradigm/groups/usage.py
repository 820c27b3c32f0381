"""The paper's test of link usage: rank links by G within each group, and permute the labels.

The statistic is a link's largest rank less its smallest, which for two groups is the size of the
rank difference of Sedgewick et al. (2013).
"""

import numba
import numpy as np

from grn_dash.core.context import Context

# Sized so that a tile of links, and its sums for a block of labellings, stay in the cache.
GROUPS_PER_BLOCK = 400
LINKS_PER_TILE = 16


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
    """Each link's permutation p, from `joints` (links × 3 × 3 × samples) and the samples' groups.

    A sample with a negative code is left out.
    """
    tiles = _tiled(joints, np.flatnonzero(codes >= 0))
    totals = tiles.sum(axis=1, dtype=np.float64).astype(np.float32)
    codes = codes[codes >= 0]
    # Groups are consecutive stretches of an ordering of the samples, the largest group last.
    sizes = np.bincount(codes)
    ordering = np.lexsort([codes, sizes[codes]])
    sizes.sort()
    per_block = GROUPS_PER_BLOCK // len(sizes)

    def rank_spreads(orderings: np.ndarray) -> np.ndarray:
        information = np.empty((len(sizes), len(orderings), len(tiles), LINKS_PER_TILE), np.float32)
        tables = np.empty((9, len(sizes), len(orderings), LINKS_PER_TILE), np.float32)
        for number, (tile, total) in enumerate(zip(tiles, totals, strict=True)):
            _group_means(tile, total, orderings, sizes, tables)
            information[:, :, number] = _information(tables)
        per_link = information.reshape(len(sizes), len(orderings), -1)[..., : len(joints)]
        return np.ptp(ranks(per_link), axis=0)

    observed = rank_spreads(ordering[None])

    def count_as_extreme(first: int) -> np.ndarray:
        orderings = np.tile(ordering, (min(per_block, permutations - first), 1))
        orderings = np.random.default_rng([seed, first]).permuted(orderings, axis=1)
        return (rank_spreads(orderings) >= observed).sum(axis=0)

    counts = context.map(count_as_extreme, range(0, permutations, per_block))
    return (1 + np.sum(counts, axis=0)) / (1 + permutations)


def _tiled(joints: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Tiles × samples × (cell, link), so that adding a sample to a group adds one short row."""
    count = -(-len(joints) // LINKS_PER_TILE)
    tiles = np.zeros((count, len(samples), 3, 3, LINKS_PER_TILE), np.float32)
    for number, tile in enumerate(tiles):
        links = joints[number * LINKS_PER_TILE : (number + 1) * LINKS_PER_TILE][..., samples]
        tile[..., : len(links)] = links.transpose(3, 1, 2, 0)
    return tiles.reshape(count, len(samples), -1)


@numba.njit(cache=True, nogil=True)
def _group_means(
    tile: np.ndarray, total: np.ndarray, orderings: np.ndarray, sizes: np.ndarray, means: np.ndarray
) -> None:
    """Fill `means`: cell × group × ordering × link. The last group is what the others leave."""
    for row, ordering in enumerate(orderings):
        rest, start = total.copy(), 0
        for group, size in enumerate(sizes):
            if group < len(sizes) - 1:
                sums = _row_sum(tile, ordering[start : start + size])
                rest -= sums
                start += size
            else:
                sums = rest
            share = np.float32(1 / size)
            for cell in range(9):
                for link in range(LINKS_PER_TILE):
                    means[cell, group, row, link] = share * sums[cell * LINKS_PER_TILE + link]


@numba.njit(cache=True, nogil=True)
def _row_sum(tile: np.ndarray, rows: np.ndarray) -> np.ndarray:
    sums = np.zeros(9 * LINKS_PER_TILE, np.float32)
    # Four rows at a time, so that the running sums are stored a quarter as often.
    for first in range(0, len(rows) - 3, 4):
        a, b, c, d = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        for i in range(9 * LINKS_PER_TILE):
            sums[i] += (tile[a, i] + tile[b, i]) + (tile[c, i] + tile[d, i])
    for row in rows[len(rows) // 4 * 4 :]:
        sums += tile[row]
    return sums


def _information(p: np.ndarray) -> np.ndarray:
    """Mutual information of tables whose nine cells are the first axis; it ranks links as G does.

    This is `joint_statistics.g_statistic` with the long axes innermost, many times faster.
    """
    np.maximum(p, np.float32(1e-12), out=p)
    table = p.reshape(3, 3, *p.shape[1:])
    return _p_log_p(p) - _p_log_p(table.sum(axis=0)) - _p_log_p(table.sum(axis=1))


def _p_log_p(p: np.ndarray) -> np.ndarray:
    return np.einsum("s...,s...->...", p, np.log(p))
