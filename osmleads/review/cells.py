"""A lead's text as a cell that no spreadsheet runs."""

import re

from osmleads.terminal import printable

# Where the list separator is the semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"(^|;)(?=[\s\"\u200b\ufeff]*[=+\-@＝＋－＠])")


def as_cell(value: object) -> str:
    """On one line, so that a file has as many lines as rows."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    if not value.isprintable():
        value = printable(" ".join(value.split()))
    return _FORMULA.sub(r"\1'", value) if ";" in value or not value[:1].isalnum() else value
