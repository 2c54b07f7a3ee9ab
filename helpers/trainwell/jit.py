"""How Numba compiles the training loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them use vector instructions. NaN and infinity keep their
# meaning, because they are how divergence shows.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}


def inlined(step: Function) -> Function:
    """Compile a small step into its caller. It makes no array, so it needs no reference counts."""
    return cast(Function, numba.njit(step, forceinline=True, _nrt=False, **OPTIONS))


def compiled(loop: Function) -> Function:
    """Compile a loop on its first call, and keep the result on disk."""
    try:
        return cast(Function, numba.njit(loop, cache=True, nogil=True, **OPTIONS))
    except RuntimeError:  # Numba found no folder that it may write its cache to
        return cast(Function, numba.njit(loop, nogil=True, **OPTIONS))


def emit_prefetch(_typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        options = [ir.IntType(32)(code) for code in (0, 3, 1)]  # to read, soon, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (pointer, *options)])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
        builder.call(function, [pointer, *options])
        return context.get_dummy_value()

    return numba.void(address), emit


prefetch: Any = (lambda _: None) if numba.config.DISABLE_JIT else intrinsic(emit_prefetch)


@inlined
def fetch_ahead(X: Array, y: Array, order: Array, place: int) -> None:
    """Ask the memory for a row that we will need shortly. This changes no result.

    The processor cannot guess a shuffled order, and on a large table would spend most of its time
    waiting for rows.
    """
    row = np.intp(order[min(place + 6, len(order) - 1)])
    prefetch(y.ctypes.data + row * y.itemsize)
    for byte in range(0, X.strides[0] + 63, 64):
        prefetch(X.ctypes.data + row * X.strides[0] + byte)
