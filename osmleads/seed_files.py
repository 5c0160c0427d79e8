"""Turns a seed as a spreadsheet saved it into the clean CSV that dbt reads."""

import csv
import io
from pathlib import Path

from osmleads.saved_text import read_saved_text
from sidecar.errors import WrongCall


def clean_seed(path: Path, shipped: bytes) -> bytes:
    """The seed's rows under the shipped seed's header. Rows equal to the shipped ones give its bytes."""
    header, *shipped_rows = csv.reader(io.StringIO(shipped.decode()))
    rows = _read_rows(path, header)
    if rows == shipped_rows:
        return shipped
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()


def _read_rows(path: Path, header: list[str]) -> list[list[str]]:
    text = read_saved_text(path, "a seed")
    for delimiter in ",;\t|":
        try:
            lines = [
                [cell.strip() for cell in line] for line in csv.reader(io.StringIO(text), delimiter=delimiter)
            ]
        except csv.Error as error:
            raise WrongCall(f"{path} cannot be read as CSV ({error}); save it again.") from None
        for number, line in enumerate(lines):
            names = [cell.lower() for cell in line]
            if set(header) <= set(names):
                return _under_header(path, header, names, lines[number + 1 :], number + 2)
    raise WrongCall(f"{path} has no header with the columns {', '.join(header)}; add those that it lacks.")


def _under_header(
    path: Path, header: list[str], names: list[str], lines: list[list[str]], first_number: int
) -> list[list[str]]:
    if repeated := [name for name in header if names.count(name) > 1]:
        raise WrongCall(f"{path} has the column {repeated[0]} twice; remove one.")
    rows = []
    for number, line in enumerate(lines, first_number):
        if any(line[len(names) :]):
            raise WrongCall(
                f"Row {number} of {path} has more cells than the header; quote the value or remove it."
            )
        cells = dict(zip(names, line, strict=False))
        if any(line) and [cell.lower() for cell in line] != names:
            rows.append([cells.get(name, "") for name in header])
    return rows
