"""Lists of the lead table's columns, from the seed `field_ownership`, which nobody can override."""

import csv
from pathlib import Path


def shipped_project() -> Path:
    beside = Path(__file__).resolve().parents[1]
    return beside / "osmleads_dbt" if (beside / "osmleads_dbt").is_dir() else beside.parent


OWNERSHIP_SEED = Path("seeds/ownership/field_ownership.csv")
_ROWS = list(csv.DictReader((shipped_project() / OWNERSHIP_SEED).read_text(encoding="utf-8").splitlines()))


def owned_by(*owners: str) -> tuple[str, ...]:
    return tuple(row["column_name"] for row in _ROWS if row["owner"] in owners)


def stamped_with(*stamps: str) -> tuple[str, ...]:
    return tuple(row["column_name"] for row in _ROWS if row["stamp"] in stamps)


SYNC_TIMES = stamped_with("sync_time")
# A refresh only fills a `source_id` where it is blank, with the lead's own object; its undo blanks it again.
REFRESHED_FIELDS = owned_by("source_value", "source_tags", "ride_along", "source_id")
WRITTEN_FIELDS = (*REFRESHED_FIELDS, *owned_by("bookkeeping"), "all_subcategories")
