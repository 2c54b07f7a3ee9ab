"""trainwell handout: the learner's version of a teacher's own solved notebook."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbformat.v4 import new_code_cell

from trainwell.course.lessons import CourseError, as_json, exercises_name
from trainwell.files import unused, write_files
from trainwell.practice.cutting import CHECK, WHY, without_solutions
from trainwell.practice.exercise import Exercise
from trainwell.practice.keys import ExerciseError
from trainwell.practice.solved import Solved
from trainwell.practice.stored import pack

BLANK_FUNCTION = r"(?m)^def (\w+).*\n(?:[ \t)].*\n|\n)*?[ \t]+# YOUR CODE HERE"
STUCK = re.compile(r" If you are stuck, add `solution=True`.*")  # in a copy of the course's own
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
    left = "\n".join(map(without_solutions, solved.code))
    to_write, checked = re.findall(BLANK_FUNCTION, left), set(CHECK.findall(left))
    names = [key.solution.__name__ for key in solved.keys.values()]
    for label, name in zip(solved.keys, names, strict=True):
        if name not in to_write:
            raise ExerciseError(
                f"Put the body of {name} between BEGIN and END SOLUTION lines, and its key in "
                "another cell."
            )
        if len(re.findall(rf"\bdef {name}\(", left)) > 1:
            raise ExerciseError(f"It defines {name} twice, and one could give the answer away.")
        if label not in checked:
            raise ExerciseError(f'It needs check("{label}") in a cell of its own, after the key.')
    if keyless := [name for name in to_write if name not in names]:
        raise ExerciseError(
            f"{keyless[0]} has no key, so it could not be graded. If it only helps a solution, put "
            "all of it between BEGIN and END HIDDEN TESTS lines."
        )
    if unknown := sorted(checked - set(solved.keys)):
        raise ExerciseError(f'It has check("{unknown[0]}"), but no key with that label.')
    return [key.exercise for key in solved.keys.values()]


def cuts_from_prose(solved: Solved) -> Iterator[str]:
    """For the teacher to proofread. A bare heading would be cut, and leave what it announces."""
    cells = solved.notebook.cells
    for number, (cell, following) in enumerate(zip(cells, [*cells[1:], None], strict=True), 1):
        kept = without_solutions(cell).splitlines()
        cut = [line for line in cell.source.splitlines() if line.strip() and line not in kept]
        if cell.cell_type == "code" or not cut:
            continue
        is_exposed = following and without_solutions(following) == following.source.strip("\n")
        if is_exposed and not re.search(r"\w", WHY.sub("", cut[-1])) and WHY.match(cut[-1]):
            raise ExerciseError(
                f"Cell {number} ends with {cut[-1]!r}, so the next cell may be a solution. Put "
                "that between BEGIN and END SOLUTION lines, or remove the heading."
            )
        text = " ".join(cut)
        yield f"cell {number}: {text if len(text) < 80 else f'{text[:45]} ... {text[-30:]}'}"


def make_handout(path: Path, folder: Path) -> None:
    with faults_of(path):
        solved = Solved(path)
        exercises, cuts = exercises_of(solved), list(cuts_from_prose(solved))
        loader = new_code_cell(LOADER.format(pack(solved.setup, exercises)), id="checks")
    loader.metadata.jupyter = {"source_hidden": True}
    notebook = solved.blank()
    if notebook.nbformat_minor < 5:  # whose cells have no ids
        del loader["id"]
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.source = CHECK.sub(r'own_check("\1")', cell.source)
    notebook.cells[0].source = STUCK.sub("", notebook.cells[0].source)
    notebook.cells.insert(notebook.cells.index(code[0]), loader)
    target = unused(folder / exercises_name(path))  # the teacher may have edited an earlier one
    write_files(folder, {target.name: as_json(notebook)})
    print(f"{target} has {len(exercises)} exercise(s): {', '.join(e.name for e in exercises)}.")
    if cuts:
        print("This prose was cut, and all the rest is in the handout:", *cuts, sep="\n  ")
