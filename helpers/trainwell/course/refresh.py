"""make refresh: re-execute the stored notebooks, keeping only what is the same on every run."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from trainwell.course.kernels import client_settings, side_by_side
from trainwell.course.lessons import NOTEBOOKS, SOLUTIONS, all_lessons, as_json
from trainwell.files import write_files
from trainwell.lesson.sliders import WIDGET_VIEW

METADATA: dict[str, Any] = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}
CELL_METADATA = {"jupyter", "slideshow", "tags"}


def normalize(notebook: nbformat.NotebookNode) -> None:
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {
            k: v for k, v in cell.metadata.items() if k in CELL_METADATA and v not in ([], {})
        }
        if cell.cell_type == "code":  # a slider needs its kernel
            cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]


def execute(path: Path) -> tuple[bytes, nbformat.NotebookNode, str]:
    """The file as it was, the notebook after its run, and the error that stopped it, if any."""
    before = path.read_bytes()
    notebook = nbformat.reads(before.decode(), as_version=4)
    try:
        NotebookClient(notebook, coalesce_streams=True, **client_settings()).execute()
    except (CellExecutionError, DeadKernelError) as error:
        return before, notebook, str(error)
    return before, notebook, ""


def refresh(paths: list[Path]) -> bool:
    """A file stays as it was if a cell fails, or if somebody saves it meanwhile."""
    all_passed = True
    with side_by_side(partial(execute, path) for path in paths) as runs:
        for path, (before, notebook, problem) in zip(paths, runs, strict=True):
            if path.read_bytes() != before:
                problem = "It was changed while it ran."
            if problem:
                all_passed = False
                print(f"FAILED {path.relative_to(NOTEBOOKS)}\n{problem}", flush=True)
                continue
            normalize(notebook)
            write_files(path.parent, {path.name: as_json(notebook)})
            print(f"ok     {path.relative_to(NOTEBOOKS)}", flush=True)
    return all_passed


def main(prefixes: list[str]) -> int:
    chosen = [
        path
        for path in all_lessons() + all_lessons(SOLUTIONS)
        if path.relative_to(NOTEBOOKS).as_posix().startswith(tuple(prefixes) or "")
    ]
    if not chosen:
        sys.exit(f"No notebook's path starts with {' or '.join(prefixes)}.")
    return 0 if refresh(chosen) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
