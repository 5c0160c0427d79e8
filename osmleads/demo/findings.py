"""What became of the leads, read from the ledger, the last plan's models and NocoDB."""

from collections.abc import Mapping, Sequence
from typing import Any

from osmleads.dbt.runner import region_schema
from osmleads.demo.months import Month
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.statements import statement

_FINDINGS = (
    "adopted",
    "created",
    "refreshed",
    "deleted",
    "remapped",
    "replaced",
    "kept",
    "not_deleted",
    "to_resolve",
)
_APPLIED_KINDS = {"created": "create", "refreshed": "refresh", "deleted": "delete"}
# The checks that only repeat, in general words, what a more telling one says.
_GENERAL_CHECKS = ("source_values", "manual_edits")


def gather_findings(
    connection: Connection, table: Sequence[Row], months: Sequence[Month], closing: Mapping[str, Any]
) -> dict[str, Any]:
    schema, names = region_schema(closing["region"]), {row["id"]: row["name"] for row in table}
    found = {
        key: [
            row | {"name": names.get(row["lead"], row.get("name"))}
            for row in connection.execute(_query(key, schema), {})
        ]
        for key in _FINDINGS
    }
    statuses = {row["id"]: row["business_status"] for row in table}
    spared = [
        _with_reasons(row) | {"business_status": statuses.get(row["lead"])}
        for row in found.pop("not_deleted")
    ]
    return {
        "region": closing["region"],
        "rows": len(table),
        "months": [_counted(month, found) for month in months],
        **found,
        "replaced": [row | {"new_name": names.get(row["new_lead"])} for row in found["replaced"]],
        "coverage": closing["coverage"],
        "protected": [row for row in spared if row["presence"] == "stale_confirmed"],
        "waiting": [row for row in spared if row["presence"] != "stale_confirmed"],
        "closing_plan": {"plan_id": closing["plan_id"], "actions": closing["actions"]},
    }


def _query(finding: str, schema: str) -> str:
    if finding in _APPLIED_KINDS:
        return statement(__file__, "applied", kind=_APPLIED_KINDS[finding])
    return statement(__file__, finding, schema=schema)


def _with_reasons(row: Row) -> Row:
    checks = sorted(row.pop("safety")["checks"], key=lambda check: check["check"] in _GENERAL_CHECKS)
    return row | {"reasons": [reason for check in checks for reason in check["reasons"]]}


def _counted(month: Month, found: Mapping[str, list[Row]]) -> Row:
    if (summary := month.summary) is None:
        return {"date": month.date, "plan_id": None}
    return {
        "date": month.date,
        "plan_id": summary["plan_id"],
        "adopted": sum(summary["adopted"].values()),
        **{
            key: sum(row["plan_id"] == summary["plan_id"] for row in found[key])
            for key in ("created", "refreshed", "deleted")
        },
        "held": sum(hold["count"] for hold in summary["held"]),
        "to_resolve": summary["questions"],
        "deletes_over_limit": month.deletes_over_limit,
    }
