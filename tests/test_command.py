import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from trainwell.course import start
from trainwell.course.cli import main
from trainwell.course.lessons import all_lessons, find_lesson
from trainwell.course.refresh import METADATA


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_notebook(tmp_path):
    cells = [
        new_code_cell("n: int = 1", metadata={"tags": ["parameters"]}),
        new_code_cell("print(6 / n)"),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), tmp_path / "small.ipynb")
    return "small.ipynb"


def test_start_keeps_the_learners_edits(tmp_path):
    assert main(["start", "--no-lab"]) == 0
    first, second, *rest = all_lessons(tmp_path / "workspace")
    assert len(rest) + 2 == len(all_lessons())
    first.write_text("mine")
    second.unlink()
    assert main(["start", "--no-lab"]) == 0
    assert first.read_text() == "mine"
    assert nbformat.read(second, 4).cells[0].source.startswith("# 01")


@pytest.mark.parametrize("name", ["3", "03", "Scaling", "03_scaling", "03_scaling.ipynb"])
def test_names_for_a_lesson(name):
    assert find_lesson(name).name == "03_scaling.ipynb"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["99"], "no lesson '99'"), (["03", "-p", "sede", "1"], "parameter 'sede'")],
)
def test_run_refuses_before_running(arguments, message, capsys, tmp_path):
    assert main(["run", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_run_replaces_its_own_results_and_nobody_elses(small_notebook, tmp_path, capsys):
    result = tmp_path / "a {b} 결과" / small_notebook
    command = ["run", small_notebook, "--out", str(result.parent)]
    assert main([*command, "-p", "n", "0"]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().out
    assert main([*command, "-p", "n", "3"]) == 0
    notebook = nbformat.read(result, 4)
    assert notebook.cells[-1].outputs[0].text == "2.0\n"

    notebook.cells.append(new_code_cell("my_notes = 1"))
    nbformat.write(notebook, result)
    assert main(command) == 2
    assert main(["run", small_notebook, "--out", "."]) == 2
    assert "my_notes" in result.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("repeets", "20", "no parameter 'repeets'"), ("epochs", "many", "epochs must be a whole")],
)
def test_plain_papermill_stops_on_a_bad_parameter(name, value, message):
    command = [sys.executable, "-m", "papermill", find_lesson("03"), "out.ipynb", "-p", name, value]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert run.returncode != 0
    assert message in run.stderr


def test_start_says_which_lessons_have_a_newer_version(tmp_path, monkeypatch, capsys):
    main(["start", "--no-lab"])
    mine = tmp_path / "workspace" / "03_scaling.ipynb"
    mine.write_text("mine")
    main(["start", "--no-lab"])
    assert "newer" not in capsys.readouterr().out

    files = dict(start.course_files())
    files[mine.name].cells[0].source += " Improved."
    monkeypatch.setattr(start, "course_files", files.items)
    main(["start", "--no-lab"])
    assert capsys.readouterr().out.endswith("start again:\n  03_scaling.ipynb\n")
    assert mine.read_text() == "mine"
