"""Make the learner's version of a solved exercise notebook, without needing nbgrader."""

import re
from pathlib import Path

import nbformat

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION", re.DOTALL | re.MULTILINE)
HIDDEN = re.compile(r"\n*### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS", re.DOTALL)
STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"


def learner_version(solved: Path) -> nbformat.NotebookNode:
    notebook: nbformat.NotebookNode = nbformat.read(solved, as_version=4)
    notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
    for cell in notebook.cells:
        cell.metadata.pop("mistakes", None)  # these quote the solution
        if cell.cell_type == "code":
            cell.source = HIDDEN.sub("", SOLUTION.sub(STUB, cell.source))
            cell.outputs, cell.execution_count = [], None
    return notebook
