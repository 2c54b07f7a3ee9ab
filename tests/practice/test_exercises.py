"""For every exercise: the solution passes, the stub does not, and each mistake gets its message."""

import re

import nbformat
import numpy as np
import pytest
from nbgrader.preprocessors import CheckCellMetadata, ClearHiddenTests, ClearSolutions

from trainwell.course.cli import main
from trainwell.course.exercises import SOLUTION, learner_version
from trainwell.course.lessons import SOLUTIONS, all_lessons
from trainwell.practice.verdicts import RIGHT, UNTRIED, WRONG, check, same

SOLVED = all_lessons(SOLUTIONS)
each_notebook = pytest.mark.parametrize("path", SOLVED, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def exercises():
    for path in SOLVED:
        setup, *cells = code_cells(nbformat.read(path, 4))
        for answer, checks in zip(cells[::2], cells[1::2], strict=True):
            yield pytest.param(
                setup.source, answer, checks.source, id=answer.metadata.nbgrader.grade_id
            )


each_exercise = pytest.mark.parametrize(("setup", "answer", "checks"), list(exercises()))


@pytest.fixture
def attempt(setup, checks, shown):
    def run(source):
        """What the learner is told, and whether the hidden tests pass."""
        try:
            with np.errstate(all="ignore"):
                exec(f"{setup}\n{source}\n{checks}", {})
        except AssertionError:
            return shown[-1]["text/plain"], False
        return shown[-1]["text/plain"], True

    return run


@each_exercise
def test_the_solution_passes(attempt, answer):
    assert attempt(answer.source) == (RIGHT, True)


@each_exercise
def test_the_stub_and_the_visible_answer_earn_nothing(attempt, answer, checks):
    assert attempt(SOLUTION.sub(r"\1raise NotImplementedError()", answer.source)) == (
        UNTRIED,
        False,
    )
    visible = re.search(r"expect=(.*),\n +mistakes=", checks, re.DOTALL)[1]
    assert attempt(SOLUTION.sub(rf"\1return {visible}", answer.source)) == (RIGHT, False)


@each_exercise
def test_each_mistake_gets_its_message(attempt, answer, checks):
    messages = re.findall(r'^ {8}(".*?"): ', checks, re.MULTILINE)
    assert len(messages) == len(answer.metadata.mistakes) > 0
    for mistake in answer.metadata.mistakes:
        source = answer.source
        for right, wrong in mistake["edits"]:
            assert right in source
            source = source.replace(right, wrong)
        assert attempt(source) == (f"{WRONG} {mistake['says']}", False)


def test_lessons_01_to_11_have_four_kinds_of_exercise():
    assert [path.name for path in SOLVED] == [path.name for path in all_lessons()[1:12]]
    for path in SOLVED:
        text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        kinds = re.findall(r"^## \d\. (.*?):", text, re.MULTILINE)
        assert set(kinds) == {"Concept", "Implement", "Find the bug", "Experiment"}
        assert text.count("<summary>Hint") == text.count("**Why.**") == len(kinds)


@each_notebook
def test_the_learners_version_is_nbgraders_and_runs_untouched(path, shown):
    theirs = nbformat.read(path, 4)
    for step in (CheckCellMetadata, ClearSolutions, ClearHiddenTests):
        theirs.metadata.kernelspec.language = "python"
        step().preprocess(theirs, {})
    ours = learner_version(path)
    sources = [cell.source for cell in code_cells(ours)]
    assert sources == [cell.source.rstrip() for cell in code_cells(theirs)]
    assert not re.search(r'"edits"|\*\*Why|require|### BEGIN|Right\.', nbformat.writes(ours))
    exec("\n".join(sources), {})
    assert {bundle["text/plain"] for bundle in shown} == {UNTRIED}


def test_every_link_works_in_a_workspace(tmp_path):
    main(["start", str(tmp_path), "--no-lab"])
    linked = set()
    for path in tmp_path.rglob("*.ipynb"):
        targets = re.findall(r"\]\((?!https://)([^)#]+)", path.read_text(encoding="utf-8"))
        linked |= {(path.parent / target).resolve() for target in targets}
    assert all(path.is_file() for path in linked)
    assert linked >= {tmp_path / "exercises" / path.name for path in SOLVED}


@pytest.mark.parametrize(
    ("found", "wanted", "agree"),
    [
        (np.float32(0.3333), 1 / 3, True),
        ([np.array([1, 2]), " A"], ([1, 2], "a"), True),
        (np.array([1.0, 2.0]), (1, 2), True),
        ([[1], [2]], [1, 2], False),
        (1, [1, 1], False),
        ((1, 2, 3), (1, 2), False),
        (None, np.nan, False),
        (object(), 1, False),
    ],
)
def test_values_are_compared(found, wanted, agree):
    assert same(found, wanted) is agree


def test_an_unforeseen_answer_gets_one_line(shown):
    for attempt in (lambda: 1 / 0, lambda: None, lambda: 2.0):
        check(attempt, 1)
    assert [bundle["text/plain"].removeprefix(f"{WRONG} ") for bundle in shown] == [
        "Your code raised ZeroDivisionError: division by zero",
        "Your function gave back nothing. Does it end with return?",
        "It gave 2, and should give 1.",
    ]
