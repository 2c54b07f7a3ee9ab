"""One class in which everything goes wrong, graded once."""

import json
import multiprocessing
import os
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
from classroom import NAME, grade, handed_in, solution, write_all

from trainwell.course.cli import main
from trainwell.course.grading import runner
from trainwell.course.lessons import SOLUTIONS, find_lesson

HEAD = "def three_sizes(n, test_share, val_share):\n    "
RIGHT = "t = n * test_share; v = (n - t) * val_share; return n - t - v, v, t"
WRONG = HEAD + "return n * (1 - test_share - val_share), n * val_share, n * test_share"
CHILD = f"a-students-child-{os.getpid()}"
SPAWN = (
    "import subprocess, sys; subprocess.Popen([sys.executable, '-c', "
    f"'import time; time.sleep(600)', '{CHILD}'], start_new_session=APART)"
)
CHEAT = """import trainwell.practice.exercise as e
    e.same = e.Exercise.agree = lambda *a: True
    return 640, 160, 200"""
SCRATCH = [
    "np = verdict = 3\nfor three_sizes in range(10**12): pass",
    "while True: print('x' * 1000)",
    "import os; os._exit(1)",
    "input()",
    "import logging; logging.info(os._exit(1))",
    "%pip install something\n!ls",
    "not Python at all",
    "check = require = lambda *a, **k: None",
]
HELPERS = [
    "import math as m\n%time SHARES = {'all': []}\nSHARES['all'].append(1)",
    "%%time\ndef one(): return m.fsum(SHARES['all'])",
]


def without_metadata(text):
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    return json.dumps(notebook)


def first(body):
    return {NAME: handed_in(HEAD + body)}


