"""trainwell grade, on a class that has done the work."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from timing import duration, heading, row

from trainwell.course.lessons import SOLUTIONS, all_lessons


def grading():
    heading("Grading", "Students", "Notebooks each", "Time")
    solved = all_lessons(SOLUTIONS)
    for students, notebooks in [(30, solved[2:3]), (3, solved)]:
        with TemporaryDirectory() as folder:
            for student in range(students):
                (theirs := Path(folder, "in", f"student {student}")).mkdir(parents=True)
                for notebook in notebooks:
                    shutil.copy(notebook, theirs)
            began = perf_counter()
            command = [sys.executable, "-m", "trainwell.course", "grade", "in"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            row(students, len(notebooks), duration(perf_counter() - began))


SECTIONS = [grading]
