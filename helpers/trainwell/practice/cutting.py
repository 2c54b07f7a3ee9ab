"""Cut the solutions out of a solved notebook."""

import re
from copy import deepcopy

import nbformat

from trainwell.practice.keys import ExerciseError

MARKER = re.compile(r"(?im)^[^\w\n]*(BEGIN|END)[ _]+(SOLUTIONS?|HIDDEN[ _]+TESTS?)[^\w\n]*$\n?")
WHY = re.compile(r"(?im)^[#*_> ]*(Why|Solution|Answer)( [\d.]*\d)?[*_]*([.:]|\?[*_]| *$)")
FOLDED = re.compile(r"(?is)<details[^>]*>\s*<summary>[^/]*?\b(solution|answer)\b.*</details>")
KEY = re.compile(r"(?m)\bKey\(|^@\w+\.(inputs|mistake)\b")
CHECK = re.compile(r"""(?m)^(?:own_)?check\(\s*["'](.+?)["'].*""")
KEPT_METADATA = {"kernelspec", "language_info", "jupyter", "slideshow", "tags"}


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
    if "solution" in map(str.lower, cell.metadata.get("tags", [])):
        return ""
    if cell.cell_type == "code":
        return "" if KEY.search(source) else source.strip("\n")
    return WHY.split(FOLDED.sub("", source), maxsplit=1)[0].strip("\n")


def learner_version(solved: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Outputs, metadata and pictures could all hold an answer."""
    notebook, cells = deepcopy(solved), list[nbformat.NotebookNode]()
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
