"""Notebooks as students hand them in."""

import nbformat
import pandas as pd
from nbformat.v4 import new_code_cell

from trainwell.course.cli import main
from trainwell.practice.solved import course_notebook

NAME = "02_exercises_splitting.ipynb"


def solution(label):
    return course_notebook(label).worked(label)[0]


def handed_in(first=None, *, done=4, before=(), after=(), lesson="02"):
    """With `done` right answers. `first` replaces the first, and other cells can be added."""
    notebook = course_notebook(f"{lesson}.1").blank()
    stubs = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
    for number, stub in enumerate(stubs[:done], start=1):
        stub.source = solution(f"{lesson}.{number}")
    stubs[0].source = first or stubs[0].source
    notebook.cells[2:2] = map(new_code_cell, before)
    notebook.cells += map(new_code_cell, after)
    return nbformat.writes(notebook)


def write_all(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def grade(submissions, *options):
    out = submissions.parent / "grades.csv"
    assert main(["grade", str(submissions), "--out", str(out), *map(str, options)]) == 0
    return pd.read_csv(out, dtype={"id": str, "student": str}, keep_default_na=False)
