"""The kinds of drawing that lessons repeat. Each draws on the axes that `figure` gives."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from trainwell.lesson.figures import OTHERS, TEST, TRAIN, VAL

__all__ = [
    "CLASS_COLOURS",
    "OTHERS",
    "TEST",
    "TRAIN",
    "VAL",
    "classes",
    "contours",
    "curves",
    "parts",
    "path",
    "spread",
]

CLASS_COLOURS, CLASS_MARKERS = [OTHERS[1], OTHERS[0], OTHERS[2]], "^os"
PART_COLOURS = {"training": TRAIN, "validation": VAL, "test": TEST}


def first_word(label: object) -> str:
    return str(label).partition(" ")[0].rstrip(",:")


def colour_of(label: object, place: int) -> str:
    """A label such as "validation" or "validation loss" gets its part's own colour."""
    return PART_COLOURS.get(first_word(label), OTHERS[place % len(OTHERS)])


def curves(ax: Axes, lines: Mapping[Any, ArrayLike], x: ArrayLike | None = None) -> None:
    """One curve a label, against 1, 2, 3, ... unless `x` is given.

    A table of runs (rows) becomes its median, in a band that holds the middle 90% of the runs.
    """
    for place, (label, values) in enumerate(lines.items()):
        runs, colour = np.atleast_2d(values), colour_of(label, place)
        steps = np.arange(1, runs.shape[1] + 1) if x is None else x
        low, middle, high = np.percentile(runs, [5, 50, 95], axis=0)
        ax.plot(steps, middle, color=colour, label=str(label))
        if len(runs) > 1:
            ax.fill_between(steps, low, high, color=colour, alpha=0.17, linewidth=0)


def spread(ax: Axes, runs: Mapping[Any, ArrayLike], reference: float | None = None) -> None:
    """One strip of dots a label, with the mean and the middle 90% marked below it."""
    for place, (label, values) in enumerate(runs.items()):
        dots = np.asarray(values, dtype=float)
        jitter = 0.4 * (np.arange(len(dots)) * 0.618 % 1) - 0.32  # so that tied runs all show
        colour = PART_COLOURS.get(first_word(label)) or colour_of(ax.get_xlabel(), 3)
        ax.plot(dots, place + jitter, "o", color=colour, alpha=0.45, ms=5, mew=0)
        ax.plot(np.percentile(dots, [5, 95]), [place + 0.24] * 2, "k", label="middle 90% of runs")
        ax.plot(dots.mean(), place + 0.24, "kD", mfc="white", mew=2, ms=7, label="mean")
    if reference is not None:
        ax.axvline(reference, color="grey", linestyle=":", zorder=0)
    ax.set_yticks(range(len(runs)), [str(label) for label in runs])
    ax.set_ylim(len(runs) - 0.5, -0.5)


def grid_over(ax: Axes, size: int) -> np.ndarray:
    """Points that cover the axes, shaped (size, size, 2)."""
    sides = [np.linspace(*limits, size) for limits in (ax.get_xlim(), ax.get_ylim())]
    return np.stack(np.meshgrid(*sides), axis=-1)


def classes(
    ax: Axes,
    X: np.ndarray,
    y: np.ndarray,
    predict: Callable[[np.ndarray], np.ndarray] | None = None,
    names: Sequence[str] = ("malignant", "benign"),
) -> None:
    """Two features, marked by class. With `predict`, the plane is shaded by its answers."""
    for code, name in enumerate(names):
        style: dict[str, Any] = {"color": CLASS_COLOURS[code], "ms": 6, "mec": "white", "mew": 0.4}
        ax.plot(*X[y == code].T, CLASS_MARKERS[code], label=name, **style)
    if predict is not None:
        grid = grid_over(ax, 400)
        answers = np.reshape(predict(grid.reshape(-1, 2)), grid.shape[:2]).astype(int)
        shades = ListedColormap(CLASS_COLOURS)
        ax.imshow(
            answers, cmap=shades, vmin=0, vmax=2, alpha=0.15, origin="lower", aspect="auto",
            extent=(*ax.get_xlim(), *ax.get_ylim()), interpolation="nearest",
        )  # fmt: skip


def contours(
    ax: Axes, loss: Callable[[np.ndarray], float], x: tuple[float, float], y: tuple[float, float]
) -> None:
    """A map of `loss`, a function of a pair of numbers, over these ranges. Darker is lower."""
    ax.set(xlim=x, ylim=y)
    grid = grid_over(ax, 45)
    heights = np.apply_along_axis(loss, 2, grid)
    levels = heights.min() + np.ptp(heights) * np.linspace(0, 1, 13) ** 2  # evenly spaced in a bowl
    across, up = grid[..., 0], grid[..., 1]
    greys = [str(shade) for shade in np.linspace(0.72, 1, 12)]
    ax.contourf(across, up, heights, levels, colors=greys)
    ax.contour(across, up, heights, levels[1:], colors="0.6", linewidths=0.6)


def path(ax: Axes, points: ArrayLike, label: str = "path", colour: str = OTHERS[0]) -> None:
    """The steps of a descent through two parameters, with its start and end marked."""
    steps = np.asarray(points)
    few = len(steps) < 200
    width = 1.6 if few else 0.9 if len(steps) < 2000 else 0.4
    ax.plot(*steps.T, "o-" if few else "-", color=colour, lw=width, ms=4)
    ax.plot([], [], color=colour, label=label)  # a hairline would not show in the legend
    if ax.viewLim.contains(*steps[0]) or ax.get_autoscale_on():
        ax.plot(*steps[0], "o", color="white", mec="black", ms=9, label="start")
    ax.plot(*steps[-1], "*", color="white", mec=colour, mew=2, ms=17, label="end", zorder=5)


def parts(ax: Axes, splits: Mapping[str, Mapping[str, ArrayLike]]) -> None:
    """One bar a split, in which each row number has the colour of the part that holds it."""
    for place, split in enumerate(splits.values()):
        for part, rows in split.items():
            ordered = np.sort(rows)
            runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
            bars = [(run[0], len(run)) for run in runs]
            colour = PART_COLOURS.get(part, "0.6")
            ax.broken_barh(bars, (place - 0.38, 0.76), facecolor=colour, linewidth=0, label=part)
    ax.set_yticks(range(len(splits)), list(splits))
    ax.set_ylim(len(splits) - 0.5, -0.5)
