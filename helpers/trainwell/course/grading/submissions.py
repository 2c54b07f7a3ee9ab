"""Find a student's work in their folder, and set it beside our own copy of the checks."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from trainwell.course.exercises import learner_version

MAX_MB = 50


@dataclass
class Handed:
    """One notebook in a student's folder."""

    path: Path
    code: list[str]
    grade_ids: set[str]
    fault: str = ""


def read_folder(folder: Path) -> list[Handed]:
    found = []
    for path in sorted(folder.rglob("*.ipynb")):
        if any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts):
            continue
        try:
            if path.stat().st_size > MAX_MB * 10**6:
                found.append(Handed(path, [], set(), f"is over the limit of {MAX_MB} MB"))
                continue
            cells = nbformat.reader.reads(path.read_text(encoding="utf-8-sig")).cells
            code = [str(cell.source) for cell in cells if cell.cell_type == "code"]
            ids = {cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells}
            found.append(Handed(path, code, ids))
        except Exception:  # a damaged file can fail in any way, and must cost nobody else
            found.append(Handed(path, [], set(), "is corrupt, and could not be read"))
    return found


class Assignment:
    """One solved notebook, as the thing that submissions are held against."""

    def __init__(self, solved: Path) -> None:
        self.name = solved.stem
        cells = [c for c in nbformat.read(solved, as_version=4).cells if c.cell_type == "code"]
        self.setup = cells[0].source
        self.checks = [cell for cell in cells if cell.metadata.nbgrader.grade]
        self.grade_ids = {cell.metadata.nbgrader.grade_id for cell in cells}
        self.given = {cell.source for cell in learner_version(solved).cells + self.checks}

    def own_code(self, handed: Handed) -> list[str]:
        return [code for code in handed.code if code.strip() and code not in self.given]

    def candidates(self, folder: list[Handed]) -> list[Handed]:
        """The likeliest first. A notebook is known by its cells, since lessons share its name."""

        def rank(handed: Handed) -> tuple[bool, bool, bool]:
            ours = bool(handed.grade_ids & self.grade_ids)
            return ours, bool(self.own_code(handed)), handed.path.stem == self.name

        def is_meant(handed: Handed) -> bool:
            is_lesson = any("check_parameters(" in code for code in handed.code)
            named = handed.path.stem == self.name and not is_lesson
            return named or bool(handed.grade_ids & self.grade_ids)

        return sorted(filter(is_meant, folder), key=rank, reverse=True)

    def notebook_for(self, handed: Handed) -> nbformat.NotebookNode:
        """Our set-up, every cell that the student wrote, then our checks.

        Only the text of their code is taken, so copied, moved, deleted or edited cells cannot
        change what is checked.
        """
        cells = [new_code_cell(code) for code in (self.setup, *self.own_code(handed))]
        for number, check in enumerate(self.checks, start=1):
            cells.append(new_markdown_cell(f"## Exercise {number}"))
            cells.append(
                new_code_cell(check.source, metadata={"nbgrader": dict(check.metadata.nbgrader)})
            )
        notebook: nbformat.NotebookNode = new_notebook(cells=cells)
        return notebook
