"""Compare answers by the values that they hold, whatever holds them."""

import math
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

MOST_ITEMS = 100_000
TOLERANCE = 1e-3


def plain(value: Any) -> Any:
    """The value as numbers, text, lists and dicts, which JSON can carry out of a process."""
    if value is None or isinstance(value, str):
        return value and str(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, complex) and value.imag == 0:  # as np.linalg.eigvals may give
        return float(value.real)
    if isinstance(value, Mapping):
        return {name_of(key): plain(item) for key, item in value.items()}
    if isinstance(value, Set) and not hasattr(value, "mapping"):  # a dict's keys have an order
        return plain(dict.fromkeys(sorted(value, key=name_of), "in the set"))
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.ndim == 0 and array.dtype.kind != "O":
            return plain(array.item())
        value = array if array.size <= MOST_ITEMS else array.flat
    if not isinstance(value, Iterable):
        raise TypeError(f"the result's {type(value).__name__} is neither numbers nor text")
    items = list(islice(value, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise ValueError(f"the result holds over {MOST_ITEMS:,} values")
    return [plain(item) for item in items]


def name_of(key: Any) -> str:
    return str(key) if isinstance(key, str) else brief(plain(key))


def same(found: Any, wanted: Any, tolerance: float = TOLERANCE) -> bool:
    """For plain values. Words agree in any letter case, and a dict may stand for a list."""
    if isinstance(wanted, float) and isinstance(found, list) and len(found) == 1:
        found = found[0]  # one number, still in its array
    return same_shape_and_values(found, wanted, tolerance)


def same_shape_and_values(found: Any, wanted: Any, tolerance: float) -> bool:
    if isinstance(wanted, dict):
        has_keys = isinstance(found, dict) and found.keys() == wanted.keys()
        return has_keys and all(same(found[key], wanted[key], tolerance) for key in wanted)
    if isinstance(wanted, list):
        if isinstance(found, dict):
            return same(list(found.values()), wanted, tolerance) or list(found) == wanted
        has_length = isinstance(found, list) and len(found) == len(wanted)
        is_column = has_length and all(isinstance(a, list) and len(a) == 1 for a in found)
        compare = same_shape_and_values if is_column else same
        return has_length and all(
            compare(a, b, tolerance) for a, b in zip(found, wanted, strict=True)
        )
    if isinstance(wanted, str):
        return isinstance(found, str) and found.strip().casefold() == wanted.strip().casefold()
    if wanted is None or not isinstance(found, float | bool):
        return found is wanted
    both_nan = math.isnan(found) and math.isnan(wanted)
    return both_nan or math.isclose(found, wanted, rel_tol=tolerance, abs_tol=1e-7)


def brief(value: Any) -> str:
    """A plain value in a line or two."""
    if isinstance(value, float):
        return f"{round(value, 12):z.6g}"
    if isinstance(value, dict):
        parts, ends = [f"{key!r}: {brief(item)}" for key, item in value.items()], "{}"
    elif isinstance(value, list):
        parts, ends = [brief(item) for item in value[:50]], "[]"
    else:
        return repr(value)[:200]
    text = ", ".join(parts)
    if len(text) > 400 or len(value) > 50:
        text = f"{text[:400].rpartition(', ')[0]} ... ({len(value):,} in all)"
    return f"{ends[0]}{text}{ends[1]}"
