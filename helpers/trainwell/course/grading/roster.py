"""Merge a class list with the students who handed something in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from trainwell.course.grading.submissions import Student
from trainwell.course.lessons import CourseError
from trainwell.tables.names import TableError, folded, listing, tidy
from trainwell.tables.reading import read_as_text

# Our own headings first, then those of Moodle's and Canvas's exports.
IDS = ["id", "student id", "id number", "identifier", "학번"]
NAMES = ["name", "full name", "student", "student name", "이름", "성명"]
FIRST_NAMES, LAST_NAMES = ["first name"], ["last name", "surname"]


def read_roster(path: Path) -> list[Student]:
    try:
        rows = read_as_text(path, "id")
    except TableError as error:
        raise CourseError(f"The roster could not be read. {error}") from None
    headings = {folded(name.replace("_", " ")): name for name in rows}

    def column(choices: list[str]) -> pd.Series | None:
        found = [rows[headings[name]].fillna("").map(tidy) for name in choices if name in headings]
        return next((cells for cells in found if cells.ne("").any()), None)

    ids, names, first, last = map(column, (IDS, NAMES, FIRST_NAMES, LAST_NAMES))
    if names is None and first is not None and last is not None:
        names = first + " " + last
    if ids is None or names is None:
        raise CourseError(f"The roster needs the columns id and name, and has {listing(rows)}.")
    ids = ids.str.removeprefix("Participant ")  # in Moodle's grading worksheet
    if twice := [number for number, count in Counter(ids).items() if number and count > 1]:
        raise CourseError(f"The roster has the id {listing(twice, 5)} more than once.")
    pairs = zip(ids, names, strict=True)
    return [
        Student(name=name or number, id=number)
        for number, name in pairs
        if number or name not in ("", "Points Possible")  # a row of Canvas's
    ]


def words_of(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def has_name(handed: Student, listed: Student) -> bool:
    """With the family name first or last, and with or without spaces, as Canvas writes it."""
    words = words_of(listed.name)
    spellings = {"".join(words[n:] + words[:n]) for n in range(len(words))}
    return "".join(word for word in words_of(handed.name) if word != folded(listed.id)) in spellings


def has_id(handed: Student, listed: Student) -> bool:
    if handed.id:
        return handed.id.lstrip("0") == listed.id.lstrip("0")
    in_folder_name = rf"(?<![^\W_]){re.escape(folded(listed.id))}(?![^\W_])"
    return bool(listed.id and re.search(in_folder_name, folded(handed.name)))


def merge(handed_in: list[Student], roster: list[Student]) -> list[Student]:
    """The roster's students in its order, then the others. A doubtful match is never made.

    Names outrank ids, since a platform's own number may by chance be another student's id.
    """
    left, absent = list(handed_in), list(roster)
    rules: list[Callable[[Student, Student], bool]] = [
        lambda handed, listed: has_id(handed, listed) and has_name(handed, listed),
        has_name,
        has_id,
    ]
    for rule in rules:
        pairs = [(handed, listed) for handed in left for listed in absent if rule(handed, listed)]
        times = Counter(student for pair in pairs for student in pair)
        for handed, listed in pairs:
            if times[handed] == times[listed] == 1:
                listed.works, listed.other_files = handed.works, handed.other_files
                listed.notes = handed.notes
                if rule is has_id and words_of(handed.name) != words_of(listed.id):
                    listed.notes.append(f"matched by id alone, to the work of {handed.name}")
                left.remove(handed)
                absent.remove(listed)
    for listed in absent:
        is_doubtful = any(has_name(handed, listed) or has_id(handed, listed) for handed in left)
        listed.notes.append(
            "their work may be in a row below" if is_doubtful else "handed in nothing"
        )
    for handed in left:
        is_doubtful = any(has_name(handed, listed) or has_id(handed, listed) for listed in roster)
        handed.notes.append(
            "fits the roster, but not one row alone" if is_doubtful else "not on the roster"
        )
    return roster + left
