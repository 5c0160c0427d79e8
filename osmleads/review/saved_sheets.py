"""Streams the rows of a decision file, as a spreadsheet or a script saved it."""

import csv
import itertools
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from osmleads.config.saved_text import TITLE_ROWS, column_name, find_header, open_saved_text
from osmleads_core.sidecar.errors import Refused, WrongCall

MAX_ROWS = 1_048_576  # a spreadsheet's own limit
MAX_BYTES = 1_000_000_000

_NEEDED = {"row_key", "decision"}
_CHUNK = 1 << 22
_XLSX_ROW = re.compile(rb"<(?:\w+:)?row[ >]")


class SheetRow(NamedTuple):
    """`number` is the one that a spreadsheet shows."""

    number: int
    cells: dict[str, str]


def read_rows(path: Path, is_limited: bool = True) -> Iterator[SheetRow]:
    if not path.is_file():
        raise WrongCall(f"{path} is no file; name the CSV or .xlsx file that holds the decisions.")
    if is_limited and path.stat().st_size > MAX_BYTES:
        raise _too_large(path, f"{MAX_BYTES:,} bytes")
    with path.open("rb") as file:
        is_workbook = file.read(4) == b"PK\x03\x04"
    return _workbook_rows(path) if is_workbook else _text_rows(path, is_limited)


def _text_rows(path: Path, is_limited: bool) -> Iterator[SheetRow]:
    with open_saved_text(path) as file:
        if is_limited:
            _limit_rows(path, (chunk.count("\n") for chunk in iter(lambda: file.read(_CHUNK), "")))
            file.seek(0)
        header = find_header(file, _NEEDED)
        if header.lacking:
            raise _no_header(path)
        records = _records(path, file, header.delimiter, header.line_number)
        yield from _under_header(path, header.names, records, header.line_number)


def _records(path: Path, lines: Iterable[str], delimiter: str, number: int) -> Iterator[list[str]]:
    # Strict, since a quote that is never closed would swallow the decisions below it.
    try:
        for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            yield record
    except csv.Error as error:
        raise WrongCall(
            f"Row {number + 1} of {path} is not CSV ({error}), so nothing was recorded; mend its quotes."
        ) from None


def _workbook_rows(path: Path) -> Iterator[SheetRow]:
    import openpyxl

    has_header = False
    try:
        _limit_workbook(path)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                # Some programs state a size that leaves rows out.
                sheet.reset_dimensions()
                rows = (["" if cell is None else str(cell) for cell in row] for row in sheet.values)
                for number, header in enumerate(itertools.islice(rows, TITLE_ROWS), 1):
                    if _is_header(header):
                        has_header = True
                        yield from _under_header(path, header, rows, number)
                        break
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        SyntaxError,
        TypeError,
        ValueError,
    ):
        raise WrongCall(f"{path} is damaged or no .xlsx workbook; save it again as CSV or .xlsx.") from None
    if not has_header:
        raise _no_header(path)


def _limit_workbook(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise _too_large(path, f"{MAX_BYTES:,} bytes when unpacked")

        def rows_by_chunk() -> Iterator[int]:
            for name in archive.namelist():
                if name.startswith("xl/worksheets/"):
                    with archive.open(name) as sheet:
                        yield from _count_row_tags(sheet)

        _limit_rows(path, rows_by_chunk())


def _count_row_tags(sheet: IO[bytes]) -> Iterator[int]:
    cut_tag = b""
    while chunk := sheet.read(_CHUNK):
        whole_tags, _, rest = (cut_tag + chunk).rpartition(b"<")
        cut_tag = b"<" + rest[:100]
        yield len(_XLSX_ROW.findall(whole_tags))


def _limit_rows(path: Path, counts: Iterable[int]) -> None:
    if any(total > MAX_ROWS for total in itertools.accumulate(counts)):
        raise _too_large(path, f"{MAX_ROWS:,} rows")


def _is_header(cells: list[str]) -> bool:
    return set(map(column_name, cells)) >= _NEEDED


def _under_header(
    path: Path, header: list[str], rows: Iterable[list[str]], number: int
) -> Iterator[SheetRow]:
    names = [column_name(cell) for cell in header]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise WrongCall(f"{path} has the column {repeated[0]} twice, so nothing was recorded; remove one.")
    for row_number, row in enumerate(rows, number + 1):
        if not any(row):
            continue
        cells = dict(zip(names, itertools.chain(row, itertools.repeat("")), strict=False))
        # Files that were joined repeat their header.
        if cells["decision"].strip().lower() != "decision" or not _is_header(row):
            yield SheetRow(row_number, cells)


def _too_large(path: Path, limit: str) -> Refused:
    return Refused(
        f"{path} is over {limit}, so nothing was recorded; keep only the decided rows, or split it."
    )


def _no_header(path: Path) -> WrongCall:
    return WrongCall(
        f"{path} has no header with the columns row_key and decision, so nothing was recorded; "
        "keep those columns of the file that `osmleads review` wrote, and save it as CSV or .xlsx."
    )
