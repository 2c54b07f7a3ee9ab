"""One notebook that a student handed in. Only the text of its code counts."""

import re
from datetime import datetime
from functools import cached_property

import nbformat

from trainwell.course.grading.functions import Statement, read_cell
from trainwell.practice.cutting import CHECK, KEY

MOST_CODE = 1_000_000  # characters


class Work:
    def __init__(self, name: str, saved: datetime, content: bytes) -> None:
        self.name, self.saved = name, saved
        cells = nbformat.reader.reads(content.decode("utf-8-sig")).cells
        self.code = [str(cell.source) for cell in cells if cell.cell_type == "code"]
        text = "\n".join(self.code)
        self.functions = set(re.findall(r"(?m)^\s*def\s+(\w+)", text))
        self.checks = len(re.findall(r"(?m)^(?:own_)?check\(", text))
        self.is_lesson = "check_parameters(" in text and not self.checks
        self.is_from_a_handout = "own_check(" in text
        self.is_solved_version = bool(KEY.search(text))

    @cached_property
    def cells(self) -> list[list[Statement] | None]:
        """None for a cell that Python cannot read."""
        return [read_cell(source) if len(source) < MOST_CODE else None for source in self.code]

    def statements(self, end: int | None = None) -> list[Statement]:
        return [statement for cell in self.cells[:end] for statement in cell or []]

    def place_of_check(self, label: str, name: str) -> int | None:
        """The last cell that checks this function, by its label or by calling it."""
        calls_it = re.compile(rf"(?m)^check\(\s*lambda: {name}\(")
        cells = enumerate(self.code)
        places = [n for n, code in cells if label in CHECK.findall(code) or calls_it.search(code)]
        return max(places, default=None)

    def is_unreadable(self, name: str) -> bool:
        """Whether the function is in a cell that Python cannot read."""
        broken = [code for code, cell in zip(self.code, self.cells, strict=True) if cell is None]
        return any(re.search(rf"\bdef\s+{name}\b", code) for code in broken)
