"""Where the lessons are, which one a name means, and whether one has changed."""

import hashlib
import json
import re
from pathlib import Path

import nbformat

from trainwell.practice.places import NOTEBOOKS as NOTEBOOKS
from trainwell.practice.places import SOLUTIONS as SOLUTIONS


class CourseError(Exception):
    """A mistake that the user can mend. The command shows it without a traceback."""


def all_lessons(folder: Path = NOTEBOOKS) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def read_if_notebook(path: Path) -> nbformat.NotebookNode | None:
    try:
        notebook: nbformat.NotebookNode = nbformat.reads(path.read_bytes().decode(), as_version=4)
        fingerprint(notebook)
    except Exception:  # a damaged file can fail in any way
        return None
    return notebook


def as_json(notebook: nbformat.NotebookNode) -> str:
    return f"{nbformat.writes(notebook)}\n"


def fingerprint(notebook: nbformat.NotebookNode) -> str:
    """The same for two notebooks whose cells have the same text, whatever their outputs."""
    sources = [cell.source for cell in notebook.cells]
    while sources and not sources[-1]:  # Shift+Enter on the last cell adds an empty one
        sources.pop()
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()


def find_lesson(name: str) -> Path:
    """The lesson meant by 3, 03, scaling or 03_scaling, or a notebook given by its path."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name)
    if name.endswith(".ipynb") and Path(name).name != name:
        raise CourseError(f"There is no file {name}.")
    for lesson in all_lessons():
        if name.lower().zfill(2) in (*lesson.stem.split("_", 1), lesson.stem, lesson.name):
            return lesson
    known = ", ".join(lesson.stem for lesson in all_lessons())
    raise CourseError(f"There is no lesson {name!r}. The lessons are: {known}.")


def is_ours(path: Path) -> bool:
    return path.resolve().parent in (NOTEBOOKS.resolve(), SOLUTIONS.resolve())


def solved_version(path: Path) -> Path:
    """A lesson of the course stands for its exercises. Any other notebook stands for itself."""
    if not is_ours(path):
        return path
    if not (SOLUTIONS / path.name).is_file():
        known = ", ".join(solved.stem for solved in all_lessons(SOLUTIONS))
        raise CourseError(f"Only these have exercises: {known}.")
    return SOLUTIONS / path.name


def exercises_name(solved: Path) -> str:
    """03_exercises_scaling.ipynb: a narrow tab shows only the start of a name."""
    return re.sub(r"^(\d+_)?", r"\1exercises_", solved.name)
