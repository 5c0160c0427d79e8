"""Text that is safe to show in a terminal."""

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

# Control characters but the line end, and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(value: object, width: int = 80) -> str:
    """A lead's value within a line of ours, so that it cannot pose as the next line."""
    text = "" if value is None else str(value).replace("\n", "\\n")
    return text if len(text) <= width else text[: width - 1] + "…"


def program_name() -> str:
    """What starts this program from any folder. `make demo` runs it from an environment that is not on the PATH."""
    started = Path(sys.argv[0])
    return "osmleads" if started.name != "osmleads" or shutil.which("osmleads") else str(started.absolute())


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_bytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.{int(size < 1e7)}f} MB"


def in_time(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} h" if seconds >= 5400 else f"{max(round(seconds / 60), 1)} min"


def as_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [header, *([f"{v:,}" if isinstance(v, int) else one_line(v, 40) for v in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
