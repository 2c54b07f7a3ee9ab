"""Run lesson 12's cells in this process, which is many times quicker than a kernel."""

from contextlib import redirect_stdout
from unittest.mock import patch

import nbformat

from trainwell.course.lessons import find_lesson

CELLS = [c.source for c in nbformat.read(find_lesson("12"), 4).cells if c.cell_type == "code"]


def run_lesson(**parameters):
    """Return the notebook's variables, with what it displayed under "shown"."""
    namespace, shown = {}, []
    exec(CELLS[0], namespace)
    namespace |= {"repeats": 50} | parameters

    def display(bundle, **_):
        shown.append(bundle)

    with (
        patch("trainwell.lesson.text.display", display),
        patch("trainwell.lesson.figures.display", display),
        patch("trainwell.lesson.sliders.display", display),
        redirect_stdout(None),
    ):
        exec("\n".join(CELLS[1:]), namespace)
    return namespace | {"shown": shown}
