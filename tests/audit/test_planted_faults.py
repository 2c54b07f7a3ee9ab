"""Break a copy of the helper package, and require nbval alone to notice."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import trainwell
from trainwell.course.lessons import find_lesson

pytestmark = pytest.mark.audit

FAULTS = {
    "a flipped gradient": (
        "01",
        "models/losses.py",
        "sigmoid(z[model]) - y[model]",
        "y[model] - sigmoid(z[model])",
    ),
    "validation statistics in resplits": (
        "02",
        "datasets/splits.py",
        "(X, X[train])",
        "(X, X[val])",
    ),
    "validation statistics in sweep": (
        "06",
        "models/folds.py",
        "mean, std = scaling",
        "mean, std = standardize_in_place(self.X[rows])",
    ),
    "a penalized intercept": (
        "05",
        "models/loop.py",
        "b[neuron] -= rate * error",
        "b[neuron] -= rate * (error + l2 * neurons.b[neuron])",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_nbval_catches(fault, tmp_path):
    lesson, name, right, wrong = FAULTS[fault]
    ignore = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(
        Path(trainwell.__file__).parent, tmp_path / "trainwell", ignore=ignore
    )
    code = (package / name).read_text(encoding="utf-8")
    assert code.count(right) == 1
    (package / name).write_text(code.replace(right, wrong), encoding="utf-8")
    notebook = shutil.copy(find_lesson(lesson), tmp_path)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", notebook],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    assert "Cell outputs differ" in run.stdout  # a changed result, not a crash
