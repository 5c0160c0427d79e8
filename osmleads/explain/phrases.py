"""The parts that a story's sentences are made of.

Users' own text stands between Unicode's isolating marks. The page makes a `bdi` of it; the terminal drops them.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from osmleads.terminal import one_line, printable
from osmleads.words import columns, with_column_words, words
from osmleads_core.ownership import owned_by

SHOWN_ITEMS = 6
# They change with every write, and tell a reader nothing.
_RIDING_FIELDS = owned_by("source_tags", "ride_along")


def theirs(value: object, width: int = 80) -> str:
    """`printable` escapes the marks, so no text can end its own isolation."""
    return f"\u2068{printable(one_line(value, width))}\u2069"


def plain(text: str) -> str:
    return re.sub("[\u2068\u2069]", "", text)


def quoted(value: object) -> str:
    return "blank" if value in (None, "") else f'"{theirs(value, 60)}"'


def reasons(codes: Iterable[str] | None) -> str:
    """The models' own words."""
    return "; ".join(printable(one_line(words("reason", code), 300)) for code in codes or ())


def worded(code: str, text: str) -> str:
    """The models give a reason's fields and subject only within its words, and they are users' text."""
    before, _, after = words("reason", code, "%s").replace("`", "").partition("%s")
    pattern = rf"(?:([\w, ]+): )?{re.escape(before)}(.*){re.escape(after)}"
    match = re.fullmatch(pattern, text.replace("`", ""), re.DOTALL)
    if not match:
        return reasons([text])
    fields = listed(map(field_name, telling(match[1].split(", ")))) if match[1] else ""
    return (
        f"{before}{match[2] and theirs(with_column_words(match[2]), 300)}{after}{fields and f' ({fields})'}"
    )


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def listed(items: Iterable[str]) -> str:
    parts = list(dict.fromkeys(items))
    if len(parts) > SHOWN_ITEMS + 1:
        parts[SHOWN_ITEMS:] = [f"{len(parts) - SHOWN_ITEMS} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def field_name(field: str) -> str:
    return columns().get(field) or theirs(field, 40)


def telling(fields: Iterable[str]) -> list[str]:
    return [field for field in fields if field not in _RIDING_FIELDS]


def entry_name(row: Mapping[str, Any]) -> str:
    return f"{row['osm_type']}/{row['osm_id']}"


def moment(at: datetime | str) -> datetime:
    """A lead's stamp can be infinite, BC or past the year 9999."""
    if isinstance(at, str):
        try:
            at = datetime.fromisoformat(at)
        except ValueError:
            at = datetime.min if str(at).endswith(("-infinity", "BC")) else datetime.max
    return at if at.tzinfo else at.replace(tzinfo=UTC)


def day(at: datetime | str) -> str:
    return f"{moment(at).day} {moment(at):%B %Y}"
