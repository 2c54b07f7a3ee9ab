"""make refresh: re-execute the stored notebooks, keeping only what is the same on every run."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from joblib import cpu_count
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from trainwell.course import slides
from trainwell.course.kernel import ENCRYPTED, own_kernel
from trainwell.course.lessons import NOTEBOOKS, SOLUTIONS, all_lessons
from trainwell.sliders import WIDGET_VIEW

METADATA: dict[str, Any] = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}
CELL_METADATA = {"mistakes", "nbgrader", "slideshow", "tags"}


def metadata_for(path: Path) -> dict[str, Any]:
    return METADATA if path.parent == SOLUTIONS else METADATA | slides.METADATA


def normalize(notebook: nbformat.NotebookNode, path: Path) -> None:
    notebook.metadata = nbformat.from_dict(metadata_for(path))
    for cell in notebook.cells:
        cell.metadata = {
            k: v for k, v in cell.metadata.items() if k in CELL_METADATA and v not in ([], {})
        }
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)  # a slider needs its kernel


def refresh(path: Path) -> bool:
    """Leave the file as it was if a cell fails."""
    notebook = nbformat.read(path, as_version=4)
    try:
        NotebookClient(
            notebook, kernel_name="python3", coalesce_streams=True, config=ENCRYPTED
        ).execute()
    except CellExecutionError as error:
        print(f"FAILED {path.relative_to(NOTEBOOKS)}\n{error}", flush=True)
        return False
    normalize(notebook, path)
    nbformat.write(notebook, path)
    print(f"ok     {path.relative_to(NOTEBOOKS)}", flush=True)
    return True


def main(prefixes: list[str]) -> int:
    chosen = [
        path
        for path in all_lessons() + all_lessons(SOLUTIONS)
        if path.relative_to(NOTEBOOKS).as_posix().startswith(tuple(prefixes) or "")
    ]
    if not chosen:
        sys.exit(f"No notebook's path starts with {' or '.join(prefixes)}.")
    with own_kernel(), ThreadPoolExecutor(cpu_count()) as threads:
        return 0 if all(list(threads.map(refresh, chosen))) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
