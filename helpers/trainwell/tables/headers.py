"""Find the row that holds the columns' names, below any title, or see that there is none."""

import re
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from trainwell.tables.names import TableError, folded, tidy
from trainwell.tables.sources import Grid
from trainwell.tables.values import MISSING

MAX_COLUMNS = 500
NUMBER = re.compile(r"\W*\d[\d\W]*([eE]\W?\d+)?")


def find_header(head: Grid, known_name: str, header_row: str) -> tuple[str, int, list[str]]:
    """The setting header_row, the number of rows before the data, and the names (or "")."""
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
    has_two = len(body) > 5 and body[0] == head[top + 1] and is_second_header(body[0], body[1:])
    is_named = header_row or has_two or is_header(first, body, known_name)
    if header_row in ("none", "0") or not is_named:
        return "none", top, [""] * width
    longer = [n for n, row in enumerate(head) if n > top and any(row[len(first) :])]
    if len(longer) == len(body) and width == len(first) + 1:  # R leaves its row names unnamed
        return str(top + 1), top + 1, ["", *first]
    if longer:
        raise TableError(
            f"Row {longer[0] + 1} has more cells than the header in row {top + 1}, so mend that "
            "row, or set separator or header_row."
        )
    names = first + [""] * (width - len(first))
    if has_two:
        return str(top + 1), top + 2, join_headers(names, body[0])
    return str(top + 1), top + 1, names


def join_headers(upper: list[str], lower: list[str]) -> list[str]:
    """Names that differ need no more: the row below them holds units, or descriptions."""
    if all(upper) and len(set(upper)) == len(upper):
        return upper
    names, spanning = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        spanning = above or spanning
        names.append(tidy(f"{spanning} {below}") if below and below != above else above)
    return names


class FirstRow(NamedTuple):
    """How a row compares with those below it."""

    words: int  # above columns of numbers
    numbers: int
    above_numbers: bool
    recurs: bool  # whether any of its cells does


def compare(first: list[str], body: Grid) -> FirstRow:
    grid = np.array(list(zip_longest(first, *body[:100], fillvalue="")), dtype=object).T
    filled, numeric = (
        ~np.isin(grid, MISSING),
        np.vectorize(NUMBER.fullmatch, "O")(grid).astype(bool),
    )
    number_columns = numeric[1:].sum(axis=0) > 0.8 * filled[1:].sum(axis=0)
    return FirstRow(
        words=int(np.sum(number_columns & filled[0] & ~numeric[0])),
        numbers=int(np.sum(number_columns & numeric[0])),
        above_numbers=bool(number_columns.any()),
        recurs=bool(np.any(filled[0] & (grid[1:] == grid[0]))),
    )


def is_second_header(row: list[str], body: Grid) -> bool:
    found = compare(row, body)
    return found.words > 1 and not (found.recurs or found.numbers)


def is_header(first: list[str], body: Grid, known_name: str) -> bool:
    """Names differ in kind from what lies under them."""
    found = compare(first, body)
    if found.words:
        return True
    names = [folded(name) for name in first if name]
    if folded(known_name) in names and len(set(names)) == len(names):
        return True
    return not (found.above_numbers or found.recurs)
