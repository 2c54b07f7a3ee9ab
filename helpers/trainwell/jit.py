"""How Numba compiles the training loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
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