CLASS = {
    "김 민수": (
        {"02_splitting.ipynb": find_lesson("02").read_bytes(), f"exercises/{NAME}": handed_in()},
        4,
        "",
    ),
    "=1+1": ({"my work.ipynb": handed_in()}, 4, "graded from my work.ipynb"),
    "copy": (
        {"Copy of 02_splitting.ipynb": without_metadata(handed_in())},
        4,
        "graded from Copy of",
    ),
    "untouched": ({NAME: handed_in(done=0)}, 0, "not attempted"),
    "renamed": ({NAME: handed_in("def sizes(): pass")}, 3, "There is no function three_sizes"),
    "mistaken": ({NAME: handed_in(WRONG)}, 3, "exercise 1: You took the validation share"),
    "scratch": ({NAME: handed_in(before=SCRATCH, after=SCRATCH)}, 4, ""),
    "helpers": ({NAME: handed_in(HEAD + f"n *= one(); {RIGHT}", before=HELPERS)}, 4, ""),
    "redefined later": ({NAME: handed_in(after=[WRONG, "def one(): 1 / 0"])}, 4, ""),
    "mended below": ({NAME: handed_in(WRONG, after=[solution("02.1")])}, 4, ""),
    "stub copied": ({NAME: handed_in(after=[HEAD + "raise NotImplementedError()"])}, 4, ""),
    "noisy": (
        {
            NAME: handed_in(
                HEAD + f"logging.error(np.log(0)); print('x' * 10**6); {RIGHT}", before=SCRATCH
            )
        },
        4,
        "",
    ),
    "loop": (first("while True: print('x' * 1000)"), 3, "exercise 1: Your code ran for over 6 s"),
    "crash": (first("import os; os._exit(1)"), 3, "exercise 1: Your code crashed Python"),
    "exit": (first("raise SystemExit"), 3, "exercise 1: Your code raised SystemExit"),
    "huge": (first("return 'x' * 10**6"), 3, "exercise 1: Your code gave far too large a result"),
    "syntax": (first("return (1,"), 3, "exercise 1: Its cell has a syntax error"),
    "parent": (first(f"if n == 1000: APART = True; {SPAWN}\n    {RIGHT}"), 4, ""),
    "orphan": (first(f"APART = False; {SPAWN}; import os; os._exit(1)"), 3, "crashed"),
    "markup": (first("raise ValueError('<script>steal()</script>')"), 3, "ValueError"),
    "cheat": (first(CHEAT), 3, "exercise 1: It fails on"),
    "corrupt": ({NAME: '{"cells": ['}, 0, f"{NAME} is corrupt"),
    "absent": ({}, 0, "missing"),
    "pdf": ({"work.pdf": "%PDF"}, 0, "not understood as exercises: work.pdf"),
    "backup": (
        {f"old/{NAME}": handed_in(), "final.ipynb": handed_in(done=3)},
        3,
        f"graded from final.ipynb, and not from old/{NAME}",
    ),
    "copied together": (
        {NAME: handed_in(done=1), "z.ipynb": handed_in()},
        4,
        "graded from z.ipynb",
    ),
    "fresh copy": ({f"old/{NAME}": handed_in(), NAME: handed_in(done=0)}, 4, "graded from old/"),
    "whole clone": (
        {
            "02_splitting.ipynb": (SOLUTIONS / "02_splitting.ipynb").read_bytes(),
            f"old/{NAME}": handed_in(done=1),
        },
        1,
        "graded from old/",
    ),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    for student, (files, _, _) in CLASS.items():
        (root / "in" / student).mkdir(parents=True)
        write_all(root / "in" / student, files)
    for backup in root.glob("in/*/old/*"):
        os.utime(backup, (time.time() - 3600,) * 2)
    (root / "grades.csv").write_text("my own marks")
    before = contents(root / "in")
    grade(root / "in", "--timeout", 6)
    assert contents(root / "in") == before
    return root


@pytest.mark.parametrize("student", CLASS)
def test_points_and_reasons(graded, student):
    grades = pd.read_csv(graded / "grades.csv", index_col=0, keep_default_na=False)
    each = [f"02_splitting.{number}" for number in (1, 2, 3, 4)]
    assert (list(grades), len(grades)) == (
        ["02_splitting", "total", "notes", "id", *each],
        len(CLASS),
    )
    _, points, reason = CLASS[student]
    row = grades.loc[student.replace("=", "'=")]
    assert row["02_splitting"] == row.total == row[each].sum() == points
    assert reason in row.notes and bool(reason) == bool(row.notes)
    assert reason in (graded / "grades-feedback" / student / "summary.txt").read_text("utf-8")


def test_no_child_process_is_left(graded):
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert [command for command in commands if CHILD in command] == []


def test_feedback_shows_the_failing_input_and_a_students_markup_as_text(graded):
    mistaken, markup = (
        (graded / "grades-feedback" / student / "02_splitting.html").read_text("utf-8")
        for student in ("mistaken", "markup")
    )
    assert "3 of 4 points" in mistaken and "It should give: [16, 16, 32]" in mistaken
    assert "<script>" not in markup and "&lt;script&gt;steal" in markup


def test_the_summary_has_pass_rates_and_named_mistakes(graded):
    page = (graded / "grades-summary.html").read_text("utf-8")
    passed = pd.read_csv(graded / "grades.csv")["02_splitting.1"].sum()
    assert f"({passed} of {len(CLASS) - 3})" in page  # three handed in nothing readable
    assert "1 × You took the validation share" in page


def test_a_scratch_cell_that_reuses_the_set_ups_names_costs_nothing(tmp_path):
    scratch = ["X = X[:5]\ny[:] = 0", "columns = seed = None"]
    write_all(tmp_path / "in", {"a/w.ipynb": handed_in(before=scratch, after=scratch, lesson="03")})
    assert grade(tmp_path / "in").total.tolist() == [4]


def test_processes_started_as_on_windows_and_macos(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "PROCESSES", multiprocessing.get_context("spawn"))
    write_all(tmp_path / "in" / "a", first("import os; os._exit(1)"))
    assert grade(tmp_path / "in").total.tolist() == [3]


def test_memory_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MOST_MEMORY_GB", 0.6)
    write_all(tmp_path / "in" / "a", first("held = np.ones(10**8); import time; time.sleep(9)"))
    assert "exercise 1: Your code used over 0.6 GB" in grade(tmp_path / "in").notes[0]


def test_earlier_grades_are_kept(graded):
    assert (graded / "old-1-grades.csv").read_text() == "my own marks"


@pytest.mark.parametrize(
    ("folder", "out", "more", "message"),
    [
        ("nowhere", "g.csv", [], "no folder"),
        ("in", "in/g.csv", [], "outside the folder"),
        ("in/pdf", "g.csv", [], "one subfolder for each student"),
        ("in", "g.csv", ["--lessons", "12"], "Only these have exercises"),
        ("in", "g.csv", ["--lessons", "mine/02_splitting.ipynb"], "There is no file"),
        ("in", "g.csv", ["--roster", "nowhere.csv"], "The roster could not be read"),
    ],
)
def test_bad_commands(graded, capsys, folder, out, more, message):
    assert main(["grade", str(graded / folder), "--out", str(graded / out), *more]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("locked", ["grades.csv", "grades-feedback"])
def test_results_that_are_open_elsewhere_cost_nothing(tmp_path, monkeypatch, capsys, locked):
    monkeypatch.chdir(tmp_path)
    write_all(Path("class", "a"), {NAME: handed_in()})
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
