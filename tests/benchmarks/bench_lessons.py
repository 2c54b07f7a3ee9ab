"""The lessons, through papermill and through their sliders."""

import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook
from timing import duration, heading, race, row

from trainwell import figure
from trainwell.course.lessons import all_lessons
from trainwell.course.refresh import METADATA
from trainwell.figures import destination

BASELINE = """
import matplotlib.pyplot as plt
import sklearn.linear_model
plt.plot([0, 1]);
"""


def papermill(notebook, *parameters):
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def lessons():
    heading("Lessons under papermill", "Lesson", "Time", "One-line notebook", "Ratio")
    with TemporaryDirectory() as folder:
        baseline = Path(folder, "baseline.ipynb")
        nbformat.write(new_notebook(cells=[new_code_cell(BASELINE)], metadata=METADATA), baseline)
        for lesson in all_lessons():
            ours, peer = race(partial(papermill, lesson), partial(papermill, baseline), rounds=1)
            row(lesson.stem, duration(ours), duration(peer), f"{ours / peer:.1f}")


class Recorder:
    """Stands in for an Axes, and notes each call with its finished numbers."""

    def __init__(self, ax, panel, calls):
        self.ax, self.panel, self.calls = ax, panel, calls

    def __getattr__(self, name):
        found = getattr(self.ax, name)
        if not callable(found):
            return found

        def call(*args, **kwargs):
            self.calls.append((self.panel, name, args, kwargs))
            return found(*args, **kwargs)

        return call


def ready_made(draw, namespace):
    """A function that repeats the drawing calls of `draw`, and computes nothing."""
    calls, opening = [], []

    @contextmanager
    def recording(*args, **kwargs):
        opening.append(partial(figure, *args, **kwargs))
        with opening[0]() as axes:
            spies = [Recorder(ax, panel, calls) for panel, ax in enumerate(np.atleast_1d(axes))]
            yield spies if len(spies) > 1 else spies[0]

    def replay():
        with opening[0]() as axes:
            for panel, name, args, kwargs in calls:
                getattr(np.atleast_1d(axes)[panel], name)(*args, **kwargs)

    with patch.dict(namespace, figure=recording):
        draw()
    return replay


def sliders():
    heading("Slider moves", "Slider", "Move", "Drawing alone", "Ratio")
    destination.set(lambda picture: None)
    for lesson in all_lessons():
        namespace, found = {}, []
        cells = [cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
        with (
            patch("trainwell.slider", lambda found=found, **_: found.append),
            redirect_stdout(None),
        ):
            exec("\n".join(cells), namespace)
        for draw in found:
            ours, peer = race(draw, ready_made(draw, namespace))
            row(
                f"{lesson.name[:2]} {draw.__name__}",
                duration(ours),
                duration(peer),
                f"{ours / peer:.2f}",
            )


def first_run():
    heading("First run", "A new Python imports trainwell and fits", "Time")
    program = "import trainwell; trainwell.SingleLayerRegressor().fit([[0], [1]], [0, 1])"
    with TemporaryDirectory() as cache:
        for name in ("with an empty cache", "again"):
            began = perf_counter()
            env = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", program], env=env, check=True)
            row(name, duration(perf_counter() - began))


SECTIONS = [lessons, sliders, first_run]
