"""The zips that teachers download, and their class lists."""

import io
import zipfile

import openpyxl
import pytest
from classroom import NAME, grade, handed_in, write_all

from trainwell.course.grading import submissions
from trainwell.course.grading.roster import merge, read_roster
from trainwell.course.grading.submissions import Student, read_class
from trainwell.course.lessons import CourseError

WORK = handed_in()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


# The names follow Moodle's mod/assign/classes/downloader.php and Canvas's lib/content_zipper.rb.
MOODLE = {
    f"Student A_12345_assignsubmission_file/{NAME}": WORK,
    "Student A_12345_assignsubmission_onlinetext/onlinetext.html": "<p>done</p>",
    "학생 나_12346_assignsubmission_file_/all.zip": zipped({f"w/{NAME}": handed_in(done=2)}),
    "Student C_12347_assignsubmission_onlinetext_onlinetext.html": "<p>sorry</p>",
    f"Student A_12348_assignsubmission_file_{NAME}": handed_in(done=1),
}
CANVAS = {
    f"astudent_123_456_{NAME}": WORK,
    "bstudent_LATE_124_457_hw_2_1_final.zip": zipped(
        {"a.ipynb": handed_in(done=2), "__MACOSX/._a.ipynb": "?"}
    ),
    "cstudent_125_text.html": "<p>sorry</p>",
    "LATE_anon_x7Kq2_458_02_splitting-1.ipynb": handed_in(done=1),
}
FOLDERS = {f"a/{NAME}": WORK, "b/hw_03_2024_final.ipynb": WORK, "c/hw_03_2024_final.ipynb": WORK}
LAYOUTS = {
    "Moodle": (
        MOODLE,
        [
            ("Student A", "12345", 1),
            ("Student A", "12348", 1),
            ("Student C", "12347", 0),
            ("학생 나", "12346", 1),
        ],
    ),
    "Canvas": (
        CANVAS,
        [
            ("anon_x7Kq2", "anon_x7Kq2", 1),
            ("astudent", "123", 1),
            ("bstudent", "124", 1),
            ("cstudent", "125", 0),
        ],
    ),
    "folders": (FOLDERS, [("a", "", 1), ("b", "", 1), ("c", "", 1)]),
    "a zip each": (
        {"a.zip": zipped({NAME: WORK}), f"b/{NAME}": WORK},
        [("a", "", 1), ("b", "", 1)],
    ),
}


@pytest.mark.parametrize("form", ["folder", "zip", "zip of a folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_whose_files_are_whose(tmp_path, layout, form):
    files, expected = LAYOUTS[layout]
    if form == "folder":
        write_all(tmp_path / "class", files)
    else:
        top = "week 1/" if form == "zip of a folder" else ""
        write_all(tmp_path, {"class": zipped({top + name: files[name] for name in files})})
    assert [(s.name, s.id, len(s.works)) for s in read_class(tmp_path / "class")[0]] == expected


def test_a_canvas_download_with_a_roster(tmp_path):
    roster = (
        "Class list;\n\nID;Name\n007;Student B\n0125;Someone Else\n0042;Student D\n008;Student A\n"
    )
    write_all(
        tmp_path, {"class.zip": zipped(CANVAS | {"Student D.ipynb": WORK}), "roster.csv": roster}
    )
    grades = grade(tmp_path / "class.zip", "--roster", tmp_path / "roster.csv")
    assert grades.id.tolist() == ["007", "0125", "0042", "008", "anon_x7Kq2", "125"]
    assert grades.total.tolist() == [2, 0, 0, 4, 1, 0]
    reasons = [
        "handed in late",
        "no work was found",
        "see 'Student D.ipynb'",
        "",
        "no one",
        "no one",
    ]
    assert all(reason in notes for reason, notes in zip(reasons, grades.notes, strict=True))


def test_names_in_a_zip_cannot_lead_outside_the_results(tmp_path):
    files = {f"../../a/{NAME}": WORK, f"/b:*\\x\\{NAME}": WORK}
    write_all(tmp_path / "here", {"class.zip": zipped(files)})
    assert grade(tmp_path / "here" / "class.zip").total.tolist() == [4, 4]
    assert [path.name for path in tmp_path.iterdir()] == ["here"]
    assert sorted(p.name for p in tmp_path.glob("here/grades-feedback/*")) == ["a", "b__"]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (zipped({NAME: " " * 2_000_000}), "over the limit of 1 MB"),
        (zipped({"b.zip": zipped({"c.zip": zipped({NAME: WORK})})}), "2 zips within each other"),
        (zipped({NAME: WORK}, zipfile.ZIP_BZIP2), "could not be read"),
        (zipped({NAME: WORK})[:-30], "a.zip is corrupt"),
    ],
    ids=["large", "deep", "bzip2", "cut short"],
)
def test_a_zip_that_cannot_be_read_is_named(tmp_path, monkeypatch, content, note):
    monkeypatch.setattr(submissions, "MOST_NOTEBOOK_MB", 1)
    write_all(tmp_path, {"a/a.zip": content})
    (student,), _ = read_class(tmp_path)
    assert not student.works and note in student.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Student A\n",
        "\ufeffName\tID\r\nStudent A \t007\r\n\t\r\n",
        "Identifier,Full name,Status\nParticipant 007,Student A,Submitted\n",
        "First name,Last name,ID number\nStudent,A,007\n",
        "Student,ID,Section\n    Points Possible,,\nStudent A,007,1\n",
    ],
)
def test_rosters_as_they_are_saved(tmp_path, text):
    write_all(tmp_path, {"r.csv": text})
    assert [(s.id, s.name) for s in read_roster(tmp_path / "r.csv")] == [("007", "Student A")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,name\n1,a\n", "needs the columns id and name"),
        ("id,name\n1,a\n1,b\n", "'1' more than once"),
    ],
)
def test_a_bad_roster(tmp_path, text, message):
    write_all(tmp_path, {"r.csv": text})
    with pytest.raises(CourseError, match=message):
        read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize(
    ("name", "number", "row"),
    [
        ("bstudent", "1", 1),  # the name outranks a platform's own number
        ("Stúdent, B", "", 1),
        ("002", "", 1),
        ("2", "", 1),
        ("학생 나", "2", 1),
        ("Student B(0002)", "", 1),
        ("Student Twin", "4", 3),
        ("004_Student Twin", "", 3),
        ("Student Twin", "99", 4),  # either twin, so neither
        ("hw 1", "", 4),
    ],
)
def test_work_goes_to_one_row_of_the_roster_or_to_none(name, number, row):
    names = ["Student A", "Student B", "Student Twin", "Student Twin"]
    roster = [Student(name=name, id=f"00{n}") for n, name in enumerate(names, start=1)]
    merged = merge([Student(name=name, id=number, works=["work"])], roster, [])
    assert [place for place, student in enumerate(merged) if student.works] == [row]


def test_a_workbooks_ids_keep_the_zeros_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "name"), (9, "Student A"), ("010", "Student B")]:
        book.active.append(row)
    book.active["A2"].number_format = "0000"
    book.save(tmp_path / "r.xlsx")
    assert [student.id for student in read_roster(tmp_path / "r.xlsx")] == ["0009", "010"]
