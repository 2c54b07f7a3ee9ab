"""Turn a column of text into the numbers, dates or categories that it spells."""

import re
from collections.abc import Callable
from datetime import date, timedelta

import numpy as np
import pandas as pd

from trainwell.tables.names import TableError, folded, listing, tidy

# Not "None" or "-", which are often real categories.
MISSING = ["", "?", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null"]
MISSING += ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
DECORATION = r"^[$€£¥₩] ?|(?<=^-)[$€£¥₩]| ?[$€£¥₩원]$"
UNIT = r"(?<=[\d.]) ?(%|[^\W\d]{1,4})$"
MULTIPLES = {"%": 0.01, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "천": 1e3, "만": 1e4, "억": 1e8}
MONTH, GAP = r"[A-Za-z]{3,9}", r"[-/., ]+"
DAY = rf"(?:\d{{1,4}}{GAP}(?:\d\d?|{MONTH})|{MONTH}{GAP}\d\d?){GAP}\d{{1,4}}\.?"
DATE = rf"{DAY}(?:[ T,]+\d\d?:\d\d.*)?|\d{{4}}[-/]\d\d?-?|{MONTH}[- ]\d{{4}}"
ISO_DATE = r"\d{4}-\d\d-\d\d( [\d:]+)?"


def start_of_week(week: re.Match[str]) -> str:
    return str(date(int(week[1]), 1, 1) + timedelta(weeks=int(week[2]) - 1))


RESPELLED_DATES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?i)^Q([1-4])[- ]?(\d{4})$": r"\2Q\1",
    r"(?i)^(\d{4})[- ]?Q([1-4])$": lambda quarter: f"{quarter[1]}-{3 * int(quarter[2]) - 2}-1",
    r"^([12]\d{3})-?W([0-5]\d)$": start_of_week,
    r"^(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)-(\d\d)$": r"1 \1 \2",  # Excel's months
    r" ?\(.\)": "",
    r" ?[년월] ?": "-",
    "일": "",
    r"^(\d{4})\. (\d\d?)\. (\d\d?)\.?": r"\1-\2-\3",
    r"오전 (.*)": r"\1 AM",
    r"오후 (.*)": r"\1 PM",
    r"^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(?:\.0)?$": r"\1-\2-\3",  # 20240131
}
SAMPLE = 1000  # the commonest values, from which a column's kind is judged
MOSTLY = 0.9  # the share of a column that must be numbers, or dates, for the rest to be gaps


def number_pattern(decimal: str) -> str:
    mark, grouping = re.escape(decimal), "[, '’]" if decimal == "." else "[. '’]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+)"
    return rf"[-+]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?"


def bare(text: pd.Series) -> pd.Series:
    """Without currency signs, and with an accountant's (5) or 5- written as -5."""
    plain = text.str.normalize("NFKC").str.replace("−", "-")
    signed = plain.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    return signed.str.replace(DECORATION, "", regex=True)


def decimal_mark(cells: pd.Series, default: str) -> str:
    """The mark that more of these cells can only be read with. No default means: do not guess."""
    marked = cells[cells.str.contains("[.,]")].drop_duplicates()
    text = bare(marked[: 5 * SAMPLE]).str.replace(UNIT, "", regex=True)
    point, comma = (text.str.fullmatch(number_pattern(mark)) for mark in ".,")
    if point.sum() != comma.sum():
        return "." if point.sum() > comma.sum() else ","
    unclear = text[point & comma]
    if len(unclear) and not default:
        raise TableError(
            f"'{unclear.iloc[0]}' could have a decimal mark or a thousands separator, so set "
            "decimal to '.' or ',' to say which mark this file uses for decimals."
        )
    return default or "."


def as_numbers(text: pd.Series, decimal: str) -> pd.Series:
    """50% is 0.5, as a workbook stores it, and 1.2M is 1,200,000. A shared unit is dropped."""
    text = bare(text)
    units = text.str.extract(UNIT)[0]
    factors = units.map(MULTIPLES).astype(float).mask(units.isna(), 1.0)
    if units.nunique() == 1 and units.count() >= MOSTLY * (text != "0").sum():
        factors = factors.fillna(1.0)
    digits = text.str.replace(UNIT, "", regex=True)
    # Among many measurements, <0.5 is a reading at an instrument's limit. Among few, it is a range.
    if digits[digits.str.fullmatch(number_pattern(decimal))].nunique() > 5:
        digits = digits.str.replace(r"^[<>≤≥]=? ?", "", regex=True)
    digits = digits.where(digits.str.fullmatch(number_pattern(decimal)))
    digits = digits.str.replace(rf"[^-+\deE{decimal}]", "", regex=True).str.replace(",", ".")
    return digits.astype(float) * factors


