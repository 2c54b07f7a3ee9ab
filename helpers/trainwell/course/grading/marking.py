"""Run, score and write up one notebook, with nbgrader's executor, rules and feedback page."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbgrader
from jinja2 import DictLoader
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute, LimitOutput
from nbgrader.utils import determine_grade, is_grade

from trainwell.course.exercises import HIDDEN
from trainwell.course.kernels import client_settings

FORMGRADER = Path(nbgrader.__file__).parent / "server_extensions" / "formgrader"
# The template would fetch MathJax from the network, for a page that has no maths.
NO_MATHS = dict.fromkeys(
    ["mathjax.html.j2", "base/mathjax.html.j2"], "{% macro mathjax() %}{% endmacro %}"
)
MOST_RESTARTS = 8


def execute(notebook: NotebookNode, timeout: int) -> None:
    """Run it in an empty folder. A cell that hangs or kills the kernel is failed, and skipped."""
    for _ in range(MOST_RESTARTS + 1):
        started: list[int] = []
        runner = Execute(
            **client_settings(), timeout=timeout, interrupt_on_timeout=False,
            shutdown_kernel="immediate", skip_cells_with_tag="broken",
            on_cell_execute=lambda cell, cell_index, started=started: started.append(cell_index),
        )  # fmt: skip
        runner.log.disabled = True  # mark() reports the reasons, under the student's name
        try:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                runner.preprocess(notebook, {"metadata": {"path": scratch}})
        except (CellTimeoutError, DeadKernelError) as error:
            hung = isinstance(error, CellTimeoutError)
            reason = f"ran for over {timeout} s" if hung else "crashed the kernel"
            cell = notebook.cells[started[-1]]
            cell.metadata.tags = ["broken"]
            cell.outputs = [new_output("error", ename="Stopped", evalue=reason, traceback=[])]
        else:
            return
    raise RuntimeError(f"more than {MOST_RESTARTS} cells hung or crashed")


def mark(notebook: NotebookNode, timeout: int) -> tuple[float, list[str]]:
    """The points, and the reason for each that was lost. The notebook is left ready as feedback."""
    execute(notebook, timeout)
    points, reasons = 0.0, []
    for cell in notebook.cells:
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if is_grade(cell):
            cell.metadata.nbgrader["score"] = determine_grade(cell)[0] or 0
            points += cell.metadata.nbgrader.score
            cell.source = HIDDEN.sub("", cell.source)
            if not cell.metadata.nbgrader.score:
                why = errors[0].evalue[:80] if errors else "it wrote to stderr"
                reasons.append(f"exercise {cell.metadata.nbgrader.grade_id.split('-')[1]}: {why}")
        elif errors:
            stopped = errors[0].ename == "Stopped"
            reasons.append(f"a cell {errors[0].evalue if stopped else f'raised {errors[0].ename}'}")
        for error in errors:  # a traceback would quote the hidden tests
            error.traceback = [f"{error.ename}: {error.evalue}"]
        for output in cell.get("outputs", []):
            if "data" in output:  # a student's HTML must not run in a teacher's browser
                output.data = {"text/plain": output.data.get("text/plain", "")}
    LimitOutput(max_lines=100).preprocess(notebook, {})
    return points, reasons


class FeedbackWriter:
    def __init__(self) -> None:
        self.exporter = HTMLExporter(
            template_name="feedback",
            extra_loaders=[DictLoader(NO_MATHS)],
            extra_template_basedirs=[str(FORMGRADER / "templates")],
            extra_template_paths=[str(FORMGRADER / "static/node_modules/bootstrap/dist/css")],
            preprocessors=[CSSHTMLHeaderPreprocessor],
        )

    def page(self, notebook: NotebookNode, name: str) -> str:
        grades = [cell.metadata.nbgrader for cell in notebook.cells if is_grade(cell)]
        totals = {"score": sum(g.score for g in grades), "max_score": sum(g.points for g in grades)}
        about = {"notebook": name, "late_penalty": 0, **totals}
        page, _ = self.exporter.from_notebook_node(notebook, {"nbgrader": about})
        return str(page)
