"""Find the column that a reader means, or say in one sentence what is wrong."""

import unicodedata
from collections.abc import Iterable


class TableError(ValueError):
    """Something about the table or a parameter that its owner can mend."""

    def _render_traceback_(self) -> list[str]:
        return [f"TableError: {self}"]  # IPython shows this in place of a traceback


def tidy(text: object) -> str:
    """One spelling for Hangul (macOS saves another), and no stray spaces."""
    return " ".join(unicodedata.normalize("NFC", str(text)).split())


def folded(text: object) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def listing(names: Iterable[object], most: int = 60) -> str:
    quoted = [f"'{name}'" for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most} more"
    return ", ".join(quoted)


def find_column(name: str, columns: Iterable[str], parameter: str) -> str:
    known = list(columns)
    exact = [column for column in known if column == tidy(name)]
    matches = exact or [column for column in known if folded(column) == folded(name)]
    if len(matches) > 1:
        raise TableError(f"{parameter} '{name}' could be {listing(matches)}, so type it exactly.")
    if matches:
        return matches[0]
    if folded(name) == "last":
        return known[-1]
    fault = f"There is no column '{name}'" if name else "No column was named"
    raise TableError(f"{fault}, so set {parameter} to one of: {listing(known)}.")


def find_columns(names: str, columns: Iterable[str], parameter: str) -> list[str]:
    """Several names with commas between them, or one name that has a comma in it."""
    known = list(columns)
    parts = [names] if folded(names) in map(folded, known) else names.split(",")
    return [find_column(part.strip(), known, parameter) for part in parts if part.strip()]
