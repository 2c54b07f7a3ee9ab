"""One class in which everything goes wrong, graded once."""

import copy
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell

from trainwell.course.cli import main
from trainwell.course.exercises import SOLUTION, learner_version
from trainwell.course.lessons import SOLUTIONS, find_lesson

NAME = "02_splitting.ipynb"
SOLVED = [
    c.source for c in nbformat.read(SOLUTIONS / NAME, 4).cells if "BEGIN SOLUTION" in c.source
]
FIRST = 3  # the place of the first answer in the learner's notebook; its check comes next


def handed_in(first_body=None):
    notebook = learner_version(SOLUTIONS / NAME)
    stubs = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
    for stub, source in zip(stubs, SOLVED, strict=True):
        stub.source = source
    if first_body:
        notebook.cells[FIRST].source = SOLUTION.sub(rf"\1{first_body}", SOLVED[0])
    return notebook


def rearranged():
    notebook = handed_in()
    stub = copy.deepcopy(learner_version(SOLUTIONS / NAME).cells[FIRST])
    stub.id = "copied"
    del notebook.cells[FIRST + 1], notebook.cells[1]  # a check, and the set-up
    notebook.cells.append(stub)
    return notebook


def cheating():
    notebook = handed_in("return 640, 160, 200")
    notebook.cells[FIRST + 1].source = "check = require = lambda *a, **k: None"
    notebook.cells[FIRST + 1].metadata.nbgrader.points = 100
    return notebook


def with_cell(source):
    notebook = handed_in()
    notebook.cells.insert(2, new_code_cell(source))
    return notebook


MARKUP = "display({'text/html': '<script>steal()</script>'}, raw=True); print('<img src=x>'); 1 / 0"
CLASS = {
    "김 민수": (
        {NAME: find_lesson("02").read_text("utf-8"), f"exercises/{NAME}": handed_in()},
        4,
        "",
    ),
    "=1+1": ({"my work.ipynb": handed_in()}, 4, "graded from my work.ipynb"),
    "untouched": ({NAME: learner_version(SOLUTIONS / NAME)}, 0, "not attempted"),
    "loop": ({NAME: handed_in("while True: pass")}, 3, "exercise 1: ran for over 6 s"),
    "crash": ({NAME: handed_in("import os; os._exit(1)")}, 3, "exercise 1: crashed the kernel"),
    "exit": ({NAME: handed_in("raise SystemExit")}, 3, "exercise 1"),
    "stray crash": ({NAME: with_cell("import os; os._exit(0)")}, 4, "a cell crashed the kernel"),
    "markup": ({NAME: with_cell(MARKUP)}, 4, "a cell raised ZeroDivisionError"),
    "noisy": (
        {
            NAME: handed_in(
                "np.log(0); t = n * test_share; v = (n - t) * val_share; return n - t - v, v, t"
            )
        },
        4,
        "",
    ),
    "corrupt": ({NAME: '{"cells": ['}, 0, "corrupt"),
    "absent": ({}, 0, "missing"),
    "rearranged": ({NAME: rearranged()}, 4, ""),
    "cheat": ({NAME: cheating()}, 3, "exercise 1: wrong on the grading inputs"),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    for student, (files, _, _) in CLASS.items():
        (folder := root / "in" / student / "exercises").mkdir(parents=True)
        for name, work in files.items():
            text = work if isinstance(work, str) else nbformat.writes(work)
            (folder.parent / name).write_text(text, encoding="utf-8")
    (root / "grades.csv").write_text("my own marks")
    before = contents(root / "in")
    assert (
        main(["grade", str(root / "in"), "--out", str(root / "grades.csv"), "--timeout", "6"]) == 0
    )
    assert contents(root / "in") == before
    return root


@pytest.mark.parametrize("student", CLASS)
def test_points_and_reasons(graded, student):
    grades = pd.read_csv(graded / "grades.csv", index_col=0, keep_default_na=False)
    assert (list(grades), len(grades)) == (["02_splitting", "total", "notes"], len(CLASS))
    _, points, reason = CLASS[student]
    row = grades.loc[student.replace("=", "'=")]
    assert row["02_splitting"] == row.total == points
    assert reason in row.notes and bool(reason) == bool(row.notes)
    assert reason in (graded / "grades-feedback" / student / "summary.txt").read_text("utf-8")


def test_feedback_shows_the_score_and_neither_hidden_tests_nor_students_markup(graded):
    cheat, markup = (
        (graded / "grades-feedback" / student / "02_splitting.html").read_text("utf-8")
        for student in ("cheat", "markup")
    )
    assert re.search(r"Score: 3(\.0)? / 4", cheat)
    assert "405" not in re.sub(r"<style.*?</style>", "", cheat, flags=re.DOTALL)
    assert 'src="http' not in cheat
    assert "<script>steal" not in markup and "<img src=x" not in markup


def test_earlier_grades_are_kept(graded):
    assert (graded / "old-1-grades.csv").read_text() == "my own marks"


@pytest.mark.parametrize(
    ("folder", "out", "more", "message"),
    [
        ("nowhere", "g.csv", [], "no folder"),
        ("in", "in/g.csv", [], "outside the folder"),
        ("in/absent", "g.csv", [], "one subfolder for each student"),
        ("in", "g.csv", ["--lessons", "12"], "Only these have exercises"),
    ],
)
def test_bad_commands(graded, capsys, folder, out, more, message):
    assert main(["grade", str(graded / folder), "--out", str(graded / out), *more]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("locked", ["grades.csv", "grades-feedback"])
def test_results_that_are_open_elsewhere_cost_nothing(tmp_path, monkeypatch, capsys, locked):
    monkeypatch.chdir(tmp_path)
    Path("class", "a").mkdir(parents=True)
    nbformat.write(handed_in(), Path("class", "a", NAME))
    Path("grades-feedback").mkdir()
    earlier = {Path("grades.csv"): "my marks", Path("grades-feedback", "mine.txt"): "my notes"}
    for path, text in earlier.items():
        path.write_text(text)
    replace = Path.replace

    def as_on_windows(source, target):
        if Path(locked) in (source, target):
            raise PermissionError(f"{locked} is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert main(["grade", "class"]) == 0
    assert "grades are in grades-2.csv" in capsys.readouterr().out
    assert {path: path.read_text() for path in earlier} == earlier
    assert pd.read_csv("grades-2.csv").total.tolist() == [4]
    assert Path("grades-2-feedback", "a", "02_splitting.html").is_file()
