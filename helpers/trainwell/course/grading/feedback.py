"""Put the marks into words: a student's row and pages, and the summary of the class."""

from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from trainwell.course.grading.assignment import Assignment, Marks
from trainwell.course.grading.submissions import Student
from trainwell.files import write_draft
from trainwell.practice.exercise import RIGHT, UNTRIED, Verdict

Results = dict[Assignment, Marks]
PAGES = Environment(loader=FileSystemLoader(Path(__file__).with_name("pages")), autoescape=True)


def reasons_for(marks: Marks) -> list[str]:
    verdicts = [answer.verdict for answer in marks.answers]
    if all(verdict == Verdict(UNTRIED) for verdict in verdicts):
        return [*marks.remarks, "not attempted"] if marks.is_handed_in else marks.remarks
    return marks.remarks + [
        f"exercise {number}: {verdict.message[:120].rstrip('.') or 'not attempted'}"
        for number, verdict in enumerate(verdicts, start=1)
        if verdict.mark != RIGHT
    ]


def notes_on(student: Student, results: Results, known: list[Assignment]) -> list[str]:
    """What concerns no one notebook. Other files matter only if something is missing."""
    strange = [
        w.name for w in student.works if not (w.is_lesson or any(a.may_be_for(w) for a in known))
    ]
    if not all(marks.is_handed_in for marks in results.values()):
        strange += student.other_files
    notes = student.notes[:10]
    if strange:
        more = f" and {len(strange) - 10} more" if len(strange) > 10 else ""
        notes.append(f"not understood as exercises: {', '.join(strange[:10])}{more}")
    return notes


def row_of(student: Student, results: Results, notes: list[str]) -> dict[str, object]:
    points = {assignment.name: marks.points for assignment, marks in results.items()}
    reasons = {assignment.name: reasons_for(marks) for assignment, marks in results.items()}
    lines = notes + [f"{name}: {'; '.join(found)}" for name, found in reasons.items() if found]
    each = {
        f"{assignment.name}.{number}": int(answer.verdict.mark == RIGHT)
        for assignment, marks in results.items()
        for number, answer in enumerate(marks.answers, start=1)
    }
    text = " ".join(" ".join(f"{line}." for line in lines).split())
    total = sum(points.values())
    return {
        "student": student.name,
        **points,
        "total": total,
        "notes": text,
        "id": student.id,
        **each,
    }


def write_feedback(folder: Path, results: Results, notes: list[str]) -> None:
    summary = list(notes)
    for assignment, marks in results.items():
        summary.append(f"{assignment.name}: {marks.points} of {len(marks.answers)} points")
        summary += [f"  {reason}" for reason in reasons_for(marks)]
        if marks.is_handed_in:
            page = PAGES.get_template("feedback.html").render(assignment=assignment, marks=marks)
            write_draft(folder / f"{assignment.name}.html", page)
    write_draft(folder / "summary.txt", "\n".join(summary) + "\n")


def class_summary(assignments: list[Assignment], everyone: list[Results], strays: list[str]) -> str:
    rows: list[dict[str, Any]] = []
    for assignment in assignments:
        handed_in = [r[assignment] for r in everyone if r[assignment].is_handed_in]
        for place, exercise in enumerate(assignment.exercises):
            verdicts = [marks.answers[place].verdict for marks in handed_in]
            counts = Counter(verdict.mark for verdict in verdicts)
            named = Counter(verdict.message for verdict in verdicts if verdict.is_named)
            rows.append(
                {
                    "title": f"{assignment.name}.{place + 1}",
                    "function": exercise.name,
                    "passed": counts[RIGHT],
                    "untried": counts[UNTRIED],
                    "handed_in": len(verdicts),
                    "rate": counts[RIGHT] / max(len(verdicts), 1),
                    "mistakes": named.most_common(3),
                }
            )
    missed = [row for row in rows if row["passed"] < row["handed_in"]]
    hardest = sorted(missed, key=lambda row: row["rate"])[:3]
    return PAGES.get_template("summary.html").render(
        rows=rows, hardest=hardest, students=len(everyone), strays=strays
    )
