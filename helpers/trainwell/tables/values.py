"""Turn a column of text into the numbers, dates or categories that it spells."""

import re

import numpy as np
import pandas as pd

from trainwell.tables.names import TableError, folded, listing, tidy

# Not "None" or "-", which are often real categories.
MISSING = ["", "?", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "#N/A", "#DIV/0!"]
DECORATION = r"^[$€£¥₩] ?|(?<=^-)[$€£¥₩]| ?[%$€£¥₩원]$"
DATE = r"(?:\d{1,4}[-/. ]+(?:\d{1,2}|[^\W\d]{3,9})|[^\W\d]{3,9}\.? \d{1,2})[-/., ]+\d{1,4}\b.*"
MOSTLY = 0.9  # the share of a column that must be numbers, or dates, for the rest to be gaps


def number_pattern(decimal: str) -> str:
    mark, grouping = re.escape(decimal), "[, '’]" if decimal == "." else "[. '’]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+)"
    return rf"[-+]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?"


def bare(text: pd.Series) -> pd.Series:
    """Without currency and per cent signs, and with an accountant's (5) or 5- written as -5."""
    plain = text.str.normalize("NFKC").str.replace("−", "-")
    signed = plain.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    return signed.str.replace(DECORATION, "", regex=True)


def decimal_mark(cells: pd.Series, default: str) -> str:
    """The mark that more of these cells can only be read with. No default means: do not guess."""
    text = bare(cells)
    point, comma = (text.str.fullmatch(number_pattern(mark)) for mark in ".,")
    if point.sum() != comma.sum():
        return "." if point.sum() > comma.sum() else ","
    unclear = text[point & comma & text.str.contains("[.,]")]
    if len(unclear) and not default:
        raise TableError(
            f"'{unclear.iloc[0]}' could have a decimal mark or a thousands separator, so set "
            "decimal to '.' or ',' to say which mark this file uses for decimals."
        )
    return default or "."


def as_numbers(text: pd.Series, decimal: str) -> pd.Series:
    digits = bare(text).where(lambda cells: cells.str.fullmatch(number_pattern(decimal)))
    digits = digits.str.replace(rf"[^-+\deE{decimal}]", "", regex=True).str.replace(",", ".")
    return digits.astype(float)


def as_dates(text: pd.Series, name: str, day_first: str) -> tuple[pd.Series, str]:
    """The dates, and "yes" or "no" if they had to be read day first or month first."""
    text = text.str.replace(r"\s*[년월]\s*", "-", regex=True).str.replace("일", "")
    text = text.where(text.str.fullmatch(DATE) | text.str.fullmatch(r"\d{4}-\d\d-?"))
    if text.count() < MOSTLY * len(text):
        return pd.Series(pd.NaT, index=text.index), ""
    lead = text.str.extract(r"^(\d\d?)[-/. ]+(\d\d?)[-/. ]").astype(float)
    year_last = lead[0].notna()
    if not day_first and (lead[0] != lead[1])[year_last].any():
        days_lead, months_lead = (lead > 12).any()
        if days_lead == months_lead:
            raise TableError(
                f"The dates in '{name}', such as {text[year_last].iloc[0]}, could start with the "
                "day or with the month, so set day_first to yes or no."
            )
        day_first = "yes" if days_lead else "no"
    parts = [
        pd.to_datetime(
            text[rows].str.rstrip("-."), format="mixed", dayfirst=first, errors="coerce", utc=True
        )
        for rows, first in [(year_last, day_first == "yes"), (~year_last, False)]
    ]
    return pd.concat(parts).sort_index().dt.tz_localize(None), day_first * bool(year_last.any())


def interpret(
    column: pd.Series, decimal: str, day_first: str, kind: str = ""
) -> tuple[pd.Series, str, str]:
    """The column's values, a remark on any that were lost, and the order of its dates.

    `kind` insists on NumPy's "f" (numbers), "M" (dates) or "O" (text).
    """
    if column.dtype.kind in "iuf":
        return column.astype(float).replace([np.inf, -np.inf], np.nan), "", ""
    codes, distinct = pd.factorize(column)  # work on each distinct value once
    text = pd.Series([tidy(value) for value in distinct], dtype=str)
    text = text[~text.isin(MISSING)]
    counts = pd.Series(np.bincount(codes[codes >= 0]))[text.index]
    blank = text.str.fullmatch(r"[-–—.]+")  # in a column of numbers, a dash is a gap

    def spread(values: pd.Series) -> pd.Series:
        return values.reindex(codes).set_axis(column.index)

    def suits(values: pd.Series, wanted: str) -> bool:
        parsed = counts[values.dropna().index].sum()
        return kind == wanted or (not kind and 0 < parsed >= MOSTLY * counts[~blank].sum())

    order, values = "", as_numbers(text, decimal)
    grades = not kind and values.nunique() <= 5 and values[~blank].isna().any()  # as 1, 2, 3+
    if grades or not suits(values, "f"):
        if kind != "O":
            values, order = as_dates(text[~blank], str(column.name), day_first)
        if not suits(values, "M"):
            commonest = text[counts.sort_values(ascending=False, kind="stable").index]
            spelling = commonest.groupby(commonest.map(folded)).transform("first")
            return spread(spelling).astype(object), "", ""
    lost = text[~blank & values.reindex(text.index).isna()]
    remark = f"In '{column.name}', {listing(lost, 3)} could not be read, and counted as missing."
    return spread(values), remark * bool(len(lost)), order
