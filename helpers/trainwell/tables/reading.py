"""Read a CSV, TSV or xlsx file into a DataFrame, and say how it was read."""

import csv
import io
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import clevercsv
import pandas as pd
from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError

from trainwell.tables.names import TableError, find_column, find_columns, folded, listing, tidy
from trainwell.tables.values import MISSING, decimal_mark, interpret

PENGUINS = Path(__file__).parents[1] / "datasets" / "penguins.csv"
MAX_TEXT_MB, MAX_SHEET_MB, MAX_COLUMNS, MAX_CELLS = 250, 50, 500, 12_000_000
HEAD = 1000  # rows from which the layout is judged
ENCODINGS = ["utf-8", "cp949", "cp1252"]
Grid = list[list[str]]


@dataclass
class Table:
    """`how` holds the settings that the file was read with, under their parameters' names."""

    rows: pd.DataFrame
    how: dict[str, str]
    remarks: list[str] = field(default_factory=list)


def read_table(path: str | Path, target: str = "", drop: str = "", **settings: str) -> Table:
    """Read a file. The settings encoding, separator, decimal, header_row, day_first and sheet
    override what would be guessed.

    `target` helps to tell a header of numbers from data, and `drop` names columns to leave as text.
    """
    table = read_cells(Path(path).expanduser(), target, settings, as_text=False, like={})
    skipped = find_columns(drop, table.rows, "drop")
    for name in table.rows.columns.difference(skipped, sort=False):
        column, day_first = table.rows[name], settings.get("day_first", "")
        table.rows[name], remark, order = interpret(column, table.how["decimal"], folded(day_first))
        if remark:
            table.remarks.append(remark)
        if order:
            table.how["day_first"] = order
    return table


def read_new_rows(path: str | Path, table: Table, columns: list[str]) -> tuple[Table, pd.DataFrame]:
    """Rows to predict: the file as it is, and its `columns` read as they were read in `table`."""
    settings = {"header_row": "none"} if table.how["header_row"] == "none" else {}
    new = read_cells(Path(path).expanduser(), columns[0], settings, True, table.how)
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
            spelling = {folded(value): value for value in known.dropna().unique()}
            values = values.map(lambda v, s=spelling: s.get(folded(v), v), na_action="ignore")
        features[name] = values.astype(known.dtype)
        new.remarks += filter(None, [remark, strangeness(features[name], known)])
    return new, pd.DataFrame(features)


def strangeness(new: pd.Series, known: pd.Series) -> str:
    """A remark on new values that are unlike any that the model learned from."""
    if known.dtype.kind == "O":
        strange = ~new.isin(known)
    else:
        span = known.max() - known.min()
        strange = (new < known.min() - span) | (new > known.max() + span)
    values = new[strange].dropna().unique()
    remark = f"In the new rows, '{known.name}' has {listing(values, 3)}, unlike any earlier value."
    return remark if len(values) else ""


def read_cells(
    path: Path, known_name: str, settings: dict[str, str], as_text: bool, like: dict[str, str]
) -> Table:
    if not path.is_file():
        raise TableError(f"There is no file '{path}' (the working folder is '{Path.cwd()}').")
    is_sheet = path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods")
    if path.stat().st_size > (limit := MAX_SHEET_MB if is_sheet else MAX_TEXT_MB) * 10**6:
        raise TableError(f"'{path.name}' is over the limit of {limit} MB, so take a sample of it.")
    for name, allowed in {"decimal": (".", ","), "day_first": ("yes", "no", "year")}.items():
        if folded(settings.get(name, "")) not in ("", *allowed):
            raise TableError(f"{name} must be one of: {listing(allowed)}.")
    try:
        source = (Sheet if is_sheet else Text)(path, settings)
        head = [[tidy(cell) for cell in row] for row in source.head]
        start, names = find_header(head, known_name, folded(settings.get("header_row", "")))
        cells = pd.Series([cell for row in head[start:] for cell in row], dtype=str)
        alike = like.get("separator") == source.how.get("separator") or not source.usual_mark
        usual_mark = like["decimal"] if like and alike else source.usual_mark
        mark = settings.get("decimal") or decimal_mark(cells, usual_mark)
        rows = source.body(start, len(names), mark, as_text)
    except (UnicodeError, LookupError) as error:
        raise TableError(
            f"'{path.name}' could not be decoded ({error}), so set encoding."
        ) from None
    except (pd.errors.ParserError, csv.Error, clevercsv.Error, CalamineError) as error:
        raise TableError(f"'{path.name}' is not a well-formed table: {tidy(error)}.") from None
    if rows.size > MAX_CELLS:
        raise TableError(f"The table is over the limit of {MAX_CELLS:,} cells, so take a sample.")

    rows = rows.dropna(how="all")
    if start:  # pasted-together files repeat their header
        last = rows.iloc[:, -1]
        suspects = rows[last == names[-1]] if last.dtype.kind == "O" else rows[:0]
        rows = rows.drop(suspects.index[(suspects.fillna("") == names).all(axis=1)])
    used = [place for place, name in enumerate(names) if name or rows[place].notna().any()]
    labels = pd.Series([names[place] or f"column_{n}" for n, place in enumerate(used, start=1)])
    copies = labels.groupby(labels).cumcount()
    labels = labels.where(copies == 0, labels + " (" + (copies + 1).astype(str) + ")")
    header_row = str(start) if any(names) else "none"
    rows = rows[used].set_axis(labels.tolist(), axis=1).reset_index(drop=True)
    return Table(rows, source.how | {"decimal": mark, "header_row": header_row})


