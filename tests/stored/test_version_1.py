"""What users stored with release 0.1.0 (commit fb5a632) still works.

version-1.zip was written by that release. It holds a workspace, with the lessons' outputs cleared;
the exercises as a student with right answers hands them in; and the results of lesson 12.
"""

import json
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell

from trainwell.course.cli import main
from trainwell.course.lessons import all_lessons, fingerprint
from trainwell.course.start import course_files
from trainwell.lesson.text import FAILS
from trainwell.practice.exercise import RIGHT
from trainwell.practice.solved import Solved, course_notebook


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("version-1.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)


def shown_by(path):
    assert main(["run", str(path)]) == 0
    cells = nbformat.read(Path("runs", path.name), 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return [output.get("data", {}).get("text/plain", "") for output in outputs]


def test_start_updates_what_is_untouched_and_keeps_what_is_edited():
    mine = Path("workspace", "08_gradient_descent.ipynb")
    notebook = nbformat.read(mine, 4)
    notebook.cells.insert(3, new_code_cell("my_notes = 1"))
    nbformat.write(notebook, mine)
    before = mine.read_bytes()

    assert main(["start", "--no-lab"]) == 0
    assert mine.read_bytes() == before
    for name, newest in course_files():
        if name == mine.name:
            name = "08_gradient_descent-new.ipynb"
        assert fingerprint(nbformat.read(Path("workspace", name), 4)) == fingerprint(newest)
    assert len(list(Path("workspace").rglob("*-new*"))) == 1


def test_exercises_under_their_old_names_stay_if_they_hold_work_or_are_linked_to(capsys):
    old = Path("workspace", "exercises")
    shutil.copy("class/student/03_scaling.ipynb", old)
    lesson = nbformat.read("workspace/05_regularization.ipynb", 4)
    lesson.cells.insert(3, new_code_cell("my_notes = 1"))
    nbformat.write(lesson, "workspace/05_regularization.ipynb")
    for _ in range(2):
        assert main(["start", "--no-lab"]) == 0
    assert capsys.readouterr().out.count("exercises/03_exercises_scaling.ipynb") == 1
    kept = [path.name for path in all_lessons(old) if "exercises" not in path.name]
    assert kept == ["03_scaling.ipynb", "05_regularization.ipynb"]
    assert (old / kept[0]).read_bytes() == Path("class/student", kept[0]).read_bytes()
    assert len(all_lessons(Path("workspace", ".earlier", "exercises"))) == 9


@pytest.mark.parametrize("number", range(11))
def test_the_solutions_still_pass_the_old_checks(number, shown):
    path = all_lessons(Path("workspace", "exercises"))[number]
    setup, *cells = (cell.source for cell in Solved(path).code)
    labels = [f"{path.name[:2]}.{place}" for place in (1, 2, 3, 4)]
    solutions = [course_notebook(label).worked(label)[0] for label in labels]
    exec("\n".join([setup, *solutions, *cells[1::2]]), {})
    assert [bundle["text/plain"] for bundle in shown] == [RIGHT] * 4


def test_a_teachers_handout_from_release_0_3_0_still_checks(shown):
    cells = Solved(Path(__file__).with_name("handout-1.ipynb")).code
    for body in ("np.sqrt(np.mean((y - y_hat) ** 2))", "np.mean((y - y_hat) ** 2)"):
        code = "\n".join(cell.source for cell in cells)
        exec(code.replace("raise NotImplementedError()", f"return {body}"), {})
    assert shown[0]["text/plain"] == RIGHT and "Take its square root" in shown[1]["text/plain"]


def test_lesson_12_replaces_its_old_results():
    assert main(["run", "12", "-p", "out_dir", "results", "-p", "target", "species"]) == 0
    assert json.loads(Path("results", "report.json").read_bytes())["target"] == "species"
    assert not Path("results", "predictions.csv").exists()


@pytest.mark.audit
@pytest.mark.parametrize("number", range(11))
def test_the_lessons_run_and_their_claims_hold(number):
    shown = shown_by(all_lessons(Path("workspace"))[number])
    assert [text for text in shown if text.startswith(FAILS)] == []


@pytest.mark.audit
@pytest.mark.parametrize("number", range(11))
def test_right_answers_are_still_right(number):
    assert shown_by(all_lessons(Path("class", "student"))[number]).count(RIGHT) == 4


def test_handed_in_exercises_are_graded():
    """They are that release's solutions, and its 03.3 was wrong on a column of 0.1s."""
    assert main(["grade", "class"]) == 0
    ((total, notes),) = pd.read_csv("grades.csv")[["total", "notes"]].values
    assert total == 43 and notes.startswith("03_scaling: exercise 3: Nearly. Rounding gives")
