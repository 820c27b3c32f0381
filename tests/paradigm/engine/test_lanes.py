"""The lanes rest on parts of numba and llvmlite that may change without notice."""

import numpy as np
import pytest
from numba import njit
from numba.core.errors import NumbaError
from numpy.testing import assert_allclose, assert_array_equal

from grn_dash.paradigm.engine.lanes import (
    LANES,
    aligned_zeros,
    choose,
    exceeding,
    inlined,
    lane_sum,
    larger,
    load,
    prefetch,
    split_exponent,
    spread,
    store,
)


def test_every_operation_equals_numpys():
    @njit
    def operate(given, found):
        prefetch(given, 1)
        a, b = load(given, 0), load(given, 1)
        mantissa, exponent = split_exponent(a)
        extremes = larger(a, b), choose(exceeding(a, b), b, a), spread(lane_sum(a))
        for row, value in enumerate((a + b, a - b, a * b, a / b, mantissa, exponent, *extremes)):
            store(found, row, value)

    a, b = given = np.random.default_rng(0).lognormal(0, 3, (2, LANES)).astype(np.float32)
    operate(given, found := aligned_zeros(9, LANES))
    mantissa, exponent = np.frexp(a)
    exact = a + b, a - b, a * b, a / b, 2 * mantissa, exponent - 1, given.max(0), given.min(0)
    assert_array_equal(found[:-1], exact)
    assert_allclose(found[-1], a.sum(), rtol=1e-6)


def test_reference_counting_is_off_so_that_nothing_can_be_allocated():
    allocate = inlined(lambda size: np.zeros(size).sum())
    with pytest.raises(NumbaError, match="NRT"):
        njit(lambda: allocate(3))()


def test_a_helper_is_inlined_and_a_choice_is_no_masked_store():
    @inlined
    def update_helper(rows, lanes):
        store(rows, 0, choose(lanes, spread(1.0), load(rows, 0)))

    @njit
    def update(rows, lanes):
        update_helper(rows, lanes)

    update(rows := aligned_zeros(1, LANES), np.uint16(0b101))
    assert list(np.flatnonzero(rows)) == [0, 2]
    (assembly,) = update.inspect_asm().values()
    code = [line for line in assembly.splitlines() if "NumbaEnv" not in line]
    assert not [line for line in code if "vmaskmov" in line or "update_helper" in line]
