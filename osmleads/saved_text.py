"""Reads text files as editors and spreadsheets really save them."""

import codecs
from pathlib import Path

from sidecar.errors import WrongCall

MAX_BYTES = 10_000_000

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
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    # UTF-16 without a mark: the first character of such files is ASCII.
    if len(content) > 1 and (content[0] == 0) != (content[1] == 0):
        return content.decode("utf-16-le" if content[1] == 0 else "utf-16-be")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252")
