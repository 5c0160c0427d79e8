"""How a development build's decisions differ from those of a region's last plan."""

from typing import Any

from osmleads.analyst.build_record import caveats, finished_build
from osmleads.analyst.environment import analyst_dsn, check_rights
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import region_schema
from osmleads_core.ownership import stamped_with
from osmleads_core.sidecar.connection import Connection, Row, connect
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement

_MODELS = (
    "lead_mappings",
    "mappings_in_doubt",
    "candidates",
    "actions",
    "held_actions",
    "profile_eligibility",
    "region_objects",
)
PARTS = ("eligibility", "mappings", "candidates", "actions")
CHANGES = ("added", "removed", "changed")

_STAMPS = list(stamped_with("run_id", "creation_time", "sync_time"))


def compare(workspace: Workspace, region: str, prefix: str, examples: int) -> dict[str, Any]:
    workspace.region(region)
    schema = region_schema(region, prefix)
    # The build's tables belong to the analyst's role, and the sidecar's owner may not be able to read them.
    with connect(analyst_dsn(workspace)) as connection:
        check_rights(connection)
        plan = _last_plan(connection, region)
        build = finished_build(connection, region, schema, _MODELS)
        values = {"region": region, "plan_id": plan["id"], "stamps": _STAMPS, "examples": examples}
        values["journal_mark"] = build["journal_mark"]
        unread_writes = connection.execute(statement(__file__, "unread_writes"), values).rowcount
        parts = {part: _differences(connection, schema, part, values) for part in PARTS}
    return {
        "region": region,
        "prefix": prefix,
        "plan_id": plan["id"],
        "differs": any(part[change] for part in parts.values() for change in CHANGES),
        "has_newer_data": plan["has_newer_data"],
        "unread_writes": unread_writes,
        "caveats": caveats(workspace, build),
        **parts,
    }


def _last_plan(connection: Connection, region: str) -> Row:
    plan = connection.execute(statement(__file__, "last_plan"), {"region": region}).fetchone()
    if plan is None:
        raise Refused(f"{region} has no plan to compare with; run `osmleads plan {region}` first.")
    return plan


def _differences(connection: Connection, schema: str, part: str, values: dict[str, Any]) -> dict[str, Any]:
    query = statement(__file__, "differences", schema=schema, part=part)
    rows = connection.execute(query, values | {"part": part}).fetchall()
    groups = [row for row in rows if row["place"] == 1]
    return {
        **{
            change: sum(group["total"] for group in groups if group["change"] == change)
            for change in (*CHANGES, "same", "settled")
        },
        "examples": [
            {key: row.get(key) for key in ("change", "kind", "noco_record_id", "osm_type", "osm_id", "name")}
            | {"fields": _changed_fields(row) if row["change"] == "changed" or part == "eligibility" else {}}
            | {"holds": row.get("holds") or []}
            for row in rows
            if row["change"] in CHANGES and row["place"] <= values["examples"]
        ],
    }


def _changed_fields(row: Row) -> dict[str, dict[str, Any]]:
    before, after = row["before"], row["after"]
    return {
        field: {"plan": before.get(field), "build": after.get(field)}
        for field in sorted({*before, *after})
        if before.get(field) != after.get(field)
    }
