"""The cells of a text file or of a workbook's sheet, before anything is known of their meaning."""

import csv
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import chardet
import clevercsv
import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

from trainwell.tables.names import TableError, folded, listing
from trainwell.tables.values import MISSING

MAX_CELLS = 12_000_000
MAX_AREA = 40_000_000  # a sheet's empty cells take memory too, up to its furthest cell
HEAD = 1000  # rows from which the layout is judged
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp949", "cp1252"]
Grid = list[list[str]]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to read a file. Whatever is empty is guessed."""

    encoding: str = ""
    separator: str = ""
    decimal: str = ""
    header_row: str = ""
    day_first: str = ""
    sheet: str = ""

    def __post_init__(self) -> None:
        for name, allowed in {"decimal": (".", ","), "day_first": ("yes", "no", "year")}.items():
            if folded(getattr(self, name)) not in ("", *allowed):
                raise TableError(f"{name} must be one of: {listing(allowed)}.")


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TableError(f"The table is over the limit of {MAX_CELLS:,} cells, so take a sample.")


class Text:
    """A file of separated values."""

    def __init__(self, path: Path, settings: Settings) -> None:
        if settings.sheet:
            raise TableError(f"'{path.name}' is not a workbook, so leave sheet empty.")
        raw = path.read_bytes()
        guess = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw) + 1)
        found = (guess["encoding"] or "utf-8").replace("ascii", "utf-8")  # which includes it
        self.path, self.encoding = path, folded(settings.encoding or found)
        self.separator = settings.separator.replace("tab", "\t").replace("\\t", "\t")
        if not self.separator:
            with self.open() as file:
                sample = "".join(islice(file, 60))[:20_000] or ","
            dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"))
            self.separator = (dialect and dialect.delimiter) or ","
        if len(self.separator) != 1:
            raise TableError("separator must be one character, or the word tab.")
        with self.open() as file:
            self.head: Grid = list(islice(self.records(file), HEAD))
        self.usual_mark = "." if self.separator == "," else ""
        self.how = {"encoding": self.encoding, "separator": self.separator.replace("\t", "tab")}

    def open(self) -> TextIO:
        return self.path.open(encoding="utf-8-sig" if self.encoding == "utf-8" else self.encoding)

    def records(self, file: TextIO) -> Any:
        return csv.reader(file, delimiter=self.separator, skipinitialspace=True)

    def body(self, start: int, width: int, decimal: str, as_text: bool) -> pd.DataFrame:
        with self.open() as file:
            list(islice(self.records(file), start))
            rows = pd.read_csv(
                file, sep=self.separator, names=range(width), decimal=decimal, low_memory=False,
                na_values=MISSING, keep_default_na=False, skipinitialspace=True,
                dtype=str if as_text else None, nrows=MAX_CELLS // width + 1,
            )  # fmt: skip
        check_size(rows.size)
        for _, column in rows.select_dtypes(exclude=["number", "bool"]).items():
            self.check_quotes([str(c) for c in column.dropna().unique() if "\n" in str(c)], width)
        return rows

    def check_quotes(self, long_cells: list[str], width: int) -> None:
        """A cell may hold several lines, but not if each has the separators of a whole row."""
        per_line = [cell.count(self.separator) / cell.count("\n") for cell in long_cells]
        if width > 1 and long_cells and all(abs(n - (width - 1)) <= width / 4 for n in per_line):
            opening = '"' + long_cells[0].partition("\n")[0]
            with self.open() as file:
                line = next((n for n, text in enumerate(file, start=1) if opening in text), "?")
            raise TableError(
                f'A stray " in line {line} swallows the rows after it, so remove it, or double it '
                "inside a quoted cell."
            )


class Sheet:
    """One sheet of a workbook. A merged cell's value stands in every cell that it covers."""

    usual_mark = "."

    def __init__(self, path: Path, settings: Settings) -> None:
        if settings.encoding or settings.separator:
            raise TableError(f"'{path.name}' is a workbook, so leave encoding and separator empty.")
        with CalamineWorkbook.from_path(path) as book:
            name = settings.sheet or book.sheet_names[0]
            if name not in book.sheet_names:
                raise TableError(f"sheet must be one of: {', '.join(book.sheet_names)}.")
            if re.fullmatch(r"\.xls[xm]", path.suffix.lower()):
                check_area(path, name)
            sheet = book.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
        left = sheet.start[1] if sheet.start else 0
        rows = enumerate(sheet.iter_rows() if sheet.start else [])
        filled = {n: row for n, row in rows if row.count("") < len(row)}
        check_size(len(filled) * sheet.width)
        for (top, first), (bottom, last) in sheet.merged_cell_ranges or []:
            row, span = filled.get(top, []), slice(max(first - left, 0), last - left + 1)
            if len(row) - row.count("") > 1:  # a title is alone in its row, and stays one cell
                for n in filled.keys() & range(top, bottom + 1):
                    filled[n][span] = row[span][:1] * len(row[span])
        cells = pd.DataFrame(list(filled.values()), list(filled), dtype=object)
        self.cells = cells.mask(cells.isin(MISSING))
        top_rows = range(min(HEAD, max(filled, default=0) + 1))
        self.head: Grid = [list(map(as_typed, filled.get(n, []))) for n in top_rows]
        self.how = {"sheet": name}

    def body(self, start: int, width: int, decimal: str, as_text: bool) -> pd.DataFrame:
        rows = self.cells.loc[start:]
        return rows.map(as_typed, na_action="ignore") if as_text else rows.infer_objects()


def as_typed(cell: object) -> str:
    """A workbook stores 2024 as 2024.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def check_area(path: Path, name: str) -> None:
    with path.open("rb") as file:
        sheet = openpyxl.load_workbook(file, read_only=True, keep_links=False)[name]
        if (sheet.max_row or 0) * (sheet.max_column or 0) > MAX_AREA:
            raise TableError(
                f"The sheet covers {sheet.calculate_dimension()}, which is over the limit of "
                f"{MAX_AREA:,} cells, so delete the rows and columns beyond your table."
            )
