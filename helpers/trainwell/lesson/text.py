"""How a lesson states its results: claims, tables, and summaries of many runs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike

HOLDS, FAILS = "✓ Holds on this run:", "✗ Does not hold on this run:"
MARKUP = re.compile(r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])")  # a _ inside a word is harmless


def as_text(text: object) -> str:
    """Escape whatever Markdown, HTML or MathJax would act on."""
    escaped = MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", str(text))
    return " ".join(escaped.replace("$", "<span>&#36;</span>").split())


def show_markdown(markdown: str, plain: str | None = None) -> None:
    display({"text/markdown": markdown, "text/plain": plain or markdown}, raw=True)


def claim(condition: object, sentence: str) -> None:
    """Show a conclusion, and whether this run bears it out. A false one never raises."""
    verdict = HOLDS if np.all(np.asarray(condition)) else FAILS
    show_markdown(f"> **{verdict}** {as_text(sentence)}", f"{verdict} {sentence}")


def say(*sentences: str, alarm: bool = False) -> None:
    """Show sentences as a list. Whatever names or values they quote stay plain text."""
    if sentences:
        lines = [f"- {as_text(sentence)}" for sentence in sentences]
        if alarm:
            lines = ["> **⚠ Read this first**", ">", *(f"> {line}" for line in lines)]
        show_markdown("\n".join(lines), "\n".join(sentences))


def table(
    rows: Mapping[Any, Any], columns: Sequence[str], corner: str = "", digits: int = 3
) -> None:
    """Show one line for each item of `rows`: its name, then its values under `columns`."""

    def cell(value: object) -> str:
        return f"{value:z.{digits}f}" if isinstance(value, float | np.floating) else as_text(value)

    lines = [[as_text(corner), *map(as_text, columns)], [":--", *["--:"] * len(columns)]]
    lines += [[as_text(name), *map(cell, values)] for name, values in rows.items()]
    show_markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))


def summarize(runs: Mapping[Any, ArrayLike], what: str = "", digits: int = 3) -> None:
    """Show each list's mean, and the range that holds the middle 90% of its values."""
    arrays = {name: np.asarray(values, dtype=float) for name, values in runs.items()}
    rows = {name: [a.mean(), *np.percentile(a, [5, 95])] for name, a in arrays.items()}
    table(rows, ["mean", "5th percentile", "95th percentile"], what, digits)


def compare(runs: Mapping[Any, ArrayLike], against: Any, digits: int = 3) -> None:
    """Show paired differences: each list minus the list `against`, run by run."""
    rows = {}
    for name, values in runs.items():
        if name != against:
            gaps = np.round(np.subtract(values, runs[against]), 12)
            rows[name] = [gaps.mean(), np.sum(gaps > 0), np.sum(gaps == 0), np.sum(gaps < 0)]
    columns = ["mean difference", "runs higher", "runs tied", "runs lower"]
    table(rows, columns, f"against {against}", digits)
