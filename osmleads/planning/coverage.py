"""How many of a region's OSM leads are kept current, and what limits the rest."""

from typing import Any

from osmleads.dbt.runner import SHARED_SCHEMA, region_schema
from osmleads_core.sidecar.connection import Connection
from osmleads_core.statements import statement


def no_coverage() -> dict[str, Any]:
    return {"osm_leads": 0, "kept_current": 0, "outside_profiles": 0, "limits": []}


def read_coverage(connection: Connection, region: str) -> dict[str, Any]:
    schema = region_schema(region)
    [totals] = connection.execute(
        f"""
        select
            count(*) as osm_leads, count(*) filter (where limited_by is null) as kept_current,
            count(*) filter (where is_outside_profiles) as outside_profiles
        from {schema}.lead_standings where is_counted
        """
    )
    limits = connection.execute(
        statement(__file__, "coverage_limits", schema=schema, shared=SHARED_SCHEMA), {"region": region}
    )
    return totals | {"limits": limits.fetchall()}
