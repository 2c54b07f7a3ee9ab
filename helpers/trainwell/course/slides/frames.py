"""Run lessons so that their sliders need no kernel. The decks and the website both show these."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from trainwell.course.kernels import client_settings, side_by_side
from trainwell.course.lessons import CourseError, read_if_notebook

DRAW_BEFOREHAND = "__import__('trainwell.lesson.sliders').lesson.sliders.beforehand.set()"


def run_with_frames(path: Path) -> nbformat.NotebookNode:
    """In the notebook's folder, where its data files are. The file itself is not changed."""
    notebook = read_if_notebook(path)
    if notebook is None:
        raise CourseError(f"{path} cannot be read as a notebook.")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(DRAW_BEFOREHAND))
    resources = {"metadata": {"path": str(path.parent)}}
    client = NotebookClient(
        notebook, resources=resources, coalesce_streams=True, **client_settings()
    )
    client.store_widget_state = False  # for which the website would fetch scripts
    begun: list[str] = []
    client.on_cell_execute = lambda cell, cell_index: begun.append(cell.source)
    try:
        client.execute()
    except CellExecutionError as error:
        reason = f"{error.ename}: {error.evalue}"
        raise CourseError(f"{path} stopped with {reason}\nin this cell:\n{begun[-1]}") from None
    except DeadKernelError:
        raise CourseError(f"{path} crashed in this cell:\n{begun[-1]}") from None
    del notebook.cells[0]
    return notebook


@contextmanager
def run_all(paths: list[Path]) -> Iterator[Iterator[tuple[Path, nbformat.NotebookNode]]]:
    with side_by_side(partial(run_with_frames, path) for path in paths) as notebooks:
        yield zip(paths, notebooks, strict=True)


def slider_html(slider: dict[str, Any]) -> str:
    """Range inputs, and a picture for each position with all but one hidden. See sliders.js."""
    parts, shown = ['<div class="frames"><div class="frame-controls">'], 0
    for name, labels, start in slider["controls"]:
        shown = shown * len(labels) + start
        parts.append(
            f'<label>{escape(name)} <input type="range" min="0" max="{len(labels) - 1}" '
            f'value="{start}" autocomplete="off" data-labels="{escape(chr(10).join(labels))}"> '
            f"<output>{escape(labels[start])}</output></label>"
        )
    parts.append("</div>")
    for place, (webp, alt) in enumerate(slider["frames"]):
        about = f'class="frame"{" hidden" if place != shown else ""}'
        if webp:
            parts.append(f'<img {about} src="data:image/webp;base64,{webp}" alt="{escape(alt)}">')
        else:  # that position raised an error
            parts.append(f"<p {about}>{escape(alt)}</p>")
    return "".join([*parts, "</div>"])
