"""The rows of actions.csv and candidates.csv. A returned file is compared with what these functions give."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from osmleads.review import wording
from osmleads.review.cells import as_cell
from osmleads.review.queries import COMPARED_FIELDS, SHOWN_FIELDS
from sidecar.connection import Row

REPORT_KEY = "report-only"
STATUSES = ("undecided", "approved", "rejected", "sent", "applied", "skipped", "failed")

# A row's key is its table's letter, its id, its seal, and the status that it had when it was written.
ROW_KEY = re.compile(rf"([ac])(\d{{1,18}})-([0-9a-f]{{8}})-([0-{len(STATUSES) - 1}])")

# The key comes first because a script that overlooks the byte order mark loses the first column's name.
ACTION_COLUMNS = (
    *("row_key", "decision", "id", "kind", "pattern", "name", "changes", *SHOWN_FIELDS, "reasons"),
    *("noco_record_id", "osm_type", "osm_id", "osm_url", "plan_id", "status"),
)
CANDIDATE_COLUMNS = (
    *("row_key", "decision", "id", "kind", "pattern", "suggested", "match_rank", "score", "agreeing"),
    *(f"{side}_{field}" for field in COMPARED_FIELDS for side in ("lead", "object")),
    *("lead_source", "reasons", "noco_record_id", "osm_type", "osm_id", "osm_url", "status"),
)
PROTECTION_COLUMNS = ("noco_record_id", "name", "source", "osm_type", "osm_id", "adoption_rule", "reasons")
HELD_COLUMNS = ("kind", "name", "noco_record_id", "osm_type", "osm_id", "holds", "reasons")


def row_key(letter: str, row: Row) -> str:
    if row["id"] is None:
        return REPORT_KEY
    return f"{letter}{row['id']}-{row['seal']}-{STATUSES.index(row.get('status', STATUSES[0]))}"


def action_values(action: Row) -> dict[str, Any]:
    changes = [
        f"{field}: {before or '(blank)'} -> {after or '(blank)'}"
        for field, before, after in action["changes"] or []
    ]
    return {
        **action,
        **dict(zip(SHOWN_FIELDS, action["fields"], strict=True)),
        "row_key": row_key("a", action),
        "pattern": wording.action_pattern(action),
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
        "score": None if candidate["confidence"] is None else round(candidate["confidence"], 3),
        "agreeing": " ".join(wording.agreeing_fields(candidate)),
        "reasons": " | ".join(wording.candidate_reasons(candidate)),
        "osm_url": _osm_url(candidate),
        "status": candidate["result_status"],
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
