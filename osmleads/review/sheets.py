"""The rows of actions.csv and candidates.csv."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from osmleads.review import wording
from osmleads.review.cells import as_cell
from osmleads.review.fields import COMPARED_FIELDS, SHOWN_FIELDS
from osmleads.scoring.wording import weights_in_words
from osmleads_core.sidecar.connection import Row

REPORT_KEY = "report-only"
_KEY = re.compile(r"([ac])(\d{1,18})-(\d{1,18})-([0-9a-f]{8})")

# The key comes first because a script that overlooks the byte order mark loses the first column's name.
ACTION_COLUMNS = (
    *("row_key", "decision", "id", "kind", "pattern", "name", "changes", *SHOWN_FIELDS, "reasons"),
    *("noco_record_id", "osm_type", "osm_id", "osm_url", "plan_id", "status"),
)
CANDIDATE_COLUMNS = (
    *("row_key", "decision", "id", "kind", "pattern", "suggested", "match_rank", "score", "agreeing"),
    *(f"{side}_{field}" for field in COMPARED_FIELDS for side in ("lead", "object")),
    *("lead_source", "reasons", "noco_record_id", "osm_type", "osm_id", "osm_url", "status", "priority"),
    *("weights", "why_suggested"),
)
PROTECTION_COLUMNS = ("noco_record_id", "name", "source", "osm_type", "osm_id", "adoption_rule", "reasons")
HELD_COLUMNS = ("kind", "name", "noco_record_id", "osm_type", "osm_id", "holds", "reasons")
NAME_COLUMNS = ("name", "lead_name", "object_name")


class RowKey(NamedTuple):
    """`letter` is a for an action and c for a candidate. `seen` is the id of the decision that stood, or 0."""

    letter: str
    id: int
    seen: int
    seal: str


def row_key(letter: str, row: Row) -> str:
    return REPORT_KEY if row["id"] is None else f"{letter}{row['id']}-{row.get('seen', 0)}-{row['seal']}"


def parse_key(text: str) -> RowKey | None:
    parts = _KEY.fullmatch(text)
    return RowKey(parts[1], int(parts[2]), int(parts[3]), parts[4]) if parts else None


def action_values(action: Row) -> dict[str, Any]:
    changes = [
        f"{field}: {before or '(blank)'} -> {after or '(blank)'}"
        for field, before, after in action["changes"] or []
    ]
    return {
        **action,
        **dict(zip(SHOWN_FIELDS, action["fields"], strict=True)),
        "row_key": row_key("a", action),
        "changes": " | ".join(changes),
        "reasons": " | ".join(action["reasons"]),
        "osm_url": _osm_url(action),
    }


def candidate_values(candidate: Row) -> dict[str, Any]:
    sides = {
        f"{side}_{field}": value
        for side in ("lead", "object")
        for field, value in (candidate["evidence"].get(side) or {}).items()
    }
    return {
        **candidate,
        **sides,
        "row_key": row_key("c", candidate),
        "pattern": wording.candidate_pattern(candidate),
        "suggested": "suggested" if candidate["is_suggested"] else "",
        "why_suggested": (why := wording.suggestion(candidate)) and f"yes, because {why}",
        "score": None if candidate["confidence"] is None else round(candidate["confidence"], 3),
        "agreeing": " ".join(wording.agreeing_fields(candidate)),
        "reasons": " | ".join(wording.candidate_reasons(candidate)),
        "weights": " | ".join(weights_in_words(candidate["evidence"].get("weights"))),
        "osm_url": _osm_url(candidate),
        "status": candidate["result_status"],
        "priority": wording.priority_of(candidate),
    }


def write_sheet(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> int:
    """Returns the number of rows. The mark makes Excel read the file as UTF-8."""
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(columns)
    count = 0
    for row in rows:
        writer.writerow([as_cell(row.get(column)) for column in columns])
        count += 1
    return count


def _osm_url(row: Row) -> str:
    return f"https://www.openstreetmap.org/{wording.object_of(row)}" if row["osm_type"] else ""