def date_spellings(text: pd.Series) -> pd.Series:
    """The cells that look like dates, spelled so that pandas can read them."""
    is_plain = text.str.fullmatch(ISO_DATE)  # the commonest, and much quicker to check
    others = text[~is_plain]
    for unusual, usual in RESPELLED_DATES.items():
        others = others.str.replace(unusual, usual, regex=True)
    return text.where(is_plain, others.where(others.str.fullmatch(DATE)))


def as_dates(text: pd.Series, name: str, order: str) -> tuple[pd.Series, str]:
    """The dates; and, where their spelling needs it, the order as the parameter day_first."""
    text = date_spellings(text)
    fields = text.str.extract(r"^(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d+)").dropna().astype(int)
    if not order and len(fields):
        first, second, third = fields.max()
        short_year_leads = (
            second <= 12 and third <= 31 and fields[0].nunique() < fields[2].nunique()
        )
        same_either_way = (fields[0] == fields[1]).all()
        if short_year_leads or ((first > 12) == (second > 12) and not same_either_way):
            raise TableError(
                f"The dates in '{name}', such as {text[fields.index[0]]}, can be read in more than "
                "one order, so set day_first to yes, no (month first) or year (year first)."
            )
        order = "no" if second > 12 else "yes"
    unclear = text.index.isin(fields.index)
    parts = [
        pd.to_datetime(
            text[rows].str.rstrip("-."), format="mixed", errors="coerce", utc=True,
            dayfirst=lead == "yes", yearfirst=lead == "year",
        )
        for rows, lead in [(unclear, order), (~unclear, "")]
    ]  # fmt: skip
    dates, today = pd.concat(parts).sort_index().dt.tz_localize(None), pd.Timestamp.now()
    no_century = ~text.str.contains(r"\d{4}")
    if (dates[no_century] > today + pd.DateOffset(years=10)).any():  # then 55 is 1955, as is 30
        dates = dates.mask(no_century & (dates > today), dates - pd.DateOffset(years=100))
    return dates, order if len(fields) else ""


def plain_spelling(text: str) -> str:
    """The same for spellings that differ only in case, spacing or a full stop at the end."""
    return folded(text).removesuffix(".") or text


def interpret(
    column: pd.Series, decimal: str, day_first: str, kind: str = ""
) -> tuple[pd.Series, str, str]:
    """The column's values, a remark on any that were lost, and the order of its dates.

    `kind` insists on NumPy's "f" (numbers), "M" (dates) or "O" (text).
    """
    if column.dtype.kind in "iuf" and not 19000101 <= column.min() <= column.max() <= 20991231:
        return column.astype(float).replace([np.inf, -np.inf], np.nan), "", ""
    codes, distinct = pd.factorize(column)  # work on each distinct value once
    text = pd.Series([tidy(value) for value in distinct], dtype=str)
    text = text[~text.isin(MISSING)]
    counts = pd.Series(np.bincount(codes[codes >= 0]))[text.index]
    real = text[~text.str.fullmatch(r"[-–—.]+")]  # among numbers or dates, a dash is a gap

    def suits(wanted: str) -> bool:
        sample = real[counts[real.index].nlargest(SAMPLE).index]
        values = as_numbers(sample, decimal) if wanted == "f" else date_spellings(sample)
        is_grades = wanted == "f" and values.nunique() <= 5 and values.isna().any()  # as 1, 2, 3+
        parsed = counts[values.dropna().index].sum()
        return bool(0 < parsed >= MOSTLY * counts[sample.index].sum() and not is_grades)

    kind = kind or next(filter(suits, "Mf"), "O")
    if kind == "O":
        commonest = text[counts.sort_values(ascending=False, kind="stable").index]
        spelling = commonest.groupby(commonest.map(plain_spelling)).transform("first")
        return spelling.reindex(codes).set_axis(column.index).astype(object), "", ""
    if kind == "M":
        values, order = as_dates(real, str(column.name), day_first)
    else:
        values, order = as_numbers(real, decimal), ""
    lost = real[values.isna()]
    remark = f"In '{column.name}', {listing(lost, 3)} could not be read, and counted as missing."
    return values.reindex(codes).set_axis(column.index), remark if len(lost) else "", order
