"""Merge a class list with the students who handed something in."""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

import openpyxl
import pandas as pd

from trainwell.course.grading.submissions import Student
from trainwell.course.lessons import CourseError
from trainwell.tables.names import TableError, folded, listing, tidy
from trainwell.tables.reading import read_as_text

# Our own headings first, then those of Moodle's and Canvas's exports.
IDS = ["id", "student id", "id number", "identifier", "학번"]
NAMES = ["name", "full name", "student", "student name", "이름", "성명"]
FIRST_NAMES, LAST_NAMES = ["first name"], ["last name", "surname"]


def padded_numbers(path: Path) -> dict[str, str]:
    """A workbook may store 9, and show it as 0009."""
    cells = (cell for row in openpyxl.load_workbook(path).worksheets[0] for cell in row)
    padded = [cell for cell in cells if re.fullmatch("0{2,}", cell.number_format)]
    return {str(cell.value): str(cell.value).zfill(len(cell.number_format)) for cell in padded}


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
    if path.suffix.lower() == ".xlsx":
        ids = ids.replace(padded_numbers(path))
    if twice := [number for number, count in Counter(ids).items() if number and count > 1]:
        raise CourseError(f"The roster has the id {listing(twice, 5)} more than once.")
    pairs = zip(ids, names, strict=True)
    return [
        Student(name=name or number, id=number)
        for number, name in pairs
        if number or name not in ("", "Points Possible")  # a row of Canvas's
    ]


@cache
def words_of(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def spellings(name: str) -> set[str]:
    """With the family name first or last, and without spaces, as Canvas writes it."""
    words = words_of(name)
    return {"".join(words[n:] + words[:n]) for n in range(len(words))}


def is_id(text: str, listed: Student) -> bool:
    return bool(listed.id) and text.lstrip("0") == "".join(words_of(listed.id)).lstrip("0")


def has_name(handed: Student, listed: Student) -> bool:
    words = [word for word in words_of(handed.name) if not is_id(word, listed)]
    return "".join(words) in spellings(listed.name)


def has_id(handed: Student, listed: Student) -> bool:
    """A platform's number; or else the folder's name, or a word of it that is no `hw 1`."""
    words = words_of(handed.id or handed.name)
    telling = [word for word in words if len(word) > 2 or has_name(handed, listed)]
    return any(is_id(text, listed) for text in ["".join(words), *telling])


def has_both(handed: Student, listed: Student) -> bool:
    return has_name(handed, listed) and has_id(handed, listed)


def resembles(name: str, listed: Student) -> bool:
    return any(spelling in "".join(words_of(name)) for spelling in spellings(listed.name))


def merge(handed_in: list[Student], roster: list[Student], strays: list[str]) -> list[Student]:
    """The roster's students in its order, then the others. A doubtful match is never made.

    A platform's own number may by chance be another student's id. So names come first, and such
    a number counts alone only if most of them are on the roster.
    """
    numbered = [handed for handed in handed_in if handed.id]
    known = [handed for handed in numbered if any(has_id(handed, listed) for listed in roster)]

    def has_trusted_id(handed: Student, listed: Student) -> bool:
        return (not handed.id or len(known) > len(numbered) / 2) and has_id(handed, listed)

    left, absent = list(handed_in), list(roster)
    for rule in (has_both, has_name, has_trusted_id):
        pairs = [(handed, listed) for handed in left for listed in absent if rule(handed, listed)]
        times = Counter(student for pair in pairs for student in pair)
        for handed, listed in pairs:
            if times[handed] == times[listed] == 1:
                listed.works, listed.other_files = handed.works, handed.other_files
                listed.notes = handed.notes
                if rule is has_trusted_id and not is_id("".join(words_of(handed.name)), listed):
                    listed.notes.append(f"matched by id alone, to the work of {handed.name}")
                left.remove(handed)
                absent.remove(listed)
    for listed in absent:
        near = [h.name for h in left if resembles(h.name, listed) or has_id(h, listed)]
        near += [name for name in strays if resembles(name, listed)]
        hint = f", but see {listing(near, 3)}" if near else ""
        listed.notes.append(f"no work was found{hint}")
    for handed in left:
        handed.notes.append("fits no one row of the roster")
    return roster + left
