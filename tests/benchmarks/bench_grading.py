"""trainwell grade beside nbgrader autograde, on a class that has done the work."""

import os
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
import pandas as pd
from joblib import cpu_count
from timing import duration, heading, row

from trainwell.course.kernels import own_kernel
from trainwell.course.lessons import SOLUTIONS, all_lessons
from trainwell.practice.cutting import CHECK
from trainwell.practice.solved import Solved

# nbgrader's test must raise on a wrong answer.
TEST = """from trainwell.practice.exercise import RIGHT
from trainwell.practice.solved import course_notebook
from trainwell.practice.verdicts import verdict_in
solved = course_notebook("{0}")
assert verdict_in(globals(), solved.keys["{0}"].exercise, solved.setup).mark == RIGHT"""


def filled_in(path):
    """With right answers, and the metadata that nbgrader needs."""
    solved = Solved(path)
    notebook = solved.blank()
    _, *cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    for answer, test in zip(cells[::2], cells[1::2], strict=True):
        (label,) = CHECK.findall(test.source)
        answer.source, test.source = solved.worked(label)[0], TEST.format(label)
        for cell, is_test in ((answer, False), (test, True)):
            cell.metadata.nbgrader = {
                "schema_version": 3,
                "grade_id": cell.id,
                "grade": is_test,
                "locked": is_test,
                "solution": not is_test,
                "task": False,
            } | ({"points": 1} if is_test else {})
    return nbformat.writes(notebook)


def write(folder, notebooks):
    folder.mkdir(parents=True)
    for name, text in notebooks.items():
        (folder / name).write_text(text, encoding="utf-8")


def seconds_for(command, folders):
    """It runs in all the folders at once."""
    began, quiet = perf_counter(), subprocess.DEVNULL
    command = [sys.executable, "-m", *command.split()]
    processes = [subprocess.Popen(command, cwd=f, stdout=quiet, stderr=quiet) for f in folders]
    assert {process.wait() for process in processes} == {0}
    return perf_counter() - began


def nbgrader_points(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as database:
        return database.execute("select sum(auto_score) from grade").fetchone()[0]


def grading():
    heading("Grading", "Students", "Notebooks each", "Ours", "nbgrader", "Speed-up")
    os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")  # nbgrader calls alembic
    solved = all_lessons(SOLUTIONS)
    for students, paths in [(30, solved[2:3]), (30, solved)]:
        notebooks = {path.name: filled_in(path) for path in paths}
        with TemporaryDirectory() as folder, own_kernel():
            courses = [Path(folder, f"course {n}") for n in range(cpu_count())]
            for course in courses:
                write(course / "source" / "work", notebooks)
            for n in range(students):
                write(Path(folder, "class", f"s{n}"), notebooks)
                write(courses[n % len(courses)] / "submitted" / f"s{n}" / "work", notebooks)
            seconds_for("nbgrader generate_assignment work --CourseDirectory.course_id=c", courses)
            ours = seconds_for("trainwell.course grade class", [folder])
            theirs = seconds_for("nbgrader autograde work --CourseDirectory.course_id=c", courses)
            points = pd.read_csv(Path(folder, "grades.csv")).total.sum()
            assert points == sum(map(nbgrader_points, courses)) == 4 * students * len(paths)
            row(students, len(paths), duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


SECTIONS = [grading]
