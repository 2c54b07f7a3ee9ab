"""Write the result files: all of them or none, and never over a file of the reader's."""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.compose import ColumnTransformer

from trainwell.spreadsheet import write_sheet
from trainwell.tables.names import TableError

REPORT, SHEETS = "report.json", ("coefficients.csv", "predictions.csv")
FORMAT = "trainwell report 1"


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def clear_results(out_dir: object, *inputs: object) -> None:
    """Remove an earlier run's files, so that they cannot pass for this run's if it fails."""
    if out_dir == "":
        return
    folder = Path(str(out_dir)).expanduser()
    if folder.is_file():
        raise TableError(f"out_dir '{folder}' is a file, and must be a folder.")
    try:
        report = json.loads((folder / REPORT).read_bytes())
        written = report["files"] if report["format"] == FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        written = None
    if written is not None:
        (folder / REPORT).unlink()
        needed = [Path(str(path)).expanduser().resolve() for path in inputs]
        for path in (folder / name for name in SHEETS):
            if (
                path.is_file()
                and written.get(path.name) == digest(path)
                and path.resolve() not in needed
            ):
                path.unlink()
    for path in (folder / name for name in (REPORT, *SHEETS)):
        if path.exists():
            raise TableError(
                f"'{path}' may be your own work, so move it or choose another out_dir."
            )


def save_results(
    out_dir: str,
    report: dict[str, Any],
    coefficients: pd.DataFrame,
    predictions: pd.DataFrame | None,
) -> None:
    clear_results(out_dir)
    folder = Path(out_dir).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        files = {}
        for name, sheet in zip(SHEETS, (coefficients, predictions), strict=True):
            if sheet is not None:
                write_sheet(sheet, Path(scratch, name))
                files[name] = digest(Path(scratch, name))
        text = json.dumps(report | {"format": FORMAT, "files": files}, indent=2, ensure_ascii=False)
        Path(scratch, REPORT).write_text(text + "\n", encoding="utf-8")
        for name in (*files, REPORT):  # the report comes last, and vouches for the others
            Path(scratch, name).replace(folder / name)


def feature_names(preparer: ColumnTransformer) -> list[str]:
    """The prepared columns' names, in the table's own words."""
    names = []
    for full_name in preparer.get_feature_names_out():
        role, name = full_name.split(": ", 1)
        if name.startswith("missingindicator_"):
            name = f"{name.removeprefix('missingindicator_')} is missing"
        names.append(f"{name} (mean target)" if role == "mean target" else name)
    return names
