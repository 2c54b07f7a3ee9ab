"""trainwell handout: the learner's version of a teacher's own solved notebook."""

import re
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from nbformat.v4 import new_code_cell

from trainwell.course.lessons import CourseError, as_json, exercises_name, is_ours
from trainwell.files import unused, write_files
from trainwell.practice.exercise import Exercise
from trainwell.practice.keys import ExerciseError
from trainwell.practice.solved import CHECK, Solved, without_solutions
from trainwell.practice.stored import pack

BLANK_FUNCTION = r"(?m)^def (\w+).*\n(?:[ \t)].*\n|\n)*?[ \t]+# YOUR CODE HERE"
LOADER = """# Run this cell once. It holds the checks' inputs and results.
from trainwell import load_checks

own_check = load_checks("{}")"""


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except ExerciseError as error:
        raise CourseError(f"{path}: {error}") from None
    except Exception as error:  # from a teacher's code, which can fail in any way
        raise CourseError(f"{path}: One of its keys raised {error!r}.") from None


def exercises_of(solved: Solved) -> list[Exercise]:
    """Once it is seen that each answer has a key, and each key an answer to cut out and a check."""
    blanks = map(without_solutions, solved.code)
    to_write = set(re.findall(BLANK_FUNCTION, "\n".join(blanks)))
    checked = {label for cell in solved.code for label in CHECK.findall(cell.source)}
    if not solved.keys:
        raise ExerciseError(
            "It has no Key, so it is no solved notebook. See docs/own-exercises.md."
        )
    for label, key in solved.keys.items():
        if (name := key.solution.__name__) not in to_write:
            raise ExerciseError(f"Put the body of {name} between BEGIN and END SOLUTION lines.")
        if label not in checked:
            raise ExerciseError(f'It needs a cell with check("{label}"), apart from the key.')
    if unmarked := sorted(to_write - {key.solution.__name__ for key in solved.keys.values()}):
        raise ExerciseError(f"{unmarked[0]} has no key, so it could not be graded.")
    if unknown := sorted(checked - set(solved.keys)):
        raise ExerciseError(f'It has check("{unknown[0]}"), but no key with that label.')
    with chdir(solved.path.parent):
        keys = solved.keys.values()
        return [key.exercise if is_ours(solved.path) else key.prove() for key in keys]


def make_handout(path: Path, folder: Path) -> None:
    with faults_of(path):
        solved = Solved(path)
        exercises, notebook = exercises_of(solved), solved.blank()
        loader = new_code_cell(LOADER.format(pack(solved.setup, exercises)), id="checks")
    loader.metadata.jupyter = {"source_hidden": True}
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.source = CHECK.sub(r'own_check("\1")', cell.source)
    if missing := {e.label for e in exercises} - set(
        CHECK.findall("\n".join(c.source for c in code))
    ):
        raise CourseError(f'{path}: Move check("{min(missing)}") into a cell of its own.')
    if notebook.nbformat_minor < 5:  # whose cells have no ids
        del loader["id"]
    notebook.cells.insert(notebook.cells.index(code[0]), loader)
    target = unused(folder / exercises_name(path))  # the teacher may have edited an earlier one
    write_files(folder, {target.name: as_json(notebook)})
    print(f"{target} has {len(exercises)} exercise(s): {', '.join(e.name for e in exercises)}.")
