"""Read a CSV, TSV or xlsx file into a DataFrame, and say how it was read."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from zipfile import BadZipFile

import clevercsv
import pandas as pd
from python_calamine import CalamineError

from trainwell.tables.headers import find_header
from trainwell.tables.names import TableError, find_column, find_columns, folded, listing, tidy
from trainwell.tables.sources import Settings, Sheet, Text, as_typed
from trainwell.tables.values import decimal_mark, interpret, plain_spelling

PENGUINS = Path(__file__).parents[1] / "datasets" / "penguins.csv"
MAX_TEXT_MB, MAX_SHEET_MB = 250, 50


@dataclass
class Table:
    """`how` holds the settings that the file was read with, under their parameters' names."""

    rows: pd.DataFrame
    how: dict[str, str]
    warnings: list[str]
    remarks: list[str] = field(default_factory=list)


def read_table(path: str | Path, target: str = "", drop: str = "", **settings: str) -> Table:
    """Read a file. The settings encoding, separator, decimal, header_row, day_first and sheet
    override what would be guessed.

    `target` helps to tell a header of numbers from data, and `drop` names columns to leave as text.
    """
    known = [setting.name for setting in fields(Settings)]
    if unknown := [name for name in settings if name not in known]:
        raise TableError(f"There is no setting {listing(unknown)}, only {listing(known)}.")
    table = read_cells(Path(path).expanduser(), target, Settings(**settings), like=None)
    skipped = find_columns(drop, table.rows, "drop")
    for name in table.rows.columns.difference(skipped, sort=False):
        column, day_first = table.rows[name], folded(settings.get("day_first", ""))
        table.rows[name], remark, order = interpret(column, table.how["decimal"], day_first)
        if remark:
            table.remarks.append(remark)
        if order:
            table.how["day_first"] = order
    return table


def read_as_text(path: Path, known_name: str) -> pd.DataFrame:
    """Every cell as it was typed, so that 007 stays 007."""
    return read_cells(path, known_name, Settings(decimal="."), like={"decimal": "."}).rows


def read_new_rows(
    path: str | Path, table: Table, columns: list[str], categories: Sequence[str] = ()
) -> tuple[Table, pd.DataFrame]:
    """Rows to predict: the file as it is, and its `columns` read as they were read in `table`."""
    settings = Settings(header_row="none" if table.how["header_row"] == "none" else "")
    new = read_cells(Path(path).expanduser(), columns[0], settings, like=table.how)
    if new.rows.empty:
        raise TableError("The file new_rows has no rows to predict.")
    features = {}
    for name in columns:
        if folded(name) not in map(folded, new.rows):
            raise TableError(f"The file new_rows lacks the column '{name}', which the model needs.")
        known, cells = table.rows[name], new.rows[find_column(name, new.rows, "new_rows")]
        day_first = table.how.get("day_first", "")
        values, remark, _ = interpret(cells, new.how["decimal"], day_first, known.dtype.kind)
        if known.dtype.kind == "O":
            spelling = {plain_spelling(value): value for value in known.dropna().unique()}
            values = values.map(lambda v, s=spelling: s.get(plain_spelling(v), v), "ignore")
        features[name] = values.astype(known.dtype)
        new.remarks += filter(
            None, [remark, strangeness(features[name], known, name in categories)]
        )
    return new, pd.DataFrame(features)


def strangeness(new: pd.Series, known: pd.Series, is_category: bool) -> str:
    """A remark on new values that are unlike any that the model learned from."""
    if is_category or known.dtype.kind == "O":
        strange = ~new.isin(known)
    else:
        span = known.max() - known.min()
        strange = (new < known.min() - span) | (new > known.max() + span)
    values = list(map(as_typed, new[strange].dropna().unique()))
    remark = f"In the new rows, '{known.name}' has {listing(values, 3)}, unlike any earlier value."
    return remark if len(values) else ""


def read_cells(
    path: Path, known_name: str, settings: Settings, like: dict[str, str] | None
) -> Table:
    """`like` is how an earlier file was read. The cells of a later one are kept as text."""
    if not path.is_file():
        raise TableError(f"There is no file '{path}' (the working folder is '{Path.cwd()}').")
    is_sheet = path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")
    if path.stat().st_size > (limit := MAX_SHEET_MB if is_sheet else MAX_TEXT_MB) * 10**6:
        raise TableError(f"'{path.name}' is over the limit of {limit} MB, so take a sample of it.")
    try:
        source = (Sheet if is_sheet else Text)(path, settings)
        head = [[tidy(cell) for cell in row] for row in source.head]
        header_row, start, names = find_header(head, known_name, folded(settings.header_row))
        cells = pd.Series([cell for row in head[start:] for cell in row], dtype=str)
        usual_mark = source.usual_mark
        if like and (like.get("separator") == source.how.get("separator") or not usual_mark):
            usual_mark = like["decimal"]
        mark = settings.decimal or decimal_mark(cells, usual_mark)
        rows = source.body(start, len(names), mark, as_text=like is not None)
    except (UnicodeError, LookupError) as error:
        raise TableError(
            f"'{path.name}' could not be decoded ({error}), so set encoding."
        ) from None
    except (pd.errors.ParserError, csv.Error, clevercsv.Error, CalamineError, BadZipFile) as error:
        raise TableError(f"'{path.name}' is not a well-formed table: {tidy(error)}.") from None

    warnings, encoding = [], source.how.get("encoding", "utf-8")
    if not (settings.encoding or encoding.startswith("utf")):
        warnings.append(
            f"'{path.name}' is not saved as Unicode, so its encoding was assumed to be {encoding}. "
            "If any letters look wrong, set encoding."
        )
    how = source.how | {"decimal": mark, "header_row": header_row}
    return Table(with_names(rows.dropna(how="all"), names), how, warnings)


def with_names(rows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    last = rows.iloc[:, -1]
    if last.dtype.kind == "O":  # pasted-together files repeat their header
        suspects = rows[last == names[-1]]
        rows = rows.drop(suspects.index[(suspects.fillna("") == names).all(axis=1)])
    used = [place for place, name in enumerate(names) if name or rows[place].notna().any()]
    labels = pd.Series([names[place] or f"column_{n}" for n, place in enumerate(used, start=1)])
    copies = labels.groupby(labels).cumcount()
    labels = labels.where(copies == 0, labels + " (" + (copies + 1).astype(str) + ")")
    return rows[used].set_axis(labels.tolist(), axis=1).reset_index(drop=True)
