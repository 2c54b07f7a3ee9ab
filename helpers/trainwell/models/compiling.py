"""How Numba compiles the training loop, and how its rows reach the processor in time.

Nothing here changes what is computed.
"""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them use vector instructions. NaN and infinity keep their
# meaning, because they are how divergence shows.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
EDITION = hashlib.sha256(SOURCES).hexdigest()[:12]
CACHE_LINE = 64  # the bytes that memory hands to the processor at a time
CACHE_CELLS = 2**17  # a table of this many numbers stays in the processor's cache


def inlined(step: Function) -> Function:
    """Compile a small step into its caller. It makes no array, so it needs no reference counts."""
    return cast(Function, numba.njit(step, forceinline=True, _nrt=False, **OPTIONS))


def compiled(loop: Function) -> Function:
    """Compile a loop on its first call, and keep the result on disk."""
    # Numba files the result under this name, and would not notice a change in another file.
    loop.__qualname__ += f"_{EDITION}"
    try:
        return cast(Function, numba.njit(loop, cache=True, nogil=True, **OPTIONS))
    except RuntimeError:  # Numba found no folder that it may write its cache to
        return cast(Function, numba.njit(loop, nogil=True, **OPTIONS))


def aligned_zeros(*shape: int) -> np.ndarray:
    """Zeros that start at the start of a cache line, where they are quickest to read."""
    size = math.prod(shape)
    spare = np.zeros(size + CACHE_LINE)
    skipped = -spare.ctypes.data % CACHE_LINE // spare.itemsize
    return spare[skipped : skipped + size].reshape(shape)


def pad(X: np.ndarray) -> np.ndarray:
    """A copy, with columns of zeros to fill each row's last line. They never move a weight."""
    table = aligned_zeros(len(X), 8 * math.ceil(X.shape[1] / 8))
    table[:, : X.shape[1]] = X
    return table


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
def fetch_ahead(X: np.ndarray, y: np.ndarray, order: np.ndarray, place: int) -> None:
    """Ask the memory for a row that we will need in a few steps.

    The processor cannot guess a shuffled order, and on a large table would spend most of its time
    waiting for rows.
    """
    row = np.intp(order[min(place + 6, len(order) - 1)])
    prefetch(y.ctypes.data + row * y.strides[0])
    for byte in range(0, X.strides[0] + CACHE_LINE - 1, CACHE_LINE):
        prefetch(X.ctypes.data + row * X.strides[0] + byte)
