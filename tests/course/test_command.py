import os
import signal
import subprocess
import sys
import textwrap
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from trainwell.course.cli import main
from trainwell.course.lessons import find_lesson
from trainwell.course.refresh import METADATA


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_notebook(name, *sources):
    nbformat.write(new_notebook(cells=list(map(new_code_cell, sources)), metadata=METADATA), name)
    return name


@pytest.fixture
def small_notebook(tmp_path):
    cells = [
        new_code_cell("n: int = 1", metadata={"tags": ["parameters"]}),
        new_code_cell("print(6 / n)"),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), tmp_path / "small.ipynb")
    return "small.ipynb"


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


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("%matplotlob inline", "UsageError: Line magic function `%matplotlob` not found"),
        ("%%sq\nx", "UsageError: Cell magic `%%sq` not found"),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("input()", "StdinNotImplementedError"),
        ("import os; os._exit(1)", "in this cell:\nimport os; os._exit(1)"),
    ],
)
def test_a_failed_lesson_shows_its_reason(source, reason, capsys):
    assert main(["run", write_notebook("bad.ipynb", "1", source, "2")]) == 1
    assert reason in capsys.readouterr().out


def test_a_crash_leaves_the_earlier_result(tmp_path):
    assert main(["run", write_notebook("a.ipynb", "1")]) == 0
    before = (tmp_path / "runs" / "a.ipynb").read_bytes()
    assert main(["run", write_notebook("a.ipynb", "import os; os._exit(1)")]) == 1
    assert (tmp_path / "runs" / "a.ipynb").read_bytes() == before


def test_a_result_that_is_saved_during_the_run_is_kept(tmp_path, capsys):
    saves_meanwhile = "import pathlib; pathlib.Path('runs/a.ipynb').write_text('mine'); print(42)"
    assert main(["run", write_notebook("a.ipynb", saves_meanwhile)]) == 0
    assert "a-2.ipynb" in capsys.readouterr().out
    assert (tmp_path / "runs" / "a.ipynb").read_text() == "mine"
    assert nbformat.read("runs/a-2.ipynb", 4).cells[0].outputs[0].text == "42\n"


@pytest.mark.skipif(os.name == "nt", reason="there Ctrl-C would go to pytest's console too")
@pytest.mark.parametrize("when", ["a kernel is starting", "a cell is running", "pressed twice"])
@pytest.mark.parametrize("command", ["run", "grade"])
def test_one_ctrl_c_stops_everything(command, when, tmp_path):
    stubborn = f"""
import pathlib, signal, subprocess, sys, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pathlib.Path({str(tmp_path / "running")!r}).touch()
time.sleep(600)
"""
    if command == "run":
        arguments = [write_notebook(f"{n}.ipynb", stubborn) for n in range(5)]
    else:
        arguments = ["class", "--timeout", "600", "--out", "runs/grades.csv"]
        for student in range(5):
            (folder := tmp_path / "class" / str(student)).mkdir(parents=True)
            answer = f"def new_weight(w, factor):{textwrap.indent(stubborn, '    ')}"
            write_notebook(folder / "03_scaling.ipynb", answer)
    process = psutil.Popen(
        [sys.executable, "-m", "trainwell.course", command, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    )
    while not (process.children() if "starting" in when else (tmp_path / "running").exists()):
        assert process.poll() is None
        time.sleep(0.01)
    descendants = process.children(recursive=True)
    process.send_signal(signal.SIGINT)
    if when == "pressed twice":
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1] == "trainwell: stopped.\n"
    assert process.returncode == 130
    _, alive = psutil.wait_procs(descendants, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert list((tmp_path / "runs").iterdir()) == []
