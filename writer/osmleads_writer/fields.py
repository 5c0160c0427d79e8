"""What the writer may send. No plan, setting or own dbt project widens these lists."""

from collections.abc import Mapping
from typing import Any

from osmleads_core.noco.contract import BY_NAME
from osmleads_core.ownership import owned_by

# A refresh only fills a `source_id` where it is blank, with the lead's own object; its undo blanks it again.
_REFRESHED = owned_by("source_value", "source_tags", "ride_along", "source_id")

WRITABLE: Mapping[str, tuple[str, ...]] = {
    "create": (*_REFRESHED, *owned_by("bookkeeping"), "all_subcategories"),
    "refresh": _REFRESHED,
    "delete": (),
    # NocoDB keeps its own columns, but takes a row's place in the table.
    "restore": (*_REFRESHED, *owned_by("bookkeeping", "other_source", "workflow"), "nc_order"),
}


def request_row(kind: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Values under the API's names. The guards refuse a plan with other fields before it gets here."""
    if forbidden := set(values) - set(WRITABLE[kind]):
        raise ValueError(f"A {kind} may not write {sorted(forbidden)}")
    return {BY_NAME[name].title: value for name, value in values.items()}
