"""A numba type of sixteen float32 values, one per sample, with ordinary arithmetic.

It is a plain LLVM vector, which becomes one AVX-512 register, two of AVX2 or four of Neon. Left
to vectorise loops over samples by itself, the compiler makes code several times slower. A set of
lanes is an integer with a bit per lane. Only `aligned_zeros` can be called from Python.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from grn_dash.core.kernels import cached_kernel

LANES = 16
ALL_LANES = 2**LANES - 1

Lanes = Any
Triple = tuple[Lanes, Lanes, Lanes]

# Kernels allocate nothing, so they can do without numba's costly reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
kernel = cached_kernel(**_OPTIONS)
inlined = njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_FLAGS = ir.VectorType(ir.IntType(1), LANES)


def aligned_zeros(*shape: int) -> np.ndarray:
    """float32 zeros whose rows of lanes each fill one cache line."""
    size = math.prod(shape)
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data % (4 * LANES) // 4
    return spare[start : start + size].reshape(shape)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _define_operator(function: Callable, instruction: str) -> None:
    @type_callable(function)
    def typing(context: Any) -> Callable:
        return lambda a, b: _lanes if a == b == _lanes else None

    @lower_builtin(function, _LanesType, _LanesType)
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=["contract"])


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [arguments[1]])


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """Read a row of a contiguous float32 array, taken as rows of `LANES`."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, signature, arguments), align=4, typ=_FLOATS)

    return _lanes(array, types.intp), code


@intrinsic
def store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    """Write the row that `load` reads."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _lanes), code


@intrinsic
def prefetch(typing: Any, array: Any, row: Any) -> Any:
    """Start to bring a row into the cache."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, number = _row(context, builder, signature, arguments), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        # For reading, into every level of the cache, as data.
        builder.call(function, [address, number(0), number(3), number(1)])

    return types.void(array, types.intp), code


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_FLOATS(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _INTEGERS(None))

    return _lanes(types.float32), code


@intrinsic
def larger(typing: Any, a: Any, b: Any) -> Any:
    """The maximum of a and b in each lane."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _lanes(_lanes, _lanes), code


@intrinsic
def exceeding(typing: Any, a: Any, b: Any) -> Any:
    """The set of lanes in which a > b."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(LANES))

    return types.uint16(_lanes, _lanes), code


@intrinsic
def choose(typing: Any, chosen: Any, a: Any, b: Any) -> Any:
    """a in the chosen lanes and b in the others."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # This emits nothing. It keeps LLVM from turning a load, a choice and a store into a masked
        # store, which is very slow on AMD's processors.
        builder.fence("acq_rel", "singlethread")
        return builder.select(builder.bitcast(arguments[0], _FLAGS), *arguments[1:])

    return _lanes(types.uint16, _lanes, _lanes), code


@intrinsic
def lane_sum(typing: Any, a: Any) -> Any:
    """The sum of the lanes."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        function = builder.module.declare_intrinsic(name, fnty=kind)
        return builder.call(function, [ir.FloatType()(0), *arguments], fastmath=["reassoc"])

    return types.float32(_lanes), code


@intrinsic
def split_exponent(typing: Any, a: Any) -> Any:
    """m in [1, 2) and e such that a = m · 2ᵉ, for a positive a."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], _INTEGERS)
        fraction = builder.and_(bits, _INTEGERS([2**23 - 1] * LANES))
        mantissa = builder.or_(fraction, _INTEGERS([127 << 23] * LANES))
        biased = builder.lshr(bits, _INTEGERS([23] * LANES))
        exponent = builder.sub(biased, _INTEGERS([127] * LANES))
        parts = builder.bitcast(mantissa, _FLOATS), builder.sitofp(exponent, _FLOATS)
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(_lanes, 2)(_lanes), code
