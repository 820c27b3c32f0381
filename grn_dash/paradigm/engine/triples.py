"""Arithmetic on messages and beliefs: the lanes of down, normal and up."""

import numpy as np

from grn_dash.paradigm.engine.lanes import (
    Lanes,
    Triple,
    choose,
    inlined,
    larger,
    load,
    spread,
    store,
)


@inlined
def read(array: np.ndarray, index: int) -> Triple:
    """Triple `index` of an array of rows × 3 × lanes."""
    return load(array, 3 * index), load(array, 3 * index + 1), load(array, 3 * index + 2)


@inlined
def write(array: np.ndarray, index: int, a: Triple) -> None:
    """Set the triple that `read` reads."""
    store(array, 3 * index, a[0])
    store(array, 3 * index + 1, a[1])
    store(array, 3 * index + 2, a[2])


@inlined
def constant(value: float) -> Triple:
    """The value in every state and lane."""
    return spread(value), spread(value), spread(value)


@inlined
def table_row(parameters: np.ndarray, at: int) -> Triple:
    """The three parameters from `at`, each in every lane."""
    cell = np.uintp(at)
    return (
        spread(parameters[cell]),
        spread(parameters[cell + np.uintp(1)]),
        spread(parameters[cell + np.uintp(2)]),
    )


@inlined
def plus(a: Triple, b: Triple) -> Triple:
    """a + b, state by state."""
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inlined
def times(a: Triple, b: Triple) -> Triple:
    """a · b, state by state."""
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inlined
def over(a: Triple, b: Triple) -> Triple:
    """a / b, state by state."""
    return a[0] / b[0], a[1] / b[1], a[2] / b[2]


@inlined
def scaled(a: Triple, by: Lanes) -> Triple:
    """Each state of a, times `by`."""
    return a[0] * by, a[1] * by, a[2] * by


@inlined
def total(a: Triple) -> Lanes:
    """Σ a over the states."""
    return a[0] + a[1] + a[2]


@inlined
def dot(a: Triple, b: Triple) -> Lanes:
    """Σ a · b over the states."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def normalised(a: Triple) -> Triple:
    """a / Σ a."""
    return scaled(a, spread(1.0) / total(a))


@inlined
def floored(a: Triple, floor: float) -> Triple:
    """max(a, floor), state by state."""
    return larger(a[0], spread(floor)), larger(a[1], spread(floor)), larger(a[2], spread(floor))


@inlined
def blended(a: Triple, b: Triple, share_of_b: float) -> Triple:
    """(1 − share) · a + share · b."""
    return plus(scaled(a, spread(1.0) - spread(share_of_b)), scaled(b, spread(share_of_b)))


@inlined
def chosen(lanes: int, a: Triple, b: Triple) -> Triple:
    """a in these lanes, and b in the others."""
    return choose(lanes, a[0], b[0]), choose(lanes, a[1], b[1]), choose(lanes, a[2], b[2])


@inlined
def distance(a: Triple, b: Triple) -> Lanes:
    """The largest absolute difference."""
    down, normal, up = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    zero = spread(0.0)
    rise = larger(larger(down, normal), up)
    return larger(rise, larger(larger(zero - down, zero - normal), zero - up))
