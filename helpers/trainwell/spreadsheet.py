"""A CSV file that is safe to open in a spreadsheet."""

import re
from typing import Any

import pandas as pd

FORMULA = re.compile(r"\s*(?![-+][\d.,]*$)[-+=@]")  # a signed number is no formula


def inert(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def as_csv(sheet: pd.DataFrame) -> bytes:
    text: str = sheet.map(inert).rename(columns=inert).to_csv(index=False)
    return text.encode("utf-8-sig")  # the byte order mark tells Excel that this is UTF-8
