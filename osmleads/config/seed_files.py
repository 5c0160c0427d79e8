"""Seeds as a spreadsheet saved them: the clean CSV that dbt reads, and adding rows."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from osmleads.config.saved_text import Header, column_name, find_header, read_saved_text
from osmleads.review.cells import as_cell
from osmleads_core.sidecar.errors import WrongCall


def clean_seed(path: Path, shipped: bytes) -> bytes:
    """The seed's rows under the shipped seed's header. Rows equal to the shipped ones give its bytes."""
    header, *shipped_rows = csv.reader(io.StringIO(shipped.decode()))
    lines = io.StringIO(read_saved_text(path, "a seed")).readlines()
    found = _header_of(path, header, lines)
    rows = _under_header(path, header, found, lines[found.line_number :])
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


def with_rows_added(path: Path, shipped: bytes, rows: Iterable[Mapping[str, object]]) -> bytes:
    """The file with its own titles, notes, order of columns and separator, and the rows below."""
    header = next(csv.reader(io.StringIO(shipped.decode())))
    saved = read_saved_text(path, "a seed").rstrip("\n") + "\n"
    found = _header_of(path, header, io.StringIO(saved))
    added = io.StringIO()
    csv.writer(added, delimiter=found.delimiter, lineterminator="\n").writerows(
        [as_cell(row.get(name)) if name in header else "" for name in found.names] for row in rows
    )
    text = saved + added.getvalue()
    # Excel needs the mark to take a file for UTF-8.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _header_of(path: Path, header: list[str], lines: Iterable[str]) -> Header:
    found = find_header(lines, header)
    if found.lacking:
        raise WrongCall(f"{path} has no header with {', '.join(found.lacking)}; add what it lacks.")
    return found


def _under_header(path: Path, header: list[str], found: Header, lines: list[str]) -> list[list[str]]:
    names, delimiter, number = found.names, found.delimiter, found.line_number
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
                rows.append([_unguarded(cells.get(name, "")) for name in header])
    except csv.Error as error:
        raise WrongCall(f"Row {number + 1} of {path} is not CSV ({error}); mend its quotes.") from None
    return rows


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the cell."""
    plain = re.sub(r"(^|;)'", r"\1", cell)
    return plain if as_cell(plain) == cell else cell
