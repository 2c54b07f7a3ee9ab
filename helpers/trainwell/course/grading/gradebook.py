"""trainwell grade: one row of points, and a folder of feedback, for each student."""

import os
import unicodedata
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd
from nbformat import NotebookNode

from trainwell.course.grading.submissions import Assignment, Handed, read_folder
from trainwell.course.kernels import side_by_side
from trainwell.course.lessons import SOLUTIONS, CourseError, all_lessons
from trainwell.files import drafts_in, move_all, numbered, write_draft
from trainwell.spreadsheet import as_csv

try:
    from trainwell.course.grading.marking import FeedbackWriter, mark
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


def feedback_for(out: Path) -> Path:
    return out.with_name(f"{out.stem}-feedback")


def publish(grades: Path, feedback: Path, out: Path) -> Path:
    """Move the drafts into place, and return where the grades are.

    Earlier results, which the teacher may have edited, are kept under a numbered name.
    """
    earlier = [path for path in (out, feedback_for(out)) if path.exists()]
    for number in count(1):
        set_aside = [(path, path.with_name(f"old-{number}-{path.name}")) for path in earlier]
        if not any(new.exists() for _, new in set_aside):
            break
    try:
        move_all([*set_aside, (grades, out), (feedback, feedback_for(out))])
    except OSError as error:  # Windows will not move a file that is open in Excel
        print(f"The earlier results could not be moved, and stay as they are: {error}")
        out = next(p for p in numbered(out) if not (p.exists() or feedback_for(p).exists()))
        move_all([(grades, out), (feedback, feedback_for(out))])
    else:
        for old, new in set_aside:
            print(f"The earlier {old.name} is now {new.name}.")
    return out


def grade_class(submissions: Path, out: Path, lessons: list[Path], timeout: int) -> None:
    if not submissions.is_dir():
        raise CourseError(f"There is no folder {submissions}.")
    inside = submissions.resolve()
    if (
        out.is_dir()
        or out.resolve().is_relative_to(inside)
        or inside.is_relative_to(feedback_for(out).resolve())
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

    print(f"Grading {len(chosen)} notebook(s) for each of {len(students)} students", flush=True)
    jobs = [partial(grade_one, a, folder, timeout) for folder in students.values() for a in chosen]
    rows, writer = [], FeedbackWriter()
    with drafts_in(out.parent) as drafts, side_by_side(jobs) as marked:
        for student in students:
            results = {assignment.name: next(marked) for assignment in chosen}
            write_feedback(drafts / "feedback" / student, results, writer)
            rows.append(row := row_of(student, results))
            line = f"{row['student']}: {row['total']} points. {row['notes']}"
            print(f"[{len(rows)}/{len(students)}] {' '.join(line.split())}", flush=True)
        write_draft(drafts / "grades", as_csv(pd.DataFrame(rows)))
        out = publish(drafts / "grades", drafts / "feedback", out)
    print(f"The grades are in {out}, and the feedback in {feedback_for(out)}.")


def write_feedback(folder: Path, results: dict[str, Result], writer: FeedbackWriter) -> None:
    summary = []
    for name, (points, reasons, notebook) in results.items():
        summary += [f"{name}: {int(points)} points", *(f"  {reason}" for reason in reasons)]
        if notebook is not None:
            write_draft(folder / f"{name}.html", writer.page(notebook, name))
    write_draft(folder / "summary.txt", "\n".join(summary) + "\n")


def row_of(folder_name: str, results: dict[str, Result]) -> dict[str, object]:
    student = unicodedata.normalize("NFC", os.fsencode(folder_name).decode(errors="replace"))
    points = {name: int(earned) for name, (earned, _, _) in results.items()}
    notes = [
        f"{name}: {', '.join(reasons)}." for name, (_, reasons, _) in results.items() if reasons
    ]
    return {"student": student, **points, "total": sum(points.values()), "notes": " ".join(notes)}
