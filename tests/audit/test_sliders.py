"""A slider is usually moved after Run All, when later cells may have reused its variables."""

from unittest.mock import patch

import nbformat
import pytest

from trainwell.course.lessons import all_lessons

pytestmark = pytest.mark.audit


@pytest.mark.parametrize("lesson", all_lessons()[1:], ids=lambda path: path.stem)
def test_each_slider_draws_the_same_at_the_end_and_works_at_its_extremes(lesson, shown):
    sliders = []

    def slider(**options):
        def note(draw):
            draw()
            sliders.append((draw, options, shown[-1]))

        return note

    cells = [cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
    with patch("trainwell.slider", slider):
        exec("\n".join(cells), {})
    assert sliders
    for draw, options, picture in sliders:
        draw()
        assert shown[-1] == picture
        for end in (0, -1):
            draw(**{name: values[end] for name, values in options.items()})
            assert "nan" not in shown[-1]["text/plain"].split()
