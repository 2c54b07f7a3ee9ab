"""trainwell grade: a row of points and a folder of feedback for each student, and a summary."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pandas as pd
from joblib import cpu_count

from trainwell.course.grading.assignment import Assignment
from trainwell.course.grading.feedback import (
    Results,
    class_summary,
    notes_on,
    row_of,
    write_feedback,
)
from trainwell.course.grading.roster import merge, read_roster
from trainwell.course.grading.submissions import Student, read_class
from trainwell.course.kernels import result_of
from trainwell.course.lessons import SOLUTIONS, CourseError, all_lessons, solved_version
from trainwell.files import drafts_in, move_all, numbered, unused, write_draft
from trainwell.spreadsheet import as_csv


def outputs_for(out: Path) -> list[Path]:
    """The grades, the feedback and the summary."""
    return [out, out.with_name(f"{out.stem}-feedback"), out.with_name(f"{out.stem}-summary.html")]


def publish(drafts: list[Path], out: Path) -> Path:
    """Move the drafts into place, and return where the grades are.

    Earlier results, which the teacher may have edited, are kept under a numbered name.
    """
    earlier = [path for path in outputs_for(out) if path.exists()]
    for number in count(1):
        set_aside = [(path, path.with_name(f"old-{number}-{path.name}")) for path in earlier]
        if not any(new.exists() for _, new in set_aside):
            break
    try:
        move_all([*set_aside, *zip(drafts, outputs_for(out), strict=True)])
    except OSError as error:  # Windows will not move a file that is open in Excel
        print(f"The earlier results could not be moved, and stay as they are: {error}")
        out = next(p for p in numbered(out) if not any(map(Path.exists, outputs_for(p))))
        move_all(list(zip(drafts, outputs_for(out), strict=True)))
    else:
        for old, new in set_aside:
            print(f"The earlier {old.name} is now {new.name}.")
    return out


def folder_name(student: Student) -> str:
    """One that any system allows, whatever a zip or a roster calls the student."""
    name = student.name if student.id in ("", student.name) else f"{student.name}_{student.id}"
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[:60].strip(". ") or "_"


def choose_assignments(
    lessons: list[Path], ours: list[Assignment], students: list[Student]
) -> list[Assignment]:
    if not lessons:
        works = [work for student in students for work in student.works]
        if own := [work.name for work in works if work.is_from_a_handout]:
            raise CourseError(
                f"{own[0]} comes from trainwell handout, so give its solved notebook in --lessons. "
                "To grade the course's own exercises, give their numbers there."
            )
        return [assignment for assignment in ours if any(map(assignment.is_surely_for, works))]
    paths = list(dict.fromkeys(map(solved_version, lessons)))
    if len({path.stem for path in paths}) < len(paths):
        raise CourseError("Two of the notebooks in --lessons have one name, so rename one.")
    return [Assignment(path) for path in paths]


def grade_class(
    submissions: Path, out: Path, lessons: list[Path], timeout: int, roster: Path | None
) -> None:
    inside = submissions.resolve()
    if (
        out.is_dir()
        or out.resolve().is_relative_to(inside)
        or inside.is_relative_to(outputs_for(out)[1].resolve())
    ):
        raise CourseError("--out must name a file outside the folder of submissions.")
    listed = read_roster(roster) if roster else None
    students, strays = read_class(submissions)
    for stray in strays:
        print(f"Not graded, since it is in no student's folder: {stray}")
    ours = [Assignment(path) for path in all_lessons(SOLUTIONS)]
    chosen = choose_assignments(lessons, ours, students)
    if not (students and chosen):
        raise CourseError(
            f"{submissions} needs one subfolder for each student, with their exercises, or the "
            "layout of a Moodle or Canvas download. For exercises of your own, add --lessons."
        )
    if listed is not None:
        students = merge(students, listed, strays)
    print(f"Grading {len(chosen)} notebook(s) for each of {len(students)} students", flush=True)
    for assignment in chosen:
        assignment.prepare()

    rows, everyone, stopping = [], list[Results](), threading.Event()
    with drafts_in(out.parent) as folder, ThreadPoolExecutor(cpu_count()) as threads:
        grades, feedback, summary = drafts = outputs_for(folder / "grades")
        try:
            jobs = [
                {a: threads.submit(a.grade, student.works, timeout, stopping) for a in chosen}
                for student in students
            ]
            for student, theirs in zip(students, jobs, strict=True):
                everyone.append(results := {a: result_of(job) for a, job in theirs.items()})
                notes = notes_on(student, results, chosen + ours)
                write_feedback(unused(feedback / folder_name(student)), results, notes)
                rows.append(row := row_of(student, results, notes))
                line = f"{row['student']}: {row['total']} point(s). {row['notes']}"[:200]
                print(
                    f"[{len(rows)}/{len(students)}]", re.sub(r"[\x00-\x1f]", " ", line), flush=True
                )
        finally:
            stopping.set()
            threads.shutdown(cancel_futures=True)
        write_draft(grades, as_csv(pd.DataFrame(rows)))
        write_draft(summary, class_summary(chosen, everyone, strays))
        out = publish(drafts, out)
    print(
        "The grades are in {}, the feedback in {}, and a summary in {}.".format(*outputs_for(out))
    )
