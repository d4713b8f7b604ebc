"""CSV files that pass through spreadsheets: read as they are saved, and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from course_lib.files import PathLike, decode, read_bytes, write_atomically

FORMULA = ("=", "+", "-", "@", "\t", "\r")
HEADER_WITHIN = 30  # Rows of titles and notes may come first.


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation: "Peña, Ana" gives "pena ana"."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def squeeze(text: str) -> str:
    """`fold` without the spaces, so that "Student ID" and "studentid" are one."""
    return fold(text).replace(" ", "")


def tidy(text: str) -> str:
    """One line, without stray spaces or invisible characters, and with each accent written in one way."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    joiners = "\u200c\u200d"  # Invisible, but part of the spelling of Persian and Indic names.
    return "".join(c for c in spaced if c.isprintable() or c in joiners).strip()


def read_table(
    path: PathLike, headings: Collection[str], limit: int
) -> tuple[list[str], dict[int, list[str]]]:
    """The header, which is the first row with the most of these squeezed `headings`, and the rows by number.

    A file with none of the headings gives an empty header.
    """
    content, name = read_bytes(path, limit), Path(path).name
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{name} is a workbook. Save the sheet as CSV.")
    text = decode(content)
    found, separator, header_at = 0, ",", 0
    for candidate in ",;\t|":
        for at, line in enumerate(text[:100_000].splitlines()[:HEADER_WITHIN]):
            cells = next(csv.reader([line], delimiter=candidate, skipinitialspace=True), [])
            cells = [cell for cell in cells if not re.search("[;\t|]", cell)]  # These have not been split.
            if (count := len(set(map(squeeze, cells)) & set(headings))) > found:
                found, separator, header_at = count, candidate, at
    if not found:
        return [], {}

    table = io.StringIO("".join(text.splitlines(keepends=True)[header_at:]), newline=None)
    rows: dict[int, list[str]] = {}
    try:
        for row in csv.reader(table, delimiter=separator, skipinitialspace=True, strict=True):
            rows[header_at + len(rows) + 1] = [_unguard(cell.strip()) for cell in row]
    except csv.Error as error:
        number = header_at + len(rows) + 1
        raise ValueError(f"{name}, row {number}: {error}. Is a quotation mark out of place?") from None
    header = rows.pop(header_at + 1)
    for number, row in rows.items():
        if any(row[len(header) :]):
            raise ValueError(
                f"{name}, row {number} has more cells than the header. "
                f"Put quotation marks around a value that holds {separator!r}."
            )
    padded = {number: (row + [""] * len(header))[: len(header)] for number, row in rows.items() if any(row)}
    return header, {number: row for number, row in padded.items() if row != header}


def write_table(path: PathLike, rows: Iterable[Sequence[str | float | None]]) -> None:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    table = io.StringIO()
    # Quoted text stays in one cell where a spreadsheet also splits at semicolons.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows([map(_guard, row) for row in rows])
    write_atomically(path, "\ufeff" + table.getvalue())


def _guard(cell: str | float | None) -> str | float | None:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip(" \n").startswith(FORMULA) else cell
    return cell if cell is None else round(cell, 4) if cell % 1 else int(cell)


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA) else cell
