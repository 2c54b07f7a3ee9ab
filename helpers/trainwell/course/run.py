"""trainwell run: execute lessons with papermill, several at a time."""

import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from joblib import cpu_count

from trainwell.course.kernel import ENCRYPTED, own_kernel
from trainwell.course.lessons import CourseError, fingerprint


def is_untouched_result(path: Path) -> bool:
    """Whether an earlier run wrote this file, and nobody has edited a cell of it since."""
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    except Exception:  # whatever else it is, it is somebody's file
        return False
    return bool(notebook.metadata.get("trainwell_result") == fingerprint(notebook))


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


def run_lesson(lesson: Path, result: Path, parameters: dict[str, Any]) -> tuple[bool, str]:
    """Write the executed notebook, failed or not. Return whether it passed, and a line to show."""
    began, problem = time.perf_counter(), ""
    with TemporaryDirectory(dir=result.parent) as scratch:
        draft = Path(scratch, "result.ipynb").resolve()
        try:
            papermill.execute_notebook(
                nbformat.read(lesson, as_version=4),
                str(draft).replace("{", "{{").replace("}", "}}"),  # papermill formats this path
                parameters,
                progress_bar=False,
                config=ENCRYPTED,
                request_save_on_cell_execute=False,
            )
        except papermill.PapermillExecutionError as error:
            problem = f"{error.ename}: {error.evalue}"
        except RuntimeError as error:  # the kernel died, or never started
            result.unlink(missing_ok=True)
            return False, f"FAILED {lesson.stem}: {error}"
        notebook = nbformat.read(draft, as_version=4)
        notebook.metadata["trainwell_result"] = fingerprint(notebook)
        nbformat.write(notebook, draft)
        draft.replace(result)
    if problem:
        return False, f"FAILED {lesson.stem}: {problem}"
    return True, f"ok     {lesson.stem} ({time.perf_counter() - began:.1f} s)"


def run_lessons(lessons: list[Path], out: Path, parameters: dict[str, Any]) -> bool:
    jobs = share_out(parameters, lessons)
    if len({lesson.name for lesson in jobs}) < len(jobs):
        raise CourseError("Two of these notebooks have the same file name. Run them separately.")
    for result in (out / lesson.name for lesson in jobs):
        if result.exists() and not is_untouched_result(result):
            raise CourseError(
                f"{result} may hold your own work, so nothing was run. Choose another --out."
            )
    out.mkdir(parents=True, exist_ok=True)
    print(f"Running {len(jobs)} notebook(s) into {out}", flush=True)
    passed = 0
    with own_kernel(), ThreadPoolExecutor(cpu_count()) as threads:
        runs = [threads.submit(run_lesson, job, out / job.name, jobs[job]) for job in jobs]
        try:
            for done, run in enumerate(as_completed(runs), start=1):
                ok, line = run.result()
                passed += ok
                print(f"[{done}/{len(runs)}] {line}", flush=True)
        finally:
            threads.shutdown(cancel_futures=True)
    return passed == len(jobs)
