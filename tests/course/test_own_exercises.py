"""A teacher follows the manual: writes a solved notebook, hands it out, and grades against it."""

import re
from pathlib import Path

import nbformat
import pytest
from classroom import grade, handed_in, write_all
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from trainwell.course.cli import main
from trainwell.course.lessons import SOLUTIONS
from trainwell.practice.exercise import RIGHT, UNTRIED, WRONG

MANUAL = (Path(__file__).parents[2] / "docs" / "own-exercises.md").read_text(encoding="utf-8")
SETUP, ANSWER, KEY, CHECK = re.findall(r"```python\n(.*?)\n```", MANUAL, re.DOTALL)
RMSE = "def rmse(y, y_hat): return np.linalg.norm(y - y_hat) / len(y) ** 0.5"
MSE = "def rmse(y, y_hat): return np.mean((y - y_hat) ** 2)"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*cells, name="errors.ipynb"):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    write_all(Path("mine"), {name: nbformat.writes(new_notebook(cells=cells))})
    return f"mine/{name}"


def filled_in(answer):
    notebook = nbformat.read("handout/exercises_errors.ipynb", 4)
    for cell in notebook.cells:
        if answer and "YOUR CODE" in cell.source:
            cell.source = answer
    return notebook


def run(notebook):
    exec("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"), {})


def test_the_round_trip_and_each_verdict_is_the_grade(shown):
    path = write(SETUP, ANSWER, KEY, CHECK)
    run(nbformat.read(path, 4))
    assert shown[-1]["text/plain"].startswith("✓ The key works")
    assert main(["handout", path]) == 0
    for student, (answer, mark) in enumerate([(RMSE, RIGHT), (MSE, WRONG), ("", UNTRIED)]):
        run(notebook := filled_in(answer))
        assert shown[-1]["text/plain"].startswith(mark)
        write_all(Path("class"), {f"{student}/hw.ipynb": nbformat.writes(notebook)})
    grades = grade(Path("class"), "--lessons", path)
    assert main(["grade", "class"]) == 2  # and not by the course's keys
    assert grades["errors.1"].tolist() == [1, 0, 0]
    assert "square root" in shown[-2]["text/plain"] and "square root" in grades.notes[1]


def test_no_solution_reaches_the_handout():
    answer = new_code_cell(ANSWER, outputs=[new_output("stream", text="SECRET")])
    answer.metadata.mistakes = ["SECRET"]
    picture = new_markdown_cell(
        "Draw it.\n### BEGIN SOLUTION\n![](attachment:a.png)\n### END SOLUTION"
    )
    picture.attachments = {"a.png": {"image/png": "SECRET"}}
    texts = [
        "**Why.** SECRET",
        "Explain.\n\n**Solution:** SECRET",
        "## Solution\nSECRET",
        "<!-- begin solution -->\nSECRET\n<!-- end solution -->\nGo on.",
        "### Solution 1\nSECRET",
        "**Why?** SECRET",
        "<details><summary><b>Show the solution</b></summary>SECRET</details>",
        "**Why** does it rise?\nBegin solution checks with small inputs.",
    ]
    tagged = new_markdown_cell("SECRET", metadata={"tags": ["Solution"]})
    hidden = "### BEGIN HIDDEN TESTS\nhelper = 'SECRET'\n### END HIDDEN TESTS"
    path = write(SETUP, answer, hidden, KEY, CHECK, picture, tagged, *map(new_markdown_cell, texts))
    assert main(["handout", path]) == 0
    handout = filled_in("")
    assert not re.search("SECRET|np.sqrt|square root", nbformat.writes(handout))
    prose = [cell.source for cell in handout.cells if cell.cell_type == "markdown"]
    assert prose == ["Draw it.", "Explain.", "Go on.", texts[-1]]


def test_an_earlier_handout_is_kept():
    write_all(Path("handout"), {"exercises_errors.ipynb": "edited"})
    assert main(["handout", write(SETUP, ANSWER, KEY, CHECK)]) == 0
    assert Path("handout/exercises_errors.ipynb").read_text() == "edited"
    assert Path("handout/exercises_errors-2.ipynb").is_file()


def test_an_edited_copy_of_the_courses_notebook_is_the_one_that_grades():
    cells = nbformat.read(SOLUTIONS / "02_splitting.ipynb", 4).cells
    for cell in cells:
        cell.source = cell.source.replace(">= 0.8", ">= 0.6")
    path = write(*cells, ANSWER, KEY, CHECK, name="02_splitting.ipynb")
    assert main(["handout", path]) == 0
    assert "solution=True" not in Path("handout/02_exercises_splitting.ipynb").read_text("utf-8")
    write_all(Path("class"), {"a/work.ipynb": handed_in(after=[RMSE])})
    row = grade(Path("class"), "--lessons", path).iloc[0]
    assert [row[f"02_splitting.{number}"] for number in range(1, 6)] == [1, 1, 1, 0, 1]


def test_the_set_up_may_read_a_file_beside_the_notebook():
    write_all(Path("mine"), {"power.txt": "2"})
    setup = f"{SETUP}\nPOWER = np.loadtxt('power.txt')"
    path = write(setup, ANSWER, KEY, CHECK)
    work = new_notebook(cells=[new_code_cell(RMSE.replace("0.5", "(1 / POWER)"))])
    write_all(Path("class"), {"a/w.ipynb": nbformat.writes(work)})
    assert grade(Path("class"), "--lessons", path).total.tolist() == [1]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([ANSWER, CHECK], "no Key"),
        ([RMSE, ANSWER, KEY, CHECK], "defines rmse twice"),
        ([f"{ANSWER}\n{KEY}", CHECK], "key in another cell"),
        ([ANSWER, KEY, CHECK, new_markdown_cell("## Solution"), "42"], "may be a solution"),
        ([ANSWER, KEY.replace("rng.normal", "np.random.normal"), CHECK], "inputs from rng"),
        (["W = np.random.rand()", ANSWER.replace("return", "return W +"), KEY, CHECK], "Seed what"),
        (["W = 0", ANSWER.replace("return", "return W +"), "W = 1", KEY, CHECK], "later cells"),
        ([ANSWER, KEY], "cell of its own"),
        ([ANSWER, f"{KEY}\n{CHECK}"], "cell of its own"),
        ([ANSWER, KEY, CHECK, 'check("other")'], "no key with that label"),
        ([ANSWER, KEY, KEY, CHECK], "two keys"),
        ([RMSE, KEY, CHECK], "between BEGIN and END"),
        ([ANSWER, ANSWER.replace("rmse", "mae"), KEY, CHECK], "mae has no key"),
        ([ANSWER.replace("END SOLUTION", "END"), KEY, CHECK], "do not pair up"),
        ([ANSWER.replace("return", ""), KEY, CHECK], "returns nothing"),
        (
            [ANSWER.replace("np.sqrt", "np.random.rand() + np.sqrt"), KEY, CHECK],
            "vary from run to run",
        ),
        ([ANSWER.replace("np.sqrt", ""), KEY, CHECK], "cannot be told from the solution"),
        ([ANSWER, KEY.replace("yield", "1 / 0; yield"), CHECK], "ZeroDivisionError"),
        ([ANSWER, "1 +", KEY, CHECK], "code cell 3 raised SyntaxError"),
    ],
)
def test_a_faulty_notebook_gets_a_message_and_no_handout(capsys, cells, message):
    assert main(["handout", write(SETUP, *cells)]) == 2
    assert message in capsys.readouterr().err and not Path("handout").exists()