def find_header(head: Grid, known_name: str, header_row: str) -> tuple[int, list[str]]:
    """How many rows come before the data, and the columns' names ("" where there is none)."""
    filled = pd.Series([sum(map(bool, row)) for row in head], dtype=int)
    if not filled.any():
        raise TableError("The file is empty.")
    if max(map(len, head)) > MAX_COLUMNS:
        raise TableError(f"The table is over the limit of {MAX_COLUMNS} columns.")
    if header_row.isdecimal() and 0 < int(header_row) <= len(head):
        top = int(header_row) - 1
    elif header_row in ("", "none", "0"):  # a title fills fewer cells than the table's rows do
        usual = filled[filled > 0].median()
        full = filled >= min(usual, max(2, 0.6 * usual))
        top = int(full.idxmax())
        if any(map(str.isalpha, known_name)):  # the target's name settles it, if it is close by
            near = [n for n in range(len(head[: top + 10])) if filled[n] > 1]
            top = next((n for n in near if folded(known_name) in map(folded, head[n])), top)
    else:
        raise TableError("header_row must be the number of the row that holds the names, or none.")

    first, body = head[top], [row for row in head[top + 1 :] if any(row)]
    width = max(map(len, [first, *body]))
    if header_row in ("none", "0") or not (header_row or is_header(first, body, known_name)):
        return top, [""] * width
    longer = [n for n, row in enumerate(head) if n > top and any(row[len(first) :])]
    if len(longer) == len(body) and width == len(first) + 1:  # R leaves its row names unnamed
        return top + 1, ["", *first]
    if longer:
        raise TableError(
            f"Row {longer[0] + 1} has more cells than the header in row {top + 1}, so mend that "
            "row, or set separator or header_row."
        )
    return top + 1, first + [""] * (width - len(first))


def is_header(first: list[str], body: Grid, known_name: str) -> bool:
    """Names differ in kind from what lies under them."""
    grid = pd.DataFrame(zip_longest(first, *body[:100], fillvalue=""), dtype=str).T
    grid = grid.replace(MISSING, None)
    numeric = grid.apply(lambda c: c.astype(str).str.fullmatch(r"\W*\d[\d\W]*([eE]\W?\d+)?"))
    number_columns = numeric[1:].sum() > 0.8 * grid[1:].count()
    if (number_columns & ~numeric.iloc[0] & grid.iloc[0].notna()).any():
        return True
    names = [folded(name) for name in first if name]
    if folded(known_name) in names and len(set(names)) == len(names):
        return True
    return not number_columns.any() and not (grid[1:] == grid.iloc[0]).any(axis=None)


class Text:
    """A file of separated values."""

    def __init__(self, path: Path, settings: dict[str, str]) -> None:
        raw, encoding = path.read_bytes(), settings.get("encoding", "")
        if encoding:
            text = raw.decode(encoding).removeprefix("\ufeff")
        else:  # obeys a byte order mark, or else takes the first of these that fits every byte
            guess = UnicodeDammit(raw, user_encodings=ENCODINGS)
            text, encoding = guess.unicode_markup or "", guess.original_encoding or ""
        self.content = text.encode()
        self.separator = settings.get("separator", "").replace("tab", "\t").replace("\\t", "\t")
        if not self.separator:
            with self.open() as file:
                sample = "".join(islice(file, 60))[:20_000]
            dialect = (
                clevercsv.Detector().detect(sample, delimiters=list(",;\t|")) if sample else None
            )
            self.separator = dialect.delimiter if dialect else ""
        self.separator = self.separator or ","
        if len(self.separator) != 1:
            raise TableError("separator must be one character, or the word tab.")
        with self.open() as file:
            self.head: Grid = list(islice(self.records(file), HEAD))
        self.usual_mark = "." if self.separator == "," else ""
        self.how = {"encoding": encoding, "separator": self.separator.replace("\t", "tab")}

    def open(self) -> Any:
        return io.TextIOWrapper(io.BytesIO(self.content), encoding="utf-8")

    def records(self, file: Any) -> Any:
        return csv.reader(file, delimiter=self.separator, skipinitialspace=True)

    def body(self, start: int, width: int, decimal: str, as_text: bool) -> pd.DataFrame:
        with self.open() as file:
            list(islice(self.records(file), start))
            return pd.read_csv(
                file, sep=self.separator, names=range(width), decimal=decimal, low_memory=False,
                na_values=MISSING, keep_default_na=False, skipinitialspace=True,
                dtype=str if as_text else None, nrows=MAX_CELLS // width + 1,
            )  # fmt: skip


class Sheet:
    """One sheet of a workbook."""

    usual_mark = "."

    def __init__(self, path: Path, settings: dict[str, str]) -> None:
        with pd.ExcelFile(path, engine="calamine") as book:
            name = settings.get("sheet") or book.sheet_names[0]
            if name not in book.sheet_names:
                raise TableError(f"sheet must be one of: {', '.join(book.sheet_names)}.")
            self.cells = pd.read_excel(
                book, name, header=None, dtype=object, na_values=MISSING, keep_default_na=False
            )
        self.head: Grid = self.cells[:HEAD].fillna("").astype(str).to_numpy().tolist()
        self.how = {"sheet": name}

    def body(self, start: int, width: int, decimal: str, as_text: bool) -> pd.DataFrame:
        return self.cells[start:] if as_text else self.cells[start:].infer_objects()
