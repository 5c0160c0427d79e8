"""Reads text files as editors and spreadsheets really save them."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path

from sidecar.errors import WrongCall

MAX_BYTES = 10_000_000
DELIMITERS = ",;\t|"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_saved_text(path: Path, what: str, max_bytes: int = MAX_BYTES) -> str:
    """The file's text with plain line ends. `what` names the file in errors."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise WrongCall(f"{path} ({what}) cannot be read: {error.strerror}. Check the path.") from None
    if len(content) > max_bytes:
        raise WrongCall(f"{path} ({what}) is over {max_bytes:,} bytes; check that it is the right file.")
    try:
        text = decode(content)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise WrongCall(f"{path} ({what}) is not text; save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(content: bytes) -> str:
    return content.decode(_encoding_of(content[:4], [content])).lstrip("\ufeff")


def encoding_of_file(path: Path) -> str:
    """What `decode` would use, for a file too large to hold."""
    with path.open("rb") as file:
        start = file.read(4)
        file.seek(0)
        return _encoding_of(start, iter(lambda: file.read(1 << 22), b""))


def column_name(cell: str) -> str:
    """A header's cell as we spell it, however a person retyped it."""
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _encoding_of(start: bytes, chunks: Iterable[bytes]) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # UTF-16 without a mark: the first character of such files is ASCII.
    if len(start) > 1 and (start[0] == 0) != (start[1] == 0):
        return "utf-16-le" if start[1] == 0 else "utf-16-be"
    try:
        for _ in codecs.iterdecode(chunks, "utf-8"):
            pass
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
