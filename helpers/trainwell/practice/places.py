"""Where the course's notebooks are: inside an installed package, or beside it in a clone."""

from pathlib import Path

PACKAGED = Path(__file__).parents[1] / "course" / "notebooks"
NOTEBOOKS = PACKAGED if PACKAGED.is_dir() else Path(__file__).parents[3] / "notebooks"
SOLUTIONS = NOTEBOOKS / "solutions"
