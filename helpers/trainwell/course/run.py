"""trainwell run: execute lessons with papermill, several at a time."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
import papermill
from nbformat.v4 import new_output

from trainwell.course.kernels import client_settings, side_by_side
from trainwell.course.lessons import CourseError, as_json, fingerprint, read_if_notebook
from trainwell.files import unused, write_files


class Outcome(NamedTuple):
    notebook: nbformat.NotebookNode | None  # as far as it ran; None if the kernel stopped
    problem: str
    seconds: float


def may_replace(path: Path) -> bool:
    """Whether nothing is there, or an earlier run's result of which nobody has edited a cell."""
    if not path.exists():
        return True
    notebook = read_if_notebook(path)
    return notebook is not None and notebook.metadata.get("trainwell_result") == fingerprint(
        notebook
    )


def share_out(parameters: dict[str, Any], lessons: list[Path]) -> dict[Path, dict[str, Any]]:
    """Give each lesson the parameters that it declares."""
    declared = {}
    for lesson in lessons:
        try:
            declared[lesson] = set(papermill.inspect_notebook(lesson.resolve()))
        except (ValueError, nbformat.ValidationError) as error:
            raise CourseError(f"{lesson} is not a notebook that can be run: {error}") from None
    known = sorted(set().union(*declared.values()))
    for name in parameters:
        if name not in known:
            raise CourseError(
                f"No lesson in this run has a parameter {name!r}. They have: {', '.join(known)}."
            )
    return {
        lesson: {name: value for name, value in parameters.items() if name in names}
        for lesson, names in declared.items()
    }


def run_lesson(lesson: Path, parameters: dict[str, Any]) -> Outcome:
    began, problem, begun = time.perf_counter(), "", []
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "result.ipynb")
        try:
            papermill.execute_notebook(
                nbformat.read(lesson, as_version=4),
                str(draft).replace("{", "{{").replace("}", "}}"),  # papermill formats this path
                parameters,
                progress_bar=False,
                request_save_on_cell_execute=False,
                on_cell_execute=lambda cell, cell_index: begun.append(cell.source),
                on_cell_error=note_error,
                **client_settings(),
            )
        except papermill.PapermillExecutionError as error:
            problem = f"{error.ename}: {error.evalue}"
        except RuntimeError as error:  # the kernel died, or never started
            problem = f"{error}, so no result was written."
            if begun:
                problem += f" It crashed or ran out of memory in this cell:\n{begun[-1]}"
        notebook = read_if_notebook(draft)
    return Outcome(notebook, problem, time.perf_counter() - began)


def note_error(cell: nbformat.NotebookNode, cell_index: int, execute_reply: dict[str, Any]) -> None:
    """Some errors, such as an unknown magic, leave no error output for papermill to report."""
    if not any(output.output_type == "error" for output in cell.outputs):
        name, message = execute_reply["content"]["ename"], execute_reply["content"]["evalue"]
        cell.outputs.append(new_output("error", ename=name, evalue=message, traceback=[]))


def save_result(notebook: nbformat.NotebookNode, path: Path) -> str:
    """Return a remark, if the result had to go under another name."""
    notebook.metadata["trainwell_result"] = fingerprint(notebook)
    if may_replace(path):
        write_files(path.parent, {path.name: as_json(notebook)})
        return ""
    other = unused(path)
    write_files(path.parent, {other.name: as_json(notebook)})
    return f" [{path.name} was edited meanwhile, so this result is {other.name}]"


def run_lessons(lessons: list[Path], out: Path, parameters: dict[str, Any]) -> bool:
    jobs = share_out(parameters, lessons)
    if len({lesson.name for lesson in jobs}) < len(jobs):
        raise CourseError("Two of these notebooks have the same file name. Run them separately.")
    for result in (out / lesson.name for lesson in jobs):
        if not may_replace(result):
            raise CourseError(
                f"{result} may hold your own work, so nothing was run. Choose another --out."
            )
    out.mkdir(parents=True, exist_ok=True)
    print(f"Running {len(jobs)} notebook(s) into {out}", flush=True)
    all_passed = True
    with side_by_side(partial(run_lesson, *job) for job in jobs.items()) as outcomes:
        for done, (lesson, outcome) in enumerate(zip(jobs, outcomes, strict=True), start=1):
            line = f"ok     {lesson.stem} ({outcome.seconds:.1f} s)"
            if outcome.problem:
                all_passed, line = False, f"FAILED {lesson.stem}: {outcome.problem}"
            if outcome.notebook is not None:
                line += save_result(outcome.notebook, out / lesson.name)
            print(f"[{done}/{len(jobs)}] {line}", flush=True)
    return all_passed
