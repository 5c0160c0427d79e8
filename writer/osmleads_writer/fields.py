"""What the writer may send. No plan, setting or own dbt project widens these lists."""

from collections.abc import Mapping
from typing import Any

from osmleads_core.noco.shape import Shape
from osmleads_core.ownership import REFRESHED_FIELDS, WRITTEN_FIELDS, owned_by

WRITABLE: Mapping[str, tuple[str, ...]] = {
    "create": WRITTEN_FIELDS,
    "refresh": REFRESHED_FIELDS,
    "delete": (),
    # NocoDB keeps its own columns, but takes a row's place in the table.
    "restore": (*WRITTEN_FIELDS, *owned_by("other_source", "workflow"), "extra_json", "nc_order"),
}


def writable_in(shape: Shape) -> dict[str, list[str]]:
    """A restore sends what the table itself held, which even a choosy column takes."""
    return {
        kind: sorted(set(names) - set(shape.absent_fields if kind == "restore" else shape.unwritable_fields))
        for kind, names in WRITABLE.items()
    }


def request_row(kind: str, values: Mapping[str, Any], shape: Shape) -> dict[str, Any]:
    """Values under the API's names. The guards refuse a plan with other fields before it gets here."""
    if forbidden := set(values) - set(WRITABLE[kind]):
        raise ValueError(f"A {kind} may not write {sorted(forbidden)}")
    others: dict[str, Any] = {}
    if kind == "restore":
        # Which of a column's defaults the lead had is not known, and a blank claims less than today's.
        others = {
            column.key: None for column in shape.columns if len(column.defaults) > 1 and column.is_nullable
        }
        others |= values.get("extra_json") or {}
    return {
        shape.api_name(key): (values if column.is_field else others)[key]
        for key, column in shape.by_key.items()
        if key in (values if column.is_field else others)
    }
