"""A lead's text as a cell that no spreadsheet runs, and whether a cell that came back still says the same."""

import re
import unicodedata
from decimal import Decimal

from osmleads.terminal import printable

_SIGNS = "=+\\-@＝＋－＠"
# Where the list separator is the semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(rf"(^|;)(?=[\s\"\u200b\ufeff]*[{_SIGNS}])")
_GUARD = re.compile(rf"^'+|(?<=;)'(?=[\s\"]*[{_SIGNS}])")
_QUOTES = str.maketrans("‘’“”–—", "''\"\"--")

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?\d{1,3}([,. '])\d{3}(\1\d{3})*(?:(?!\1)[.,]\d+)?")
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
_DATE_PART = rf"(?:[0-2]?\d|3[01]|(?:19|20)\d\d|{_MONTH})"
_DATE = re.compile(
    rf"{_DATE_PART}(?:[-/., ]{{1,2}}{_DATE_PART}){{1,2}}(?:[ t]\d\d?:[\d:]+ ?(?:[ap]m)?)?"
    r"|\d\d?(?::\d\d){1,2} ?(?:[ap]m)?|\d\d? ?[ap]m",
    re.IGNORECASE,
)
_ERRORS = ("#NAME?", "#ERROR!", "#VALUE!", "#REF!")


def as_cell(value: object) -> str:
    """On one line, so that a file has as many lines as rows."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    if not value.isprintable():
        value = printable(" ".join(value.split()))
    return _FORMULA.sub(r"\1'", value) if ";" in value or not value[:1].isalnum() else value


def says_the_same(written: str, returned: str) -> bool:
    """True if opening and saving the file can have turned the one into the other."""
    if written == returned:
        return True
    if written.startswith("'") and returned in _ERRORS:
        return True
    if written.lower() in ("true", "false"):
        return written.lower() == returned.strip().lower()
    written, returned = _tidy(written), _tidy(_without_mojibake(returned))
    return (
        _is_lossy_copy(written, returned)
        or _is_lossy_copy(written.translate(_QUOTES), returned.translate(_QUOTES))
        or _is_same_number(written, returned)
        or _is_same_date(written, returned)
    )


def _tidy(text: str) -> str:
    return _GUARD.sub("", " ".join(unicodedata.normalize("NFC", text).split())).strip()


def _without_mojibake(text: str) -> str:
    try:
        return text.encode("cp1252").decode()
    except UnicodeError:
        return text


def _is_lossy_copy(written: str, returned: str) -> bool:
    """A code page writes `?` for a character that it lacks, two for an emoji, or the nearest letter."""
    ends = {0}
    for character in written:
        stand_ins = (character,) if character.isascii() else _stand_ins(character)
        ends = {end + len(text) for end in ends for text in stand_ins if returned.startswith(text, end)}
    return len(returned) in ends


def _stand_ins(character: str) -> tuple[str, ...]:
    lost = (character, "?", "??", "\ufffd")
    if character.encode("cp1252", "ignore"):
        return lost
    letter = re.match(r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS )?(\w)\b", unicodedata.name(character, ""))
    if letter:
        return (*lost, "_", letter[2].lower() if letter[1] == "SMALL" else letter[2])
    return (*lost, "_", unicodedata.normalize("NFKD", character)[0])


def _is_same_number(written: str, returned: str) -> bool:
    for shown in _readings(returned):
        for number in _readings(written):
            # A spreadsheet keeps 15 digits, and shows long numbers as 3.77933E+10.
            digits = len(shown.as_tuple().digits) if "e" in returned.lower() else 15
            if abs(shown - number) <= Decimal(10) ** (number.adjusted() - digits + 1) * Decimal("0.5"):
                return True
    return False


def _readings(text: str) -> list[Decimal]:
    """1,234 is one number in London and another in Paris."""
    scale = Decimal("0.01") if text.endswith("%") else 1
    text = text.strip("%$€£ ")
    spellings = [text.replace(",", ".")]
    if grouped := _GROUPED.fullmatch(text):
        spellings.append(text.replace(grouped[1], "").replace(",", "."))
    return [Decimal(spelling) * scale for spelling in spellings if _NUMBER.fullmatch(spelling)]


def _is_same_date(written: str, returned: str) -> bool:
    """A shop named 7-11 comes back as 11-Jul or 2026-07-11, by locale. Its numbers must still be there."""
    if _NUMBER.fullmatch(returned) or not (_DATE.fullmatch(written) and _DATE.fullmatch(returned)):
        return False
    return _date_numbers(written) <= _date_numbers(returned)


def _date_numbers(text: str) -> set[int]:
    months = "janfebmaraprmayjunjulaugsepoctnovdec"
    numbers = {int(digits) % 100 for digits in re.findall(r"\d+", text)}
    if re.search(r"[:\d] ?[ap]m|^\d+:", text, re.IGNORECASE) and not re.search(r"[-/.]", text):
        return {number % 12 for number in numbers}
    return numbers | {months.index(name[:3]) // 3 + 1 for name in re.findall(_MONTH, text.lower())}
