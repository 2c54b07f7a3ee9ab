"""A claim is general unless it opens with "On this", and must then hold on any seed."""

import nbformat
import pytest

from trainwell.course.cli import main
from trainwell.course.lessons import all_lessons
from trainwell.lesson.text import FAILS, HOLDS

pytestmark = pytest.mark.audit


@pytest.mark.parametrize("seed", "12345")
@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda path: path.stem)
def test_general_claims_hold(lesson, seed, tmp_path):
    assert main(["run", lesson.stem, "--out", str(tmp_path), "-p", "seed", seed]) == 0
    cells = nbformat.read(tmp_path / lesson.name, 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}).get("text/plain", "") for output in outputs]
    assert any(text.startswith(HOLDS) for text in shown)
    assert not [t for t in shown if t.startswith(FAILS) and not t.startswith(f"{FAILS} On this")]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
