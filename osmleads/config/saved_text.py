"""Reads text files as editors and spreadsheets really save them."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from bs4.dammit import UnicodeDammit

from osmleads_core.sidecar.errors import WrongCall

MAX_BYTES = 10_000_000
DELIMITERS = ",;\t|"
TITLE_ROWS = 100


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    line_number: int
    lacking: list[str]


def read_saved_text(path: Path, what: str, max_bytes: int = MAX_BYTES) -> str:
    """The file's text with plain line ends. `what` names the file in errors."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise WrongCall(f"{path} ({what}) cannot be read: {error.strerror}. Check the path.") from None
    if len(content) > max_bytes:
        raise WrongCall(f"{path} ({what}) is over {max_bytes:,} bytes; check that it is the right file.")
    if "\0" in (text := _decode(content)):
        raise WrongCall(f"{path} ({what}) is not text; save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def open_saved_text(path: Path, newline: str | None = None) -> TextIO:
    """For a large file, whose size the caller has checked. As UTF-8 it takes a quarter of a StringIO's memory."""
    return io.TextIOWrapper(io.BytesIO(_decode(path.read_bytes()).encode()), "utf-8", newline=newline)


def column_name(cell: str) -> str:
    """A header's cell as we spell it, however a person retyped it."""
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def find_header(lines: Iterable[str], needed: Collection[str]) -> Header:
    """Reads up to the first line with all needed columns. Without one it gives the line that lacks the fewest."""
    best = Header([], ",", 0, list(needed))
    # Line by line, since a title may hold any quotes and separators.
    for number, line in enumerate(itertools.islice(lines, TITLE_ROWS), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [column_name(cell) for cell in cells]
            if len(lacking := [name for name in needed if name not in names]) < len(best.lacking):
                best = Header(names, delimiter, number, lacking)
            if not lacking:
                return best
    return best


def _decode(content: bytes) -> str:
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return text.lstrip("\ufeff")
