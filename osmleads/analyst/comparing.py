"""How a development build's decisions differ from those of a region's last plan."""

from typing import Any

from osmleads.analyst.environment import analyst_dsn, check_rights
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import region_schema
from osmleads_core.ownership import stamped_with
from osmleads_core.sidecar.connection import Connection, Row, connect, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement

_MODELS = ("lead_mappings", "mappings_in_doubt", "candidates", "actions", "held_actions")
PARTS = ("mappings", "candidates", "actions")
CHANGES = ("added", "removed", "changed")

_STAMPS = list(stamped_with("run_id", "creation_time", "sync_time"))


def compare(workspace: Workspace, region: str, prefix: str, examples: int) -> dict[str, Any]:
    workspace.region(region)
    schema = region_schema(region, prefix)
    # The build's tables belong to the analyst's role, and the sidecar's owner may not be able to read them.
    with connect(analyst_dsn(workspace)) as connection:
        check_rights(connection)
        plan = _last_plan(connection, region)
        if not all(scalar(connection, "select to_regclass(%s)", [f"{schema}.{name}"]) for name in _MODELS):
            raise Refused(
                f'There is no finished build of {region} under {prefix}; run `eval "$(osmleads env)"`, '
                f"then `dbt build --vars '{{region: {region}}}'`."
            )
        values = {"region": region, "plan_id": plan["id"], "stamps": _STAMPS, "examples": examples}
        parts = {part: _differences(connection, schema, part, values) for part in PARTS}
    return {
        "region": region,
        "prefix": prefix,
        "plan_id": plan["id"],
        "differs": any(part[change] for part in parts.values() for change in CHANGES),
        "has_newer_data": plan["has_newer_data"],
        **parts,
    }


def _last_plan(connection: Connection, region: str) -> Row:
    plan = connection.execute(statement(__file__, "last_plan"), {"region": region}).fetchone()
    if plan is None:
        raise Refused(f"{region} has no plan to compare with; run `osmleads plan {region}` first.")
    return plan


def _differences(connection: Connection, schema: str, part: str, values: dict[str, Any]) -> dict[str, Any]:
    rows = connection.execute(statement(__file__, "differences", schema=schema, part=part), values).fetchall()
    groups = [row for row in rows if row["place"] == 1]
    return {
        **{
            change: sum(group["total"] for group in groups if group["change"] == change)
            for change in (*CHANGES, "same", "settled")
        },
        "examples": [
            {key: row.get(key) for key in ("change", "kind", "noco_record_id", "osm_type", "osm_id", "name")}
            | {"fields": _changed_fields(row), "holds": row.get("holds") or []}
            for row in rows
            if row["change"] in CHANGES and row["place"] <= values["examples"]
        ],
    }


def _changed_fields(row: Row) -> dict[str, dict[str, Any]]:
    if row["change"] != "changed":
        return {}
    before, after = row["before"], row["after"]
    return {
        field: {"plan": before.get(field), "build": after.get(field)}
        for field in sorted({*before, *after})
        if before.get(field) != after.get(field)
    }
