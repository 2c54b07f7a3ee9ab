"""A solved notebook: its set-up, its keys and its worked solutions."""

import __future__

import ast
import re
from contextlib import chdir
from functools import cache, cached_property
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display

from trainwell.practice.attempts import Namespace, quietly, try_inputs
from trainwell.practice.cutting import CHECK, KEY, MARKER, WHY, learner_version, without_solutions
from trainwell.practice.keys import KEYS, ExerciseError, Key
from trainwell.practice.places import SOLUTIONS


def statements_of(cell: str) -> list[ast.stmt]:
    """A code cell's statements, without IPython's own commands."""
    code = re.sub(r"\A\s*%%(time|capture)\b.*|(?m:^%time +)", "", cell)
    tree = ast.parse(TransformerManager().transform_cell(code))
    return [s for s in tree.body if not ast.unparse(s).startswith("get_ipython()")]


def run_cell(cell: str, namespace: Namespace) -> None:
    namespace.setdefault("__name__", "__main__")
    namespace.setdefault("display", display)
    module = ast.Module(statements_of(cell), [])
    with quietly():  # the flag leaves type hints unevaluated, as a notebook may have asked
        exec(compile(module, "<cell>", "exec", __future__.annotations.compiler_flag), namespace)


@cache
def given_by(setup: str) -> Namespace:
    """The names that a set-up makes. They are shared, so pass on only copies."""
    namespace: Namespace = {}
    run_cell(setup, namespace)
    return {name: value for name, value in namespace.items() if not name.startswith("__")}


class Solved:
    """A notebook of exercises with their solutions: the course's own, or a teacher's."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_the_courses = path, path.resolve().parent == SOLUTIONS.resolve()
        try:
            self.notebook: nbformat.NotebookNode = nbformat.read(path, as_version=4)
        except Exception as error:  # a damaged file can fail in any way
            raise ExerciseError(f"{path} cannot be read as a notebook: {error}") from None
        self.code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    def blank(self) -> nbformat.NotebookNode:
        return learner_version(self.notebook)

    @cached_property
    def setup(self) -> str:
        """The code above the first answer."""
        cells: list[str] = []
        for source in map(without_solutions, self.code):
            if "# YOUR CODE HERE" in source:
                break
            cells += map(ast.unparse, statements_of(CHECK.sub("", source)))
        return "\n".join(cells)

    @cached_property
    def keys(self) -> dict[str, Key]:
        """By label, in the notebook's order. This runs its code, in its folder."""
        if not any(KEY.search(cell.source) for cell in self.code):
            raise ExerciseError("It has no Key, so it is no solved notebook. See own-exercises.md.")
        keys: dict[str, Key] = {}
        namespace: Namespace = {KEYS: keys}
        with chdir(self.path.parent):
            for number, cell in enumerate(self.code, start=1):
                before = dict(keys)
                try:
                    run_cell(CHECK.sub("", cell.source), namespace)
                except Exception as error:
                    raise ExerciseError(f"Its code cell {number} raised {error!r}.") from None
                if twice := [label for label in before if keys[label] is not before[label]]:
                    raise ExerciseError(f"It has two keys with the label {twice[0]}.")
                if not self.is_the_courses:  # whose keys the tests prove
                    for label in keys.keys() & set(CHECK.findall(cell.source)):
                        self.prove(keys[label], namespace)
        return keys

    def prove(self, key: Key, namespace: Namespace) -> None:
        """At its check, before later cells change anything, try the solution as a learner's."""
        exercise, given = key.prove(), given_by(self.setup)
        attempts = try_inputs(key.solution, exercise.inputs, key.in_place, namespace, given)
        if exercise.failures(list(attempts)):
            raise ExerciseError(
                f"The solution of {key.label} gives other results after a fresh set-up. Seed what "
                "is random, and do not change the set-up's variables in later cells."
            )

    def worked(self, label: str) -> tuple[str, str]:
        """An exercise's solution, and the explanation that follows its check."""
        cells, name = self.notebook.cells, self.keys[label].solution.__name__
        answer = next(cell.source for cell in self.code if f"def {name}(" in cell.source)
        place = next(n for n, cell in enumerate(cells) if label in CHECK.findall(cell.source))
        why = next(cell.source for cell in cells[place:] if WHY.match(cell.source))
        return MARKER.sub("", answer).strip(), why


@cache
def solved_at(path: Path) -> Solved:
    return Solved(path)


def course_notebook(label: str) -> Solved | None:
    """The course's notebook that has this exercise, such as 03.2."""
    for path in SOLUTIONS.glob("[0-9][0-9]_*.ipynb"):
        if label.startswith(f"{path.name[:2]}.") and label in solved_at(path).keys:
            return solved_at(path)
    return None
