"""What a plan checks about its region's source before the build, and records about it afterwards."""

from psycopg import sql

from osmleads.dbt_runner import SHARED_SCHEMA, region_schema
from osmleads.profile_rules import parse_profiles
from osmleads.profiles import PROFILE_SEEDS, check_version, kept_tags, record_version, region_profiles
from osmleads.regions import is_retired
from osmleads.workspace import Workspace
from sidecar.connection import Connection, scalar
from sidecar.errors import Refused

_RECORD_OBJECTS = """
    insert into ledger.osm_source_object as recorded (
        osm_type, osm_id, current_version, source_payload_json, source_payload_hash, tags_hash, geometry_hash,
        payload_seen_at
    )
    select
        osm_type, osm_id, osm_version,
        jsonb_build_object('tags', tags, 'lat', lat, 'lon', lon, 'version', osm_version),
        payload_hash,
        md5(tags::text),
        md5(jsonb_build_array(lat, lon)::text),
        built.payload_seen_at
    from {schema}.int_objects_seen as built
    left join ledger.osm_source_object as known using (osm_type, osm_id)
    where built.payload_hash is distinct from known.source_payload_hash
    on conflict (osm_type, osm_id) do update set
        current_version = excluded.current_version,
        source_payload_json = excluded.source_payload_json,
        source_payload_hash = excluded.source_payload_hash,
        tags_hash = excluded.tags_hash,
        geometry_hash = excluded.geometry_hash,
        payload_seen_at = excluded.payload_seen_at
    where (excluded.payload_seen_at < recorded.payload_seen_at) is not true
"""

# Unchanged rows are left out before the insert, since a conflict would lock and so rewrite them.
_RECORD_CHANGED_ROWS = """
    insert into ledger.{table} ({key}, {values} {stamp})
    select {key}, {built_values} {now}
    from {schema}.{model} as built
    left join (select * from ledger.{table} where region_id = {region}) as known using ({key})
    where ({built_values}) is distinct from ({known_values})
    on conflict ({key}) do update set ({values} {stamp}) = ({new_values} {now})
"""
_OBJECT_KEY = ["region_id", "osm_type", "osm_id"]
_PRESENCE_VALUES = [
    "source_presence_state",
    "first_seen_at",
    "last_seen_at",
    "first_missing_at",
    "consecutive_missing_snapshots",
    "last_seen_snapshot_id",
    "first_missing_snapshot_id",
    "latest_snapshot_id",
    "extract_metadata_json",
    "completeness_status",
]


def check_source(workspace: Workspace, connection: Connection, region: str) -> None:
    """Raises unless the region can be planned. Writes nothing."""
    profiles = region_profiles(workspace, region)
    if is_retired(connection, region):
        raise Refused(
            f"{region} is retired, so nothing was planned; "
            f"`osmleads region reinstate {region} --by NAME` takes it back into use."
        )
    kept_keys = scalar(
        connection,
        "select kept_keys from ledger.source_snapshot where region_id = %s and is_in_sequence "
        "order by data_time desc limit 1",
        [region],
    )
    if kept_keys is None:
        raise Refused(
            f"{region} has no complete snapshot, so nothing was planned; run `osmleads load osm {region}`."
        )
    for profile in profiles:
        check_version(connection, profile)
    if lacking := [key for key in kept_tags(workspace, region) if key not in kept_keys]:
        raise Refused(
            f"The last load of {region} did not keep objects tagged {', '.join(lacking)}, which the rules "
            f"need, so nothing was planned; run `osmleads load osm {region}` again (the same file will do)."
        )


def record_source(connection: Connection, region: str) -> None:
    """Copies what changed from the region's build to the ledger, inside the caller's transaction."""
    _record_versions(connection, region)
    connection.execute(sql.SQL(_RECORD_OBJECTS).format(schema=sql.Identifier(region_schema(region))))
    _record_changed_rows(connection, region, "source_presence", _OBJECT_KEY, _PRESENCE_VALUES)
    _record_changed_rows(
        connection,
        region,
        "profile_eligibility",
        [*_OBJECT_KEY, "profile_id", "profile_version"],
        ["eligibility_state", "rule_evidence_json"],
        stamp="evaluated_at",
    )
    connection.execute(
        "update ledger.source_snapshot set reconciliation_completed_at = now() "
        "where region_id = %s and completeness_status = 'complete' and reconciliation_completed_at is null",
        [region],
    )


def _record_versions(connection: Connection, region: str) -> None:
    seeds = [connection.execute(f"select * from {SHARED_SCHEMA}.{name}").fetchall() for name in PROFILE_SEEDS]
    in_use = (
        scalar(connection, "select profiles from raw.region_setting where region_id = %s", [region]) or []
    )
    for profile in parse_profiles(*seeds).values():
        if profile.id in in_use:
            record_version(connection, profile)


def _record_changed_rows(
    connection: Connection,
    region: str,
    model: str,
    key: list[str],
    values: list[str],
    stamp: str = "",
) -> None:
    def listed(columns: list[str], *relation: str) -> sql.Composed:
        return sql.SQL(", ").join(sql.Identifier(*relation, column) for column in columns)

    connection.execute(
        sql.SQL(_RECORD_CHANGED_ROWS).format(
            schema=sql.Identifier(region_schema(region)),
            region=region,
            model=sql.Identifier(model),
            table=sql.Identifier(f"osm_{model}"),
            key=listed(key),
            values=listed(values),
            built_values=listed(values, "built"),
            known_values=listed(values, "known"),
            new_values=listed(values, "excluded"),
            stamp=sql.SQL(f", {stamp}" if stamp else ""),
            now=sql.SQL(", now()" if stamp else ""),
        )
    )
