"""Arithmetic on rows of sixteen floats, which fill one cache line.

numba leaves so short a loop scalar, so the one operation that matters is given to LLVM as vectors.
A cached kernel does not notice a change here: touch its own file too.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from engine.arrays import Floats

LANES = 16


def zeros(rows: int) -> Floats:
    """A (rows, LANES) array in which no row straddles two cache lines."""
    spare = np.zeros((rows + 1) * LANES, np.float32)
    start = -spare.ctypes.data // spare.itemsize % LANES
    return spare[start : start + rows * LANES].reshape(rows, LANES)


def _add_product(
    typing: Any, total: Any, i: Any, factor: Any, left: Any, j: Any, right: Any, k: Any
) -> Any:
    """`total[i] += factor * left[j] * right[k]` inside a kernel, for arrays made by `zeros`."""
    rows, vector = types.float32[:, ::1], ir.VectorType(ir.FloatType(), LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        total, i, factor, left, j, right, k = arguments

        def address(array: Any, row: Any) -> Any:
            data = context.make_array(rows)(context, builder, array).data
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])

        def load(array: Any, row: Any) -> Any:
            return builder.load(address(array, row), align=4, typ=vector)

        factors = vector(ir.Undefined)
        for lane in range(LANES):
            factors = builder.insert_element(factors, factor, ir.IntType(32)(lane))
        product = builder.fmul(builder.fmul(factors, load(left, j)), load(right, k))
        builder.store(builder.fadd(load(total, i), product), address(total, i), align=4)

    index = types.intp
    return types.void(rows, index, types.float32, rows, index, rows, index), generate


add_product: Any = intrinsic(_add_product)
