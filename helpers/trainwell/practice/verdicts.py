"""What a learner sees when a check cell runs."""

import sys
import textwrap
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from trainwell.lesson.text import as_text, show_markdown
from trainwell.practice.attempts import Namespace, try_inputs
from trainwell.practice.exercise import RIGHT, UNTRIED, WRONG, Exercise, Verdict
from trainwell.practice.keys import KEYS, ExerciseError, Key
from trainwell.practice.one_example import judge_example
from trainwell.practice.solved import course_notebook, given_by
from trainwell.practice.stored import unpack


def check(
    attempt: str | Callable[[], Any],
    expect: Any = None,
    mistakes: Mapping[str, Any] | None = None,
    *,
    solution: bool = False,
) -> None:
    """Show the verdict on an exercise, such as "03.2", or with `solution` its worked solution.

    Given a function instead, compare its result with `expect`. `mistakes` then maps a message to
    the value that earns it. A wrong answer never raises.
    """
    if not isinstance(attempt, str):
        with warnings.catch_warnings(action="ignore"):
            show(judge_example(attempt, expect, mistakes or {}))
        return
    label, notebook = attempt, sys._getframe(1).f_globals
    if label in notebook.get(KEYS, {}):
        show_to_author(notebook[KEYS][label])
        return
    solved = course_notebook(label)
    if solved is None:
        raise ExerciseError(
            f"There is no exercise {label!r}. If it is your own, run its key first."
        )
    code, why = solved.worked(label)
    worked = f"```python\n{code}\n```"
    if solution:
        show_markdown(f"{worked}\n\n{why}")
        return
    verdict = verdict_in(notebook, solved.keys[label].exercise, solved.setup)
    more = ""
    if verdict.mark == RIGHT:
        more = f"{why}\n\n<details><summary>Our solution</summary>\n\n{worked}\n\n</details>"
    elif verdict.mark == WRONG:
        more = f'Stuck? `check("{label}", solution=True)` shows the worked solution.'
    show(verdict, more)


def load_checks(packed: str) -> Callable[..., None]:
    """The check of a teacher's handout. `trainwell handout` writes the call."""
    setup, exercises = unpack(packed)
    by_label = {exercise.label: exercise for exercise in exercises}

    def own_check(label: str, solution: bool = False) -> None:
        if solution:
            show_markdown("This handout holds no solutions. Your teacher has them.")
        else:
            show(verdict_in(sys._getframe(1).f_globals, by_label[label], setup))

    return own_check


def verdict_in(notebook: Namespace, exercise: Exercise, setup: str) -> Verdict:
    function = notebook.get(exercise.name)
    if not callable(function):
        return Verdict(UNTRIED, f"Run the cell that defines {exercise.name}, and then this check.")
    attempts = try_inputs(function, exercise.inputs, exercise.in_place, notebook, given_by(setup))
    verdict = exercise.judge(list(attempts))
    if verdict.mark == UNTRIED:
        advice = (
            "Put your code in place of the line that raises NotImplementedError, and run its cell."
        )
        return Verdict(UNTRIED, advice)
    return verdict


def show(verdict: Verdict, more: str = "") -> None:
    page = [f"> **{verdict.mark}** {as_text(verdict.message)}"]
    if verdict.example:
        page += ["The smallest input that fails:", textwrap.indent(verdict.example, "    ")]
    text = f"{verdict.mark} {verdict.message}\n{verdict.example}".strip()
    show_markdown("\n\n".join([*page, more]).strip(), text)


def show_to_author(key: Key) -> None:
    """In a solved notebook the solution is the standard, so it is the key that is checked."""
    exercise = key.prove()
    said = (
        f"It tries {len(exercise.inputs)} inputs, and tells {len(key.wrong)} known mistake(s) "
        "apart. The smallest input:"
    )
    example = exercise.example(0)
    show_markdown(
        f"> **✓ The key works.** {said}\n\n{textwrap.indent(example, '    ')}",
        f"✓ The key works. {said}\n{example}",
    )


def require(attempt: Callable[[], Any], expect: Any) -> None:
    """For a notebook that nbgrader marks: raise unless the answer is right, and give none away."""
    mark = judge_example(attempt, expect, {}).mark
    if mark != RIGHT:
        raise AssertionError("not attempted" if mark == UNTRIED else "wrong on the grading inputs")
