"""trainwell grade: one row of points, and a folder of feedback, for each student."""

import os
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from joblib import cpu_count
from nbformat import NotebookNode

from trainwell.course.kernel import own_kernel
from trainwell.course.lessons import SOLUTIONS, CourseError, all_lessons
from trainwell.course.submissions import Assignment, Handed, read_folder
from trainwell.spreadsheet import write_sheet

try:
    from trainwell.course.marking import FeedbackWriter, mark
except ModuleNotFoundError as error:
    raise CourseError(
        f'Grading needs {error.name}. In the course\'s folder, run: pip install ".[teach]"'
    ) from None

Result = tuple[float, list[str], NotebookNode | None]


def grade_one(assignment: Assignment, folder: list[Handed], timeout: int) -> Result:
    candidates = assignment.candidates(folder)
    if not candidates:
        damaged = [f"{handed.path.name} {handed.fault}" for handed in folder if handed.fault]
        return 0, ["missing", *damaged], None
    handed = candidates[0]
    if handed.fault:
        return 0, [handed.fault], None
    notes = []
    if handed.path.stem != assignment.name or len(candidates) > 1:
        notes.append(f"graded from {handed.path.name}")
    if not assignment.own_code(handed):
        return 0, [*notes, "not attempted"], None
    notebook = assignment.notebook_for(handed)
    try:
        points, reasons = mark(notebook, timeout)
    except Exception as error:  # whatever one student's code does, the class is still graded
        return 0, [*notes, f"could not be run, so check it by hand ({error})"], None
    return points, notes + reasons, notebook


def set_aside(*paths: Path) -> None:
    """Keep earlier results, which the teacher may have edited, under a numbered name."""
    for number in count(1):
        moves = {p: p.with_name(f"old-{number}-{p.name}") for p in paths}
        if not any(new.exists() for new in moves.values()):
            break
    for old, new in moves.items():
        if old.exists():
            print(f"The earlier {old.name} is now {old.rename(new).name}.")


def grade_class(submissions: Path, out: Path, lessons: list[Path], timeout: int) -> None:
    feedback = out.with_name(f"{out.stem}-feedback")
    if not submissions.is_dir():
        raise CourseError(f"There is no folder {submissions}.")
    inside = submissions.resolve()
    if (
        out.is_dir()
        or out.resolve().is_relative_to(inside)
        or inside.is_relative_to(feedback.resolve())
    ):
        raise CourseError("--out must name a file outside the folder of submissions.")
    entries = [p for p in sorted(submissions.iterdir()) if not p.name.startswith((".", "__MACOSX"))]
    students = {path.name: read_folder(path) for path in entries if path.is_dir()}
    for stray in (path for path in entries if not path.is_dir()):
        print(f"Not graded, since it is in no student's folder: {stray.name}")

    assignments = [Assignment(solved) for solved in all_lessons(SOLUTIONS)]
    chosen = [a for a in assignments if a.name in {lesson.stem for lesson in lessons}]
    if len(chosen) < len(set(lessons)):
        raise CourseError(f"Only these have exercises: {', '.join(a.name for a in assignments)}.")
    chosen = chosen or [a for a in assignments if any(map(a.candidates, students.values()))]
    if not (students and chosen):
        raise CourseError(
            f"{submissions} needs one subfolder for each student, with their exercises."
        )

    out.parent.mkdir(parents=True, exist_ok=True)
    print(f"Grading {len(chosen)} notebook(s) for each of {len(students)} students", flush=True)
    rows, writer = [], FeedbackWriter()
    with (
        own_kernel(),
        ThreadPoolExecutor(cpu_count()) as threads,
        TemporaryDirectory(dir=out.parent) as scratch,
    ):
        jobs = {
            student: {a.name: threads.submit(grade_one, a, folder, timeout) for a in chosen}
            for student, folder in students.items()
        }
        try:
            for student, results in jobs.items():
                (pages := Path(scratch, "feedback", student)).mkdir(parents=True)
                row = report(pages, {name: job.result() for name, job in results.items()}, writer)
                rows.append(row)
                line = f"{row['student']}: {row['total']} points. {row['notes']}"
                print(f"[{len(rows)}/{len(jobs)}] {' '.join(line.split())}", flush=True)
        finally:
            threads.shutdown(cancel_futures=True)
        set_aside(out, feedback)
        Path(scratch, "feedback").rename(feedback)
    write_sheet(pd.DataFrame(rows), out)
    print(f"The grades are in {out}, and the feedback in {feedback}.")


def report(pages: Path, results: dict[str, Result], writer: FeedbackWriter) -> dict[str, object]:
    """Write one student's feedback, and return their row of the grades."""
    points, notes, summary = {}, [], []
    for name, (earned, reasons, notebook) in results.items():
        points[name] = int(earned)
        notes += [f"{name}: {', '.join(reasons)}."] * bool(reasons)
        summary += [f"{name}: {points[name]} points", *(f"  {reason}" for reason in reasons)]
        if notebook is not None:
            writer.write(notebook, pages / f"{name}.html")
    (pages / "summary.txt").write_text(
        "\n".join(summary) + "\n", encoding="utf-8", errors="replace"
    )
    student = unicodedata.normalize("NFC", os.fsencode(pages.name).decode(errors="replace"))
    return {"student": student, **points, "total": sum(points.values()), "notes": " ".join(notes)}
