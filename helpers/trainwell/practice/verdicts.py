"""Check an exercise by the value that it gives, and name the likely mistake."""

import io
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr
from typing import Any

import numpy as np

from trainwell.lesson.text import as_text, show_markdown

RIGHT, WRONG, UNTRIED = "✓ Right.", "✗ Not yet.", "○ Not attempted yet."
# Copies of exercise 05.4 from release 0.1.0 hold the values of fits that had not converged.
CORRECTED = {
    "(0.19454, 1.0888, 'l1')": (0.19425, 1.085, "l1"),
    "(0.19454, 1.0888, 'l2')": (0.19425, 1.085, "l2"),
    "(0.0097269, 0.054442, 'l1')": (0.0097124, 0.05425, "l1"),
}


def same(found: Any, wanted: Any) -> bool:
    """Numbers agree to three digits, words in any case, and any sequence does for a tuple."""
    if isinstance(wanted, str):
        return isinstance(found, str) and found.strip().casefold() == wanted.casefold()
    try:
        if isinstance(wanted, tuple):
            return all(same(*pair) for pair in zip(found, wanted, strict=True))
        numbers = np.asarray(found, dtype=float)
    except (TypeError, ValueError):
        return False
    close = numbers.shape == np.shape(wanted) and np.allclose(numbers, wanted, 1e-3, 1e-7, True)
    return found is not None and bool(close)


def brief(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"
    with np.printoptions(precision=4, suppress=True, threshold=20):
        return f"{value:.4g}" if isinstance(value, float) else str(value)[:200]


def judge(attempt: Callable[[], Any], expect: Any, mistakes: Mapping[str, Any]) -> tuple[str, str]:
    try:
        with redirect_stderr(io.StringIO()):  # nbgrader would give nothing for a mere warning
            found = attempt()
    except NotImplementedError:
        return UNTRIED, ""
    except Exception as error:
        return WRONG, f"Your code raised {type(error).__name__}: {error}"
    if same(found, expect):
        return RIGHT, ""
    for message, value in mistakes.items():
        if same(found, value):
            return WRONG, message
    if found is None:
        return WRONG, "Your function gave back nothing. Does it end with return?"
    return WRONG, f"It gave {brief(found)}, and should give {brief(expect)}."


def corrected(value: Any) -> Any:
    return CORRECTED.get(repr(value), value)


def check(
    attempt: Callable[[], Any], expect: Any, mistakes: Mapping[str, Any] | None = None
) -> None:
    """Show a verdict, and never raise. `mistakes` maps a message to the value that earns it."""
    mistakes = {message: corrected(value) for message, value in (mistakes or {}).items()}
    verdict, why = judge(attempt, corrected(expect), mistakes)
    show_markdown(f"> **{verdict}** {as_text(why)}", f"{verdict} {why}".strip())


def require(attempt: Callable[[], Any], expect: Any) -> None:
    """A hidden test: raise unless the answer is right, without giving the right one away."""
    verdict, _ = judge(attempt, expect, {})
    if verdict != RIGHT:
        raise AssertionError(
            "not attempted" if verdict == UNTRIED else "wrong on the grading inputs"
        )
