"""Write the result files: all of them or none, and never over a file of the reader's."""

import hashlib
import json
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from trainwell.files import write_files
from trainwell.spreadsheet import as_csv
from trainwell.tables.names import TableError
from trainwell.tables.problem import Problem

REPORT, SHEETS = "report.json", ("coefficients.csv", "predictions.csv")
FORMAT = "trainwell report 1"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def own_files(folder: Path) -> list[str]:
    """An earlier run's report, and those of its sheets that are still as it wrote them."""
    try:
        report = json.loads((folder / REPORT).read_bytes())
        digests = dict(report["files"]) if report["format"] == FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        digests = None
    if digests is None:
        return []
    sheets = [name for name in SHEETS if (folder / name).is_file()]
    return [REPORT, *(s for s in sheets if digests.get(s) == digest((folder / s).read_bytes()))]


def check_out_dir(out_dir: object, *inputs: object) -> None:
    """Stop at once if the results would replace a file of the reader's."""
    if out_dir == "":
        return
    folder = Path(str(out_dir)).expanduser()
    if folder.is_file():
        raise TableError(f"out_dir '{folder}' is a file, and must be a folder.")
    ours, needed = own_files(folder), [Path(str(path)).expanduser().resolve() for path in inputs]
    for path in (folder / name for name in (REPORT, *SHEETS)):
        if path.exists() and (path.name not in ours or path.resolve() in needed):
            raise TableError(
                f"'{path}' may be your own work, so move it or choose another out_dir."
            )


def save_results(
    out_dir: str,
    report: dict[str, Any],
    coefficients: pd.DataFrame,
    predictions: pd.DataFrame | None,
) -> None:
    check_out_dir(out_dir)
    named = zip(SHEETS, (coefficients, predictions), strict=True)
    sheets = {name: as_csv(sheet) for name, sheet in named if sheet is not None}
    report = report | {"format": FORMAT, "files": {name: digest(sheets[name]) for name in sheets}}
    text = json.dumps(report, indent=2, ensure_ascii=False) + "\n"
    try:  # a sheet that this run lacks is removed, or it would pass for this run's
        write_files(Path(out_dir).expanduser(), dict.fromkeys(SHEETS) | sheets | {REPORT: text})
    except OSError as error:
        raise TableError(
            f"The results could not be saved, and any earlier ones are as they were: {error}. If "
            "one of the files is open in a spreadsheet, close it and run this cell again."
        ) from None


def weights_of(problem: Problem, prepare: ColumnTransformer, linear: Any) -> pd.DataFrame:
    """A fitted model's weights, under the table's own words for the prepared columns."""
    names = list(problem.numbers)
    if problem.numbers:
        with_gaps = prepare.named_transformers_["numbers"][0].indicator_.features_
        names += [f"{problem.numbers[place]} is missing" for place in with_gaps]
    if problem.text:
        one_hot = copy(prepare.named_transformers_["text"])
        one_hot.set_params(feature_name_combiner=lambda name, value: f"{name} = {value}")
        names += [
            name.replace("infrequent_sklearn", "any rare value")
            for name in one_hot.get_feature_names_out()
        ]
    columns = [f"weight for {label}" for label in problem.classes]
    return pd.DataFrame(
        np.atleast_2d(linear.coef_).T, names, columns if len(columns) > 2 else ["weight"]
    )


def prediction_sheet(
    problem: Problem, new: pd.DataFrame, answers: np.ndarray, model: Any, X: pd.DataFrame
) -> pd.DataFrame:
    """The prediction, the new rows' own columns, and then each class's probability."""
    if not problem.classes:
        return pd.concat([pd.Series(answers, name="prediction"), new], axis=1)
    labels = pd.Series([problem.classes[code] for code in answers], name="prediction")
    columns = [f"probability of {label}" for label in problem.classes]
    return pd.concat([labels, new, pd.DataFrame(model.predict_proba(X), columns=columns)], axis=1)
