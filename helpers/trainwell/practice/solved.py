"""A solved notebook: its keys, and what is left of it when the solutions are cut out."""

import ast
import re
from contextlib import chdir
from copy import deepcopy
from functools import cache, cached_property
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display

from trainwell.practice.attempts import Namespace, quietly
from trainwell.practice.keys import KEYS, ExerciseError, Key
from trainwell.practice.places import SOLUTIONS

MARKER = re.compile(r"(?im)^[^\w\n]*(BEGIN|END)[ _]+(SOLUTIONS?|HIDDEN[ _]+TESTS?)[^\w\n]*$\n?")
WHY = re.compile(r"(?im)^[#*_> ]*(Why|Solution|Answer)[*_]*([.:]| *$)")
KEY = re.compile(r"(?m)\bKey\(|^@\w+\.(inputs|mistake)\b")
CHECK = re.compile(r"""(?m)^(?:own_)?check\(\s*["'](.+?)["'].*""")
KEPT_METADATA = {"kernelspec", "language_info", "jupyter", "slideshow", "tags"}


def statements_of(cell: str) -> list[ast.stmt]:
    """A code cell's statements, without IPython's own commands."""
    code = re.sub(r"\A\s*%%(time|capture)\b.*", "", cell)
    tree = ast.parse(TransformerManager().transform_cell(code))
    return [s for s in tree.body if not ast.unparse(s).startswith("get_ipython()")]


def run_cell(cell: str, namespace: Namespace) -> None:
    namespace.setdefault("__name__", "__main__")
    namespace.setdefault("display", display)
    with quietly():
        exec(compile(ast.Module(statements_of(cell), []), "<cell>", "exec"), namespace)


@cache
def given_by(setup: str) -> Namespace:
    """The names that a set-up makes. They are shared, so pass on only copies."""
    namespace: Namespace = {}
    run_cell(setup, namespace)
    return {name: value for name, value in namespace.items() if not name.startswith("__")}


def without_solutions(cell: nbformat.NotebookNode) -> str:
    """The cell's text, as a learner gets it. Markers that do not pair up are an error."""
    source, markers = str(cell.source), list(MARKER.finditer(cell.source))
    if [marker[1].upper() for marker in markers] != ["BEGIN", "END"] * (len(markers) // 2):
        raise ExerciseError(
            f"Its BEGIN and END lines do not pair up, near: {markers[0][0].strip()}"
        )
    for begin, end in reversed(list(zip(markers[::2], markers[1::2], strict=True))):
        stub = ""
        if cell.cell_type == "code" and begin[2].upper().startswith("SOLUTION"):
            lines = [
                line for line in source[begin.end() : end.start()].splitlines() if line.strip()
            ]
            indent = re.split(r"\S", (lines or [begin[0]])[0])[0]
            stub = f"{indent}# YOUR CODE HERE\n"
            if indent:  # outside a function, it would stop Run All
                stub += f"{indent}raise NotImplementedError()\n"
        source = source[: begin.start()] + stub + source[end.end() :]
    if "solution" in cell.metadata.get("tags", []):
        return ""
    if cell.cell_type == "code":
        return "" if KEY.search(source) else source.strip("\n")
    return WHY.split(source, maxsplit=1)[0].strip("\n")


class Solved:
    """A notebook of exercises with their solutions: the course's own, or a teacher's."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.notebook: nbformat.NotebookNode = nbformat.read(path, as_version=4)
        except Exception as error:  # a damaged file can fail in any way
            raise ExerciseError(f"{path} cannot be read as a notebook: {error}") from None
        self.code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    def blank(self) -> nbformat.NotebookNode:
        """The learner's version. Outputs, metadata and pictures could all hold an answer."""
        notebook, cells = deepcopy(self.notebook), list[nbformat.NotebookNode]()
        notebook.metadata = {k: v for k, v in notebook.metadata.items() if k in KEPT_METADATA}
        for cell in notebook.cells:
            cell.source = without_solutions(cell)
            cell.metadata = {k: v for k, v in cell.metadata.items() if k in KEPT_METADATA}
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            for name in list(cell.get("attachments", {})):
                if f"attachment:{name}" not in cell.source.replace("%20", " "):
                    del cell.attachments[name]
            if cell.source.strip():
                cells.append(cell)
        notebook.cells = cells
        return notebook

    @cached_property
    def setup(self) -> str:
        """The code above the first answer."""
        cells: list[str] = []
        for source in map(without_solutions, self.code):
            if "# YOUR CODE HERE" in source:
                break
            cells += map(ast.unparse, statements_of(source))
        return "\n".join(cells)

    @cached_property
    def keys(self) -> dict[str, Key]:
        """By label, in the notebook's order. This runs its code, in its folder."""
        namespace: Namespace = {}
        for number, cell in enumerate(self.code, start=1):
            before = dict(namespace.get(KEYS, {}))
            try:
                with chdir(self.path.parent):
                    run_cell(CHECK.sub("", cell.source), namespace)
            except Exception as error:
                raise ExerciseError(f"Its code cell {number} raised {error!r}.") from None
            for label, key in before.items():
                if namespace[KEYS][label] is not key:
                    raise ExerciseError(f"It has two keys with the label {label}.")
        return dict(namespace.get(KEYS, {}))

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
