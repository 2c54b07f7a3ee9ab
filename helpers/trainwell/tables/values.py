"""Turn a column of text into the numbers, dates or categories that it spells."""

import re

import numpy as np
import pandas as pd

from trainwell.tables.names import TableError, folded, listing, tidy

# Not "None" or "-", which are often real categories.
MISSING = ["", "?", "NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null"]
MISSING += ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
DECORATION = r"^[$€£¥₩] ?|(?<=^-)[$€£¥₩]| ?[%$€£¥₩원]$"
MONTH, GAP = r"[A-Za-z]{3,9}", r"[-/., ]+"
DAY = rf"(?:\d{{1,4}}{GAP}(?:\d\d?|{MONTH})|{MONTH}{GAP}\d\d?){GAP}\d{{1,4}}\.?"
DATE = rf"{DAY}(?:[ T,]+\d\d?:\d\d.*)?|\d{{4}}[-/]\d\d?-?|{MONTH}[- ]\d{{4}}"
KOREAN_DATES = {
    r" ?\(.\)": "",
    r" ?[년월] ?": "-",
    "일": "",
    r"^(\d{4})\. (\d\d?)\. (\d\d?)\.?": r"\1-\2-\3",
    r"오전 (.*)": r"\1 AM",
    r"오후 (.*)": r"\1 PM",
}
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


def as_dates(text: pd.Series, name: str, order: str) -> tuple[pd.Series, str]:
    """The dates; and, where their spelling needs it, the order as the parameter day_first."""
    for korean, plain in KOREAN_DATES.items():
        text = text.str.replace(korean, plain, regex=True)
    text = text.where(text.str.fullmatch(DATE))
    if text.count() < MOSTLY * len(text):
        return pd.Series(pd.NaT, index=text.index), ""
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
    return pd.concat(parts).sort_index().dt.tz_localize(None), order if len(fields) else ""


def without_unit(text: pd.Series) -> pd.Series:
    """Drop a unit, as in 4.5 kg, if it is the only one in the column."""
    units = text.str.extract(r"^[-+\d.,]+ ?([^\W\d]{1,4})$")[0].dropna()
    shared = units.nunique() == 1 and len(units) > len(text) / 2
    return text.str.removesuffix(units.iloc[0]).str.rstrip() if shared else text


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

    order, values = "", as_numbers(without_unit(text), decimal)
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
    return spread(values), remark if len(lost) else "", order
