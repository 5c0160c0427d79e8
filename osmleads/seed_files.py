"""Turns a seed as a spreadsheet saved it into the clean CSV that dbt reads."""

import csv
import io
import re
from pathlib import Path

from osmleads.saved_text import DELIMITERS, column_name, read_saved_text
from sidecar.errors import WrongCall

TITLE_ROWS = 100


def clean_seed(path: Path, shipped: bytes) -> bytes:
    """The seed's rows under the shipped seed's header. Rows equal to the shipped ones give its bytes."""
    header, *shipped_rows = csv.reader(io.StringIO(shipped.decode()))
    rows = _read_rows(path, header)
    for place, cells in enumerate(zip(*shipped_rows, strict=True)):
        # A spreadsheet may save a column of whole numbers as 12.0.
        if "".join(cells).isdigit():
            for row in rows:
                row[place] = re.sub(r"^(\d+)[.,]0+$", r"\1", row[place])
    if rows == shipped_rows:
        return shipped
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()


def _read_rows(path: Path, header: list[str]) -> list[list[str]]:
    lines = io.StringIO(read_saved_text(path, "a seed")).readlines()
    lacking = header
    # Line by line, since a title may hold any quotes and separators.
    for number, line in enumerate(lines[:TITLE_ROWS], 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [column_name(cell) for cell in cells]
            lacking = min(lacking, [name for name in header if name not in names], key=len)
            if not lacking:
                return _under_header(path, header, names, lines[number:], delimiter, number)
    raise WrongCall(f"{path} has no header with {', '.join(lacking)}; add what it lacks.")


def _under_header(
    path: Path, header: list[str], names: list[str], lines: list[str], delimiter: str, number: int
) -> list[list[str]]:
    if repeated := [name for name in header if names.count(name) > 1]:
        raise WrongCall(f"{path} has the column {repeated[0]} twice; remove one.")
    rows = []
    try:
        # Strict, since a quote that is never closed would swallow the rows below it.
        for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            line = [cell.strip() for cell in record]
            if any(line[len(names) :]):
                raise WrongCall(
                    f"Row {number} of {path} has more cells than the header; quote the value or remove it."
                )
            cells = dict(zip(names, line, strict=False))
            if any(line) and list(map(column_name, line)) != names:
                rows.append([cells.get(name, "") for name in header])
    except csv.Error as error:
        raise WrongCall(f"Row {number + 1} of {path} is not CSV ({error}); mend its quotes.") from None
    return rows
