"""The paper's test of link usage: rank links by G within each group, and permute the labels.

The statistic is a link's largest rank less its smallest, which for two groups is the size of the
rank difference of Sedgewick et al. (2013).
"""

import math

import numpy as np

from grn_dash.core.context import Context
from grn_dash.paradigm.engine.lanes import (
    LANES,
    Lanes,
    Triple,
    aligned_zeros,
    inlined,
    kernel,
    larger,
    split_exponent,
    spread,
    store,
)
from grn_dash.paradigm.engine.triples import constant, floored, plus, read, scaled, total, write
from grn_dash.paradigm.sample_joints import unpacked

# Sized so that a tile of links, and its sums for a block of labellings, stay in the cache.
GROUPS_PER_BLOCK = 192
_TILES_AT_ONCE = 32
_SMALLEST_CELL = 1e-12


def ranks(strength: np.ndarray) -> np.ndarray:
    """Descending ranks along the last axis of non-negative float32 values; ties share the mean."""
    rows = strength.reshape(-1, strength.shape[-1])
    # Such floats order as their bits do, and a vector sort is several times faster than argsort.
    keys = np.empty((*rows.shape, 2), np.uint32)
    keys[..., 0], keys[..., 1] = np.arange(rows.shape[1]), rows.view(np.uint32)
    keys.view("<u8")[..., 0].sort(axis=1)
    result = np.empty(rows.shape, np.float32)
    _place_ranks(keys, result)
    return result.reshape(strength.shape)


@kernel
def _place_ranks(keys: np.ndarray, result: np.ndarray) -> None:
    count = keys.shape[1]
    for row in range(len(keys)):
        start = 0
        while start < count:
            end = start + 1
            while end < count and keys[row, end, 1] == keys[row, start, 1]:
                end += 1
            for place in range(start, end):
                result[row, keys[row, place, 0]] = count - (start + end - 1) / 2
            start = end


def usage_p(
    joints: np.ndarray, codes: np.ndarray, permutations: int, seed: int, context: Context
) -> np.ndarray:
    """Each link's permutation p, from `joints` (links × 3 × 3 × samples) and the samples' groups.

    The joints may be packed. A sample with a negative code is left out.
    """
    tiles, totals = _tiled(joints, np.flatnonzero(codes >= 0), context.part(0, 0.1))
    codes = codes[codes >= 0]
    # Groups are consecutive stretches of an ordering of the samples, the largest group last.
    sizes = np.bincount(codes)
    ordering = np.lexsort([codes, sizes[codes]]).astype(np.uint32)
    sizes.sort()
    per_block = GROUPS_PER_BLOCK // len(sizes)

    def rank_spreads(orderings: np.ndarray) -> np.ndarray:
        information = np.empty((len(sizes), len(orderings), len(tiles) * LANES), np.float32)
        _information(tiles, totals, orderings, sizes, np.empty_like(totals[0]), information)
        return np.ptp(ranks(information[..., : len(joints)]), axis=0)

    observed = rank_spreads(ordering[None])

    def count_as_extreme(first: int) -> np.ndarray:
        orderings = np.tile(ordering, (min(per_block, permutations - first), 1))
        orderings = np.random.default_rng([seed, first]).permuted(orderings, axis=1)
        return (rank_spreads(orderings) >= observed).sum(axis=0)

    counts = context.part(0.1, 1).map(count_as_extreme, range(0, permutations, per_block))
    return (1 + np.sum(counts, axis=0)) / (1 + permutations)


def _tiled(
    joints: np.ndarray, samples: np.ndarray, context: Context
) -> tuple[np.ndarray, np.ndarray]:
    """Tiles × samples × 3 × 3 × lanes, with a link in each lane; and its sums over samples."""
    tiles = aligned_zeros(math.ceil(len(joints) / LANES), len(samples), 3, 3, LANES)
    totals = np.empty((len(tiles), 3, 3, LANES), np.float32)

    def fill(first: int) -> None:
        for number in range(first, min(first + _TILES_AT_ONCE, len(tiles))):
            links = unpacked(joints[number * LANES : (number + 1) * LANES]).take(samples, axis=3)
            tiles[number, ..., : len(links)] = links.transpose(3, 1, 2, 0)
            totals[number] = tiles[number].sum(axis=0, dtype=float)

    context.map(fill, range(0, len(tiles), _TILES_AT_ONCE))
    return tiles, totals


@kernel
def _information(
    tiles: np.ndarray,
    totals: np.ndarray,
    orderings: np.ndarray,
    sizes: np.ndarray,
    rest: np.ndarray,
    information: np.ndarray,
) -> None:
    """Fill groups × orderings × links with mutual information, which ranks links as G does."""
    for tile in range(len(tiles)):
        for row in range(len(orderings)):
            for state in range(3):
                write(rest, state, read(totals, 3 * tile + state))
            start = 0
            for group, size in enumerate(sizes):
                down, normal, up = read(rest, 0), read(rest, 1), read(rest, 2)
                # The last group is what the others leave.
                if group < len(sizes) - 1:
                    down = normal = up = constant(0.0)
                    for place in range(start, start + size):
                        at = 3 * (tile * tiles.shape[1] + orderings[row, place])
                        down = plus(down, read(tiles, at))
                        normal = plus(normal, read(tiles, at + 1))
                        up = plus(up, read(tiles, at + 2))
                    for state, sums in enumerate((down, normal, up)):
                        write(rest, state, plus(read(rest, state), scaled(sums, spread(-1.0))))
                    start += size
                at = (group * len(orderings) + row) * len(tiles) + tile
                store(information, at, _mutual_information(down, normal, up, 1 / size))


@inlined
def _mutual_information(down: Triple, normal: Triple, up: Triple, share: float) -> Lanes:
    down = floored(scaled(down, spread(share)), _SMALLEST_CELL)
    normal = floored(scaled(normal, spread(share)), _SMALLEST_CELL)
    up = floored(scaled(up, spread(share)), _SMALLEST_CELL)
    columns = plus(plus(down, normal), up)
    weighted = _row_terms(down, columns) + _row_terms(normal, columns) + _row_terms(up, columns)
    return larger(weighted, spread(0.0))


@inlined
def _row_terms(row: Triple, columns: Triple) -> Lanes:
    expected = scaled(columns, total(row))
    return (
        row[0] * _log(row[0] / expected[0])
        + row[1] * _log(row[1] / expected[1])
        + row[2] * _log(row[2] / expected[2])
    )


@inlined
def _log(x: Lanes) -> Lanes:
    """ln x = e · ln 2 + 2 atanh((m − 1) / (m + 1)), for x = m · 2ᵉ with m within √2 of 1."""
    mantissa, exponent = split_exponent(x * spread(math.sqrt(2)))
    t = (mantissa - spread(math.sqrt(2))) / (mantissa + spread(math.sqrt(2)))
    square = t * t
    series = spread(2 / 3) + square * (spread(2 / 5) + square * spread(2 / 7))
    return exponent * spread(math.log(2)) + t * (spread(2.0) + square * series)
