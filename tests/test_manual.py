"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import trainwell

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https://)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_helpers_page_names_everything_and_its_examples_run(capsys):
    page = (ROOT / "docs" / "helpers.md").read_text(encoding="utf-8")
    assert [name for name in trainwell.__all__ if name not in page] == []
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
    assert "(3, 10)" in capsys.readouterr().out
